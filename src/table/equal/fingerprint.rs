//! The hashes of a table's rows, which are all that another table needs to compare itself with it.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use deckle_kernels::hash::{Atom, MISSING, Numbering};
use foldhash::{HashMap, HashSet};

use super::{AtomBlocks, number_in_steps};
use crate::array::{DType, empty_list};
use crate::source::pace::Pace;
use crate::table::{Column, Table};
use crate::tree::{Content, Form};
use crate::{Result, limits};

/// Stands first in the text of a fingerprint, which people may store with their steps.
const VERSION: &str = "1";

pub struct Fingerprint {
    pub kinds: Kinds,
    /// For each list of columns that was asked for, the hash of each row.
    pub hashes: Vec<Vec<Atom>>,
}

/// What each compared column holds, such as "lists of text", and a row that shows it. A column of
/// nothing but missing values and empty lists has no such row, and can meet any other.
#[derive(Clone, Default)]
pub struct Kinds(pub Vec<(String, String, Option<u64>)>);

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

/// What a message calls two tables that have no names.
pub const THESE_TWO: [&str; 2] = ["this table", "the other table"];

impl Kinds {
    /// The columns of a table, under the `names` by which they were extracted.
    pub fn of(table: &Table, names: &[String]) -> Kinds {
        let of_column = |(column, name): (&Column, &String)| {
            (name.clone(), kind(&column.array.form().inside(1)), None)
        };
        Kinds(table.columns().iter().zip(names).map(of_column).collect())
    }

    pub fn only(&self, names: &[String]) -> Kinds {
        let names: HashSet<&String> = names.iter().collect();
        Kinds(self.0.iter().filter(|(name, ..)| names.contains(name)).cloned().collect())
    }

    /// Looks for telling rows in a block, which has the atoms of each column.
    pub fn meet(&mut self, block: &[Vec<Atom>], number_of: &dyn Fn(u64) -> u64) {
        let untelling = [MISSING, empty_list()];
        for ((_, _, row), atoms) in self.0.iter_mut().zip(block) {
            let telling = || atoms.iter().position(|atom| !untelling.contains(atom));
            *row = row.or_else(|| telling().map(|position| number_of(position as u64)));
        }
    }

    /// Refuses columns of one name of which no two values could be equal.
    pub fn require_like(&self, other: &Kinds, [here, there]: [&str; 2]) -> Result<()> {
        let theirs: HashMap<&String, _> =
            other.0.iter().filter_map(|(name, kind, row)| Some((name, (kind, (*row)?)))).collect();
        for (name, own, row) in &self.0 {
            let (Some(row), Some(&(other, other_row))) = (row, theirs.get(name)) else { continue };
            ensure!(
                own == other,
                Argument,
                "The column \"{name}\" cannot be compared: it holds {own} in {here} (row {row}), \
                 but {other} in {there} (row {other_row}). Leave it out or, for a text file, set \
                 its type with the option `dtypes` or `dates`."
            );
        }
        Ok(())
    }
}

fn kind(value: &Form) -> String {
    let innermost = match (&value.content, value.dtype()) {
        (Content::Ragged(item), _) => format!("lists of {}", kind(item)),
        (_, None) => "records".into(),
        (_, Some(DType::Str | DType::Bytes)) => "text".into(),
        (_, Some(DType::Datetime(_))) => "times".into(),
        (_, Some(DType::Timedelta(_))) => "durations".into(),
        _ => "numbers".into(),
    };
    "lists of ".repeat(value.shape.len()) + &innermost
}

impl Fingerprint {
    /// The version, the kinds and each list of hashes, the last two in base64, with dots between.
    pub fn spell(&self) -> String {
        let kinds = serde_json::to_vec(&self.kinds.0).expect("text and numbers are JSON");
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
            let kinds = Kinds(serde_json::from_slice(&STANDARD.decode(parts.next()?).ok()?).ok()?);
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
        let names: Vec<&str> = self.kinds.0.iter().map(|(name, ..)| name.as_str()).collect();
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
