//! A file's content before it is read: a tree of groups and lazy arrays.
//!
//! Formats turn bytes into such a tree and back. Layouts find tables in one, and build another to
//! export. Every lazy array is read through [`Array`], and the views here compose them.

mod array;
mod banded;
mod blocks;
mod bounds;
mod bucket;
mod field_index;
mod form;
mod forward;
mod groups;
mod hand;
mod joined;
mod logical_type;
mod long_rows;
mod meaning;
mod node;
mod origin;
mod overlay;
mod panels;
mod path;
mod remembered;
mod retained;
mod scan;
mod shuffle;
mod sparse;
mod stored;
mod views;
mod weight;

pub use array::{Array, Lazy};
pub use bounds::Bounds;
pub use form::{Content, Form};
pub use groups::{Groups, Spans};
pub use joined::{Shards, Untyped, conform, unify};
pub use logical_type::{LogicalType, Members, warn_of_logical_types};
pub use meaning::{Meaning, Pixels};
pub use node::{Attributes, Group, Item, Node};
pub use origin::{Container, Origin};
pub use path::Path;
pub use scan::Parts;
pub use sparse::matrix_form;
pub use stored::Stored;
pub(crate) use views::Growth;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
