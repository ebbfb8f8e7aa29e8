//! Puts back together elements that were stored a byte plane, or a bit plane, at a time.

pub fn unshuffle_bytes(planes: &[u8], size: usize) -> Vec<u8> {
    let count = planes.len() / size.max(1);
    let mut elements = vec![0; planes.len()];
    let (whole, rest) = planes.split_at(count * size);
    elements[whole.len()..].copy_from_slice(rest);
    let plane = |number: usize| &whole[number * count..][..count];
    match size {
        _ if count == 0 => {}
        2 => {
            let pairs =
                elements.as_chunks_mut::<2>().0.iter_mut().zip(plane(0).iter().zip(plane(1)));
            pairs.for_each(|(element, (a, b))| *element = [*a, *b]);
        }
        4 => {
            let bytes = plane(0).iter().zip(plane(1)).zip(plane(2).iter().zip(plane(3)));
            for (element, ((a, b), (c, d))) in elements.as_chunks_mut::<4>().0.iter_mut().zip(bytes)
            {
                *element = [*a, *b, *c, *d];
            }
        }
        _ => {
            for number in 0..size {
                elements
                    .chunks_exact_mut(size)
                    .zip(plane(number))
                    .for_each(|(element, byte)| element[number] = *byte);
            }
        }
    }
    elements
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
