//! Bytes by `u64` range, wherever they are kept.

mod cache;
mod deferred;
pub(crate) mod errands;
pub(crate) mod pace;
mod side_by_side;
mod store;
mod streamed;
mod subfolder;
mod supplied;
pub mod task;

use std::ops::Range;
use std::sync::Arc;

use deckle_kernels::bytes::{append, grow};

use crate::{Error, Result, limits};
use cache::BlockCache;
pub use deferred::Deferred;
pub use side_by_side::side_by_side;
pub use store::{Store, StoreKind, announce_each, stays_inside};
pub use streamed::Streamed;
pub use subfolder::Subfolder;
pub use supplied::{SourceId, SourceRange};

/// Merging stops at this many gaps' worth, where one more read costs little, and a short buffer
/// stays in the processor's cache.
const MERGED_GAPS: u64 = 32;
/// It also stops at this many bytes, however long the gaps may be.
const MERGED_BYTES: u64 = 4 << 20;

/// A place that holds bytes.
pub trait Backend: Send + Sync {
    /// The number of bytes.
    fn size(&self) -> u64;

    /// Fills `into` from `offset`. The range is within [`size`](Backend::size).
    fn read_at(&self, offset: u64, into: &mut [u8]) -> Result<()>;

    /// How many unwanted bytes cost as much as one more read. At 0, nothing is merged or cached.
    fn gap(&self) -> u64 {
        0
    }

    /// Announces the reads that follow, for a backend that fetches them together.
    fn prepare(&self, _ranges: &[Range<u64>]) -> Result<()> {
        Ok(())
    }

    /// Shows `borrow` a range's bytes if they are in memory already, and tells whether it did.
    fn lend(&self, _range: &Range<u64>, _borrow: &mut dyn FnMut(&[u8])) -> bool {
        false
    }
}

/// The in-memory buffer.
impl Backend for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, into: &mut [u8]) -> Result<()> {
        into.copy_from_slice(&self[offset as usize..][..into.len()]);
        Ok(())
    }
}

/// A window on a [`Backend`] that checks bounds, caches small reads and merges near ones.
#[derive(Clone)]
pub struct Source {
    backend: Arc<dyn Backend>,
    cache: Arc<BlockCache>,
    window: Range<u64>,
    watcher: Option<Arc<Watcher>>,
}

/// Is shown bytes as they are read, with their offset in the backend, and may fail the read.
type Watcher = dyn Fn(u64, &[u8]) -> Result<()> + Send + Sync;

impl Source {
    /// All of a backend's bytes.
    pub fn new(backend: impl Backend + 'static) -> Source {
        let window = 0..backend.size();
        Source { window, backend: Arc::new(backend), cache: Arc::default(), watcher: None }
    }

    /// The same bytes, of which `watch` is shown the offset and content of every read.
    pub(crate) fn watched(
        self,
        watch: impl Fn(u64, &[u8]) -> Result<()> + Send + Sync + 'static,
    ) -> Source {
        let start = self.window.start;
        let watcher = move |offset: u64, bytes: &[u8]| watch(offset - start, bytes);
        Source { watcher: Some(Arc::new(watcher)), ..self }
    }

    pub(crate) fn size(&self) -> u64 {
        self.window.end - self.window.start
    }

    /// How many unwanted bytes cost as much as one more read.
    pub(crate) fn gap(&self) -> u64 {
        self.backend.gap()
    }

    /// `len` bytes from `offset`, as a source of their own.
    pub(crate) fn slice(&self, offset: u64, len: u64) -> Result<Source> {
        let window = self.locate(&(offset..offset.saturating_add(len)))?;
        Ok(Source { window, ..self.clone() })
    }

    /// Exactly `len` bytes from `offset`.
    pub(crate) fn read(&self, offset: u64, len: u64) -> Result<Vec<u8>> {
        self.read_ranges(std::slice::from_ref(&(offset..offset.saturating_add(len))))
    }

    /// `len` bytes from `offset`, or as many as there are.
    pub(crate) fn read_up_to(&self, offset: u64, len: u64) -> Result<Vec<u8>> {
        let offset = offset.min(self.size());
        self.read(offset, len.min(self.size() - offset))
    }

    /// Fills `into` from `offset`.
    pub(crate) fn read_into(&self, offset: u64, into: &mut [u8]) -> Result<()> {
        let range = self.locate(&(offset..offset.saturating_add(into.len() as u64)))?;
        self.fill(range.start, into)?;
        self.show(&[range], into)
    }

