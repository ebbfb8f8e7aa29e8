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
