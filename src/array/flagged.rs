//! The positions at which a long run of flags is set, gathered a block at a time.

use std::ops::Range;

use deckle_kernels::flags::{Bits, set_positions};

use super::{Rows, Runs};
use crate::source::pace::Pace;
use crate::{Result, limits};

/// It takes a bit for each flag of the blocks in which they differ, and nothing for the others.
#[derive(Default)]
pub struct Flagged {
    /// Without bits, all flags of a block are set.
    blocks: Vec<(Range<u64>, Option<Bits>)>,
    len: u64,
    set: u64,
    runs: u64,
}

impl Flagged {
    /// Each flag is 0 or 1.
    pub fn push(&mut self, flags: &[u8]) -> Result<()> {
        let (bits, span) = (Bits::of(flags), self.len..self.len + flags.len() as u64);
        (self.len, self.set, self.runs) = (span.end, self.set + bits.set, self.runs + bits.runs);
        if bits.set > 0 {
            self.blocks.push((span, Some(bits).filter(|bits| bits.set < flags.len() as u64)));
        }
        limits::allocation(self.set.min(3 * self.runs), 8).map(drop)
    }

    /// As a list or as runs, whichever is smaller.
    pub async fn into_rows(self) -> Rows {
        let (mut list, mut runs, mut pace) = (Vec::new(), Runs::default(), Pace::default());
        let is_list = self.set <= 3 * self.runs && self.runs > 1;
        list.reserve_exact(if is_list { self.set as usize } else { 0 });
        for (span, bits) in self.blocks {
            match (bits, is_list) {
                (None, true) => list.extend(span.clone()),
                (None, false) => runs.push(span.clone()),
                (Some(bits), true) => set_positions(&bits.words, span.start, &mut list),
                (Some(bits), false) => runs.push_bits(&bits.words, span.start),
            }
            pace.after((span.end - span.start) as usize / 8).await;
        }
        if is_list { list.into() } else { runs.into() }
    }
}

impl Runs {
    /// Appends the positions of the set bits, the lowest of which stands for `first`.
    pub(super) fn push_bits(&mut self, words: &[u64], first: u64) {
        for (&word, start) in words.iter().zip((first..).step_by(64)) {
            let (mut word, mut row) = (word, start);
            while word != 0 {
                let gap = word.trailing_zeros();
                let len = (word >> gap).trailing_ones();
                self.push(row + u64::from(gap)..row + u64::from(gap + len));
                row += u64::from(gap + len);
                word = word.unbounded_shr(gap + len);
            }
        }
    }
}
