//! NumPy's functions of one number.

use super::arithmetic::round_to;
use crate::array::{DType, Number};
use crate::table::expression::cells::Cells;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Math {
    Floor,
    Log,
    Sqrt,
    /// To this many decimals.
    Round(i32),
}

/// Computes in floats if `dtype` is one, and rounds to it.
pub fn math(function: Math, dtype: DType, cells: Cells) -> Cells {
    let narrow = |float| if dtype == DType::Float64 { float } else { round_to(dtype, float) };
    let each = |of: &dyn Fn(f64) -> f64| {
        Cells::Floats(cells.floats().iter().map(|&float| narrow(of(float))).collect())
    };
    match (function, dtype.is_float()) {
        (Math::Log, _) => each(&f64::ln),
        (Math::Sqrt, _) => each(&f64::sqrt),
        (Math::Floor, true) => each(&f64::floor),
        // NumPy scales, rounds and scales back, all in the column's dtype.
        (Math::Round(digits), true) => {
            let scale = narrow((0..digits.abs()).fold(1.0, |scale, _| scale * 10.0));
            each(&|float| match narrow(float * scale) {
                _ if digits < 0 => narrow(float / scale).round_ties_even() * scale,
                scaled if scaled.is_finite() => scaled.round_ties_even() / scale,
                _ => float,
            })
        }
        (Math::Round(digits @ ..0), false) => {
            let round = |&number: &Number| match number {
                Number::Int(int) => round_integer(int, digits.unsigned_abs()),
                float => float,
            };
            Cells::narrowed(cells.exact().iter().map(round).collect())
        }
        (Math::Floor | Math::Round(_), false) => cells,
    }
}

/// The nearest multiple of a power of ten, or the even one of two.
fn round_integer(int: i128, zeros: u32) -> Number {
    let Some(unit) = 10i128.checked_pow(zeros) else { return Number::Int(0) };
    let (count, rest) = (int.div_euclid(unit), int.rem_euclid(unit));
    let count = count + i128::from(rest > unit / 2 || rest == unit / 2 && count % 2 != 0);
    count.checked_mul(unit).map_or(Number::Float(count as f64 * unit as f64), Number::Int)
}
