//! Ragged groups, as in superpoint_transformer's `CSRData` and `CSRBatch`.

mod batch;
mod cluster;
mod stored;

pub use batch::CsrBatch;
pub use cluster::ClusterSelection;
pub use stored::Naming;
pub(crate) use stored::{BATCH_SIZES, FLAGS, POINTERS, widened};

use crate::array::{Dense, Index, Offsets, Runs, Sparse, Values};
use crate::{Result, limits};

/// Groups of items: pointers, and any number of columns with one row for each item.
///
/// ```
/// use deckle::array::{Dense, Index, Offsets};
/// use deckle::csr::CsrData;
///
/// let points = Dense::from_numbers(&[10, 11, 20, 21, 22]);
/// let set = CsrData::new(Offsets::new(vec![0, 2, 2, 5])?, vec![points.into()], vec![false])?;
/// assert_eq!(set.select(&Index::List(vec![-1, 0]))?.offsets().pointers(), [0, 3, 5]);
/// # Ok::<(), deckle::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct CsrData {
    offsets: Offsets,
    columns: Vec<Column>,
    is_index_value: Vec<bool>,
}

/// One row for each item: an array, or a ragged set whose groups serve as the rows.
#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    Array(Values),
    Set(CsrData),
    Batch(CsrBatch),
}

impl CsrData {
    /// Fails unless each column has a row for each item, and a flag.
    ///
    /// A flagged column holds indices, which [`CsrBatch::from_list`] keeps apart between members.
    pub fn new(offsets: Offsets, columns: Vec<Column>, is_index_value: Vec<bool>) -> Result<Self> {
        ensure!(
            is_index_value.len() == columns.len(),
            Argument,
            "There are {} index flags for {} columns. Give one for each.",
            is_index_value.len(),
            columns.len()
        );
        for (position, column) in columns.iter().enumerate() {
            check_rows(position, column.rows(), offsets.items())?;
        }
        Ok(CsrData { offsets, columns, is_index_value })
    }

    /// From each item's group, sorting the items stably. Every id up to the highest must be in use.
    pub fn from_dense(
        ids: &[u64],
        columns: Vec<Column>,
        is_index_value: Vec<bool>,
    ) -> Result<Self> {
        let Some(&highest) = ids.iter().max() else {
            bail!(Argument, "There are no group ids. Give one for each item.");
        };
        // An id past the item count leaves a gap below it, so nothing need be counted up there.
        let groups = highest.min(ids.len() as u64);
        let clamped: Vec<u32> = ids.iter().map(|&id| id.min(groups) as u32).collect();
        let (offsets, order) = Offsets::group(&clamped, groups as usize + 1);
        if let Some(unused) = offsets.sizes().position(|size| size == 0) {
            bail!(
                Argument,
                "The group ids must use every value up to {highest}, but skip {unused}."
            );
        }
        let unsorted = CsrData::new(offsets, columns, is_index_value)?;
        unsorted.with_items(unsorted.offsets.clone(), &order.into_iter().collect())
    }

    /// The cells of a matrix that are not zero, a group a row: their columns, and their values.
    pub fn from_histogram(histogram: &Dense) -> Result<Self> {
        let cells = Sparse::from_dense(histogram)?;
        let columns: Vec<i64> = cells.indices().iter().map(|&column| column.into()).collect();
        let columns = vec![Dense::from_numbers(&columns).into(), cells.data().clone().into()];
        CsrData::new(cells.offsets().clone(), columns, vec![false; 2])
    }

