//! The cells of a narrow column, kept from the scan so that reading it touches no file.

use crate::array::Runs;

/// Cells end to end, in segments that are never moved or grown once sealed.
#[derive(Default)]
pub struct Kept {
    sealed: Vec<Segment>,
    open: Segment,
    /// How much of the open segment's text is cells. The rest is room.
    filled: usize,
}

#[derive(Default)]
struct Segment {
    first_row: u64,
    text: Vec<u8>,
    ends: Vec<u32>,
}

impl Kept {
    /// What a cell costs beside its text.
    pub const CELL_BYTES: u64 = 4;

    /// Keeps the first `len` bytes of `text`. Rows have to rise, and those passed over are empty.
    #[inline(always)]
    pub fn push(&mut self, row: u64, text: &[u8], len: usize) {
        let (open, start) = (&mut self.open, self.filled);
        let before = (row - open.first_row) as usize;
        if open.ends.len() < before {
            open.ends.resize(before, start as u32);
        }
        self.filled += len;
        if open.text.len() < self.filled {
            open.text.resize(2 * self.filled, 0);
        }
        // In wasm, a copy of fixed size is one instruction, and any other is a call to the host.
        match (open.text[start..].first_chunk_mut::<16>(), text.first_chunk()) {
            (Some(slot), Some(wide)) if len <= 16 => *slot = *wide,
            _ => open.text[start..self.filled].copy_from_slice(&text[..len]),
        }
        open.ends.push(self.filled as u32);
    }

    /// Ends a segment before `row`.
    pub fn seal(&mut self, row: u64) {
        let Segment { first_row, text, ends } = &mut self.open;
        if !ends.is_empty() {
            self.sealed.push(Segment {
                first_row: *first_row,
                text: text[..self.filled].to_vec(),
                ends: ends.clone(),
            });
        }
        *first_row = row;
        self.filled = 0;
        ends.clear();
    }

    /// Frees the room that was kept for more.
    pub fn finish(self) -> Kept {
        Kept { open: Segment::default(), ..self }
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
