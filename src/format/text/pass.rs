//! A pass over all rows of a text, a block at a time.

use super::grid::{Grid, Syntax};
use super::lines::{LineCounter, check_utf8, count_lines, excerpt};
use crate::budget::Share;
use crate::source::Source;
use crate::source::pace::Pace;
use crate::source::task::{Stage, step};
use crate::{Error, Result, limits};

/// How much is taken at once. Tests shrink these, so that small files cross every border.
#[derive(Clone, Copy)]
pub struct Portions {
    /// What one step reads.
    pub step: u64,
    /// The text between two entries of the row index.
    pub block: usize,
    /// What may be kept of the narrowest columns.
    pub kept: u64,
}

impl Default for Portions {
    fn default() -> Portions {
        Portions {
            step: Share::Block.bytes() / 2,
            block: 8 << 10,
            kept: Share::Kept.bytes() / 3 * 2,
        }
    }
}

/// The part of a text that holds its rows.
pub struct Body {
    /// The text, up to where the rows end.
    pub source: Source,
    pub syntax: Syntax,
    pub start: u64,
    pub first_line: u64,
    pub line_end: u8,
    pub sizes: Portions,
}

/// Some consecutive rows.
pub struct RowBlock<'a> {
    pub grid: &'a Grid,
    /// What the grid's positions refer to.
    pub text: &'a [u8],
    /// Where `text` starts in the source.
    pub offset: u64,
    /// Where the block starts in `text`.
    pub start: usize,
    pub lines: &'a LineCounter<'a>,
}

pub struct Pass<'a> {
    body: &'a Body,
    grid: Grid,
    /// Its first `held` bytes are those at `offset`, on `line`.
    buffer: Vec<u8>,
    held: usize,
    pub offset: u64,
    line: u64,
    pub is_over: bool,
    stage: Stage,
}

impl<'a> Pass<'a> {
    pub fn new(body: &'a Body) -> Pass<'a> {
        Pass {
            body,
            grid: Grid::default(),
            buffer: Vec::new(),
            held: 0,
            offset: body.start,
            line: body.first_line,
            is_over: false,
            stage: Stage::begin(),
        }
    }

    /// Reads on for one step, and shows `visit` each block of whole rows.
    pub async fn advance(&mut self, visit: &mut dyn FnMut(&RowBlock) -> Result<()>) -> Result<()> {
        let Body { source, syntax, sizes, line_end, .. } = self.body;
        let Pass { held, offset, line, .. } = *self;
        ensure!(
            (held as u64) < limits::ROW_BYTES,
            Limit,
            "The row on line {line} is longer than the limit of {} MiB. It may open a quote that is never closed: `{}`.",
            limits::ROW_BYTES >> 20,
            excerpt(&self.buffer)
        );
        // A row that outgrows a step is cut again from its start, so the steps double.
        let left = source.size() - offset - held as u64;
        let more = left.min(sizes.step.max(held as u64));
        let (len, is_last) = (held + more as usize, more == left);
        self.buffer.resize(self.buffer.len().max(len), 0);
        step(|| source.read_into(offset + held as u64, &mut self.buffer[held..len])).await?;

        let text = &self.buffer[..len];
        let lines = LineCounter::new(text, line, *line_end);
        let (mut start, mut pace) = (0, Pace::default());
        loop {
            let split = self.grid.split(syntax, text, start..start + sizes.block, is_last);
            let end = split.map_err(|(at, error)| locate(text, at, line, &error))?;
            if end == start {
                break;
            }
            // One row may have a million cells.
            pace.after((end - start) / 16).await;
            visit(&RowBlock { grid: &self.grid, text, offset, start, lines: &lines })?;
            pace.after((end - start) / 16).await;
            start = end;
        }
        check_utf8(&text[..start], line)?;
        self.line = lines.at(start);
        self.buffer.copy_within(start..len, 0);
        (self.held, self.offset, self.is_over) = (len - start, offset + start as u64, is_last);
        self.stage.report(self.offset, source.size());
        Ok(())
    }
}

/// Where the first `rows` rows end, or else all of them.
pub async fn end_of_rows(body: &Body, mut rows: u64) -> Result<u64> {
    let (mut pass, mut end) = (Pass::new(body), (rows == 0).then_some(body.start));
    let mut count = |grid: &Grid, offset: u64, end: &mut Option<u64>| {
        let last = grid.spans().get(rows.wrapping_sub(1).try_into().unwrap_or(usize::MAX));
        *end = end.or(last.map(|row| offset + row.end as u64));
        rows = rows.saturating_sub(grid.rows() as u64);
    };
    while end.is_none() && !pass.is_over {
        let mut visit = |block: &RowBlock| {
            count(block.grid, block.offset, &mut end);
            Ok(())
        };
        if let Err(fault) = pass.advance(&mut visit).await {
            // The grid still has the rows before the fault, and a later fault is none of theirs.
            count(&pass.grid, pass.offset, &mut end);
            return end.ok_or(fault);
        }
    }
    Ok(end.unwrap_or(body.source.size()))
}

/// Gives a fault its line. Bytes in another encoding explain it better, if there are any before it.
fn locate(text: &[u8], at: usize, first_line: u64, fault: &Error) -> Error {
    let before = &text[..at];
    let line = first_line + count_lines(before);
    check_utf8(before, first_line).err().unwrap_or_else(|| {
        Error::new(fault.code(), format_args!("Line {line} {}", fault.message()))
    })
}