    /// Where each group's items are.
    pub fn offsets(&self) -> &Offsets {
        &self.offsets
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Whether each column holds indices.
    pub fn is_index_value(&self) -> &[bool] {
        &self.is_index_value
    }

    /// A copy of the chosen groups, with pointers that restart at 0.
    pub fn select(&self, index: &Index) -> Result<CsrData> {
        self.take(&index.resolve(self.offsets.groups() as u64)?.runs())
    }

    /// The pointers that [`select`](CsrData::select) would give, and the items that it would copy.
    pub fn select_pointers(&self, index: &Index) -> Result<(Offsets, Runs)> {
        Ok(self.offsets.take(&index.resolve(self.offsets.groups() as u64)?.runs()))
    }

    /// Moves each group to its target, in a set of at least `groups`. Targets must not decrease.
    ///
    /// Groups with the same target merge, and a target that none has is an empty group.
    pub fn insert_empty_groups(&self, targets: &[u64], groups: u64) -> Result<CsrData> {
        self.check_targets(targets)?;
        ensure!(
            targets.is_sorted(),
            Argument,
            "The targets must not decrease. To reorder groups, reindex them."
        );
        let groups = groups.max(targets.last().map_or(0, |last| last.saturating_add(1)));
        limits::allocation(groups, 16)?;
        let mut sizes = vec![0; groups as usize];
        targets.iter().zip(self.offsets.sizes()).for_each(|(&at, size)| sizes[at as usize] += size);
        Ok(CsrData { offsets: Offsets::from_sizes(sizes), ..self.clone() })
    }

    /// As [`insert_empty_groups`](CsrData::insert_empty_groups), for targets in any order.
    pub fn reindex_groups(&self, targets: &[u64], groups: u64) -> Result<CsrData> {
        self.check_targets(targets)?;
        let highest = targets.iter().max().copied().unwrap_or(0);
        limits::allocation(highest, 24)?;
        let narrow: Vec<u32> = targets.iter().map(|&target| target as u32).collect();
        let order: Runs = Offsets::group(&narrow, highest as usize + 1).1.into_iter().collect();
        self.take(&order)?.insert_empty_groups(&order.gather(targets, 1), groups)
    }

    /// Whether pointers, flags, shapes and values agree. Unlike `==`, it overlooks dtypes.
    pub fn equals(&self, other: &CsrData) -> bool {
        self.offsets == other.offsets
            && self.is_index_value == other.is_index_value
            && self.columns.iter().zip(&other.columns).all(|(own, other)| own.equals(other))
    }

    fn check_targets(&self, targets: &[u64]) -> Result<()> {
        let (given, groups) = (targets.len(), self.offsets.groups());
        ensure!(given == groups, Argument, "There are {given} targets for {groups} groups.");
        Ok(())
    }

    fn take(&self, groups: &Runs) -> Result<CsrData> {
        limits::allocation(groups.count(), 8)?;
        let (offsets, items) = self.offsets.take(groups);
        self.with_items(offsets, &items)
    }

    fn with_items(&self, offsets: Offsets, items: &Runs) -> Result<CsrData> {
        let columns =
            self.columns.iter().map(|column| column.take(items)).collect::<Result<_>>()?;
        Ok(CsrData { offsets, columns, is_index_value: self.is_index_value.clone() })
    }
}

/// Fails unless a column of `rows`, or of no axes, has one row for each item.
pub(crate) fn check_rows(column: usize, rows: Option<u64>, items: u64) -> Result<()> {
    let Some(rows) = rows else {
        bail!(Argument, "Column {column} is a lone value. It needs one row for each item.");
    };
    ensure!(rows == items, Argument, "Column {column} has {rows} rows for {items} items.");
    Ok(())
}

impl Column {
    /// The nested set or batch, unless this is an array.
    pub fn as_set(&self) -> Option<&CsrData> {
        match self {
            Column::Array(_) => None,
            Column::Set(set) => Some(set),
            Column::Batch(batch) => Some(batch),
        }
    }

    fn rows(&self) -> Option<u64> {
        let rows = match self {
            Column::Array(values) => *values.shape().first()?,
            nested => nested.as_set()?.offsets.groups(),
        };
        Some(rows as u64)
    }

    fn take(&self, rows: &Runs) -> Result<Column> {
        match self {
            Column::Array(values) => values.take(rows).map(Column::Array),
            Column::Set(set) => set.take(rows).map(Column::Set),
            Column::Batch(batch) => batch.take(rows).map(Column::Set),
        }
    }

    fn equals(&self, other: &Column) -> bool {
        let is_plain = |dense: &Dense| !dense.dtype().is_string() && dense.valid().is_none();
        match (self, other) {
            (Column::Array(Values::Dense(own)), Column::Array(Values::Dense(other)))
                if is_plain(own) && is_plain(other) =>
            {
                own.shape() == other.shape() && own.numbers().eq(other.numbers())
            }
            (Column::Array(own), Column::Array(other)) => {
                own.to_list().is_ok_and(|own| other.to_list() == Ok(own))
            }
            _ => self.as_set().zip(other.as_set()).is_some_and(|(own, other)| own.equals(other)),
        }
    }
}

impl From<Dense> for Column {
    fn from(dense: Dense) -> Column {
        Column::Array(dense.into())
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
