//! The codecs that turn bytes into other bytes: filters, compressors and checksums.

use deckle_kernels::{crc32, crc32c, shuffle_bytes, unshuffle_bytes};

use super::filters::{Filter, Real};
use super::json::JsonField;
use crate::format::codecs::blosc::{self, Shuffle};
use crate::format::codecs::{Codec, damaged};
use crate::source::errands::{Chore, Order};
use crate::{Result, limits};

#[derive(Clone, Copy)]
pub enum CodecStage {
    Stream {
        codec: Codec,
        level: i32,
    },
    /// One block, behind its length.
    Lz4,
    Blosc(blosc::Settings),
    Shuffle {
        size: usize,
    },
    Checksum {
        sum: fn(&[u8]) -> u32,
        is_first: bool,
    },
    Filter(Filter),
    /// Eight booleans in a byte, behind the count of the bits that are left over.
    PackBits,
    /// It only cleared some bits, so there is nothing to undo.
    BitRound,
}

/// How many bytes a chunk is likely to have once it is decompressed, and the most that it may.
#[derive(Clone, Copy)]
pub struct Room {
    pub likely: usize,
    pub limit: usize,
}

/// The compressors whose decoding can be an errand.
const STREAMS: [Codec; 3] = [Codec::Zlib, Codec::Gzip, Codec::Zstd];

/// Its settings are the room, and a position among [`STREAMS`] or else any other for Blosc.
pub const DECOMPRESS: Chore = Chore {
    name: "zarr-decompress",
    run: |settings, stored| {
        let [likely, limit, position] = [0, 1, 2].map(|at| settings[at] as usize);
        match STREAMS.get(position) {
            Some(codec) => codec.decompress_about(stored, likely, limit),
            None => blosc::decompress(stored, limit),
        }
    },
};

impl CodecStage {
    /// `given` is the type of the numbers that reach it, and `element_size` that of the array's.
    pub fn parse(codec: JsonField, given: Option<Real>, element_size: u64) -> Result<CodecStage> {
        let (name, settings) = codec.named()?;
        let name = name.trim_start_matches("numcodecs.");
        let level = |key| settings.get(key).integer().map_or(1, |level| level.clamp(-1, 9) as i32);
        let stream = |codec| CodecStage::Stream { codec, level: level("level") };
        let checksum = |sum, is_usually_first| {
            let location = settings.get("location");
            let is_first = if location.is_null() { is_usually_first } else { location.is("start") };
            CodecStage::Checksum { sum, is_first }
        };
        Ok(match name {
            "zlib" => stream(Codec::Zlib),
            "gzip" => stream(Codec::Gzip),
            "zstd" => stream(Codec::Zstd),
            "lz4" => CodecStage::Lz4,
            "blosc" => CodecStage::Blosc(blosc_settings(settings, level("clevel"), element_size)),
            "shuffle" => {
                let size = settings.get("elementsize").integer().unwrap_or(4);
                CodecStage::Shuffle { size: size.clamp(1, limits::CHUNK_BYTES.into()) as usize }
            }
            "crc32c" => checksum(crc32c, false),
            "crc32" => checksum(|bytes| crc32(0, bytes), true),
            "adler32" => checksum(|bytes| zlib_rs::adler32::adler32(1, bytes), true),
            "fletcher32" => checksum(hdf5_reader::checksum::fletcher32, false),
            "packbits" => CodecStage::PackBits,
            "bitround" => CodecStage::BitRound,
            _ => CodecStage::Filter(Filter::parse(name, settings, given)?),
        })
    }

    /// Whether it works on elements, rather than on any bytes.
    pub fn is_filter(&self) -> bool {
        matches!(self, CodecStage::Filter(_) | CodecStage::PackBits | CodecStage::BitRound)
    }

