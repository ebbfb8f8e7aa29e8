//! Python's arithmetic. Integers stay exact, and become floats rather than wrap.

use deckle_kernels::{arithmetic, pairwise};

use crate::array::{DType, Number};
use crate::table::expression::cells::Cells;
use crate::table::expression::syntax::Arithmetic;

/// Computes in floats if `dtype` is one, and rounds to it.
pub fn compute(operator: Arithmetic, dtype: DType, left: &Cells, right: &Cells) -> Cells {
    if dtype.is_float() {
        let mut floats = arithmetic::floats(operator, &left.floats(), &right.floats());
        if dtype != DType::Float64 {
            floats.iter_mut().for_each(|float| *float = round_to(dtype, *float));
        }
        return Cells::Floats(floats);
    }
    let narrow = left.ints().zip(right.ints());
    match narrow.and_then(|(left, right)| arithmetic::ints(operator, &left, &right)) {
        Some(ints) => Cells::Ints(ints),
        None => Cells::narrowed(pairwise(&left.exact(), &right.exact(), |left, right| {
            on_numbers(operator, left, right)
        })),
    }
}

pub fn abs(cells: &Cells) -> Cells {
    if let Cells::Floats(floats) = cells {
        return Cells::Floats(floats.iter().map(|float| float.abs()).collect());
    }
    let zero = Number::Int(0);
    let abs = |&number: &Number| match number < zero {
        true => on_numbers(Arithmetic::Subtract, zero, number),
        false => number,
    };
    Cells::narrowed(cells.exact().iter().map(abs).collect())
}

/// Rounds to a narrow float, as NumPy does. What is too large for it stays as it is.
#[inline]
pub fn round_to(dtype: DType, float: f64) -> f64 {
    let rounded = if dtype == DType::Float32 {
        f64::from(float as f32)
    } else {
        let slot = &mut [0; 8][..dtype.size()];
        dtype.store(Number::Float(float), slot);
        dtype.load(slot).to_f64()
    };
    if rounded.is_finite() { rounded } else { float }
}

pub fn on_numbers(operator: Arithmetic, left: Number, right: Number) -> Number {
    if let (Number::Int(left), Number::Int(right)) = (left, right)
        && let Some(int) = on_integers(operator, left, right)
    {
        return Number::Int(int);
    }
    Number::Float(arithmetic::two_floats(operator, left.to_f64(), right.to_f64()))
}

fn on_integers(operator: Arithmetic, left: i128, right: i128) -> Option<i128> {
    let remainder = || {
        left.checked_rem(right)
            .map(|rest| if rest != 0 && (rest < 0) != (right < 0) { rest + right } else { rest })
    };
    match operator {
        Arithmetic::Add => left.checked_add(right),
        Arithmetic::Subtract => left.checked_sub(right),
        Arithmetic::Multiply => left.checked_mul(right),
        Arithmetic::Divide => None,
        Arithmetic::FloorDivide => left.checked_sub(remainder()?)?.checked_div(right),
        Arithmetic::Remainder => remainder(),
        Arithmetic::Power => left.checked_pow(right.try_into().ok()?),
    }
}
