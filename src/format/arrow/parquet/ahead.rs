//! Follows a scan: other workers decompress the pages ahead of it, and those behind it are dropped.

use super::chunk::Chunk;
use super::file::{ParquetFile, ScanPlace};
use crate::Result;
use crate::array::Runs;
use crate::format::arrow::segments::{by_segment, segment_of};
use crate::source::errands;
use crate::source::task::is_interrupted;

/// How much of one leaf is decompressed ahead of its scan.
const AHEAD_BYTES: u64 = 6 << 20;
/// The pages of a shorter leaf stay in the cache.
const LONG_BYTES: u64 = if cfg!(test) { 1 } else { 4 << 20 };
/// So do those of a read that takes less than one row in this many, as scrolling a sorted table does.
const SPARSEST_SCAN: u64 = 32;

/// Notes a read for which pages of `bytes` have to be decoded. If it goes on from the last one,
/// drops the pages before it, and posts those that follow. Each is posted once in a scan, so no step
/// waits for it twice.
pub fn follow_scan(file: &ParquetFile, leaf: usize, rows: &Runs, bytes: u64) -> Result<()> {
    let (last, start, end) = (file.scanned[leaf].get(), rows.ranges()[0].start, rows.last_end());
    let goes_on = last.start < start && start <= last.end + (end - start);
    let mut sent = if start < last.start { 0 } else { last.sent };
    let mut dropped = last.dropped;
    if goes_on && rows.count() * SPARSEST_SCAN >= end - start && dropped < start {
        forget(file, leaf, &(last.start.max(dropped)..start).into());
        dropped = start;
    }
    if errands::are_worthwhile(bytes) && goes_on && bytes > 0 && end < file.rows() {
        let group = segment_of(end, &file.starts);
        let rows_each = file.starts[group + 1] - file.starts[group];
        let size = file.directory.groups[group].chunks[leaf].size.max(1);
        let ahead = rows_each.saturating_mul(AHEAD_BYTES.min(errands::room() / 2)) / size;
        let next = end.max(sent)..file.rows().min(end.saturating_add(ahead));
        // A fault further on is not this read's, and is met again by the read that it is in.
        let posting = post(file, leaf, &next.clone().into(), end);
        if is_interrupted() {
            return posting;
        }
        sent = sent.max(next.end);
    }
    file.scanned[leaf].set(ScanPlace { start, end, sent, dropped });
    Ok(())
}

/// The next pages can then have their memory. Touching new memory costs as much as decompressing.
fn forget(file: &ParquetFile, leaf: usize, passed: &Runs) {
    if file.leaf_bytes[leaf] < LONG_BYTES {
        return;
    }
    for (group, rows) in by_segment(passed, &file.starts) {
        // A row group that cannot be read has no pages to drop, and its fault is not this read's.
        if let Ok(chunk) = Chunk::new(file, group, leaf) {
            chunk.forget(&rows);
        }
    }
}

fn post(file: &ParquetFile, leaf: usize, rows: &Runs, first_unread: u64) -> Result<()> {
    for (group, rows) in by_segment(rows, &file.starts) {
        let chunk = Chunk::new(file, group, leaf)?;
        if chunk.has_slow_codec() {
            file.source.announce(&Vec::from_iter(chunk.ahead(rows.end())))?;
            chunk.find(rows.end())?;
            let mut places = chunk.places(&rows);
            places.retain(|place| file.starts[group] + place.first_row() >= first_unread);
            file.source.announce(&chunk.unread(places.iter().cloned()))?;
            places.iter().try_for_each(|place| chunk.post(place))?;
        }
    }
    Ok(())
}
