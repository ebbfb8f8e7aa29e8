//! Writing the classes and instances that a layout asks for by name.

use super::pickler::Pickler;
use crate::Result;
use crate::format::python::instances::{Named, Usage};
use crate::format::python::pickle::opcodes::*;
use crate::tree::Node;

impl Pickler<'_, '_> {
    pub(super) async fn named(&mut self, node: &Node, named: &Named) -> Result<()> {
        let children = self.notes.walk.children(node).await?;
        let (before, after): (&[u8], &[u8]) = match named.usage {
            Usage::Itself => (&[], &[]),
            Usage::Call => (&[MARK], &[TUPLE, REDUCE]),
            Usage::State => (&[EMPTY_TUPLE, NEWOBJ], &[BUILD]),
            Usage::Entries => (&[EMPTY_TUPLE, REDUCE, MARK], &[SETITEMS]),
        };
        self.code.global(named.name).op(before);
        for (key, child) in &children {
            if named.usage == Usage::Entries {
                self.code.text(key);
            }
            self.node(child).await?;
        }
        self.code.op(after);
        Ok(())
    }
}
