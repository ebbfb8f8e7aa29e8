//! The rows of the folders whose files each have a format of their own.

use super::arrow::PARQUET;
use super::{Abilities, FormatSpec, Opener};

/// Files that are not shards of one table.
pub const FOLDER: FormatSpec = FormatSpec {
    name: "folder",
    title: "Folder",
    suffixes: &[],
    opener: Opener::Folder,
    write: |_, _, _| {
        Box::pin(async {
            bail!(Argument, "To export a folder, give the format of its files and `shardRows`.")
        })
    },
    abilities: Abilities { is_folder: true, ..Abilities::PLAIN },
};

/// What `save_to_disk` writes. An export writes its shards as Arrow streams.
pub const DATASETS: FormatSpec = FormatSpec {
    name: "datasets",
    title: "Hugging Face dataset",
    abilities: Abilities { is_folder: true, suits_any_table: false, ..PARQUET.abilities },
    ..FOLDER
};
