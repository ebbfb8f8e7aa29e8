//! A page's levels, indexed so that finding a row, an item or a value costs the same anywhere.
//!
//! A page has a *slot* for each value, and for each missing value or empty list. A slot's
//! definition level counts the nullable fields and the lists on its path that are there, and not
//! empty. Its repetition level is the depth of the list that it continues, or 0 if it starts a row.

use std::ops::Range;

use parquet::schema::types::ColumnDescriptor;

use super::hybrid::{Hybrid, count_from};
use crate::Result;
use crate::format::arrow::damage::damaged;

/// Running counts are kept at every this many slots.
const COUNT_SPACING: usize = 1 << 8;

pub struct Levels {
    pub slots: usize,
    /// Absent outside lists.
    pub repetition: Option<Hybrid<u8>>,
    /// Absent if nothing can be missing.
    pub definition: Option<Hybrid<u8>>,
    /// In a list column, the first slot of each row that has any here, and then `slots`.
    row_starts: Vec<u32>,
    /// Whether the first of those rows started in an earlier page.
    pub continues: bool,
    /// Of the slots that hold a value.
    values: RunningCount,
    /// Of the slots that continue a list inside one of the row's items.
    inner: RunningCount,
}

/// How many levels before any slot are at least `least`.
#[derive(Default)]
struct RunningCount {
    least: u8,
    total: usize,
    /// At each multiple of the spacing. Empty if all of the levels count, or none.
    before: Vec<u32>,
}

impl RunningCount {
    fn new(levels: Option<&Hybrid<u8>>, least: u8, deepest: u8) -> Result<RunningCount> {
        let mut running = RunningCount { least, ..RunningCount::default() };
        let Some(levels) = levels else { return Ok(running) };
        levels.slices(0..levels.count(), &mut |levels| {
            if deepest < u8::MAX && count_from(deepest + 1, levels) > 0 {
                return Err(damaged("a value is nested deeper than its column"));
            }
            for stretch in levels.chunks(COUNT_SPACING).take_while(|_| least <= deepest) {
                running.before.push(running.total as u32);
                running.total += count_from(least, stretch);
            }
            Ok(())
        })?;
        running.before.push(running.total as u32);
        if running.total == 0 || running.total == levels.count() {
            running.before = Vec::new();
        }
        Ok(running)
    }

    #[inline]
    fn before(&self, slot: usize, levels: Option<&Hybrid<u8>>) -> Result<usize> {
        let Some((levels, &before)) = levels.zip(self.before.get(slot / COUNT_SPACING)) else {
            return Ok(slot.min(self.total));
        };
        Ok(before as usize + levels.count_from(self.least, slot - slot % COUNT_SPACING..slot)?)
    }
}

impl Levels {
    /// The levels of a dictionary, or of a leaf that is neither nullable nor nested.
    pub fn flat(slots: usize) -> Levels {
        Levels {
            slots,
            repetition: None,
            definition: None,
            row_starts: Vec::new(),
            continues: false,
            values: RunningCount { total: slots, ..RunningCount::default() },
            inner: RunningCount::default(),
        }
    }

    pub fn new(
        slots: usize,
        repetition: Option<Hybrid<u8>>,
        definition: Option<Hybrid<u8>>,
        descriptor: &ColumnDescriptor,
    ) -> Result<Levels> {
        let mut levels = Levels::flat(slots);
        if definition.is_some() {
            let deepest = descriptor.max_def_level() as u8;
            levels.values = RunningCount::new(definition.as_ref(), deepest, deepest)?;
        }
        if let Some(repetition) = &repetition {
            let deepest = descriptor.max_rep_level() as u8;
            levels.inner = RunningCount::new(Some(repetition), 2, deepest)?;
            levels.find_rows(repetition)?;
        }
        Ok(Levels { repetition, definition, ..levels })
    }

    fn find_rows(&mut self, repetition: &Hybrid<u8>) -> Result<()> {
        let mut passed = 0;
        repetition.slices(0..self.slots, &mut |levels| {
            self.row_starts.extend(memchr::memchr_iter(0, levels).map(|at| (passed + at) as u32));
            passed += levels.len();
            Ok(())
        })?;
        self.continues = self.row_starts.first() != Some(&0);
        if self.continues {
            self.row_starts.insert(0, 0);
        }
        self.row_starts.push(self.slots as u32);
        Ok(())
    }

    /// Whether each slot is a row, and has a value.
    pub fn is_flat(&self) -> bool {
        self.repetition.is_none() && self.values.total == self.slots
    }

    /// The levels of `count` slots of a flat page. `None` if they are still encoded.
    pub fn first(&self, count: usize) -> Option<Levels> {
        let definition = match &self.definition {
            Some(Hybrid::Decoded(levels)) => Some(Hybrid::Decoded(levels[..count].to_vec())),
            Some(Hybrid::Encoded { .. }) => return None,
            None => None,
        };
        Some(Levels { definition, ..Levels::flat(count) })
    }

    /// The number of rows that have any slot here.
    pub fn rows(&self) -> usize {
        self.row_starts.len().checked_sub(1).unwrap_or(self.slots)
    }

    /// The number of values that are not missing.
    pub fn values(&self) -> usize {
        self.values.total
    }

    #[inline]
    pub fn slots_of(&self, rows: Range<usize>) -> Range<usize> {
        let start = |row: usize| self.row_starts.get(row).map_or(row, |&slot| slot as usize);
        start(rows.start)..start(rows.end)
    }

    /// The positions of the values that some slots hold.
    #[inline]
    pub fn values_in(&self, slots: Range<usize>) -> Result<Range<usize>> {
        let before = |slot| self.values.before(slot, self.definition.as_ref());
        Ok(before(slots.start)?..before(slots.end)?)
    }

    /// How many slots before this one start an item of a row. A row without items counts as one.
    #[inline]
    pub fn items_before(&self, slot: usize) -> Result<usize> {
        Ok(slot - self.inner.before(slot, self.repetition.as_ref())?)
    }

    /// The slot that starts an item, as [`items_before`](Levels::items_before) counts them, or
    /// `slots` if there are too few.
    pub fn start_of_item(&self, item: usize) -> Result<usize> {
        let (mut low, mut high) = (0, self.slots);
        while low < high {
            let middle = low.midpoint(high);
            if self.items_before(middle + 1)? <= item {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Ok(low)
    }

    pub fn memory(&self) -> usize {
        let levels = self.repetition.iter().chain(&self.definition).map(Hybrid::memory);
        let counts = self.row_starts.len() + self.values.before.len() + self.inner.before.len();
        levels.sum::<usize>() + counts * size_of::<u32>()
    }
}
