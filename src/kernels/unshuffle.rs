//! Puts back together elements that were stored a byte plane, or a bit plane, at a time.

use wide::u8x16;

type Vector = [u8; 16];

pub fn unshuffle_bytes(planes: &[u8], size: usize) -> Vec<u8> {
    let count = planes.len() / size.max(1);
    let mut elements = match size {
        2 => interleave(planes, |[a, b], at| riffle(a[at], b[at])),
        4 => interleave(planes, |[a, b, c, d], at| riffle_four(a[at], b[at], c[at], d[at])),
        8 => interleave(planes, |[a, b, c, d, e, f, g, h], at| {
            let even = riffle_four(a[at], c[at], e[at], g[at]);
            let odd = riffle_four(b[at], d[at], f[at], h[at]);
            let ([a, b], [c, d]) = (riffle(even[0], odd[0]), riffle(even[1], odd[1]));
            let ([e, f], [g, h]) = (riffle(even[2], odd[2]), riffle(even[3], odd[3]));
            [a, b, c, d, e, f, g, h]
        }),
        _ => Vec::with_capacity(planes.len()),
    };
    for element in elements.len() / size.max(1)..count {
        elements.extend((0..size).map(|plane| planes[plane * count + element]));
    }
    elements.extend_from_slice(&planes[elements.len()..]);
    elements
}

/// Sixteen elements at a time.
fn interleave<const SIZE: usize>(
    planes: &[u8],
    sixteen: impl Fn([&[Vector]; SIZE], usize) -> [Vector; SIZE],
) -> Vec<u8> {
    let count = planes.len() / SIZE;
    let plane = |plane: usize| planes[plane * count..][..count].as_chunks().0;
    let (each, mut elements) = (std::array::from_fn(plane), vec![0; planes.len()]);
    elements.truncate(count / 16 * 16 * SIZE);
    for (at, into) in elements.as_chunks_mut().0.as_chunks_mut().0.iter_mut().enumerate() {
        *into = sixteen(each, at);
    }
    elements
}

#[inline(always)]
fn riffle(first: Vector, second: Vector) -> [Vector; 2] {
    let (first, second) = (u8x16::from(first), u8x16::from(second));
    [first.interleave_low(second).to_array(), first.interleave_high(second).to_array()]
}

#[inline(always)]
fn riffle_four(a: Vector, b: Vector, c: Vector, d: Vector) -> [Vector; 4] {
    let (even, odd) = (riffle(a, c), riffle(b, d));
    let ([a, b], [c, d]) = (riffle(even[0], odd[0]), riffle(even[1], odd[1]));
    [a, b, c, d]
}

/// Elements past the last full eight are stored as they are.
pub fn unshuffle_bits(planes: &[u8], size: usize) -> Vec<u8> {
    let octets = planes.len() / size.max(1) / 8;
    let mut elements = planes.to_vec();
    for octet in 0..octets {
        for byte in 0..size {
            let bits = std::array::from_fn(|bit| planes[(8 * byte + bit) * octets + octet]);
            for (element, value) in
                transpose(u64::from_le_bytes(bits)).to_le_bytes().into_iter().enumerate()
            {
                elements[(8 * octet + element) * size + byte] = value;
            }
        }
    }
    elements
}

/// Transposes an 8 x 8 matrix of bits, by swapping ever larger blocks across the diagonal.
pub(crate) fn transpose(mut bits: u64) -> u64 {
    for (shift, mask) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)]
    {
        let swapped = (bits ^ bits >> shift) & mask;
        bits ^= swapped ^ swapped << shift;
    }
    bits
}
