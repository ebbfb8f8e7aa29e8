//! The same elements with their axes in another order.

/// NumPy's `transpose` of elements of `size` bytes: axis `k` of the result is axis `order[k]`.
pub fn permute(elements: &[u8], size: usize, shape: &[u64], order: &[usize]) -> Vec<u8> {
    let axis = |&axis: &usize| {
        (shape[axis] as usize, shape[axis + 1..].iter().product::<u64>() as usize * size)
    };
    let axes: Vec<_> = order.iter().map(axis).collect();
    let mut permuted = vec![0; elements.len()];
    if !permuted.is_empty() {
        gather(elements, &axes, &mut permuted);
    }
    permuted
}

/// Each of the `axes` is a length, and the bytes from one position to the next in `from`.
fn gather(from: &[u8], axes: &[(usize, usize)], into: &mut [u8]) {
    let [(len, stride), ref inner @ ..] = *axes else {
        return into.copy_from_slice(&from[..into.len()]);
    };
    match (inner, into.len() / len) {
        ([], 1) => line::<1>(from, stride, into),
        ([], 2) => line::<2>(from, stride, into),
        ([], 4) => line::<4>(from, stride, into),
        ([], 8) => line::<8>(from, stride, into),
        (_, each) => {
            for (position, into) in into.chunks_exact_mut(each).enumerate() {
                gather(&from[position * stride..], inner, into);
            }
        }
    }
}

fn line<const SIZE: usize>(from: &[u8], stride: usize, into: &mut [u8]) {
    for (position, element) in into.as_chunks_mut::<SIZE>().0.iter_mut().enumerate() {
        element.copy_from_slice(&from[position * stride..][..SIZE]);
    }
}
