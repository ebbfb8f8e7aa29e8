//! What each operator and function accepts, and the type that it gives.

use std::ops::Range;

use super::evaluate::evaluate;
use super::operators::{Set, round_to};
use super::syntax::{Arithmetic, Checked, Comparison, Function, Reduction};
use super::typed::{Binary, Operation, Reach, Type, Typed, Unary};
use crate::Result;
use crate::array::{DType, Number, Object, parse_duration, parse_time_in};

/// An operator or a function on as many operands as it takes.
pub fn call(function: Function, mut operands: Vec<Typed>, span: Range<usize>) -> Result<Typed> {
    let typed = match function {
        Function::And => connect(Binary::And, operands)?,
        Function::Or => connect(Binary::Or, operands)?,
        _ => match (operands.remove(0), operands.pop()) {
            (only, None) => on_one(function, only)?,
            (left, Some(right)) => on_two(function, left, right)?,
        },
    };
    folded(Typed { span, ..typed })
}

/// Whether a value is, or is not, in a list of constants.
pub fn among(
    value: Typed,
    list: impl Iterator<Item = Typed>,
    is_wanted: bool,
    span: Range<usize>,
) -> Result<Typed> {
    let mut set = Set::default();
    for item in list {
        let item = suited(item, &value.type_)?;
        let Operation::Constant(constant) = &item.operation else {
            bail!(Argument, "A list holds numbers or quoted text, not columns.");
        };
        if *constant != Object::None {
            require_comparable(&value.type_, &item.type_)?;
        }
        set.insert(constant);
    }
    let is_among = unary(Unary::Among(set), Type::Bool, value);
    folded(Typed { span, ..if is_wanted { is_among } else { not(is_among) } })
}

/// Whether a point lies in a polygon, whose corners are pairs of constants.
pub fn inside(point: [Typed; 2], corners: Vec<Vec<Typed>>, span: Range<usize>) -> Result<Typed> {
    point.iter().try_for_each(|coordinate| number(coordinate).map(drop))?;
    let constant = |typed: &Typed| match typed.operation {
        Operation::Constant(Object::Int(int)) => Some(int as f64),
        Operation::Constant(Object::Float(float)) => Some(float).filter(|float| float.is_finite()),
        _ => None,
    };
    let pair = |corner: &Vec<Typed>| match &corner[..] {
        [x, y] => Some([constant(x)?, constant(y)?]),
        _ => None,
    };
    let corners: Option<Vec<_>> = corners.iter().map(pair).collect();
    let Some(corners) = corners.filter(|corners| !corners.is_empty()) else {
        bail!(Argument, "List the corners as pairs of numbers, as in [(0, 0), (2, 0), (1, 3)].");
    };
    let reach = point[0].reach.max(point[1].reach);
    let operation = Operation::Inside(point.into(), corners);
    folded(Typed { operation, type_: Type::Bool, reach, span })
}

/// A test that is never missing.
pub fn condition(test: Typed) -> Checked<Typed> {
    let test = computable(test)?;
    let span = test.span.clone();
    let holds = Typed::constant(Object::Bool(true), span.clone());
    require_condition(&test).map_err(|error| test.fault(error))?;
    Ok(Typed { span, ..chain(Binary::And, Type::Bool, vec![test, holds]) })
}

/// Refuses what can only be named.
pub fn computable(typed: Typed) -> Checked<Typed> {
    match typed.type_ {
        Type::Opaque => Err(typed.fault(error!(
            Argument,
            "Records and complex numbers cannot be compared. Name a field, as in pose.yaw."
        ))),
        _ => Ok(typed),
    }
}

pub fn not(test: Typed) -> Typed {
    unary(Unary::Not, Type::Bool, test)
}

fn on_one(function: Function, operand: Typed) -> Result<Typed> {
    Ok(match function {
        Function::Not => require_condition(&operand).map(|()| not(operand))?,
        Function::IsNull => unary(Unary::IsNull, Type::Bool, operand),
        Function::NotNull => not(unary(Unary::IsNull, Type::Bool, operand)),
        Function::Abs => unary(Unary::Abs, quantity(&operand)?, operand),
        Function::Negate => {
            let (zero, type_) = (Typed::constant(Object::Int(0), 0..0), quantity(&operand)?);
            chain(Binary::Compute(Arithmetic::Subtract), type_, vec![zero, operand])
        }
        Function::Reduce(reduction) => reduce(reduction, operand)?,
        Function::Len if operand.reach == Reach::Items => {
            Typed { reach: Reach::Rows, ..unary(Unary::CountItems, Type::Integer, operand) }
        }
        _ => {
            let name = operand.type_.name();
            let is_text = operand.type_.is_text();
            ensure!(is_text, Argument, "len takes a ragged column or text, not {name}.");
            unary(Unary::CountCharacters, Type::Integer, operand)
        }
    })
}

