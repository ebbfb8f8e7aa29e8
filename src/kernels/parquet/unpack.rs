//! Reads numbers that are packed in a few bits each.

use std::ops::Range;

/// A run of the hybrid encoding.
pub enum Run<'a> {
    Repeated(u64),
    Packed(&'a [u8]),
}

/// Appends the levels at some positions of a run, in which each has `width` bits.
pub fn levels(run: Run, width: u8, positions: Range<usize>, into: &mut Vec<u8>) {
    append(run, width, positions, into, |number| number as u8);
}

/// The same for a dictionary's codes.
pub fn codes(run: Run, width: u8, positions: Range<usize>, into: &mut Vec<u32>) {
    append(run, width, positions, into, |number| number as u32);
}

#[inline(always)]
fn append<T: Copy>(
    run: Run,
    width: u8,
    positions: Range<usize>,
    into: &mut Vec<T>,
    narrow: fn(u64) -> T,
) {
    match run {
        Run::Repeated(number) => into.resize(into.len() + positions.len(), narrow(number)),
        Run::Packed(packed) => into.extend(positions.map(|at| narrow(bits(packed, at, width)))),
    }
}

/// Number `at` of those that are packed in `width` bits each, which is at most 56.
#[inline(always)]
pub fn bits(packed: &[u8], at: usize, width: u8) -> u64 {
    bits_from(packed, at as u64 * u64::from(width), width)
}

/// The `width` bits from bit number `first` on.
#[inline(always)]
pub fn bits_from(packed: &[u8], first: u64, width: u8) -> u64 {
    let rest = &packed[(first / 8) as usize..];
    let word = match rest.first_chunk() {
        Some(word) => u64::from_le_bytes(*word),
        None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    word >> (first % 8) & ((1 << width) - 1)
}
