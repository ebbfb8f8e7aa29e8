//! What JSON cannot hold, as a step spells it: `{ $number: "NaN" }` and `{ $bytes: "AAE=" }`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::Result;
use crate::array::{Dense, Object};

/// The value that an object's entries spell, which most often is the object itself.
pub fn spelled(entries: Vec<(String, Object)>) -> Result<Object> {
    let [(key, Object::Text(text))] = &entries[..] else { return Ok(Object::Dict(entries)) };
    let value = match key.as_str() {
        "$number" if text == "-0" => Some(Object::Float(-0.0)),
        "$number" => {
            text.parse().map(Object::Int).or_else(|_| text.parse().map(Object::Float)).ok()
        }
        "$bytes" => {
            let bytes = STANDARD.decode(text).ok();
            bytes.map(|bytes| Object::Array(Dense::from_numbers(&bytes).into()))
        }
        _ => return Ok(Object::Dict(entries)),
    };
    value.ok_or_else(|| error!(Argument, "The text of a {key} cannot be read."))
}
