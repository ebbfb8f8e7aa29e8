//! New columns and cells, and the steps that hold them.

use wasm_bindgen::prelude::*;

use super::flat::flat;
use super::{entries, is_plain_object, loose, property};
use crate::Result;
use crate::array::Object;

type Named = Vec<(String, Object)>;

pub fn new_columns(columns: &JsValue) -> Result<Named> {
    let column = |value: &JsValue| match flat(value)? {
        Some(dense) => Ok(Object::Array(dense.into())),
        None => loose(value),
    };
    by_name(columns, "The new columns", &column)
}

pub fn cells(values: &JsValue) -> Result<Named> {
    by_name(values, "The values", &loose)
}

/// A step as [`loose`] gives it, but for new columns, which may be long.
pub fn step(step: &JsValue) -> Result<Object> {
    if property(step, "op") != "withColumns" {
        return loose(step);
    }
    let field = |(name, value): (String, JsValue)| {
        let is_columns = name == "columns" && is_plain_object(&value);
        Ok((name, if is_columns { Object::Dict(new_columns(&value)?) } else { loose(&value)? }))
    };
    entries(step).into_iter().map(field).collect::<Result<_>>().map(Object::Dict)
}

fn by_name(
    object: &JsValue,
    what: &str,
    read: &dyn Fn(&JsValue) -> Result<Object>,
) -> Result<Named> {
    ensure!(is_plain_object(object), Argument, "{what} must be an object, by column name.");
    let entry = |(name, value): (String, JsValue)| {
        // It is more likely a slip than a wish to lose values.
        ensure!(!value.is_undefined(), Argument, "The value for \"{name}\" is undefined.");
        let value =
            read(&value).map_err(|error| error.advised(&format!("See the column \"{name}\".")));
        Ok((name, value?))
    };
    entries(object).into_iter().map(entry).collect()
}
