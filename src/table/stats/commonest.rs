//! The commonest values of a column, and how many different ones it has.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use crate::Result;
use crate::array::{Dense, Object, Values};
use crate::budget::Share;
use crate::table::census::{Census, Counted, Equality};
use crate::tree::{Array, Content};

/// How many of the commonest values are given.
const TOP: usize = 256;
/// Past this many different values, counting them takes long and says little.
const DISTINCT: u64 = 1 << 20;
/// What a kept value costs beside its text.
const KEPT_OVERHEAD: usize = 64;

/// The commonest values with their counts, and the number of different values.
pub type Top = (Vec<(Object, u64)>, u64);

/// Counts text or categories.
pub struct Counter {
    /// `None` once there are too many values.
    census: Option<Census>,
    /// The first different values, by where each first stands. Any others are read again.
    kept: HashMap<u64, Object>,
    kept_room: usize,
}

impl Counter {
    pub fn new(rows: u64) -> Counter {
        let kept_room = Share::Block.bytes() as usize;
        Counter { census: Some(Census::counting(rows)), kept: HashMap::default(), kept_room }
    }

    pub fn add(&mut self, values: &Values) -> Result<()> {
        let Some(census) = &mut self.census else { return Ok(()) };
        let (start, met) = (census.elements, census.met);
        let found = census.add(values)?;
        if census.met > DISTINCT {
            self.census = None;
        } else if census.met > met && self.kept_room > 0 {
            self.keep(values, start, &found);
        }
        Ok(())
    }

    fn keep(&mut self, values: &Values, start: u64, found: &[Equality]) {
        let (dense, positions): (_, Vec<_>) = match values {
            Values::Categorical(values) => (values.categories(), values.positions().collect()),
            Values::Dense(dense) => (dense, (0..found.len()).map(Some).collect()),
            _ => return,
        };
        for ((element, found), position) in (start..).zip(found).zip(positions) {
            let Some(at) = position.filter(|_| *found == Equality::Like(element)) else { continue };
            let bytes = KEPT_OVERHEAD + dense.strings().map_or(0, |all| all.get(at).len());
            self.kept_room = self.kept_room.saturating_sub(bytes);
            if self.kept_room == 0 {
                return;
            }
            self.kept.insert(element, dense.element(at));
        }
    }

    /// `array` holds the values that were added, for what one pass could not tell.
    pub async fn finish(mut self, array: &Array) -> Result<Option<Top>> {
        let Some(mut census) = self.census else { return Ok(None) };
        let mut ranking = Ranking::default();
        loop {
            census.seen().for_each(|seen| ranking.add(seen));
            let Some(next) = census.next_pass() else { break };
            census = next;
            let mut parts = array.parts();
            while let Some(part) = parts.next().await? {
                census.add(&innermost(part))?;
                if ranking.distinct + census.met > DISTINCT {
                    return Ok(None);
                }
            }
        }
        let (top, distinct) = ranking.finish();
        let firsts = top.iter().map(|seen| seen.first);
        let absent: Vec<u64> = firsts.filter(|first| !self.kept.contains_key(first)).collect();
        if !absent.is_empty() {
            self.kept.extend(absent.iter().copied().zip(elements(array, &absent).await?));
        }
        let valued = |seen: &Counted| Some((self.kept.remove(&seen.first)?, seen.count));
        Ok(Some((top.iter().filter_map(valued).collect(), distinct)))
    }
}

/// The commonest of some different values, given each one's count.
pub fn of_counts(values: &Dense, counts: &[u64]) -> Top {
    let mut ranking = Ranking::default();
    (0..).zip(counts).for_each(|(first, &count)| ranking.add(Counted { first, count }));
    let (top, distinct) = ranking.finish();
    (top.iter().map(|seen| (values.element(seen.first as usize), seen.count)).collect(), distinct)
}

/// The items of ragged values, at any depth.
pub fn innermost(mut values: Values) -> Values {
    while let Values::Ragged(ragged) = values {
        values = ragged.into_items();
    }
    values
}

/// The elements of these numbers, counted through all axes and items.
async fn elements(array: &Array, numbers: &[u64]) -> Result<Vec<Object>> {
    let mut array = array.clone();
    while let Content::Ragged(_) = array.form().content {
        array = array.flatten().await?.1;
    }
    let width = array.form().width();
    let mut rows: Vec<u64> = numbers.iter().map(|number| number / width).collect();
    rows.sort_unstable();
    rows.dedup();
    let dense = array.take(&rows.clone().into()).load_dense().await?;
    let element = |number: &u64| {
        let row = rows.partition_point(|&row| row < number / width) as u64;
        dense.element((row * width + number % width) as usize)
    };
    Ok(numbers.iter().map(element).collect())
}

/// Of equally common values, the one that comes first wins.
#[derive(Default)]
struct Ranking {
    /// The weakest is on top.
    best: BinaryHeap<(Reverse<u64>, u64)>,
    distinct: u64,
}

impl Ranking {
    fn add(&mut self, Counted { first, count }: Counted) {
        self.distinct += 1;
        let rank = (Reverse(count), first);
        if self.best.len() < TOP {
            self.best.push(rank);
        } else if let Some(mut weakest) = self.best.peek_mut().filter(|weakest| rank < **weakest) {
            *weakest = rank;
        }
    }

    fn finish(self) -> (Vec<Counted>, u64) {
        let best = self.best.into_sorted_vec().into_iter();
        (best.map(|(Reverse(count), first)| Counted { first, count }).collect(), self.distinct)
    }
}
