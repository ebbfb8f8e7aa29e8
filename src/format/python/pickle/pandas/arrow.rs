//! pyarrow's arrays of strings, in which pandas 3 keeps its text.

use super::arrays::unknown;
use crate::Result;
use crate::array::{DType, Dense, Runs, Strings, Values};
use crate::format::packed::{Packed, contiguous};
use crate::format::python::pickle::heap::Value;
use crate::format::python::pickle::{Pickle, malformed};
use crate::tree::{Array, Form, Spans};

impl Pickle {
    /// `parts` are the type, the length, the count of nulls, the offset and the buffers.
    pub(super) fn arrow_strings(&self, parts: Value) -> Result<Array> {
        let (heap, wrong) = (&self.heap, || malformed("Arrow array"));
        let Some(&[kind, len, _, Value::Int(0), buffers, ..]) = heap.items(parts) else {
            return Err(wrong());
        };
        let first_argument = |call: Value| heap.call(call)?.1.first().copied();
        let pointer = match first_argument(kind).and_then(|alias| heap.text(alias)) {
            Some("string") => DType::Int32,
            Some("large_string") => DType::Int64,
            _ => return Err(unknown("pyarrow.Array")),
        };
        let (Some(len), Some(&[bits, pointers, bytes])) = (len.count(), heap.items(buffers)) else {
            return Err(wrong());
        };
        let numbers = |buffer: Value, dtype: DType| {
            let source = self.payload(first_argument(buffer).ok_or_else(wrong)?)?;
            let shape = vec![source.size() / dtype.size() as u64];
            contiguous(source, Packed::Number { dtype, big_endian: false }, shape)
        };
        let pointers = numbers(pointers, pointer)?;
        let bits = first_argument(bits).map(|bits| self.bytes(bits)).transpose()?.map(Vec::from);
        if pointers.len() <= len || bits.as_ref().is_some_and(|bits| 8 * (bits.len() as u64) < len)
        {
            return Err(wrong());
        }
        let spans = Spans::pointers(pointers.take(&(0..len + 1).into()))?;
        let stored = Array::ragged(&spans, numbers(bytes, DType::UInt8)?)?;
        let source = stored.clone();
        let read = move |rows: &Runs| {
            let Values::Ragged(ragged) = source.read(rows)? else { return Err(wrong()) };
            let offsets = ragged.offsets().clone();
            let bytes = ragged.into_items().into_dense()?.bytes().to_vec();
            let valid = bits.as_ref().map(|bits| {
                rows.positions().map(|row| bits[(row / 8) as usize] >> (row % 8) & 1).collect()
            });
            Ok(Dense::from_strings(Strings::from_parts(offsets, bytes)).with_valid(valid)?.into())
        };
        Ok(Array::made_of(Form::dense(DType::Str, vec![len]), &stored, 1, read))
    }
}
