//! Has other workers inflate the chunks that a read needs, and those that a scan will need next.

use super::reader::Chunked;
use super::share::by_chunk;
use super::store::{Chunk, ChunkPart, Wanted};
use crate::Result;
use crate::array::{Runs, volume};
use crate::source::errands::{self, Errand};
use crate::source::task;

/// How much of one array is inflated ahead of its scan.
const AHEAD_BYTES: u64 = 8 << 20;
/// Less than this is inflated sooner than it is sent.
const LEAST_BYTES: u64 = 512 << 10;

impl Chunked {
    pub(super) fn errand(&self, chunk: Chunk) -> Errand {
        Errand(self.cache.owner(), self.id, chunk.id)
    }

    /// Makes errands of the `needed` chunks, of those that the read needs `later`, and of those
    /// after its rows if it goes on from the last read. Tells whether it has to wait for them.
    pub(super) fn send_ahead(
        &self,
        chosen: &[Runs],
        needed: &[ChunkPart],
        later: &[Wanted],
    ) -> Result<bool> {
        let each = volume(&self.chunk_shape).saturating_mul(self.packed.size());
        let bytes = each.saturating_mul(needed.len() as u64);
        if needed.is_empty() || each > AHEAD_BYTES || !errands::are_worthwhile(bytes) {
            return Ok(false);
        }
        let goes_on = self.last_rows.get().is_some_and(|(start, end)| {
            let (first, last) = (chosen[0].ranges()[0].start, chosen[0].last_end());
            start < first && first <= end + (last - first).max(self.chunk_shape[0])
        });
        let mut chunks: Vec<Chunk> = Vec::new();
        if bytes >= LEAST_BYTES && needed.len() > 1 {
            chunks.extend(needed.iter().map(|part| part.chunk));
        }
        let most = chunks.len() + (AHEAD_BYTES / each) as usize;
        chunks.extend(later.iter().map(|wanted| wanted.chunk).take(most - chunks.len()));
        if goes_on && bytes >= LEAST_BYTES / 4 {
            // A fault further on is not this read's, and is met again by the read that it is in.
            let next = self.next_chunks(chosen, most - chunks.len());
            chunks.extend(if task::is_interrupted() { next? } else { next.unwrap_or_default() });
        }
        let posting = self.post(chunks, each);
        if task::is_interrupted() {
            posting?;
        }
        Ok(needed.iter().filter(|part| self.errand(part.chunk).wait()).count() > 0)
    }

    /// Up to `count` chunks that hold the same columns of the following rows.
    fn next_chunks(&self, chosen: &[Runs], count: usize) -> Result<Vec<Chunk>> {
        let cut = |(runs, &len): (&Runs, &u64)| by_chunk(runs, len);
        let mut axes: Vec<_> = chosen[1..].iter().zip(&self.chunk_shape[1..]).map(cut).collect();
        let bands = count / axes.iter().fold(1, |all: usize, axis| all.saturating_mul(axis.len()));
        let (height, rows) = (self.chunk_shape[0], self.shape[0]);
        let start = chosen[0].last_end().next_multiple_of(height);
        let next = Runs::from(start.min(rows)..rows.min(start + bands as u64 * height));
        if next.count() == 0 {
            return Ok(Vec::new());
        }
        axes.insert(0, by_chunk(&next, height));
        Ok(self.store.find(&axes, 0)?.wanted.iter().map(|wanted| wanted.chunk).collect())
    }

    fn post(&self, chunks: Vec<Chunk>, each: u64) -> Result<()> {
        let is_new = |chunk: &Chunk| !self.errand(*chunk).is_posted() && !self.cache.has(*chunk);
        let new = chunks.into_iter().filter(is_new).take((errands::room() / each) as usize);
        let (parts, orders): (Vec<ChunkPart>, Vec<_>) = new
            .filter_map(|chunk| Some((ChunkPart { chunk, within: None }, self.store.order(chunk)?)))
            .unzip();
        let fetched = self.store.fetch(&parts)?;
        for ((part, order), stored) in parts.iter().zip(orders).zip(fetched.pieces()) {
            if let Some(stored) = stored {
                self.errand(part.chunk).post(order, stored.to_vec(), each);
            }
        }
        Ok(())
    }
}
