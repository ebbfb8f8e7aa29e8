//! Reads a scanned file's columns, cutting only the blocks that hold the wanted rows.

use std::ops::Range;
use std::rc::Rc;

use super::column::Notation;
use super::grid::Grid;
use super::lines::changed;
use super::pass::Body;
use super::scan::{Mark, Scan};
use crate::Result;
use crate::array::{DType, Dense, Runs, Strings, Values};
use crate::budget::{Cache, Share, Shelf};
use crate::tree::{Array, Form, Lazy};

/// A column with no longer cells is taken to have only such, which spares weighing it.
const SHORT_CELL_BYTES: u64 = 32;
/// How many times larger than its JSON a list or a record may be in memory: `0,` takes 8 bytes.
const NESTED_GROWTH: u64 = 4;

/// Blocks, each with the positions of the rows that are wanted of it.
type WantedRows = [(usize, Vec<u32>)];

/// The wanted rows of one block, cut into cells. The next column is likely to want the same.
struct CutBlock {
    rows: Vec<u32>,
    grid: Grid,
    text: Vec<u8>,
}

/// A text that has been scanned.
pub struct Scanned {
    pub body: Body,
    pub notation: Notation,
    pub scan: Scan,
    cuts: Cache<CutBlock>,
}

impl Scanned {
    pub fn new(body: Body, notation: Notation, scan: Scan) -> Rc<Scanned> {
        Rc::new(Scanned { body, notation, scan, cuts: Cache::new(Shelf::Rows) })
    }

    /// The values of the column at a position.
    pub fn column(self: &Rc<Self>, position: usize) -> Array {
        let form = self.scan.columns[position].shape.form(&self.notation);
        let column = ColumnReader {
            table: self.clone(),
            position,
            longest: self.scan.columns[position].profile.longest(),
            fixed_bytes: 8 * (1 + form.fields().len() as u64),
            growth: if form.dtype().is_some() { 1 } else { NESTED_GROWTH },
        };
        Array::new(form.repeated(&[self.scan.rows]), column)
    }

    /// Each row's own bytes.
    pub fn spelled_rows(self: &Rc<Self>) -> Array {
        Array::new(Form::dense(DType::Bytes, vec![self.scan.rows]), SpelledRows(self.clone()))
    }

    /// The row at which cutting on from `row` has taken `bytes`: for the text as read, for its copy
    /// in the cuts, and for their cells.
    fn reach(&self, row: u64, bytes: u64) -> u64 {
        let Scan { index, columns, .. } = &self.scan;
        let (marks, cells) =
            (&index[index.partition_point(|mark| mark.row <= row) - 1..], columns.len() as u64);
        let fits = |mark: &Mark| {
            2 * (mark.offset - marks[0].offset) + 4 * cells * (mark.row - marks[0].row) <= bytes
        };
        marks[(marks.partition_point(fits) - 1).max(1)].row
    }

    /// Reads some rows, with one call of `read` for each stretch of the file.
    fn read(&self, rows: &Runs, read: &dyn Fn(&WantedRows) -> Result<Values>) -> Result<Values> {
        let plan = self.plan(rows);
        // The rows of one group may lie all over the file, and are asked for at once.
        let held = 2 * Share::Block.bytes();
        let stretch = |(block, _): &(usize, Vec<u32>)| self.span(*block).start / held;
        let stretches = plan.chunk_by(|one, next| stretch(one) == stretch(next));
        // All are tried before any fails, so that a slow source learns of all their bytes at once.
        Values::joined(stretches.map(read).collect())
    }

