//! HDF5. `hdf5-reader` walks the file's B-trees and heaps; types and values are decoded here.
//!
//! The reader leaves a [`storage::Storage`] on each array's form and an [`object::Original`] on
//! each node, from which the writer stores them alike.

mod attributes;
mod chunk_index;
mod chunk_tree;
mod chunks;
mod dataset;
mod datatype;
mod elements;
mod file;
mod filters;
mod fractal;
mod header;
mod heap;
mod links;
mod object;
mod spec;
mod storage;
mod write;

pub(super) use filters::DECODE;
pub use object::attribute_forms;
pub use spec::HDF5;
pub use storage::{backing_bytes, was_bit_field, was_one_character, was_variable_length};
pub(super) use write::ENCODE;
pub use write::{as_in_pytables, relabelled_as_utf8};
