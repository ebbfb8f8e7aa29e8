//! Zarr 2 and 3: a folder of JSON documents that describe groups and arrays, and a file for each
//! chunk or shard.
//!
//! The reader leaves an array's [`files::ChunkFiles`] on its form, and the [`json::Version`] on
//! each node. The writer adapts the array's own document, and then does what that says.

mod array;
mod chunk_keys;
mod element;
mod files;
mod fill;
mod filters;
mod hierarchy;
mod json;
mod metadata;
mod pipeline;
mod shard;
mod spec;
mod stage;
mod stale;
mod strings;
mod write;
mod xarray;

pub use files::backing_bytes;
pub use spec::ZARR;
pub(super) use stage::DECOMPRESS;
pub use xarray::xarrays_fill;
