//! The row reader for chunked arrays.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashSet;

use super::band::{Band, Slab};
use super::share::{ChunkShare, by_chunk, span, strides};
use super::store::{Chunk, ChunkPart, ChunkStore, Wanted};
use crate::array::{Runs, Values, volume};
use crate::budget::{Cache, Share, Shelf};
use crate::format::packed::{Packed, check_shape};
use crate::source::task;
use crate::tree::{Array, Form, Lazy};
use crate::{Result, limits};

/// A read pauses once it has inflated this many blocks.
const INFLATED_BLOCKS: u64 = 6;

/// What some chunked arrays have read last.
pub struct ChunkCache {
    chunks: Cache<Vec<u8>>,
    /// The last band read of each array. A scan goes on in it, and would inflate it again if
    /// other chunks pushed it out.
    bands: Cache<Band>,
}

impl Default for ChunkCache {
    fn default() -> ChunkCache {
        ChunkCache { chunks: Cache::new(Shelf::Chunks), bands: Cache::new(Shelf::Pages) }
    }
}

impl ChunkCache {
    pub(super) fn owner(&self) -> u64 {
        self.chunks.owner()
    }

    pub(super) fn has(&self, chunk: Chunk) -> bool {
        self.chunks.get(chunk.id).is_some()
    }
}

pub struct Chunked {
    pub store: Box<dyn ChunkStore>,
    pub cache: Rc<ChunkCache>,
    /// Tells the array from the others that share its cache.
    pub id: u64,
    pub packed: Packed,
    /// What stands where no chunk was written. Without any bytes, that is zeros.
    pub fill: Vec<u8>,
    /// Both have at least one axis.
    pub shape: Vec<u64>,
    pub chunk_shape: Vec<u64>,
    /// The first row of the last read and the one past its last, which tell a scan.
    pub last_rows: Cell<Option<(u64, u64)>>,
}

/// A read, as far as it has come.
struct Reading {
    /// Which read it is: the array, by its cache and its id, and the positions.
    of: (Rc<ChunkCache>, u64, Vec<Runs>),
    bytes: Vec<u8>,
    /// How many of the chunks that it needs are in `bytes`.
    copied: usize,
    last_band: Band,
    /// Whether it has waited for other workers, whose results it must not have to ask for again.
    has_waited: bool,
}

impl Chunked {
    pub fn array(self, form: Form) -> Result<Array> {
        check_shape(&self.shape)?;
        Ok(Array::new(form, self))
    }

    /// The elements at the chosen positions of each axis.
    fn read_block(&self, chosen: &[Runs]) -> Result<Values> {
        let shape: Vec<usize> = chosen.iter().map(|runs| runs.count() as usize).collect();
        self.packed.decode(self.elements(chosen)?, &shape)
    }

    /// The bytes of those elements. It pauses if their chunks are too many for one step.
    pub fn elements(&self, chosen: &[Runs]) -> Result<Vec<u8>> {
        let resumed = task::take_up(|Reading { of: (cache, id, positions), .. }| {
            Rc::ptr_eq(cache, &self.cache) && *id == self.id && positions == chosen
        });
        let has_paused = resumed.is_some();
        let mut reading = resumed.map_or_else(|| self.begin(chosen), Ok)?;
        let copied = if reading.bytes.is_empty() { Ok(()) } else { self.copy_chunks(&mut reading) };
        if !has_paused && (copied.is_ok() || reading.copied == 0 && !reading.has_waited) {
            return copied.map(|()| reading.bytes);
        }
        // Even once it is whole, another read may make the step start again.
        let bytes = copied.map(|()| reading.bytes.clone());
        task::set_aside(reading);
        bytes
    }

    fn begin(&self, chosen: &[Runs]) -> Result<Reading> {
        let len = limits::allocation(volume(&counts(chosen)), self.packed.size())?;
        let mut bytes = match self.fill.iter().any(|&byte| byte != 0) {
            true => self.fill.repeat(len.div_ceil(self.fill.len())),
            false => vec![0; len],
        };
        bytes.truncate(len);
        let of = (self.cache.clone(), self.id, chosen.to_vec());
        Ok(Reading { of, bytes, copied: 0, last_band: Band::default(), has_waited: false })
    }

    fn copy_chunks(&self, reading: &mut Reading) -> Result<()> {
        let Reading { of: (.., chosen), bytes: into, copied, last_band, has_waited } = reading;
        let axes: Vec<_> =
            chosen.iter().zip(&self.chunk_shape).map(|(runs, &len)| by_chunk(runs, len)).collect();
        let found = self.store.find(&axes, *copied)?;
        let (batch, mut parts) = self.next_batch(&found.wanted);
        let is_encoded = self.store.is_encoded();
        if is_encoded && self.send_ahead(chosen, &parts, &found.wanted[batch.len()..])? {
            *has_waited = true;
            return Err(task::pause());
        }
        // In a damaged file two chunks may have one address, and only the first gets its errand.
        let mut errands = HashSet::default();
        let is_own =
            |part: &ChunkPart| self.errand(part.chunk).is_posted() && errands.insert(part.chunk.id);
        let mut are_errands = parts.iter().map(is_own).collect::<Vec<_>>().into_iter();
        let mut others = are_errands.clone();
        parts.retain(|_| others.next() == Some(false));
        let fetched = self.store.fetch(&parts)?;
        let (size, mut pieces) = (self.packed.size(), fetched.pieces());
        let from_strides = &strides(&self.chunk_shape, size);
        let to_strides = &strides(&counts(chosen), size);
        for (mut slab, wanted) in batch.into_iter().zip(&found.wanted) {
            let Wanted { chunk, stretches, is_in_last_band } = wanted;
            let (share, rows) =
                (ChunkShare { stretches, from_strides, to_strides }, span(stretches[0]));
            if slab.is_none()
                && are_errands.next() == Some(true)
                && let Some(done) = self.errand(*chunk).claim()
            {
                slab = Some(self.keep(*chunk, self.store.finish(*chunk, done)?));
            }
            match slab.is_none().then(|| pieces.next()).flatten().flatten() {
                Some(stored) if is_encoded => {
                    slab = Some(self.keep(*chunk, self.store.decode(*chunk, stored)?))
                }
                Some(stored) => share.copy(0, stored, rows.start, into),
                None => {}
            }
            if let Some(slab) = slab {
                share.copy(0, &slab.bytes, slab.rows.start, into);
                if *is_in_last_band {
                    last_band.add(chunk.id, slab, rows, found.in_last_band);
                }
            }
            *copied += 1;
        }
        if *copied < found.total {
            return Err(task::pause());
        }
        self.last_rows.set(Some((chosen[0].ranges()[0].start, chosen[0].end())));
        std::mem::take(last_band).keep_in(&self.cache.bands, self.id);
        Ok(())
    }

