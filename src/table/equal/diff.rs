//! What changed from one table to another, of which only a fingerprint is at hand.

use std::ops::Range;

use deckle_kernels::hash::{Atom, Numbering};

use super::kinds::THESE_TWO;
use super::{Fingerprint, number_in_steps};
use crate::Result;
use crate::array::Offsets;
use crate::source::pace::{Pace, STEP_ITEMS};
use crate::table::Table;

/// Ascending positions, but for `before`.
#[derive(Default)]
pub struct RowChanges {
    /// In the other table.
    pub added: Vec<u64>,
    pub removed: Vec<u64>,
    /// In the other table.
    pub changed: Vec<u64>,
    /// The row of this table that has the key of each of `changed`.
    pub before: Vec<u64>,
}

impl Table {
    /// What another table needs for [`row_changes`](Table::row_changes).
    pub(crate) async fn diff_fingerprint_as_other(
        &self,
        columns: &[String],
        key: &[String],
    ) -> Result<Fingerprint> {
        self.require_as_other(key)?;
        self.diff_fingerprint(columns, key, THESE_TWO[1]).await
    }

    /// The hashes of whole rows and, if there is a key, then those of the keys, no two of which may
    /// be equal. `whose` names the table in that error.
    async fn diff_fingerprint(
        &self,
        columns: &[String],
        key: &[String],
        whose: &str,
    ) -> Result<Fingerprint> {
        let fingerprint = self.fingerprint(&diff_lists(columns, key)?).await?;
        let Some(keys) = fingerprint.hashes.get(1) else { return Ok(fingerprint) };
        let numbers = number_in_steps(&mut Numbering::default(), keys).await;
        let Some((again, &first)) = (0..).zip(&numbers).find(|(row, number)| *row != **number)
        else {
            return Ok(fingerprint);
        };
        let mut cells = Vec::new();
        for name in key {
            cells.push(format!("{} in \"{name}\"", self.describe_cell(name, first.into()).await?));
        }
        bail!(
            Argument,
            "A key must not repeat, but the rows {} and {} of {whose} both have {}.",
            self.row_number(first.into()).await?,
            self.row_number(again.into()).await?,
            cells.join(" and ")
        )
    }

    /// Pairs rows by their keys. Without a key, a row's first copy is paired with its first copy in
    /// the other table, its second with the second, and so on.
    pub(crate) async fn row_changes(
        &self,
        other: &Fingerprint,
        columns: &[String],
        key: &[String],
    ) -> Result<RowChanges> {
        other.require(&diff_lists(columns, key)?, None)?;
        let own = self.diff_fingerprint(columns, key, THESE_TWO[0]).await?;
        own.kinds.require_like(&other.kinds, THESE_TWO)?;
        let keys = own.hashes.len() - 1;

        let mut numbering = Numbering::default();
        let numbers = number_in_steps(&mut numbering, &own.hashes[keys]).await;
        let (sets, members) = Offsets::group_in_steps(&numbers, numbering.atoms().len()).await;
        let (mut paired, mut is_paired) = (vec![0u32; sets.groups()], vec![false; numbers.len()]);
        let (mut changes, mut pace) = (RowChanges::default(), Pace::default());
        for (start, piece) in (0..).step_by(STEP_ITEMS).zip(other.hashes[keys].chunks(STEP_ITEMS)) {
            for (row, set) in (start..).zip(numbering.find(piece)) {
                let unpaired =
                    |set: u32| sets.span(set as usize).nth(paired[set as usize] as usize);
                let Some((set, member)) = set.zip(set.and_then(unpaired)) else {
                    changes.added.push(row);
                    continue;
                };
                let before = members[member];
                paired[set as usize] += 1;
                is_paired[before as usize] = true;
                if own.hashes[0][before as usize] != other.hashes[0][row as usize] {
                    changes.changed.push(row);
                    changes.before.push(before);
                }
            }
            pace.after(piece.len()).await;
        }
        let mut remove = |rows: Range<usize>| {
            changes.removed.extend(rows.filter(|&row| !is_paired[row]).map(|row| row as u64))
        };
        pace.over(0..is_paired.len(), &mut remove).await;
        Ok(changes)
    }

    /// The hashes of each of some columns alone.
    pub(crate) async fn cell_fingerprint(&self, columns: &[String]) -> Result<Fingerprint> {
        self.fingerprint(&each_alone(columns)).await
    }

    /// For each of some columns, the positions at which its cell is not that of the other table.
    pub(crate) async fn changed_cells(
        &self,
        other: &Fingerprint,
        columns: &[String],
    ) -> Result<Vec<Vec<u64>>> {
        other.require(&each_alone(columns), Some(self.count()))?;
        let own = self.cell_fingerprint(columns).await?;
        let differing = |(own, other): (&Vec<Atom>, &Vec<Atom>)| {
            (0..self.count()).filter(|&row| own[row as usize] != other[row as usize]).collect()
        };
        Ok(own.hashes.iter().zip(&other.hashes).map(differing).collect())
    }
}

fn diff_lists(columns: &[String], key: &[String]) -> Result<Vec<Vec<String>>> {
    ensure!(!columns.is_empty(), Argument, "The two tables have no column in common.");
    Ok([columns, key].into_iter().filter(|list| !list.is_empty()).map(<[_]>::to_vec).collect())
}

fn each_alone(columns: &[String]) -> Vec<Vec<String>> {
    columns.iter().map(|name| vec![name.clone()]).collect()
}
