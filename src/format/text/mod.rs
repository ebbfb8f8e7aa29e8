//! CSV, TSV, JSON Lines and JSON.
//!
//! A file is scanned once, which settles each column's type and notes where every few kilobytes of
//! rows start. A read then cuts only the blocks that it needs.

mod cell;
mod column;
mod delimited;
mod dialect;
mod document;
mod documents;
mod dtypes;
mod encoding;
mod first_rows;
mod grid;
pub(super) mod json;
mod kept;
mod lines;
mod names;
mod notes;
mod object;
mod open;
mod original;
mod pass;
mod profile;
mod read;
mod scan;
mod shape;
mod sniff;
mod spec;
mod write;

pub(super) use documents::Documents;
pub(super) use first_rows::open_first_rows;
pub(super) use lines::{changed, excerpt};
pub(super) use names::distinct;
pub use object::JsonObject;
pub(super) use original::Original;
pub(super) use shape::PaddedDigits;
pub(super) use spec::{CSV, JSON, JSONL, OPEN, TSV};
pub(super) use write::{bare, first_as_json, spelled, warn_of_respelling};

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
