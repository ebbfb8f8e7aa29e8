//! A stream of bits that is read from its end.

/// Past the stream's start it gives zeros, and `left` turns negative.
pub struct Bits<'a> {
    bytes: &'a [u8],
    pub left: i32,
    /// The next bits, with the first at the top. A refill makes it at least 57.
    pub window: u64,
}

impl Bits<'_> {
    /// The highest bit that is set only marks the end.
    #[inline(always)]
    pub fn new(bytes: &[u8]) -> Option<Bits<'_>> {
        let left = 8 * (bytes.len() as i32 - 1) + bytes.last()?.checked_ilog2()? as i32;
        Some(Bits { bytes, left, window: 0 })
    }

    #[inline(always)]
    pub fn refill(&mut self) {
        let start = ((self.left - 57) >> 3) as usize;
        self.window = match self.bytes.get(start..).and_then(<[u8]>::first_chunk) {
            Some(word) => u64::from_le_bytes(*word) << (-self.left & 7),
            None => first_bits(self.bytes, self.left),
        };
    }

    #[inline(always)]
    pub fn take(&mut self, count: u8) -> usize {
        let bits = self.window >> 1 >> (63 - count);
        self.window <<= count;
        self.left -= i32::from(count);
        bits as usize
    }
}

#[cold]
fn first_bits(bytes: &[u8], left: i32) -> u64 {
    little_endian(bytes).unbounded_shl((64 - left) as u32)
}

/// Of the first eight bytes, or of as many as there are.
pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().take(8).rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
