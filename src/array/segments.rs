//! Rows that are stored in consecutive segments, such as row groups, batches or shards.

use super::Runs;

/// Cuts ascending rows at the borders of segments, of which `starts` has each first row and then
/// the count of all. Gives each segment that has some, with its own row numbers.
pub fn by_segment(rows: &Runs, starts: &[u64]) -> Vec<(usize, Runs)> {
    let mut segments: Vec<(usize, Runs)> = Vec::new();
    for mut run in rows.ranges().iter().cloned() {
        while !run.is_empty() {
            if segments.last().is_none_or(|(segment, _)| starts[segment + 1] <= run.start) {
                segments.push((segment_of(run.start, starts), Runs::default()));
            }
            let last = segments.len() - 1;
            let (segment, own) = &mut segments[last];
            let (first, end) = (starts[*segment], run.end.min(starts[*segment + 1]));
            own.push(run.start - first..end - first);
            run.start = end;
        }
    }
    segments
}

pub fn segment_of(row: u64, starts: &[u64]) -> usize {
    starts.partition_point(|&start| start <= row) - 1
}
