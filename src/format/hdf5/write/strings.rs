//! Which of HDF5's types can hold some strings.

use crate::array::{DType, Dense, Values};
use crate::format::hdf5::datatype::{Atom, Class, Datatype};
use crate::format::packed::Padding;

/// All about some strings that a type may be unable to hold.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    shortest: Option<u64>,
    pub longest: u64,
    pub is_binary: bool,
    has_zero: bool,
    ends_in_zero: bool,
    ends_in_space: bool,
}

impl Traits {
    pub fn of(dense: &Dense) -> Traits {
        let mut traits = Traits::default();
        traits.add(dense);
        traits
    }

    fn add(&mut self, dense: &Dense) {
        let Some(strings) = dense.strings() else { return };
        self.is_binary |= dense.dtype() == DType::Bytes;
        self.has_zero |= memchr::memchr(0, strings.bytes()).is_some();
        for string in strings.iter() {
            let len = string.len() as u64;
            self.shortest = Some(self.shortest.map_or(len, |shortest| shortest.min(len)));
            self.longest = self.longest.max(len);
            self.ends_in_zero |= string.last() == Some(&0);
            self.ends_in_space |= string.last() == Some(&b' ');
        }
    }

    /// Whether each string would read back as it is.
    pub fn fit(&self, datatype: &Datatype) -> bool {
        let is_short = self.longest <= datatype.size;
        match (&datatype.class, datatype.atom()) {
            (Class::Text { .. }, _) => !self.has_zero,
            (_, Some(Atom::FixedText(Padding::Terminator))) => is_short && !self.has_zero,
            (_, Some(Atom::FixedText(Padding::Zeros))) => is_short && !self.ends_in_zero,
            (_, Some(Atom::FixedText(Padding::Spaces))) => {
                is_short && !self.ends_in_zero && !self.ends_in_space
            }
            (_, Some(Atom::Opaque)) => {
                is_short && self.shortest.is_none_or(|shortest| shortest == datatype.size)
            }
            _ => false,
        }
    }
}

/// The traits of each rectangular array within some values, in the order of their fields.
#[derive(Default)]
pub struct StringSurvey(pub Vec<Traits>);

impl StringSurvey {
    /// Takes in more rows of the same form.
    pub fn add(&mut self, values: &Values) {
        let (mut stack, mut leaf) = (vec![values], 0);
        while let Some(values) = stack.pop() {
            match values {
                Values::Ragged(ragged) => stack.push(ragged.items()),
                Values::Record(record) => {
                    stack.extend(record.fields().iter().rev().map(|(_, field)| field))
                }
                Values::Dense(dense) => {
                    self.0.resize(self.0.len().max(leaf + 1), Traits::default());
                    self.0[leaf].add(dense);
                    leaf += 1;
                }
                Values::Sparse(_) | Values::Categorical(_) => {}
            }
        }
    }
}
