//! The one pass over a text file: it checks every row, types the columns and builds the row index.

use super::encoding::check_utf8;
use super::grid::{Grid, Syntax};
use super::kept::Kept;
use super::shape::Shape;
use super::{count_lines, excerpt};
use crate::array::sort_by_key;
use crate::source::Source;
use crate::source::task::{Stage, step};
use crate::{Error, Result, limits};

/// Only the first columns may be kept: the bound is checked once a step, and many could outrun it.
const KEPT_COLUMNS: usize = 64;

/// How much is taken at once. Tests shrink these, so that small files cross every border.
#[derive(Clone, Copy)]
pub struct Sizes {
    /// What one step reads.
    pub step: u64,
    /// The text between two entries of the row index.
    pub block: usize,
    /// What may be kept of the narrowest columns.
    pub kept: u64,
}

impl Default for Sizes {
    fn default() -> Sizes {
        Sizes { step: 2 << 20, block: 8 << 10, kept: 48 << 20 }
    }
}

/// Where a block of rows starts.
#[derive(Clone, Copy)]
pub struct Mark {
    pub row: u64,
    pub offset: u64,
}

pub struct Column {
    pub shape: Shape,
    /// The text of all its cells.
    pub bytes: u64,
    pub kept: Option<Kept>,
}

/// All that is known of a file after the pass.
#[derive(Default)]
pub struct Scan {
    pub columns: Vec<Column>,
    /// Each block's start, and then the last one's end.
    pub index: Vec<Mark>,
    pub rows: u64,
}

impl Scan {
    /// Scans all that follows `above`, the text before the first row.
    pub async fn run(source: &Source, syntax: &Syntax, above: &[u8], sizes: Sizes) -> Result<Scan> {
        check_utf8(above, 1)?;
        let (start, mut line) = (above.len() as u64, 1 + count_lines(above));
        let (mut scan, mut grid) = (Scan::default(), Grid::default());
        // The first `held` bytes of `text` are those at `offset`.
        let (mut text, mut held, mut offset) = (Vec::new(), 0, start);
        let stage = Stage::begin();
        loop {
            ensure!(
                (held as u64) < limits::ROW_BYTES,
                Limit,
                "The row on line {line} is longer than the limit of {} MiB. It may open a quote that is never closed: `{}`.",
                limits::ROW_BYTES >> 20,
                excerpt(&text)
            );
            // A row that outgrows a step is cut again from its start, so the steps double.
            let left = source.size() - offset - held as u64;
            let more = left.min(sizes.step.max(held as u64));
            let (len, is_last) = (held + more as usize, more == left);
            text.resize(text.len().max(len), 0);
            step(|| source.read_into(offset + held as u64, &mut text[held..len])).await?;

            let mut done = 0;
            loop {
                let split = grid.split(syntax, &text[..len], done..done + sizes.block, is_last);
                let end = split.map_err(|(at, error)| locate(&text[..len], at, line, &error))?;
                if end == done {
                    break;
                }
                scan.add(syntax, &grid, &text, offset + done as u64);
                done = end;
            }
            check_utf8(&text[..done], line)?;
            line += count_lines(&text[..done]);
            offset += done as u64;
            scan.trim(offset - start, source.size() - start, sizes);
            scan.columns
                .iter_mut()
                .flat_map(|column| &mut column.kept)
                .for_each(|kept| kept.seal(scan.rows));
            stage.report(offset, source.size());
            if is_last {
                scan.index.push(Mark { row: scan.rows, offset });
                scan.columns
                    .iter_mut()
                    .for_each(|column| column.kept = column.kept.take().map(Kept::finish));
                return Ok(scan);
            }
            text.copy_within(done..len, 0);
            held = len - done;
        }
    }

    /// Takes in the rows of one block.
    fn add(&mut self, syntax: &Syntax, grid: &Grid, text: &[u8], offset: u64) {
        if grid.rows() > 0 {
            self.index.push(Mark { row: self.rows, offset });
        }
        for row in 0..grid.rows() {
            for cell in grid.row(row) {
                if cell.column as usize >= self.columns.len() {
                    self.widen(cell.column as usize + 1);
                }
                let column = &mut self.columns[cell.column as usize];
                syntax.note(&mut column.shape, cell.of(text));
                column.bytes += cell.span().len() as u64;
                if let Some(kept) = &mut column.kept {
                    kept.push(self.rows, text, cell.span());
                }
            }
            self.rows += 1;
        }
    }

    /// Adds empty columns, up to `count`.
    pub fn widen(&mut self, count: usize) {
        for position in self.columns.len()..count {
            let kept = (position < KEPT_COLUMNS).then(Kept::default);
            self.columns.push(Column { shape: Shape::default(), bytes: 0, kept });
        }
    }

    /// Lets go of the widest columns, until the rest would fit if the file went on as it began.
    fn trim(&mut self, done: u64, total: u64, sizes: Sizes) {
        let room = (sizes.kept as f64 * done as f64 / total as f64) as u64;
        let mut kept: Vec<_> =
            self.columns.iter_mut().filter(|column| column.kept.is_some()).collect();
        sort_by_key(&mut kept, |column| column.bytes);
        let mut used = 0;
        for column in kept {
            used += column.bytes + Kept::CELL_BYTES * self.rows;
            if used > room {
                column.kept = None;
            }
        }
    }
}

/// Gives a fault its line. Bytes in another encoding explain it better, if there are any before it.
fn locate(text: &[u8], at: usize, first_line: u64, fault: &Error) -> Error {
    let before = &text[..at];
    let line = first_line + count_lines(before);
    check_utf8(before, first_line).err().unwrap_or_else(|| {
        Error::new(fault.code(), format_args!("Line {line} {}", fault.message()))
    })
}
