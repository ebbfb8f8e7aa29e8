//! Reads a scanned file's columns, cutting only the blocks that hold the wanted rows.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use super::grid::{Grid, Syntax};
use super::scan::Scan;
use crate::Result;
use crate::array::{Runs, Values};
use crate::format::joined;
use crate::recent::Recent;
use crate::source::Source;
use crate::tree::{Array, Lazy};

/// What is kept of recent cuts.
const CUT_BYTES: usize = 24 << 20;
/// How much of the file is held at once.
const STRETCH_BYTES: u64 = 8 << 20;

/// The wanted rows of one block, cut into cells. The next column is likely to want the same.
struct Cut {
    rows: Vec<u32>,
    grid: Grid,
    text: Vec<u8>,
}

struct Table {
    source: Source,
    syntax: Syntax,
    scan: Scan,
    cuts: RefCell<Recent<usize, Cut>>,
}

/// The record array of a scanned file, with a field for each name.
pub fn records(source: Source, syntax: Syntax, mut scan: Scan, names: Vec<String>) -> Array {
    scan.widen(names.len());
    let table = Rc::new(Table { source, syntax, scan, cuts: Recent::new(CUT_BYTES).into() });
    let field = |(position, name): (usize, String)| {
        let form = table.syntax.form(&table.scan.columns[position].shape);
        let text = table.scan.columns[position].bytes / table.scan.rows.max(1);
        let row_bytes = text + 8 * (1 + form.fields().len() as u64);
        let column = Column { table: table.clone(), position, row_bytes };
        (name, Array::new(form.repeated(&[table.scan.rows]), column))
    };
    Array::record(table.scan.rows, names.into_iter().enumerate().map(field).collect())
}

impl Table {
    fn span(&self, block: usize) -> Range<u64> {
        self.scan.index[block].offset..self.scan.index[block + 1].offset
    }

    /// Each block that has some of `rows`, with their positions in it.
    fn plan(&self, rows: &Runs) -> Vec<(usize, Vec<u32>)> {
        let index = &self.scan.index;
        let mut plan: Vec<(usize, Vec<u32>)> = Vec::new();
        let mut block = 0;
        for mut run in rows.ranges().iter().cloned() {
            while !run.is_empty() {
                if plan.is_empty() || index[block + 1].row <= run.start {
                    block += index[block..].partition_point(|mark| mark.row <= run.start) - 1;
                    plan.push((block, Vec::new()));
                }
                let (first, end) = (index[block].row, run.end.min(index[block + 1].row));
                let last = plan.len() - 1;
                plan[last].1.extend((run.start - first) as u32..(end - first) as u32);
                run.start = end;
            }
        }
        plan
    }

    /// A cut for each entry of a plan, with at least its rows.
    fn cuts(&self, plan: &[(usize, Vec<u32>)]) -> Result<Vec<Rc<Cut>>> {
        let index = &self.scan.index;
        let span = |block| self.span(block);
        let mut recent = self.cuts.borrow_mut();
        let known = |(block, rows): &(usize, Vec<u32>)| {
            let has_all = |cut: &Rc<Cut>| {
                cut.rows == *rows || rows.iter().all(|row| cut.rows.binary_search(row).is_ok())
            };
            recent.get(block).filter(has_all)
        };
        let known: Vec<_> = plan.iter().map(known).collect();
        let absent = plan.iter().zip(&known).filter(|(_, cut)| cut.is_none());
        let spans: Runs = absent.map(|((block, _), _)| span(*block)).collect();
        let bytes = self.source.read_ranges(spans.ranges())?;

        let (mut rest, mut grid) = (&bytes[..], Grid::default());
        let cut = |((block, rows), known): (&(usize, Vec<u32>), Option<Rc<Cut>>)| {
            if let Some(cut) = known {
                return Ok(cut);
            }
            let text;
            (text, rest) = rest.split_at((span(*block).end - span(*block).start) as usize);
            let is_sound = grid.split(&self.syntax, text, 0..text.len(), true).is_ok();
            if !is_sound || grid.rows() as u64 != index[block + 1].row - index[*block].row {
                return Err(super::changed());
            }
            let (grid, text) = grid.take(text, rows);
            let memory = grid.memory() + text.capacity() + size_of_val(&rows[..]);
            Ok(recent.insert(*block, Cut { rows: rows.clone(), grid, text }, memory))
        };
        plan.iter().zip(known).map(cut).collect()
    }
}

struct Column {
    table: Rc<Table>,
    position: usize,
    row_bytes: u64,
}

impl Column {
    fn values(&self, plan: &[(usize, Vec<u32>)]) -> Result<Values> {
        let (cuts, mut cells) = (self.table.cuts(plan)?, Vec::new());
        for ((_, wanted), cut) in plan.iter().zip(&cuts) {
            let mut at = 0;
            for &row in wanted {
                while cut.rows[at] < row {
                    at += 1;
                }
                cells.push(cut.grid.cell(&cut.text, at, self.position));
            }
        }
        self.table.syntax.values(&self.table.scan.columns[self.position].shape, &cells)
    }
}

impl Lazy for Column {
    fn read(&self, rows: &Runs) -> Result<Values> {
        let (table, column) = (&self.table, &self.table.scan.columns[self.position]);
        if let Some(kept) = &column.kept {
            return table.syntax.values(&column.shape, &kept.cells(rows));
        }
        let plan = table.plan(rows);
        // The rows of one group may lie all over the file, and are asked for at once.
        let stretch = |(block, _): &(usize, Vec<u32>)| table.span(*block).start / STRETCH_BYTES;
        let stretches = plan.chunk_by(|one, next| stretch(one) == stretch(next));
        // All are tried before any fails, so that a slow source learns of all their bytes at once.
        joined(stretches.map(|plan| self.values(plan)).collect())
    }

    fn row_bytes(&self) -> Option<u64> {
        Some(self.row_bytes)
    }

    fn crossed_bytes(&self) -> u64 {
        let Table { scan, source, .. } = &*self.table;
        match scan.columns[self.position].kept {
            Some(_) => 0,
            // The text as read, its copy in the cuts, and their cells.
            None => 2 * source.size() / scan.rows.max(1) + 4 * scan.columns.len() as u64,
        }
    }
}
