//! Pictures or sounds, in a folder for each class.

mod media;
mod metadata;
mod names;
mod open;
mod survey;
mod write;

use super::{Abilities, FormatSpec, Opener, Structure};

/// The column of the classes.
const LABEL: &str = "label";

pub const CLASSES: FormatSpec = FormatSpec {
    name: "classes",
    title: "Class folders",
    suffixes: &[],
    opener: Opener::Store {
        recognise: |store| survey::ClassSurvey::of(store).is_some(),
        open: |store, options| Box::pin(open::open(store, options)),
    },
    write: |_, root, sink| Box::pin(async move { write::write(&root.array()?, sink).await }),
    abilities: Abilities {
        structure: Structure::Records,
        is_folder: true,
        takes_bytes_for_text: false,
        ..Abilities::PLAIN
    },
};
