//! Cuts elements into chunks.

/// How many chunks cover each axis of a shape.
pub fn chunks_along(shape: &[u64], chunk_shape: &[u64]) -> Vec<u64> {
    shape.iter().zip(chunk_shape).map(|(len, chunk)| len.div_ceil(*chunk)).collect()
}

/// Where one of the chunks that cover a shape starts. They are numbered in C order.
pub fn chunk_start(shape: &[u64], chunk_shape: &[u64], mut number: u64) -> Vec<u64> {
    let mut start = vec![0; shape.len()];
    for axis in (0..shape.len()).rev() {
        let along = shape[axis].div_ceil(chunk_shape[axis]);
        start[axis] = number % along * chunk_shape[axis];
        number /= along;
    }
    start
}

/// Copies the elements from `start` on into a chunk. What it holds past their edge stays.
pub fn cut(elements: &[u8], shape: &[u64], start: &[u64], chunk_shape: &[u64], chunk: &mut [u8]) {
    let mut axes = Vec::new();
    let (mut from_stride, mut to_stride) = (elements.len(), chunk.len());
    for ((&len, &chunk_len), &start) in shape.iter().zip(chunk_shape).zip(start) {
        (from_stride, to_stride) = (from_stride / len as usize, to_stride / chunk_len as usize);
        let (start, len) = (start as usize, chunk_len.min(len - start) as usize);
        axes.push(Overlap { start, len, from_stride, to_stride });
    }
    // Axes that a chunk has whole, after the last one that it does not, are copied in one piece.
    let last_cut = shape.iter().zip(chunk_shape).rposition(|(len, chunk)| len != chunk);
    copy(&axes[..=last_cut.unwrap_or(0)], elements, chunk);
}

/// The positions that a chunk takes of one axis, and the bytes from each to the next on both sides.
struct Overlap {
    start: usize,
    len: usize,
    from_stride: usize,
    to_stride: usize,
}

fn copy(axes: &[Overlap], from: &[u8], to: &mut [u8]) {
    let (axis, inner) = (&axes[0], &axes[1..]);
    let from = &from[axis.start * axis.from_stride..][..axis.len * axis.from_stride];
    if inner.is_empty() {
        return to[..from.len()].copy_from_slice(from);
    }
    for (from, to) in from.chunks_exact(axis.from_stride).zip(to.chunks_exact_mut(axis.to_stride)) {
        copy(inner, from, to);
    }
}
