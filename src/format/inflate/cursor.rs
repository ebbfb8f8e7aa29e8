//! A place in a deflated stream, from which it is inflated one block after another.

use super::crc::crc32;
use super::stream::{BAD_CRC, Stream, Wrapper, damaged};
use crate::Result;
use crate::source::Source;

pub const BLOCK_BYTES: u64 = 128 << 10;
/// The first block is short, because a header is often all that is wanted.
const FIRST_BLOCK_BYTES: u64 = 1 << 10;
const MOST_INPUT_BYTES: u64 = 1 << 20;

pub fn block_at(offset: u64) -> u64 {
    (offset + BLOCK_BYTES - FIRST_BLOCK_BYTES) / BLOCK_BYTES
}

pub fn start_of(block: u64) -> u64 {
    (block * BLOCK_BYTES).saturating_sub(BLOCK_BYTES - FIRST_BLOCK_BYTES)
}

/// One deflated stream of a file.
pub struct Member {
    /// What tells it from the file's other members.
    pub id: u32,
    pub deflated: Source,
    pub wrapper: Wrapper,
    /// The inflated size, once it is known.
    pub size: Option<u64>,
}

pub struct Cursor {
    pub member: u32,
    /// The block that comes next.
    pub block: u64,
    /// The deflated bytes used so far.
    pub consumed: u64,
    /// `None` after the stream's end.
    stream: Option<Stream>,
    crc: u32,
    input: Vec<u8>,
    input_used: usize,
    /// As much of the next block as there was input for.
    output: Vec<u8>,
}

impl Cursor {
    pub fn start(member: &Member) -> Result<Cursor> {
        Ok(Cursor {
            member: member.id,
            block: 0,
            consumed: 0,
            stream: Some(Stream::new(member.wrapper)?),
            crc: 0,
            input: Vec::new(),
            input_used: 0,
            output: Vec::new(),
        })
    }

    /// The same place, without the buffers. Only for a cursor between blocks.
    pub fn copy(&self) -> Result<Cursor> {
        let stream = self.stream.as_ref().map(Stream::copy).transpose()?;
        Ok(Cursor { stream, input: Vec::new(), input_used: 0, output: Vec::new(), ..*self })
    }

    pub fn memory(&self) -> usize {
        Stream::BYTES + self.input.capacity() + self.output.capacity()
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
        if let Wrapper::Raw(crc) = member.wrapper {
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
        if self.stream.is_none() && member.wrapper != Wrapper::Gzip {
            return Ok(false);
        }
        if self.input_used == self.input.len() {
            self.refill(&member.deflated)?;
        }
        let input = &self.input[self.input_used..];
        let read = match (&mut self.stream, input) {
            (Some(stream), _) => {
                let before = self.output.len();
                let advance = stream.inflate(input, &mut self.output, len)?;
                ensure!(
                    advance.ended || advance.read > 0 || self.output.len() > before,
                    Truncated,
                    "The file is truncated: its compressed data stops short. Copy or download it again."
                );
                self.stream.take_if(|_| advance.ended);
                advance.read
            }
            // A gzip file is any number of streams, and may be padded with zeros.
            (None, []) => return Ok(false),
            (None, [0, ..]) => 1,
            (None, _) => {
                self.stream = Some(Stream::new(member.wrapper)?);
                0
            }
        };
        self.input_used += read;
        self.consumed += read as u64;
        Ok(true)
    }

    /// Reads more at a time the longer this cursor has been going.
    fn refill(&mut self, deflated: &Source) -> Result<()> {
        let least = if self.block == 0 { 2 * FIRST_BLOCK_BYTES } else { BLOCK_BYTES };
        let len = (2 * self.input.len() as u64).clamp(least, MOST_INPUT_BYTES);
        let (held, len) = (self.input.len(), len.min(deflated.size() - self.consumed) as usize);
        self.input.resize(held.max(len), 0);
        // A failed read keeps the old length, so that the repeat asks for the same range.
        let outcome = deflated.read_into(self.consumed, &mut self.input[..len]);
        self.input.truncate(if outcome.is_ok() { len } else { held });
        outcome.map(|()| self.input_used = 0)
    }
}
