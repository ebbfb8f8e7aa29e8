//! The lazy table: columns, and a selection of their rows. Questions only make row numbers.

mod aggregate;
mod batches;
mod census;
mod changes;
mod codes;
mod column;
mod column_list;
mod equal;
mod expression;
mod filter;
mod grouping;
mod labels;
mod lineage;
mod meanings;
mod names;
mod parts;
mod row_list;
mod sort;
mod split;
mod stats;
mod survey;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod testing;

use std::any::Any;
use std::ops::Range;
use std::rc::Rc;

use crate::array::{FileOrder, Index, Rows};
use crate::budget::{Budget, Call};
use crate::source::pace::Pace;
use crate::tree::{Array, Content};
use crate::{Result, limits};
use changes::Copies;
pub use column::{Column, Derivation};
use column_list::ColumnList;
pub(crate) use equal::{EqualRows, Fingerprint, RowChanges, number_in_steps};
use lineage::Lineage;
pub(crate) use row_list::RowList;
pub use split::{SampleOptions, SplitOptions};
pub(crate) use stats::lazy_figures;
pub use stats::{Histogram, Sizes, Stats, Summary};
pub(crate) use survey::{FlawedRows, Numbered, Survey};

/// Columns of equal length, and the rows chosen from them. Cloning is cheap.
#[derive(Clone)]
pub struct Table {
    /// Each has all the rows, whichever are chosen.
    columns: Rc<ColumnList>,
    rows: Rows,
    /// The ragged column that `size` and `items` refer to. It outlives an `extract` that leaves no other.
    main: Option<Column>,
    /// Columns that are not listed but can be named, such as each row's `file` in a table of shards.
    unlisted: Vec<(&'static str, Array)>,
    level: Lineage,
    /// Present once a table that repeats rows has been changed, which gives each repeat its own row.
    copies: Option<Rc<Copies>>,
    /// A selection that is known to repeat no row, so that successive edits check that once.
    distinct: Option<Rows>,
    /// The file and the place in it, for the layer that exports. Derived tables inherit it.
    home: Option<Rc<dyn Any>>,
    budget: Budget,
}

impl Table {
    /// All `len` rows of some arrays. The first ragged one is the main column.
    pub(crate) fn new(len: u64, arrays: Vec<(String, Array)>) -> Table {
        let columns: ColumnList =
            arrays.into_iter().map(|(name, array)| Column::new(name, array)).collect();
        let main = columns
            .iter()
            .find(|column| matches!(column.array.form().content, Content::Ragged(_)))
            .cloned();
        Table {
            columns: columns.into(),
            rows: Rows::all(len),
            main,
            unlisted: Vec::new(),
            level: Lineage::Source,
            copies: None,
            distinct: None,
            home: None,
            budget: Budget::current(),
        }
    }

    /// Makes the column of this name the main one, if there is one.
    pub(crate) fn with_main(self, name: &str) -> Table {
        Table { main: self.find(name).cloned().or(self.main.clone()), ..self }
    }

    /// Lets a name stand for a column that is not listed.
    pub(crate) fn with_unlisted(mut self, name: &'static str, array: Array) -> Table {
        self.unlisted.push((name, array));
        self
    }

    /// Says that each row is one of the file's arrays.
    pub(crate) fn of_arrays(self) -> Table {
        Table { level: Lineage::Arrays, ..self }
    }

    pub(crate) fn with_home(self, home: impl Any) -> Table {
        Table { home: Some(Rc::new(home)), ..self }
    }

    pub(crate) fn home<T: Any>(&self) -> Option<&T> {
        self.home.as_ref()?.downcast_ref()
    }

    /// Starts a call on the budget of the table's file.
    pub(crate) fn enter(&self) -> Call {
        self.budget.enter()
    }

    /// The number of rows.
    pub fn count(&self) -> u64 {
        self.rows.count()
    }

    /// The chosen rows, as positions in each [`Column`]'s array.
    pub(crate) fn rows(&self) -> &Rows {
        &self.rows
    }

    /// Whether the rows are those of the file's own table, so that its layout can export them.
    pub(crate) fn has_source_rows(&self) -> bool {
        matches!(self.level, Lineage::Source)
    }

    /// The name of the layout of rows that no file stores.
    pub(crate) fn derived_layout(&self) -> Option<&'static str> {
        match self.level {
            Lineage::Source => None,
            Lineage::Items(_) | Lineage::Members(..) => Some("items"),
            Lineage::Groups(_) => Some("groups"),
            Lineage::Figures => Some("aggregate"),
            Lineage::Labels => Some("labels"),
            Lineage::Arrays => Some("inventory"),
        }
    }

    /// The rows at an index.
    pub fn select(&self, index: &Index) -> Result<Table> {
        Ok(self.take(&index.resolve(self.count())?))
    }

    /// As [`select`](Table::select), in steps.
    pub(crate) async fn select_in_steps(&self, index: Index) -> Result<Table> {
        let Index::List(indices) = index else { return self.select(&index) };
        Ok(self.take_listed(Index::positions(indices, self.count()).await?).await)
    }

    /// The rows at some positions, which must exist.
    pub(crate) fn take(&self, positions: &Rows) -> Table {
        Table { rows: self.rows.take(positions), ..self.clone() }
    }

    /// As [`take`](Table::take), in steps.
    pub(crate) async fn take_listed(&self, positions: Vec<u64>) -> Table {
        Table { rows: self.rows.take_listed(positions).await, ..self.clone() }
    }

    /// The rows whose places in the file's `order` are flagged.
    async fn take_flagged(&self, flags: &[bool], order: &FileOrder) -> Result<Table> {
        let flagged = flags.iter().filter(|&&flag| flag).count();
        limits::allocation(self.count() - (flags.len() - flagged) as u64, 8)?;
        let mut positions = Vec::with_capacity(flagged);
        let mut keep = |piece: Range<usize>| {
            positions.extend(piece.filter(|&at| flags[order.place(at)]).map(|at| at as u64))
        };
        Pace::default().over(0..self.count() as usize, &mut keep).await;
        Ok(self.take_listed(positions).await)
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
