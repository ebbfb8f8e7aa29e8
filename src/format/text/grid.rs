//! Rows cut into cells, whichever syntax they are in.

use std::ops::Range;

use super::delimited::Delimited;
use super::json::Json;
use super::shape::Shape;
use crate::array::{Values, append_run};
use crate::tree::Form;
use crate::{Error, Result};

/// Where a cell is in its text, quotes and escapes included.
#[derive(Clone, Copy)]
pub struct Cell {
    pub column: u32,
    start: u32,
    end: u32,
}

impl Cell {
    #[inline(always)]
    pub fn new(column: usize, span: Range<usize>) -> Cell {
        Cell { column: column as u32, start: span.start as u32, end: span.end as u32 }
    }

    #[inline(always)]
    pub fn of(self, text: &[u8]) -> &[u8] {
        &text[self.span()]
    }

    #[inline(always)]
    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Why a row could not be cut.
pub enum Stop {
    /// The text ends within it.
    Ended,
    /// A fault at a position. Its sentence lacks a subject, which will be the line.
    Bad(usize, Error),
}

/// What a stretch of text turned out to be, and where the next starts.
pub enum Line {
    Row(usize),
    Blank(usize),
}

pub enum Syntax {
    Delimited(Delimited),
    Json(Json),
}

impl Syntax {
    #[inline(always)]
    pub fn note(&self, shape: &mut Shape, cell: &[u8]) {
        match self {
            Syntax::Delimited(delimited) => delimited.note(&mut shape.seen, cell),
            Syntax::Json(_) => shape.note(cell),
        }
    }

    pub fn form(&self, shape: &Shape) -> Form {
        match self {
            Syntax::Delimited(delimited) => {
                Form::dense(shape.seen.dtype(delimited.decimal), vec![])
            }
            Syntax::Json(_) => shape.form(),
        }
    }

    /// A column's values. An absent cell is an empty one.
    pub fn values(&self, shape: &Shape, cells: &[&[u8]]) -> Result<Values> {
        match self {
            Syntax::Delimited(delimited) => Ok(delimited.values(shape.seen, cells)?.into()),
            Syntax::Json(_) => shape.values(cells),
        }
    }
}

/// The cells of some rows. A row may lack any column, and have the others in any order.
#[derive(Clone, Default)]
pub struct Grid {
    cells: Vec<Cell>,
    /// For each row, the number of cells up to its end.
    ends: Vec<u32>,
}

impl Grid {
    /// Cuts the rows that start in `starts`, and gives the position after the last whole one.
    pub fn split(
        &mut self,
        syntax: &Syntax,
        text: &[u8],
        starts: Range<usize>,
        is_last: bool,
    ) -> std::result::Result<usize, (usize, Error)> {
        self.cells.clear();
        self.ends.clear();
        let mut at = starts.start;
        while at < starts.end.min(text.len()) {
            let before = self.cells.len();
            let line = match syntax {
                Syntax::Delimited(delimited) => delimited.row(text, at, is_last, &mut self.cells),
                Syntax::Json(json) => json.row(text, at, is_last, &mut self.cells),
            };
            match line {
                Ok(Line::Row(next)) => {
                    self.ends.push(self.cells.len() as u32);
                    at = next;
                }
                Ok(Line::Blank(next)) => {
                    self.cells.truncate(before);
                    at = next;
                }
                Err(Stop::Ended) => {
                    self.cells.truncate(before);
                    break;
                }
                Err(Stop::Bad(at, error)) => return Err((at, error)),
            }
        }
        Ok(at)
    }

    pub fn rows(&self) -> usize {
        self.ends.len()
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Cell] {
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.cells[start as usize..self.ends[row] as usize]
    }

    /// The text of one cell, which is empty if the row lacks it.
    #[inline(always)]
    pub fn cell<'a>(&self, text: &'a [u8], row: usize, column: usize) -> &'a [u8] {
        let cells = self.row(row);
        let is_wanted = |cell: &&Cell| cell.column as usize == column;
        let found = cells.get(column).filter(is_wanted).or_else(|| cells.iter().find(is_wanted));
        found.map_or(&[], |cell| cell.of(text))
    }

    /// A copy of some rows, over a text that holds nothing else.
    pub fn take(&self, text: &[u8], rows: &[u32]) -> (Grid, Vec<u8>) {
        if rows.len() == self.rows() {
            return (self.clone(), text.to_vec());
        }
        let share = |whole: usize| whole / self.rows() * rows.len();
        let mut own = Vec::with_capacity(share(text.len()));
        let mut taken = Grid {
            cells: Vec::with_capacity(share(self.cells.len())),
            ends: Vec::with_capacity(rows.len()),
        };
        for &row in rows {
            for cell in self.row(row as usize) {
                let start = own.len();
                append_run(&mut own, text, cell.span());
                taken.cells.push(Cell::new(cell.column as usize, start..own.len()));
            }
            taken.ends.push(taken.cells.len() as u32);
        }
        (taken, own)
    }

    pub fn memory(&self) -> usize {
        size_of::<Cell>() * self.cells.capacity() + size_of::<u32>() * self.ends.capacity()
    }
}
