//! The one type of the two values that `where` chooses between.

use super::operands::{require_comparable, require_condition, require_same_unit, suited};
use crate::Result;
use crate::array::{DType, Object, TimeUnit};
use crate::table::expression::typed::{Operation, Reach, Type, Typed};

pub fn choice(test: Typed, yes: Typed, no: Typed) -> Result<Typed> {
    require_condition(&test)?;
    let yes = suited(yes, &no.type_)?;
    let no = suited(no, &yes.type_)?;
    let type_ = common(&yes, &no)?;
    let classes = match (&yes.classes, &no.classes) {
        (Some(own), Some(other)) if own == other => Some(own.clone()),
        (Some(names), None) if no.reach == Reach::Constant => Some(names.clone()),
        (None, Some(names)) if yes.reach == Reach::Constant => Some(names.clone()),
        _ => None,
    };
    let classes = classes.filter(|_| matches!(type_, Type::Integer(_)));
    let retyped = |side: Typed| match side.type_ {
        Type::Nothing => Typed { type_: type_.clone(), ..side },
        _ => side,
    };
    let (reach, span) = (test.reach.max(yes.reach).max(no.reach), test.span.clone());
    let operation = Operation::Where([test, retyped(yes), retyped(no)].into());
    Ok(Typed { classes, ..Typed::new(operation, type_, reach, span) })
}

fn common(left: &Typed, right: &Typed) -> Result<Type> {
    require_same_unit(&left.type_, &right.type_)?;
    let dtype = || left.type_.dtype().common(right.type_.dtype());
    Ok(match (&left.type_, &right.type_) {
        (Type::Nothing, other) | (other, Type::Nothing) => other.clone(),
        (Type::Time { zone: own, .. }, Type::Time { zone: other, .. }) => {
            require_comparable(&left.type_, &right.type_)?;
            Type::Time { unit: unit(left).max(unit(right)), zone: own.clone().or(other.clone()) }
        }
        (Type::Duration(unit), Type::Duration(_) | Type::Integer(_))
        | (Type::Integer(_), Type::Duration(unit)) => Type::Duration(*unit),
        (Type::Duration(unit), Type::Float(_)) | (Type::Float(_), Type::Duration(unit)) => {
            bail!(Argument, "These durations are whole numbers of {}.", unit.name())
        }
        (own, other) if own.is_text() && other.is_text() => {
            let is_category = |side: &Typed| matches!(side.type_, Type::Category(_));
            let is_few = |side: &Typed| is_category(side) || side.reach == Reach::Constant;
            match is_category(left) && is_few(right) || is_few(left) && is_category(right) {
                true => Type::Category(dtype()?),
                false => Type::Text(dtype()?),
            }
        }
        (Type::Integer(own), _) if is_literal_of(*own, right) => Type::Integer(*own),
        (_, Type::Integer(other)) if is_literal_of(*other, left) => Type::Integer(*other),
        (Type::Bool, Type::Bool) => Type::Bool,
        // NumPy would round uint64 beside a signed integer to float64.
        (Type::Bool | Type::Integer(_), Type::Bool | Type::Integer(_)) => {
            Type::Integer(dtype().map(|both| if both.is_float() { DType::Int64 } else { both })?)
        }
        (own, other) if own.dtype().is_real() && other.dtype().is_real() => Type::Float(dtype()?),
        (own, other) => {
            bail!(
                Argument,
                "where needs two values alike, not {} and {}.",
                own.name(),
                other.name()
            )
        }
    })
}

fn is_literal_of(dtype: DType, typed: &Typed) -> bool {
    matches!(typed.operation, Operation::Constant(Object::Int(int)) if dtype.integers().contains(&int))
}

/// The unit of some times, or a finer one if a literal needs it.
fn unit(times: &Typed) -> TimeUnit {
    use TimeUnit::{Day, Micro, Milli, Nano, Second};
    let Type::Time { unit: own, .. } = times.type_ else { unreachable!("these are times") };
    let Operation::Constant(Object::Int(instant)) = times.operation else { return own };
    let is_enough = |unit: &TimeUnit| unit.nanoseconds().is_some_and(|each| instant % each == 0);
    [own, Day, Second, Milli, Micro]
        .into_iter()
        .filter(|&unit| unit >= own)
        .find(is_enough)
        .unwrap_or(Nano)
}
