//! Rows of unequal length.

use std::borrow::Cow;

use super::dense::{append_mask, checked_mask};
use super::{Index, Offsets, Runs, Values};
use crate::Result;

/// Offsets into items. A missing row is not the same as an empty one.
#[derive(Clone, Debug, PartialEq)]
pub struct Ragged {
    offsets: Offsets,
    items: Box<Values>,
    valid: Option<Vec<u8>>,
}

impl Ragged {
    /// Fails unless there are as many items as the offsets say.
    pub fn new(offsets: Offsets, items: Values) -> Result<Ragged> {
        ensure!(
            offsets.items() == items.rows() as u64 && !items.shape().is_empty(),
            Argument,
            "The pointers end at {}, but the values have the shape {:?}.",
            offsets.items(),
            items.shape()
        );
        Ok(Ragged { offsets, items: Box::new(items), valid: None })
    }

    /// Marks rows as missing: `valid` has one byte for each, 0 where it is missing.
    pub fn with_valid(self, valid: Option<Vec<u8>>) -> Result<Ragged> {
        Ok(Ragged { valid: checked_mask(valid, self.offsets.groups())?, ..self })
    }

    /// Where each row's items are.
    pub fn offsets(&self) -> &Offsets {
        &self.offsets
    }

    /// The items of all rows, end to end.
    pub fn items(&self) -> &Values {
        &self.items
    }

    /// One byte for each row, 0 where it is missing. `None` if none is.
    pub fn valid(&self) -> Option<&[u8]> {
        self.valid.as_deref()
    }

    pub(crate) fn into_items(self) -> Values {
        *self.items
    }

    pub(crate) fn take(&self, rows: &Runs) -> Result<Ragged> {
        let (offsets, items) = self.offsets.take(rows);
        Ragged::new(offsets, self.items.take(&items)?)?
            .with_valid(self.valid().map(|valid| rows.gather(valid, 1)))
    }

    /// The same rows, of which those that are missing own no items. A file may give them some.
    pub(crate) fn without_hidden_items(&self) -> Result<Cow<'_, Ragged>> {
        let rows = || self.offsets.spans().zip(self.valid().unwrap_or_default());
        if rows().all(|(span, &valid)| valid != 0 || span.is_empty()) {
            return Ok(Cow::Borrowed(self));
        }
        let shown = || rows().map(|(span, &valid)| if valid != 0 { span } else { 0..0 });
        let items: Runs = shown().map(|span| span.start as u64..span.end as u64).collect();
        let offsets = Offsets::from_sizes(shown().map(|span| span.len() as u64));
        Ragged::new(offsets, self.items.take(&items)?)?
            .with_valid(self.valid.clone())
            .map(Cow::Owned)
    }

    /// Applies an index within each row.
    pub(crate) fn take_within(&self, index: &Index) -> Result<Ragged> {
        let (offsets, items) =
            self.offsets.take_within(&(0..self.offsets.items()).into(), index)?;
        Ragged::new(offsets, self.items.take(&items)?)?.with_valid(self.valid.clone())
    }

    /// The same rows over other items, of which there must be as many.
    pub(crate) fn with_items(&self, items: Values) -> Result<Ragged> {
        Ragged::new(self.offsets.clone(), items)?.with_valid(self.valid.clone())
    }

    /// As [`with_items`](Ragged::with_items), from the items themselves.
    pub(crate) fn map_items(self, change: impl FnOnce(Values) -> Result<Values>) -> Result<Ragged> {
        Ragged::new(self.offsets, change(*self.items)?)?.with_valid(self.valid)
    }

    pub(super) fn append(&mut self, other: &Ragged) -> Result<()> {
        self.items.append(&other.items)?;
        append_mask(
            &mut self.valid,
            other.valid(),
            (self.offsets.groups(), other.offsets.groups()),
        );
        self.offsets.append(&other.offsets);
        Ok(())
    }
}

impl Offsets {
    /// Applies an index within each group. `items` says where the groups' items are.
    pub(crate) fn take_within(&self, items: &Runs, index: &Index) -> Result<(Offsets, Runs)> {
        let (mut offsets, mut positions) = (Offsets::default(), Runs::default());
        for (&start, size) in self.pointers().iter().zip(self.sizes()) {
            let chosen = index.resolve(size)?.runs().scaled(1, start);
            offsets.push(chosen.count());
            chosen.ranges().iter().for_each(|run| positions.push(run.clone()));
        }
        Ok((offsets, super::Rows::from(items.clone()).runs_at(&positions)))
    }
}
