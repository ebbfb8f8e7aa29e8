//! Cuts elements into chunks, and indexes those with a version 1 B-tree.

use super::block::{ByteBlock, UNDEFINED};
use super::filters::Pipeline;
use crate::array::volume;
use crate::format::chunked::{chunk_start, chunks_along, cut};

/// The children of a node, as HDF5 takes it to be unless a file says otherwise.
const CHILDREN: u64 = 64;

pub struct Chunking {
    pub chunk_shape: Vec<u64>,
    pub max_shape: Vec<u64>,
    pub element_bytes: u64,
    pub pipeline: Pipeline,
}

/// What its filters made of a chunk.
#[derive(Clone, Copy, PartialEq)]
pub struct Filtered {
    pub len: u32,
    /// A bit for each filter that was not applied.
    pub skipped: u32,
}

impl Chunking {
    pub fn chunk_bytes(&self) -> u64 {
        volume(&self.chunk_shape).saturating_mul(self.element_bytes)
    }

    /// The number of chunks that cover a shape.
    pub fn count(&self, shape: &[u64]) -> u64 {
        volume(&chunks_along(shape, &self.chunk_shape))
    }

    fn start(&self, shape: &[u64], number: u64) -> Vec<u64> {
        chunk_start(shape, &self.chunk_shape, number)
    }

    /// One of the chunks that cover some elements. Past their edge it holds `fill`, which shows if
    /// the dataset is made larger.
    pub fn cut(&self, elements: &[u8], shape: &[u64], number: u64, fill: Option<&[u8]>) -> Vec<u8> {
        let mut chunk = match fill {
            Some(fill) => fill.repeat(volume(&self.chunk_shape) as usize),
            None => vec![0; self.chunk_bytes() as usize],
        };
        cut(elements, shape, &self.start(shape, number), &self.chunk_shape, &mut chunk);
        chunk
    }
}

/// The index of chunks that lie end to end. It is written a level at a time, the root last.
pub struct ChunkTree<'a> {
    pub chunking: &'a Chunking,
    pub shape: &'a [u64],
    /// One for each chunk, or none if there are no filters.
    pub filtered: &'a [Filtered],
}

impl ChunkTree<'_> {
    pub fn node_bytes(&self) -> u64 {
        let key_bytes = 8 + 8 * (self.shape.len() as u64 + 1);
        24 + CHILDREN * 8 + (CHILDREN + 1) * key_bytes
    }

    pub fn len(&self) -> u64 {
        self.levels().iter().sum::<u64>().saturating_mul(self.node_bytes())
    }

    /// The number of nodes in each level, from the leaves up.
    fn levels(&self) -> Vec<u64> {
        let leaves = self.chunking.count(self.shape).div_ceil(CHILDREN);
        let above = |&nodes: &u64| (nodes > 1).then(|| nodes.div_ceil(CHILDREN));
        std::iter::successors(Some(leaves), above).collect()
    }

    /// Each node in turn, given the addresses of the first chunk and of the first node.
    pub fn nodes(&self, first_chunk: u64, first_node: u64) -> impl Iterator<Item = ByteBlock> {
        let levels = self.levels().into_iter().zip(0..);
        let places = levels.flat_map(|(count, level)| (0..count).map(move |at| (level, at, count)));
        let (chunks, size) = (self.chunking.count(self.shape), self.node_bytes());
        // Chunks and nodes are each pointed to in the order in which they lie.
        let (mut next_chunk, mut next_node, mut address) = (first_chunk, first_node, first_node);
        places.map(move |(level, at, count)| {
            let chunks_per_child = CHILDREN.pow(level);
            let first = at * CHILDREN * chunks_per_child;
            let children = (chunks - first).div_ceil(chunks_per_child).min(CHILDREN);
            let mut node = ByteBlock::of(b"TREE\x01")
                .u8(level as u8)
                .u16(children)
                .u64(if at > 0 { address - size } else { UNDEFINED })
                .u64(if at + 1 < count { address + size } else { UNDEFINED });
            for chunk in (0..children).map(|child| first + child * chunks_per_child) {
                let (next, len) = match level {
                    0 => (&mut next_chunk, self.stored(chunk).len.into()),
                    _ => (&mut next_node, size),
                };
                node = self.key(node, chunk).u64(*next);
                *next += len;
            }
            address += size;
            match first + children * chunks_per_child {
                next if next < chunks => self.key(node, next),
                _ => self.last_key(node, chunks - 1),
            }
            .padded_to(size)
        })
    }

    fn stored(&self, chunk: u64) -> Filtered {
        let plain = || Filtered { len: self.chunking.chunk_bytes() as u32, skipped: 0 };
        self.filtered.get(chunk as usize).copied().unwrap_or_else(plain)
    }

    /// One more axis stands for the bytes of an element.
    fn key(&self, node: ByteBlock, chunk: u64) -> ByteBlock {
        let Filtered { len, skipped } = self.stored(chunk);
        let start = self.chunking.start(self.shape, chunk);
        node.u32(len.into()).u32(skipped.into()).list(&start, 8).u64(0)
    }

    /// The far corner of the last chunk.
    fn last_key(&self, node: ByteBlock, chunk: u64) -> ByteBlock {
        let start = self.chunking.start(self.shape, chunk).into_iter();
        let end = start.zip(&self.chunking.chunk_shape).map(|(start, len)| start + len);
        end.fold(node.u64(0), ByteBlock::u64).u64(self.chunking.element_bytes)
    }
}
