//! Meanings as the JSON in which `datasets` describes a column, and as a caller gives them.
//!
//! deckle's own metadata has the same shape. It adds the types `Chat` and `Plain`, and an `Image`'s
//! `shape` and `order`.

use serde_json::{Map, Value, json};

use crate::Result;
use crate::array::Object;
use crate::tree::{Content, Form, Meaning, Pixels};

/// The feature of a list's items, or of a record's field.
pub fn within<'a>(feature: Option<&'a Value>, field: Option<&str>) -> Option<&'a Value> {
    let feature = feature?;
    match field {
        None => feature.get(0).or(feature.get("feature")),
        // The older `Sequence` of a record is stored as a record of lists.
        Some(name) => feature.get(name).or_else(|| feature.get("feature")?.get(name)),
    }
}

/// What a feature says of its value as a whole, which may be that it has no meaning.
pub fn meaning(feature: &Value) -> Option<Option<Meaning>> {
    Some(Some(match feature["_type"].as_str()? {
        "ClassLabel" => {
            let names =
                feature["names"].as_array()?.iter().map(|name| name.as_str().map(str::to_owned));
            Meaning::Class(names.collect::<Option<_>>()?)
        }
        "Image" => Meaning::Image(feature["shape"].as_array().and_then(|shape| {
            pixels(
                shape.iter().map(Value::as_u64).collect::<Option<_>>()?,
                feature["order"].as_str(),
            )
        })),
        "Audio" => Meaning::Audio,
        "Chat" => Meaning::Chat,
        "Plain" => return Some(None),
        _ => return None,
    }))
}

pub fn plain() -> Value {
    json!({ "_type": "Plain" })
}

pub fn is_plain(feature: Option<&Value>) -> bool {
    feature.and_then(meaning) == Some(None)
}

/// The feature of a value's meanings, but for those that `is_left_out`. `None` if there are no others.
pub fn of(value: &Form, is_left_out: &dyn Fn(&Form) -> bool) -> Option<Value> {
    if !is_left_out(value) {
        return Some(match &value.meaning {
            Some(Meaning::Class(names)) => json!({ "_type": "ClassLabel", "names": &names[..] }),
            Some(Meaning::Image(Some(pixels))) => {
                json!({ "_type": "Image", "shape": pixels.shape, "order": pixels.order() })
            }
            Some(Meaning::Image(None)) => json!({ "_type": "Image" }),
            Some(Meaning::Audio) => json!({ "_type": "Audio" }),
            Some(Meaning::Chat) => json!({ "_type": "Chat" }),
            None => plain(),
        });
    }
    if let Content::Ragged(item) = &value.content {
        return Some(json!({ "_type": "List", "feature": of(item, is_left_out)? }));
    }
    let field = |(name, field): &(String, Form)| Some((name.clone(), of(field, is_left_out)?));
    let fields: Map<String, Value> = value.fields().iter().filter_map(field).collect();
    (!fields.is_empty()).then(|| fields.into())
}

/// A meaning as `column.meaning` gives it. `None` takes a column's meaning away.
pub fn parse(meaning: &Object) -> Result<Option<Meaning>> {
    let list =
        |name| if let Some(Object::List(items)) = meaning.get(name) { Some(items) } else { None };
    let is_given = |name| meaning.get(name).is_some_and(|value| *value != Object::None);
    Ok(Some(match meaning.get("kind").and_then(Object::as_text) {
        _ if *meaning == Object::None => return Ok(None),
        Some("class") => {
            let names = list("names").and_then(|names| {
                names.iter().map(|name| name.as_text().map(str::to_owned)).collect()
            });
            Meaning::Class(
                names.ok_or_else(|| {
                    error!(Argument, "A class needs `names`, an array of strings.")
                })?,
            )
        }
        Some("image") if !is_given("shape") && !is_given("order") => Meaning::Image(None),
        Some("image") => {
            let side = |side: &Object| {
                if let Object::Int(side) = side { u64::try_from(*side).ok() } else { None }
            };
            let shape = list("shape").and_then(|shape| shape.iter().map(side).collect());
            let pixels = shape
                .and_then(|shape| pixels(shape, meaning.get("order").and_then(Object::as_text)));
            Meaning::Image(Some(pixels.ok_or_else(|| {
                error!(Argument, "An image's `shape` is its height and width, and perhaps 1, 3 or 4 channels: last for the `order` \"hwc\", and first for \"chw\".")
            })?))
        }
        Some("audio") => Meaning::Audio,
        Some("chat") => Meaning::Chat,
        _ => bail!(
            Argument,
            "A meaning is null, or has the `kind` \"class\", \"image\", \"audio\" or \"chat\"."
        ),
    }))
}

fn pixels(shape: Vec<u64>, order: Option<&str>) -> Option<Pixels> {
    match (order.map(str::to_ascii_lowercase).as_deref(), &shape[..]) {
        (None, _) | (Some("hwc"), [_, _] | [_, _, 1 | 3 | 4]) | (Some("chw"), [_, _]) => {
            Pixels::of(&shape)
        }
        (Some("chw"), [1 | 3 | 4, _, _]) => Some(Pixels { shape, has_channels_first: true }),
        _ => None,
    }
}
