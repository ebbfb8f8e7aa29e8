//! Sets of equal rows within one table.

use std::ops::Range;

use deckle_kernels::hash::{Atom, Numbering};

use super::AtomBlocks;
use crate::array::Offsets;
use crate::budget::Share;
use crate::source::pace::{Pace, STEP_ITEMS};
use crate::table::Table;
use crate::table::codes::Codes;
use crate::tree::Array;
use crate::{Result, limits};

/// What one different row costs: its hash, where it first stands, and its share of the slots.
const SET_BYTES: u64 = 28;
/// Hashes fall into this many shards, of which a pass takes as many as it has room for.
const SHARDS: u64 = 1 << 16;

/// Rows that have an equal, each set together, in order of first appearance.
pub struct EqualRows {
    pub positions: Vec<u64>,
    /// Divides the positions into their sets.
    pub sets: Offsets,
}

impl EqualRows {
    /// From the number of each row's set, counted in order of first appearance, and their count.
    pub async fn of(set_of_row: &[u32], count: usize) -> EqualRows {
        let (sets, order) = Offsets::group_in_steps(set_of_row, count).await;
        EqualRows { positions: order, sets }.retain(&|set| set.len() > 1).await
    }

    /// The sets for whose positions a test holds.
    pub async fn retain(&self, keeps: &dyn Fn(&[u64]) -> bool) -> EqualRows {
        let (mut positions, mut sets) = (Vec::new(), Offsets::default());
        let mut keep = |numbers: Range<usize>| {
            let members = numbers.map(|number| &self.positions[self.sets.span(number)]);
            for set in members.filter(|set| keeps(set)) {
                positions.extend(set);
                sets.push(set.len() as u64);
            }
        };
        Pace::default().over(0..self.sets.groups(), &mut keep).await;
        EqualRows { positions, sets }
    }
}

/// The number of each of many atoms.
pub async fn number_in_steps(numbering: &mut Numbering, atoms: &[Atom]) -> Vec<u32> {
    let (mut numbers, mut pace) = (Vec::with_capacity(atoms.len()), Pace::default());
    for piece in atoms.chunks(STEP_ITEMS) {
        numbers.append(&mut numbering.number(piece));
        pace.after(piece.len()).await;
    }
    numbers
}

impl Table {
    /// The first row of each set of equal rows.
    pub(crate) async fn distinct(&self, columns: Option<&[String]>) -> Result<Table> {
        let sets = self.sets(columns).await?;
        let mut firsts = Vec::with_capacity(sets.labels);
        let mut keep = |rows: Range<usize>| {
            for row in rows {
                if sets.of_row[row] as usize == firsts.len() {
                    firsts.push(row as u64);
                }
            }
        };
        Pace::default().over(0..sets.of_row.len(), &mut keep).await;
        Ok(if firsts.len() == sets.of_row.len() {
            self.clone()
        } else {
            self.take_listed(firsts).await
        })
    }

    /// Every row that has an equal, each set together.
    pub(crate) async fn duplicates(&self, columns: Option<&[String]>) -> Result<Table> {
        let sets = self.sets(columns).await?;
        Ok(self.take_listed(EqualRows::of(&sets.of_row, sets.labels).await.positions).await)
    }

    async fn sets(&self, columns: Option<&[String]>) -> Result<Codes> {
        limits::allocation(self.count(), 16)?;
        let records = self.extract(&self.named_or_all(columns)?)?.records();
        let (ascending, order) = records.in_file_order().await?;
        Ok(Codes::from_firsts(first_equals(&ascending).await?, &order, self.count()).await)
    }
}

/// For each row, the first one that equals it. The hashes that do not fit wait for another pass.
async fn first_equals(records: &Array) -> Result<Vec<u32>> {
    let lease = Share::Work.lease(records.len().max(1) * SET_BYTES);
    let room = (lease.bytes() / SET_BYTES).max(1) as usize;
    let (mut firsts, mut shards) = (vec![0; records.len() as usize], 0..SHARDS);
    while !shards.is_empty() {
        let mut pass = Pass { shards, numbering: Numbering::default(), firsts: Vec::new() };
        let (mut blocks, mut done) = (AtomBlocks::of(records), 0);
        while let Some(block) = blocks.next().await? {
            pass.add(&block.whole_hashes(), done, &mut firsts);
            done += block.rows;
            if pass.firsts.len() > room {
                // The rows so far tell how many different ones there will be.
                let expected = pass.firsts.len() as u64 * records.len() / done as u64;
                pass.shed(room as f64 / expected as f64);
            } else if pass.firsts.len() > room / 4 {
                pass.numbering.reserve(firsts.len().min(room + room / 8));
            }
        }
        shards = pass.shards.end..SHARDS;
    }
    Ok(firsts)
}

/// One pass over the rows, for the hashes of some shards.
struct Pass {
    shards: Range<u64>,
    numbering: Numbering,
    /// The row at which each numbered hash first stands.
    firsts: Vec<u32>,
}

impl Pass {
    fn add(&mut self, hashes: &[Atom], first_row: usize, first_of_row: &mut [u32]) {
        let is_own = |(_, hash): &(usize, Atom)| self.shards.contains(&shard_of(*hash));
        let (rows, own): (Vec<usize>, Vec<Atom>) =
            (first_row..).zip(hashes.iter().copied()).filter(is_own).unzip();
        for (row, number) in rows.into_iter().zip(self.numbering.number(&own)) {
            if number as usize == self.firsts.len() {
                self.firsts.push(row as u32);
            }
            first_of_row[row] = self.firsts[number as usize];
        }
    }

    /// Keeps a little under this share of the shards, but at least one.
    fn shed(&mut self, share: f64) {
        let kept = ((self.shards.end - self.shards.start) as f64 * share * 0.97) as u64;
        self.shards.end = self.shards.start + kept.max(1);
        let keeps = |hash: Atom| shard_of(hash) < self.shards.end;
        let mut hashes = self.numbering.atoms().iter();
        self.firsts.retain(|_| hashes.next().copied().is_some_and(keeps));
        self.numbering.retain(&keeps);
    }
}

/// Slots are chosen by the low bits, and so shards by the high ones.
fn shard_of(hash: Atom) -> u64 {
    Numbering::spread(hash) >> (64 - SHARDS.ilog2())
}
