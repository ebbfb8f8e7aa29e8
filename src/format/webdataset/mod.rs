//! WebDataset: a tar in which the files of a sample follow one another, and differ only in suffix.

mod column;
mod encode;
mod open;
mod samples;
mod write;

use super::{Abilities, FormatSpec, Opener, Structure};

/// The column of the names that each sample's files share.
const KEY: &str = "__key__";

pub const WEBDATASET: FormatSpec = FormatSpec {
    name: "webdataset",
    title: "WebDataset",
    suffixes: &["tar"],
    opener: Opener::Store {
        recognise: samples::recognise,
        open: |store, _| Box::pin(open::open(store)),
    },
    write: |_, root, sink| Box::pin(async move { write::write(&root.array()?, sink).await }),
    abilities: Abilities {
        structure: Structure::Records,
        takes_bytes_for_text: false,
        ..Abilities::PLAIN
    },
};
