//! Chosen positions as runs, which is how every `take` and every read wants them.

use std::ops::Range;

use super::keyed::sorted_keys;
use super::row_set::RowSet;
use crate::limits::product;
use crate::source::pace::{Pace, at_once};

/// Positions in any order, repeats allowed, with consecutive ones merged.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Runs {
    ranges: Vec<Range<u64>>,
    count: u64,
}

impl Runs {
    /// No positions yet, and room for some runs.
    pub(crate) fn with_capacity(runs: usize) -> Runs {
        Runs { ranges: Vec::with_capacity(runs), count: 0 }
    }

    pub(super) fn of_list(positions: &[u64]) -> Runs {
        Runs { ranges: deckle_kernels::runs_of(positions), count: positions.len() as u64 }
    }

    /// Appends a range, joining it to the last one if it follows on.
    #[inline(always)]
    pub fn push(&mut self, range: Range<u64>) {
        if range.is_empty() {
            return;
        }
        self.count = self.count.saturating_add(range.end - range.start);
        match self.ranges.last_mut() {
            Some(last) if last.end == range.start => last.end = range.end,
            _ => self.ranges.push(range),
        }
    }

    /// The number of positions.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The runs, none of them empty.
    pub fn ranges(&self) -> &[Range<u64>] {
        &self.ranges
    }

    /// Each position in turn.
    pub fn positions(&self) -> impl Iterator<Item = u64> + '_ {
        self.ranges.iter().cloned().flatten()
    }

    /// The runs, for slicing something in memory.
    pub(crate) fn slices(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        self.ranges.iter().map(|range| range.start as usize..range.end as usize)
    }

    /// Whether these are exactly the positions `0..len`.
    pub(crate) fn is_all(&self, len: u64) -> bool {
        self.count == len && self.ranges.len() <= 1 && self.end() == len
    }

    /// Whether each position is past the one before.
    pub(crate) fn is_ascending(&self) -> bool {
        self.ranges.is_sorted_by(|before, after| before.end <= after.start)
    }

    /// One past the highest position.
    pub(crate) fn end(&self) -> u64 {
        self.ranges.iter().map(|range| range.end).max().unwrap_or(0)
    }

    /// The [`end`](Runs::end) of ascending positions, without a look at each run.
    pub(crate) fn last_end(&self) -> u64 {
        self.ranges.last().map_or(0, |last| last.end)
    }

    /// The places of these positions when each takes up `width`, counted from `base`.
    pub(crate) fn scaled(&self, width: u64, base: u64) -> Runs {
        let place = |position: u64| product(position, width).saturating_add(base);
        let mut scaled = Runs::with_capacity(self.ranges.len());
        self.ranges.iter().for_each(|range| scaled.push(place(range.start)..place(range.end)));
        scaled
    }

    /// Of ascending positions, those before `border` and the others.
    pub(crate) fn divided_at(&self, border: u64) -> (Runs, Runs) {
        if self.ranges.last().is_none_or(|last| last.end <= border) {
            return (self.clone(), Runs::default());
        }
        let before = self.ranges.iter().map(|range| range.start..range.end.min(border));
        let after = self.ranges.iter().map(|range| range.start.max(border)..range.end);
        (before.collect(), after.collect())
    }

    /// Copies the chosen rows of `items`, which has `width` of them in each row.
    pub(crate) fn gather<T: Copy>(&self, items: &[T], width: usize) -> Vec<T> {
        let mut chosen = Vec::with_capacity(self.count as usize * width);
        for rows in self.slices() {
            chosen.extend_from_slice(&items[rows.start * width..rows.end * width]);
        }
        chosen
    }

    /// These positions in ascending order and each once, and how to get the original order back.
    pub(crate) fn ascending(&self) -> (Runs, Option<Runs>) {
        if self.is_ascending() {
            return (self.clone(), None);
        }
        let (ascending, restore) = at_once(self.clone().sorted(&mut Pace::default()));
        (ascending, Some(restore))
    }

    /// As [`ascending`](Runs::ascending), in steps.
    pub(super) async fn sorted(self, pace: &mut Pace) -> (Runs, Runs) {
        // Rows that were shuffled or grouped are short runs close together, which need no sorting.
        if self.count <= 2 * self.ranges.len() as u64
            && let Some(set) = RowSet::of(&self.positions().collect::<Vec<_>>(), pace).await
        {
            let mut places = self.ranges;
            let len = places.len();
            let mut rank = |piece: Range<usize>| {
                for place in &mut places[piece] {
                    let first = set.rank(place.start) as u64;
                    *place = first..first + (place.end - place.start);
                }
            };
            pace.over(0..len, &mut rank).await;
            return (set.runs(pace).await, Runs::joined(places, self.count));
        }
        let order = sorted_keys(self.ranges.iter().map(|range| range.start), pace).await;
        let (mut distinct, mut places) = (Runs::default(), self.ranges);
        distinct.ranges.reserve_exact(order.len());
        let mut covered = 0;
        let mut merge = |piece: Range<usize>| {
            for entry in &order[piece] {
                let place = &mut places[entry.position as usize];
                let Range { start, end } = *place;
                // What overlaps the runs before is at the end of those taken so far.
                let first = distinct.count - u64::saturating_sub(covered, start);
                *place = first..first + (end - start);
                distinct.push(start.max(covered)..end);
                covered = covered.max(end);
            }
        };
        pace.over(0..order.len(), &mut merge).await;
        (distinct, Runs::joined(places, self.count))
    }

    /// Ranges that are not empty and have `count` positions, joined in place.
    fn joined(mut ranges: Vec<Range<u64>>, count: u64) -> Runs {
        ranges.dedup_by(|next, last| {
            let follows = last.end == next.start;
            last.end = if follows { next.end } else { last.end };
            follows
        });
        Runs { ranges, count }
    }
}

impl From<Range<u64>> for Runs {
    fn from(range: Range<u64>) -> Runs {
        let mut runs = Runs::default();
        runs.push(range);
        runs
    }
}

impl FromIterator<Range<u64>> for Runs {
    fn from_iter<I: IntoIterator<Item = Range<u64>>>(ranges: I) -> Runs {
        let mut runs = Runs::default();
        ranges.into_iter().for_each(|range| runs.push(range));
        runs
    }
}

impl FromIterator<u64> for Runs {
    fn from_iter<I: IntoIterator<Item = u64>>(positions: I) -> Runs {
        positions.into_iter().map(|position| position..position + 1).collect()
    }
}
