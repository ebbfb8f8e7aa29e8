//! The spelling of single values, bare or as JSON.

use std::io::Write;
use std::ops::Range;

use deckle_kernels::bytes::append;

use crate::array::{DType, Dense, Number, Values, format_time};

/// Whether an element is neither null nor `NaT`.
#[inline(always)]
pub fn is_present(dense: &Dense, at: usize) -> bool {
    dense.is_valid(at)
        && !(dense.dtype().is_time() && dense.bytes()[8 * at..][..8] == i64::MIN.to_le_bytes())
}

/// Appends an element that is present, as Python would read it. A float is spelled as the float64
/// that equals it, so that it is exact at whichever width it is read.
pub fn bare(dense: &Dense, at: usize, out: &mut Vec<u8>) {
    let dtype = dense.dtype();
    let bytes = element(dense, at);
    match dtype {
        DType::Str => out.extend_from_slice(bytes),
        DType::Bytes => bytes.iter().for_each(|byte| drop(write!(out, "{byte:02x}"))),
        DType::Bool => out.extend_from_slice(if bytes[0] == 0 { b"False" } else { b"True" }),
        DType::Complex64 | DType::Complex128 => {
            let (real, imaginary) = parts(dtype, bytes);
            number(real, out);
            let part = imaginary.to_f64();
            out.extend((part.is_sign_positive() || part.is_nan()).then_some(b'+'));
            number(imaginary, out);
            out.push(b'j');
        }
        DType::Datetime(unit) => {
            let count = i64::from_le_bytes(bytes.as_chunks().0[0]);
            match format_time(count, unit) {
                Some(text) => out.extend_from_slice(text.as_bytes()),
                None => number(Number::Int(count.into()), out),
            }
        }
        _ => number(dtype.load(bytes), out),
    }
}

/// An element that is present, as a cell of delimited text would spell it.
pub fn spelled(dense: &Dense, at: usize) -> String {
    let mut out = Vec::new();
    bare(dense, at, &mut out);
    String::from_utf8_lossy(&out).into_owned()
}

#[inline(always)]
pub fn element(dense: &Dense, at: usize) -> &[u8] {
    match dense.strings() {
        Some(strings) => strings.get(at),
        None => {
            let size = dense.dtype().size();
            &dense.bytes()[at * size..][..size]
        }
    }
}

fn parts(dtype: DType, bytes: &[u8]) -> (Number, Number) {
    let (real, imaginary) = bytes.split_at(bytes.len() / 2);
    (dtype.load(real), dtype.load(imaginary))
}

fn number(number: Number, out: &mut Vec<u8>) {
    match number {
        Number::Float(float) => append(out, zmij::Buffer::new().format(float).as_bytes()),
        Number::Int(int) => {
            if int < 0 {
                out.push(b'-');
            }
            append(out, itoa::Buffer::new().format(int.unsigned_abs() as u64).as_bytes());
        }
    }
}

/// Appends values, which are neither sparse nor categorical, as JSON.
pub struct JsonText<'a> {
    pub out: &'a mut Vec<u8>,
    /// Set by a NaN or an infinity.
    pub is_beyond_json: bool,
}

impl JsonText<'_> {
    /// What stands at one position of the first `axes` axes, counted in C order.
    pub fn value(&mut self, values: &Values, axes: usize, at: usize) {
        let (shape, valid) = match values {
            Values::Dense(dense) => (dense.shape(), None),
            Values::Record(record) => (record.shape(), record.valid()),
            Values::Ragged(ragged) => (&[][..], ragged.valid()),
            Values::Sparse(_) | Values::Categorical(_) => unreachable!("these were made dense"),
        };
        match (values, shape.get(axes)) {
            _ if axes == 1 && valid.is_some_and(|valid| valid[at] == 0) => self.word("null"),
            (_, Some(len)) => self.list(values, axes + 1, at * len..(at + 1) * len),
            (Values::Ragged(ragged), _) => self.list(ragged.items(), 1, ragged.offsets().span(at)),
            (Values::Record(record), _) => {
                self.out.push(b'{');
                for (position, (name, field)) in record.fields().iter().enumerate() {
                    self.key(position, name);
                    self.value(field, axes, at);
                }
                self.out.push(b'}');
            }
            (Values::Dense(dense), _) if is_present(dense, at) => self.element(dense, at),
            _ => self.word("null"),
        }
    }

    /// The key of a record's entry, after a comma if it is not the first.
    pub fn key(&mut self, position: usize, name: &str) {
        self.out.extend((position > 0).then_some(b','));
        self.string(name);
        self.out.push(b':');
    }

    fn list(&mut self, values: &Values, axes: usize, positions: Range<usize>) {
        self.out.push(b'[');
        for at in positions.clone() {
            self.out.extend((at > positions.start).then_some(b','));
            self.value(values, axes, at);
        }
        self.out.push(b']');
    }

    fn element(&mut self, dense: &Dense, at: usize) {
        let (dtype, bytes) = (dense.dtype(), element(dense, at));
        match dtype {
            DType::Str => self.string(&String::from_utf8_lossy(bytes)),
            DType::Bool => self.word(if bytes[0] == 0 { "false" } else { "true" }),
            DType::Bytes | DType::Datetime(_) => {
                self.out.push(b'"');
                bare(dense, at, self.out);
                self.out.push(b'"');
            }
            DType::Complex64 | DType::Complex128 => {
                let (real, imaginary) = parts(dtype, bytes);
                self.out.push(b'[');
                self.number(real);
                self.out.push(b',');
                self.number(imaginary);
                self.out.push(b']');
            }
            _ => self.number(dtype.load(bytes)),
        }
    }

    fn number(&mut self, value: Number) {
        let word = match value {
            Number::Float(f64::INFINITY) => "Infinity",
            Number::Float(f64::NEG_INFINITY) => "-Infinity",
            Number::Float(float) if float.is_nan() => "NaN",
            _ => return number(value, self.out),
        };
        self.is_beyond_json = true;
        self.word(word);
    }

    fn string(&mut self, text: &str) {
        serde_json::to_writer(&mut *self.out, text).expect("a vector takes any bytes");
    }

    fn word(&mut self, word: &str) {
        self.out.extend_from_slice(word.as_bytes());
    }
}
