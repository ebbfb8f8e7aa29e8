//! Whether some open files are alike enough to be one table.

use foldhash::HashSet;

use super::shard::Shard;
use crate::Result;
use crate::format::{Format, Medium};

/// Why some files are not one table.
pub enum Unlike {
    /// They are of different kinds, or hold several tables each.
    Kinds,
    Columns,
}

/// If the files are certain to be shards, only what cannot be joined at all counts.
pub fn unlike(shards: &[Shard], is_certain: bool) -> Result<Option<Unlike>> {
    let [first, others @ ..] = shards else { return Ok(None) };
    others.iter().find_map(|other| unlike_pair(first, other, is_certain).transpose()).transpose()
}

fn unlike_pair(first: &Shard, other: &Shard, is_certain: bool) -> Result<Option<Unlike>> {
    let (format, other_format) = (first.contents.format, other.contents.format);
    if !are_akin(format, other_format) {
        let (title, other_title) = (format.spec().title, other_format.spec().title);
        ensure!(
            !is_certain,
            Corrupt,
            "The shard \"{}\" is {other_title}, but \"{}\" is {title}.",
            other.name,
            first.name
        );
        return Ok(Some(Unlike::Kinds));
    }
    let (Some(table), Some(other_table)) = (first.found(), other.found()) else {
        return Ok(Some(Unlike::Kinds));
    };
    let has_several = first.contents.tables.len() > 1 || other.contents.tables.len() > 1;
    // Checkpoints are numbered as shards are, and have a table for every layer.
    let is_model = matches!(format, Format::Torch | Format::Safetensors);
    // Each of COCO's files describes the same pictures in its own way.
    let is_coco = table.layout.spec().name == "coco";
    if is_coco || has_several && (!is_certain || is_model || table.path != other_table.path) {
        return Ok(Some(Unlike::Kinds));
    }

    let names: HashSet<&String> = first.columns.iter().map(|column| &column.name).collect();
    let shared = other.columns.iter().filter(|column| names.contains(&column.name)).count();
    let all = names.len() + other.columns.len() - shared;
    let has_like_rows = || {
        first.columns.iter().map(|own| &own.value).eq(other.columns.iter().map(|own| &own.value))
    };
    Ok(match is_certain {
        // The shards of a model have no tensor in common.
        true => (shared == 0 && first.contents.root.is_group()).then_some(Unlike::Kinds),
        false if !first.has_named_columns() => (!has_like_rows()).then_some(Unlike::Kinds),
        // Related tables share a key or two.
        false => (3 * shared < all).then_some(Unlike::Columns),
    })
}

/// A text's format is told from its content, in which one line of JSON Lines is also JSON.
fn are_akin(one: Format, other: Format) -> bool {
    let medium = |format: Format| format.spec().abilities.medium;
    one == other || medium(one) != Medium::Binary && medium(one) == medium(other)
}
