//! One sort for all long lists, which works in steps and nearly in place.

use std::ops::Range;

pub use deckle_kernels::sort::Keyed;
use deckle_kernels::sort::{divide, sort};

use crate::source::pace::{Pace, STEP_ITEMS};

/// One step sorts so many entries, in 12 MiB of spare memory.
const AT_ONCE: usize = 8 * STEP_ITEMS;
/// A pivot is the median of this many entries.
const SAMPLE: usize = 31;
/// Only a list that was made to defeat the pivots is divided this often.
const DEEPEST: u32 = 64;

/// Each key with its position, in order.
pub async fn sorted_keys(keys: impl Iterator<Item = u64>, pace: &mut Pace) -> Vec<Keyed> {
    let mut entries: Vec<_> =
        keys.zip(0..).map(|(key, position)| Keyed { key, position }).collect();
    sort_keyed(&mut entries, pace).await;
    entries
}

/// Sorts by key, and equal keys by position: a quicksort down to pieces for a radix sort.
pub async fn sort_keyed(entries: &mut [Keyed], pace: &mut Pace) {
    let mut is_sorted = true;
    let mut check = |piece: Range<usize>| {
        is_sorted = is_sorted && entries[piece.start - 1..piece.end].is_sorted_by_key(Keyed::rank);
    };
    pace.over(1..entries.len(), &mut check).await;
    if is_sorted {
        return;
    }
    let mut unsorted = vec![(entries, 0)];
    while let Some((piece, depth)) = unsorted.pop() {
        if piece.len() <= AT_ONCE || depth == DEEPEST {
            sort(piece);
            pace.after(piece.len()).await;
        } else {
            let border = partition(piece, pace).await;
            let (lower, upper) = piece.split_at_mut(border);
            unsorted.extend([(upper, depth + 1), (lower, depth + 1)]);
        }
    }
}

/// Moves the entries below a pivot to the front, and tells how many they are.
async fn partition(entries: &mut [Keyed], pace: &mut Pace) -> usize {
    let mut sample: Vec<Keyed> =
        entries.iter().step_by(entries.len().div_ceil(SAMPLE)).copied().collect();
    sort(&mut sample);
    let (pivot, mut border) = (sample[sample.len() / 2].rank(), 0);
    let len = entries.len();
    let mut divide = |piece: Range<usize>| border = divide(entries, piece, border, pivot);
    pace.over(0..len, &mut divide).await;
    border
}
