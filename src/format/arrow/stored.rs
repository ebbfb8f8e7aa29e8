//! What the readers leave in [`Stored`](crate::tree::Stored) for the writer.

use std::cell::Cell;
use std::rc::Rc;

use arrow_schema::Field;

use super::codec::Codec;
use super::pandas::RangeIndex;

/// On the root.
pub struct StoredFile {
    pub container: Container,
    pub columns: Vec<(String, StoredColumn)>,
    pub index: Option<RangeIndex>,
}

impl StoredFile {
    /// What still holds of a table whose first shard this is. A range would number that shard alone.
    pub fn of_first_shard(&self) -> StoredFile {
        StoredFile { container: self.container, columns: self.columns.clone(), index: None }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Parquet,
    IpcFile,
    IpcStream,
}

/// What a column's Arrow type does not tell.
#[derive(Clone, Copy)]
pub struct StoredColumn {
    pub codec: Option<Codec>,
    pub has_int96: bool,
}

/// On the form of each field, at any depth.
#[derive(Clone)]
pub struct StoredField {
    pub field: Field,
    /// Whether a read has met a fixed-size list that is there, but all of whose elements are
    /// missing. Unless one has, the rows that read like that were missing lists.
    pub has_hollow_lists: Rc<Cell<bool>>,
}

impl StoredField {
    /// The type that holds the values of two shards, if they differ only in allowing missing ones.
    pub fn common(&self, other: &StoredField) -> Option<StoredField> {
        let (own, theirs) = (&self.field, &other.field);
        let is_alike = own.data_type() == theirs.data_type() && own.metadata() == theirs.metadata();
        is_alike.then(|| if theirs.is_nullable() { self.nullable() } else { self.clone() })
    }

    pub fn nullable(&self) -> StoredField {
        StoredField { field: self.field.clone().with_nullable(true), ..self.clone() }
    }
}
