//! Rows that are stored in consecutive segments: Parquet's row groups and Arrow's batches.

use super::damage::count;
pub(super) use crate::array::{by_segment, segment_of};
use crate::{Result, limits};

/// Each segment's first row, and then the count of all.
pub fn starts(lens: impl Iterator<Item = i64>) -> Result<Vec<u64>> {
    let mut starts = vec![0];
    for len in lens {
        let end = starts[starts.len() - 1] + count(len)?;
        ensure!(end <= limits::ROWS, Limit, "The file claims more than 2^53 rows.");
        starts.push(end);
    }
    Ok(starts)
}
