//! Writing the classes and instances that a layout asks for by name.

use super::pickler::Pickler;
use crate::Result;
use crate::format::python::instances::{Named, Usage};
use crate::format::python::pickle::opcodes::*;
use crate::tree::Node;

/// An owner's place in the memo. The places below it are the globals'.
const OWNER_KEY: [u8; 4] = 256u32.to_le_bytes();

impl Pickler<'_, '_> {
    pub(super) async fn named(&mut self, node: &Node, named: &Named) -> Result<()> {
        let children = self.notes.walk.children(node).await?;
        let (before, after): (&[u8], &[u8]) = match named.usage {
            Usage::Itself => (&[], &[]),
            Usage::Call => (&[MARK], &[TUPLE, REDUCE]),
            Usage::State | Usage::Owner => (&[EMPTY_TUPLE, NEWOBJ], &[BUILD]),
            Usage::ToOwner => {
                self.code.op(&[LONG_BINGET]).op(&OWNER_KEY);
                return Ok(());
            }
        };
        self.code.global(named.name).op(before);
        if named.usage == Usage::Owner {
            self.code.op(&[LONG_BINPUT]).op(&OWNER_KEY);
        }
        for (_, child) in &children {
            self.node(child).await?;
        }
        self.code.op(after);
        Ok(())
    }
}
