//! The hashes of a table's rows, which are all that another table needs to compare itself with it.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use deckle_kernels::hash::{Atom, Numbering};
use foldhash::HashMap;

use super::kinds::{Kinds, THESE_TWO};
use super::{AtomBlocks, number_in_steps};
use crate::source::pace::Pace;
use crate::table::Table;
use crate::{Result, limits};

/// Stands first in the text of a fingerprint, which people may store with their steps.
const VERSION: &str = "1";

pub struct Fingerprint {
    pub kinds: Kinds,
    /// For each list of columns that was asked for, the hash of each row.
    pub hashes: Vec<Vec<Atom>>,
}

impl Table {
    /// Hashes the rows on each of several lists of columns, in one pass.
    pub(crate) async fn fingerprint(&self, lists: &[Vec<String>]) -> Result<Fingerprint> {
        limits::allocation(self.count(), (lists.len() * size_of::<Atom>()) as u64)?;
        let (mut names, mut known) = (Vec::new(), HashMap::default());
        let mut position = |name: &String| {
            *known.entry(name.clone()).or_insert_with(|| {
                names.push(name.clone());
                names.len() - 1
            })
        };
        let lists: Vec<Vec<usize>> =
            lists.iter().map(|list| list.iter().map(&mut position).collect()).collect();
        let compared = self.extract(&names)?;
        let (ascending, order) = compared.asked_records().in_file_order().await?;

        let room = || Vec::with_capacity(ascending.len() as usize);
        let mut hashes: Vec<Vec<Atom>> = lists.iter().map(|_| room()).collect();
        let (mut kinds, mut blocks, mut done) =
            (Kinds::of(&compared, &names), AtomBlocks::of(&ascending), 0);
        while let Some(block) = blocks.next().await? {
            for (hashes, list) in hashes.iter_mut().zip(&lists) {
                hashes.append(&mut block.hashes(list.iter().copied()));
            }
            kinds.meet(&block.atoms, &|row| order.rows.get(done + row));
            done += block.rows as u64;
        }
        for hashes in hashes.iter_mut().filter(|_| !order.is_same()) {
            let mut chosen = Vec::with_capacity(self.count() as usize);
            let mut restore =
                |rows: Range<usize>| chosen.extend(rows.map(|row| hashes[order.place(row)]));
            Pace::default().over(0..self.count() as usize, &mut restore).await;
            *hashes = chosen;
        }
        Ok(Fingerprint { kinds, hashes })
    }

    /// What another table needs for [`among`](Table::among).
    pub(crate) async fn fingerprint_as_other(&self, columns: &[String]) -> Result<Fingerprint> {
        self.require_as_other(columns)?;
        self.fingerprint(&[self.named_or_all(Some(columns))?]).await
    }

    /// Fails, as the table that another is compared with, unless it has these columns.
    pub(super) fn require_as_other(&self, columns: &[String]) -> Result<()> {
        let lacking = columns.iter().find_map(|name| self.resolve(name).err());
        lacking.map_or(Ok(()), |error| Err(error!(NotFound, "In the other table: {error}")))
    }

    /// The rows that are in one of some other tables or, unless `is_within`, those that are in none.
    pub(crate) async fn among(
        &self,
        others: &[Fingerprint],
        columns: &[String],
        is_within: bool,
    ) -> Result<Table> {
        let mut known = Numbering::default();
        for other in others {
            other.require(&[columns.to_vec()], None)?;
            number_in_steps(&mut known, &other.hashes[0]).await;
        }
        let compared = self.extract(columns)?;
        let (ascending, order) = compared.asked_records().in_file_order().await?;
        let mut is_kept = Vec::with_capacity(limits::allocation(ascending.len(), 1)?);
        let (mut kinds, mut blocks) = (Kinds::of(&compared, columns), AtomBlocks::of(&ascending));
        while let Some(block) = blocks.next().await? {
            kinds.meet(&block.atoms, &|row| order.rows.get(is_kept.len() as u64 + row));
            others.iter().try_for_each(|other| kinds.require_like(&other.kinds, THESE_TWO))?;
            let found = known.find(&block.whole_hashes());
            is_kept.extend(found.iter().map(|number| number.is_some() == is_within));
        }
        self.take_flagged(&is_kept, &order).await
    }
}

impl Fingerprint {
    /// The version, the kinds and each list of hashes, the last two in base64, with dots between.
    pub fn spell(&self) -> String {
        let kinds = serde_json::to_vec(&self.kinds).expect("text and numbers are JSON");
        let mut text = format!("{VERSION}.{}", STANDARD.encode(kinds));
        for hashes in &self.hashes {
            text.push('.');
            // Three hashes make whole letters.
            for piece in hashes.chunks(3 << 10) {
                let bytes: Vec<[u8; 16]> = piece.iter().map(|hash| hash.to_le_bytes()).collect();
                STANDARD.encode_string(bytes.as_flattened(), &mut text);
            }
        }
        text
    }

    pub fn parse(text: &str) -> Result<Fingerprint> {
        let parsed = || {
            let mut parts = text.strip_prefix(VERSION)?.strip_prefix('.')?.split('.');
            let kinds = serde_json::from_slice(&STANDARD.decode(parts.next()?).ok()?).ok()?;
            let hashes = |part: &str| match STANDARD.decode(part).ok()?.as_chunks() {
                (hashes, []) => Some(hashes.iter().copied().map(Atom::from_le_bytes).collect()),
                _ => None,
            };
            Some(Fingerprint { kinds, hashes: parts.map(hashes).collect::<Option<_>>()? })
        };
        parsed().ok_or_else(|| error!(Argument, "The other table's hashes are damaged."))
    }

    /// Refuses hashes that were made of other columns than these or, given `rows`, of other rows.
    pub(super) fn require(&self, lists: &[Vec<String>], rows: Option<u64>) -> Result<()> {
        let names = self.kinds.names();
        let rows = rows.or(self.hashes.first().map(|hashes| hashes.len() as u64));
        let has_rows = |hashes: &Vec<Atom>| Some(hashes.len() as u64) == rows;
        ensure!(
            self.hashes.len() == lists.len()
                && self.hashes.iter().all(has_rows)
                && (lists.len() > 1 || lists.iter().all(|only| *only == names)),
            Argument,
            "The other table's hashes are of other columns: {}. Name just those, in that order.",
            names.join(", ")
        );
        Ok(())
    }
}
