//! Takes elements apart into byte planes, or bit planes, which compress better.

use crate::unshuffle::transpose;

/// The first byte of every element, then the second, and so on. Bytes left over stay at the end.
pub fn shuffle_bytes(elements: &[u8], size: usize) -> Vec<u8> {
    let (count, mut planes) = (elements.len() / size, elements.to_vec());
    for (first, plane) in planes[..count * size].chunks_exact_mut(count.max(1)).enumerate() {
        for (byte, element) in plane.iter_mut().zip(elements.chunks_exact(size)) {
            *byte = element[first];
        }
    }
    planes
}

/// Elements past the last full eight stay as they are.
pub fn shuffle_bits(elements: &[u8], size: usize) -> Vec<u8> {
    let octets = elements.len() / size / 8;
    let mut planes = elements.to_vec();
    for (octet, eight) in elements.chunks_exact(8 * size).enumerate() {
        for byte in 0..size {
            let bytes = u64::from_le_bytes(std::array::from_fn(|at| eight[at * size + byte]));
            for (bit, value) in transpose(bytes).to_le_bytes().into_iter().enumerate() {
                planes[(8 * byte + bit) * octets + octet] = value;
            }
        }
    }
    planes
}
