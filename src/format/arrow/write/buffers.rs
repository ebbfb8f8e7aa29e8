//! Plain values and offsets as Arrow's buffers.

use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer};
use arrow_data::MAX_INLINE_VIEW_LEN;
use arrow_schema::DataType;

use super::refusal::refused;
use crate::Result;
use crate::array::{DType, Dense, Offsets, Strings};
use crate::format::arrow::stand_in::ticks;
use crate::format::arrow::{decimal, types};

/// The buffers of values whose type has no fields inside it, without their nulls.
pub fn plain(data_type: &DataType, values: &Dense) -> Result<Vec<Buffer>> {
    let width = data_type.primitive_width().unwrap_or_default();
    if let Some((_, scale)) = types::decimal_digits(data_type) {
        let integers =
            decimal::unscaled(values, scale).ok_or_else(|| refused("a value is no decimal"))?;
        let bytes =
            integers.iter().flat_map(|integer| integer.to_le_bytes().into_iter().take(width));
        return Ok(vec![bytes.collect::<Vec<u8>>().as_slice().into()]);
    }
    if let Some(all) = values.strings() {
        return strings(data_type, all, values.valid());
    }
    Ok(vec![match values.dtype() {
        DType::Bool => {
            values.bytes().iter().map(|&byte| byte != 0).collect::<BooleanBuffer>().into_inner()
        }
        dtype if dtype.is_time() => times(data_type, values)?,
        dtype if dtype.is_float() && dtype.size() != width => {
            values.cast(types::dtype(data_type)?)?.bytes().into()
        }
        _ => values.bytes().into(),
    }])
}

fn strings(data_type: &DataType, strings: &Strings, valid: Option<&[u8]>) -> Result<Vec<Buffer>> {
    use DataType::*;
    Ok(match *data_type {
        Utf8View | BinaryView => views(strings)?,
        FixedSizeBinary(size) => {
            let mut bytes = Vec::with_capacity(strings.count() * size as usize);
            for (at, string) in strings.iter().enumerate() {
                match valid {
                    Some(valid) if valid[at] == 0 => bytes.resize(bytes.len() + size as usize, 0),
                    _ if string.len() == size as usize => bytes.extend_from_slice(string),
                    _ => return Err(refused("a value does not have its column's fixed size")),
                }
            }
            vec![bytes.into()]
        }
        _ => {
            let pointers = strings.offsets().pointers().iter().copied();
            vec![
                lengths(pointers, matches!(data_type, LargeUtf8 | LargeBinary))?,
                strings.bytes().into(),
            ]
        }
    })
}

/// A view has a string's length, and then a short string itself, or else its start and its place.
fn views(strings: &Strings) -> Result<Vec<Buffer>> {
    let (mut views, mut long) = (vec![[0; 16]; strings.count()], Vec::new());
    for (view, string) in views.iter_mut().zip(strings.iter()) {
        view[..4].copy_from_slice(&i32::try_from(string.len()).map_err(refused)?.to_le_bytes());
        if string.len() <= MAX_INLINE_VIEW_LEN as usize {
            view[4..][..string.len()].copy_from_slice(string);
        } else {
            view[4..8].copy_from_slice(&string[..4]);
            view[12..].copy_from_slice(&i32::try_from(long.len()).map_err(refused)?.to_le_bytes());
            long.extend_from_slice(string);
        }
    }
    Ok(vec![views.as_flattened().into(), long.as_slice().into()])
}

/// Times in the unit of their type.
fn times(data_type: &DataType, times: &Dense) -> Result<Buffer> {
    let ratio = ticks(times.dtype(), types::dtype(data_type)?);
    let counts = times.bytes().as_chunks().0.iter().zip(times.present());
    let counts = counts
        .map(|(count, flag)| (i64::from_le_bytes(*count) * i64::from(flag)).checked_mul(ratio));
    let buffer: Option<Buffer> = match data_type.primitive_width() {
        Some(4) => counts.map(|count| i32::try_from(count?).ok()).collect(),
        _ => counts.collect(),
    };
    buffer.ok_or_else(|| refused("a time is out of its range"))
}

/// The buffers that divide a list's items into rows.
pub fn list(data_type: &DataType, offsets: &Offsets) -> Result<Vec<Buffer>> {
    use DataType::*;
    let is_large = matches!(data_type, LargeList(_) | LargeListView(_));
    let pointers = offsets.pointers().iter().copied();
    Ok(match data_type {
        ListView(_) | LargeListView(_) => {
            vec![
                lengths(pointers.take(offsets.groups()), is_large)?,
                lengths(offsets.sizes(), is_large)?,
            ]
        }
        _ => vec![lengths(pointers, is_large)?],
    })
}

fn lengths(lengths: impl Iterator<Item = u64>, is_large: bool) -> Result<Buffer> {
    if is_large {
        return Ok(lengths.collect());
    }
    lengths.map(|len| i32::try_from(len).map_err(refused)).collect()
}

/// `valid` may have one flag for several of the `len` values, as for a complex number's parts.
pub fn nulls(valid: Option<&[u8]>, len: usize) -> Option<NullBuffer> {
    let valid = valid.filter(|valid| valid.contains(&0))?;
    let each = len / valid.len();
    Some(BooleanBuffer::collect_bool(len, |at| valid[at / each] != 0).into())
}
