//! Which of a folder's files count, and in what order.

use super::saved;
use crate::array::sort_by;
use crate::format::file_names::{base_name, is_skipped, natural, suffix};
use crate::source::{Store, StoreKind, Subfolder};

/// The files whose folder is one dataset, whatever else it holds.
const MARKERS: &[&str] =
    &["zarr.json", ".zarray", ".zgroup", ".zmetadata", saved::SPLITS, saved::STATE];
/// The suffixes of documents, code and pictures, which hold no table.
const NO_TABLES: &[&str] = &[
    "md", "rst", "pdf", "html", "doc", "docx", "tex", "bib", "py", "pyc", "ipynb", "sh", "r", "js",
    "yaml", "yml", "toml", "cfg", "ini", "xml", "log", "lock", "png", "jpg", "jpeg", "gif", "svg",
    "webp", "bmp", "tif", "tiff", "wav", "mp3", "flac", "ogg", "mp4",
];

/// The suffixes of what often stands beside shards and describes them.
const SIDECARS: &[&str] = &["json", "txt", "idx", "index"];

/// Whether a file may only describe the shards beside it, to go by its suffix.
pub fn may_be_sidecar(key: &str) -> bool {
    SIDECARS.contains(&suffix(key).as_str())
}

/// Whether a file may hold a table, to go by its suffix.
pub fn may_hold_table(key: &str) -> bool {
    !NO_TABLES.contains(&suffix(key).as_str())
}

/// Whether a file makes the folder that it lies in one dataset.
pub fn is_marker(key: &str) -> bool {
    let name = base_name(key);
    (MARKERS.contains(&name) || suffix(name) == "mtx" || name.ends_with(".safetensors.index.json"))
        && !is_skipped(&key[..key.len() - name.len()])
}

/// Whether a file counts. One that the caller gave may well lie in a hidden folder, such as a cache.
pub fn is_data(files: &Subfolder, key: &str) -> bool {
    let own = if files.kind() == StoreKind::List { base_name(key) } else { key };
    !is_skipped(own) || is_marker(own)
}

/// The position and key of each file that is not skipped.
pub fn data(files: &Subfolder) -> Vec<(usize, &str)> {
    files.listed().filter(|(_, key)| is_data(files, key)).collect()
}

/// Positions among the files, in the order that was given or else in that of their names.
pub fn in_order(files: &Subfolder, mut positions: Vec<usize>) -> Vec<usize> {
    if files.kind() != StoreKind::List {
        let keys = files.keys();
        sort_by(&mut positions, |&one, &other| natural(keys[one], keys[other]));
    }
    positions
}
