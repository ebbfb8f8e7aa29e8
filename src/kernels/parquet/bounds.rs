//! The least and the greatest of plain values.

use super::plain::{PREFIX, split};

const SIGN: u64 = 1 << 63;

#[derive(Clone, Copy, PartialEq)]
pub enum SortOrder {
    Signed,
    Unsigned,
    /// A NaN lies beyond the infinity of its sign.
    Float,
    /// Signed and big-endian.
    Decimal,
    Bytes,
}

/// Strings are given without their lengths. `None` if there are no values.
pub fn bounds(plain: &[u8], width: Option<usize>, order: SortOrder) -> Option<[&[u8]; 2]> {
    let skipped = if width.is_some() { 0 } else { PREFIX };
    let values = split(plain, width).map(|value| &value[skipped..]);
    match (order, width) {
        (SortOrder::Bytes, _) => extremes(values, |bytes| bytes),
        (SortOrder::Decimal, _) => extremes(values, |bytes| (bytes[0] as i8, bytes)),
        (_, Some(1)) => numbers::<1>(plain, order),
        (_, Some(2)) => numbers::<2>(plain, order),
        (_, Some(4)) => numbers::<4>(plain, order),
        _ => numbers::<8>(plain, order),
    }
}

fn numbers<const WIDTH: usize>(plain: &[u8], order: SortOrder) -> Option<[&[u8]; 2]> {
    let flipped = if order == SortOrder::Unsigned { 0 } else { SIGN };
    let flipped_if_negative = if order == SortOrder::Float { u64::MAX } else { flipped };
    extremes(plain.chunks_exact(WIDTH), |number| {
        let mut bytes = [0; 8];
        bytes[..WIDTH].copy_from_slice(number);
        let bits = u64::from_le_bytes(bytes) << (64 - 8 * WIDTH);
        bits ^ if bits & SIGN == 0 { flipped } else { flipped_if_negative }
    })
}

#[inline(always)]
fn extremes<'a, Key: Copy + Ord>(
    mut values: impl Iterator<Item = &'a [u8]>,
    key: impl Fn(&'a [u8]) -> Key,
) -> Option<[&'a [u8]; 2]> {
    let first = values.next()?;
    let (mut least, mut greatest) = ((key(first), first), (key(first), first));
    for value in values {
        let key = key(value);
        if key < least.0 {
            least = (key, value);
        } else if key > greatest.0 {
            greatest = (key, value);
        }
    }
    Some([least.1, greatest.1])
}
