//! Copying the chosen positions of a chunk to their places in a result.

use std::ops::Range;

use deckle_kernels::bytes::spread;

use crate::array::{Runs, volume};

/// Consecutive positions on one axis of a chunk, and where they go in the result.
#[derive(Clone, Copy)]
pub struct Stretch {
    from: usize,
    to: usize,
    len: usize,
}

/// From the first of some stretches to the end of the last, within their chunk.
pub fn span(stretches: &[Stretch]) -> Range<usize> {
    let last = stretches[stretches.len() - 1];
    stretches[0].from..last.from + last.len
}

/// Ascending positions, cut at the chunks' borders: each chunk's start, and its stretches.
pub type CutAxis = Vec<(u64, Vec<Stretch>)>;

pub fn by_chunk(positions: &Runs, chunk_len: u64) -> CutAxis {
    let mut chunks = CutAxis::new();
    let mut to = 0;
    for Range { mut start, end } in positions.ranges().iter().cloned() {
        while start < end {
            let first = start - start % chunk_len;
            let len = (end.min(first + chunk_len) - start) as usize;
            let stretch = Stretch { from: (start - first) as usize, to, len };
            match chunks.last_mut() {
                Some((own, stretches)) if *own == first => stretches.push(stretch),
                _ => chunks.push((first, vec![stretch])),
            }
            start += len as u64;
            to += len;
        }
    }
    chunks
}

/// The bytes from one position to the next on each axis, in C order.
pub fn strides(shape: &[u64], element_size: u64) -> Vec<usize> {
    (1..=shape.len()).map(|next| (volume(&shape[next..]) * element_size) as usize).collect()
}

/// One chunk's share of the result.
pub struct ChunkShare<'a> {
    pub stretches: &'a [&'a [Stretch]],
    pub from_strides: &'a [usize],
    pub to_strides: &'a [usize],
}

impl ChunkShare<'_> {
    /// `chunk` starts at position `skipped` of this axis.
    pub fn copy(&self, axis: usize, chunk: &[u8], skipped: usize, into: &mut [u8]) {
        let (from_stride, to_stride) = (self.from_strides[axis], self.to_strides[axis]);
        let piece = self.piece(axis + 1);
        for stretch in self.stretches[axis] {
            let from =
                &chunk[(stretch.from - skipped) * from_stride..][..stretch.len * from_stride];
            let to = &mut into[stretch.to * to_stride..][..stretch.len * to_stride];
            let positions = from.chunks_exact(from_stride).zip(to.chunks_exact_mut(to_stride));
            match piece {
                Some(Stretch { len, .. }) if len == from_stride && len == to_stride => {
                    to.copy_from_slice(from)
                }
                // h5py cuts a matrix of points into single columns, so these two sizes are the usual.
                Some(Stretch { len: size @ (4 | 8), to: offset, .. }) if from_stride == size => {
                    spread(from, size, &mut to[offset..], to_stride)
                }
                Some(piece) => positions.for_each(|(from, to)| {
                    to[piece.to..][..piece.len].copy_from_slice(&from[piece.from..][..piece.len])
                }),
                None => positions.for_each(|(from, to)| self.copy(axis + 1, from, 0, to)),
            }
        }
    }

    /// Visits each run of the last axis: where it lies in the chunk, and where it goes.
    pub fn visit(&self, axis: usize, base: [usize; 2], run: &mut dyn FnMut(Range<usize>, usize)) {
        let (from_stride, to_stride) = (self.from_strides[axis], self.to_strides[axis]);
        for stretch in self.stretches[axis] {
            let (from, to) =
                (base[0] + stretch.from * from_stride, base[1] + stretch.to * to_stride);
            if axis + 1 == self.stretches.len() {
                run(from..from + stretch.len * from_stride, to);
                continue;
            }
            for at in 0..stretch.len {
                self.visit(axis + 1, [from + at * from_stride, to + at * to_stride], run);
            }
        }
    }

    /// In bytes, the share of the axes from `axis` on, if it is in one piece on both sides.
    fn piece(&self, axis: usize) -> Option<Stretch> {
        let Some(&stretches) = self.stretches.get(axis) else {
            return Some(Stretch { from: 0, to: 0, len: self.from_strides[axis - 1] });
        };
        let (&[only], stride) = (stretches, self.piece(axis + 1)?.len) else { return None };
        let is_whole = stride == self.from_strides[axis] && stride == self.to_strides[axis];
        is_whole.then(|| Stretch {
            from: only.from * stride,
            to: only.to * stride,
            len: only.len * stride,
        })
    }
}
