//! The row reader for arrays of strings of any length.

use std::ops::Range;
use std::rc::Rc;

use super::files::ChunkFiles;
use crate::array::{DType, Dense, Runs, Strings, Values, volume};
use crate::budget::{Cache, Shelf};
use crate::format::chunked::{
    Chunk, ChunkPart, ChunkShare, ChunkStore, batch_len, by_chunk, counts, strides, whole_axes,
};
use crate::source::task;
use crate::tree::Lazy;
use crate::{Result, limits};

/// What a string costs besides its bytes.
const OFFSET_BYTES: u64 = 8;
/// What one is taken to cost, for as long as its chunk is not decoded.
const USUAL_BYTES: u64 = 64;

pub struct StringChunks {
    files: Rc<ChunkFiles>,
    dtype: DType,
    chunks: Cache<Strings>,
}

/// A read, as far as it has come. Weighing some rows does the work of reading them.
struct Gathering {
    of: (Rc<ChunkFiles>, Vec<Runs>),
    /// The fill value, and then the chosen strings in the order of their chunks.
    heap: Vec<u8>,
    /// Where in `heap` each chosen string is.
    spans: Vec<Range<u32>>,
    /// How many chunks are done, and how many of the strings were in those.
    chunks: usize,
    found: usize,
    is_whole: bool,
}

impl Gathering {
    fn weight(&self, fill: &[u8]) -> u64 {
        let filled = if self.is_whole { self.spans.len() - self.found } else { 0 };
        let offsets = self.spans.len() as u64 * OFFSET_BYTES;
        self.heap.len() as u64 + offsets + filled as u64 * fill.len() as u64
    }

    fn add(&mut self, share: &ChunkShare, strings: &Strings) {
        share.visit(0, [0, 0], &mut |from, to| {
            self.found += from.len();
            for (position, span) in from.zip(&mut self.spans[to..]) {
                let start = self.heap.len() as u32;
                self.heap.extend_from_slice(strings.get(position));
                *span = start..self.heap.len() as u32;
            }
        });
    }
}

impl StringChunks {
    pub fn new(files: Rc<ChunkFiles>, dtype: DType) -> StringChunks {
        StringChunks { files, dtype, chunks: Cache::new(Shelf::Pages) }
    }

    /// Shows `look` the chosen strings, or as many as it takes to pass `limit` bytes.
    fn gathered(
        &self,
        chosen: Vec<Runs>,
        limit: u64,
        look: &mut dyn FnMut(&Gathering) -> Result<()>,
    ) -> Result<()> {
        let resumed = task::take_up(|Gathering { of: (files, positions), .. }| {
            Rc::ptr_eq(files, &self.files) && *positions == chosen
        });
        let mut gathering = resumed.map_or_else(|| self.begin(chosen), Ok)?;
        let outcome = self.gather(&mut gathering, limit).and_then(|()| look(&gathering));
        task::set_aside(gathering);
        outcome
    }

    fn begin(&self, chosen: Vec<Runs>) -> Result<Gathering> {
        let count = volume(&counts(&chosen));
        limits::allocation(count, OFFSET_BYTES)?;
        let heap = self.files.metadata.fill.clone();
        let spans = vec![0..heap.len() as u32; count as usize];
        let of = (self.files.clone(), chosen);
        Ok(Gathering { of, heap, spans, chunks: 0, found: 0, is_whole: count == 0 })
    }

    fn gather(&self, gathering: &mut Gathering, limit: u64) -> Result<()> {
        let (fill, shape) = (&self.files.metadata.fill, &self.files.metadata.unit().shape);
        if gathering.is_whole || gathering.weight(fill) > limit {
            return Ok(());
        }
        let chosen = &gathering.of.1;
        let axes: Vec<_> = chosen.iter().zip(shape).map(|(own, &len)| by_chunk(own, len)).collect();
        let (from_strides, to_strides) = (&strides(shape, 1), &strides(&counts(chosen), 1));
        let mut found = self.files.find(&axes, gathering.chunks)?;
        found.wanted.truncate(batch_len(volume(shape) * USUAL_BYTES));
        let known: Vec<_> = found.wanted.iter().map(|own| self.chunks.get(own.chunk.id)).collect();
        let unknown = found.wanted.iter().zip(&known).filter(|(_, known)| known.is_none());
        let parts: Vec<_> =
            unknown.map(|(own, _)| ChunkPart { chunk: own.chunk, within: None }).collect();
        let fetched = self.files.fetch(&parts)?;
        let mut pieces = fetched.pieces();
        for (wanted, mut strings) in found.wanted.iter().zip(known) {
            if let Some(stored) = strings.is_none().then(|| pieces.next()).flatten().flatten() {
                strings = Some(self.decode(wanted.chunk, stored)?);
            }
            let share = ChunkShare { stretches: &wanted.stretches, from_strides, to_strides };
            strings.inspect(|strings| gathering.add(&share, strings));
            gathering.chunks += 1;
            gathering.is_whole = gathering.chunks == found.total;
            if gathering.is_whole || gathering.weight(fill) > limit {
                return Ok(());
            }
        }
        Err(task::pause())
    }

    fn decode(&self, chunk: Chunk, stored: &[u8]) -> Result<Rc<Strings>> {
        let strings = self.files.metadata.unit().decode_strings(stored);
        let strings = strings.map_err(|error| self.files.blame(chunk, error))?;
        let bytes = strings.bytes().len() + strings.count() * OFFSET_BYTES as usize;
        Ok(self.chunks.insert(chunk.id, strings, bytes))
    }

    fn read_block(&self, first_axes: &[&Runs]) -> Result<Values> {
        let chosen = whole_axes(&self.files.extent, first_axes);
        let rank = self.files.metadata.shape.len();
        let shape = chosen.iter().take(rank).map(|runs| runs.count() as usize).collect();
        let mut strings = Strings::default();
        self.gathered(chosen, limits::RESULT_BYTES, &mut |gathering| {
            limits::allocation(gathering.weight(&self.files.metadata.fill), 1)?;
            for span in &gathering.spans {
                strings.push(&gathering.heap[span.start as usize..span.end as usize]);
            }
            Ok(())
        })?;
        let flat = match self.dtype {
            DType::Str => Dense::from_strings(strings),
            _ => Dense::from_binary(strings),
        };
        Ok(flat.reshape(shape)?.into())
    }
}

impl Lazy for StringChunks {
    fn read(&self, rows: &Runs) -> Result<Values> {
        self.read_block(&[rows])
    }

    fn read_columns(&self, rows: &Runs, columns: &Runs) -> Result<Values> {
        self.read_block(&[rows, columns])
    }

    fn is_uneven(&self) -> bool {
        true
    }

    fn weigh(&self, rows: &Runs, limit: u64) -> Result<u64> {
        let (chosen, mut weight) = (whole_axes(&self.files.extent, &[rows]), 0);
        self.gathered(chosen, limit.min(limits::RESULT_BYTES), &mut |gathering| {
            weight = gathering.weight(&self.files.metadata.fill);
            Ok(())
        })?;
        Ok(weight)
    }

    fn page_bytes(&self) -> u64 {
        let height = self.files.metadata.unit().shape[0];
        volume(&self.files.extent[1..]).saturating_mul(height * USUAL_BYTES)
    }
}
