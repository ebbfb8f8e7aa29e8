//! A table that is a Parquet or Arrow file's own, with rows or columns left out.

use foldhash::HashSet;

use crate::array::Rows;
use crate::format::Provenance;
use crate::format::arrow::stored::StoredFile;

pub struct Subset<'a> {
    pub file: &'a StoredFile,
    pub rows: &'a Rows,
    /// Whether they are all of the file's, in its order.
    pub has_all_rows: bool,
    intact: HashSet<&'a str>,
    edited: HashSet<&'a str>,
}

impl<'a> Subset<'a> {
    pub fn of(provenance: &'a Provenance) -> Option<Subset<'a>> {
        let rows = provenance.rows.as_ref()?;
        Some(Subset {
            file: provenance.node.stored.get()?,
            rows,
            has_all_rows: rows.is_all(provenance.node.as_array()?.len()),
            intact: provenance.stored_columns.iter().map(String::as_str).collect(),
            edited: provenance.edited_columns.iter().map(|(name, _)| name.as_str()).collect(),
        })
    }

    /// Whether the table's column of this name has the file's type, so that what the file says of it holds.
    pub fn has_type_of(&self, name: &str) -> bool {
        self.is_intact(name) || self.edited.contains(name)
    }

    /// Whether it has the file's values too.
    pub fn is_intact(&self, name: &str) -> bool {
        self.intact.contains(name)
    }
}
