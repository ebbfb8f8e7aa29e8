//! Structs and lists in Thrift's compact protocol.

use deckle_kernels::parquet::hybrid::varint;

use crate::format::arrow::parquet::thrift::{
    BINARY, BYTE, FALSE, I32, I64, LIST, STOP, STRUCT, TRUE,
};

/// The most that half of a tag can hold.
const NIBBLE: u8 = 15;

/// Its fields are given in the order of their ids, which are those of `parquet.thrift`.
#[derive(Default)]
pub struct Struct {
    bytes: Vec<u8>,
    last_id: u8,
}

impl Struct {
    pub fn boolean(&mut self, id: u8, value: bool) -> &mut Struct {
        self.field(id, if value { TRUE } else { FALSE }, &[])
    }

    pub fn byte(&mut self, id: u8, value: i8) -> &mut Struct {
        self.field(id, BYTE, &[value as u8])
    }

    pub fn int(&mut self, id: u8, value: i32) -> &mut Struct {
        zigzag(value.into(), &mut self.field(id, I32, &[]).bytes);
        self
    }

    pub fn long(&mut self, id: u8, value: u64) -> &mut Struct {
        zigzag(value as i64, &mut self.field(id, I64, &[]).bytes);
        self
    }

    pub fn binary(&mut self, id: u8, value: &[u8]) -> &mut Struct {
        sized(value, &mut self.field(id, BINARY, &[]).bytes);
        self
    }

    pub fn nested(&mut self, id: u8, value: &Struct) -> &mut Struct {
        value.append_to(&mut self.field(id, STRUCT, &[]).bytes);
        self
    }

    pub fn list(&mut self, id: u8, list: &List) -> &mut Struct {
        let short_len = list.len.min(NIBBLE.into()) as u8;
        self.field(id, LIST, &[short_len << 4 | list.kind]);
        if short_len == NIBBLE {
            varint(list.len, &mut self.bytes);
        }
        self.bytes.extend_from_slice(&list.bytes);
        self
    }

    pub fn finish(&mut self) -> Vec<u8> {
        self.bytes.push(STOP);
        std::mem::take(self).bytes
    }

    fn append_to(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.bytes);
        out.push(STOP);
    }

    fn field(&mut self, id: u8, kind: u8, value: &[u8]) -> &mut Struct {
        debug_assert!(id > self.last_id && id - self.last_id <= NIBBLE);
        self.bytes.push((id - self.last_id) << 4 | kind);
        self.bytes.extend_from_slice(value);
        self.last_id = id;
        self
    }
}

/// Its items are all of one kind. An empty one is a list of structs.
pub struct List {
    kind: u8,
    len: u64,
    bytes: Vec<u8>,
}

impl Default for List {
    fn default() -> List {
        List { kind: STRUCT, len: 0, bytes: Vec::new() }
    }
}

impl List {
    pub fn boolean(&mut self, value: bool) {
        self.item(TRUE).push(if value { TRUE } else { FALSE });
    }

    pub fn int(&mut self, value: i32) {
        zigzag(value.into(), self.item(I32));
    }

    pub fn long(&mut self, value: u64) {
        zigzag(value as i64, self.item(I64));
    }

    pub fn binary(&mut self, value: &[u8]) {
        sized(value, self.item(BINARY));
    }

    pub fn nested(&mut self, value: &Struct) {
        value.append_to(self.item(STRUCT));
    }

    fn item(&mut self, kind: u8) -> &mut Vec<u8> {
        self.kind = kind;
        self.len += 1;
        &mut self.bytes
    }
}

fn zigzag(number: i64, out: &mut Vec<u8>) {
    varint((number << 1 ^ number >> 63) as u64, out);
}

fn sized(bytes: &[u8], out: &mut Vec<u8>) {
    varint(bytes.len() as u64, out);
    out.extend_from_slice(bytes);
}
