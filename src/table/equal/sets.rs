//! Sets of equal rows within one table.

use std::ops::Range;

use deckle_kernels::hash::{Atom, Numbering};

use super::AtomBlocks;
use crate::array::Offsets;
use crate::source::pace::{Pace, STEP_ITEMS};
use crate::table::Table;
use crate::table::census::Census;
use crate::table::codes::{Codes, note_firsts};
use crate::tree::Array;
use crate::{Result, limits};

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
        let records = self.extract(&self.named_or_all(columns)?)?.asked_records();
        let (ascending, order) = records.in_file_order().await?;
        Ok(Codes::from_firsts(first_equals(&ascending).await?, &order, self.count()).await)
    }
}

/// For each row, the first one that equals it. The hashes that do not fit wait for another pass.
async fn first_equals(records: &Array) -> Result<Vec<u32>> {
    let (mut firsts, mut pass) =
        (vec![0; records.len() as usize], Some(Census::new(records.len())));
    while let Some(mut census) = pass {
        let mut blocks = AtomBlocks::of(records);
        while let Some(block) = blocks.next().await? {
            let rest = &mut firsts[census.elements as usize..];
            note_firsts(&census.add_atoms(&block.whole_hashes(), None), rest);
        }
        pass = census.next_pass();
    }
    Ok(firsts)
}
