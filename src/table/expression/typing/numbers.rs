//! What arithmetic, the functions of numbers and the reductions accept and give.

use super::operands::{chain, number, quantity, unary};
use crate::Result;
use crate::array::{DType, Object};
use crate::table::expression::operators::Math;
use crate::table::expression::syntax::{Arithmetic, Reduction};
use crate::table::expression::typed::{Binary, Operation, Reach, Type, Typed, Unary};

/// A greater power of ten is no float.
const MOST_DIGITS: i128 = f64::MAX_10_EXP as i128;

pub fn arithmetic(operator: Arithmetic, left: Typed, right: Typed) -> Result<Typed> {
    let keeps_unit = matches!(operator, Arithmetic::Add | Arithmetic::Subtract);
    let type_of = if keeps_unit { quantity } else { number };
    let type_ = match (type_of(&left)?, type_of(&right)?) {
        (Type::Duration(unit), Type::Duration(_) | Type::Integer(_))
        | (Type::Integer(_), Type::Duration(unit)) => Type::Duration(unit),
        (Type::Float(left), Type::Float(right)) => Type::Float(left.common(right)?),
        (Type::Integer(_), Type::Integer(_)) if operator != Arithmetic::Divide => Type::INT64,
        _ => Type::Float(DType::Float64),
    };
    Ok(chain(Binary::Compute(operator), type_, vec![left, right]))
}

pub fn math(function: Math, operand: Typed) -> Result<Typed> {
    let type_ = match (function, &operand.type_) {
        (Math::Log | Math::Sqrt, _) => float(&operand)?,
        (Math::Floor | Math::Round(0..), Type::Integer(_)) => operand.type_.clone(),
        _ => quantity(&operand)?,
    };
    Ok(unary(Unary::Math(function), type_, operand))
}

pub fn round(operand: Typed, digits: Option<&Typed>) -> Result<Typed> {
    match digits.map_or(&Operation::Constant(Object::Int(0)), |digits| &digits.operation) {
        &Operation::Constant(Object::Int(digits))
            if (-MOST_DIGITS..=MOST_DIGITS).contains(&digits) =>
        {
            math(Math::Round(digits as i32), operand)
        }
        _ => bail!(Argument, "The digits are a whole number from -{MOST_DIGITS} to {MOST_DIGITS}."),
    }
}

pub fn reduce(reduction: Reduction, operand: Typed) -> Result<Typed> {
    ensure!(
        operand.reach == Reach::Items,
        Argument,
        "This takes a column with several values in each row, but here each row has one."
    );
    let type_ = match reduction {
        Reduction::Min | Reduction::Max => operand.type_.clone(),
        Reduction::ArgMax if matches!(operand.type_, Type::Time { .. }) => Type::INT64,
        Reduction::ArgMax => number(&operand).map(|_| Type::INT64)?,
        Reduction::Any | Reduction::All => number(&operand).map(|_| Type::Bool)?,
        Reduction::Norm => float(&operand)?,
        Reduction::Sum if number(&operand)? == Type::INT64 => quantity(&operand)?,
        Reduction::Sum | Reduction::Mean => {
            number(&operand).map(|_| Type::Float(DType::Float64))?
        }
    };
    Ok(Typed { reach: Reach::Rows, ..unary(Unary::Reduce(reduction), type_, operand) })
}

/// The type of a result that is a float even of integers.
fn float(operand: &Typed) -> Result<Type> {
    Ok(match number(operand)? {
        float @ Type::Float(_) => float,
        _ => Type::Float(DType::Float64),
    })
}
