//! Membership in a list of constants, which is hashed once, since lists of ids are often long.

use deckle_kernels::flags::where_valid;
use foldhash::HashSet;

use crate::array::{Number, Object};
use crate::table::expression::block::Block;
use crate::table::expression::cells::Cells;

#[derive(Default)]
pub struct Set {
    numbers: HashSet<Key>,
    texts: HashSet<Vec<u8>>,
    has_missing: bool,
}

/// A number by its value, so that 5 and 5.0 are one.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Whole(i128),
    Bits(u64),
}

impl From<Number> for Key {
    fn from(number: Number) -> Key {
        match number {
            Number::Int(int) => Key::Whole(int),
            Number::Float(float) if float.fract() == 0.0 && float.abs() < i128::MAX as f64 => {
                Key::Whole(float as i128)
            }
            Number::Float(float) => Key::Bits(float.to_bits()),
        }
    }
}

impl Set {
    pub fn insert(&mut self, constant: &Object) {
        let number = match *constant {
            Object::Text(ref text) => return self.texts.extend([text.as_bytes().to_vec()]),
            Object::Bool(flag) => Number::Int(flag.into()),
            Object::Int(int) => Number::Int(int),
            Object::Float(float) if !float.is_nan() => Number::Float(float),
            _ => return self.has_missing = true,
        };
        self.numbers.insert(number.into());
    }

    pub fn holds(&self, block: &Block) -> Vec<bool> {
        let has = |number: Number| self.numbers.contains(&number.into());
        let flags = match &block.cells {
            Cells::Texts(texts) => texts
                .answers(&|texts| texts.iter().map(|&text| self.texts.contains(text)).collect()),
            Cells::Ints(ints) => ints.iter().map(|&int| has(Number::Int(int.into()))).collect(),
            numbers => numbers.exact().iter().copied().map(has).collect(),
        };
        where_valid(flags, block.valid.as_deref(), self.has_missing)
    }
}
