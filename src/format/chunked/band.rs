//! What is kept of the inflated chunks that hold the same rows, for a scan to go on in.

use std::ops::Range;
use std::rc::Rc;

use crate::array::sort_by_key;
use crate::budget::{Cache, Shelf};

/// Consecutive rows of an inflated chunk.
#[derive(Clone)]
pub struct Slab {
    pub rows: Range<usize>,
    pub bytes: Rc<Vec<u8>>,
}

impl Slab {
    /// As many rows as fit in `bytes`. They reach well past those that were just `read`.
    fn shortened(self, bytes: usize, read: Range<usize>) -> Slab {
        if self.bytes.len() <= bytes {
            return self;
        }
        let row_bytes = self.bytes.len() / self.rows.len();
        let count = bytes / row_bytes;
        let start = read.start.max(read.end.saturating_sub(count / 2));
        let rows = start..self.rows.end.min(start + count);
        let bytes = &self.bytes[(start - self.rows.start) * row_bytes..][..rows.len() * row_bytes];
        Slab { rows, bytes: bytes.to_vec().into() }
    }
}

/// A slab of each chunk, by the chunk's id.
#[derive(Default)]
pub struct Band(Vec<(u64, Slab)>);

impl Band {
    /// Adds one of a band's `chunks`, of which some rows were just `read`.
    ///
    /// If the cache cannot hold them all, each keeps only its next rows, and is inflated again
    /// after those. A lone chunk stays whole, since it had to be inflated whole anyway.
    pub fn add(&mut self, id: u64, slab: Slab, read: Range<usize>, chunks: usize) {
        let room = (Shelf::Pages.room() / 8 * 7) as usize;
        let slab = if chunks == 1 { slab } else { slab.shortened(room / chunks, read) };
        self.0.push((id, slab));
    }

    pub fn keep_in(mut self, cache: &Cache<Band>, array: u64) {
        if !self.0.is_empty() {
            sort_by_key(&mut self.0, |(id, _)| *id);
            let bytes = self.0.iter().map(|(_, slab)| slab.bytes.len()).sum();
            cache.insert(array, self, bytes);
        }
    }

    /// A chunk's slab, if it has these rows.
    pub fn get(&self, id: u64, rows: &Range<usize>) -> Option<Slab> {
        let at = self.0.binary_search_by_key(&id, |(id, _)| *id).ok()?;
        let slab = &self.0[at].1;
        (slab.rows.start <= rows.start && rows.end <= slab.rows.end).then(|| slab.clone())
    }
}
