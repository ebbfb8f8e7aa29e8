//! Arguments from JavaScript, which may be anything at all.

mod borrowed;
mod changes;
mod declaration;
mod flat;
mod spelled;
mod typed;
mod values;

use js_sys::{Array, Float64Array, Function, Reflect};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::array::{Index, Label, Slice};
use crate::source::pace::{Pace, STEP_ITEMS};
use crate::tree::Path;
use crate::{Error, Result, limits};
pub use borrowed::borrowed;
pub use changes::{cells, new_columns, step};
pub use declaration::declaration;
use typed::{typed_array, typed_bytes};
pub use values::{dense, loose, positions, values};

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
    let Some(value) = optional(value) else { return Ok(T::default()) };
    serde_wasm_bindgen::from_value(value.clone()).map_err(|error| {
        let fault = |value| serde_wasm_bindgen::from_value::<T>(value).err().map(reason);
        invalid_option(value, reason(error), &fault)
    })
}

/// Names the option that, given alone, is refused for the same reason.
fn invalid_option(
    options: &JsValue,
    reason: String,
    fault: &dyn Fn(JsValue) -> Option<String>,
) -> Error {
    if !is_plain_object(options) {
        return error!(Argument, "The options must be an object.");
    }
    let is_at_fault = |(name, value): &(String, JsValue)| {
        let alone = js_sys::Object::from_entries(&Array::of1(&Array::of2(&name.into(), value)));
        alone.is_ok_and(|alone| fault(alone.into()).as_ref() == Some(&reason))
    };
    match entries(options).into_iter().find(is_at_fault) {
        Some((name, _)) => error!(Argument, "The option \"{name}\" is not valid: {reason}."),
        None => error!(Argument, "An option is not valid: {reason}."),
    }
}

/// What was expected, without Rust's spelling of a JavaScript object.
fn reason(error: serde_wasm_bindgen::Error) -> String {
    let message = property(&error.into(), "message").as_string().unwrap_or_default();
    match message.rsplit_once(", expected ") {
        Some((found, expected)) if found.contains("JsValue(") => format!("expected {expected}"),
        _ => message,
    }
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

/// The name of one column, or those of several. `None` if they are left out.
pub fn names(value: &JsValue) -> Result<Option<Vec<String>>> {
    let what = if Array::is_array(value) { "A column's name" } else { "The columns" };
    optional(value).map(|names| texts(names, what)).transpose()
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
        if let Some(integers) = safe_integers(value) {
            return Ok(Index::List(integers));
        }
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

/// As [`index`]. A long list or mask crosses a piece in each step.
pub async fn index_in_steps(value: &JsValue) -> Result<Index> {
    let is_list = Array::is_array(value) || typed_bytes(value).is_some();
    let len = property(value, "length").as_f64().filter(|_| is_list).unwrap_or(0.0) as usize;
    let slice = property(value, "slice").dyn_into::<Function>().ok();
    let Some(slice) = slice.filter(|_| len > STEP_ITEMS) else { return index(value) };
    limits::allocation(len as u64, 8)?;
    let piece = |start: usize| {
        let piece = slice.call2(value, &start.into(), &len.min(start + STEP_ITEMS).into());
        index(&piece.map_err(|_| error!(Argument, "The index cannot be read."))?)
    };
    let (mut whole, mut pace) = (piece(0)?, Pace::default());
    for start in (STEP_ITEMS..len).step_by(STEP_ITEMS) {
        pace.after(STEP_ITEMS).await;
        match (&mut whole, piece(start)?) {
            (Index::List(list), Index::List(more)) => {
                list.reserve_exact(len - start);
                list.extend(more);
            }
            (Index::Mask(mask), Index::Mask(more)) => mask.extend(more),
            _ => bail!(Argument, "An index must be an integer."),
        }
    }
    Ok(whole)
}

/// An array that holds nothing else, in a few calls where item by item would take thousands.
fn safe_integers(array: &JsValue) -> Option<Vec<i64>> {
    let is_safe = property(&property(&js_sys::global(), "Number"), "isSafeInteger");
    let every: Function = property(array, "every").dyn_into().ok()?;
    every.call1(array, &is_safe).ok().filter(JsValue::is_truthy)?;
    let floats = Float64Array::new(array).to_vec();
    // `every` passes over holes, which have become NaN.
    let has_holes = floats.iter().any(|float| float.is_nan());
    (!has_holes).then(|| floats.into_iter().map(|float| float as i64).collect())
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
