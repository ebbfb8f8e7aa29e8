//! Parquet and Arrow IPC.
//!
//! The Arrow project's crates parse both formats' schemas and encode what is written. Values are
//! read here, for the reasons that `docs/formats/parquet.md` gives.

mod annotation;
mod codec;
mod damage;
mod decimal;
mod decoder;
mod footer;
mod ipc;
mod pandas;
mod parquet;
mod root;
mod segments;
mod spec;
mod stand_in;
mod stored;
mod types;
mod write;

pub(super) use codec::{COMPRESS, DECOMPRESS};
pub use pandas::index_columns as pandas_index_columns;

pub(super) use spec::{ARROW, PARQUET};
pub(super) use stored::{StoredField, StoredFile};

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
