//! From a list of positions to its runs.

use std::ops::Range;

/// The runs of consecutive positions. It has no branch, which a random selection would mispredict.
pub fn runs_of(positions: &[u64]) -> Vec<Range<u64>> {
    let Some(&first) = positions.first() else { return Vec::new() };
    let breaks = positions.windows(2).filter(|pair| pair[1] != pair[0] + 1).count();
    let mut runs = vec![0..0; breaks + 1];
    let (mut last, mut start, mut end) = (0, first, first);
    for &position in positions {
        let breaks = position != end;
        last += usize::from(breaks);
        (start, end) = (if breaks { position } else { start }, position + 1);
        runs[last] = start..end;
    }
    runs
}

#[test]
fn only_consecutive_positions_are_joined() {
    assert_eq!(runs_of(&[4, 5, 5, 6, 9, 2, 3]), [4..6, 5..7, 9..10, 2..4]);
    assert_eq!(runs_of(&[]), []);
}
