//! Bytes to a tree of lazy nodes and back, one module a format. Conventions are not known here.

mod arrow;
mod chores;
mod chunked;
mod classes;
mod codecs;
mod detect;
pub mod file_names;
mod filled;
mod folder_writer;
mod folders;
mod foreign;
mod hdf5;
mod inflate;
mod list;
mod mtx;
mod open;
mod options;
mod packed;
pub(crate) mod python;
mod sharding;
mod sink;
mod spec;
mod tar;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod testing;
mod text;
mod webdataset;
mod zarr;
mod zip;

use crate::Result;
use crate::tree::Node;
pub use arrow::pandas_index_columns;
pub use chores::CHORES;
pub use filled::check_filled;
pub use folder_writer::FolderWriter;
pub(crate) use hdf5::{
    as_in_pytables, attribute_forms, relabelled_as_utf8, was_bit_field, was_one_character,
    was_variable_length,
};
pub use inflate::Inflater;
pub use list::Format;
pub use open::{Unwrapped, open_files, store_format, unwrap};
pub use options::{BlankRows, Dates, Header, Note, OpenOptions, Orient, Quote};
pub use sharding::{class_names, common_storage, is_padded_digits, joined_storage, stated_forms};
pub use sink::{Directory, MEANINGS_KEY, Provenance, Sink};
pub use spec::{
    Abilities, AttributeRole, FormatSpec, Medium, Opened, Opener, Signature, Structure,
};
pub use text::JsonObject;
pub use zarr::xarrays_fill;

/// Writes a tree of the format's [`Structure`], reading its arrays a part at a time.
pub async fn write(format: Format, root: &Node, sink: &mut Sink<'_>) -> Result<()> {
    (format.spec().write)(format, root, sink).await
}