    /// For as many chunks as one step can inflate, what is known of each, and what to read of the
    /// others: all of an encoded one, and otherwise just the rows' span.
    fn next_batch(&self, wanted: &[Wanted]) -> (Vec<Option<Slab>>, Vec<ChunkPart>) {
        let (is_encoded, row_bytes) = (self.store.is_encoded(), self.chunk_row_bytes());
        let most_unknown = match is_encoded {
            true => batch_len(row_bytes * self.chunk_shape[0]),
            false => usize::MAX,
        };
        let band = self.cache.bands.get(self.id);
        let (mut batch, mut parts) = (Vec::new(), Vec::new());
        for &Wanted { chunk, ref stretches, .. } in wanted {
            let rows = span(stretches[0]);
            let known = is_encoded.then(|| self.known(chunk, &rows, band.as_deref())).flatten();
            if known.is_none() {
                if parts.len() == most_unknown {
                    break;
                }
                let within = rows.start as u64 * row_bytes..rows.end as u64 * row_bytes;
                parts.push(ChunkPart { chunk, within: (!is_encoded).then_some(within) });
            }
            batch.push(known);
        }
        (batch, parts)
    }

    fn known(&self, chunk: Chunk, rows: &Range<usize>, band: Option<&Band>) -> Option<Slab> {
        let whole = || Some(self.whole(self.cache.chunks.get(chunk.id)?));
        // In a damaged file, two arrays may claim one chunk.
        let is_own = |slab: &Slab| {
            slab.bytes.len() as u64 == slab.rows.len() as u64 * self.chunk_row_bytes()
        };
        band.and_then(|band| band.get(chunk.id, rows)).or_else(whole).filter(is_own)
    }

    fn keep(&self, chunk: Chunk, bytes: Vec<u8>) -> Slab {
        let len = bytes.len();
        self.whole(self.cache.chunks.insert(chunk.id, bytes, len))
    }

    fn whole(&self, bytes: Rc<Vec<u8>>) -> Slab {
        Slab { rows: 0..self.chunk_shape[0] as usize, bytes }
    }

    fn chunk_row_bytes(&self) -> u64 {
        volume(&self.chunk_shape[1..]).saturating_mul(self.packed.size())
    }
}

impl Lazy for Chunked {
    fn read(&self, rows: &Runs) -> Result<Values> {
        self.read_block(&whole_axes(&self.shape, &[rows]))
    }

    fn read_columns(&self, rows: &Runs, columns: &Runs) -> Result<Values> {
        self.read_block(&whole_axes(&self.shape, &[rows, columns]))
    }

    fn row_bytes(&self) -> Option<u64> {
        self.packed.row_bytes(volume(&self.shape[1..]))
    }

    fn is_uneven(&self) -> bool {
        self.packed.is_uneven()
    }

    fn weigh(&self, rows: &Runs, limit: u64) -> Result<u64> {
        self.packed.weigh(&self.elements(&whole_axes(&self.shape, &[rows]))?, limit)
    }

    fn page_bytes(&self) -> u64 {
        let height = if self.store.is_encoded() { self.chunk_shape[0] } else { 0 };
        height.saturating_mul(volume(&self.shape[1..])).saturating_mul(self.packed.size())
    }

    fn column_bytes(&self, columns: &Runs) -> Option<u64> {
        // Whole chunks are inflated, so that is what a step's size has to go by.
        let touched = (columns.ranges().len() as u64)
            .saturating_mul(self.chunk_shape[1])
            .min(self.shape[1])
            .min(1 << 16);
        Some(
            touched
                .max(columns.count())
                .saturating_mul(volume(&self.shape[2..]))
                .saturating_mul(self.packed.size()),
        )
    }
}

/// How many chunks of this size one step inflates.
pub fn batch_len(chunk_bytes: u64) -> usize {
    (INFLATED_BLOCKS * Share::Block.bytes()).div_ceil(chunk_bytes.max(1)) as usize
}

pub fn counts(chosen: &[Runs]) -> Vec<u64> {
    chosen.iter().map(Runs::count).collect()
}

/// The positions chosen of the `first` axes, and all those of the others.
pub fn whole_axes(shape: &[u64], first: &[&Runs]) -> Vec<Runs> {
    let others = shape[first.len()..].iter().map(|&len| (0..len).into());
    first.iter().map(|&runs| runs.clone()).chain(others).collect()
}
