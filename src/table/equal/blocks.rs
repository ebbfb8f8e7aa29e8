//! Some columns, a block at a time, with an atom for each cell.

use deckle_kernels::hash::{self, Atom};

use crate::Result;
use crate::array::Values;
use crate::tree::{Array, Parts};

/// Narrow cells grow as atoms, so their blocks are up to so many times smaller.
const MOST_PARTS_PER_BLOCK: u64 = 4;

pub struct AtomBlocks(Parts);

pub struct AtomBlock {
    pub rows: usize,
    pub values: Vec<Values>,
    /// One list for each column.
    pub atoms: Vec<Vec<Atom>>,
}

impl AtomBlocks {
    pub fn of(records: &Array) -> AtomBlocks {
        let atom_bytes = (records.form().fields().len() * size_of::<Atom>()) as u64;
        let growth = atom_bytes / records.row_bytes().max(1);
        AtomBlocks(records.parts().smaller(growth.min(MOST_PARTS_PER_BLOCK)))
    }

    pub async fn next(&mut self) -> Result<Option<AtomBlock>> {
        let Some(part) = self.0.next().await? else { return Ok(None) };
        let rows = part.rows();
        let Values::Record(record) = part else { unreachable!("columns are read as a record") };
        let values: Vec<Values> = record.into_fields().into_iter().map(|field| field.1).collect();
        let atoms = values.iter().map(Values::atoms).collect::<Result<_>>()?;
        Ok(Some(AtomBlock { rows, values, atoms }))
    }
}

impl AtomBlock {
    /// The hash of each row, on the columns at some positions.
    pub fn hashes(&self, columns: impl IntoIterator<Item = usize>) -> Vec<Atom> {
        let cells: Vec<&[Atom]> = columns.into_iter().map(|at| &self.atoms[at][..]).collect();
        hash::of_rows(&cells, self.rows)
    }

    pub fn whole_hashes(&self) -> Vec<Atom> {
        self.hashes(0..self.atoms.len())
    }
}
