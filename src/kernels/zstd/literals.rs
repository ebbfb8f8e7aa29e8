//! A block's literals, which are mostly in a Huffman code.

use super::bits::Bits;
use super::fse::{Alphabet, FseTable};
use super::{BLOCK_BYTES, number};

/// The bits of the longest code.
const LONGEST: u32 = 11;
/// The codes that one refill is sure to hold.
const GROUP: usize = 5;
/// Spare bytes after the literals, so that a few can be copied as a whole vector.
pub const SLACK: usize = 16;

const WEIGHTS: Alphabet = Alphabet { most_accuracy: 6, least: 0, extra_bits: &[0; 13] };

/// For each value of the next bits, a symbol in the high byte and its code's length in the low one.
type Codes = [u16; 1 << LONGEST];

#[derive(Default)]
pub struct Literals {
    bytes: Vec<u8>,
    /// A later block may use them again.
    codes: Option<Box<Codes>>,
}

impl Literals {
    /// Takes the literals from the start of a block. They are followed by [`SLACK`].
    pub fn decode(&mut self, block: &mut &[u8]) -> Option<&[u8]> {
        const RAW: u8 = 0;
        const REPEATED: u8 = 1;
        const WITH_CODES: u8 = 2;
        let (kind, format) = (block.first()? & 3, usize::from(block.first()? >> 2 & 3));
        let (len, stored_len) = if kind <= REPEATED {
            let len = number(block, [1, 2, 1, 3][format])? as usize >> (3 + format % 2);
            (len, if kind == RAW { len } else { 1 })
        } else {
            let (bytes, bits) = [(3, 10), (3, 10), (4, 14), (5, 18)][format];
            let sizes = number(block, bytes)? >> 4;
            ((sizes & ((1 << bits) - 1)) as usize, (sizes >> bits) as usize)
        };
        let mut stored = block.split_off(..stored_len).filter(|_| len <= BLOCK_BYTES)?;
        self.bytes.resize(self.bytes.len().max(len + SLACK), 0);
        if kind == WITH_CODES {
            self.codes = Some(codes(&weights(&mut stored)?)?);
        }
        let into = &mut self.bytes[..len];
        match kind {
            RAW => into.copy_from_slice(stored),
            REPEATED => into.fill(stored[0]),
            _ if format == 0 => finish(self.codes.as_ref()?, Bits::new(stored)?, into)?,
            _ => four_streams(self.codes.as_ref()?, stored, into)?,
        }
        Some(&self.bytes[..len + SLACK])
    }
}

/// Takes the weight of each symbol but the last.
fn weights(input: &mut &[u8]) -> Option<Vec<u8>> {
    let header = number(input, 1)? as usize;
    if let Some(count) = header.checked_sub(127).filter(|&count| count > 0) {
        let pairs = input.split_off(..count.div_ceil(2))?;
        return Some(pairs.iter().flat_map(|pair| [pair >> 4, pair & 15]).take(count).collect());
    }
    let (mut stored, mut table) = (input.split_off(..header)?, FseTable::default());
    table.read(&mut stored, &WEIGHTS)?;
    let mut bits = Bits::new(stored)?;
    bits.refill();
    // Two states take turns until the bits run out.
    let (mut one, mut other) = (table.first(&mut bits)?, table.first(&mut bits)?);
    let mut weights = Vec::with_capacity(256);
    while bits.left >= 0 && weights.len() < 254 {
        weights.push(one.base as u8);
        bits.refill();
        (one, other) = (other, table.after(one, &mut bits));
    }
    weights.push(one.base as u8);
    (bits.left < 0).then_some(weights)
}

/// A symbol of weight `w` has a share of `2^(w-1)`, and the last one fills up a power of two.
fn codes(weights: &[u8]) -> Option<Box<Codes>> {
    let total: u32 = weights.iter().map(|&weight| 1 << weight >> 1).sum();
    let longest = Some(total.checked_ilog2()? + 1).filter(|&longest| longest <= LONGEST)?;
    let rest = Some((1u32 << longest) - total).filter(|rest| rest.is_power_of_two())?;
    let weights = [weights, &[rest.ilog2() as u8 + 1]].concat();
    let mut codes = Vec::with_capacity(1 << LONGEST);
    for weight in 1..=longest {
        let len = longest + 1 - weight;
        for (symbol, _) in (0u16..).zip(&weights).filter(|(_, own)| u32::from(**own) == weight) {
            codes.resize(codes.len() + (1 << (LONGEST - len)), symbol << 8 | len as u16);
        }
    }
    codes.try_into().ok()
}

/// The streams are decoded side by side, since each symbol of one has to wait for the last.
fn four_streams(codes: &Codes, mut stored: &[u8], into: &mut [u8]) -> Option<()> {
    let lens = [number(&mut stored, 2)?, number(&mut stored, 2)?, number(&mut stored, 2)?];
    let mut stream = |len: u64| Bits::new(stored.split_off(..len as usize)?);
    let (mut a, mut b, mut c) = (stream(lens[0])?, stream(lens[1])?, stream(lens[2])?);
    let mut d = Bits::new(stored)?;
    let quarter = into.len().div_ceil(4);
    let (first, rest) = into.split_at_mut_checked(quarter)?;
    let (second, rest) = rest.split_at_mut_checked(quarter)?;
    let (third, fourth) = rest.split_at_mut_checked(quarter)?;

    let done = fourth.len() / GROUP * GROUP;
    let front = first.as_chunks_mut().0.iter_mut().zip(second.as_chunks_mut().0);
    let back = third.as_chunks_mut().0.iter_mut().zip(fourth.as_chunks_mut().0);
    for ((first, second), (third, fourth)) in front.zip(back) {
        group(codes, &mut a, first);
        group(codes, &mut b, second);
        group(codes, &mut c, third);
        group(codes, &mut d, fourth);
    }
    finish(codes, a, &mut first[done..])?;
    finish(codes, b, &mut second[done..])?;
    finish(codes, c, &mut third[done..])?;
    finish(codes, d, &mut fourth[done..])
}

#[inline(always)]
fn group(codes: &Codes, bits: &mut Bits, into: &mut [u8; GROUP]) {
    bits.refill();
    // The lowest bit is never looked at, and counts how far the window has moved.
    let mut window = bits.window | 1;
    for symbol in into {
        let code = codes[(window >> (64 - LONGEST)) as usize];
        window = window.wrapping_shl(code.into());
        *symbol = (code >> 8) as u8;
    }
    bits.left -= window.trailing_zeros() as i32;
}

/// Decodes what is left of a stream, which has to end with its last symbol.
#[inline(always)]
fn finish(codes: &Codes, mut bits: Bits, into: &mut [u8]) -> Option<()> {
    for symbol in into {
        bits.refill();
        let code = codes[(bits.window >> (64 - LONGEST)) as usize];
        bits.take(code as u8);
        *symbol = (code >> 8) as u8;
    }
    (bits.left == 0).then_some(())
}
