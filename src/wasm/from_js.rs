//! Arguments from JavaScript, which may be anything at all.

use js_sys::{Array, ArrayBuffer, Reflect, Uint8Array};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::array::{
    Categorical, DType, Dense, Index, Label, Object, Offsets, Ragged, Record, Runs, Slice, Sparse,
    Strings, Values, volume,
};
use crate::layout::{Declaration, LabelSource};
use crate::tree::{self, Form, Path};
use crate::{Result, limits};

/// `undefined` if there is no such property, or no object.
pub fn property(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or(JsValue::UNDEFINED)
}

/// `None` for `null` and `undefined`.
pub fn optional(value: &JsValue) -> Option<&JsValue> {
    (!value.is_null() && !value.is_undefined()).then_some(value)
}

/// An options object, which may be left out.
pub fn options<T: DeserializeOwned + Default>(value: &JsValue) -> Result<T> {
    let parsed = optional(value).map(|value| serde_wasm_bindgen::from_value(value.clone()));
    parsed.unwrap_or_else(|| Ok(T::default())).map_err(|error| {
        let message = property(&error.into(), "message").as_string().unwrap_or_default();
        error!(Argument, "An option is not valid: {message}.")
    })
}

pub fn text(value: &JsValue, what: &str) -> Result<String> {
    value.as_string().ok_or_else(|| error!(Argument, "{what} must be a string."))
}

/// The items of an array.
pub fn list(value: &JsValue, what: &str) -> Result<Vec<JsValue>> {
    ensure!(Array::is_array(value), Argument, "{what} must be an array.");
    Ok(value.unchecked_ref::<Array>().to_vec())
}

/// One string, or an array of them.
pub fn texts(value: &JsValue, what: &str) -> Result<Vec<String>> {
    match value.as_string() {
        Some(one) => Ok(vec![one]),
        None => list(value, what)?.iter().map(|item| text(item, what)).collect(),
    }
}

/// A whole number or a `bigint`. Infinities clamp, so that they serve as a slice's ends.
pub fn integer(value: &JsValue, what: &str) -> Result<i64> {
    let whole = value.as_f64().filter(|float| float.trunc() == *float).map(|float| float as i64);
    let whole = whole.or_else(|| i64::try_from(value.clone()).ok());
    whole.ok_or_else(|| error!(Argument, "{what} must be an integer."))
}

pub fn label(value: &JsValue) -> Result<Label> {
    value.as_string().map_or_else(
        || integer(value, "A label that is not text").map(Label::Int),
        |text| Ok(Label::Text(text)),
    )
}

/// The root if it is left out.
pub fn path(value: &JsValue) -> Result<Path> {
    match (optional(value), value.as_string()) {
        (None, _) => Ok(Path::default()),
        (_, Some(text)) => Ok(text.as_str().into()),
        _ => Ok(texts(value, "A path")?.into_iter().collect()),
    }
}

/// Every position if it is left out.
pub fn index(value: &JsValue) -> Result<Index> {
    if optional(value).is_none() {
        return Ok(Index::ALL);
    }
    if value.as_f64().is_some() || value.is_bigint() {
        return integer(value, "An index").map(Index::At);
    }
    if let Some(numbers) = typed_array(value)? {
        return numbers.to_i64s().map(Index::List);
    }
    if Array::is_array(value) {
        let items = list(value, "An index")?;
        let mask: Option<Vec<bool>> = items.iter().map(JsValue::as_bool).collect();
        return match mask.filter(|mask| !mask.is_empty()) {
            Some(mask) => Ok(Index::Mask(mask)),
            None => items
                .iter()
                .map(|item| integer(item, "An index"))
                .collect::<Result<_>>()
                .map(Index::List),
        };
    }
    let is_bound =
        |(name, _): &(String, JsValue)| matches!(name.as_str(), "start" | "stop" | "step");
    ensure!(
        is_plain_object(value) && entries(value).iter().all(is_bound),
        Argument,
        "An index is a number, an array of numbers or booleans, or {{ start, stop, step }}."
    );
    slice(&property(value, "start"), &property(value, "stop"), &property(value, "step"))
        .map(Index::Slice)
}

pub fn slice(start: &JsValue, stop: &JsValue, step: &JsValue) -> Result<Slice> {
    let bound = |value| optional(value).map(|value| integer(value, "A slice's bound")).transpose();
    Ok(Slice { start: bound(start)?, stop: bound(stop)?, step: bound(step)? })
}

/// `Float32Array`, `Map` and so on, whichever realm the value is from.
fn tag(value: &JsValue) -> Option<String> {
    Reflect::get(value, &js_sys::Symbol::to_string_tag()).ok()?.as_string()
}

pub fn is_plain_object(value: &JsValue) -> bool {
    value.is_object() && !Array::is_array(value) && tag(value).is_none()
}

/// An object's own entries.
pub fn entries(value: &JsValue) -> Vec<(String, JsValue)> {
    let pair = |pair: JsValue| {
        let pair: Array = pair.unchecked_into();
        (pair.get(0).as_string().unwrap_or_default(), pair.get(1))
    };
    js_sys::Object::entries(value.unchecked_ref()).iter().map(pair).collect()
}

/// The type of a typed array's elements, and a view of its bytes.
fn typed_bytes(value: &JsValue) -> Option<(DType, Uint8Array)> {
    let name = tag(value).filter(|_| ArrayBuffer::is_view(value))?.to_lowercase();
    let dtype = name.replace("big", "").replace("clamped", "").replace("array", "").parse().ok()?;
    let view: &Uint8Array = value.unchecked_ref();
    let (start, len) = (view.byte_offset(), view.byte_length());
    // A buffer that was handed to a worker has no bytes, and refuses new views.
    if len == 0 {
        return Some((dtype, Uint8Array::new_with_length(0)));
    }
    Some((dtype, Uint8Array::new_with_byte_offset_and_length(&view.buffer(), start, len)))
}

