//! Loops over plain slices. They are a crate of their own so that they can be built for speed,
//! with SIMD, while the rest of deckle is built for size. It is no part of deckle's public API.
//!
//! A generic function is compiled with its caller, so a loop that is to be fast is not generic.
//! Where a loop takes two sides, a side of one cell meets each of the other's.

pub mod arithmetic;
pub mod bytes;
pub mod compare;
mod crc;
mod crc32c;
pub mod decompress;
pub mod flags;
pub mod hash;
mod pairwise;
pub mod parquet;
mod permute;
pub mod polygon;
mod runs;
mod shuffle;
pub mod sort;
pub mod sparse;
pub mod text;
mod unshuffle;
pub mod widen;
pub mod zstd;

pub use crc::crc32;
pub use crc32c::crc32c;
pub use pairwise::pairwise;
pub use permute::permute;
pub use runs::runs_of;
pub use shuffle::{shuffle_bits, shuffle_bytes};
pub use unshuffle::{unshuffle_bits, unshuffle_bytes};
