//! Named fields side by side.

use super::dense::{append_mask, checked_mask};
use super::{Runs, Values};
use crate::Result;

/// Named fields, whose shapes all start with the record's.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    shape: Vec<usize>,
    fields: Vec<(String, Values)>,
    valid: Option<Vec<u8>>,
}

impl Record {
    /// Fails if a field's shape does not start with `shape`.
    pub fn new(shape: Vec<usize>, fields: Vec<(String, Values)>) -> Result<Record> {
        for (name, field) in &fields {
            ensure!(
                field.shape().starts_with(&shape),
                Argument,
                "The field \"{name}\" has the shape {:?}, in records of shape {shape:?}.",
                field.shape()
            );
        }
        Ok(Record { shape, fields, valid: None })
    }

    /// Marks rows as missing: `valid` has one byte for each, 0 where it is missing.
    pub fn with_valid(self, valid: Option<Vec<u8>>) -> Result<Record> {
        Ok(Record { valid: checked_mask(valid, self.rows())?, ..self })
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The fields, in order.
    pub fn fields(&self) -> &[(String, Values)] {
        &self.fields
    }

    /// One byte for each row, 0 where it is missing. `None` if none is.
    pub fn valid(&self) -> Option<&[u8]> {
        self.valid.as_deref()
    }

    pub(crate) fn into_fields(self) -> Vec<(String, Values)> {
        self.fields
    }

    fn rows(&self) -> usize {
        self.shape.first().copied().unwrap_or(1)
    }

    pub(super) fn take_axis(&self, axis: usize, positions: &Runs) -> Result<Record> {
        let mut shape = self.shape.clone();
        let Some(len) = shape.get_mut(axis) else {
            bail!(Index, "There are too many indices for records of shape {:?}.", self.shape);
        };
        *len = positions.count() as usize;
        let take = |(name, field): &(String, Values)| {
            Ok((name.clone(), field.take_axis(axis, positions)?))
        };
        let valid = self
            .valid()
            .map(|valid| if axis == 0 { positions.gather(valid, 1) } else { valid.to_vec() });
        Record::new(shape, self.fields.iter().map(take).collect::<Result<_>>()?)?.with_valid(valid)
    }

    pub(super) fn append(&mut self, other: &Record) -> Result<()> {
        let same_names =
            self.fields.iter().map(|field| &field.0).eq(other.fields.iter().map(|field| &field.0));
        ensure!(
            same_names && !self.shape.is_empty() && self.shape.get(1..) == other.shape.get(1..),
            Argument,
            "Records with different fields or shapes cannot be joined."
        );
        for (own, more) in self.fields.iter_mut().zip(&other.fields) {
            own.1.append(&more.1)?;
        }
        append_mask(&mut self.valid, other.valid(), (self.shape[0], other.shape[0]));
        self.shape[0] += other.shape[0];
        Ok(())
    }
}
