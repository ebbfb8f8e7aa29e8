//! The instructions for Python's scalars and NumPy's types.
//!
//! NumPy is named as `numpy.core`, which both of its major versions load.

use crate::format::packed::Packed;
use crate::format::python::dtype;
use crate::format::python::pickle::opcodes::*;

/// Instructions that have not been written out yet.
#[derive(Default)]
pub struct Instructions {
    pub bytes: Vec<u8>,
    /// The globals in the memo.
    globals: Vec<String>,
}

impl Instructions {
    pub fn op(&mut self, opcodes: &[u8]) -> &mut Self {
        self.bytes.extend_from_slice(opcodes);
        self
    }

    pub fn global(&mut self, dotted: &str) -> &mut Self {
        if let Some(key) = self.globals.iter().position(|known| known == dotted) {
            return self.op(&[BINGET, key as u8]);
        }
        let (module, name) = dotted.rsplit_once('.').unwrap_or_default();
        let key = self.globals.len() as u8;
        self.globals.push(dotted.to_owned());
        self.op(&[GLOBAL]).op(format!("{module}\n{name}\n").as_bytes()).op(&[BINPUT, key])
    }

    pub fn int(&mut self, int: i128) -> &mut Self {
        match (u8::try_from(int), i32::try_from(int)) {
            (Ok(byte), _) => self.op(&[BININT1, byte]),
            (_, Ok(int)) => self.op(&[BININT]).op(&int.to_le_bytes()),
            _ => {
                let unused = int.leading_zeros().max(int.leading_ones()) - 1;
                let len = 16 - unused as u8 / 8;
                self.op(&[LONG1, len]).op(&int.to_le_bytes()[..len.into()])
            }
        }
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.op(&[BINUNICODE]).op(&(text.len() as u32).to_le_bytes()).op(text.as_bytes())
    }

    /// Announces `len` bytes, which must follow.
    pub fn bytes_of(&mut self, len: u64) -> &mut Self {
        match u32::try_from(len) {
            Ok(len) => self.op(&[BINBYTES]).op(&len.to_le_bytes()),
            Err(_) => self.op(&[BINBYTES8]).op(&len.to_le_bytes()),
        }
    }

    /// A shape, or strides.
    pub fn counts(&mut self, counts: &[u64]) -> &mut Self {
        self.op(&[MARK]);
        counts.iter().fold(self, |code, &count| code.int(count.into())).op(&[TUPLE])
    }

    /// An array up to its data: bytes, or a list for objects, which have no `packed`.
    pub fn begin_array(&mut self, shape: &[u64], packed: Option<&Packed>) -> &mut Self {
        self.global("numpy.core.multiarray._reconstruct").global("numpy.ndarray");
        self.counts(&[0]).op(&[SHORT_BINBYTES, 1, b'b', TUPLE3, REDUCE, MARK]).int(1).counts(shape);
        match packed {
            Some(packed) => self.dtype(packed).op(&[NEWFALSE]),
            None => {
                self.begin_dtype("O8", 3, "|").op(&[NONE, NONE, NONE]).int(-1).int(-1).int(63);
                self.end_state().op(&[NEWFALSE, EMPTY_LIST])
            }
        }
    }

    /// Ends an array or a dtype.
    pub fn end_state(&mut self) -> &mut Self {
        self.op(&[TUPLE, BUILD])
    }

    /// The state is a version, a byte order, a subarray, names, fields, size, alignment and flags.
    pub fn dtype(&mut self, packed: &Packed) -> &mut Self {
        let unit = dtype::time_unit(packed);
        self.begin_dtype(
            &dtype::code(packed),
            if unit.is_some() { 4 } else { 3 },
            dtype::order(packed),
        );
        let size = packed.size().into();
        match packed {
            Packed::Number { .. } => self.op(&[NONE, NONE, NONE]).int(-1).int(-1).int(0),
            Packed::Utf32 { .. } => self.op(&[NONE, NONE, NONE]).int(size).int(4).int(8),
            Packed::Array { shape, element } => {
                self.dtype(element).counts(shape).op(&[TUPLE2, NONE, NONE]).int(size).int(1).int(0)
            }
            Packed::Record { fields, .. } => {
                self.op(&[NONE, MARK]);
                fields.iter().for_each(|field| _ = self.text(&field.name));
                self.op(&[TUPLE, EMPTY_DICT]);
                for field in fields {
                    self.text(&field.name)
                        .dtype(&field.packed)
                        .int(field.offset.into())
                        .op(&[TUPLE2, SETITEM]);
                }
                self.int(size).int(1).int(16)
            }
            _ => self.op(&[NONE, NONE, NONE]).int(size).int(1).int(0),
        };
        if let Some(unit) = unit {
            self.op(&[NONE, MARK]).bytes_of(unit.len() as u64).op(unit.as_bytes());
            self.int(1).int(1).int(1).op(&[TUPLE, TUPLE2]);
        }
        self.end_state()
    }

    fn begin_dtype(&mut self, code: &str, version: i128, order: &str) -> &mut Self {
        self.global("numpy.dtype").text(code).op(&[NEWFALSE, NEWTRUE, TUPLE3, REDUCE, MARK]);
        self.int(version).text(order)
    }
}