fn on_two(function: Function, left: Typed, right: Typed) -> Result<Typed> {
    let left = suited(left, &right.type_)?;
    let right = suited(right, &left.type_)?;
    if let (Type::Duration(own), Type::Duration(other)) = (&left.type_, &right.type_) {
        let (own, other) = (own.name(), other.name());
        ensure!(
            own == other,
            Argument,
            "These durations count different units, {own} and {other}. Multiply one to match."
        );
    }
    let (binary, type_) = match function {
        Function::In => {
            let has_items = right.reach == Reach::Items;
            ensure!(has_items, Argument, "in takes a list such as [1, 2], or a ragged column.");
            let equal = on_two(Function::Compare(Comparison::Equal), left, right)?;
            return reduce(Reduction::Any, equal);
        }
        Function::Compare(comparison) => {
            require_comparable(&left.type_, &right.type_)?;
            let is_category = |side: &Typed| matches!(side.type_, Type::Category(_));
            ensure!(
                matches!(comparison, Comparison::Equal | Comparison::Unequal)
                    || !(is_category(&left) || is_category(&right)),
                Argument,
                "Categories may have an order of their own. \
                 List those you want, as in size in ['M', 'L']."
            );
            (Binary::Compare(comparison), Type::Bool)
        }
        Function::Arithmetic(operator) => {
            let keeps_unit = matches!(operator, Arithmetic::Add | Arithmetic::Subtract);
            let type_of = if keeps_unit { quantity } else { number };
            let type_ = match (type_of(&left)?, type_of(&right)?) {
                (Type::Duration(unit), Type::Duration(_) | Type::Integer)
                | (Type::Integer, Type::Duration(unit)) => Type::Duration(unit),
                (Type::Float(left), Type::Float(right)) => Type::Float(left.common(right)?),
                (Type::Integer, Type::Integer) if operator != Arithmetic::Divide => Type::Integer,
                _ => Type::Float(DType::Float64),
            };
            (Binary::Compute(operator), type_)
        }
        Function::Search(search) => {
            let are_text = left.type_.is_text() && right.type_.is_text();
            ensure!(are_text, Argument, "Both arguments must be text.");
            (Binary::Search(search), Type::Bool)
        }
        _ => unreachable!("the other functions take one operand, or any number"),
    };
    Ok(chain(binary, type_, vec![left, right]))
}

fn connect(binary: Binary, tests: Vec<Typed>) -> Result<Typed> {
    tests.iter().try_for_each(require_condition)?;
    Ok(chain(binary, Type::Bool, tests))
}

fn reduce(reduction: Reduction, operand: Typed) -> Result<Typed> {
    ensure!(
        operand.reach == Reach::Items,
        Argument,
        "This takes a column with several values in each row, but here each row has one."
    );
    let type_ = match reduction {
        Reduction::Min | Reduction::Max => operand.type_.clone(),
        Reduction::Any | Reduction::All => number(&operand).map(|_| Type::Bool)?,
        Reduction::Sum if number(&operand)? == Type::Integer => quantity(&operand)?,
        Reduction::Sum | Reduction::Mean => {
            number(&operand).map(|_| Type::Float(DType::Float64))?
        }
    };
    Ok(Typed { reach: Reach::Rows, ..unary(Unary::Reduce(reduction), type_, operand) })
}

fn unary(unary: Unary, type_: Type, operand: Typed) -> Typed {
    let (reach, span) = (operand.reach, operand.span.clone());
    Typed { operation: Operation::Unary(unary, operand.into()), type_, reach, span }
}

fn chain(binary: Binary, type_: Type, operands: Vec<Typed>) -> Typed {
    let reach = operands.iter().map(|operand| operand.reach).max().unwrap_or(Reach::Constant);
    let span = operands[0].span.start..operands[operands.len() - 1].span.end;
    Typed { operation: Operation::Chain(binary, operands), type_, reach, span }
}

/// Works out what is the same for every row.
fn folded(typed: Typed) -> Result<Typed> {
    if typed.reach != Reach::Constant {
        return Ok(typed);
    }
    let value = evaluate(&typed, &[]).map_err(|fault| fault.error)?.into_constant();
    Ok(match value {
        Object::None => Typed { operation: Operation::Constant(value), ..typed },
        _ => Typed::constant(value, typed.span),
    })
}

/// A constant as the type that it meets would read it: a number is rounded, and text is a time
/// or a duration.
fn suited(typed: Typed, other: &Type) -> Result<Typed> {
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
fn number(operand: &Typed) -> Result<Type> {
    let type_ = &operand.type_;
    ensure!(type_.is_numeric(), Argument, "Expected a number, but this is {}.", type_.name());
    Ok(if matches!(type_, Type::Float(_)) { type_.clone() } else { Type::Integer })
}

/// The same for an operation that leaves a duration its unit.
fn quantity(operand: &Typed) -> Result<Type> {
    match operand.type_ {
        Type::Duration(unit) => Ok(Type::Duration(unit)),
        _ => number(operand),
    }
}

fn require_condition(operand: &Typed) -> Result<()> {
    let (is_condition, name) = (operand.type_ == Type::Bool, operand.type_.name());
    ensure!(is_condition, Argument, "Expected a condition such as x > 0, but this is {name}.");
    Ok(())
}

fn require_comparable(left: &Type, right: &Type) -> Result<()> {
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