    /// Cuts the block that `bytes` start with, and gives its text.
    fn split<'a>(&self, block: usize, bytes: &mut &'a [u8], grid: &mut Grid) -> Result<&'a [u8]> {
        let (span, index) = (self.span(block), &self.scan.index);
        let text;
        (text, *bytes) = bytes.split_at((span.end - span.start) as usize);
        let is_sound = grid.split(&self.body.syntax, text, 0..text.len(), true).is_ok()
            && grid.rows() as u64 == index[block + 1].row - index[block].row;
        if is_sound { Ok(text) } else { Err(changed()) }
    }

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
    fn cuts(&self, plan: &WantedRows) -> Result<Vec<Rc<CutBlock>>> {
        let known = |(block, rows): &(usize, Vec<u32>)| {
            let has_all = |cut: &Rc<CutBlock>| {
                cut.rows == *rows || rows.iter().all(|row| cut.rows.binary_search(row).is_ok())
            };
            self.cuts.get(*block as u64).filter(has_all)
        };
        let known: Vec<_> = plan.iter().map(known).collect();
        let absent = plan.iter().zip(&known).filter(|(_, cut)| cut.is_none());
        let spans: Runs = absent.map(|((block, _), _)| self.span(*block)).collect();
        let bytes = self.body.source.read_ranges(spans.ranges())?;

        let (mut rest, mut grid) = (&bytes[..], Grid::default());
        let cut = |((block, rows), known): (&(usize, Vec<u32>), Option<Rc<CutBlock>>)| {
            if let Some(cut) = known {
                return Ok(cut);
            }
            let text = self.split(*block, &mut rest, &mut grid)?;
            let (grid, text) = grid.take(text, rows);
            let memory = grid.memory() + text.capacity() + size_of_val(&rows[..]);
            Ok(self.cuts.insert(*block as u64, CutBlock { rows: rows.clone(), grid, text }, memory))
        };
        plan.iter().zip(known).map(cut).collect()
    }
}

struct ColumnReader {
    table: Rc<Scanned>,
    position: usize,
    /// The bytes of the longest cell.
    longest: u64,
    /// What a row costs beside its text.
    fixed_bytes: u64,
    /// The most that a byte of text becomes.
    growth: u64,
}

impl ColumnReader {
    fn values(&self, cells: &[&[u8]]) -> Result<Values> {
        let Scanned { body, notation, scan, .. } = &*self.table;
        body.syntax.values(&scan.columns[self.position].shape, notation, cells)
    }

    fn read_planned(&self, plan: &WantedRows) -> Result<Values> {
        let cuts = self.table.cuts(plan)?;
        let mut cells = Vec::with_capacity(plan.iter().map(|(_, wanted)| wanted.len()).sum());
        for ((_, wanted), cut) in plan.iter().zip(&cuts) {
            let mut at = 0;
            for &row in wanted {
                while cut.rows[at] < row {
                    at += 1;
                }
                cells.push(cut.grid.cell(&cut.text, at, self.position));
            }
        }
        self.values(&cells)
    }
}

impl Lazy for ColumnReader {
    fn read(&self, rows: &Runs) -> Result<Values> {
        match &self.table.scan.columns[self.position].kept {
            Some(kept) => self.values(&kept.cells(rows)),
            None => self.table.read(rows, &|plan| self.read_planned(plan)),
        }
    }

    fn row_bytes(&self) -> Option<u64> {
        Some(self.fixed_bytes + self.growth * self.longest.min(SHORT_CELL_BYTES))
    }

    fn is_uneven(&self) -> bool {
        self.longest > SHORT_CELL_BYTES
    }

    fn weigh(&self, rows: &Runs, _: u64) -> Result<u64> {
        let text = self.table.scan.columns[self.position].profile.weigh(rows);
        Ok(self.fixed_bytes * rows.count() + self.growth * text)
    }

    fn reach(&self, row: u64, bytes: u64) -> u64 {
        match self.table.scan.columns[self.position].kept {
            Some(_) => u64::MAX,
            None => self.table.reach(row, bytes),
        }
    }
}

struct SpelledRows(Rc<Scanned>);

impl Lazy for SpelledRows {
    fn read(&self, rows: &Runs) -> Result<Values> {
        let table = &self.0;
        table.read(rows, &|plan| {
            let spans: Runs = plan.iter().map(|(block, _)| table.span(*block)).collect();
            let bytes = table.body.source.read_ranges(spans.ranges())?;
            let (mut rest, mut grid, mut spelled) =
                (&bytes[..], Grid::default(), Strings::default());
            for (block, wanted) in plan {
                let text = table.split(*block, &mut rest, &mut grid)?;
                wanted
                    .iter()
                    .for_each(|&row| spelled.push(&text[grid.spans()[row as usize].clone()]));
            }
            Ok(Dense::from_binary(spelled).into())
        })
    }

    fn is_uneven(&self) -> bool {
        true
    }

    fn weigh(&self, rows: &Runs, _: u64) -> Result<u64> {
        Ok(8 * rows.count() + self.0.scan.profile.weigh(rows))
    }

    fn reach(&self, row: u64, bytes: u64) -> u64 {
        self.0.reach(row, bytes)
    }
}
