//! An array's chunks in their store: a file each, or ranges of the shards.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use super::json::key_in;
use super::metadata::Metadata;
use super::pipeline::check_len;
use super::shard::{Sharding, entry};
use crate::array::{sort_by_key, volume};
use crate::budget::{Cache, Shelf};
use crate::format::chunked::{
    Chunk, ChunkPart, ChunkStore, CutAxis, Fetched, FoundChunks, Wanted, chunk_start, chunks_along,
};
use crate::source::errands::Order;
use crate::source::task::is_interrupted;
use crate::source::{Source, Store, StoreKind};
use crate::tree::Form;
use crate::{Error, Result, limits};

/// One step looks for this many chunks.
const STEP_CHUNKS: usize = 1024;
/// One read looks for this many in all, since each may be a file to ask for.
const READ_CHUNKS: u64 = 1 << 24;
/// What comes with the request that opens a file of which only parts are read.
const HEAD_BYTES: u64 = 64 << 10;

pub struct ChunkFiles {
    store: Rc<dyn Store>,
    path: String,
    pub metadata: Metadata,
    /// The array's shape, with at least one axis.
    pub extent: Vec<u64>,
    /// The entries of each shard, by its number.
    indexes: Cache<Vec<u8>>,
}

/// What is wanted of one file.
struct Request {
    key: String,
    /// The file's number in the grid.
    number: u64,
    /// Each part's position among all parts, and its chunk's number within the file.
    parts: Vec<(usize, u64)>,
}

impl ChunkFiles {
    pub fn new(store: Rc<dyn Store>, path: &str, metadata: Metadata) -> ChunkFiles {
        let (path, extent) = (path.to_owned(), metadata.extent());
        ChunkFiles { store, path, metadata, extent, indexes: Cache::new(Shelf::Directories) }
    }

    pub fn of(form: &Form) -> Option<&ChunkFiles> {
        form.stored.get::<Rc<ChunkFiles>>().map(|files| &**files)
    }

    fn start(&self, chunk: Chunk) -> Vec<u64> {
        chunk_start(&self.extent, &self.metadata.unit().shape, chunk.id)
    }

    /// Names the file that a chunk is in.
    pub fn blame(&self, chunk: Chunk, error: Error) -> Error {
        error.in_named(&self.metadata.key(&self.path, &self.start(chunk)))
    }

    fn requests(&self, parts: &[ChunkPart]) -> Vec<Request> {
        let (outer, inner) = (&self.metadata.pipeline.shape, &self.metadata.unit().shape);
        let (mut requests, mut by_number) = (Vec::<Request>::new(), HashMap::default());
        for (position, part) in parts.iter().enumerate() {
            let start = self.start(part.chunk);
            let (mut number, mut within) = (0, 0);
            for (axis, at) in start.iter().enumerate() {
                number = number * self.extent[axis].div_ceil(outer[axis]) + at / outer[axis];
                within = within * (outer[axis] / inner[axis]) + at % outer[axis] / inner[axis];
            }
            let place = *by_number.entry(number).or_insert(requests.len());
            if place == requests.len() {
                let key = self.metadata.key(&self.path, &start);
                requests.push(Request { key, number, parts: Vec::new() });
            }
            requests[place].parts.push((position, within));
        }
        requests
    }

    /// How much of each file comes with the request that opens it.
    fn first_bytes(&self, parts: &[ChunkPart]) -> u64 {
        let ranges = parts.iter().filter_map(|part| part.within.as_ref());
        match self.metadata.pipeline.shards() {
            Some(sharding) if sharding.is_index_first => {
                sharding.index_bytes().next_multiple_of(HEAD_BYTES)
            }
            Some(_) => HEAD_BYTES,
            None if parts.iter().any(|part| part.within.is_none()) => u64::MAX,
            None => {
                let early = ranges.filter(|range| range.start < HEAD_BYTES);
                early.map(|range| range.end).max().unwrap_or(1).next_multiple_of(HEAD_BYTES)
            }
        }
    }

    fn index(&self, sharding: &Sharding, number: u64, shard: &Source) -> Result<Rc<Vec<u8>>> {
        self.indexes.get_or(number, || {
            let stored = read(shard, &[sharding.index_range(shard.size())?])?;
            Ok((sharding.decode_index(&stored)?, stored.len()))
        })
    }

