//! The one index rule, for any axis of anything.

use super::{Rows, Runs};
use crate::source::pace::{Pace, STEP_ITEMS, at_once};
use crate::{Error, Result};

/// Positions on one axis. Negative ones count from the end.
#[derive(Clone, Debug, PartialEq)]
pub enum Index {
    /// One position.
    At(i64),
    /// Positions, with their order and repeats kept.
    List(Vec<i64>),
    /// One flag for each position.
    Mask(Vec<bool>),
    /// Python's `start:stop:step`.
    Slice(Slice),
}

/// A slice with Python's rules: open ends, clamping, and any step but zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slice {
    pub start: Option<i64>,
    pub stop: Option<i64>,
    pub step: Option<i64>,
}

impl Index {
    /// Every position.
    pub const ALL: Index = Index::Slice(Slice { start: None, stop: None, step: None });

    /// The positions that this chooses on an axis of `len`.
    pub fn resolve(&self, len: u64) -> Result<Rows> {
        match self {
            Index::At(index) => Ok(Rows::stride(position(*index, len)?, 1, 1)),
            Index::List(indices) => Ok(at_once(Index::positions(indices.clone(), len))?.into()),
            Index::Mask(mask) => {
                let given = mask.len() as u64;
                ensure!(
                    given == len,
                    Index,
                    "The mask has {given} entries, but the axis has {len}."
                );
                Ok((0..len).filter(|&row| mask[row as usize]).collect::<Runs>().into())
            }
            Index::Slice(slice) => slice.resolve(len),
        }
    }

    /// The positions that a list chooses on an axis of `len`, in steps and in the list's own memory.
    pub(crate) async fn positions(indices: Vec<i64>, len: u64) -> Result<Vec<u64>> {
        let mut positions: Vec<u64> = indices.into_iter().map(i64::cast_unsigned).collect();
        let mut pace = Pace::default();
        for piece in positions.chunks_mut(STEP_ITEMS) {
            for entry in &mut *piece {
                *entry = position(entry.cast_signed(), len)?;
            }
            pace.after(piece.len()).await;
        }
        Ok(positions)
    }
}

#[inline(always)]
fn position(index: i64, len: u64) -> Result<u64> {
    let position = if index < 0 { len.wrapping_add_signed(index) } else { index as u64 };
    if position < len { Ok(position) } else { Err(out_of_range(index, len)) }
}

#[cold]
fn out_of_range(index: i64, len: u64) -> Error {
    match len {
        0 => error!(Index, "Index {index} is out of range: the axis is empty."),
        _ => error!(Index, "Index {index} is out of range for length {len}. Use 0 to {}.", len - 1),
    }
}

impl Slice {
    /// The positions that this chooses on an axis of `len`.
    pub fn resolve(&self, len: u64) -> Result<Rows> {
        let step = self.step.unwrap_or(1);
        ensure!(step != 0, Index, "A slice's step cannot be zero.");
        let len = len as i64;
        let (lowest, highest) = if step > 0 { (0, len) } else { (-1, len - 1) };
        let clamp =
            |bound: i64| (if bound < 0 { bound + len } else { bound }).clamp(lowest, highest);
        let (first, last) = if step > 0 { (lowest, highest) } else { (highest, lowest) };
        let (start, stop) = (self.start.map_or(first, clamp), self.stop.map_or(last, clamp));
        let distance = ((stop - start) * step.signum()).max(0) as u64;
        Ok(Rows::stride(start.max(0) as u64, step, distance.div_ceil(step.unsigned_abs())))
    }
}