/// A copy of a typed array.
fn typed_array(value: &JsValue) -> Result<Option<Dense>> {
    let Some((dtype, bytes)) = typed_bytes(value) else { return Ok(None) };
    let len = limits::allocation(bytes.length().into(), 1)?;
    Dense::from_bytes(dtype, vec![len / dtype.size()], bytes.to_vec()).map(Some)
}

/// As [`values`], but a plain array of numbers stays in JavaScript until rows of it are read.
pub fn borrowed(value: &JsValue) -> Result<tree::Array> {
    let Some((form, stored, bytes)) = plain_numbers(value) else {
        let values = values(value)?;
        ensure!(!values.shape().is_empty(), Argument, "A lone value has no rows.");
        return Ok(values.into());
    };
    Ok(tree::Array::new(form.clone(), move |rows: &Runs| {
        let places = rows.scaled(form.width() * stored.size() as u64, 0);
        let mut copy = vec![0; limits::allocation(places.count(), 1)?];
        let mut rest = &mut copy[..];
        for place in places.slices() {
            let (slot, after) = rest.split_at_mut(place.len());
            bytes.subarray(place.start as u32, place.end as u32).copy_to(slot);
            rest = after;
        }
        let dense = Dense::from_bytes(stored, form.shape_of(rows.count()), copy)?;
        Ok(match form.dtype() {
            Some(dtype) if dtype != stored => dense.cast(dtype)?.into(),
            _ => dense.into(),
        })
    }))
}

/// The form, element type and bytes of a typed array, or of sound dense `Values` over one.
fn plain_numbers(value: &JsValue) -> Option<(Form, DType, Uint8Array)> {
    let get = |name| property(value, name);
    let count =
        |stored: DType, bytes: &Uint8Array| u64::from(bytes.length()) / stored.size() as u64;
    if let Some((stored, bytes)) = typed_bytes(value) {
        return Some((Form::dense(stored, vec![count(stored, &bytes)]), stored, bytes));
    }
    let (stored, bytes) = typed_bytes(&get("data"))?;
    let dtype: DType = get("dtype").as_string()?.parse().ok()?;
    let shape = positions(&get("shape")).ok()?;
    let is_plain = get("kind") == "dense"
        && get("valid").is_undefined()
        && (dtype == stored || dtype.is_float() || (dtype, stored) == (DType::Bool, DType::UInt8))
        && !shape.is_empty()
        && volume(&shape) == count(stored, &bytes);
    is_plain.then(|| (Form::dense(dtype, shape), stored, bytes))
}

/// Loose data, in which typed arrays and `Values` become arrays.
pub fn loose(value: &JsValue) -> Result<Object> {
    loose_at(value, 0)
}

fn loose_at(value: &JsValue, depth: usize) -> Result<Object> {
    limits::nesting(depth)?;
    Ok(if optional(value).is_none() {
        Object::None
    } else if let Some(float) = value.as_f64() {
        let is_whole = float.fract() == 0.0
            && float.abs() <= limits::ROWS as f64
            && float.to_bits() != (-0f64).to_bits();
        if is_whole { Object::Int(float as i128) } else { Object::Float(float) }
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
    } else if is_plain_object(value) {
        let entry = |(name, value): (String, JsValue)| Ok((name, loose_at(&value, depth + 1)?));
        Object::Dict(entries(value).into_iter().map(entry).collect::<Result<_>>()?)
    } else {
        bail!(Argument, "Expected numbers, text, arrays or plain objects.")
    })
}

/// `Values`, a typed array, or nested arrays.
pub fn values(value: &JsValue) -> Result<Values> {
    values_at(value, 0)
}

fn values_at(value: &JsValue, depth: usize) -> Result<Values> {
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
    let shape = || {
        Ok::<Vec<usize>, crate::Error>(
            integers("shape")?.iter().map(|&len| len.try_into().unwrap_or(usize::MAX)).collect(),
        )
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

/// The options of `file.table`.
pub fn declaration(value: &JsValue) -> Result<Declaration> {
    // The empty first segment of an absolute path is kept.
    let segments = |path: &JsValue| match path.as_string() {
        Some(text) => Ok(text
            .split('/')
            .enumerate()
            .filter(|(at, name)| *at == 0 || !name.is_empty())
            .map(|(_, name)| name.to_owned())
            .collect()),
        None => texts(path, "A path"),
    };
    let path = |name| optional(&property(value, name)).map(segments).transpose();
    let source = |labels: &JsValue| match labels.is_string() {
        true => segments(labels).map(LabelSource::Stored),
        false => list(labels, "Labels")?
            .iter()
            .map(label)
            .collect::<Result<_>>()
            .map(LabelSource::Listed),
    };
    let columns = optional(&property(value, "columns"))
        .map(|paths| list(paths, "columns")?.iter().map(segments).collect());
    let labels = match optional(&property(value, "labels")) {
        Some(by_column) if is_plain_object(by_column) => entries(by_column)
            .into_iter()
            .map(|(name, labels)| Ok((Some(name), source(&labels)?)))
            .collect(),
        labels => labels.iter().map(|labels| Ok((None, source(labels)?))).collect::<Result<_>>(),
    };
    Ok(Declaration {
        pointers: path("pointers")?,
        ranges: path("ranges")?,
        sizes: path("sizes")?,
        columns: columns.transpose()?,
        labels: labels?,
    })
}
