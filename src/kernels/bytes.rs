//! Loops over bytes. `memchr` is inlined into its caller, and in a crate that is built for size
//! it would make a call for every vector.

use std::ops::Range;

/// The position of the first byte that is either of two.
#[inline(never)]
pub fn find_either(one: u8, other: u8, bytes: &[u8]) -> Option<usize> {
    memchr::memchr2(one, other, bytes)
}

/// The position of the first byte that is any of three.
#[inline(never)]
pub fn find_any(first: u8, second: u8, third: u8, bytes: &[u8]) -> Option<usize> {
    memchr::memchr3(first, second, third, bytes)
}

/// How often a byte occurs.
#[inline(never)]
pub fn count(byte: u8, bytes: &[u8]) -> usize {
    memchr::memchr_iter(byte, bytes).count()
}

/// Adds zeros until there are `len` bytes. Built for size, `resize` writes them one at a time.
#[inline(never)]
pub fn grow(bytes: &mut Vec<u8>, len: usize) {
    bytes.resize(bytes.len().max(len), 0);
}

/// Whether any byte is one that `is_listed` flags.
#[inline(never)]
pub fn has_any(is_listed: &[bool; 256], bytes: &[u8]) -> bool {
    let in_piece =
        |piece: &[u8]| piece.iter().fold(false, |any, &byte| any | is_listed[byte as usize]);
    let (pieces, rest) = bytes.as_chunks::<8>();
    pieces.iter().any(|piece| in_piece(piece)) || in_piece(rest)
}

/// Appends some bytes.
///
/// In wasm, a copy of fixed size is one instruction, and any other is a call to the host. So a short
/// string is copied as its two ends, which may overlap.
#[inline(never)]
pub fn append(into: &mut Vec<u8>, bytes: &[u8]) {
    append_inline(into, bytes);
}

#[inline(always)]
pub(crate) fn append_inline(into: &mut Vec<u8>, bytes: &[u8]) {
    #[inline(always)]
    fn by_ends<const END: usize>(into: &mut Vec<u8>, bytes: &[u8]) {
        into.reserve(bytes.len());
        let (room, last) = (&mut into.spare_capacity_mut()[..bytes.len()], bytes.len() - END);
        room[..END].write_copy_of_slice(&bytes[..END]);
        room[last..][..END].write_copy_of_slice(&bytes[last..][..END]);
        // SAFETY: there are at most `2 * END` bytes, so their two ends have filled all the room.
        unsafe { into.set_len(into.len() + bytes.len()) };
    }
    match bytes.len() {
        0..4 => bytes.iter().for_each(|&byte| into.push(byte)),
        4..8 => by_ends::<4>(into, bytes),
        8..16 => by_ends::<8>(into, bytes),
        16..32 => by_ends::<16>(into, bytes),
        _ => into.extend_from_slice(bytes),
    }
}

/// As [`append`], for a run within more bytes. A short one is copied with the bytes that follow it,
/// which the next run overwrites, so that runs of mixed lengths mispredict no branch.
#[inline(always)]
pub fn append_run(into: &mut Vec<u8>, from: &[u8], run: Range<usize>) {
    let (held, len) = (into.len(), run.len());
    match (into.spare_capacity_mut().first_chunk_mut::<16>(), from[run.start..].first_chunk()) {
        (Some(room), Some(&wide)) if len <= 16 => {
            // SAFETY: the room is 16 bytes of spare capacity, which this initialises.
            unsafe {
                room.as_mut_ptr().cast::<[u8; 16]>().write(wide);
                into.set_len(held + len);
            }
        }
        _ => into.extend_from_slice(&from[run]),
    }
}

/// Appends the strings at some spans of `from`, and to `ends` where each then ends.
pub fn append_spans(from: &[u8], spans: &[Range<u32>], into: &mut Vec<u8>, ends: &mut Vec<u64>) {
    into.reserve(spans.iter().map(|span| span.len()).sum());
    ends.extend(spans.iter().map(|span| {
        append_inline(into, &from[span.start as usize..span.end as usize]);
        into.len() as u64
    }));
}

/// The spans at some positions, which must be there.
pub fn pick_spans(spans: &[Range<u32>], positions: &[u32]) -> Vec<Range<u32>> {
    positions.iter().map(|&at| spans[at as usize].clone()).collect()
}

/// The bytes of the spans at some positions. One that is not there has none.
pub fn weigh_spans(spans: &[Range<u32>], positions: &[u32]) -> u64 {
    let chosen = positions.iter().filter_map(|&at| spans.get(at as usize));
    chosen.map(|span| u64::from(span.end - span.start)).sum()
}

/// Copies elements of 4 or 8 bytes that lie side by side to places `stride` bytes apart.
pub fn spread(from: &[u8], size: usize, to: &mut [u8], stride: usize) {
    fn spread_of<const SIZE: usize>(from: &[u8], to: &mut [u8], stride: usize) {
        for (element, place) in from.as_chunks::<SIZE>().0.iter().zip(to.chunks_mut(stride)) {
            place[..SIZE].copy_from_slice(element);
        }
    }
    match size {
        4 => spread_of::<4>(from, to, stride),
        _ => spread_of::<8>(from, to, stride),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_of_every_length_are_appended_whole() {
        let bytes: Vec<u8> = (1..=70).collect();
        let spans: Vec<_> = (0..60).map(|len| len % 7..len % 7 + len).collect();
        let (mut all, mut ends) = (vec![0], Vec::new());
        append_spans(&bytes, &spans, &mut all, &mut ends);
        let mut expected = vec![0];
        for (span, end) in spans.iter().zip(ends) {
            expected.extend(&bytes[span.start as usize..span.end as usize]);
            assert_eq!(end, expected.len() as u64);
        }
        assert_eq!(all, expected);
    }

    #[test]
    fn a_listed_byte_is_found_wherever_it_stands() {
        let is_listed = std::array::from_fn(|byte| byte == 200);
        assert!(!has_any(&is_listed, &[7; 21]));
        for at in 0..21 {
            let mut bytes = [7; 21];
            bytes[at] = 200;
            assert!(has_any(&is_listed, &bytes));
        }
    }
}
