//! A bit for each row, which sorts a shuffled table in linear time and almost no memory.

use std::ops::Range;

use super::Runs;
use crate::source::pace::Pace;

pub struct RowSet {
    words: Vec<u64>,
    /// The rows in all earlier words.
    before: Vec<u32>,
}

impl RowSet {
    /// `None` if the rows are too far apart for that to pay.
    pub async fn of(rows: &[u64], pace: &mut Pace) -> Option<RowSet> {
        let last_word = rows.iter().max()? / 64;
        if last_word >= rows.len() as u64 {
            return None;
        }
        let mut words = vec![0u64; last_word as usize + 1];
        let mut mark = |piece: Range<usize>| {
            rows[piece].iter().for_each(|row| words[(row / 64) as usize] |= 1 << (row % 64))
        };
        pace.over(0..rows.len(), &mut mark).await;
        let count = |seen: &mut u32, word: &u64| {
            *seen += word.count_ones();
            Some(*seen - word.count_ones())
        };
        Some(RowSet { before: words.iter().scan(0, count).collect(), words })
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// How many of its rows are below one that it has.
    pub fn rank(&self, row: u64) -> usize {
        let (word, lower_bits) = ((row / 64) as usize, (1 << (row % 64)) - 1);
        (self.before[word] + (self.words[word] & lower_bits).count_ones()) as usize
    }

    pub async fn runs(&self, pace: &mut Pace) -> Runs {
        let mut runs = Runs::default();
        let mut collect = |piece: Range<usize>| {
            runs.push_bits(&self.words[piece.clone()], piece.start as u64 * 64)
        };
        pace.over(0..self.words.len(), &mut collect).await;
        runs
    }
}
