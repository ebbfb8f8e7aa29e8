//! Reading many rows in bounded steps, with progress.

use super::Array;
use crate::array::{Dense, Rows, Runs, Values};
use crate::source::task::{Stage, step};
use crate::{Result, limits};

/// What one step reads.
const BLOCK_BYTES: u64 = 4 << 20;
/// What a scan holds at once when its rows jump about, since each part then crosses the whole file.
const SCATTERED_BYTES: u64 = 48 << 20;
/// How much of the file one step may cross, since what lies between rows may have to be inflated.
const SPAN_BYTES: u64 = 8 << 20;
/// A step takes this many runs however far apart, so that a slow source can fetch them together.
const FEWEST_RUNS: usize = 64;

impl Array {
    /// Consecutive views that are each small enough to [`load`](Array::load). Reports progress.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Array> + '_ {
        self.parts_of(BLOCK_BYTES)
    }

    /// Parts of about `bytes`, unless the rows jump about.
    pub(crate) fn parts_of(&self, bytes: u64) -> impl Iterator<Item = Array> + '_ {
        let bytes =
            if self.is_scattered() { bytes * (SCATTERED_BYTES / BLOCK_BYTES) } else { bytes };
        // Even a row of one byte costs a few words wherever it is selected or computed on.
        let (len, size) = (self.len(), (bytes / self.row_bytes().max(16)).max(1));
        let stage = Stage::begin();
        (0..len.div_ceil(size)).map(move |part| {
            stage.report(part * size, len);
            self.take(&(part * size..len.min((part + 1) * size)).into())
        })
    }

    /// The same rows in the file's order, for work to which the order is nothing.
    pub(crate) fn forward(&self) -> Array {
        let mut forward = self.clone();
        forward.rows = self.rows.forward();
        forward
    }

    /// Reads all rows, crossing the file once.
    pub(crate) async fn load(&self) -> Result<Values> {
        self.check_size(self.len()).map_err(|error| self.blame(error))?;
        let (rows, restore) = self.rows.ascending()?;
        let (total, row_bytes) = (rows.count(), self.row_bytes().max(self.lazy.crossed_bytes()));
        let block_bytes = if self.lazy.is_scattered() { SCATTERED_BYTES } else { BLOCK_BYTES };
        let mut all: Option<Values> = None;
        let mut done = 0;
        let stage = Stage::begin();
        while done < total {
            let block = next_block(&rows, done, row_bytes, block_bytes);
            let values =
                step(|| self.lazy.read(&block)).await.map_err(|error| self.blame(error))?;
            done += block.count();
            let all = match &mut all {
                Some(all) => all.append(&values).map(|()| all)?,
                None => all.insert(with_room(values, total - done)),
            };
            limits::allocation(all.memory() as u64, 1).map_err(|error| self.blame(error))?;
            stage.report(done, total);
        }
        match (all, restore) {
            (None, _) => self.form().empty(),
            (Some(all), None) => Ok(all),
            (Some(all), Some(restore)) => all.take(&restore),
        }
    }

    /// Reads all rows, which have to be rectangular.
    pub(crate) async fn load_dense(&self) -> Result<Dense> {
        self.load().await?.into_dense().map_err(|error| self.blame(error))
    }

    /// Reads all of an array of positions or counts.
    pub(crate) async fn load_u64s(&self) -> Result<Vec<u64>> {
        self.load_dense().await?.to_u64s().map_err(|error| self.corrupt(error))
    }
}

fn next_block(rows: &Rows, done: u64, row_bytes: u64, block_bytes: u64) -> Runs {
    let size = (block_bytes / row_bytes).clamp(1, rows.count() - done);
    let reach = rows.get(done) + SPAN_BYTES / row_bytes;
    let (mut fits, mut too_many) = (size.min(FEWEST_RUNS as u64), size + 1);
    while too_many - fits > 1 {
        let middle = fits.midpoint(too_many);
        if rows.get(done + middle - 1) <= reach {
            fits = middle;
        } else {
            too_many = middle;
        }
    }
    rows.runs_at(&(done..done + fits).into())
}

fn with_room(mut values: Values, more_rows: u64) -> Values {
    if let Values::Dense(dense) = &mut values {
        dense.reserve(more_rows as usize);
    }
    values
}
