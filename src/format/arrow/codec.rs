//! The codecs of Parquet's pages and Arrow's buffers.

use std::io::Read;

use zlib_rs::{InflateConfig, ReturnCode};

use super::damaged;
use crate::{Result, limits};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Codec {
    Snappy,
    Gzip,
    Zstd,
    Lz4Block,
    Lz4Frame,
    /// Parquet's first `LZ4`, which writers have taken to mean three things.
    Lz4Hadoop,
}

impl Codec {
    /// The `size` bytes that `packed` has to hold.
    pub fn unpack(self, packed: &[u8], size: u64) -> Result<Vec<u8>> {
        let best_ratio = match self {
            Codec::Snappy => 32,
            Codec::Gzip => limits::DEFLATE_RATIO,
            Codec::Zstd => 1 << 16,
            Codec::Lz4Block | Codec::Lz4Frame | Codec::Lz4Hadoop => 256,
        };
        let failure = || damaged(format_args!("a block of {self:?} data does not decompress"));
        if size > packed.len() as u64 * best_ratio {
            return Err(failure());
        }
        let mut bytes = vec![0; super::block_size(size, 1)?];
        if size == 0 || self.fill(packed, &mut bytes) == Some(size as usize) {
            Ok(bytes)
        } else {
            Err(failure())
        }
    }

    fn fill(self, packed: &[u8], into: &mut [u8]) -> Option<usize> {
        match self {
            Codec::Snappy => snap::raw::Decoder::new().decompress(packed, into).ok(),
            Codec::Gzip => {
                let gzip_or_zlib = InflateConfig { window_bits: 15 + 32 };
                let (filled, status) = zlib_rs::decompress_slice(into, packed, gzip_or_zlib);
                (status == ReturnCode::Ok).then_some(filled.len())
            }
            Codec::Zstd => ruzstd::decoding::FrameDecoder::new().decode_all(packed, into).ok(),
            Codec::Lz4Block => lz4_flex::block::decompress_into(packed, into).ok(),
            Codec::Lz4Frame => lz4_flex::frame::FrameDecoder::new(packed)
                .read_exact(into)
                .ok()
                .map(|()| into.len()),
            Codec::Lz4Hadoop => hadoop_blocks(packed, into)
                .or_else(|| Codec::Lz4Frame.fill(packed, into))
                .or_else(|| Codec::Lz4Block.fill(packed, into)),
        }
    }
}

/// Blocks, each led by its two sizes.
fn hadoop_blocks(mut packed: &[u8], into: &mut [u8]) -> Option<usize> {
    let mut filled = 0;
    while !packed.is_empty() {
        let (size, rest) = packed.get(4..)?.split_first_chunk()?;
        let block;
        (block, packed) = rest.split_at_checked(u32::from_be_bytes(*size) as usize)?;
        filled += Codec::Lz4Block.fill(block, &mut into[filled..])?;
    }
    (filled == into.len()).then_some(filled)
}
