//! Columns that a question has scanned stay decoded, so that the next one need not read the file.
//!
//! Every read takes what rows it can from there. Only the scans of questions add to it, since an
//! export or a result is seldom asked for twice.

mod matrix;

use std::any::Any;
use std::rc::Rc;

use super::{Array, Content, Lazy};
use crate::Result;
use crate::array::{DType, Runs, Values, by_segment};
use crate::budget::{Moment, Piece, Pile, PileOf};
use crate::source::task::is_interrupted;
use matrix::PackedRows;

/// A shorter column is read again as quickly as it is found.
const FEWEST_ROWS: u64 = if cfg!(test) { 2 } else { 1 << 14 };
/// More columns of a sparse matrix than this are not looked up one by one.
const MOST_SPARSE_COLUMNS: u64 = 64;
/// The parts of a reader that are not single columns of it.
const WHOLE_ROWS: u64 = u64::MAX;
const PACKED_ROWS: u64 = u64::MAX - 1;

impl Array {
    /// The same array, whose scans keep what they decode.
    pub(crate) fn retaining(mut self) -> Array {
        // Nobody could ask again for the rows of a reader that was made for this one question.
        let is_shared = Rc::strong_count(&self.lazy) > 1;
        self.keeping = Keeping::of(&self).filter(|keeping| is_shared && !keeping.is_sparse);
        self
    }

    pub(super) fn retained(&self) -> Retained<'_> {
        Retained { pile: PileOf { reader: &self.lazy, part: WHOLE_ROWS }, keeping: self.keeping }
    }
}

/// What a scan needs to know to keep its rows.
#[derive(Clone, Copy)]
pub(super) struct Keeping {
    dtype: DType,
    is_sparse: bool,
    rows: u64,
    asked: Moment,
}

impl Keeping {
    /// Whether strings are text or bytes, and which categories there are, may depend on the rows
    /// that are read together. So neither bytes nor categories are kept.
    pub fn of(array: &Array) -> Option<Keeping> {
        let (dtype, is_sparse) = match array.form().content {
            Content::Dense(dtype) if dtype != DType::Bytes => (dtype, false),
            Content::Sparse(dtype) => (dtype, true),
            _ => return None,
        };
        let rows = array.len();
        let pays = rows >= FEWEST_ROWS && !array.lazy.is_in_memory() && !array.lazy.is_scattered();
        pays.then(|| Keeping { dtype, is_sparse, rows, asked: Moment::now() })
    }

    /// Some columns of a matrix, as [`Lazy::read_columns`] gives them.
    pub fn read_columns(
        self,
        matrix: &Rc<dyn Lazy>,
        rows: &Runs,
        columns: &Runs,
    ) -> Result<Values> {
        let retained =
            |part| Retained { pile: PileOf { reader: matrix, part }, keeping: Some(self) };
        match (self.is_sparse, columns.count()) {
            (true, 1..=MOST_SPARSE_COLUMNS) => retained(PACKED_ROWS).read_sparse(rows, columns),
            (false, 1) => retained(columns.ranges()[0].start)
                .read_dense(rows, &|rows| matrix.read_columns(rows, columns)),
            _ => matrix.read_columns(rows, columns),
        }
    }
}

/// A reader, behind what is kept of it.
pub(super) struct Retained<'a> {
    pile: PileOf<'a, dyn Lazy>,
    keeping: Option<Keeping>,
}

impl Retained<'_> {
    /// What `of_piece` makes of each piece's share of some rows, and the rows that are not kept.
    fn kept<T: Any, R>(
        &self,
        rows: &Runs,
        of_piece: &dyn Fn(&T, &Runs) -> R,
    ) -> Option<(Vec<R>, Runs)> {
        self.pile.with(|pile: &Pile| {
            let (kept, rest) = rows.divided_at(pile.rows());
            let pieces = by_segment(&kept, pile.starts()).into_iter();
            (pieces.map(|(at, own)| of_piece(pile.piece(at), &own)).collect(), rest)
        })
    }

    /// The kept rows from `of_piece`, and then the others from `of_file`.
    fn joined<T: Any>(
        &self,
        rows: &Runs,
        of_piece: &dyn Fn(&T, &Runs) -> Result<Values>,
        of_file: &dyn Fn(&Runs) -> Result<Values>,
    ) -> Result<Values> {
        let Some((mut parts, rest)) = self.kept(rows, of_piece) else { return of_file(rows) };
        parts.extend((rest.count() > 0).then(|| of_file(&rest)));
        Values::joined(parts)
    }

    /// Keeps the rows that were just read, if they are next in the pile. `piece` has `bytes`.
    fn keep(&self, rows: &Runs, bytes: usize, piece: &dyn Fn() -> Box<dyn Any>) {
        let (Some(keeping), [rows]) = (self.keeping, rows.ranges()) else { return };
        if !is_interrupted() && self.pile.may_take(rows, bytes as u64, keeping.rows) {
            let piece = Piece { rows: rows.clone(), value: piece(), bytes: bytes as u64 };
            self.pile.add(piece, keeping.asked);
        }
    }

    fn read_dense(&self, rows: &Runs, read: &dyn Fn(&Runs) -> Result<Values>) -> Result<Values> {
        let of_file = |rows: &Runs| {
            let mut values = read(rows)?;
            if let (Values::Dense(dense), Some(keeping)) = (&mut values, self.keeping)
                && dense.dtype() == keeping.dtype
            {
                dense.shrink_to_fit();
                self.keep(rows, values.memory(), &|| Box::new(values.clone()));
            }
            Ok(values)
        };
        self.joined(rows, &|piece: &Values, rows| piece.take(rows), &of_file)
    }

    fn read_sparse(&self, rows: &Runs, columns: &Runs) -> Result<Values> {
        let of_file = |rows: &Runs| match self.pile.reader.read(rows)? {
            Values::Sparse(matrix) => {
                let packed = Rc::new(PackedRows::of(matrix)?);
                self.keep(rows, packed.memory(), &|| Box::new(packed.clone()));
                packed.columns(&(0..rows.count()).into(), columns)
            }
            other => other.take_axis(1, columns),
        };
        self.joined(rows, &|piece: &Rc<PackedRows>, rows| piece.columns(rows, columns), &of_file)
    }
}

impl Lazy for Retained<'_> {
    fn read(&self, rows: &Runs) -> Result<Values> {
        self.read_dense(rows, &|rows| self.pile.reader.read(rows))
    }

    fn weigh(&self, rows: &Runs, limit: u64) -> Result<u64> {
        let Some((weights, rest)) = self.kept(rows, &Values::weigh) else {
            return self.pile.reader.weigh(rows, limit);
        };
        let kept: u64 = weights.iter().sum();
        match limit.checked_sub(kept).filter(|_| rest.count() > 0) {
            Some(left) => Ok(kept.saturating_add(self.pile.reader.weigh(&rest, left)?)),
            None => Ok(kept),
        }
    }

    /// Kept rows cross none of the file.
    fn reach(&self, row: u64, bytes: u64) -> u64 {
        self.pile.reader.reach(row, bytes).max(self.pile.with(Pile::rows).unwrap_or(0))
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
