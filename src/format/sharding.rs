//! What each format's way of storing a file comes to for a table of many such files.

use serde_json::Value;

use super::arrow::{StoredField, StoredFile};
use super::text::{Original, PaddedDigits};
use crate::Result;
use crate::array::Object;
use crate::tree::{Form, Node, Stored};

/// How a table's root is stored, given that of its first shard. An export copies no text's rows.
pub fn joined_storage(first: &Node) -> Stored {
    let file = first.stored.get::<StoredFile>();
    file.map(|file| Stored::new(file.of_first_shard())).unwrap_or_default()
}

/// How values are stored that two shards hold in these ways. Without `other`, its values are missing.
pub fn common_storage(one: &Stored, other: Option<&Stored>) -> Stored {
    let Some(field) = one.get::<StoredField>() else { return one.clone() };
    let common = match other {
        Some(other) => other.get().and_then(|other| field.common(other)),
        None => Some(field.nullable()),
    };
    common.map(Stored::new).unwrap_or_default()
}

/// For a text, the form of a value of each column, which tells where it has had none to go by.
pub fn stated_forms(root: &Node) -> Option<Vec<(String, Form)>> {
    root.stored.get().map(Original::forms)
}

/// Whether a text's column is text only because some of its numbers start with a zero.
pub fn is_padded_digits(stated: &Form) -> bool {
    stated.stored.get::<PaddedDigits>().is_some()
}

/// Each list of class names that `datasets` has left in a file, with the path of its column or field.
pub fn class_names(root: &Node) -> Result<Vec<(String, Value)>> {
    fn collect(path: &str, feature: &Value, found: &mut Vec<(String, Value)>) {
        match feature {
            Value::Array(items) => items.iter().for_each(|item| collect(path, item, found)),
            _ if feature["_type"] == "ClassLabel" => {
                found.push((path.to_owned(), feature["names"].clone()))
            }
            _ if feature["_type"].is_string() => collect(path, &feature["feature"], found),
            Value::Object(fields) => {
                for (name, field) in fields {
                    collect(format!("{path}.{name}").trim_start_matches('.'), field, found);
                }
            }
            _ => {}
        }
    }
    let is_arrow = root.stored.get::<StoredFile>().is_some();
    let metadata = if is_arrow { root.attribute("huggingface")? } else { None };
    let text =
        metadata.as_ref().and_then(Object::as_text).filter(|text| text.contains("ClassLabel"));
    let mut found = Vec::new();
    if let Some(Ok(json)) = text.map(serde_json::from_str::<Value>) {
        collect("", &json["info"]["features"], &mut found);
    }
    Ok(found)
}
