//! Rows cut into cells, whichever syntax they are in.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use deckle_kernels::bytes::append_run;

use super::cell::{Cell, Line, Pieces, Sign, Stop};
use super::column::{Notation, Place};
use super::delimited::Delimited;
use super::json::{self, Json};
use super::shape::Shape;
use crate::array::Values;
use crate::{Error, Result};

/// In a row of more cells than this, one that is out of its place is found by an index.
const SCANNED_CELLS: usize = 32;

pub enum Syntax {
    Delimited(Delimited),
    Json(Json),
}

impl Syntax {
    #[inline(always)]
    pub fn note(&self, shape: &mut Shape, notation: &Notation, place: Place) {
        match self {
            Syntax::Delimited(delimited) => delimited.note(&mut shape.tally, notation, place),
            Syntax::Json(_) => shape.note(notation, place),
        }
    }

    /// A cell without its quotes and escapes.
    pub fn text<'a>(&self, cell: &'a [u8]) -> Cow<'a, [u8]> {
        match self {
            Syntax::Delimited(delimited) => delimited.text(cell),
            Syntax::Json(_) => json::text(if cell == b"null" { b"" } else { cell }),
        }
    }

    /// A column's values. An absent cell is an empty one.
    pub fn values(&self, shape: &Shape, notation: &Notation, cells: &[&[u8]]) -> Result<Values> {
        match self {
            Syntax::Delimited(delimited) => {
                Ok(delimited.values(&shape.tally, &shape.reading(notation), cells)?.into())
            }
            Syntax::Json(_) => shape.values(notation, cells),
        }
    }
}

/// The cells of some rows. A row may lack any column, and have the others in any order.
#[derive(Default)]
pub struct Grid {
    pieces: Pieces,
    /// For each row, the number of cells up to its end.
    ends: Vec<u32>,
    /// Where each row is in the text that was split. A copy has none.
    spans: Vec<Range<usize>>,
    /// The cells again, with those of each row in order of their columns.
    sorted: OnceCell<Vec<Cell>>,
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
        let Grid { pieces, ends, spans, sorted } = self;
        sorted.take();
        pieces.cells.clear();
        pieces.signs.clear();
        ends.clear();
        spans.clear();
        let mut at = starts.start;
        while at < starts.end.min(text.len()) {
            let (cells, signs) = (pieces.cells.len(), pieces.signs.len());
            let line = match syntax {
                Syntax::Delimited(delimited) => delimited.row(text, at, is_last, pieces),
                Syntax::Json(json) => json.row(text, at, is_last, &mut pieces.cells),
            };
            match line {
                Ok(Line::Row(span)) => {
                    ends.push(pieces.cells.len() as u32);
                    at = span.end;
                    spans.push(span);
                }
                Ok(Line::Blank(next)) => {
                    pieces.cells.truncate(cells);
                    at = next;
                }
                Err(Stop::Ended) => {
                    pieces.cells.truncate(cells);
                    pieces.signs.truncate(signs);
                    break;
                }
                Err(Stop::Bad(at, error)) => return Err((at, error)),
            }
        }
        Ok(at)
    }

    pub fn spans(&self) -> &[Range<usize>] {
        &self.spans
    }

    pub fn signs(&self) -> &[(Sign, usize)] {
        &self.pieces.signs
    }

    pub fn rows(&self) -> usize {
        self.ends.len()
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Cell] {
        &self.pieces.cells[self.cells_of(row)]
    }

    #[inline(always)]
    fn cells_of(&self, row: usize) -> Range<usize> {
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        start as usize..self.ends[row] as usize
    }

    /// The text of one cell, which is empty if the row lacks it.
    #[inline(always)]
    pub fn cell<'a>(&self, text: &'a [u8], row: usize, column: usize) -> &'a [u8] {
        let in_place = self.row(row).get(column).filter(|cell| cell.column as usize == column);
        in_place.or_else(|| self.search(row, column as u32)).map_or(&[], |cell| cell.of(text))
    }

    fn search(&self, row: usize, column: u32) -> Option<&Cell> {
        if self.row(row).len() <= SCANNED_CELLS {
            return self.row(row).iter().find(|cell| cell.column == column);
        }
        let sorted = self.sorted.get_or_init(|| {
            let mut cells = self.pieces.cells.clone();
            for row in 0..self.rows() {
                cells[self.cells_of(row)].sort_unstable_by_key(|cell| cell.column);
            }
            cells
        });
        let cells = &sorted[self.cells_of(row)];
        cells.binary_search_by_key(&column, |cell| cell.column).ok().map(|at| &cells[at])
    }

    /// A copy of some rows, over a text that holds nothing else.
    pub fn take(&self, text: &[u8], rows: &[u32]) -> (Grid, Vec<u8>) {
        if rows.len() == self.rows() {
            let pieces = Pieces { cells: self.pieces.cells.clone(), signs: Vec::new() };
            return (Grid { pieces, ends: self.ends.clone(), ..Grid::default() }, text.to_vec());
        }
        let share = |whole: usize| whole / self.rows() * rows.len();
        let mut own = Vec::with_capacity(share(text.len()));
        let mut taken = Grid { ends: Vec::with_capacity(rows.len()), ..Grid::default() };
        taken.pieces.cells.reserve_exact(share(self.pieces.cells.len()));
        for &row in rows {
            for cell in self.row(row as usize) {
                let start = own.len();
                append_run(&mut own, text, cell.span());
                taken.pieces.cells.push(Cell::new(cell.column as usize, start..own.len()));
            }
            taken.ends.push(taken.pieces.cells.len() as u32);
        }
        (taken, own)
    }

    pub fn memory(&self) -> usize {
        size_of::<Cell>() * self.pieces.cells.capacity() + size_of::<u32>() * self.ends.capacity()
    }
}
