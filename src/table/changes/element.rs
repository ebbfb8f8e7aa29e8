//! Plain scalars as elements of a dtype. Floats round to the nearest, and nothing else changes.

use crate::array::{
    DType, Dense, Number, Object, Strings, TimeUnit, Values, parse_duration, parse_time_in,
    unknown_name,
};
use crate::tree::{Form, LogicalType, Meaning};
use crate::{Code, Error, Result};

const DAY: i128 = 86_400_000_000_000;

/// The characters of a value that an error quotes.
const QUOTED: usize = 60;

/// An array of one axis. `form` tells what the elements mean.
pub fn all(cells: &[Object], dtype: DType, form: &Form) -> Result<Dense> {
    let valid = Some(cells.iter().map(|cell| u8::from(*cell != Object::None)).collect());
    if dtype.is_string() {
        let strings = cells.iter().map(|cell| string(cell, dtype)).collect::<Result<Strings>>()?;
        return Dense::from_strings(strings).cast(dtype)?.with_valid(valid);
    }
    let (part, mut bytes) = (dtype.part(), vec![0; cells.len() * dtype.size()]);
    for (cell, slot) in cells.iter().zip(bytes.chunks_exact_mut(dtype.size())) {
        let parts = match cell {
            Object::List(pair) if part != dtype && pair.len() == 2 => &pair[..],
            one => std::slice::from_ref(one),
        };
        for (cell, slot) in parts.iter().zip(slot.chunks_exact_mut(part.size())) {
            let given = number(cell, dtype, form)?;
            part.store(given, slot);
            if *cell != Object::None && !is_kept(given, part.load(slot), part) {
                return Err(unfit(cell, &dtype.to_string()));
            }
        }
    }
    Dense::from_bytes(dtype, vec![cells.len()], bytes)?.with_valid(valid)
}

pub fn unfit(value: &Object, type_name: &str) -> Error {
    let what = match value {
        Object::Text(text) => {
            format!("the text \"{}\"", text.chars().take(QUOTED).collect::<String>())
        }
        Object::Int(int) => int.to_string(),
        Object::Float(float) => format!("{float:?}"),
        Object::Bool(flag) => flag.to_string(),
        Object::Dict(_) => "an object".to_owned(),
        _ => "an array".to_owned(),
    };
    error!(Argument, "The type {type_name} cannot hold {what}.")
}

fn string(cell: &Object, dtype: DType) -> Result<&[u8]> {
    let bytes = match cell {
        Object::None => Some(&[][..]),
        Object::Text(text) => Some(text.as_bytes()),
        Object::Bytes(bytes) => Some(&bytes[..]),
        Object::Array(Values::Dense(own)) if own.dtype() == DType::UInt8 => Some(own.bytes()),
        _ => None,
    };
    let fits = |bytes: &&[u8]| dtype == DType::Bytes || str::from_utf8(bytes).is_ok();
    bytes.filter(fits).ok_or_else(|| unfit(cell, &dtype.to_string()))
}

fn is_kept(given: Number, stored: Number, dtype: DType) -> bool {
    let (wanted, got) = (given.to_f64(), stored.to_f64());
    match dtype.is_float() {
        true => wanted.is_finite() == got.is_finite() && wanted.is_nan() == got.is_nan(),
        false => given == stored,
    }
}

fn number(cell: &Object, dtype: DType, form: &Form) -> Result<Number> {
    let number = match (cell, dtype) {
        // Formats without a mask have these for a missing value.
        (Object::None, _) if dtype.is_time() => return Ok(Number::Int(i64::MIN.into())),
        (Object::None, _) if dtype.part().is_float() => return Ok(Number::Float(f64::NAN)),
        (Object::None, _) => return Ok(Number::Int(0)),
        (Object::Bool(flag), DType::Bool) => Number::Int((*flag).into()),
        (Object::Int(int), _) => Number::Int(*int),
        (Object::Float(float), _) => Number::Float(*float),
        (Object::Text(text), DType::Datetime(unit)) => Number::Int(instant(text, unit, form)?),
        (Object::Text(text), DType::Timedelta(unit)) => parse_duration(text, unit)?,
        (Object::Text(text), _) if dtype.is_integer() => {
            Number::Int(named(text, form).ok_or_else(|| unfit(cell, &dtype.to_string()))??)
        }
        _ => return Err(unfit(cell, &dtype.to_string())),
    };
    if let Some(LogicalType::Enum(members)) = &form.logical_type
        && members.iter().all(|(_, member)| Number::Int(*member) != number)
    {
        return Err(unfit(cell, "of its enum"));
    }
    // The number -1 is no class, as in `datasets`.
    if let Some(names) = form.classes()
        && !(-1.0..names.len() as f64).contains(&number.to_f64())
    {
        return Err(unfit(cell, &format!("of {} classes", names.len())));
    }
    let (Number::Int(count), DType::Datetime(unit) | DType::Timedelta(unit)) = (number, dtype)
    else {
        return Ok(number);
    };
    let nanoseconds = count.saturating_mul(unit.nanoseconds().unwrap_or(DAY));
    match form.logical_type {
        Some(LogicalType::Date) if nanoseconds % DAY != 0 => Err(unfit(cell, "date")),
        Some(LogicalType::TimeOfDay) if !(0..DAY).contains(&nanoseconds) => {
            Err(unfit(cell, "time of day"))
        }
        _ => Ok(number),
    }
}

/// The count of units since 1970. Text without an offset is a time in the column's zone.
fn instant(text: &str, unit: TimeUnit, form: &Form) -> Result<i128> {
    let too_fine = || unfit(&text.into(), &DType::Datetime(unit).to_string());
    let Some(each) = unit.nanoseconds() else {
        let parts: Option<Vec<i32>> = text.split('-').map(|part| part.parse().ok()).collect();
        return match (unit, &parts.unwrap_or_default()[..]) {
            (TimeUnit::Year, &[year]) => Ok(i128::from(year) - 1970),
            (TimeUnit::Month, &[year, month @ 1..=12]) => {
                Ok(12 * (i128::from(year) - 1970) + i128::from(month) - 1)
            }
            _ => Err(too_fine()),
        };
    };
    let zone =
        if let Some(LogicalType::Zoned(zone)) = &form.logical_type { Some(&**zone) } else { None };
    let nanoseconds = parse_time_in(zone, text)?;
    if nanoseconds % each == 0 { Ok(nanoseconds / each) } else { Err(too_fine()) }
}

/// The number of a class or of an enum's member. `None` if the column's numbers have no names.
fn named(name: &str, form: &Form) -> Option<Result<i128>> {
    let known: Vec<(&String, i128)> = match (&form.meaning, &form.logical_type) {
        (Some(Meaning::Class(names)), _) => {
            names.iter().zip(0..).filter(|own| !own.0.is_empty()).collect()
        }
        (_, Some(LogicalType::Enum(members))) => {
            members.iter().map(|(name, number)| (name, *number)).collect()
        }
        _ => return None,
    };
    let mut numbers = known.iter().filter(|(own, _)| *own == name).map(|(_, number)| *number);
    Some(match (numbers.next(), numbers.next()) {
        (Some(number), None) => Ok(number),
        (Some(first), Some(second)) => Err(error!(
            Argument,
            "The classes {first} and {second} are both called \"{name}\". Give a number."
        )),
        _ => {
            let mut names = known.iter().map(|(name, _)| String::clone(name));
            Err(unknown_name("class", name, &mut names).with_code(Code::Argument))
        }
    })
}
