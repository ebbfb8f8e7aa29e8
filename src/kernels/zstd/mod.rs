//! Zstandard (RFC 8878), for input and output that are both in memory.
//!
//! ruzstd decodes a stream through a ring buffer. Here matches are copied within the output itself,
//! which is several times faster.

mod bits;
mod fse;
mod literals;
mod sequences;

use literals::Literals;
use sequences::Sequences;
use twox_hash::XxHash64;

const MAGIC: u64 = 0xfd2f_b528;
/// With any value in its lowest four bits.
const SKIPPABLE_MAGIC: u64 = 0x184d_2a50;
const BLOCK_BYTES: usize = 128 << 10;

// In the first byte of a frame's header.
const SINGLE_SEGMENT: u64 = 0x20;
const RESERVED: u64 = 0x08;
const CHECKSUM: u64 = 0x04;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    Damaged,
    /// There is more than the output has room for.
    Overflow,
}

use Failure::{Damaged, Overflow};

/// Fills the start of `output` from any number of frames, and tells how many bytes that took.
pub fn decompress(mut input: &[u8], output: &mut [u8]) -> Result<usize, Failure> {
    let mut written = 0;
    while !input.is_empty() {
        match number(&mut input, 4).ok_or(Damaged)? {
            MAGIC => written += frame(&mut input, &mut output[written..])?,
            magic if magic & !15 == SKIPPABLE_MAGIC => {
                let len = number(&mut input, 4).ok_or(Damaged)?;
                input.split_off(..len as usize).ok_or(Damaged)?;
            }
            _ => return Err(Damaged),
        }
    }
    Ok(written)
}

struct Header {
    content_size: Option<u64>,
    has_checksum: bool,
}

fn header(input: &mut &[u8]) -> Option<Header> {
    let flags = number(input, 1).filter(|flags| flags & RESERVED == 0)?;
    let is_single = flags & SINGLE_SEGMENT != 0;
    let _window = number(input, usize::from(!is_single))?;
    number(input, [0, 1, 2, 4][flags as usize & 3]).filter(|&dictionary| dictionary == 0)?;
    let content_size = match flags >> 6 {
        0 if !is_single => None,
        1 => Some(number(input, 2)? + 256),
        power => Some(number(input, 1 << power)?),
    };
    Some(Header { content_size, has_checksum: flags & CHECKSUM != 0 })
}

fn frame(input: &mut &[u8], output: &mut [u8]) -> Result<usize, Failure> {
    const RAW: u64 = 0;
    const REPEATED: u64 = 1;
    const COMPRESSED: u64 = 2;
    let Header { content_size, has_checksum } = header(input).ok_or(Damaged)?;
    if content_size.is_some_and(|size| size > output.len() as u64) {
        return Err(Overflow);
    }
    let (mut literals, mut sequences) = (Literals::default(), Sequences::default());
    let (mut written, mut is_last) = (0, false);
    while !is_last {
        let block = number(input, 3).ok_or(Damaged)?;
        let (kind, len) = (block >> 1 & 3, block as usize >> 3);
        is_last = block & 1 == 1;
        let stored = input.split_off(..if kind == REPEATED { 1 } else { len });
        let mut stored = stored.filter(|_| len <= BLOCK_BYTES).ok_or(Damaged)?;
        if kind == COMPRESSED {
            let literals = literals.decode(&mut stored).ok_or(Damaged)?;
            written = sequences.execute(stored, literals, output, written)?;
            continue;
        }
        let place = output.get_mut(written..written + len).ok_or(Overflow)?;
        match kind {
            RAW => place.copy_from_slice(stored),
            REPEATED => place.fill(stored[0]),
            _ => return Err(Damaged),
        }
        written += len;
    }
    let sum = || XxHash64::oneshot(0, &output[..written]) & u64::from(u32::MAX);
    let is_intact = content_size.is_none_or(|size| size == written as u64)
        && (!has_checksum || number(input, 4) == Some(sum()));
    if is_intact { Ok(written) } else { Err(Damaged) }
}

/// Takes a little-endian number of up to eight bytes.
fn number(input: &mut &[u8], len: usize) -> Option<u64> {
    input.split_off(..len).map(bits::little_endian)
}
