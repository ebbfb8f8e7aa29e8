//! A place in a compressed stream, from which it is inflated one block after another.

use deckle_kernels::crc32;

use super::input::ReadAhead;
use super::stream::{BAD_CRC, Stream, damaged, truncated};
use super::zstd::Frames;
use crate::Result;
use crate::source::Source;

pub const BLOCK_BYTES: u64 = 128 << 10;
/// The first block is short, because a header is often all that is wanted.
const FIRST_BLOCK_BYTES: u64 = 1 << 10;

pub fn block_at(offset: u64) -> u64 {
    (offset + BLOCK_BYTES - FIRST_BLOCK_BYTES) / BLOCK_BYTES
}

pub fn start_of(block: u64) -> u64 {
    (block * BLOCK_BYTES).saturating_sub(BLOCK_BYTES - FIRST_BLOCK_BYTES)
}

/// How a stream is compressed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Codec {
    /// Bare deflate, as in a zip, whose directory gives this CRC-32.
    Deflate(u32),
    Gzip,
    Zstd,
}

/// One compressed stream of a file.
pub struct Member {
    /// What tells it from the file's other members.
    pub id: u32,
    pub compressed: Source,
    pub codec: Codec,
    /// The inflated size, once it is known.
    pub size: Option<u64>,
}

pub struct Cursor {
    pub member: u32,
    /// The block that comes next.
    pub block: u64,
    pub input: ReadAhead,
    decoder: Decoder,
    crc: u32,
    /// As much of the next block as there was input for.
    output: Vec<u8>,
}

enum Decoder {
    /// `None` after the stream's end.
    Deflate(Option<Stream>),
    Zstd(Frames),
}

impl Cursor {
    pub fn start(member: &Member) -> Result<Cursor> {
        let decoder = match member.codec {
            Codec::Zstd => Decoder::Zstd(Frames::default()),
            codec => Decoder::Deflate(Some(Stream::new(codec == Codec::Gzip)?)),
        };
        let (input, output) = Default::default();
        Ok(Cursor { member: member.id, block: 0, input, decoder, crc: 0, output })
    }

    /// The same place without the buffers, if it can be had. Only for a cursor between blocks.
    pub fn copy(&self) -> Result<Option<Cursor>> {
        let parts = match &self.decoder {
            Decoder::Deflate(stream) => {
                let stream = stream.as_ref().map(Stream::copy).transpose()?;
                Some((Decoder::Deflate(stream), ReadAhead::at(self.input.position)))
            }
            Decoder::Zstd(frames) => {
                frames.copy().map(|(frames, input)| (Decoder::Zstd(frames), input))
            }
        };
        Ok(parts.map(|(decoder, input)| Cursor { decoder, input, output: Vec::new(), ..*self }))
    }

    pub fn memory(&self) -> usize {
        let decoder = match &self.decoder {
            Decoder::Deflate(_) => Stream::BYTES,
            Decoder::Zstd(frames) => frames.memory(),
        };
        decoder + self.input.memory() + self.output.capacity()
    }

    /// Inflates the next block, which is short at the end. After missing bytes it can go on.
    pub fn next_block(&mut self, member: &Member) -> Result<Vec<u8>> {
        let (start, end) = (start_of(self.block), start_of(self.block + 1));
        let last = member.size.filter(|&size| size <= end).map(|size| size - start);
        // Room for one byte too many makes the last block run on to the stream's own end.
        let len = last.map_or(end - start, |len| len + 1) as usize;
        while self.output.len() < len && self.advance(member, len)? {}

        let block = std::mem::take(&mut self.output);
        if member.size.is_some() && block.len() as u64 != last.unwrap_or(end - start) {
            return Err(damaged("it does not inflate to its stated size"));
        }
        if let Codec::Deflate(crc) = member.codec {
            self.crc = crc32(self.crc, &block);
            if last.is_some() && self.crc != crc {
                return Err(damaged(BAD_CRC));
            }
        }
        self.block += 1;
        Ok(block)
    }

    /// Uses some input, and tells whether there may be more.
    fn advance(&mut self, member: &Member, len: usize) -> Result<bool> {
        let Cursor { input, output, .. } = self;
        let stream = match &mut self.decoder {
            Decoder::Zstd(frames) => return frames.advance(&member.compressed, input, output, len),
            Decoder::Deflate(None) if member.codec != Codec::Gzip => return Ok(false),
            Decoder::Deflate(stream) => stream,
        };
        let least = if self.block == 0 { 2 * FIRST_BLOCK_BYTES } else { BLOCK_BYTES };
        let read = match (&mut *stream, input.peek(&member.compressed, 1, least)?) {
            (Some(open), bytes) => {
                // A gzip file's size is known from the pass that checked it.
                if member.size.is_some() {
                    open.trust();
                }
                let before = output.len();
                let advance = open.inflate(bytes, output, len)?;
                if !advance.ended && advance.read == 0 && output.len() == before {
                    return Err(truncated());
                }
                stream.take_if(|_| advance.ended);
                advance.read
            }
            // A gzip file is any number of streams, and may be padded with zeros.
            (None, []) => return Ok(false),
            (None, [0, ..]) => 1,
            (None, _) => {
                *stream = Some(Stream::new(true)?);
                0
            }
        };
        input.consume(read as u64);
        Ok(true)
    }
}