    /// The bytes of all `ranges`, end to end. Ascending neighbours share one read.
    pub(crate) fn read_ranges(&self, ranges: &[Range<u64>]) -> Result<Vec<u8>> {
        let mut located: Vec<Range<u64>> = Vec::with_capacity(ranges.len());
        for range in ranges.iter().filter(|range| !range.is_empty()) {
            let range = self.locate(range)?;
            match located.last_mut() {
                Some(last) if last.end == range.start => last.end = range.end,
                _ => located.push(range),
            }
        }
        let ranges = located;
        let total = ranges.iter().fold(0u64, |sum, range| sum.saturating_add(length(range)));
        let len = limits::allocation(total, 1)?;
        let batches = merge(&ranges, self.backend.gap());
        if ranges.len() > 1 || !BlockCache::suits(len) {
            self.backend.prepare(&batches.iter().map(|batch| span(batch)).collect::<Vec<_>>())?;
        }

        let (mut bytes, mut scratch) = (Vec::with_capacity(len), Vec::new());
        for batch in batches {
            let (span, before) = (span(batch), bytes.len());
            if self.backend.lend(&span, &mut |held| pick(batch, held, &mut bytes)) {
                continue;
            }
            let len = length(&span) as usize;
            if batch.len() > 1 {
                grow(&mut scratch, len);
                self.backend.read_at(span.start, &mut scratch[..len])?;
                pick(batch, &scratch, &mut bytes);
                continue;
            }
            grow(&mut bytes, before + len);
            match ranges.len() {
                1 => self.fill(span.start, &mut bytes)?,
                _ => self.backend.read_at(span.start, &mut bytes[before..])?,
            }
        }
        self.show(&ranges, &bytes)?;
        Ok(bytes)
    }

    fn show(&self, ranges: &[Range<u64>], mut bytes: &[u8]) -> Result<()> {
        let Some(watcher) = &self.watcher else { return Ok(()) };
        for range in ranges {
            let (own, rest) = bytes.split_at(length(range) as usize);
            watcher(range.start, own)?;
            bytes = rest;
        }
        Ok(())
    }

    /// Tells a slow source of reads that will follow one by one, so that it fetches them together.
    pub(crate) fn announce(&self, ranges: &[Range<u64>]) -> Result<()> {
        let mut wanted: Vec<Range<u64>> = Vec::new();
        for range in ranges {
            let range = BlockCache::widened(self.locate(range)?, self.backend.size());
            match wanted.last_mut() {
                // Merged with one that is missing, it would be fetched again.
                _ if self.backend.lend(&range, &mut |_| {}) => {}
                Some(last) if last.contains(&range.start) => last.end = last.end.max(range.end),
                _ => wanted.push(range),
            }
        }
        let batches = merge(&wanted, self.backend.gap());
        self.backend.prepare(&batches.into_iter().map(span).collect::<Vec<_>>())
    }

    fn fill(&self, offset: u64, into: &mut [u8]) -> Result<()> {
        if self.backend.gap() > 0 && BlockCache::suits(into.len()) {
            self.cache.read_at(&*self.backend, offset, into)
        } else {
            self.backend.read_at(offset, into)
        }
    }

    #[inline(always)]
    fn locate(&self, range: &Range<u64>) -> Result<Range<u64>> {
        if range.end > self.size() {
            return Err(self.truncated(range.end));
        }
        Ok(self.window.start + range.start..self.window.start + range.end)
    }

    #[cold]
    fn truncated(&self, needed: u64) -> Error {
        error!(
            Truncated,
            "The file is truncated or damaged: it needs {needed} bytes here, and has {}. Copy or download it again.",
            self.size()
        )
    }
}

fn length(range: &Range<u64>) -> u64 {
    range.end - range.start
}

fn span(batch: &[Range<u64>]) -> Range<u64> {
    batch[0].start..batch[batch.len() - 1].end
}

/// Appends the ranges of a batch, out of the bytes of its span.
fn pick(batch: &[Range<u64>], span: &[u8], into: &mut Vec<u8>) {
    let at = |offset: u64| (offset - batch[0].start) as usize;
    for range in batch {
        append(into, &span[at(range.start)..at(range.end)]);
    }
}

/// Cuts `ranges` into batches, each of which is cheapest to fetch in one read.
fn merge(ranges: &[Range<u64>], gap: u64) -> Vec<&[Range<u64>]> {
    let mut batches = Vec::new();
    let mut rest = ranges;
    while let Some(first) = rest.first() {
        let joins = |pair: &&[Range<u64>]| {
            pair[1].start.checked_sub(pair[0].end).is_some_and(|between| between <= gap)
                && pair[1].end - first.start <= MERGED_BYTES.min(MERGED_GAPS * gap)
        };
        let (batch, after) = rest.split_at(1 + rest.windows(2).take_while(joins).count());
        batches.push(batch);
        rest = after;
    }
    batches
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
