//! The compressors of chunks, which HDF5's filters and Zarr's codecs are built from.

pub mod blosc;
mod compress;

use deckle_kernels::zstd::{self, Failure};
use zlib_rs::{InflateConfig, ReturnCode};

use crate::{Error, Result};

/// zlib's way to ask for gzip's framing.
const GZIP_WINDOW_BITS: i32 = 31;

#[derive(Clone, Copy, PartialEq)]
pub enum Codec {
    Zlib,
    Gzip,
    Zstd,
    Lz4,
    Lzf,
    BloscLz,
}

impl Codec {
    /// At most `limit` bytes.
    pub fn decompress(self, input: &[u8], limit: usize) -> Result<Vec<u8>> {
        self.decompress_about(input, limit, limit)
    }

    /// At most `limit` bytes, of zlib, gzip or zstd. It starts again with more room if there are
    /// more than is `likely`.
    pub fn decompress_about(self, input: &[u8], likely: usize, limit: usize) -> Result<Vec<u8>> {
        let mut output = vec![0; likely.min(limit)];
        match self.run(input, &mut output) {
            Ok(len) => output.truncate(len),
            Err(Failure::Overflow) if likely < limit => {
                drop(output);
                return self.decompress_about(input, likely.max(1).saturating_mul(4), limit);
            }
            Err(_) => return Err(damaged()),
        }
        Ok(output)
    }

    /// Exactly as many bytes as `output` has.
    pub fn fill(self, input: &[u8], output: &mut [u8]) -> Result<()> {
        if self.run(input, output).ok() == Some(output.len()) { Ok(()) } else { Err(damaged()) }
    }

    fn run(self, input: &[u8], output: &mut [u8]) -> std::result::Result<usize, Failure> {
        let mut inflate = |config| match zlib_rs::decompress_slice(output, input, config) {
            (written, ReturnCode::Ok) => Ok(written.len()),
            (_, ReturnCode::BufError) => Err(Failure::Overflow),
            _ => Err(Failure::Damaged),
        };
        match self {
            Codec::Zlib => inflate(InflateConfig::default()),
            Codec::Gzip => inflate(InflateConfig { window_bits: GZIP_WINDOW_BITS }),
            Codec::Zstd => zstd::decompress(input, output),
            Codec::Lz4 => {
                deckle_kernels::decompress::lz4_block(input, output).ok_or(Failure::Damaged)
            }
            Codec::Lzf => lzf(input, output, false).ok_or(Failure::Damaged),
            Codec::BloscLz => lzf(input, output, true).ok_or(Failure::Damaged),
        }
    }
}

pub fn damaged() -> Error {
    error!(Corrupt, "The file is damaged: a chunk cannot be decompressed.")
}

/// LZF, and BloscLZ, which extends it with longer and farther matches.
///
/// Each control byte starts either a literal run (below 32) or a match, whose length is in its top
/// three bits and the high part of whose distance is in the rest.
fn lzf(mut input: &[u8], output: &mut [u8], is_blosc: bool) -> Option<usize> {
    let byte = |input: &mut &[u8]| input.split_off_first().map(|&byte| usize::from(byte));
    let mut written = 0usize;
    while let Some(control) = byte(&mut input) {
        // BloscLZ keeps its level in the top of the first byte.
        let control = if is_blosc && written == 0 { control & 31 } else { control };
        if control < 32 {
            output
                .get_mut(written..written + control + 1)?
                .copy_from_slice(input.split_off(..control + 1)?);
            written += control + 1;
            continue;
        }
        let mut len = (control >> 5) + 2;
        let mut is_longer = len == 9;
        while is_longer {
            let more = byte(&mut input)?;
            len = len.checked_add(more)?;
            is_longer = is_blosc && more == 255;
        }
        let mut distance = (control & 31) << 8 | byte(&mut input)?;
        if is_blosc && distance == 8191 {
            distance += byte(&mut input)? << 8 | byte(&mut input)?;
        }
        let (start, end) = (
            written.checked_sub(distance + 1)?,
            written.checked_add(len).filter(|&end| end <= output.len())?,
        );
        // A match may overlap its own output, and then repeats: each pass doubles what there is.
        while written < end {
            let piece = (written - start).min(end - written);
            output.copy_within(start..start + piece, written);
            written += piece;
        }
    }
    Some(written)
}
