//! An open Parquet file, with what has been learnt of its pages so far.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use super::directory::{ChunkEntry, Directory};
use super::page::Page;
use super::page_header::PageHeader;
use crate::Result;
use crate::array::Runs;
use crate::budget::{Cache, Shelf};
use crate::format::arrow::segments::starts;
use crate::source::Source;

/// A decoded level and a dictionary's code.
const SLOT_BYTES: u64 = 5;

pub struct ParquetFile {
    pub source: Source,
    pub directory: Directory,
    /// Each row group's first row, and then the count of all.
    pub starts: Vec<u64>,
    /// For each leaf, whether its dictionaries list categories, even those that no row has.
    pub is_categorical: Vec<bool>,
    /// For each row group, one for each leaf.
    pub found: Vec<RefCell<FoundPages>>,
    /// For each leaf, about what all its pages hold once they are decoded.
    pub leaf_bytes: Vec<u64>,
    /// One for each leaf.
    pub scanned: Vec<Cell<ScanPlace>>,
    /// By their chunk's number and their offset.
    pub pages: Cache<Page>,
}

impl ParquetFile {
    pub fn new(source: Source, directory: Directory, is_categorical: Vec<bool>) -> Result<Self> {
        let starts = starts(directory.groups.iter().map(|group| group.rows))?;
        let chunks = directory.groups.iter().flat_map(|group| &group.chunks);
        let found = chunks.map(|_| RefCell::default()).collect();
        let (scanned, pages) =
            (vec![Cell::default(); is_categorical.len()], Cache::new(Shelf::Pages));
        let decoded = |chunk: &ChunkEntry| chunk.size.max(chunk.slots.saturating_mul(SLOT_BYTES));
        let sizes = |leaf| directory.chunks(leaf).map(decoded);
        let leaves = 0..is_categorical.len();
        let leaf_bytes = leaves.map(|leaf| sizes(leaf).fold(0, u64::saturating_add)).collect();
        Ok(ParquetFile {
            source,
            directory,
            starts,
            is_categorical,
            found,
            leaf_bytes,
            scanned,
            pages,
        })
    }

    pub fn rows(&self) -> u64 {
        self.starts[self.directory.groups.len()]
    }
}

/// How far the scan of one leaf has come.
#[derive(Clone, Copy, Default)]
pub struct ScanPlace {
    /// The first row of its last read, and the one past its last.
    pub start: u64,
    pub end: u64,
    /// The pages of the rows before this have been sent.
    pub sent: u64,
    /// Those before this have been dropped once. If they are wanted again, they stay.
    pub dropped: u64,
}

/// The pages of a chunk that have been found so far. Each header tells where the next is.
#[derive(Default)]
pub struct FoundPages {
    pub dictionary: Option<Place>,
    pub places: Vec<Place>,
    /// How far into the chunk they reach.
    pub bytes: u64,
    /// The rows that start in them.
    pub rows: u64,
    pub slots: u64,
}

/// Where a page is, in the file and among the rows.
#[derive(Clone)]
pub struct Place {
    pub header: PageHeader,
    pub body: u64,
    /// The rows that start in it.
    pub rows: Range<u64>,
    /// Whether it starts with the rest of an earlier row.
    pub continues: bool,
    /// If it lies wholly within one row, how many of that row's items start in it.
    pub items_within: Option<u64>,
}

impl Place {
    /// The first row that it has any of.
    pub fn first_row(&self) -> u64 {
        self.rows.start - u64::from(self.continues)
    }

    /// Whether all its slots belong to `rows`.
    pub fn is_within(&self, rows: &Runs) -> bool {
        self.own_runs(rows).next() == Some(0..(self.rows.end - self.first_row()) as usize)
    }

    /// Those of `rows` that it has any of, counted from its first.
    pub fn own_runs(&self, rows: &Runs) -> impl Iterator<Item = Range<usize>> {
        let (first, end) = (self.first_row(), self.rows.end);
        let runs = &rows.ranges()[rows.ranges().partition_point(|run| run.end <= first)..];
        let own = move |row: u64| (row.clamp(first, end) - first) as usize;
        runs.iter()
            .take_while(move |run| run.start < end)
            .map(move |run| own(run.start)..own(run.end))
    }

    pub fn span(&self) -> Range<u64> {
        self.body..self.body + self.header.compressed_size
    }
}
