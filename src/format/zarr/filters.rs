//! The filters of numcodecs that store each number as another.

use super::element::{numpy, unsupported};
use super::json::JsonField;
use crate::array::{DType, Number};
use crate::format::codecs::damaged;
use crate::format::packed::Packed;
use crate::{Result, limits};

/// A type of real numbers, with its byte order.
#[derive(Clone, Copy, PartialEq)]
pub struct Real {
    dtype: DType,
    big_endian: bool,
}

#[derive(Clone, Copy)]
pub struct Filter {
    rule: Rule,
    decoded: Real,
    encoded: Real,
}

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Cast,
    Delta,
    Scaled { scale: f64, offset: f64 },
}

impl Real {
    pub fn of(packed: &Packed) -> Option<Real> {
        match *packed {
            Packed::Number { dtype, big_endian } if dtype.part() == dtype => {
                Some(Real { dtype, big_endian })
            }
            _ => None,
        }
    }

    fn or_named(this: Option<Real>, spelling: JsonField) -> Result<Real> {
        let named = match spelling.value.as_text() {
            None => this,
            Some(name) => match name.parse() {
                Ok(dtype) if !DType::is_string(dtype) => {
                    Real::of(&Packed::Number { dtype, big_endian: false })
                }
                _ => Real::of(&numpy(spelling)?),
            },
        };
        named.ok_or_else(|| spelling.invalid())
    }

    /// Turns its own byte order into ours, or back.
    fn swap(self, bytes: &mut [u8]) {
        if self.big_endian {
            self.dtype.swap_bytes(bytes);
        }
    }

    /// The nearest number of this type.
    fn rounded(self, number: Number) -> Number {
        let slot = &mut [0; 8][..self.dtype.size()];
        self.dtype.store(number, slot);
        self.dtype.load(slot)
    }
}

impl Filter {
    /// `given` is the type of the numbers that it is given to encode, which its settings may omit.
    pub fn parse(name: &str, settings: JsonField, given: Option<Real>) -> Result<Filter> {
        let rule = match name {
            "astype" | "quantize" => Rule::Cast,
            "delta" => Rule::Delta,
            "fixedscaleoffset" => Rule::Scaled {
                scale: settings.get("scale").number()?,
                offset: settings.get("offset").number()?,
            },
            _ => return Err(unsupported("codec", name)),
        };
        let [decoded, encoded] =
            if name == "astype" { ["decode_dtype", "encode_dtype"] } else { ["dtype", "astype"] };
        let decoded = Real::or_named(given, settings.get(decoded))?;
        Ok(Filter { rule, decoded, encoded: Real::or_named(Some(decoded), settings.get(encoded))? })
    }

    pub fn encoded(&self) -> Real {
        self.encoded
    }

    /// Whether any elements of this type can be [encoded](Filter::encode) without loss.
    pub fn is_exact_for(&self, element: Option<Real>) -> bool {
        self.rule == Rule::Delta
            && self.decoded.dtype.is_integer()
            && [Some(self.decoded), Some(self.encoded)] == [element; 2]
    }

    pub fn decode(&self, stored: &[u8]) -> Result<Vec<u8>> {
        let (from, to) = (self.encoded.dtype, self.decoded.dtype);
        if !stored.len().is_multiple_of(from.size()) {
            return Err(damaged());
        }
        let count = (stored.len() / from.size()) as u64;
        let mut elements = vec![0; limits::allocation(count, to.size() as u64)?];
        let mut stored = stored.to_vec();
        self.encoded.swap(&mut stored);
        // NumPy computes in the stored type if that is a float.
        let narrowed = |float: f64| match from.is_float() {
            true => self.encoded.rounded(Number::Float(float)).to_f64(),
            false => float,
        };
        let mut last = None;
        for (own, slot) in stored.chunks(from.size()).zip(elements.chunks_mut(to.size())) {
            let number = match (self.rule, from.load(own), last) {
                (Rule::Delta, step, Some(last)) => last + self.decoded.rounded(step),
                (Rule::Scaled { scale, offset }, number, _) => {
                    let unscaled = narrowed(number.to_f64() / narrowed(scale));
                    Number::Float(narrowed(unscaled + narrowed(offset)))
                }
                (_, number, _) => number,
            };
            to.store(number, slot);
            last = Some(to.load(slot));
        }
        self.decoded.swap(&mut elements);
        Ok(elements)
    }

    /// The differences of integers, which wrap.
    pub fn encode(&self, mut elements: Vec<u8>) -> Vec<u8> {
        let (dtype, mut last) = (self.decoded.dtype, 0);
        self.decoded.swap(&mut elements);
        for slot in elements.chunks_exact_mut(dtype.size()) {
            if let Number::Int(int) = dtype.load(slot) {
                dtype.store(Number::Int(int - last), slot);
                last = int;
            }
        }
        self.encoded.swap(&mut elements);
        elements
    }
}
