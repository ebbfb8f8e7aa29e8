//! A selection of rows, kept compactly and looked up by position.

use std::ops::Range;
use std::rc::Rc;

use super::keyed::sorted_keys;
use super::row_set::RowSet;
use super::{Keyed, Runs};
use crate::source::pace::Pace;
use crate::{Result, limits};

/// Source rows in a chosen order. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Rows(Positions);

#[derive(Clone, Debug)]
enum Positions {
    /// A slice, which takes no memory however many rows it has.
    Stride {
        start: u64,
        step: i64,
        len: u64,
    },
    List(Rc<Vec<u64>>),
    /// Long runs, each beside the number of rows up to its end.
    Runs(Rc<Vec<(Range<u64>, u64)>>),
}

impl Rows {
    /// The rows `0..len`.
    pub fn all(len: u64) -> Rows {
        Rows::stride(0, 1, len)
    }

    pub(crate) fn stride(start: u64, step: i64, len: u64) -> Rows {
        Rows(Positions::Stride { start, step: if len > 1 { step } else { 1 }, len })
    }

    /// The number of rows.
    pub fn count(&self) -> u64 {
        match &self.0 {
            Positions::Stride { len, .. } => *len,
            Positions::List(rows) => rows.len() as u64,
            Positions::Runs(runs) => runs.last().map_or(0, |(_, through)| *through),
        }
    }

    /// The source row at a position below [`count`](Rows::count).
    pub(crate) fn get(&self, position: u64) -> u64 {
        match &self.0 {
            Positions::Stride { start, step, .. } => {
                start.wrapping_add_signed(position as i64 * step)
            }
            Positions::List(rows) => rows[position as usize],
            Positions::Runs(runs) => {
                let (run, through) =
                    &runs[runs.partition_point(|(_, through)| *through <= position)];
                run.end - (through - position)
            }
        }
    }

    /// How many of these rows, which go forward, are before a source row.
    pub(crate) fn position_of(&self, row: u64) -> u64 {
        let (mut before, mut most) = (0, self.count());
        while before < most {
            let middle = before.midpoint(most);
            if self.get(middle) < row {
                before = middle + 1;
            } else {
                most = middle;
            }
        }
        before
    }

