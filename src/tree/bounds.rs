//! What a file states of a column's values without their being read.

use std::ops::Range;

use super::Array;
use crate::array::Dense;

/// Stretches of rows, each with two values between which all of its own lie, but for missing ones.
pub struct Bounds {
    pub rows: Vec<Range<u64>>,
    pub least: Dense,
    pub greatest: Dense,
}

impl Bounds {
    /// Those of some arrays of one dtype, each of which starts at a row of a longer one.
    pub(super) fn joined(parts: &mut dyn Iterator<Item = (u64, &Array)>) -> Option<Bounds> {
        let mut all: Option<Bounds> = None;
        for (start, part) in parts {
            let Some(mut own) = part.bounds() else { continue };
            own.rows.iter_mut().for_each(|rows| *rows = start + rows.start..start + rows.end);
            match &mut all {
                None => all = Some(own),
                Some(all) => {
                    all.rows.append(&mut own.rows);
                    all.least.append(&own.least).and(all.greatest.append(&own.greatest)).ok()?;
                }
            }
        }
        all
    }
}

impl Array {
    /// The reader's [`bounds`](super::Lazy::bounds), unless this is a selection of its rows.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        let bounds = self.rows.is_all(self.len()).then(|| self.lazy.bounds())??;
        bounds.rows.last().is_some_and(|last| last.end <= self.len()).then_some(bounds)
    }
}
