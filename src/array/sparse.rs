//! Sparse matrices, always by rows.

use super::{DType, Dense, Offsets, Runs};
use crate::source::pace::at_once;
use crate::{Result, limits};

/// A CSR matrix. A row's columns need not be sorted, and repeated ones add up, as in SciPy.
#[derive(Clone, Debug, PartialEq)]
pub struct Sparse {
    offsets: Offsets,
    indices: Vec<u32>,
    data: Dense,
    width: usize,
}

impl Sparse {
    /// Fails unless each entry has a number and a column below `width`.
    pub fn new(offsets: Offsets, indices: Vec<u32>, data: Dense, width: usize) -> Result<Sparse> {
        ensure!(
            offsets.items() == indices.len() as u64 && data.shape() == [indices.len()],
            Argument,
            "The pointers end at {}, but there are {} column numbers and {} values.",
            offsets.items(),
            indices.len(),
            data.count()
        );
        ensure!(!data.dtype().is_string(), Argument, "A sparse matrix holds numbers, not text.");
        if let Some(column) = deckle_kernels::sparse::first_beyond(&indices, width) {
            bail!(Argument, "Column {column} is out of range for a matrix of {width} columns.");
        }
        Ok(Sparse { offsets, indices, data, width })
    }

    /// From entries in any order. Each row's come out sorted by column, with repeats summed.
    pub fn from_coordinates(
        shape: [usize; 2],
        rows: &[u32],
        columns: &[u32],
        data: &Dense,
    ) -> Result<Sparse> {
        ensure!(
            rows.len() == columns.len() && data.shape() == [rows.len()],
            Argument,
            "There are {} row numbers, {} column numbers and {} values.",
            rows.len(),
            columns.len(),
            data.count()
        );
        if let Some(row) = rows.iter().find(|&&row| row as usize >= shape[0]) {
            bail!(Argument, "Row {row} is out of range for a matrix of {} rows.", shape[0]);
        }
        limits::allocation(shape[0] as u64, 8)?;
        let (offsets, size) = (at_once(Offsets::from_owners(rows, shape[0])), data.dtype().size());
        let mut next = offsets.pointers().to_vec();
        let (mut indices, mut bytes) = (vec![0; rows.len()], vec![0; data.bytes().len()]);
        for ((&row, &column), value) in
            rows.iter().zip(columns).zip(data.bytes().chunks_exact(size.max(1)))
        {
            let place = next[row as usize] as usize;
            next[row as usize] += 1;
            indices[place] = column;
            bytes[place * size..][..size].copy_from_slice(value);
        }
        let data = Dense::from_bytes(data.dtype(), vec![rows.len()], bytes)?;
        Sparse::new(offsets, indices, data, shape[1])?.canonical()
    }

    /// The entries of a matrix that are not zero.
    pub fn from_dense(dense: &Dense) -> Result<Sparse> {
        let &[rows, width] = dense.shape() else {
            bail!(Argument, "A sparse matrix has two axes, not the shape {:?}.", dense.shape());
        };
        let floats = dense.to_f64s()?;
        let kept = |row: usize| (row * width..(row + 1) * width).filter(|&at| floats[at] != 0.0);
        let offsets = Offsets::from_sizes((0..rows).map(|row| kept(row).count() as u64));
        let entries: Runs = (0..rows).flat_map(kept).map(|at| at as u64).collect();
        let indices = entries.positions().map(|at| (at % width as u64) as u32).collect();
        let data = dense.clone().reshape(vec![floats.len()])?.take(&entries)?;
        Sparse::new(offsets, indices, data, width)
    }

    /// Where each row's entries are.
    pub fn offsets(&self) -> &Offsets {
        &self.offsets
    }

