//! Arrays that stay in JavaScript, so that a few rows of a large one are quick to take.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::typed::typed_bytes;
use super::{positions, property, values};
use crate::array::{DType, Dense, Runs, volume};
use crate::tree::{Array, Form};
use crate::{Result, limits};

/// As [`values()`], but a plain array of numbers stays in JavaScript until rows of it are read.
pub fn borrowed(value: &JsValue) -> Result<Array> {
    let Some((form, stored, bytes)) = plain_numbers(value) else {
        let values = values(value)?;
        ensure!(!values.shape().is_empty(), Argument, "A lone value has no rows.");
        return Ok(values.into());
    };
    Ok(Array::new(form.clone(), move |rows: &Runs| {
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
