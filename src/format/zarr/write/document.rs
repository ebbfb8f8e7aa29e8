//! Builds the parts of a document.

use crate::array::Object;

pub fn dict(entries: &[(&str, Object)]) -> Object {
    Object::Dict(entries.iter().map(|(name, value)| ((*name).to_owned(), value.clone())).collect())
}

/// A codec, a type or a grid of version 3.
pub fn named(name: &str, settings: &[(&str, Object)]) -> Object {
    dict(&[("name", name.into()), ("configuration", dict(settings))])
}

pub fn counts(counts: &[u64]) -> Object {
    Object::List(counts.iter().map(|&count| Object::Int(count.into())).collect())
}

pub fn entry_mut<'a>(dict: &'a mut Object, name: &str) -> Option<&'a mut Object> {
    let Object::Dict(entries) = dict else { return None };
    entries.iter_mut().find(|(own, _)| own == name).map(|(_, value)| value)
}

/// Replaces or adds a dictionary's entry.
pub fn set(dict: &mut Object, name: &str, value: Object) {
    if let Some(own) = entry_mut(dict, name) {
        *own = value;
    } else if let Object::Dict(entries) = dict {
        entries.push((name.to_owned(), value));
    }
}
