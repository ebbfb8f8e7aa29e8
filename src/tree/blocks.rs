//! Reading an array's rows in turn, as many in each step as their real bytes allow.

use super::Array;
use crate::array::{Runs, Values};
use crate::budget::Share;
use crate::source::task::{Stage, is_interrupted, step};
use crate::{Result, limits};

/// Even a row of one byte costs a few words wherever it is selected or computed on.
pub(super) const LEAST_ROW_BYTES: u64 = 16;
/// How much of the file one step may cross, in blocks, since what lies between its rows may have
/// to be inflated.
const CROSSED_BLOCKS: u64 = 2;
/// A step takes this many runs however far apart, so that a slow source can fetch them together.
const FEWEST_RUNS: u64 = 64;
/// It takes only this many if each may have to decode a page of a megabyte or more.
const FEWEST_PAGED_RUNS: u64 = 12;
/// How many times longer or shorter one try at a block may be than the one before.
const FACTOR: u64 = 4;

/// What is left to read of an array.
pub(super) struct Blocks {
    array: Array,
    /// Where its rows are in the file, if they only go forward.
    guide: Option<Array>,
    pub done: u64,
    /// What the next rows are expected to cost each.
    pub row_bytes: u64,
    least_row_bytes: u64,
}

impl Blocks {
    /// No row is taken to cost less than `least_row_bytes`.
    pub fn new(array: Array, least_row_bytes: u64) -> Blocks {
        let guide = Some(array.guide()).filter(|guide| !guide.is_scattered());
        let row_bytes = array.row_bytes().max(least_row_bytes);
        Blocks { array, guide, done: 0, row_bytes, least_row_bytes }
    }

    pub fn left(&self) -> u64 {
        self.array.len() - self.done
    }

    /// The next rows, joined until they have about `bytes`. There must be some left.
    pub async fn part(&mut self, bytes: u64) -> Result<Values> {
        let (expected, block) =
            (self.left().min(bytes / self.row_bytes), bytes.min(Share::Block.bytes()));
        let (mut part, mut used) = self.read(block).await?;
        if self.left() > 0 && used <= bytes / 2 {
            make_room(&mut part, expected);
        }
        while self.left() > 0 && used.saturating_add(self.row_bytes.max(block / 4)) <= bytes {
            let (more, weight) = self.read(block.min(bytes - used)).await?;
            part.append(&more)?;
            used = used.saturating_add(weight);
        }
        Ok(part)
    }

    /// All the rows, of which there must be some, in blocks of `bytes`. Reports progress.
    pub async fn all(mut self, bytes: impl Fn() -> u64) -> Result<Values> {
        let (stage, len) = (Stage::begin(), self.array.len());
        let (mut all, _) = self.read(bytes()).await?;
        make_room(&mut all, len);
        loop {
            limits::allocation(all.memory() as u64, 1).map_err(|error| self.array.blame(error))?;
            stage.report(self.done, len);
            if self.left() == 0 {
                return Ok(all);
            }
            all.append(&self.read(bytes()).await?.0)?;
        }
    }

    /// A view of as many of the next rows as fit in `bytes`, but at least one. Nothing is read.
    pub async fn skip(&mut self, bytes: u64) -> Result<Array> {
        let (count, weight) = step(|| self.fit(self.reachable(bytes), bytes)).await?;
        let view = self.array.take(&self.rows(count).into());
        self.advance(count, weight);
        Ok(view)
    }

    /// In one step, as many rows as fit in `bytes` but at least one, and what they weigh.
    async fn read(&mut self, bytes: u64) -> Result<(Values, u64)> {
        let (most, mut fitted) = (self.reachable(bytes), None);
        let read = || {
            // Weighing shares the read's step, and so the bytes that a slow source has supplied.
            let (count, weight) = fitted.map_or_else(|| self.fit(most, bytes), Ok)?;
            fitted = fitted.or((!is_interrupted()).then_some((count, weight)));
            let is_long = weight > bytes && self.is_next_long()?;
            Ok(((!is_long).then(|| self.array.read(&self.rows(count))).transpose()?, count, weight))
        };
        let (values, count, weight) = step(read).await?;
        let values = match values {
            Some(values) => values,
            None => self.array.load_divided(self.done).await?,
        };
        self.advance(count, weight);
        Ok((values, weight.max(count * self.least_row_bytes)))
    }

    fn advance(&mut self, count: u64, weight: u64) {
        self.done += count;
        if self.array.is_uneven() {
            // With a margin, the next block seldom has to be weighed twice.
            let expected = weight.div_ceil(count).saturating_mul(9) / 8;
            self.row_bytes = expected.max(self.row_bytes / FACTOR).max(self.least_row_bytes);
        }
    }

    /// Whether the next row is better read in several steps.
    fn is_next_long(&self) -> Result<bool> {
        let most = FACTOR * Share::Block.bytes();
        Ok(self.array.is_divisible(self.done) && self.array.weigh(&self.rows(1), most)? > most)
    }

    fn rows(&self, count: u64) -> Runs {
        (self.done..self.done + count).into()
    }

    /// How many of the next `count` rows really fit in `bytes`, and what they weigh.
    fn fit(&self, mut count: u64, bytes: u64) -> Result<(u64, u64)> {
        loop {
            let weight = self.array.weigh(&self.rows(count), bytes)?;
            if weight <= bytes || count == 1 {
                return Ok((count, weight));
            }
            let share = (bytes as f64 / weight as f64 * 0.875).max(1.0 / FACTOR as f64);
            count = ((count as f64 * share) as u64).max(1);
        }
    }

    /// How many rows are expected to fit in `bytes`, without crossing too much of the file.
    fn reachable(&self, bytes: u64) -> u64 {
        let count = (bytes / self.row_bytes).clamp(1, self.left());
        let Some(Array { lazy, rows, .. }) = &self.guide else { return count };
        let (first, block) = (rows.get(self.done), Share::Block.bytes());
        let count = count.min(lazy.reach(first, block).saturating_sub(first).max(1));
        let crossed = CROSSED_BLOCKS * block;
        let reach = lazy.reach(first, crossed).min(first + crossed / self.row_bytes);
        let within = rows.position_of(reach.saturating_add(1)).saturating_sub(self.done);
        let fewest = (crossed / lazy.page_bytes().max(1)).clamp(FEWEST_PAGED_RUNS, FEWEST_RUNS);
        count.min(within.max(fewest))
    }
}

/// Lets values grow to `rows` without being moved.
fn make_room(values: &mut Values, rows: u64) {
    if let Values::Dense(dense) = values {
        dense.reserve((rows as usize).saturating_sub(dense.rows()));
    }
}
