//! Puts back together elements that were stored a byte plane, or a bit plane, at a time.

use wide::u8x16;

pub fn unshuffle_bytes(planes: &[u8], size: usize) -> Vec<u8> {
    let count = planes.len() / size.max(1);
    let mut elements = Vec::with_capacity(planes.len());
    match size {
        2 => interleave::<2>(planes, &mut elements),
        4 => interleave::<4>(planes, &mut elements),
        8 => interleave::<8>(planes, &mut elements),
        _ => {}
    }
    for element in elements.len() / size.max(1)..count {
        elements.extend((0..size).map(|plane| planes[plane * count + element]));
    }
    elements.extend_from_slice(&planes[elements.len()..]);
    elements
}

/// Sixteen elements at a time. Each round riffles the first half of the planes into the second.
fn interleave<const SIZE: usize>(planes: &[u8], elements: &mut Vec<u8>) {
    let count = planes.len() / SIZE;
    let planes: [&[[u8; 16]]; SIZE] =
        std::array::from_fn(|plane| planes[plane * count..][..count].as_chunks().0);
    elements.resize(count / 16 * 16 * SIZE, 0);
    for (step, into) in
        elements.as_chunks_mut::<16>().0.as_chunks_mut::<SIZE>().0.iter_mut().enumerate()
    {
        let mut vectors = [u8x16::ZERO; SIZE];
        for plane in 0..SIZE {
            vectors[plane] = planes[plane][step].into();
        }
        for _ in 0..SIZE.ilog2() {
            let before = vectors;
            for half in 0..SIZE / 2 {
                vectors[2 * half] = before[half].interleave_low(before[SIZE / 2 + half]);
                vectors[2 * half + 1] = before[half].interleave_high(before[SIZE / 2 + half]);
            }
        }
        for plane in 0..SIZE {
            into[plane] = vectors[plane].to_array();
        }
    }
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
fn transpose(mut bits: u64) -> u64 {
    for (shift, mask) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)]
    {
        let swapped = (bits ^ bits >> shift) & mask;
        bits ^= swapped ^ swapped << shift;
    }
    bits
}
