//! The kinds of array that can be sliced.

use super::Coordinates;
use crate::array::{DType, Dense, Index, Label, Record, Runs, Sparse, Values};
use crate::{Result, limits};

/// Something with rows.
#[derive(Clone, Debug, PartialEq)]
pub enum Leaf {
    /// Dense, ragged or CSR values, or any other kind.
    Array(Values),
    /// A sparse matrix that normalises to CSR.
    Coo(Coordinates),
    /// A sparse array of any rank, which stays a list of entries.
    SparseNd(Coordinates),
    /// A pandas frame.
    Frame(Frame),
    /// A pandas series: a frame of one column.
    Series(Frame),
}

/// Columns of one axis, and an index that travels with the rows but never selects them.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    index: Values,
    columns: Vec<(Option<Label>, Values)>,
}

impl Frame {
    /// Without an index, the rows are numbered from 0.
    pub fn new(index: Option<Values>, columns: Vec<(Option<Label>, Values)>) -> Result<Frame> {
        let index = index.unwrap_or_else(|| {
            let rows = columns.first().map_or(0, |(_, first)| first.rows() as i64);
            Dense::from_numbers(&(0..rows).collect::<Vec<_>>()).into()
        });
        let rows = index.rows();
        for values in columns.iter().map(|(_, values)| values).chain([&index]) {
            let shape = values.shape();
            ensure!(
                shape == [rows],
                Argument,
                "Each column needs one value for each of {rows} rows, but one has the shape {shape:?}."
            );
        }
        Ok(Frame { index, columns })
    }

    /// The label of each row.
    pub fn index(&self) -> &Values {
        &self.index
    }

    /// Each column's name, if it has one, and its values.
    pub fn columns(&self) -> &[(Option<Label>, Values)] {
        &self.columns
    }

    fn take(&self, rows: &Runs) -> Result<Frame> {
        let mut columns = Vec::new();
        for (name, values) in &self.columns {
            columns.push((name.clone(), values.take(rows)?));
        }
        Ok(Frame { index: self.index.take(rows)?, columns })
    }

    /// Keras casts a frame as a whole, so one wide float narrows every column of numbers.
    fn normalise(mut self) -> Result<Frame> {
        let is_wide =
            |values: &Values| matches!(values, Values::Dense(dense) if is_narrowed(dense));
        if self.columns.iter().any(|(_, values)| is_wide(values)) {
            for (_, values) in &mut self.columns {
                if let Values::Dense(dense) = values
                    && dense.dtype().is_real()
                {
                    *dense = dense.cast(DType::Float32)?;
                }
            }
        }
        Ok(self)
    }

    fn into_dense(self) -> Result<Dense> {
        let rows = self.index.rows();
        let mut columns = Vec::new();
        for (_, values) in self.columns {
            columns.push(values.into_dense()?.reshape(vec![rows, 1])?);
        }
        if columns.is_empty() {
            return Dense::zeros(DType::Float64, vec![rows, 0]);
        }
        Dense::concatenate(&columns.iter().collect::<Vec<_>>(), 1)
    }
}

impl Leaf {
    pub(super) fn rows(&self) -> Result<u64> {
        Ok(match self {
            Leaf::Array(values) => match values.shape().first() {
                Some(&rows) => rows as u64,
                None => bail!(Argument, "A lone value has no rows to slice."),
            },
            Leaf::Coo(entries) | Leaf::SparseNd(entries) => entries.shape()[0],
            Leaf::Frame(frame) | Leaf::Series(frame) => frame.index.rows() as u64,
        })
    }

    pub(super) fn normalise(self) -> Result<Leaf> {
        let narrow = |mut entries: Coordinates| -> Result<_> {
            entries.values = narrowed(entries.values)?;
            Ok(entries)
        };
        Ok(match self {
            Leaf::Array(values) => Leaf::Array(normalised(values)?),
            Leaf::Coo(entries) => {
                ensure!(entries.shape().len() == 2, Argument, "A COO matrix has two axes.");
                Leaf::Array(narrow(entries)?.to_matrix()?.into())
            }
            Leaf::SparseNd(entries) => Leaf::SparseNd(narrow(entries)?),
            Leaf::Frame(frame) => Leaf::Frame(frame.normalise()?),
            Leaf::Series(frame) => Leaf::Series(frame.normalise()?),
        })
    }

    /// Normalising comes last, so that only the chosen rows are cast.
    pub(crate) fn take(&self, index: &Index) -> Result<Leaf> {
        let rows = index.resolve(self.rows()?)?;
        limits::allocation(rows.count(), 1)?;
        let rows = rows.runs();
        let taken = match self {
            Leaf::Array(values) => Leaf::Array(values.take(&rows)?),
            Leaf::Coo(entries) => Leaf::Coo(entries.take(&rows)?),
            Leaf::SparseNd(entries) => Leaf::SparseNd(entries.take(&rows)?),
            Leaf::Frame(frame) => Leaf::Frame(frame.take(&rows)?),
            Leaf::Series(frame) => Leaf::Series(frame.take(&rows)?),
        };
        taken.normalise()
    }

    pub(super) fn into_dense(self) -> Result<Dense> {
        match self {
            Leaf::Array(values) => padded(values),
            Leaf::Coo(entries) | Leaf::SparseNd(entries) => {
                let shape = entries.shape().iter().map(|&len| len as usize).collect();
                entries.to_matrix()?.to_dense()?.reshape(shape)
            }
            Leaf::Frame(frame) | Leaf::Series(frame) => frame.into_dense(),
        }
    }
}

fn is_narrowed(dense: &Dense) -> bool {
    matches!(dense.dtype(), DType::Float16 | DType::Float64)
}

fn narrowed(dense: Dense) -> Result<Dense> {
    if is_narrowed(&dense) { dense.cast(DType::Float32) } else { Ok(dense) }
}

fn normalised(values: Values) -> Result<Values> {
    Ok(match values {
        Values::Dense(dense) => narrowed(dense)?.into(),
        Values::Ragged(ragged) => ragged.with_items(normalised(ragged.items().clone())?)?.into(),
        Values::Sparse(matrix) if is_narrowed(matrix.data()) => {
            let data = matrix.data().cast(DType::Float32)?;
            Sparse::new(matrix.offsets().clone(), matrix.indices().to_vec(), data, matrix.width())?
                .into()
        }
        Values::Record(record) => {
            let (shape, valid) = (record.shape().to_vec(), record.valid().map(<[u8]>::to_vec));
            let mut fields = Vec::new();
            for (name, field) in record.into_fields() {
                fields.push((name, normalised(field)?));
            }
            Record::new(shape, fields)?.with_valid(valid)?.into()
        }
        other => other,
    })
}

/// A rectangular array, in which ragged rows are filled up with zeros to the longest.
fn padded(values: Values) -> Result<Dense> {
    let Values::Ragged(ragged) = values else { return values.into_dense() };
    let offsets = ragged.offsets().clone();
    let (count, longest) = (offsets.items(), offsets.sizes().max().unwrap_or(0));
    let mut items = padded(ragged.into_items())?;
    let row_shape = [&[longest as usize], &items.shape()[1..]].concat();
    items.append(&Dense::zeros(items.dtype(), row_shape.clone())?)?;

    let mut places = Runs::default();
    for (&start, size) in offsets.pointers().iter().zip(offsets.sizes()) {
        places.push(start..start + size);
        places.push(count..count + longest - size);
    }
    items.take(&places)?.reshape([&[offsets.groups()], &row_shape[..]].concat())
}
