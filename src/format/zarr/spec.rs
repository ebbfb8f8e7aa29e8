//! Zarr's row in the table of formats.

use std::rc::Rc;

use super::hierarchy::{Hierarchy, ROOTS};
use super::{stale, write};
use crate::Result;
use crate::format::{
    Abilities, AttributeRole, Format, FormatSpec, Note, Opened, Opener, Structure,
};
use crate::source::task::step;
use crate::source::{Store, StoreKind};

pub const ZARR: FormatSpec = FormatSpec {
    name: "zarr",
    title: "Zarr",
    suffixes: &["zarr"],
    opener: Opener::Store { recognise, open: |store, _| Box::pin(open(store)) },
    write: |_, root, sink| Box::pin(write::write(root, sink)),
    abilities: Abilities {
        structure: Structure::Groups,
        is_folder: true,
        attributes: AttributeRole::Authored,
        ..Abilities::PLAIN
    },
};

fn recognise(store: &dyn Store) -> bool {
    store.kind() == StoreKind::Unlisted || ROOTS.iter().any(|key| store.has(key))
}

async fn open(store: Rc<dyn Store>) -> Result<Opened> {
    let hierarchy = Hierarchy::open(store).await?;
    let root = step(|| hierarchy.root()).await?;
    let mut notes = Vec::from_iter(stale::note(&hierarchy).await?);
    if root.is_group() && !hierarchy.can_list() {
        let message = "This store has no consolidated metadata, so its arrays cannot be listed over HTTP. Open each by its path, or run `zarr.consolidate_metadata` on the store.";
        notes.push(Note::new("unlisted", &"/", message.to_owned()));
    }
    Ok(Opened { format: Format::Zarr, root, notes })
}
