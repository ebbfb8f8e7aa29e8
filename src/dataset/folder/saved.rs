//! The files in which `save_to_disk` lists a dataset's splits and shards.

use serde_json::Value;

use crate::source::task::step;
use crate::source::{Store, Subfolder};
use crate::{Result, limits};

pub const SPLITS: &str = "dataset_dict.json";
pub const STATE: &str = "state.json";
pub const INFO: &str = "dataset_info.json";

/// Whether a folder is one split. Other programs write a `state.json` too.
pub fn is_split(folder: &Subfolder) -> bool {
    let has_arrow =
        || folder.listed().any(|(_, key)| key.ends_with(".arrow") && !key.contains('/'));
    folder.has(STATE) && (folder.has(INFO) || has_arrow())
}

pub async fn splits(folder: &Subfolder) -> Result<Vec<String>> {
    let listed = read(folder, SPLITS).await?;
    texts(&listed["splits"], &Value::as_str).ok_or_else(|| damaged(folder, SPLITS))
}

/// The names of a split's shards, in their order.
pub async fn shards(folder: &Subfolder) -> Result<Vec<String>> {
    let state = read(folder, STATE).await?;
    texts(&state["_data_files"], &|file| file["filename"].as_str())
        .ok_or_else(|| damaged(folder, STATE))
}

pub async fn read(folder: &Subfolder, key: &str) -> Result<Value> {
    let bytes = step(|| folder.required(key)?.read_up_to(0, limits::HEADER_BYTES)).await?;
    serde_json::from_slice(&bytes).map_err(|_| damaged(folder, key))
}

fn texts(list: &Value, text: &dyn Fn(&Value) -> Option<&str>) -> Option<Vec<String>> {
    list.as_array()?.iter().map(|item| text(item).map(str::to_owned)).collect()
}

fn damaged(folder: &Subfolder, key: &str) -> crate::Error {
    error!(Corrupt, "It is not the JSON that its library writes. Copy or download it again.")
        .in_named(&folder.whole_key(key))
}
