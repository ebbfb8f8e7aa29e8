//! Where the rows of a derived table came from.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Column, Table};
use crate::array::{DType, Dense, Rows, Runs};
use crate::source::task::Pending;
use crate::tree::{Array, Form};
use crate::{Result, limits};

/// What a row is.
#[derive(Clone)]
pub enum Lineage {
    /// A row of the file's own table.
    Source,
    Items(Rc<Items>),
    /// The members of some groups, as positions in the table that was grouped.
    Members(Rows, Rc<Table>),
    Groups(Rc<Grouping>),
    /// The figures of a group, which does not know its members.
    Figures,
    /// A label of one of another table's columns.
    Labels,
    /// One of the arrays of a file.
    Arrays,
}

/// The rows that share each value of a column.
pub struct Grouping {
    pub key: Column,
    /// The rows of all groups, end to end.
    pub members: Table,
}

/// The items of some rows of a ragged column.
pub struct Items {
    pub owners: Table,
    pub column: String,
    pub places: Places,
}

pub enum Places {
    /// In the stored array of items.
    Stored(Rows),
    /// Text, Parquet and CSC give an item no address, so those before it are counted on demand.
    Counted { len: u64, found: OnceCell<Rows> },
}

impl Lineage {
    /// The members of members are members of the first table, so regrouping makes no chain.
    pub fn members(places: Rows, grouped: &Table) -> Lineage {
        match &grouped.level {
            Lineage::Members(earlier, first) => {
                Lineage::Members(earlier.take(&grouped.source_rows().take(&places)), first.clone())
            }
            _ => Lineage::Members(places, grouped.clone().into()),
        }
    }

    fn before(&self) -> Option<&Lineage> {
        match self {
            Lineage::Source | Lineage::Figures | Lineage::Labels | Lineage::Arrays => None,
            Lineage::Items(items) => Some(&items.owners.level),
            Lineage::Members(_, grouped) => Some(&grouped.level),
            Lineage::Groups(groups) => Some(&groups.members.level),
        }
    }

    /// Reading and dropping a table recurse through the levels before it.
    pub fn within_limit(self) -> Result<Lineage> {
        limits::nesting(std::iter::successors(self.before(), |level| level.before()).count())?;
        Ok(self)
    }
}

impl Table {
    /// The source row of each row. An item's is its place among the items of the whole column.
    pub async fn indices(&self) -> Result<Rows> {
        let _call = self.enter();
        ensure!(
            !matches!(self.level, Lineage::Groups(_)),
            Argument,
            "Rows made by groupBy have no source rows. Ask for the indices of their items."
        );
        ensure!(
            !matches!(self.level, Lineage::Figures),
            Argument,
            "Rows made by aggregate have no source rows."
        );
        self.numbers().await
    }

    /// The position of each row in [`whole`](Table::whole).
    pub(super) fn numbers(&self) -> Pending<'_, Rows> {
        Box::pin(async {
            let items = match &self.level {
                Lineage::Source
                | Lineage::Figures
                | Lineage::Labels
                | Lineage::Arrays
                | Lineage::Groups(_) => {
                    return Ok(self.source_rows());
                }
                Lineage::Members(places, grouped) => {
                    return grouped.take(&places.take(&self.source_rows())).numbers().await;
                }
                Lineage::Items(items) => items,
            };
            Ok(match &items.places {
                Places::Stored(places) => places.take(&self.source_rows()),
                Places::Counted { len, found } => {
                    let places = match found.get() {
                        Some(places) => places.clone(),
                        None => items.count(*len).await?,
                    };
                    found.get_or_init(|| places).take(&self.source_rows())
                }
            })
        })
    }

    /// The [`numbers`](Table::numbers) of the chosen rows, as int64.
    pub(super) async fn number_column(&self) -> Result<Array> {
        let numbers = self.numbers().await?;
        Ok(Array::new(Form::dense(DType::Int64, vec![self.count()]), move |rows: &Runs| {
            let chosen: Vec<i64> =
                numbers.runs_at(rows).positions().map(|row| row as i64).collect();
            Ok(Dense::from_numbers(&chosen).into())
        }))
    }

    /// This table as it would be had no rows been chosen on the way to it.
    fn whole(&self) -> Pending<'_, Table> {
        Box::pin(async {
            if let Some(copies) = &self.copies {
                return copies.original.whole().await;
            }
            match &self.level {
                Lineage::Source
                | Lineage::Figures
                | Lineage::Labels
                | Lineage::Arrays
                | Lineage::Groups(_) => {
                    let any = self.columns.first().or(self.main.as_ref());
                    let rows = Rows::all(any.map_or(0, |column| column.array.len()));
                    Ok(Table { rows, ..self.clone() })
                }
                Lineage::Members(_, grouped) => grouped.whole().await,
                Lineage::Items(items) => {
                    let owners = items.owners.whole().await?;
                    owners.items(items.column_in(&owners)).await
                }
            }
        })
    }
}

impl Items {
    /// The places of these `len` items, from the sizes of all rows up to the last owner.
    async fn count(&self, len: u64) -> Result<Rows> {
        let owners = self.owners.numbers().await?.runs();
        if owners.is_all(owners.count()) {
            return Ok(Rows::all(len));
        }
        let whole = self.owners.whole().await?;
        let before = whole.ragged(self.column_in(&whole))?.array.take(&(0..owners.end()).into());
        let places = before.locate_items().await?.0.take(&owners).1;
        // Rows whose sizes were changed on the way here have none of the column's items.
        Ok(if places.count() == len { places.into() } else { Rows::all(len) })
    }

    /// A main column has no name in a table that it was not extracted into.
    fn column_in(&self, table: &Table) -> Option<&str> {
        table.lookup(&self.column).map(|_| self.column.as_str())
    }
}
