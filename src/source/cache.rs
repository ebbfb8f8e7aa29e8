//! A cache of aligned blocks, for the many small reads that headers and indexes make.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use lru::LruCache;

use super::Backend;
use crate::Result;

const BLOCK_BYTES: u64 = 32 << 10;
const BLOCKS: NonZeroUsize = NonZeroUsize::new(256).unwrap();

pub struct BlockCache(Mutex<LruCache<u64, Vec<u8>>>);

impl Default for BlockCache {
    fn default() -> BlockCache {
        BlockCache(Mutex::new(LruCache::new(BLOCKS)))
    }
}

impl BlockCache {
    /// Larger reads are bulk data, which would only push the headers out.
    pub fn suits(len: usize) -> bool {
        len as u64 <= BLOCK_BYTES
    }

    /// The blocks that small reads within `range` would fetch, of a backend of `size` bytes.
    pub fn widened(range: Range<u64>, size: u64) -> Range<u64> {
        range.start - range.start % BLOCK_BYTES..range.end.next_multiple_of(BLOCK_BYTES).min(size)
    }

    pub fn read_at(
        &self,
        backend: &dyn Backend,
        mut offset: u64,
        mut into: &mut [u8],
    ) -> Result<()> {
        let mut blocks = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        while !into.is_empty() {
            let start = offset - offset % BLOCK_BYTES;
            let block = blocks.try_get_or_insert(start, || {
                let mut block = vec![0; BLOCK_BYTES.min(backend.size() - start) as usize];
                backend.read_at(start, &mut block).map(|()| block)
            })?;
            let available = &block[(offset - start) as usize..];
            let (piece, rest) = into.split_at_mut(available.len().min(into.len()));
            piece.copy_from_slice(&available[..piece.len()]);
            offset += piece.len() as u64;
            into = rest;
        }
        Ok(())
    }
}
