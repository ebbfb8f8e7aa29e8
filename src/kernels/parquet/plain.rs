//! Plain values, from Arrow's buffers.

use std::iter::from_fn;

/// The bytes that tell the length of a string.
pub const PREFIX: usize = 4;

/// Each value, with its length if it is led by one.
pub(super) fn split(mut plain: &[u8], width: Option<usize>) -> impl Iterator<Item = &[u8]> {
    from_fn(move || {
        let sized = || Some(PREFIX + u32::from_le_bytes(*plain.first_chunk()?) as usize);
        plain.split_off(..width.or_else(sized)?)
    })
}

#[inline]
pub fn push_string(string: &[u8], plain: &mut Vec<u8>) {
    plain.extend_from_slice(&(string.len() as u32).to_le_bytes());
    plain.extend_from_slice(string);
}

/// Appends the strings at `positions`. An offset has `width` bytes, of which the first four count.
pub fn strings(offsets: &[u8], width: usize, bytes: &[u8], positions: &[u32], plain: &mut Vec<u8>) {
    let words = offsets.as_chunks().0;
    let offset = |at: u32| u32::from_le_bytes(words[at as usize * (width / 4)]) as usize;
    for &at in positions {
        push_string(&bytes[offset(at)..offset(at + 1)], plain);
    }
}

/// The values of `width` bytes at `positions`.
pub fn pick(values: &[u8], width: usize, positions: &[u32]) -> Vec<u8> {
    fn pick_of<const WIDTH: usize>(values: &[u8], positions: &[u32]) -> Vec<u8> {
        let values = values.as_chunks::<WIDTH>().0;
        positions.iter().map(|&at| values[at as usize]).collect::<Vec<_>>().into_flattened()
    }
    match width {
        1 => pick_of::<1>(values, positions),
        2 => pick_of::<2>(values, positions),
        4 => pick_of::<4>(values, positions),
        8 => pick_of::<8>(values, positions),
        _ => {
            let mut picked = Vec::with_capacity(positions.len() * width);
            for &at in positions {
                picked.extend_from_slice(&values[at as usize * width..][..width]);
            }
            picked
        }
    }
}

/// Little-endian integers of `from` bytes, in `to` bytes each.
pub fn resize(integers: Vec<u8>, from: usize, to: usize, is_signed: bool) -> Vec<u8> {
    #[inline(always)]
    fn resized(integers: &[u8], from: usize, to: usize, is_signed: bool) -> Vec<u8> {
        let (mut resized, kept) = (vec![0; integers.len() / from * to], from.min(to));
        for (old, new) in integers.chunks_exact(from).zip(resized.chunks_exact_mut(to)) {
            new[..kept].copy_from_slice(&old[..kept]);
            new[kept..].fill(if is_signed && old[from - 1] >= 0x80 { 0xff } else { 0 });
        }
        resized
    }
    match (from, to) {
        _ if from == to => integers,
        (1, 4) => resized(&integers, 1, 4, is_signed),
        (2, 4) => resized(&integers, 2, 4, is_signed),
        _ => resized(&integers, from, to, is_signed),
    }
}
