//! Typed arrays, whichever realm they are from.

use js_sys::{ArrayBuffer, Uint8Array};
use wasm_bindgen::prelude::*;

use super::tag;
use crate::array::{DType, Dense};
use crate::{Result, limits};

/// The type of a typed array's elements, and a view of its bytes.
pub fn typed_bytes(value: &JsValue) -> Option<(DType, Uint8Array)> {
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
pub fn typed_array(value: &JsValue) -> Result<Option<Dense>> {
    let Some((dtype, bytes)) = typed_bytes(value) else { return Ok(None) };
    let len = limits::allocation(bytes.length().into(), 1)?;
    Dense::from_bytes(dtype, vec![len / dtype.size()], bytes.to_vec()).map(Some)
}
