//! The codecs of Parquet's pages and Arrow's buffers.

use std::io::Read;

use deckle_kernels::decompress::{lz4_block, lz4_frame};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use zlib_rs::{DeflateConfig, Inflate, InflateFlush, ReturnCode, Status};

use super::damage::{block_size, damaged};
use crate::source::errands::{Chore, Order};
use crate::{Result, limits};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Codec {
    Snappy,
    Gzip,
    Zstd,
    Brotli,
    Lz4Block,
    Lz4Frame,
    /// Parquet's first `LZ4`, which writers have taken to mean three things.
    Lz4Hadoop,
}

const ALL: [Codec; 7] = [
    Codec::Snappy,
    Codec::Gzip,
    Codec::Zstd,
    Codec::Brotli,
    Codec::Lz4Block,
    Codec::Lz4Frame,
    Codec::Lz4Hadoop,
];

/// Its settings are the codec, the size, and how many bytes at the start are not compressed.
pub const DECOMPRESS: Chore = Chore {
    name: "page-decompress",
    run: |settings, body| {
        let (plain, compressed) = body.split_at(settings[2] as usize);
        let size = settings[1].saturating_sub(settings[2]);
        ALL[settings[0] as usize].decompress_after(plain, compressed, size.into())
    },
};

/// Its one setting is the codec.
pub const COMPRESS: Chore = Chore {
    name: "page-compress",
    run: |settings, body| {
        let compressed = ALL[settings[0] as usize].compress(body);
        compressed.ok_or_else(|| error!(Io, "A page cannot be compressed."))
    },
};

impl Codec {
    /// Whether its work takes longer than sending a page to another worker and back.
    pub fn is_slow(self) -> bool {
        matches!(self, Codec::Gzip | Codec::Zstd | Codec::Brotli)
    }

    /// [`compress`](Codec::compress) as an errand.
    pub fn compressing(self) -> Order {
        Order { chore: &COMPRESS, settings: vec![self as u32] }
    }

    /// [`decompress`](Codec::decompress) as an errand, which leaves the first `plain` bytes alone.
    pub fn decompressing(self, size: u32, plain: u32) -> Order {
        Order { chore: &DECOMPRESS, settings: vec![self as u32, size, plain] }
    }

    /// The `size` bytes that `compressed` has to hold.
    pub fn decompress(self, compressed: &[u8], size: u64) -> Result<Vec<u8>> {
        self.decompress_after(&[], compressed, size)
    }

    /// The same, after a copy of `start`.
    fn decompress_after(self, start: &[u8], compressed: &[u8], size: u64) -> Result<Vec<u8>> {
        let best_ratio = match self {
            Codec::Snappy => 32,
            Codec::Gzip => limits::DEFLATE_RATIO,
            Codec::Zstd => 1 << 16,
            Codec::Brotli => 1 << 22,
            Codec::Lz4Block | Codec::Lz4Frame | Codec::Lz4Hadoop => 256,
        };
        let failure = || damaged(format_args!("a block of {self:?} data does not decompress"));
        if size > compressed.len() as u64 * best_ratio {
            return Err(failure());
        }
        let mut bytes = vec![0; start.len() + block_size(size, 1)?];
        let (copy, rest) = bytes.split_at_mut(start.len());
        copy.copy_from_slice(start);
        if size == 0 || self.fill(compressed, rest) == Some(size as usize) {
            Ok(bytes)
        } else {
            Err(failure())
        }
    }

    /// A page in this codec. `None` for those that Parquet is not written in.
    fn compress(self, bytes: &[u8]) -> Option<Vec<u8>> {
        match self {
            Codec::Snappy => snap::raw::Encoder::new().compress_vec(bytes).ok(),
            Codec::Gzip => gzip(bytes),
            Codec::Zstd => Some(compress_to_vec(bytes, CompressionLevel::Fastest)),
            Codec::Lz4Block => Some(lz4_flex::block::compress(bytes)),
            Codec::Brotli | Codec::Lz4Frame | Codec::Lz4Hadoop => None,
        }
    }

    fn fill(self, compressed: &[u8], into: &mut [u8]) -> Option<usize> {
        match self {
            Codec::Snappy => snap::raw::Decoder::new().decompress(compressed, into).ok(),
            Codec::Gzip => gzip_members(compressed, into),
            Codec::Brotli => {
                let mut decoder = brotli_decompressor::Decompressor::new(compressed, 0);
                decoder.read_exact(into).ok().map(|()| into.len())
            }
            Codec::Zstd => deckle_kernels::zstd::decompress(compressed, into).ok(),
            Codec::Lz4Block => lz4_block(compressed, into),
            Codec::Lz4Frame => lz4_frame(compressed, into),
            Codec::Lz4Hadoop => hadoop_blocks(compressed, into)
                .or_else(|| Codec::Lz4Frame.fill(compressed, into))
                .or_else(|| Codec::Lz4Block.fill(compressed, into)),
        }
    }
}

/// A page may be several gzip members, end to end.
fn gzip_members(mut compressed: &[u8], into: &mut [u8]) -> Option<usize> {
    const GZIP_OR_ZLIB: u8 = 15 + 32;
    let mut filled = 0;
    while filled < into.len() {
        let mut member = Inflate::new(true, GZIP_OR_ZLIB);
        let status =
            member.decompress(compressed, &mut into[filled..], InflateFlush::Finish).ok()?;
        if status != Status::StreamEnd {
            return None;
        }
        compressed = &compressed[member.total_in() as usize..];
        filled += member.total_out() as usize;
    }
    Some(filled)
}

fn gzip(bytes: &[u8]) -> Option<Vec<u8>> {
    const GZIP: i32 = 15 + 16;
    const FRAME_BYTES: usize = 18;
    let mut room = vec![0; zlib_rs::compress_bound(bytes.len()) + FRAME_BYTES];
    let config = DeflateConfig { window_bits: GZIP, ..DeflateConfig::default() };
    let (compressed, status) = zlib_rs::compress_slice(&mut room, bytes, config);
    (status == ReturnCode::Ok).then(|| compressed.to_vec())
}

/// Blocks, each led by its two sizes.
fn hadoop_blocks(mut compressed: &[u8], into: &mut [u8]) -> Option<usize> {
    let mut filled = 0;
    while !compressed.is_empty() {
        let (size, rest) = compressed.get(4..)?.split_first_chunk()?;
        let block;
        (block, compressed) = rest.split_at_checked(u32::from_be_bytes(*size) as usize)?;
        filled += Codec::Lz4Block.fill(block, &mut into[filled..])?;
    }
    (filled == into.len()).then_some(filled)
}
