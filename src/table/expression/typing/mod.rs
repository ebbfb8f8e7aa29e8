//! What each operator and function accepts, and the type that it gives.

mod choice;
mod numbers;
mod operands;
mod text;

use std::ops::Range;

use super::evaluate::evaluate;
use super::operators::{Math, Set, TextChange};
use super::syntax::{Arithmetic, Checked, Comparison, Function, Reduction};
use super::typed::{Binary, Operation, Reach, Type, Typed, Unary};
use crate::Result;
use crate::array::Object;
use operands::{
    chain, number, quantity, require_comparable, require_condition, require_same_unit, suited,
    unary,
};

/// An operator or a function on as many operands as it takes.
pub fn call(function: Function, operands: Vec<Typed>, span: Range<usize>) -> Result<Typed> {
    let mut operands = operands.into_iter();
    let mut next = || operands.next().expect("parsing counts the arguments");
    let typed = match function {
        Function::And => connect(Binary::And, operands.collect())?,
        Function::Or => connect(Binary::Or, operands.collect())?,
        Function::In | Function::Compare(_) | Function::Arithmetic(_) => {
            on_two(function, next(), next())?
        }
        Function::Where => choice::choice(next(), next(), next())?,
        Function::Search(search, matching) => text::search(search, next(), next(), matching)?,
        Function::Replace(matching) => text::replace(next(), &next(), &next(), matching)?,
        Function::Strip => text::strip(next(), operands.next().as_ref())?,
        Function::Round => numbers::round(next(), operands.next().as_ref())?,
        _ => on_one(function, next())?,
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
    folded(Typed::new(operation, Type::Bool, reach, span))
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
        Function::Reduce(reduction) => numbers::reduce(reduction, operand)?,
        Function::Floor => numbers::math(Math::Floor, operand)?,
        Function::Log => numbers::math(Math::Log, operand)?,
        Function::Sqrt => numbers::math(Math::Sqrt, operand)?,
        Function::Lower => text::changed(operand, TextChange::Lower)?,
        Function::Upper => text::changed(operand, TextChange::Upper)?,
        Function::Len if operand.reach == Reach::Items => {
            Typed { reach: Reach::Rows, ..unary(Unary::CountItems, Type::INT64, operand) }
        }
        _ => {
            let name = operand.type_.name();
            let is_text = operand.type_.is_text();
            ensure!(is_text, Argument, "len takes a ragged column or text, not {name}.");
            unary(Unary::CountCharacters, Type::INT64, operand)
        }
    })
}

fn on_two(function: Function, left: Typed, right: Typed) -> Result<Typed> {
    let left = suited(left, &right.type_)?;
    let right = suited(right, &left.type_)?;
    require_same_unit(&left.type_, &right.type_)?;
    match function {
        Function::Arithmetic(Arithmetic::Add) if left.type_.is_text() || right.type_.is_text() => {
            text::join(left, right)
        }
        Function::Arithmetic(operator) => numbers::arithmetic(operator, left, right),
        Function::Compare(comparison) => compare(comparison, left, right),
        _ => {
            let has_items = right.reach == Reach::Items;
            ensure!(has_items, Argument, "in takes a list such as [1, 2], or a ragged column.");
            numbers::reduce(Reduction::Any, compare(Comparison::Equal, left, right)?)
        }
    }
}

fn compare(comparison: Comparison, left: Typed, right: Typed) -> Result<Typed> {
    require_comparable(&left.type_, &right.type_)?;
    let is_category = |side: &Typed| matches!(side.type_, Type::Category(_));
    ensure!(
        matches!(comparison, Comparison::Equal | Comparison::Unequal)
            || !(is_category(&left) || is_category(&right)),
        Argument,
        "Categories may have an order of their own. \
         List those you want, as in size in ['M', 'L']."
    );
    Ok(chain(Binary::Compare(comparison), Type::Bool, vec![left, right]))
}

fn connect(binary: Binary, tests: Vec<Typed>) -> Result<Typed> {
    tests.iter().try_for_each(require_condition)?;
    Ok(chain(binary, Type::Bool, tests))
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
