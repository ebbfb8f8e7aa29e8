//! Small numbers in runs that are each repeated or bit-packed.

/// A packed run counts its numbers in groups of this many.
const GROUP: usize = 8;

/// Appends levels of `width` bits.
pub fn levels(levels: &[u8], width: u8, out: &mut Vec<u8>) {
    runs(levels, width, out);
}

/// Appends a dictionary's codes of `width` bits.
pub fn codes(codes: &[u32], width: u8, out: &mut Vec<u8>) {
    runs(codes, width, out);
}

/// Appends a bit for each flag, in no run.
pub fn flags(flags: &[u8], out: &mut Vec<u8>) {
    pack(flags, 1, out);
}

/// Appends a number in seven bits to a byte.
pub fn varint(mut number: u64, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn runs<T: Copy + Eq + Into<u32>>(numbers: &[T], width: u8, out: &mut Vec<u8>) {
    let (mut written, mut at) = (0, 0);
    while let Some(&first) = numbers.get(at) {
        let repeats = numbers[at..].iter().take_while(|&&number| number == first).count();
        if repeats < GROUP {
            at += GROUP;
            continue;
        }
        packed_run(&numbers[written..at], width, out);
        varint((repeats as u64) << 1, out);
        out.extend_from_slice(&first.into().to_le_bytes()[..width.div_ceil(8).into()]);
        at += repeats;
        written = at;
    }
    packed_run(&numbers[written..], width, out);
}

fn packed_run<T: Copy + Into<u32>>(numbers: &[T], width: u8, out: &mut Vec<u8>) {
    if !numbers.is_empty() {
        varint((numbers.len().div_ceil(GROUP) as u64) << 1 | 1, out);
        pack(numbers, width, out);
    }
}

/// The last group is filled up with zeros.
#[inline(never)]
fn pack<T: Copy + Into<u32>>(numbers: &[T], width: u8, out: &mut Vec<u8>) {
    let end = out.len() + numbers.len().div_ceil(GROUP) * usize::from(width);
    let (mut pending, mut pending_bits) = (0u64, 0);
    for &number in numbers {
        pending |= u64::from(number.into()) << pending_bits;
        pending_bits += width;
        if pending_bits >= u32::BITS as u8 {
            out.extend_from_slice(&(pending as u32).to_le_bytes());
            pending >>= u32::BITS;
            pending_bits -= u32::BITS as u8;
        }
    }
    out.extend_from_slice(&(pending as u32).to_le_bytes());
    out.resize(end, 0);
}
