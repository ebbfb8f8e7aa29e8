//! A plain array of numbers or of text, without the memory that an object for each would take.

use js_sys::Array;
use wasm_bindgen::prelude::*;

use super::optional;
use super::values::is_integer;
use crate::array::{DType, Dense, Strings};
use crate::{Result, limits};

/// What [`Values::from_object`](crate::array::Values::from_object) would make of such an array.
/// `None` for any other, and for one with nothing but nulls.
pub fn flat(value: &JsValue) -> Result<Option<Dense>> {
    let Some(array) = value.dyn_ref::<Array>() else { return Ok(None) };
    let Some(first) = array.iter().find(|item| optional(item).is_some()) else { return Ok(None) };
    limits::allocation(array.length().into(), 16)?;
    let is_text = first.is_string();
    let (mut numbers, mut strings, mut valid) = (Vec::new(), Strings::default(), Vec::new());
    for item in array.iter() {
        let mut is_present = true;
        match (is_text, item.as_f64(), is_text.then(|| item.as_string()).flatten()) {
            (false, Some(number), _) => numbers.push(number),
            (_, _, Some(text)) => strings.push(text.as_bytes()),
            _ if optional(&item).is_some() => return Ok(None),
            _ => {
                is_present = false;
                if is_text { strings.push(b"") } else { numbers.push(0.0) }
            }
        }
        valid.push(is_present.into());
    }
    let dense = match is_text {
        true => Dense::from_strings(strings),
        false if numbers.iter().copied().all(is_integer) => {
            Dense::from_numbers(&numbers).cast(DType::Int64)?
        }
        false => Dense::from_numbers(&numbers),
    };
    dense.with_valid(Some(valid)).map(Some)
}
