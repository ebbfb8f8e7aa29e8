//! A chunked dataset's chunks: found in its index, read by address, and passed through its filters.

use std::cell::RefCell;
use std::rc::Rc;

use hdf5_reader::chunk_index::ChunkEntry;
use hdf5_reader::messages::filter_pipeline::FilterDescription;

use super::chunk_index::{ChunkIndex, Grid};
use super::file::File;
use super::filters;
use crate::Result;
use crate::budget::{Cache, Shelf};
use crate::format::chunked::{
    Chunk, ChunkCache, ChunkPart, ChunkStore, Chunked, CutAxis, Fetched, FoundChunks, Wanted,
};
use crate::format::packed::Packed;
use crate::source::errands::Order;
use crate::tree::Array;

/// An index grows as it is read, so each is taken to cost this much.
const INDEX_BYTES: usize = 64 << 10;

/// What a file's chunked datasets have read last.
pub struct Caches {
    indexes: Cache<RefCell<ChunkIndex>>,
    chunks: Rc<ChunkCache>,
}

impl Default for Caches {
    fn default() -> Caches {
        Caches { indexes: Cache::new(Shelf::Directories), chunks: Rc::default() }
    }
}

pub struct Chunks {
    pub file: Rc<File>,
    pub caches: Rc<Caches>,
    pub grid: Grid,
    pub pipeline: Vec<FilterDescription>,
}

impl Chunks {
    pub fn array(self, packed: Packed, fill: Option<Vec<u8>>) -> Result<Array> {
        let (packed, shape) = packed.peeled(self.grid.shape.clone());
        let chunk_shape = [&self.grid.chunk_shape[..], &shape[self.grid.shape.len()..]].concat();
        let (cache, id, form) =
            (self.caches.chunks.clone(), self.grid.address, packed.form(&shape));
        let fill = fill.unwrap_or_default();
        let (store, last_rows) = (Box::new(self), Default::default());
        Chunked { store, cache, id, packed, fill, shape, chunk_shape, last_rows }.array(form)
    }
}

impl ChunkStore for Chunks {
    fn is_encoded(&self) -> bool {
        !self.pipeline.is_empty()
    }

    fn find<'a>(&self, axes: &'a [CutAxis], skipped: usize) -> Result<FoundChunks<'a>> {
        let (first_row, last_row) = (axes[0][0].0, axes[0][axes[0].len() - 1].0);
        let indexes = &self.caches.indexes;
        let index = indexes.get_or(self.grid.address, || Ok((RefCell::default(), INDEX_BYTES)))?;
        let (mut index, height) = (index.borrow_mut(), self.grid.chunk_shape[0]);
        index.cover(&self.file, &self.grid, first_row / height..last_row / height + 1)?;

        let share = |entry: &ChunkEntry| {
            let starts = entry.offsets.iter().copied().chain(std::iter::repeat(0));
            let stretches = axes.iter().zip(starts).map(|(axis, start)| {
                axis.binary_search_by_key(&start, |chunk| chunk.0).ok().map(|at| &axis[at].1[..])
            });
            Some(Wanted {
                chunk: Chunk {
                    id: entry.address,
                    size: entry.size,
                    filter_mask: entry.filter_mask,
                },
                is_in_last_band: entry.offsets[0] == last_row,
                stretches: stretches.collect::<Option<_>>()?,
            })
        };
        let entries = axes[0].iter().flat_map(|band| index.band(band.0));
        let mut wanted: Vec<_> = entries.filter_map(share).collect();
        let total = wanted.len();
        let in_last_band = wanted.iter().filter(|wanted| wanted.is_in_last_band).count();
        wanted.drain(..skipped.min(total));
        Ok(FoundChunks { wanted, total, in_last_band })
    }

    fn fetch(&self, parts: &[ChunkPart]) -> Result<Fetched> {
        let range = |ChunkPart { chunk, within }: &ChunkPart| {
            let within = within.clone().unwrap_or(0..chunk.size);
            chunk.id.saturating_add(within.start).min(u64::MAX - 1)
                ..chunk.id.saturating_add(within.end)
        };
        let ranges: Vec<_> = parts.iter().map(range).collect();
        let mut fetched = Fetched::absent(parts.len());
        fetched.add(self.file.source.read_ranges(&ranges)?, &ranges, &mut (0..));
        Ok(fetched)
    }

    fn decode(&self, chunk: Chunk, stored: &[u8]) -> Result<Vec<u8>> {
        filters::decode(&self.pipeline, chunk.filter_mask, stored, self.grid.chunk_bytes() as usize)
    }

    fn order(&self, chunk: Chunk) -> Option<Order> {
        Some(filters::order(&self.pipeline, chunk.filter_mask, self.grid.chunk_bytes() as u32))
    }

    fn finish(&self, _: Chunk, done: Result<Vec<u8>>) -> Result<Vec<u8>> {
        done
    }
}
