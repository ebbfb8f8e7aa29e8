//! Compresses with the codecs that chunks are written in.

use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use zlib_rs::{DeflateConfig, ReturnCode};

use super::{Codec, GZIP_WINDOW_BITS};
use crate::Result;

impl Codec {
    /// Only zlib and gzip have levels here.
    pub fn compress(self, bytes: &[u8], level: i32) -> Result<Vec<u8>> {
        let config = DeflateConfig::new(level.clamp(-1, 9));
        let compressed = match self {
            Codec::Zlib => deflate(bytes, config),
            Codec::Gzip => {
                deflate(bytes, DeflateConfig { window_bits: GZIP_WINDOW_BITS, ..config })
            }
            Codec::Zstd => Some(zstd(bytes)),
            Codec::Lz4 => Some(lz4_flex::block::compress(bytes)),
            Codec::Lzf | Codec::BloscLz => None,
        };
        compressed.ok_or_else(|| error!(Unsupported, "A chunk cannot be compressed."))
    }
}

fn deflate(bytes: &[u8], config: DeflateConfig) -> Option<Vec<u8>> {
    const GZIP_FRAMING: usize = 18;
    let mut output = vec![0; zlib_rs::compress_bound(bytes.len()) + GZIP_FRAMING];
    let (written, code) = zlib_rs::compress_slice(&mut output, bytes, config);
    let len = written.len();
    output.truncate(len);
    (code == ReturnCode::Ok).then_some(output)
}

/// A frame that states its content's size. The library's do not, and older numcodecs need it.
fn zstd(bytes: &[u8]) -> Vec<u8> {
    const DESCRIPTOR: usize = 4;
    const AFTER_WINDOW: usize = 6;
    const CHECKSUM: u8 = 0x04;
    const SIZE_IN_FOUR_BYTES: u8 = 0x80;
    let mut frame = compress_to_vec(bytes, CompressionLevel::Fastest);
    if frame[DESCRIPTOR] & !CHECKSUM == 0 {
        frame[DESCRIPTOR] |= SIZE_IN_FOUR_BYTES;
        let size = (bytes.len() as u32).to_le_bytes();
        return [&frame[..AFTER_WINDOW], &size, &frame[AFTER_WINDOW..]].concat();
    }
    frame
}
