//! What each format's way of storing a file comes to for a table of many such files.

use serde_json::Value;

use super::arrow::{StoredField, StoredFile};
use super::text::Original;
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

/// A column whose numbers stand for other classes in one shard than in another, if there is one.
pub fn metadata_clash(one: &Node, other: &Node) -> Result<Option<String>> {
    let metadata = |root: &Node| match root.stored.get::<StoredFile>() {
        Some(_) => root.attribute("huggingface"),
        None => Ok(None),
    };
    let (own, theirs) = (metadata(one)?, metadata(other)?);
    if own == theirs {
        return Ok(None);
    }
    let features = |metadata: Option<Object>| {
        let mut parsed: Value = serde_json::from_str(metadata?.as_text()?).ok()?;
        Some(std::mem::take(parsed.pointer_mut("/info/features")?.as_object_mut()?))
    };
    let Some((own, theirs)) = features(own).zip(features(theirs)) else { return Ok(None) };
    let clashes = |(name, feature): &(String, Value)| {
        theirs.get(name).is_some_and(|other| {
            other.get("names").zip(feature.get("names")).is_some_and(|(one, other)| one != other)
        })
    };
    Ok(own.into_iter().find(clashes).map(|(name, _)| name))
}
