//! Comparisons between cells of one type.

use wide::f64x4;

use crate::pairwise;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

pub fn ints(comparison: Comparison, left: &[i64], right: &[i64]) -> Vec<bool> {
    ordered(comparison, left, right)
}

pub fn floats(comparison: Comparison, left: &[f64], right: &[f64]) -> Vec<bool> {
    ordered(comparison, left, right)
}

pub fn texts(comparison: Comparison, left: &[&[u8]], right: &[&[u8]]) -> Vec<bool> {
    ordered(comparison, left, right)
}

pub fn ordered<T: Copy + PartialOrd>(comparison: Comparison, left: &[T], right: &[T]) -> Vec<bool> {
    match comparison {
        Comparison::Equal => pairwise(left, right, |left, right| left == right),
        Comparison::Unequal => pairwise(left, right, |left, right| left != right),
        Comparison::Less => pairwise(left, right, |left, right| left < right),
        Comparison::AtMost => pairwise(left, right, |left, right| left <= right),
        Comparison::Greater => ordered(Comparison::Less, right, left),
        Comparison::AtLeast => ordered(Comparison::AtMost, right, left),
    }
}

/// Whether a float holds each integer exactly.
pub fn fit_floats(ints: &[i64]) -> bool {
    // Unlike `all`, a fold has no early exit to keep it from SIMD.
    ints.iter().fold(true, |fit, int| fit & (int.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS))
}

/// The least and the greatest of some floats, none of which is NaN.
pub fn extremes(floats: &[f64]) -> Option<(f64, f64)> {
    let (quads, rest) = floats.as_chunks::<4>();
    let first = *floats.first()?;
    let (mut min, mut max) = (f64x4::splat(first), f64x4::splat(first));
    for quad in quads.iter().copied().map(f64x4::from) {
        (min, max) = (min.fast_min(quad), max.fast_max(quad));
    }
    let candidates = min.to_array().into_iter().chain(max.to_array()).chain(rest.iter().copied());
    Some(candidates.fold((first, first), |(min, max), float| (min.min(float), max.max(float))))
}
