//! How xarray keeps the value that marks a missing one, which Zarr has no attribute for.

use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::element::Element;
use super::files::ChunkFiles;
use super::json::Version;
use crate::array::Object;
use crate::tree::Form;

/// An array's `_FillValue` as a number, given that attribute. In version 2 it is the array's own
/// fill value, and in version 3 a float is spelled in Base64.
pub fn xarrays_fill(form: &Form, attribute: Option<&Object>) -> Option<Object> {
    let metadata = &form.stored.get::<Rc<ChunkFiles>>()?.metadata;
    let Element::Fixed(packed) = &metadata.element else { return None };
    if matches!(metadata.version, Version::Three) {
        let bytes = STANDARD.decode(attribute?.as_text()?).ok()?;
        return Some(Object::Float(f64::from_le_bytes(bytes.try_into().ok()?)));
    }
    metadata.document.get("fill_value").filter(|fill| **fill != Object::None)?;
    packed.decode(metadata.fill.clone(), &[]).ok().map(Object::Array)
}
