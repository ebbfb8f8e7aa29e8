//! The cells of a narrow column, kept from the scan so that reading it touches no file.

use std::ops::Range;

use deckle_kernels::bytes::append_run;

use crate::array::Runs;

/// Cells end to end, in segments that are never moved or grown once sealed.
#[derive(Default)]
pub struct KeptCells {
    sealed: Vec<Segment>,
    open: Segment,
}

#[derive(Clone, Default)]
struct Segment {
    first_row: u64,
    text: Vec<u8>,
    ends: Vec<u32>,
}

impl KeptCells {
    /// What a cell costs beside its text.
    pub const CELL_BYTES: u64 = 4;

    /// Keeps a cell of `text`. Rows have to rise, and those passed over are empty.
    #[inline(always)]
    pub fn push(&mut self, row: u64, text: &[u8], cell: Range<usize>) {
        let open = &mut self.open;
        let before = (row - open.first_row) as usize;
        if open.ends.len() < before {
            open.ends.resize(before, open.text.len() as u32);
        }
        append_run(&mut open.text, text, cell);
        open.ends.push(open.text.len() as u32);
    }

    /// Ends a segment before `row`.
    pub fn seal(&mut self, row: u64) {
        if !self.open.ends.is_empty() {
            self.sealed.push(self.open.clone());
        }
        self.open.first_row = row;
        self.open.text.clear();
        self.open.ends.clear();
    }

    /// Frees the room that was kept for more.
    pub fn finish(&mut self) {
        self.open = Segment::default();
    }

    /// The cells of ascending rows.
    pub fn cells(&self, rows: &Runs) -> Vec<&[u8]> {
        let mut cells = Vec::with_capacity(rows.count() as usize);
        let (mut segment, mut later) = (&self.open, &self.sealed[..]);
        for run in rows.ranges() {
            for row in run.clone() {
                while let [next, rest @ ..] = later
                    && next.first_row <= row
                {
                    (segment, later) = (next, rest);
                }
                let at = usize::try_from(row - segment.first_row).unwrap_or(usize::MAX);
                cells.push(segment.ends.get(at).map_or(&b""[..], |&end| {
                    let start = if at == 0 { 0 } else { segment.ends[at - 1] };
                    &segment.text[start as usize..end as usize]
                }));
            }
        }
        cells
    }
}
