//! One column out of the like columns of many shards, end to end.

mod conform;
mod unify;

use std::rc::Rc;

use super::{Array, Bounds, Form, Lazy};
use crate::array::{DType, Runs, Values, by_segment, segment_of};
use crate::{Error, Result, limits};
pub use conform::conform;
use conform::missing;
pub use unify::{Untyped, unify};

/// One step reads from no more shards than this, however small they are.
const STEP_SHARDS: usize = 64;
/// The same for shards of text, which each get this part of a step's bytes.
const STEP_TEXTS: u64 = 8;

/// The files whose rows follow one another in a table.
#[derive(Default)]
pub struct Shards {
    names: Vec<String>,
    /// Each one's first row, and then the count of all.
    starts: Vec<u64>,
}

impl Shards {
    pub fn new(names: Vec<String>, lens: impl Iterator<Item = u64>) -> Result<Shards> {
        let mut starts = vec![0u64];
        for len in lens {
            let end = starts[starts.len() - 1].saturating_add(len);
            ensure!(end <= limits::ROWS, Limit, "The shards claim more than 2^53 rows.");
            starts.push(end);
        }
        Ok(Shards { names, starts })
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The rows of the shard at a position.
    pub fn len_of(&self, shard: usize) -> u64 {
        self.starts[shard + 1] - self.starts[shard]
    }

    pub fn rows(&self) -> u64 {
        self.starts.last().copied().unwrap_or(0)
    }

    /// A column that has, in all of a shard's rows, that shard's one of `values`.
    pub fn constant(self: &Rc<Self>, values: Values) -> Array {
        let shards = self.clone();
        Array::new(Form::of(&values).outline(self.rows()), move |rows: &Runs| {
            let counts = by_segment(rows, &shards.starts).into_iter();
            let repeated =
                |(shard, own): (usize, Runs)| (0..own.count()).map(move |_| shard as u64);
            values.take(&counts.flat_map(repeated).collect())
        })
    }

    /// The column whose values each have the form `value`. It is missing in a shard without a piece.
    pub fn column(self: &Rc<Self>, value: &Form, pieces: Vec<Option<Array>>) -> Array {
        let joined = Joined::new(self, value, pieces);
        Array::new(value.repeated(&[self.rows()]), joined)
    }

    /// Says in which shard an error was met.
    pub fn blame(&self, shard: usize, error: Error) -> Error {
        error.in_named(&self.names[shard])
    }
}

struct Joined {
    shards: Rc<Shards>,
    value: Form,
    pieces: Vec<Option<Array>>,
    row_bytes: u64,
    page_bytes: u64,
    is_uneven: bool,
}

impl Joined {
    fn new(shards: &Rc<Shards>, value: &Form, pieces: Vec<Option<Array>>) -> Joined {
        let most = |of: fn(&Array) -> u64| pieces.iter().flatten().map(of).max().unwrap_or(0);
        Joined {
            shards: shards.clone(),
            value: value.clone(),
            row_bytes: most(Array::row_bytes).max(value.repeated(&[1]).least_row_bytes()),
            page_bytes: most(Array::page_bytes),
            is_uneven: pieces.iter().flatten().any(Array::is_uneven),
            pieces,
        }
    }

    fn cut(&self, rows: &Runs) -> Vec<(usize, Runs)> {
        by_segment(rows, &self.shards.starts)
    }

    /// The rows as values of the form `value`, from what `read` gives of each piece.
    fn gather(
        &self,
        rows: &Runs,
        value: &Form,
        read: &dyn Fn(&Array, &Runs) -> Result<Values>,
    ) -> Result<Values> {
        let of_shard = |(shard, rows): (usize, Runs)| {
            let form = value.repeated(&[rows.count()]);
            let values = match &self.pieces[shard] {
                Some(piece) => read(piece, &rows).and_then(|values| conform(values, &form)),
                None => missing(&form),
            };
            values.map_err(|error| self.shards.blame(shard, error))
        };
        // All are tried before any fails, so that a slow source learns of all their bytes at once.
        Values::joined(self.cut(rows).into_iter().map(of_shard).collect())
    }
}

impl Lazy for Joined {
    fn read(&self, rows: &Runs) -> Result<Values> {
        self.gather(rows, &self.value, &Array::read)
    }

    fn read_columns(&self, rows: &Runs, columns: &Runs) -> Result<Values> {
        let narrow =
            self.value.repeated(&[0]).taken(1, columns.count(), &|| columns.clone()).inside(1);
        self.gather(rows, &narrow, &|piece, rows| match piece.form().shape.len() {
            // It has no value to tell its shape by.
            1 => piece.read(rows),
            _ => piece.take_axis(1, &columns.clone().into())?.read(rows),
        })
    }

    fn row_bytes(&self) -> Option<u64> {
        Some(self.row_bytes)
    }

    fn is_uneven(&self) -> bool {
        self.is_uneven
    }

    fn weigh(&self, rows: &Runs, limit: u64) -> Result<u64> {
        let (mut bytes, mut outcome) = (0u64, Ok(()));
        for (shard, rows) in self.cut(rows) {
            let Some(left) = limit.checked_sub(bytes) else { break };
            let Some(piece) = &self.pieces[shard] else { continue };
            let weighed = piece.weigh(&rows, left).map(|own| bytes = bytes.saturating_add(own));
            outcome = outcome.and(weighed.map_err(|error| self.shards.blame(shard, error)));
        }
        outcome.map(|()| bytes)
    }

    fn page_bytes(&self) -> u64 {
        self.page_bytes
    }

    fn reach(&self, row: u64, mut bytes: u64) -> u64 {
        let Shards { starts, names } = &*self.shards;
        let (first, mut texts) = (segment_of(row, starts), 0);
        let end = first + STEP_SHARDS;
        for (shard, piece) in self.pieces.iter().enumerate().take(end).skip(first) {
            let Some(piece) = piece.as_ref().filter(|piece| piece.len() > 0) else {
                continue;
            };
            let reach = piece.reach(row.saturating_sub(starts[shard]), bytes);
            if reach == u64::MAX {
                continue;
            }
            texts += 1;
            if reach < piece.len() || texts == STEP_TEXTS {
                return starts[shard] + reach.min(piece.len());
            }
            bytes /= if texts == 1 { STEP_TEXTS } else { 1 };
        }
        if end < names.len() || texts > 0 { starts[end.min(names.len())] } else { u64::MAX }
    }

    fn bounds(&self) -> Option<Bounds> {
        let pieces = self.shards.starts.iter().zip(&self.pieces);
        let pieces = pieces.filter_map(|(&start, piece)| Some((start, piece.as_ref()?)));
        Bounds::joined(&mut pieces.filter(|(_, piece)| piece.form().content == self.value.content))
    }

    fn sizes(&self) -> Option<Rc<dyn Lazy>> {
        let sizes = |piece: &Option<Array>| {
            piece
                .as_ref()
                .filter(|piece| piece.form().kind() == self.value.kind())
                .map(Array::sizes)
        };
        let (count, pieces) = (Form::dense(DType::Int64, vec![]), self.pieces.iter().map(sizes));
        Some(Rc::new(Joined::new(&self.shards, &count, pieces.collect())))
    }

    fn items_of(&self, row: u64) -> Option<Rc<dyn Lazy>> {
        let shard = segment_of(row, &self.shards.starts);
        let piece = self.pieces.get(shard)?.as_ref()?;
        let is_as_stored = piece.form().content == self.value.content;
        let own_row = piece.selection().get(row - self.shards.starts[shard]);
        piece.lazy.items_of(own_row).filter(|_| is_as_stored)
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
