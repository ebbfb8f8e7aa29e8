//! All that an audit asks of one table's rows, gathered in one pass.

use deckle_kernels::hash::{Atom, Numbering};

use super::Table;
use super::equal::{AtomBlocks, Kinds};
use crate::array::{Flaw, Runs};
use crate::{Result, limits};

pub(crate) struct Survey {
    pub kinds: Kinds,
    /// Of each row, on the compared columns.
    pub hashes: Vec<Atom>,
    /// The value of each row in each of the columns that were to be kept.
    pub kept: Vec<Numbered>,
    /// For each column, the one value that all its rows have.
    pub constants: Vec<Option<Atom>>,
    pub missing: FlawedRows,
    pub not_finite: FlawedRows,
}

/// A column's values, numbered in order of first appearance.
#[derive(Default)]
pub(crate) struct Numbered {
    pub of_row: Vec<u32>,
    pub values: Numbering,
}

/// The rows in which some columns have a flaw.
#[derive(Default)]
pub(crate) struct FlawedRows {
    /// The position of each such column, and its rows while the columns are few.
    columns: Vec<(usize, Runs)>,
    in_any: Runs,
}

impl Table {
    /// `compared` and `kept` are positions among the columns. The rows must be in the file's order.
    pub(crate) async fn survey(&self, compared: &[usize], kept: &[usize]) -> Result<Survey> {
        limits::allocation(self.count(), size_of::<Atom>() as u64)?;
        let mut survey = Survey {
            kinds: Kinds::of(self, &self.named_or_all(None)?),
            hashes: Vec::with_capacity(self.count() as usize),
            kept: kept.iter().map(|_| Numbered::default()).collect(),
            constants: vec![None; self.columns.len()],
            missing: FlawedRows::default(),
            not_finite: FlawedRows::default(),
        };
        let mut blocks = AtomBlocks::of(&self.records());
        while let Some(block) = blocks.next().await? {
            let done = survey.hashes.len() as u64;
            survey.kinds.meet(&block.atoms, &|row| done + row);
            survey.hashes.append(&mut block.hashes(compared.iter().copied()));
            for (own, &column) in survey.kept.iter_mut().zip(kept) {
                own.of_row.append(&mut own.values.number(&block.atoms[column]));
            }
            for (constant, atoms) in survey.constants.iter_mut().zip(&block.atoms) {
                let first = if done == 0 { Some(atoms[0]) } else { *constant };
                *constant = first.filter(|first| atoms.iter().all(|atom| atom == first));
            }
            for (flaw, rows) in
                [(Flaw::Missing, &mut survey.missing), (Flaw::NotFinite, &mut survey.not_finite)]
            {
                let flags = block.values.iter().map(|values| values.rows_with(flaw));
                rows.add(&flags.collect::<Result<Vec<_>>>()?, done);
            }
        }
        Ok(survey)
    }
}

impl FlawedRows {
    /// A flaw is reported for each column alone, until more columns than this have it.
    pub const MOST_APART: usize = 20;

    /// Takes the flawed rows of each column of a block that begins at a row.
    fn add(&mut self, block: &[Option<Vec<bool>>], first_row: u64) {
        let mut in_any = Vec::new();
        let push = |rows: &mut Runs, flags: &[bool]| {
            let flagged = (first_row..).zip(flags).filter(|(_, flag)| **flag);
            flagged.for_each(|(row, _)| rows.push(row..row + 1));
        };
        for (column, flags) in block.iter().enumerate() {
            let Some(flags) = flags else { continue };
            in_any.resize(flags.len(), false);
            in_any.iter_mut().zip(flags).for_each(|(any, flag)| *any |= flag);
            let at = self.columns.partition_point(|(own, _)| *own < column);
            if self.columns.get(at).is_none_or(|(own, _)| *own != column) {
                self.columns.insert(at, (column, Runs::default()));
            }
            if self.columns.len() <= FlawedRows::MOST_APART {
                push(&mut self.columns[at].1, flags);
            }
        }
        push(&mut self.in_any, &in_any);
    }

    /// Some columns and their flawed rows: each column alone, or all together if they are many.
    pub fn reports(&self) -> Vec<(Vec<usize>, &Runs)> {
        match self.columns.len() {
            ..=FlawedRows::MOST_APART => {
                self.columns.iter().map(|(column, rows)| (vec![*column], rows)).collect()
            }
            _ => vec![(self.columns.iter().map(|(column, _)| *column).collect(), &self.in_any)],
        }
    }

    pub fn has(&self, column: usize) -> bool {
        self.columns.binary_search_by_key(&column, |(own, _)| *own).is_ok()
    }
}
