//! Data: `Values`, typed arrays, nested arrays and plain objects.

use js_sys::{Array, Date, Map, Set};
use wasm_bindgen::prelude::*;

use super::flat::flat;
use super::spelled::spelled;
use super::typed::typed_array;
use super::{entries, is_plain_object, list, optional, property};
use crate::array::{
    Categorical, DType, Dense, Object, Offsets, Ragged, Record, Sparse, Strings, Values, volume,
};
use crate::{Result, limits};

/// Loose data, in which typed arrays and `Values` become arrays.
pub fn loose(value: &JsValue) -> Result<Object> {
    loose_at(value, 0)
}

fn loose_at(value: &JsValue, depth: usize) -> Result<Object> {
    limits::nesting(depth)?;
    Ok(if optional(value).is_none() {
        Object::None
    } else if let Some(float) = value.as_f64() {
        if is_integer(float) { Object::Int(float as i128) } else { Object::Float(float) }
    } else if let Some(flag) = value.as_bool() {
        Object::Bool(flag)
    } else if let Some(text) = value.as_string() {
        Object::Text(text)
    } else if value.is_bigint() {
        Object::Int(
            value.clone().try_into().map_err(|_| error!(Argument, "An integer is too large."))?,
        )
    } else if Array::is_array(value) {
        Object::List(
            list(value, "")?.iter().map(|item| loose_at(item, depth + 1)).collect::<Result<_>>()?,
        )
    } else if let Some(dense) = typed_array(value)? {
        Object::Array(dense.into())
    } else if let Some(values) = described(value, depth)? {
        Object::Array(values)
    } else if value.is_instance_of::<Date>() {
        bail!(Argument, "Give a time as text, such as \"2024-03-01T12:00\", and not as a Date.")
    } else if is_plain_object(value)
        && !value.is_instance_of::<Map>()
        && !value.is_instance_of::<Set>()
    {
        let entry = |(name, value): (String, JsValue)| Ok((name, loose_at(&value, depth + 1)?));
        spelled(entries(value).into_iter().map(entry).collect::<Result<_>>()?)?
    } else {
        bail!(Argument, "Expected numbers, text, arrays or plain objects.")
    })
}

/// JavaScript has one type for both, so a number is an integer wherever it can be.
pub(super) fn is_integer(number: f64) -> bool {
    number.fract() == 0.0
        && number.abs() <= limits::ROWS as f64
        && number.to_bits() != (-0f64).to_bits()
}

/// `Values`, a typed array, or nested arrays.
pub fn values(value: &JsValue) -> Result<Values> {
    values_at(value, 0)
}

fn values_at(value: &JsValue, depth: usize) -> Result<Values> {
    if let Some(dense) = flat(value)? {
        return Ok(dense.into());
    }
    match loose_at(value, depth + 1)? {
        Object::Array(values) => Ok(values),
        other => Values::from_object(&other),
    }
}

pub fn dense(value: &JsValue) -> Result<Dense> {
    values(value)?.into_dense()
}

/// Row numbers, pointers or counts.
pub fn positions(value: &JsValue) -> Result<Vec<u64>> {
    dense(value)?.to_u64s()
}

/// An object in the form of `Values`. A dense one may leave out its `kind`.
fn described(value: &JsValue, depth: usize) -> Result<Option<Values>> {
    let get = |name| property(value, name);
    let part = |name| values_at(&get(name), depth);
    let integers = |name| part(name)?.into_dense()?.to_u64s();
    let shape = || -> Result<Vec<usize>> {
        Ok(integers("shape")?.iter().map(|&len| len.try_into().unwrap_or(usize::MAX)).collect())
    };
    let valid = || {
        optional(&get("valid"))
            .map(|_| {
                part("valid")?.into_dense()?.cast(DType::Bool).map(|mask| mask.bytes().to_vec())
            })
            .transpose()
    };
    let Some(dtype) = get("dtype").as_string().filter(|_| Array::is_array(&get("shape"))) else {
        return Ok(None);
    };
    Ok(Some(match get("kind").as_string().as_deref() {
        None if get("data").is_undefined() => return Ok(None),
        Some("dense") | None => {
            let dense = data(&get("data"), dtype.parse()?, depth)?;
            if dense.count() == 0 {
                // No data bounds an empty array's other axes, yet work is done for each of their rows.
                let lens: Vec<u64> = integers("shape")?.iter().map(|&len| len.max(1)).collect();
                limits::allocation(volume(&lens), 256)?;
            }
            dense.reshape(shape()?)?.with_valid(valid()?)?.into()
        }
        Some("ragged") => Ragged::new(Offsets::new(integers("pointers")?)?, part("values")?)?
            .with_valid(valid()?)?
            .into(),
        Some("sparse") => {
            let indices = integers("indices")?
                .iter()
                .map(|&column| column.try_into().unwrap_or(u32::MAX))
                .collect();
            let data = data(&get("data"), dtype.parse()?, depth)?;
            Sparse::new(
                Offsets::new(integers("pointers")?)?,
                indices,
                data,
                shape()?.pop().unwrap_or(0),
            )?
            .into()
        }
        Some("categorical") => {
            let codes = part("codes")?.into_dense()?.reshape(shape()?)?;
            Categorical::new(&codes, part("categories")?.into_dense()?.into())?.into()
        }
        Some("record") if is_plain_object(&get("fields")) => {
            let field = |(name, field): (String, JsValue)| Ok((name, values_at(&field, depth)?));
            let fields = entries(&get("fields")).into_iter().map(field).collect::<Result<_>>()?;
            Record::new(shape()?, fields)?.with_valid(valid()?)?.into()
        }
        Some(_) => return Ok(None),
    }))
}

/// The `data` of `Values`, which for some dtypes is a wider or a plainer array.
fn data(value: &JsValue, dtype: DType, depth: usize) -> Result<Dense> {
    if dtype.is_string() {
        let string = |item: &JsValue| match (item.as_string(), dtype) {
            (Some(text), _) => Ok(text.into_bytes()),
            (None, DType::Bytes) => Ok(dense(item)?.cast(DType::UInt8)?.bytes().to_vec()),
            (None, _) => bail!(Argument, "The data of a str array must be strings."),
        };
        let strings = list(value, "The data")?.iter().map(string).collect::<Result<Strings>>()?;
        return Dense::from_strings(strings).cast(dtype);
    }
    let given = values_at(value, depth)?.into_dense()?;
    if given.dtype() == dtype && given.valid().is_none() {
        return Ok(given);
    }
    let parts = given.cast(dtype.part())?;
    let is_exact = dtype.part().is_float() || parts.numbers().eq(given.numbers());
    ensure!(is_exact, Argument, "The data holds a number that does not fit {dtype}.");
    Dense::from_bytes(dtype, vec![parts.bytes().len() / dtype.size()], parts.bytes().to_vec())
}
