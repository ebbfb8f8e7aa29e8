//! Rows of a sparse matrix, packed so that many fit in memory and any column is quickly found.
//!
//! A count of a gene takes 3 bytes here, where it took 8. Each row is searched for the wanted
//! column, so nothing has to be transposed.

use deckle_kernels::sparse::{FoundEntries, Indices, as_bytes};

use crate::Result;
use crate::array::{DType, Dense, Offsets, Runs, Sparse, Values};

pub struct PackedRows {
    offsets: Offsets,
    /// Ascending within each row.
    indices: Indices,
    /// As uint8, if that holds them all exactly.
    data: Dense,
    dtype: DType,
}

impl PackedRows {
    pub fn of(matrix: Sparse) -> Result<PackedRows> {
        let matrix = matrix.canonical()?;
        let (data, dtype) = (matrix.data(), matrix.data().dtype());
        let can_shrink = dtype.is_real() && dtype.size() > 1 && data.valid().is_none();
        let bytes = if can_shrink { as_bytes(&data.to_f64s()?) } else { None };
        let data = match bytes {
            Some(bytes) => Dense::from_bytes(DType::UInt8, vec![bytes.len()], bytes)?,
            None => data.clone(),
        };
        let indices = Indices::of(matrix.indices(), matrix.width());
        Ok(PackedRows { offsets: matrix.offsets().clone(), indices, data, dtype })
    }

    pub fn memory(&self) -> usize {
        size_of_val(self.offsets.pointers()) + self.indices.memory() + self.data.memory()
    }

    /// The matrix of some ascending columns of some rows.
    pub fn columns(&self, rows: &Runs, columns: &Runs) -> Result<Values> {
        let wanted: Vec<u32> = columns.positions().map(|column| column as u32).collect();
        let mut found = FoundEntries::default();
        for run in rows.slices() {
            self.indices.find(&self.offsets.pointers()[run.start..=run.end], &wanted, &mut found);
        }
        let data = self.data.take(&found.entries.into_iter().collect())?.cast(self.dtype)?;
        Ok(Sparse::new(Offsets::from_sizes(found.sizes), found.columns, data, wanted.len())?.into())
    }
}