    /// Adds the parts that one file has, and counts their bytes.
    fn fetch_file(
        &self,
        request: &Request,
        parts: &[ChunkPart],
        fetched: &mut Fetched,
        total: &mut u64,
    ) -> Result<()> {
        let Some(source) = self.store.get(&request.key)? else { return Ok(()) };
        let shards = self.metadata.pipeline.shards();
        let index = shards.map(|own| self.index(own, request.number, &source)).transpose()?;
        let (mut ranges, mut places) = (Vec::new(), Vec::new());
        for &(place, number) in &request.parts {
            let stored = match &index {
                Some(index) => entry(index, number, source.size())?,
                None => Some(0..source.size()),
            };
            let Some(mut range) = stored else { continue };
            if let Some(within) = &parts[place].within {
                let len = volume(&self.metadata.unit().shape) * self.metadata.element.size();
                check_len(range.end - range.start, len)?;
                range = range.start + within.start..range.start + within.end;
            }
            *total += range.end - range.start;
            limits::allocation(*total, 1)?;
            ranges.push(range);
            places.push(place);
        }
        // Writers put a shard's chunks in any order, and only ascending neighbours share a read.
        let mut order: Vec<_> = ranges.into_iter().zip(places).collect();
        sort_by_key(&mut order, |(range, _)| range.start);
        let ranges: Vec<_> = order.iter().map(|(range, _)| range.clone()).collect();
        fetched.add(read(&source, &ranges)?, &ranges, &mut order.iter().map(|(_, place)| *place));
        Ok(())
    }
}

/// A short range would otherwise be fetched a block of the cache at a time.
fn read(source: &Source, ranges: &[Range<u64>]) -> Result<Vec<u8>> {
    if ranges.len() == 1 {
        source.announce(ranges)?;
    }
    source.read_ranges(ranges)
}

impl ChunkStore for Rc<ChunkFiles> {
    fn is_encoded(&self) -> bool {
        !self.metadata.unit().is_plain()
    }

    fn find<'a>(&self, axes: &'a [CutAxis], skipped: usize) -> Result<FoundChunks<'a>> {
        let touched: Vec<u64> = axes.iter().map(|axis| axis.len() as u64).collect();
        let total = volume(&touched);
        ensure!(
            total <= READ_CHUNKS,
            Limit,
            "This reads {total} chunks at once, and the limit is {READ_CHUNKS}. Select fewer columns."
        );
        let shape = &self.metadata.unit().shape;
        let (along, ones) = (chunks_along(&self.extent, shape), vec![1; axes.len()]);
        let wanted = |number: usize| {
            let places = chunk_start(&touched, &ones, number as u64);
            let (mut id, mut stretches) = (0, Vec::with_capacity(axes.len()));
            for (axis, &place) in places.iter().enumerate() {
                let (start, own) = &axes[axis][place as usize];
                id = id * along[axis] + start / shape[axis];
                stretches.push(&own[..]);
            }
            let chunk = Chunk { id, ..Chunk::default() };
            Wanted { chunk, is_in_last_band: places[0] + 1 == touched[0], stretches }
        };
        let wanted = (skipped..total as usize).take(STEP_CHUNKS).map(wanted).collect();
        Ok(FoundChunks {
            wanted,
            total: total as usize,
            in_last_band: volume(&touched[1..]) as usize,
        })
    }

    fn fetch(&self, parts: &[ChunkPart]) -> Result<Fetched> {
        let requests = self.requests(parts);
        // A shard whose index is known is open already, and its first bytes are of no use.
        let unopened = requests.iter().filter(|own| self.indexes.get(own.number).is_none());
        let keys: Vec<&str> = unopened.map(|request| request.key.as_str()).collect();
        let prepared = self.store.prepare(&keys, self.first_bytes(parts));
        // Any other failure is met again below, where its file is known.
        if prepared.is_err() && is_interrupted() {
            return prepared.map(|()| Fetched::default());
        }
        let (mut fetched, mut total, mut outcome) = (Fetched::absent(parts.len()), 0, Ok(()));
        for request in &requests {
            let own = self.fetch_file(request, parts, &mut fetched, &mut total);
            outcome = outcome.and(own.map_err(|error| error.in_named(&request.key)));
        }
        outcome.map(|()| fetched)
    }

    fn decode(&self, chunk: Chunk, stored: &[u8]) -> Result<Vec<u8>> {
        let decoded = self.metadata.unit().decode(stored, &self.metadata.fill);
        decoded.map_err(|error| self.blame(chunk, error))
    }

    fn order(&self, _: Chunk) -> Option<Order> {
        self.metadata.unit().order_for(&self.metadata.fill)
    }

    fn finish(&self, chunk: Chunk, done: Result<Vec<u8>>) -> Result<Vec<u8>> {
        let rest = |bytes| self.metadata.unit().decode_rest(bytes, &self.metadata.fill);
        done.and_then(rest).map_err(|error| self.blame(chunk, error))
    }
}

/// If the files of these values can be counted, the most bytes that they decode to.
pub fn backing_bytes(form: &Form) -> Option<u64> {
    let ChunkFiles { store, path, metadata, .. } = ChunkFiles::of(form)?;
    let (folder, keys) = (key_in(path, ""), store.keys());
    let is_chunk = |name: &str| name.starts_with(|first: char| matches!(first, 'c' | '0'..='9'));
    let count = keys.iter().filter(|key| key.strip_prefix(&folder).is_some_and(is_chunk)).count();
    let each = volume(&metadata.pipeline.shape).saturating_mul(metadata.element.size());
    (store.kind() != StoreKind::Unlisted).then(|| each.saturating_mul(count as u64))
}
