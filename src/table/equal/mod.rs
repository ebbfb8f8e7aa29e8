//! Which rows are equal by value, within a table and between two. All of it rests on one hash.

mod blocks;
mod describe;
mod diff;
mod fingerprint;
mod kinds;
mod sets;

pub(super) use blocks::AtomBlocks;
pub(crate) use diff::RowChanges;
pub(crate) use fingerprint::Fingerprint;
pub(crate) use kinds::Kinds;
pub(crate) use sets::{EqualRows, number_in_steps};

use super::Table;
use crate::Result;

impl Table {
    /// The names of some columns, or of all.
    pub(crate) fn named_or_all(&self, columns: Option<&[String]>) -> Result<Vec<String>> {
        let all = || self.columns.iter().map(|column| column.name.clone()).collect();
        let names: Vec<String> = columns.map_or_else(all, <[String]>::to_vec);
        ensure!(!names.is_empty(), Argument, "Rows are compared on at least one column.");
        Ok(names)
    }
}
