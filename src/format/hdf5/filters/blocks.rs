//! The LZ4 and bitshuffle filters, which share a framing: the total size, the block size, and then
//! each compressed block behind its length, all big-endian.

use deckle_kernels::unshuffle_bits;

use crate::Result;
use crate::format::codecs::{Codec, damaged};

struct Blocks<'a> {
    rest: &'a [u8],
}

impl<'a> Blocks<'a> {
    /// Also gives an output of the total size, and the block size.
    fn open(input: &'a [u8], limit: usize) -> Result<(Self, Vec<u8>, usize)> {
        let mut blocks = Blocks { rest: input };
        let (high, total, block_size) = (blocks.word()?, blocks.word()?, blocks.word()?);
        if high > 0 || total > limit {
            return Err(damaged());
        }
        Ok((blocks, vec![0; total], block_size))
    }

    fn bytes(&mut self, len: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..len).ok_or_else(damaged)
    }

    fn word(&mut self) -> Result<usize> {
        Ok(self.bytes(4)?.iter().fold(0, |word, &byte| word << 8 | usize::from(byte)))
    }

    fn next(&mut self) -> Result<&'a [u8]> {
        let len = self.word()?;
        self.bytes(len)
    }
}

pub fn lz4(input: &[u8], limit: usize) -> Result<Vec<u8>> {
    let (mut blocks, mut output, block_size) = Blocks::open(input, limit)?;
    for block in output.chunks_mut(block_size.max(1)) {
        match blocks.next()? {
            raw if raw.len() == block.len() => block.copy_from_slice(raw),
            compressed => Codec::Lz4.fill(compressed, block)?,
        }
    }
    Ok(output)
}

/// `settings` are two version numbers, the element size, the elements in a block, and the codec.
pub fn bitshuffle(input: &[u8], settings: &[u32], limit: usize) -> Result<Vec<u8>> {
    let setting = |position: usize| settings.get(position).map_or(0, |&setting| setting as usize);
    let size = Some(setting(2))
        .filter(|size| (1..=limit.min(1 << 20)).contains(size))
        .ok_or_else(damaged)?;
    let (mut compressed, mut output, block_elements) = match setting(4) {
        0 => (None, input.to_vec(), setting(3)),
        codec => {
            let (blocks, output, block_size) = Blocks::open(input, limit)?;
            (
                Some((blocks, if codec == 3 { Codec::Zstd } else { Codec::Lz4 })),
                output,
                block_size / size,
            )
        }
    };
    let block_elements =
        if block_elements == 0 { (8192 / size / 8 * 8).max(128) } else { block_elements };
    let shuffled = output.len() / (8 * size) * (8 * size);
    let (body, tail) = output.split_at_mut(shuffled);
    for block in body.chunks_mut(block_elements.saturating_mul(size)) {
        if let Some((blocks, codec)) = &mut compressed {
            codec.fill(blocks.next()?, block)?;
        }
        let elements = unshuffle_bits(block, size);
        block.copy_from_slice(&elements);
    }
    if let Some((blocks, _)) = &mut compressed {
        tail.copy_from_slice(blocks.bytes(tail.len())?);
    }
    Ok(output)
}
