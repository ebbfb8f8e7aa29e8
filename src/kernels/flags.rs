//! Conditions and masks.

use crate::pairwise;

pub fn and(left: &[bool], right: &[bool]) -> Vec<bool> {
    pairwise(left, right, |left, right| left & right)
}

pub fn or(left: &[bool], right: &[bool]) -> Vec<bool> {
    pairwise(left, right, |left, right| left | right)
}

pub fn not(flags: &[bool]) -> Vec<bool> {
    flags.iter().map(|flag| !flag).collect()
}

pub fn nonzero(bytes: &[u8]) -> Vec<bool> {
    bytes.iter().map(|&byte| byte != 0).collect()
}

pub fn bytes(flags: &[bool]) -> Vec<u8> {
    flags.iter().map(|&flag| flag.into()).collect()
}

pub fn fill_invalid(floats: &mut [f64], valid: Option<&[bool]>, filler: f64) {
    for (float, &is_valid) in floats.iter_mut().zip(valid.unwrap_or_default()) {
        *float = if is_valid { *float } else { filler };
    }
}

/// False for each NaN, or `None` if there is none.
pub fn not_nan(floats: &[f64]) -> Option<Vec<bool>> {
    let has_nan = floats.iter().fold(false, |found, float| found | float.is_nan());
    has_nan.then(|| floats.iter().map(|float| !float.is_nan()).collect())
}

pub fn are_finite(floats: &[f64]) -> bool {
    floats.iter().fold(true, |all, float| all & float.is_finite())
}

/// The flags of valid cells, and `otherwise` for the rest.
pub fn where_valid(mut flags: Vec<bool>, valid: Option<&[bool]>, otherwise: bool) -> Vec<bool> {
    for (flag, &is_valid) in flags.iter_mut().zip(valid.unwrap_or_default()) {
        *flag = if is_valid { *flag } else { otherwise };
    }
    flags
}

/// Flags, 64 to a word, the first in the lowest bit.
pub struct Bits {
    pub words: Vec<u64>,
    pub set: u64,
    /// The stretches of set flags.
    pub runs: u64,
}

impl Bits {
    /// Each flag is 0 or 1.
    pub fn of(flags: &[u8]) -> Bits {
        // Multiplying by this gathers the low bits of eight bytes in the top one.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let word = |flags: &[u8; 64]| {
            let byte = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(GATHER) >> 56;
            flags.as_chunks().0.iter().rev().fold(0, |word, eight| word << 8 | byte(eight))
        };
        let ((whole, rest), mut last) = (flags.as_chunks(), [0; 64]);
        last[..rest.len()].copy_from_slice(rest);
        let words: Vec<u64> = whole.iter().chain([&last]).map(word).collect();
        let (mut set, mut runs, mut carry) = (0, 0, 0);
        for &word in &words {
            set += u64::from(word.count_ones());
            runs += u64::from((word & !(word << 1 | carry)).count_ones());
            carry = word >> 63;
        }
        Bits { words, set, runs }
    }
}

/// Appends the position of each set bit, the lowest of which stands for `first`.
pub fn set_positions(words: &[u64], first: u64, into: &mut Vec<u64>) {
    for (&word, start) in words.iter().zip((first..).step_by(64)) {
        let mut left = word;
        into.extend((0..word.count_ones()).map(|_| {
            let position = start + u64::from(left.trailing_zeros());
            left &= left - 1;
            position
        }));
    }
}

/// Clears the flag of each NaN.
pub fn clear_nans(flags: &mut [u8], floats: &[f64]) {
    flags
        .iter_mut()
        .zip(floats)
        .for_each(|(flag, float)| *flag &= u8::from(!float.is_nan()).wrapping_neg());
}
