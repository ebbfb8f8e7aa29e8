//! Checks on operands, and the nodes that join them.

use crate::Result;
use crate::array::{DType, Number, Object, parse_duration, parse_time_in};
use crate::table::expression::operators::round_to;
use crate::table::expression::typed::{Binary, Operation, Reach, Type, Typed, Unary};

pub fn unary(unary: Unary, type_: Type, operand: Typed) -> Typed {
    let (reach, span) = (operand.reach, operand.span.clone());
    Typed::new(Operation::Unary(unary, operand.into()), type_, reach, span)
}

pub fn chain(binary: Binary, type_: Type, operands: Vec<Typed>) -> Typed {
    let reach = operands.iter().map(|operand| operand.reach).max().unwrap_or(Reach::Constant);
    let span = operands[0].span.start..operands[operands.len() - 1].span.end;
    Typed::new(Operation::Chain(binary, operands), type_, reach, span)
}

/// A constant as the type that it meets would read it: a number is rounded, and text is a time
/// or a duration.
pub fn suited(typed: Typed, other: &Type) -> Result<Typed> {
    let Operation::Constant(constant) = &typed.operation else { return Ok(typed) };
    let value = match (constant, other) {
        (_, Type::Float(DType::Float64)) => return Ok(typed),
        (&Object::Int(int), &Type::Float(dtype)) => Object::Float(round_to(dtype, int as f64)),
        (&Object::Float(float), &Type::Float(dtype)) => Object::Float(round_to(dtype, float)),
        (Object::Text(text), Type::Time { zone, .. }) => {
            Object::Int(parse_time_in(zone.as_deref(), text)?)
        }
        (Object::Text(text), &Type::Duration(unit)) => {
            let count = match parse_duration(text, unit)? {
                Number::Int(count) => Object::Int(count),
                Number::Float(count) => Object::Float(count),
            };
            return Ok(Typed::constant(count, typed.span));
        }
        _ => return Ok(typed),
    };
    Ok(Typed { operation: Operation::Constant(value), type_: other.clone(), ..typed })
}

/// The type in which a numeric operand is computed with.
pub fn number(operand: &Typed) -> Result<Type> {
    let type_ = &operand.type_;
    ensure!(type_.is_numeric(), Argument, "Expected a number, but this is {}.", type_.name());
    Ok(if matches!(type_, Type::Float(_)) { type_.clone() } else { Type::INT64 })
}

/// The same for an operation that leaves a duration its unit.
pub fn quantity(operand: &Typed) -> Result<Type> {
    match operand.type_ {
        Type::Duration(unit) => Ok(Type::Duration(unit)),
        _ => number(operand),
    }
}

pub fn require_condition(operand: &Typed) -> Result<()> {
    let (is_condition, name) = (operand.type_ == Type::Bool, operand.type_.name());
    ensure!(is_condition, Argument, "Expected a condition such as x > 0, but this is {name}.");
    Ok(())
}

pub fn require_comparable(left: &Type, right: &Type) -> Result<()> {
    match (left, right) {
        (Type::Nothing, _) | (_, Type::Nothing) => {
            bail!(Argument, "Nothing equals a missing value. Use isnull(...).")
        }
        (Type::Time { zone: left, .. }, Type::Time { zone: right, .. }) => match (left, right) {
            (Some(zone), None) | (None, Some(zone)) if &**zone != "UTC" => {
                bail!(Argument, "This compares a time in {zone} with one that has no zone.")
            }
            _ => Ok(()),
        },
        _ if left.is_numeric() && right.is_numeric() => Ok(()),
        _ if left.is_text() && right.is_text() => Ok(()),
        _ => bail!(
            Argument,
            "This compares {} with {}. Text goes in quotes, and numbers do not.",
            left.name(),
            right.name()
        ),
    }
}

pub fn require_same_unit(left: &Type, right: &Type) -> Result<()> {
    if let (Type::Duration(own), Type::Duration(other)) = (left, right) {
        let (own, other) = (own.name(), other.name());
        ensure!(
            own == other,
            Argument,
            "These durations count different units, {own} and {other}. Multiply one to match."
        );
    }
    Ok(())
}
