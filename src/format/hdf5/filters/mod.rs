//! Undoes a chunk's filters. No stage may grow past what the chunk can need.

mod blocks;

use deckle_kernels::unshuffle_bytes;
use hdf5_reader::filters::{fletcher32, nbit, scaleoffset};
use hdf5_reader::messages::filter_pipeline::FilterDescription;

use crate::format::codecs::{Codec, blosc};
use crate::source::errands::{Chore, Order};
use crate::{Error, Result};

pub const DEFLATE: u16 = 1;
pub const SHUFFLE: u16 = 2;
pub const FLETCHER32: u16 = 3;
const NBIT: u16 = 5;
const SCALE_OFFSET: u16 = 6;
pub const LZF: u16 = 32000;
const BLOSC: u16 = 32001;
const LZ4: u16 = 32004;
const BITSHUFFLE: u16 = 32008;
const ZSTD: u16 = 32015;

const SUPPORTED: [(u16, &str); 10] = [
    (DEFLATE, "gzip"),
    (SHUFFLE, "shuffle"),
    (FLETCHER32, "fletcher32"),
    (NBIT, "N-bit"),
    (SCALE_OFFSET, "scale-offset"),
    (LZF, "LZF"),
    (BLOSC, "Blosc"),
    (LZ4, "LZ4"),
    (BITSHUFFLE, "bitshuffle"),
    (ZSTD, "zstd"),
];

const UNSUPPORTED: [(u16, &str); 5] =
    [(4, "szip"), (305, "LZO"), (307, "bzip2"), (32013, "ZFP"), (32026, "Blosc2")];

pub fn check_supported(pipeline: &[FilterDescription]) -> Result<()> {
    pipeline
        .iter()
        .find(|filter| SUPPORTED.iter().all(|row| row.0 != filter.id))
        .map_or(Ok(()), |filter| Err(unsupported(filter)))
}

pub fn name(filter: &FilterDescription) -> &str {
    let known = SUPPORTED.iter().chain(&UNSUPPORTED).find(|row| row.0 == filter.id);
    known.map(|row| row.1).or(filter.name.as_deref()).unwrap_or("unknown")
}

fn unsupported(filter: &FilterDescription) -> Error {
    let name = name(filter);
    error!(
        Unsupported,
        "The {name} filter (number {}) is not supported. Repack it with gzip: h5repack -f GZIP=4.",
        filter.id
    )
}

/// A chunk of `len` bytes. `skipped` has a bit for each filter that was not applied to it.
pub fn decode(
    pipeline: &[FilterDescription],
    skipped: u32,
    stored: &[u8],
    len: usize,
) -> Result<Vec<u8>> {
    // Room for a checksum, or for an inner codec that gained nothing.
    let limit = len + len / 64 + 1024;
    let mut decoded: Option<Vec<u8>> = None;
    for (position, filter) in pipeline.iter().enumerate().rev() {
        if skipped.checked_shr(position as u32).unwrap_or(0) & 1 == 0 {
            decoded = Some(undo(filter, decoded.as_deref().unwrap_or(stored), limit)?);
        }
    }
    let decoded = decoded.unwrap_or_else(|| stored.to_vec());
    ensure!(
        decoded.len() == len,
        Corrupt,
        "The file is damaged: a chunk has {} bytes instead of {len}.",
        decoded.len()
    );
    Ok(decoded)
}

/// [`decode`] as an errand. Its settings are `len` and `skipped`, and then for each filter its
/// number, the count of its own settings, and those.
pub const DECODE: Chore = Chore {
    name: "hdf5-decode",
    run: |settings, stored| {
        let (mut rest, mut pipeline) = (&settings[2..], Vec::new());
        while let [id, count, more @ ..] = rest {
            let own;
            (own, rest) = more.split_at(*count as usize);
            pipeline.push(FilterDescription {
                id: *id as u16,
                name: None,
                client_data: own.into(),
            });
        }
        decode(&pipeline, settings[1], stored, settings[0] as usize)
    },
};

pub fn order(pipeline: &[FilterDescription], skipped: u32, len: u32) -> Order {
    let mut settings = vec![len, skipped];
    for FilterDescription { id, client_data, .. } in pipeline {
        settings.extend([u32::from(*id), client_data.len() as u32]);
        settings.extend(client_data);
    }
    Order { chore: &DECODE, settings }
}

fn undo(filter: &FilterDescription, bytes: &[u8], limit: usize) -> Result<Vec<u8>> {
    let settings = &filter.client_data[..];
    match filter.id {
        DEFLATE => Codec::Zlib.decompress(bytes, limit),
        LZF => Codec::Lzf.decompress(bytes, limit),
        ZSTD => Codec::Zstd.decompress(bytes, limit),
        LZ4 => blocks::lz4(bytes, limit),
        BITSHUFFLE => blocks::bitshuffle(bytes, settings, limit),
        BLOSC => blosc::decompress(bytes, limit),
        SHUFFLE => Ok(unshuffle_bytes(bytes, settings.first().map_or(1, |&size| size as usize))),
        FLETCHER32 => Ok(fletcher32::verify_and_strip(bytes)?),
        NBIT => Ok(nbit::decompress_with_limit(bytes, settings, limit)?),
        SCALE_OFFSET => Ok(scaleoffset::decompress_with_limit(bytes, settings, limit)?),
        _ => Err(unsupported(filter)),
    }
}
