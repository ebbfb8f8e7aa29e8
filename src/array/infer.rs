//! Finds the array in loose data, as `numpy.array` does.

use super::{DType, Dense, Number, Object, Offsets, Ragged, Record, Strings, Values};
use crate::{Error, Result, limits};

impl Values {
    /// The array that an object spells. A scalar has no axes, lists of equal length make an axis,
    /// lists of unequal length are ragged, and dictionaries are records. `None` is missing.
    ///
    /// Fails if unlike things share a list.
    pub fn from_object(object: &Object) -> Result<Values> {
        match object {
            Object::Array(values) => Ok(values.clone()),
            Object::List(items) => stack(&items.iter().collect::<Vec<_>>(), 1),
            Object::Dict(_) => bail!(Argument, "Expected an array, not a dictionary."),
            scalar => Ok(scalars(&[scalar])?.reshape(vec![])?.into()),
        }
    }
}

/// Values with one row for each object.
fn stack(rows: &[&Object], depth: usize) -> Result<Values> {
    limits::nesting(depth)?;
    match rows.iter().find(|row| ***row != Object::None) {
        Some(Object::Dict(_)) => records(rows, depth),
        Some(Object::List(_)) => sequences(rows, depth),
        Some(Object::Array(values)) if !values.shape().is_empty() => sequences(rows, depth),
        _ => Ok(scalars(rows)?.into()),
    }
}

fn validity(rows: &[&Object]) -> Option<Vec<u8>> {
    Some(rows.iter().map(|row| u8::from(!matches!(row, Object::None))).collect())
}

fn unlike() -> Error {
    error!(Argument, "A list that mixes unlike things, such as numbers and text, is not an array.")
}

fn records(rows: &[&Object], depth: usize) -> Result<Values> {
    let mut positions = foldhash::HashMap::default();
    let mut columns: Vec<(&String, Vec<&Object>)> = Vec::new();
    for (row, object) in rows.iter().enumerate() {
        let entries = match object {
            Object::Dict(entries) => &entries[..],
            Object::None => &[],
            _ => return Err(unlike()),
        };
        for (name, cell) in entries {
            let position = *positions.entry(name).or_insert(columns.len());
            if position == columns.len() {
                limits::allocation(rows.len() as u64, 16 * (position as u64 + 1))?;
                columns.push((name, vec![&Object::None; rows.len()]));
            }
            columns[position].1[row] = cell;
        }
    }
    let fields =
        columns.into_iter().map(|(name, cells)| Ok((name.clone(), stack(&cells, depth + 1)?)));
    Ok(Record::new(vec![rows.len()], fields.collect::<Result<_>>()?)?
        .with_valid(validity(rows))?
        .into())
}

fn sequences(rows: &[&Object], depth: usize) -> Result<Values> {
    let mut offsets = Offsets::default();
    let mut loose = Vec::new();
    let mut arrays = Vec::new();
    for row in rows {
        offsets.push(match row {
            Object::None => 0,
            Object::List(items) => {
                loose.extend(items);
                items.len()
            }
            Object::Array(values) if !values.shape().is_empty() => {
                arrays.push(values);
                values.rows()
            }
            _ => return Err(unlike()),
        } as u64);
    }
    let items = match arrays.iter().find(|values| values.rows() > 0).or(arrays.first()) {
        None => stack(&loose, depth + 1)?,
        Some(_) if !loose.is_empty() => return Err(unlike()),
        Some(first) => {
            limits::allocation(arrays.iter().map(|values| values.memory() as u64).sum(), 1)?;
            let mut items = first.take(&super::Runs::default())?;
            // An empty array's dtype and further axes are often only defaults.
            arrays
                .iter()
                .filter(|values| values.rows() > 0)
                .try_for_each(|values| items.append(values))?;
            items
        }
    };
    let size = offsets.items() / rows.len() as u64;
    let is_regular = offsets.sizes().all(|other| other == size) && !rows.contains(&&Object::None);
    Ok(match items {
        Values::Dense(dense) if is_regular => {
            let shape = [&[rows.len(), size as usize], &dense.shape()[1..]].concat();
            dense.reshape(shape)?.into()
        }
        items => Ragged::new(offsets, items)?.with_valid(validity(rows))?.into(),
    })
}

fn scalars(rows: &[&Object]) -> Result<Dense> {
    let mut dtype: Option<DType> = None;
    let (mut numbers, mut strings) = (Vec::new(), Strings::default());
    for row in rows {
        let (own, number, string): (_, _, &[u8]) = match row {
            Object::None => (dtype, 0.into(), b""),
            Object::Bool(flag) => (Some(DType::Bool), i128::from(*flag).into(), b""),
            Object::Int(int) => (Some(DType::Int64), (*int).into(), b""),
            Object::Float(float) => (Some(DType::Float64), Number::Float(*float), b""),
            Object::Text(text) => (Some(DType::Str), 0.into(), text.as_bytes()),
            Object::Bytes(bytes) => (Some(DType::Str), 0.into(), bytes),
            Object::Array(Values::Dense(one)) if one.shape().is_empty() => match one.dtype().kind()
            {
                'U' | 'S' => (Some(one.dtype()), 0.into(), one.bytes()),
                'c' => return Err(unlike()),
                _ => (Some(one.dtype()), one.dtype().load(one.bytes()), b""),
            },
            _ => return Err(unlike()),
        };
        dtype = match (dtype, own) {
            (Some(so_far), Some(own)) => Some(so_far.common(own).map_err(|_| unlike())?),
            _ => own,
        };
        numbers.push(number);
        strings.push(string);
    }
    let dense = match dtype.unwrap_or(DType::Float64) {
        DType::Str => Dense::from_strings(strings),
        DType::Bytes => Dense::from_binary(strings),
        dtype => exactly(dtype, &numbers)?,
    };
    dense.with_valid(validity(rows))
}

/// Stores numbers in `dtype`, or in uint64 if only that holds them. No integer may lose a digit.
fn exactly(dtype: DType, numbers: &[Number]) -> Result<Dense> {
    for dtype in [dtype, DType::UInt64] {
        let dense = Dense::collect(dtype, &mut numbers.iter().copied())?;
        if dense
            .numbers()
            .zip(numbers)
            .all(|(stored, given)| stored == *given || given.to_f64().is_nan())
        {
            return Ok(dense);
        }
    }
    bail!(Unsupported, "No dtype holds all of these numbers exactly.")
}

impl From<i128> for Number {
    fn from(int: i128) -> Number {
        Number::Int(int)
    }
}
