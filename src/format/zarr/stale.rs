//! Consolidated metadata that no longer agrees with the store, as happens after an append.

use super::hierarchy::{Documents, Hierarchy, consolidated, split};
use super::json::{self, ARRAY, GROUP, NODE};
use crate::format::Note;
use crate::source::task::step;
use crate::source::{Store, StoreKind};
use crate::{Code, Result};

/// The shapes of this many nodes are compared.
const COMPARED: usize = 1000;

/// A note, if the nodes' own documents are read and Python would read other ones.
pub async fn note(hierarchy: &Hierarchy) -> Result<Option<Note>> {
    let store = &*hierarchy.store;
    if hierarchy.consolidated.is_some() || store.kind() == StoreKind::Unlisted {
        return Ok(None);
    }
    let doubt = match step(|| consolidated(store, hierarchy.version)).await {
        Ok(None) => None,
        Ok(Some(copies)) => {
            let key = step(|| first_difference(store, &copies)).await?;
            key.map(|key| format!("is out of date for \"/{}\"", split(&key).0))
        }
        Err(error) if error.code() == Code::Io => return Err(error),
        Err(_) => Some("is damaged".to_owned()),
    };
    Ok(doubt.map(|doubt| {
        let message = format!(
            "The consolidated metadata {doubt}, so each node's own was read. zarr and xarray trust it, until `zarr.consolidate_metadata` is run again."
        );
        Note::new("stale-metadata", &"/", message)
    }))
}

/// The key of a node that only one side has, or whose shape differs.
fn first_difference(store: &dyn Store, copies: &Documents) -> Result<Option<String>> {
    let is_node = |key: &&str| [NODE, ARRAY, GROUP].contains(&split(key).1);
    let mut own: Vec<&str> = store.keys().into_iter().filter(is_node).collect();
    let added = own.iter().copied().filter(|key| !copies.contains_key(*key));
    let removed = copies.keys().map(String::as_str).filter(is_node).filter(|key| !store.has(key));
    if let Some(key) = added.chain(removed).min() {
        return Ok(Some(key.to_owned()));
    }
    own.truncate(COMPARED);
    // All are tried before any fails, so that a slow source learns of all their bytes at once.
    let documents: Vec<_> = own.iter().map(|key| json::read(store, key)).collect();
    for (key, document) in own.into_iter().zip(documents) {
        // A document that cannot be read is reported when its node is opened.
        if matches!(document, Ok(Some(own)) if own.get("shape") != copies[key].get("shape")) {
            return Ok(Some(key.to_owned()));
        }
    }
    Ok(None)
}