    /// [`decode`](Stage::decode) as an errand, if this is a compressor.
    pub fn order(&self, room: Room) -> Option<Order> {
        let position = match self {
            CodecStage::Stream { codec, .. } => STREAMS.iter().position(|own| own == codec)?,
            CodecStage::Blosc(_) => STREAMS.len(),
            _ => return None,
        };
        let settings = [room.likely, room.limit, position].map(|own| own as u32).into();
        Some(Order { chore: &DECOMPRESS, settings })
    }

    pub fn decode(&self, stored: &[u8], room: Room) -> Result<Vec<u8>> {
        match *self {
            CodecStage::Stream { codec, .. } => {
                codec.decompress_about(stored, room.likely, room.limit)
            }
            CodecStage::Lz4 => {
                let (len, block) = stored.split_first_chunk().ok_or_else(damaged)?;
                let len = Some(u32::from_le_bytes(*len) as usize).filter(|&len| len <= room.limit);
                Codec::Lz4.decompress(block, len.ok_or_else(damaged)?)
            }
            CodecStage::Blosc(_) => blosc::decompress(stored, room.limit),
            CodecStage::Shuffle { size } => Ok(unshuffle_bytes(stored, size)),
            CodecStage::Checksum { sum, is_first } => {
                let (stated, bytes) = match is_first {
                    true => stored.split_first_chunk(),
                    false => stored.split_last_chunk().map(|(bytes, stated)| (stated, bytes)),
                }
                .ok_or_else(damaged)?;
                let is_intact = sum(bytes).to_le_bytes() == *stated;
                ensure!(is_intact, Corrupt, "The file is damaged: its checksum does not match.");
                Ok(bytes.to_vec())
            }
            CodecStage::Filter(filter) => filter.decode(stored),
            CodecStage::PackBits => {
                let (&spare, bytes) = stored.split_first().ok_or_else(damaged)?;
                let len = limits::allocation(bytes.len() as u64, 8)?.saturating_sub(spare.into());
                Ok((0..len).map(|at| bytes[at / 8] >> (7 - at % 8) & 1).collect())
            }
            CodecStage::BitRound => Ok(stored.to_vec()),
        }
    }

    /// The writer leaves out the filters that it cannot apply exactly.
    pub fn encode(&self, bytes: Vec<u8>) -> Result<Vec<u8>> {
        Ok(match *self {
            CodecStage::Stream { codec, level } => codec.compress(&bytes, level)?,
            CodecStage::Lz4 => {
                [&(bytes.len() as u32).to_le_bytes()[..], &Codec::Lz4.compress(&bytes, 0)?].concat()
            }
            CodecStage::Blosc(settings) => blosc::compress(&bytes, &settings)?,
            CodecStage::Shuffle { size } => shuffle_bytes(&bytes, size),
            CodecStage::Checksum { sum, is_first } => {
                let sum = &sum(&bytes).to_le_bytes()[..];
                if is_first { [sum, &bytes].concat() } else { [&bytes, sum].concat() }
            }
            CodecStage::Filter(filter) => filter.encode(bytes),
            CodecStage::PackBits | CodecStage::BitRound => {
                bail!(Unsupported, "A filter cannot be applied.")
            }
        })
    }
}

/// Only the writer needs these. Any compressor that it lacks counts as BloscLZ.
fn blosc_settings(settings: JsonField, level: i32, element_size: u64) -> blosc::Settings {
    let codec = match settings.get("cname").value.as_text() {
        Some("lz4" | "lz4hc") | None => Codec::Lz4,
        Some("zlib") => Codec::Zlib,
        Some("zstd") => Codec::Zstd,
        _ => Codec::BloscLz,
    };
    let shuffle = settings.get("shuffle");
    let shuffle = match (shuffle.integer(), shuffle.value.as_text()) {
        (Some(0), _) | (_, Some("noshuffle")) => Shuffle::None,
        (Some(2), _) | (_, Some("bitshuffle")) => Shuffle::Bits,
        _ => Shuffle::Bytes,
    };
    let element_size = settings.get("typesize").count().unwrap_or(element_size);
    blosc::Settings { codec, level, shuffle, element_size }
}
