//! The five kinds of values, and the operations that all of them have.

use super::{Categorical, Dense, Index, Ragged, Record, Runs, Sparse};
use crate::{Result, limits};

/// Values in memory.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    Dense(Dense),
    Ragged(Ragged),
    Sparse(Sparse),
    Categorical(Categorical),
    Record(Record),
}

impl Values {
    /// The kind's name, as JavaScript sees it.
    pub fn kind(&self) -> &'static str {
        match self {
            Values::Dense(_) => "dense",
            Values::Ragged(_) => "ragged",
            Values::Sparse(_) => "sparse",
            Values::Categorical(_) => "categorical",
            Values::Record(_) => "record",
        }
    }

    /// The length of each axis. Ragged values have only their rows.
    pub fn shape(&self) -> Vec<usize> {
        match self {
            Values::Dense(dense) => dense.shape().to_vec(),
            Values::Ragged(ragged) => vec![ragged.offsets().groups()],
            Values::Sparse(sparse) => vec![sparse.offsets().groups(), sparse.width()],
            Values::Categorical(categorical) => categorical.codes().shape().to_vec(),
            Values::Record(record) => record.shape().to_vec(),
        }
    }

    /// The length of axis 0. Values without axes count as one row.
    pub fn rows(&self) -> usize {
        self.shape().first().copied().unwrap_or(1)
    }

    /// The rows at an index.
    pub fn select(&self, index: &Index) -> Result<Values> {
        self.take(&index.resolve(self.rows() as u64)?.runs())
    }

    /// The chosen rows, which must exist.
    pub(crate) fn take(&self, rows: &Runs) -> Result<Values> {
        self.take_axis(0, rows)
    }

    /// The chosen positions of one axis, which must be within it.
    ///
    /// The items of ragged values keep their own axes, which therefore count from 2.
    pub(crate) fn take_axis(&self, axis: usize, positions: &Runs) -> Result<Values> {
        limits::allocation(positions.count(), 1)?;
        Ok(match (self, axis) {
            (Values::Dense(dense), _) => dense.take_axis(axis, positions)?.into(),
            (Values::Categorical(categorical), _) => categorical.take_axis(axis, positions)?.into(),
            (Values::Record(record), _) => record.take_axis(axis, positions)?.into(),
            (Values::Ragged(ragged), 0) => ragged.take(positions)?.into(),
            (Values::Ragged(ragged), 2..) => {
                ragged.with_items(ragged.items().take_axis(axis - 1, positions)?)?.into()
            }
            (Values::Sparse(sparse), 0) => sparse.take(positions)?.into(),
            (Values::Sparse(sparse), 1) => sparse.take_columns(positions)?.into(),
            _ => bail!(Index, "These {} values have no fixed axis {axis}.", self.kind()),
        })
    }

    /// Appends rows of the same kind.
    pub(crate) fn append(&mut self, other: &Values) -> Result<()> {
        match (self, other) {
            (Values::Dense(own), Values::Dense(more)) => own.append(more),
            (Values::Ragged(own), Values::Ragged(more)) => own.append(more),
            (Values::Sparse(own), Values::Sparse(more)) => own.append(more),
            (Values::Categorical(own), Values::Categorical(more)) => own.append(more),
            (Values::Record(own), Values::Record(more)) => own.append(more),
            (own, _) => {
                bail!(Argument, "{} and {} values cannot be joined.", own.kind(), other.kind())
            }
        }
    }

    /// Joins what one read has gathered from several parts of a file or a table, of which there is at least one.
    pub(crate) fn joined(mut parts: Vec<Result<Values>>) -> Result<Values> {
        let mut all = parts.remove(0)?;
        for part in parts {
            all.append(&part?)?;
            limits::allocation(all.memory() as u64, 1)?;
        }
        Ok(all)
    }

    /// A rectangular array, with zeros filled in and categories decoded.
    pub fn into_dense(self) -> Result<Dense> {
        match self {
            Values::Dense(dense) => Ok(dense),
            Values::Sparse(sparse) => sparse.to_dense(),
            Values::Categorical(categorical) => categorical.decode(),
            other => bail!(Argument, "Expected a rectangular array, not {} values.", other.kind()),
        }
    }

    /// Roughly the bytes held.
    pub(crate) fn memory(&self) -> usize {
        match self {
            Values::Dense(dense) => dense.memory(),
            Values::Ragged(ragged) => 8 * self.rows() + ragged.items().memory(),
            Values::Sparse(sparse) => {
                8 * self.rows() + 4 * sparse.indices().len() + sparse.data().memory()
            }
            Values::Categorical(categorical) => categorical.codes().memory(),
            Values::Record(record) => record.fields().iter().map(|(_, field)| field.memory()).sum(),
        }
    }

    /// Marks the rows for which `valid` is 0 as missing, beside whatever is missing already.
    pub(crate) fn masked(self, valid: &[u8]) -> Result<Values> {
        let both = |own: Option<&[u8]>, width: usize| {
            let rows = valid.iter().flat_map(|&flag| std::iter::repeat_n(flag, width));
            Some(rows.enumerate().map(|(at, flag)| flag & own.map_or(1, |own| own[at])).collect())
        };
        Ok(match self {
            Values::Dense(dense) => {
                let valid = both(dense.valid(), dense.width());
                dense.with_valid(valid)?.into()
            }
            Values::Ragged(ragged) => {
                let valid = both(ragged.valid(), 1);
                ragged.with_valid(valid)?.into()
            }
            Values::Record(record) => {
                let valid = both(record.valid(), 1);
                record.with_valid(valid)?.into()
            }
            Values::Categorical(values) => {
                let codes =
                    values.codes().clone().with_valid(both(None, values.codes().width()))?;
                Categorical::new(&codes, values.categories().clone().into())?.into()
            }
            Values::Sparse(_) => bail!(Unsupported, "Rows of a sparse matrix cannot be missing."),
        })
    }
}

macro_rules! kinds {
    ($($kind:ident),*) => {$(
        impl From<$kind> for Values {
            fn from(values: $kind) -> Values {
                Values::$kind(values)
            }
        }
    )*};
}

kinds!(Dense, Ragged, Sparse, Categorical, Record);
