//! Thrift's compact protocol, in which the footer and the pages' headers are written.

use super::unread::Unread;
use crate::format::arrow::damage::{count, damaged};
use crate::{Error, Result, limits};

pub const STOP: u8 = 0;
pub const TRUE: u8 = 1;
pub const FALSE: u8 = 2;
pub const BYTE: u8 = 3;
const I16: u8 = 4;
pub const I32: u8 = 5;
pub const I64: u8 = 6;
const DOUBLE: u8 = 7;
pub const BINARY: u8 = 8;
pub const LIST: u8 = 9;
const SET: u8 = 10;
const MAP: u8 = 11;
pub const STRUCT: u8 = 12;
const UUID: u8 = 13;

/// Stands before one value. A value that its visitor does not read is skipped, whatever its type.
pub struct Thrift<'a> {
    rest: Unread<'a>,
    /// The value's type, until it has been read.
    kind: Option<u8>,
    depth: usize,
}

impl<'a> Thrift<'a> {
    /// Stands before the struct with which `bytes` start.
    pub fn new(bytes: &'a [u8]) -> Thrift<'a> {
        Thrift { rest: Unread(bytes), kind: Some(STRUCT), depth: 0 }
    }

    pub fn unread_bytes(&self) -> usize {
        self.rest.0.len()
    }

    /// Whether the value has this type.
    pub fn is(&self, kind: u8) -> bool {
        self.kind == Some(kind)
    }

    /// Visits each field of a struct, with its id.
    pub fn fields(&mut self, visit: &mut dyn FnMut(&mut Self, i64) -> Result<()>) -> Result<()> {
        self.expect(&[STRUCT])?;
        let mut id = 0i64;
        loop {
            let tag = self.rest.byte()?;
            id = match tag >> 4 {
                _ if tag == STOP => return Ok(()),
                0 => self.rest.zigzag()?,
                ahead => id.wrapping_add(ahead.into()),
            };
            self.inside(tag & 15, &mut |value| visit(value, id))?;
        }
    }

    /// Visits each item of a list.
    pub fn items(&mut self, visit: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect(&[LIST, SET])?;
        let tag = self.rest.byte()?;
        let len = if tag >> 4 == 15 { self.rest.len()? } else { usize::from(tag >> 4) };
        (0..len).try_for_each(|_| self.inside(item_kind(tag & 15), visit))
    }

    pub fn integer(&mut self) -> Result<i64> {
        self.expect(&[I16, I32, I64])?;
        self.rest.zigzag()
    }

    /// An integer that cannot be negative.
    pub fn count(&mut self) -> Result<u64> {
        count(self.integer()?)
    }

    pub fn boolean(&mut self) -> Result<bool> {
        Ok(self.expect(&[TRUE, FALSE])? == TRUE)
    }

    pub fn binary(&mut self) -> Result<&'a [u8]> {
        self.expect(&[BINARY])?;
        let len = self.rest.len()?;
        self.rest.take(len)
    }

    fn expect(&mut self, kinds: &[u8]) -> Result<u8> {
        self.kind.take().filter(|kind| kinds.contains(kind)).ok_or_else(malformed)
    }

    fn inside(&mut self, kind: u8, visit: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.depth += 1;
        limits::nesting(self.depth)?;
        self.kind = Some(kind);
        visit(self)?;
        self.skip()?;
        self.depth -= 1;
        Ok(())
    }

    fn skip(&mut self) -> Result<()> {
        match self.kind {
            None | Some(TRUE | FALSE) => {}
            Some(BYTE) => _ = self.rest.take(1)?,
            Some(DOUBLE) => _ = self.rest.take(8)?,
            Some(UUID) => _ = self.rest.take(16)?,
            Some(I16 | I32 | I64) => _ = self.integer()?,
            Some(BINARY) => _ = self.binary()?,
            Some(LIST | SET) => self.items(&mut |_| Ok(()))?,
            Some(STRUCT) => self.fields(&mut |_, _| Ok(()))?,
            Some(MAP) => self.skip_map()?,
            Some(_) => return Err(malformed()),
        }
        self.kind = None;
        Ok(())
    }

    fn skip_map(&mut self) -> Result<()> {
        let len = self.rest.len()?;
        let kinds = if len == 0 { 0 } else { self.rest.byte()? };
        let mut entries = (0..len).flat_map(|_| [kinds >> 4, kinds & 15]);
        entries.try_for_each(|kind| self.inside(item_kind(kind), &mut |_| Ok(())))
    }
}

/// A field's boolean is part of its tag, but an item's takes a byte.
fn item_kind(kind: u8) -> u8 {
    if matches!(kind, TRUE | FALSE) { BYTE } else { kind }
}

fn malformed() -> Error {
    damaged("its footer or a page's header is malformed")
}
