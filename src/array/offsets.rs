//! The one checked pointer type, under everything ragged.

use std::ops::Range;

use super::Runs;
use crate::Result;
use crate::source::pace::{Pace, at_once};

/// Pointers that start at 0 and never fall. Group `g` owns items `pointers[g]..pointers[g + 1]`.
///
/// ```text
/// pointers  0     2  2        5
/// items     [a b] [] [c d e]
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Offsets(Vec<u64>);

impl Default for Offsets {
    fn default() -> Offsets {
        Offsets(vec![0])
    }
}

impl Offsets {
    /// Checks pointers that came from outside.
    pub fn new(pointers: Vec<u64>) -> Result<Offsets> {
        let Some(&first) = pointers.first() else {
            bail!(Argument, "The pointers are empty. Even a set of no groups has one, which is 0.");
        };
        ensure!(first == 0, Argument, "The pointers must start at 0, not at {first}.");
        Offsets::check_rising(&pointers, 0)?;
        Ok(Offsets(pointers))
    }

    /// Checks a stretch of pointers, the first of which starts group `first_group`.
    pub(crate) fn check_rising(pointers: &[u64], first_group: u64) -> Result<()> {
        match pointers.windows(2).position(|pair| pair[0] > pair[1]) {
            None => Ok(()),
            Some(at) => Err(error!(
                Argument,
                "The pointers fall from {} to {} at group {}. They must never decrease.",
                pointers[at],
                pointers[at + 1],
                first_group + at as u64
            )),
        }
    }

    /// Groups of these sizes.
    pub fn from_sizes(sizes: impl IntoIterator<Item = u64>) -> Offsets {
        let mut offsets = Offsets::default();
        sizes.into_iter().for_each(|size| offsets.push(size));
        offsets
    }

    /// Groups as large as the counts of their numbers, each below `groups`.
    pub(crate) async fn from_owners(group_of_item: &[u32], groups: usize) -> Offsets {
        let mut pointers = vec![0; groups + 1];
        let mut count = |items: Range<usize>| {
            group_of_item[items].iter().for_each(|&group| pointers[group as usize + 1] += 1)
        };
        Pace::default().over(0..group_of_item.len(), &mut count).await;
        (0..groups).for_each(|group| pointers[group + 1] += pointers[group]);
        Offsets(pointers)
    }

    /// Sorts items stably by their group, each below `groups`. Also gives the items' new order.
    pub(crate) fn group(group_of_item: &[u32], groups: usize) -> (Offsets, Vec<u64>) {
        at_once(Offsets::group_in_steps(group_of_item, groups))
    }

    /// As [`group`](Offsets::group).
    pub(crate) async fn group_in_steps(
        group_of_item: &[u32],
        groups: usize,
    ) -> (Offsets, Vec<u64>) {
        let Offsets(mut next) = Offsets::from_owners(group_of_item, groups).await;
        let mut order = vec![0; group_of_item.len()];
        let mut place = |items: Range<usize>| {
            for item in items {
                let next = &mut next[group_of_item[item] as usize];
                order[*next as usize] = item as u64;
                *next += 1;
            }
        };
        Pace::default().over(0..group_of_item.len(), &mut place).await;
        // Each pointer has moved on to its group's end, which is where the next one starts.
        next.copy_within(..groups, 1);
        next[0] = 0;
        (Offsets(next), order)
    }

    /// No groups yet, and room for some.
    pub(crate) fn with_capacity(groups: usize) -> Offsets {
        let mut offsets = Offsets::default();
        offsets.0.reserve_exact(groups);
        offsets
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.0.shrink_to_fit();
    }

    /// Appends a group of `size` items.
    #[inline(always)]
    pub(crate) fn push(&mut self, size: u64) {
        self.0.push(self.items().saturating_add(size));
    }

    /// The pointers, for a kernel that adds to them. It must add none that falls.
    pub(crate) fn pointers_mut(&mut self) -> &mut Vec<u64> {
        &mut self.0
    }

    pub(crate) fn append(&mut self, other: &Offsets) {
        let base = self.items();
        self.0.extend(other.0[1..].iter().map(|pointer| base + pointer));
    }

    /// One more than there are groups.
    pub fn pointers(&self) -> &[u64] {
        &self.0
    }

    /// The number of groups.
    pub fn groups(&self) -> usize {
        self.0.len() - 1
    }

    /// The number of items.
    #[inline(always)]
    pub fn items(&self) -> u64 {
        self.0[self.0.len() - 1]
    }

    /// The items of one group.
    #[inline]
    pub(crate) fn span(&self, group: usize) -> Range<usize> {
        self.0[group] as usize..self.0[group + 1] as usize
    }

    /// The items of each group.
    pub(crate) fn spans(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        self.0.windows(2).map(|pair| pair[0] as usize..pair[1] as usize)
    }

    /// The item count of each group.
    pub fn sizes(&self) -> impl Iterator<Item = u64> + '_ {
        self.0.windows(2).map(|pair| pair[1] - pair[0])
    }

    /// The group that owns an item.
    pub(crate) fn owner(&self, item: u64) -> usize {
        self.0.partition_point(|&pointer| pointer <= item) - 1
    }

    /// The group of each item.
    pub fn owners(&self) -> impl Iterator<Item = u64> + '_ {
        (0..).zip(self.sizes()).flat_map(|(group, size)| std::iter::repeat_n(group, size as usize))
    }

    /// The chosen groups, restarted at 0, and the items that they own.
    pub(crate) fn take(&self, groups: &Runs) -> (Offsets, Runs) {
        let mut offsets = Offsets::with_capacity(groups.count() as usize);
        let mut items = Runs::default();
        for run in groups.slices() {
            let (base, first) = (offsets.items(), self.0[run.start]);
            offsets.0.extend(self.0[run.start + 1..=run.end].iter().map(|end| end - first + base));
            items.push(first..self.0[run.end]);
        }
        (offsets, items)
    }
}
