//! The five systems. They keep no state here: each call takes plain data and gives plain data.

mod csr;
mod files;
mod human;
mod label;
mod sample;
mod slice;

use wasm_bindgen::prelude::*;

use super::from_js::{self, optional};
use crate::Result;

/// Runs an operation such as `"csr.select"` on a subject, with up to two further arguments.
#[wasm_bindgen]
pub fn operate(
    name: &str,
    subject: &JsValue,
    first: &JsValue,
    second: &JsValue,
) -> Result<JsValue> {
    match name.split_once('.') {
        Some(("csr", "fromDatasets")) => files::from_datasets(subject, first),
        Some(("csr", operation)) => csr::operate(operation, subject, first, second),
        Some(("label", operation)) => label::operate(operation, subject, first, second),
        Some(("slice", operation)) => slice::operate(operation, subject, first),
        Some(("sample", operation)) => sample::operate(operation, subject, first),
        Some(("human", operation)) => human::operate(operation, subject, first, second),
        _ => unknown(name),
    }
}

fn unknown(operation: &str) -> Result<JsValue> {
    bail!(Unsupported, "There is no operation \"{operation}\". The wasm is from another release.")
}

/// A whole number that is not negative.
fn count(value: &JsValue, what: &str) -> Result<u64> {
    let int = from_js::integer(value, what)?;
    u64::try_from(int).map_err(|_| error!(Argument, "{what} cannot be negative, but is {int}."))
}

/// As [`count`], unless it is left out.
fn optional_count(value: &JsValue, what: &str) -> Result<Option<u64>> {
    optional(value).map(|value| count(value, what)).transpose()
}

/// A boolean property that is false if it is left out.
fn flag(object: &JsValue, name: &str) -> Result<bool> {
    let value = from_js::property(object, name);
    let flag = optional(&value).map_or(Some(false), JsValue::as_bool);
    flag.ok_or_else(|| error!(Argument, "`{name}` must be true or false."))
}

/// Converts each item of an array.
fn each<T>(value: &JsValue, what: &str, convert: &dyn Fn(&JsValue) -> Result<T>) -> Result<Vec<T>> {
    from_js::list(value, what)?.iter().map(convert).collect()
}
