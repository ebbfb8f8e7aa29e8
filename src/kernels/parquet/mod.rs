//! The loops that encode and decode Parquet's pages.
//!
//! Values are *plain* bytes, end to end: each has the column's width, or, if the column has none, is
//! led by its length in four bytes.

mod bounds;
mod dictionary;
pub mod hybrid;
pub mod plain;
pub mod unpack;

pub use bounds::{SortOrder, bounds};
pub use dictionary::Dictionary;
