//! Cell Ranger's three files: a Matrix Market matrix of genes by cells, and a list of each.
//!
//! They read as the tree that Cell Ranger writes to HDF5, and are written from that of an h5ad file.

mod entries;
mod files;
mod gzip;
mod header;
mod lists;
mod open;
mod scan;
mod write;

use super::{Abilities, FormatSpec, Opener};

/// The attribute of a matrix that was read from these files, which holds its header's first line.
const BANNER: &str = "matrix_market";

pub const MTX: FormatSpec = FormatSpec {
    name: "mtx",
    title: "10x Matrix Market",
    suffixes: &[],
    opener: Opener::Store {
        recognise: |store| !files::prefixes(store).is_empty(),
        open: |store, options| Box::pin(open::open(store, options)),
    },
    write: |_, root, sink| Box::pin(write::write(root, sink)),
    abilities: Abilities { is_folder: true, takes_bytes_for_text: false, ..Abilities::PLAIN },
};
