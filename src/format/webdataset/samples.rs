//! Which members of a tar make a sample, and whether the tar is one of samples at all.

use std::any::Any;

use crate::format::file_names::is_picture_or_sound;
use crate::format::file_names::{base_name, suffix};
use crate::format::tar::{Archive, Member};
use crate::source::Store;

/// The suffixes of files that are whole tables, which others of their name only describe.
const TABLES: &[&str] =
    &["parquet", "arrow", "feather", "csv", "tsv", "jsonl", "h5", "hdf5", "h5ad", "mtx", "tar"];

pub fn archive_of(store: &dyn Store) -> Option<&Archive> {
    (store as &dyn Any).downcast_ref()
}

/// A name's key and suffix, which the first dot of its last segment divides. `None` for a file
/// that is in no sample: it has no suffix, is hidden, or is metadata such as `__index__`.
pub fn divide(name: &str) -> Option<(&str, &str)> {
    let (stem, suffix) = base_name(name).split_once('.')?;
    let top = name.split('/').next()?;
    let is_metadata = top.strip_prefix("__").is_some_and(|rest| rest.ends_with("__"));
    (!stem.is_empty() && !is_metadata).then(|| (&name[..name.len() - suffix.len() - 1], suffix))
}

/// A tar is WebDataset if the library wrote it, or if most of its names have files of several
/// kinds side by side. Any other is just a folder.
pub fn recognise(store: &dyn Store) -> bool {
    let Some(archive) = archive_of(store) else { return false };
    let names = || archive.members.iter().map(|Member { name, .. }| &**name);
    let files: Vec<(&str, &str)> = names().filter_map(divide).collect();
    if archive.is_of_samples {
        return !files.is_empty();
    }
    let (mut samples, mut mixed) = (0, 0);
    for sample in files.chunk_by(|one, next| one.0 == next.0) {
        samples += 1;
        mixed += usize::from(sample.iter().any(|file| kind(file.1) != kind(sample[0].1)));
    }
    let is_of_sample = |name: &str| is_picture_or_sound(name) || name.ends_with(".cls");
    let is_table = |name: &str| TABLES.contains(&suffix(name).as_str());
    2 * mixed > samples && (names().any(is_of_sample) || samples > 1 && !names().any(is_table))
}

/// A suffix that starts with a number only tells like files apart: `cat.1.jpg`, or Zarr's chunk `0.1`.
fn kind(suffix: &str) -> Option<&str> {
    Some(suffix).filter(|own| !own.starts_with(|first: char| first.is_ascii_digit()))
}
