//! A row that is chosen twice is two rows, and each can have its own values.

use std::rc::Rc;

use crate::Result;
use crate::array::{FileOrder, Rows};
use crate::table::column::LabelCut;
use crate::table::{Column, Derivation, Table};

/// What the rows of a table's columns are copies of.
pub struct Copies {
    /// The row of `original`'s columns that each stands for.
    rows: Rows,
    pub original: Table,
}

impl Table {
    /// The chosen rows as positions among those of the layout, the items or the groups.
    pub(crate) fn source_rows(&self) -> Rows {
        self.copies.as_ref().map_or_else(|| self.rows.clone(), |own| own.rows.take(&self.rows))
    }

    /// The same table, in which no row of the columns is chosen twice.
    pub(super) async fn with_distinct_rows(&self) -> Result<Table> {
        let is_known = self.distinct.as_ref().is_some_and(|rows| rows.is(&self.rows));
        if is_known || FileOrder::of(&self.rows).await?.rows.count() == self.count() {
            return Ok(Table { distinct: Some(self.rows.clone()), ..self.clone() });
        }
        let copied = |column: &Column| column.copied(&self.rows);
        let original = self.copies.as_ref().map_or(self, |earlier| &earlier.original).clone();
        let unlisted = self.unlisted.iter().map(|(name, array)| (*name, array.take(&self.rows)));
        Ok(Table {
            columns: Rc::new(self.columns.iter().map(copied).collect()),
            rows: Rows::all(self.count()),
            main: self.main.as_ref().map(copied),
            unlisted: unlisted.collect(),
            copies: Some(Copies { rows: self.source_rows(), original }.into()),
            ..self.clone()
        })
    }
}

impl Column {
    fn copied(&self, rows: &Rows) -> Column {
        let origin = match &self.origin {
            Derivation::Edited(before) => Derivation::Edited(before.copied(rows).into()),
            Derivation::Cut(cut) => {
                let (whole, positions) = (cut.whole.copied(rows), cut.positions.clone());
                Derivation::Cut(LabelCut { whole, axis: cut.axis, positions }.into())
            }
            other => other.clone(),
        };
        Column { name: self.name.clone(), array: self.array.take(rows), origin }
    }
}
