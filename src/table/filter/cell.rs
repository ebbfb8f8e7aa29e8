//! One value in a filter, and what operators do with two of them.

use std::cmp::Ordering;

use super::syntax::{Arithmetic, Comparison};
use crate::array::Number;

/// Booleans are the integers 0 and 1, and times are integers of nanoseconds.
#[derive(Clone, Copy, Debug)]
pub enum Cell<'a> {
    /// A null or a NaN.
    Missing,
    Int(i128),
    Float(f64),
    Text(&'a [u8]),
}

impl From<Number> for Cell<'_> {
    fn from(number: Number) -> Self {
        match number {
            Number::Int(int) => Cell::Int(int),
            Number::Float(float) if float.is_nan() => Cell::Missing,
            Number::Float(float) => Cell::Float(float),
        }
    }
}

impl From<bool> for Cell<'_> {
    fn from(flag: bool) -> Self {
        Cell::Int(flag.into())
    }
}

impl<'a> Cell<'a> {
    pub fn number(self) -> Option<Number> {
        match self {
            Cell::Int(int) => Some(Number::Int(int)),
            Cell::Float(float) => Some(Number::Float(float)),
            _ => None,
        }
    }

    pub fn is_missing(self) -> bool {
        matches!(self, Cell::Missing)
    }

    pub fn is_true(self) -> bool {
        self.number().is_some_and(|number| number != Number::Int(0))
    }

    pub fn order(self, other: Cell) -> Option<Ordering> {
        match (self, other) {
            (Cell::Text(left), Cell::Text(right)) => Some(left.cmp(right)),
            _ => self.number()?.partial_cmp(&other.number()?),
        }
    }

    /// As in pandas, a missing value is unequal to everything, and neither less nor greater.
    pub fn compare(self, comparison: Comparison, other: Cell) -> bool {
        self.order(other).map_or(comparison == Comparison::Unequal, |order| match comparison {
            Comparison::Equal => order.is_eq(),
            Comparison::Unequal => order.is_ne(),
            Comparison::Less => order.is_lt(),
            Comparison::AtMost => order.is_le(),
            Comparison::Greater => order.is_gt(),
            Comparison::AtLeast => order.is_ge(),
        })
    }

    /// Python's arithmetic. Integers stay exact, and become floats rather than wrap.
    pub fn compute(self, operator: Arithmetic, other: Cell) -> Cell<'a> {
        if let (Cell::Int(left), Cell::Int(right)) = (self, other)
            && let Some(int) = on_integers(left, operator, right)
        {
            return Cell::Int(int);
        }
        let Some((left, right)) = self.number().zip(other.number()) else { return Cell::Missing };
        Number::Float(on_floats(left.to_f64(), operator, right.to_f64())).into()
    }
}

fn on_integers(left: i128, operator: Arithmetic, right: i128) -> Option<i128> {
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

fn on_floats(left: f64, operator: Arithmetic, right: f64) -> f64 {
    let remainder = || match left % right {
        rest if rest != 0.0 && (rest < 0.0) != (right < 0.0) => rest + right,
        rest => rest,
    };
    match operator {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        Arithmetic::Divide => left / right,
        Arithmetic::FloorDivide if right == 0.0 => left / right,
        Arithmetic::FloorDivide => ((left - remainder()) / right).round(),
        Arithmetic::Remainder => remainder(),
        Arithmetic::Power => left.powf(right),
    }
}
