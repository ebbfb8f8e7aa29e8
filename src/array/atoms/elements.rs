//! The atoms of single numbers, times, strings and categories.

use deckle_kernels::hash::{self, Atom, Elements, MISSING, Tag, Whole};
use time::{Date, Month};

use crate::array::{Categorical, DType, Dense, Number, Runs, TimeUnit};
use crate::{Result, limits};

pub fn of_dense(dense: &Dense) -> Result<Elements> {
    let (dtype, valid) = (dense.dtype(), dense.valid());
    if matches!(dtype, DType::Bool | DType::UInt8) && valid.is_none() {
        return Ok(Elements::Bytes(dense.bytes().to_vec()));
    }
    if dtype.is_real() {
        let floats = dense.to_f64s()?;
        if dtype.is_float() || dtype.size() < 8 || hash::are_exact(&floats) {
            return Ok(Elements::Words(hash::words(floats)));
        }
    }
    limits::allocation(dense.count() as u64, size_of::<Atom>() as u64)?;
    let mut atoms = match (dense.strings(), dtype) {
        (Some(strings), _) => hash::of_strings(strings.bytes(), strings.offsets().pointers()),
        (_, DType::Datetime(_) | DType::Timedelta(_)) => {
            dense.to_i64s()?.into_iter().map(|count| of_time(count, dtype)).collect()
        }
        (_, DType::Complex64 | DType::Complex128) => {
            let parts = hash::words(dense.numbers().map(Number::to_f64).collect());
            parts.as_chunks().0.iter().map(|parts| of_complex(parts.map(Atom::from))).collect()
        }
        _ => dense.numbers().map(of_integer).collect(),
    };
    let masked = atoms.iter_mut().zip(valid.unwrap_or_default()).filter(|(_, flag)| **flag == 0);
    masked.for_each(|(atom, _)| *atom = MISSING);
    Ok(Elements::Atoms(atoms))
}

pub fn of_categorical(values: &Categorical) -> Result<Elements> {
    let categories = values.categories();
    let atoms = if categories.count() <= values.codes().count() {
        let atoms = of_dense(categories)?.into_atoms();
        values.positions().map(|position| position.map_or(MISSING, |at| atoms[at])).collect()
    } else {
        let used: Runs = values.positions().flatten().map(|position| position as u64).collect();
        let mut atoms = of_dense(&categories.take(&used)?)?.into_atoms().into_iter();
        values.positions().map(|at| at.and_then(|_| atoms.next()).unwrap_or(MISSING)).collect()
    };
    Ok(Elements::Atoms(atoms))
}

fn of_integer(number: Number) -> Atom {
    let Number::Int(integer) = number else { unreachable!("floats are words") };
    hash::of_integer(integer)
}

fn of_complex(parts: [Atom; 2]) -> Atom {
    match parts {
        _ if parts.contains(&MISSING) => MISSING,
        [real, 0] => real,
        _ => hash::of_parts(Whole::Complex, &parts),
    }
}

fn of_time(count: i64, dtype: DType) -> Atom {
    let (DType::Datetime(unit) | DType::Timedelta(unit)) = dtype else { unreachable!("a time") };
    let months = || i128::from(count) * if unit == TimeUnit::Year { 12 } else { 1 };
    match (dtype, unit.nanoseconds().map(|each| i128::from(count) * each)) {
        _ if count == i64::MIN => MISSING,
        (DType::Datetime(_), Some(instant)) => hash::tagged(Tag::Instant, instant),
        (DType::Datetime(_), None) => match start_of_month(months()) {
            Some(instant) => hash::tagged(Tag::Instant, instant),
            None => hash::tagged(Tag::Month, months()),
        },
        (_, Some(nanoseconds)) => hash::tagged(Tag::Nanoseconds, nanoseconds),
        (_, None) => hash::tagged(Tag::Months, months()),
    }
}

fn start_of_month(since_1970: i128) -> Option<i128> {
    let year = (1970 + since_1970.div_euclid(12)).try_into().ok()?;
    let month = Month::January.nth_next(since_1970.rem_euclid(12) as u8);
    Some(Date::from_calendar_date(year, month, 1).ok()?.midnight().as_utc().unix_timestamp_nanos())
}
