//! The unread bytes of a page or a footer, and the integer encodings that Parquet builds on.

use deckle_kernels::parquet::unpack::bits_from;

use crate::format::arrow::damage::{block_size, damaged};
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub struct Unread<'a>(pub &'a [u8]);

#[cold]
pub fn short() -> Error {
    damaged("a page or the footer ends before its values do")
}

impl<'a> Unread<'a> {
    #[inline(always)]
    pub fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        self.0.split_off(..len).ok_or_else(short)
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    /// Unread that are led by their length.
    #[inline(always)]
    pub fn sized(&mut self) -> Result<&'a [u8]> {
        let (len, rest) = self.0.split_first_chunk().ok_or_else(short)?;
        self.0 = rest;
        self.take(u32::from_le_bytes(*len) as usize)
    }

    pub fn varint(&mut self) -> Result<u64> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(damaged("a number never ends"))
    }

    pub fn zigzag(&mut self) -> Result<i64> {
        self.varint().map(|folded| (folded >> 1) as i64 ^ -((folded & 1) as i64))
    }

    /// A count that is safe to compute with, however wide `usize` is.
    pub fn len(&mut self) -> Result<usize> {
        u32::try_from(self.varint()?).map(|len| len as usize).map_err(|_| short())
    }

    /// `count` integers, stored as packed differences. Those of 32 bits wrap, so cut them to size.
    pub fn deltas(&mut self, count: usize) -> Result<Vec<i64>> {
        let (block, miniblocks, stored) = (self.len()?, self.len()?, self.len()?);
        let mut last = self.zigzag()?;
        let each = block
            .checked_div(miniblocks)
            .filter(|each| (1..=1 << 20).contains(each) && stored == count);
        let each = each.ok_or_else(|| damaged("a page's delta header does not fit it"))?;
        block_size(count as u64, 8)?;
        let mut numbers = vec![last; count.min(1)];
        while numbers.len() < count {
            let least = self.zigzag()?;
            for &width in self.take(miniblocks)? {
                let (len, from) = (each.min(count - numbers.len()), self.0);
                if len == 0 {
                    break;
                }
                if width > 64 || from.len() < packed_len(len, width) {
                    return Err(short());
                }
                self.take(packed_len(each, width).min(from.len()))?;
                numbers.extend((0..len).map(|at| {
                    last = last.wrapping_add(least).wrapping_add(wide_bits(from, at, width) as i64);
                    last
                }));
            }
        }
        Ok(numbers)
    }
}

#[inline(always)]
pub fn packed_len(count: usize, width: u8) -> usize {
    (count as u64 * u64::from(width)).div_ceil(8) as usize
}

#[inline(always)]
fn wide_bits(packed: &[u8], at: usize, width: u8) -> u64 {
    let first = at as u64 * u64::from(width);
    match width {
        ..=56 => bits_from(packed, first, width),
        _ => bits_from(packed, first, 32) | bits_from(packed, first + 32, width - 32) << 32,
    }
}