    /// Each source row in turn.
    pub fn iter(&self) -> impl Iterator<Item = u64> + '_ {
        (0..self.count()).map(|position| self.get(position))
    }

    /// The source rows as a list, if that fits in memory.
    pub fn to_vec(&self) -> Result<Vec<u64>> {
        limits::allocation(self.count(), 8)?;
        Ok(self.iter().collect())
    }

    /// All the source rows, as runs.
    pub fn runs(&self) -> Runs {
        self.runs_at(&(0..self.count()).into())
    }

    /// The source rows at some positions.
    pub(crate) fn runs_at(&self, positions: &Runs) -> Runs {
        if let (Some(rows), [only]) = (self.as_list(), positions.ranges()) {
            return Runs::of_list(&rows[only.start as usize..only.end as usize]);
        }
        if matches!(self.0, Positions::Stride { start: 0, step: 1, .. }) {
            return positions.clone();
        }
        let mut chosen = Runs::default();
        for Range { mut start, end } in positions.ranges().iter().cloned() {
            match &self.0 {
                Positions::Stride { start: first, step: 1, .. } => {
                    chosen.push(first + start..first + end)
                }
                Positions::Runs(runs) => {
                    let first = runs.partition_point(|(_, through)| *through <= start);
                    for (run, through) in &runs[first..] {
                        let stop = end.min(*through);
                        chosen.push(run.end - (through - start)..run.end - (through - stop));
                        start = stop;
                        if start == end {
                            break;
                        }
                    }
                }
                _ => (start..end).map(|at| self.get(at)).for_each(|row| chosen.push(row..row + 1)),
            }
        }
        chosen
    }

    /// A selection from this selection.
    pub(crate) fn take(&self, positions: &Rows) -> Rows {
        match (&self.0, &positions.0) {
            (Positions::Stride { start: 0, step: 1, .. }, _) => positions.clone(),
            _ if positions.is_all(self.count()) => self.clone(),
            _ if positions.count() == 0 => Rows::all(0),
            (Positions::Stride { step: outer, .. }, Positions::Stride { start, step, len }) => {
                Rows::stride(self.get(*start), outer * step, *len)
            }
            (Positions::List(_), _) | (_, Positions::List(_)) => {
                positions.iter().map(|position| self.get(position)).collect::<Vec<_>>().into()
            }
            _ => self.runs_at(&positions.runs()).into(),
        }
    }

    /// The source rows at some positions, in steps and in the same list.
    pub(crate) async fn take_listed(&self, mut positions: Vec<u64>) -> Rows {
        if !matches!(self.0, Positions::Stride { start: 0, step: 1, .. }) {
            let len = positions.len();
            let mut look_up = |piece: Range<usize>| {
                positions[piece].iter_mut().for_each(|position| *position = self.get(*position))
            };
            Pace::default().over(0..len, &mut look_up).await;
        }
        positions.into()
    }

    pub(super) fn as_list(&self) -> Option<&[u64]> {
        match &self.0 {
            Positions::List(rows) => Some(rows),
            _ => None,
        }
    }

    /// A bound on the number of [`runs`](Rows::runs).
    pub(crate) fn most_runs(&self) -> u64 {
        match &self.0 {
            Positions::Stride { step: 1, .. } => 1,
            Positions::Runs(runs) => runs.len() as u64,
            _ => self.count(),
        }
    }

    /// Whether each row is past the one before.
    pub(crate) fn is_ascending(&self) -> bool {
        match &self.0 {
            Positions::Stride { step, .. } => *step > 0,
            Positions::List(rows) => rows.is_sorted_by(|before, after| before < after),
            Positions::Runs(runs) => {
                runs.is_sorted_by(|before, after| before.0.end <= after.0.start)
            }
        }
    }

    /// Whether the rows are evenly spaced by the way that they were chosen.
    pub(crate) fn is_slice(&self) -> bool {
        matches!(self.0, Positions::Stride { .. })
    }

    /// Whether both were made as one selection, which is quicker to tell than being equal.
    pub(crate) fn is(&self, other: &Rows) -> bool {
        match (&self.0, &other.0) {
            (Positions::List(own), Positions::List(theirs)) => Rc::ptr_eq(own, theirs),
            (Positions::Runs(own), Positions::Runs(theirs)) => Rc::ptr_eq(own, theirs),
            _ => false,
        }
    }

    /// Whether these are exactly the rows `0..len`.
    pub(crate) fn is_all(&self, len: u64) -> bool {
        matches!(self.0, Positions::Stride { start: 0, step: 1, len: own } if own == len)
    }

    /// Whether reading these rows in order never has to go back in the file.
    pub(crate) fn is_forward(&self) -> bool {
        match &self.0 {
            Positions::Stride { step, .. } => *step > 0,
            Positions::List(rows) => rows.is_sorted(),
            Positions::Runs(runs) => {
                runs.is_sorted_by(|before, after| before.0.start <= after.0.start)
            }
        }
    }

    /// The same rows, repeats included, in the file's order.
    pub(crate) async fn forward(&self) -> Rows {
        let pace = &mut Pace::default();
        match &self.0 {
            _ if self.is_forward() => self.clone(),
            Positions::Stride { step, len, .. } => Rows::stride(self.get(len - 1), -step, *len),
            Positions::List(rows) => match RowSet::of(rows, pace).await {
                Some(set) if set.count() == rows.len() => set.runs(pace).await.into(),
                _ => {
                    let sorted = sorted_keys(rows.iter().copied(), pace).await;
                    sorted.iter().map(|entry| entry.key).collect::<Vec<_>>().into()
                }
            },
            Positions::Runs(runs) => {
                let sorted = sorted_keys(runs.iter().map(|(run, _)| run.start), pace).await;
                let run = |entry: &Keyed| runs[entry.position as usize].0.clone();
                sorted.iter().map(run).collect::<Runs>().into()
            }
        }
    }
}

impl From<Vec<u64>> for Rows {
    fn from(rows: Vec<u64>) -> Rows {
        Rows(Positions::List(Rc::new(rows)))
    }
}

impl From<Range<u64>> for Rows {
    fn from(range: Range<u64>) -> Rows {
        Rows::stride(range.start, 1, range.end.saturating_sub(range.start))
    }
}

impl From<Runs> for Rows {
    fn from(runs: Runs) -> Rows {
        match runs.ranges() {
            [only] => only.clone().into(),
            // A run takes three times the memory of a listed row.
            short if runs.count() <= 3 * short.len() as u64 => {
                runs.positions().collect::<Vec<_>>().into()
            }
            long => {
                let mut through = 0;
                let counted = long.iter().map(|run| {
                    through += run.end - run.start;
                    (run.clone(), through)
                });
                Rows(Positions::Runs(Rc::new(counted.collect())))
            }
        }
    }
}
