//! What the reader of chunks asks of a format.

use std::ops::Range;

use super::share::{CutAxis, Stretch};
use crate::Result;
use crate::source::errands::Order;

/// One array's chunks, as they are stored.
pub trait ChunkStore {
    /// Whether a chunk has to be decoded whole. Of any other, only the wanted rows are read.
    fn is_encoded(&self) -> bool;

    /// The chunks that may hold any of the positions, in C order and without the first `skipped`.
    fn find<'a>(&self, axes: &'a [CutAxis], skipped: usize) -> Result<FoundChunks<'a>>;

    /// A piece for each part. All are asked for before any fails.
    fn fetch(&self, parts: &[ChunkPart]) -> Result<Fetched>;

    /// All of an encoded chunk's elements, in C order.
    fn decode(&self, chunk: Chunk, stored: &[u8]) -> Result<Vec<u8>>;

    /// The first part of that decoding as an errand, if another worker can do it.
    fn order(&self, chunk: Chunk) -> Option<Order>;

    /// The rest of it, from what came of that errand.
    fn finish(&self, chunk: Chunk, done: Result<Vec<u8>>) -> Result<Vec<u8>>;
}

#[derive(Clone, Copy, Default)]
pub struct Chunk {
    /// Tells it from all others in its cache: an address, or a number in the grid.
    pub id: u64,
    /// Its stored bytes, where an index tells them.
    pub size: u64,
    /// A bit for each filter that was not applied to it.
    pub filter_mask: u32,
}

/// A chunk that a read needs.
pub struct Wanted<'a> {
    pub chunk: Chunk,
    /// Whether it holds the last of the chosen rows.
    pub is_in_last_band: bool,
    /// The chosen positions of each of its axes.
    pub stretches: Vec<&'a [Stretch]>,
}

#[derive(Default)]
pub struct FoundChunks<'a> {
    /// The next ones, which need not be all that are left.
    pub wanted: Vec<Wanted<'a>>,
    /// How many the whole read needs, and how many of those are in its last band.
    pub total: usize,
    pub in_last_band: usize,
}

/// What to read of a chunk.
pub struct ChunkPart {
    pub chunk: Chunk,
    /// Some of its bytes, if it is not encoded.
    pub within: Option<Range<u64>>,
}

/// Stored bytes, in the order in which they were asked for.
#[derive(Default)]
pub struct Fetched {
    buffers: Vec<Vec<u8>>,
    pieces: Vec<Option<(usize, Range<usize>)>>,
}

impl Fetched {
    /// So far, each piece is a chunk that was never written.
    pub fn absent(count: usize) -> Fetched {
        Fetched { buffers: Vec::new(), pieces: vec![None; count] }
    }

    /// Adds the bytes of some `ranges`, which lie end to end, as the pieces at `places`.
    pub fn add(
        &mut self,
        bytes: Vec<u8>,
        ranges: &[Range<u64>],
        places: &mut dyn Iterator<Item = usize>,
    ) {
        let mut start = 0;
        for (range, place) in ranges.iter().zip(places) {
            let end = start + (range.end - range.start) as usize;
            self.pieces[place] = Some((self.buffers.len(), start..end));
            start = end;
        }
        self.buffers.push(bytes);
    }

    pub fn pieces(&self) -> impl Iterator<Item = Option<&[u8]>> {
        let bytes = |(buffer, range): (usize, Range<usize>)| &self.buffers[buffer][range];
        self.pieces.iter().map(move |piece| piece.clone().map(bytes))
    }
}
