//! The frames of a zstd file, decoded one block after another.

use std::io::Read;

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::input::ReadAhead;
use super::stream::{damaged, truncated};
use crate::source::Source;
use crate::{Error, Result};

/// The longest block, with its header and the checksum that may follow it.
const BLOCK_BYTES: u64 = (128 << 10) + 3 + 4;
/// The decoder's state cannot be copied, so a copy decodes its frame again, for up to this much.
const REDECODED_BYTES: u64 = 8 << 20;

#[derive(Default)]
pub struct Frames {
    /// `None` between frames.
    decoder: Option<Box<FrameDecoder>>,
    /// Where the frame starts in the file.
    start: u64,
    /// How much of the frame has been decoded and taken.
    taken: u64,
    /// How much of the frame was given before this was copied.
    given: u64,
    /// What the decoder holds on to, for later blocks to refer back to.
    window: u64,
}

impl Frames {
    /// Frames and input that go on from the same place, unless that would take long.
    pub fn copy(&self) -> Option<(Frames, ReadAhead)> {
        let given = self.taken.max(self.given);
        let copy = Frames { start: self.start, given, ..Frames::default() };
        (given <= REDECODED_BYTES).then(|| (copy, ReadAhead::at(self.start)))
    }

    pub fn memory(&self) -> usize {
        self.window as usize
    }

    /// Takes one step toward `len` bytes of output, and tells whether there may be more.
    pub fn advance(
        &mut self,
        source: &Source,
        input: &mut ReadAhead,
        output: &mut Vec<u8>,
        len: usize,
    ) -> Result<bool> {
        match self.decoder.as_deref_mut() {
            Some(decoder) if decoder.can_collect() > 0 => {
                let (before, to_skip) = (output.len(), self.given.saturating_sub(self.taken));
                let count = decoder.can_collect().min(len - before);
                let count = if to_skip > 0 { count.min(to_skip as usize) } else { count };
                deckle_kernels::bytes::grow(output, before + count);
                decoder.read_exact(&mut output[before..])?;
                output.truncate(if to_skip > 0 { before } else { before + count });
                self.taken += count as u64;
            }
            Some(decoder) if decoder.is_finished() => {
                let stated = decoder.get_checksum_from_data();
                if stated.is_some() && stated != decoder.get_calculated_checksum() {
                    return Err(damaged("its checksum does not match"));
                }
                *self = Frames { start: input.position, ..Frames::default() };
            }
            Some(decoder) => {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                feed(source, input, |bytes| decoder.decode_blocks(bytes, one_block).map(drop))?;
                if self.taken == 0 {
                    self.window += BLOCK_BYTES;
                }
            }
            None if input.position == source.size() => return Ok(false),
            None => self.begin_frame(source, input)?,
        }
        Ok(true)
    }

    fn begin_frame(&mut self, source: &Source, input: &mut ReadAhead) -> Result<()> {
        let (mut decoder, mut skipped) = (Box::new(FrameDecoder::new()), None);
        feed(source, input, |bytes| match decoder.init(bytes) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => {
                skipped = Some(length);
                Ok(())
            }
            outcome => outcome,
        })?;
        match skipped {
            Some(len) => input.consume(len.into()),
            None => self.decoder = Some(decoder),
        }
        if input.position > source.size() { Err(truncated()) } else { Ok(()) }
    }
}

/// Gives `decode` enough bytes for any header or block, and moves past those that it takes.
fn feed(
    source: &Source,
    input: &mut ReadAhead,
    decode: impl FnOnce(&mut &[u8]) -> std::result::Result<(), FrameDecoderError>,
) -> Result<()> {
    let mut bytes = input.peek(source, BLOCK_BYTES, 2 * BLOCK_BYTES)?;
    let before = bytes.len();
    let outcome = decode(&mut bytes);
    let used = before - bytes.len();
    input.consume(used as u64);
    outcome.map_err(|error| explain(&error, input.position == source.size()))
}

fn explain(error: &FrameDecoderError, is_at_end: bool) -> Error {
    match error {
        FrameDecoderError::WindowSizeTooBig { requested, max } => error!(
            Limit,
            "This zstd file needs a window of {} MiB, and the limit is {} MiB. Unpack it with `zstd -d --long=31`.",
            requested >> 20,
            max >> 20
        ),
        FrameDecoderError::DictNotProvided { .. } => error!(
            Unsupported,
            "This zstd file was compressed with a dictionary. Unpack it with `zstd -d -D`."
        ),
        _ if is_at_end => truncated(),
        _ => damaged("it is not zstd"),
    }
}