    /// The column of each entry.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The value of each entry.
    pub fn data(&self) -> &Dense {
        &self.data
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The same matrix with each row's columns sorted, and repeated ones summed.
    pub(crate) fn canonical(self) -> Result<Sparse> {
        if deckle_kernels::sparse::ascends(&self.indices, self.offsets.pointers()) {
            return Ok(self);
        }
        let dtype = self.data.dtype();
        let (size, part) = (dtype.size(), dtype.part().size());
        let (mut offsets, mut indices, mut bytes) = (Offsets::default(), Vec::new(), Vec::new());
        for span in self.offsets.spans() {
            let mut entries: Vec<u64> =
                span.map(|at| u64::from(self.indices[at]) << 32 | at as u64).collect();
            entries.sort_unstable();
            let start = indices.len();
            for entry in entries {
                let column = (entry >> 32) as u32;
                let value = &self.data.bytes()[entry as u32 as usize * size..][..size];
                if indices[start..].last() == Some(&column) {
                    let last = bytes.len() - size;
                    for (sum, more) in
                        bytes[last..].chunks_exact_mut(part).zip(value.chunks_exact(part))
                    {
                        dtype.store(dtype.load(sum) + dtype.load(more), sum);
                    }
                } else {
                    indices.push(column);
                    bytes.extend_from_slice(value);
                }
            }
            offsets.push((indices.len() - start) as u64);
        }
        let data = Dense::from_bytes(dtype, vec![indices.len()], bytes)?;
        Sparse::new(offsets, indices, data, self.width)
    }

    /// The matrix with its zeros filled in.
    pub fn to_dense(&self) -> Result<Dense> {
        let matrix = self.clone().canonical()?;
        let (rows, size) = (self.offsets.groups(), self.data.dtype().size());
        let mut bytes = vec![0; limits::allocation(rows as u64 * self.width as u64, size as u64)?];
        let entries = matrix.offsets.owners().zip(&matrix.indices);
        for ((row, &column), value) in entries.zip(matrix.data.bytes().chunks_exact(size)) {
            bytes[(row as usize * self.width + column as usize) * size..][..size]
                .copy_from_slice(value);
        }
        Dense::from_bytes(self.data.dtype(), vec![rows, self.width], bytes)
    }

    /// Rows become columns.
    pub(crate) fn transpose(&self) -> Result<Sparse> {
        let rows: Vec<u32> = self.offsets.owners().map(|row| row as u32).collect();
        Sparse::from_coordinates(
            [self.width, self.offsets.groups()],
            &self.indices,
            &rows,
            &self.data,
        )
    }

    pub(crate) fn take(&self, rows: &Runs) -> Result<Sparse> {
        let (offsets, entries) = self.offsets.take(rows);
        let data = self.data.take(&entries)?;
        Ok(Sparse { offsets, indices: entries.gather(&self.indices, 1), data, width: self.width })
    }

    pub(crate) fn take_columns(&self, columns: &Runs) -> Result<Sparse> {
        self.take_chosen(&at_once(ColumnChoice::new(columns, self.width))?)
    }

    pub(crate) fn take_chosen(&self, choice: &ColumnChoice) -> Result<Sparse> {
        let ColumnChoice { copies, targets, is_wanted } = choice;
        let (mut offsets, mut indices, mut entries) =
            (Offsets::default(), Vec::new(), Runs::default());
        for span in self.offsets.spans() {
            let start = indices.len();
            for (entry, &column) in span.clone().zip(&self.indices[span]) {
                if !is_wanted[column as usize] {
                    continue;
                }
                for &target in &targets[copies.span(column as usize)] {
                    indices.push(target as u32);
                    entries.push(entry as u64..entry as u64 + 1);
                }
            }
            offsets.push((indices.len() - start) as u64);
        }
        Sparse::new(offsets, indices, self.data.take(&entries)?, targets.len())?.canonical()
    }

    pub(super) fn append(&mut self, other: &Sparse) -> Result<()> {
        ensure!(
            self.width == other.width,
            Argument,
            "Matrices of {} and {} columns cannot be joined.",
            self.width,
            other.width
        );
        self.data.append(&other.data)?;
        self.indices.extend_from_slice(&other.indices);
        self.offsets.append(&other.offsets);
        Ok(())
    }
}

/// Where each column of a matrix goes, when some are chosen.
pub struct ColumnChoice {
    /// Divides the targets among the columns.
    copies: Offsets,
    targets: Vec<u64>,
    is_wanted: Vec<bool>,
}

impl ColumnChoice {
    pub async fn new(columns: &Runs, width: usize) -> Result<ColumnChoice> {
        limits::allocation(columns.count().max(width as u64), 8)?;
        let sources: Vec<u32> = columns.positions().map(|column| column as u32).collect();
        let (copies, targets) = Offsets::group_in_steps(&sources, width).await;
        let is_wanted = copies.sizes().map(|copies| copies > 0).collect();
        Ok(ColumnChoice { copies, targets, is_wanted })
    }
}

impl Dense {
    /// A number that does not fit becomes one that no matrix has, and fails with the rest.
    pub(crate) fn to_coordinates(&self) -> Result<Vec<u32>> {
        if matches!(self.dtype(), DType::Int32 | DType::UInt32) {
            return Ok(deckle_kernels::widen::words(self.bytes()));
        }
        Ok(self.to_i64s()?.into_iter().map(|int| int.try_into().unwrap_or(u32::MAX)).collect())
    }
}
