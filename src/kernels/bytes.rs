//! Loops over bytes. `memchr` is inlined into its caller, and in a crate that is built for size
//! it would make a call for every vector.

/// The position of the first byte that is either of two.
#[inline(never)]
pub fn find_either(one: u8, other: u8, bytes: &[u8]) -> Option<usize> {
    memchr::memchr2(one, other, bytes)
}

/// The position of the first byte that is any of three.
#[inline(never)]
pub fn find_any(first: u8, second: u8, third: u8, bytes: &[u8]) -> Option<usize> {
    memchr::memchr3(first, second, third, bytes)
}

/// How often a byte occurs.
#[inline(never)]
pub fn count(byte: u8, bytes: &[u8]) -> usize {
    memchr::memchr_iter(byte, bytes).count()
}

/// Adds zeros until there are `len` bytes. Built for size, `resize` writes them one at a time.
#[inline(never)]
pub fn grow(bytes: &mut Vec<u8>, len: usize) {
    bytes.resize(bytes.len().max(len), 0);
}
