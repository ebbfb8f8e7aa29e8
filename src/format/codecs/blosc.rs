//! Blosc 1: a 16-byte header, each block's offset, and the blocks, which may be split by byte plane.

use deckle_kernels::{shuffle_bits, shuffle_bytes, unshuffle_bits, unshuffle_bytes};

use super::{Codec, damaged};
use crate::{Error, Result};

const HEADER_BYTES: usize = 16;
const BYTE_SHUFFLED: u8 = 0x01;
const STORED: u8 = 0x02;
const BIT_SHUFFLED: u8 = 0x04;
const UNSPLIT: u8 = 0x10;
/// Each codec's number, in the top three bits of the flags. The one that is missing is snappy's.
const CODECS: [(u8, Codec); 4] =
    [(0, Codec::BloscLz), (1, Codec::Lz4), (3, Codec::Zlib), (4, Codec::Zstd)];
/// What is written has blocks of about this size.
const BLOCK_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Shuffle {
    None,
    Bytes,
    Bits,
}

/// How to compress. What was compressed tells all of it but the level.
#[derive(Clone, Copy)]
pub struct Settings {
    pub codec: Codec,
    pub level: i32,
    pub shuffle: Shuffle,
    pub element_size: u64,
}

pub fn decompress(input: &[u8], limit: usize) -> Result<Vec<u8>> {
    let bytes = |start: usize, len: usize| {
        input.get(start..).and_then(|rest| rest.get(..len)).ok_or_else(damaged)
    };
    let word = |start: usize| {
        Ok::<_, Error>(
            bytes(start, 4)?.iter().rev().fold(0, |word, &byte| word << 8 | usize::from(byte)),
        )
    };
    let (total, block_size) = (word(4)?, word(8)?);
    let (flags, size) = (input[2], usize::from(input[3]));
    if total > limit || block_size == 0 || size == 0 {
        return Err(damaged());
    }
    if flags & STORED != 0 {
        return Ok(bytes(HEADER_BYTES, total)?.to_vec());
    }
    let Some(&(_, codec)) = CODECS.iter().find(|(number, _)| *number == flags >> 5) else {
        bail!(Unsupported, "Blosc with snappy is not supported. Save it again with gzip.")
    };

    let mut output = vec![0; total];
    for (number, block) in output.chunks_mut(block_size).enumerate() {
        let is_split = flags & UNSPLIT == 0
            && size <= 16
            && block_size / size >= 128
            && block.len() == block_size;
        let mut position = word(HEADER_BYTES + 4 * number)?;
        for stream in block.chunks_mut(if is_split { block_size / size } else { block_size }) {
            let stored = bytes(position.saturating_add(4), word(position)?)?;
            position += 4 + stored.len();
            match stored.len() == stream.len() {
                true => stream.copy_from_slice(stored),
                false => codec.fill(stored, stream)?,
            }
        }
        let elements = if flags & BYTE_SHUFFLED != 0 {
            unshuffle_bytes(block, size)
        } else if flags & BIT_SHUFFLED != 0 && (block.len() / size).is_multiple_of(8) {
            unshuffle_bits(block, size)
        } else {
            continue;
        };
        block.copy_from_slice(&elements);
    }
    Ok(output)
}

pub fn compress(input: &[u8], settings: &Settings) -> Result<Vec<u8>> {
    const VERSIONS: [u8; 2] = [2, 1];
    let size = u8::try_from(settings.element_size).unwrap_or(1).max(1);
    let element = usize::from(size);
    let block_size = (BLOCK_BYTES / (8 * element) * (8 * element)).min(input.len()).max(1);
    let number = CODECS.iter().find(|(_, codec)| *codec == settings.codec).map_or(0, |row| row.0);
    let shuffled = match settings.shuffle {
        Shuffle::None => 0,
        Shuffle::Bytes => BYTE_SHUFFLED,
        Shuffle::Bits => BIT_SHUFFLED,
    };
    let word = |number: usize| (number as u32).to_le_bytes();
    let frame = |flags: u8, body: &[u8]| {
        let sizes = [input.len(), block_size, HEADER_BYTES + body.len()].map(word);
        let flags = flags | number << 5 | UNSPLIT | shuffled;
        [&VERSIONS, &[flags, size], sizes.as_flattened(), body].concat()
    };

    let mut body = vec![0; 4 * input.len().div_ceil(block_size)];
    for (number, block) in input.chunks(block_size).enumerate() {
        let planes = match settings.shuffle {
            Shuffle::Bytes => shuffle_bytes(block, element),
            Shuffle::Bits if (block.len() / element).is_multiple_of(8) => {
                shuffle_bits(block, element)
            }
            _ => block.to_vec(),
        };
        let compressed = settings.codec.compress(&planes, settings.level)?;
        let stream = if compressed.len() < planes.len() { compressed } else { planes };
        let start = word(HEADER_BYTES + body.len());
        body[4 * number..][..4].copy_from_slice(&start);
        body.extend_from_slice(&word(stream.len()));
        body.extend_from_slice(&stream);
    }
    Ok(if body.len() < input.len() { frame(0, &body) } else { frame(STORED, input) })
}
