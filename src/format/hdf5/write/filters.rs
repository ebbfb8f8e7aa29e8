//! Applies a chunk's filters.

use std::borrow::Cow;
use std::cell::Cell;

use deckle_kernels::shuffle_bytes;
use hdf5_reader::checksum::fletcher32;
use hdf5_reader::messages::filter_pipeline::FilterDescription;
use zlib_rs::{Deflate, DeflateFlush, Status};

use super::block::ByteBlock;
use super::choice::refused;
use crate::Result;
use crate::format::hdf5::filters::{self, DEFLATE, FLETCHER32, LZF, SHUFFLE};
use crate::source::errands::{Chore, Order};

/// h5py's default.
const USUAL_LEVEL: u32 = 4;
/// A filter's flag that lets a chunk skip it.
const OPTIONAL: u64 = 1;
/// The versions of h5py's filter and of LZF, which h5py states among the filter's settings.
const LZF_VERSIONS: [u64; 2] = [4, 0x0105];

#[derive(Clone, Copy)]
enum Filter {
    Gzip { level: u32 },
    Shuffle,
    Fletcher32,
    Lzf,
}

pub struct Pipeline {
    filters: Vec<Filter>,
    element_bytes: u64,
}

impl Pipeline {
    /// The stored filters, with gzip for those that are only read here. Also gives their names.
    pub fn like(stored: &[FilterDescription], element_bytes: u64) -> (Pipeline, Vec<&str>) {
        let mut is_compressed = stored.iter().any(|filter| matches!(filter.id, DEFLATE | LZF));
        let (mut filters, mut replaced) = (Vec::new(), Vec::new());
        for filter in stored {
            let level = filter.client_data.first().map_or(USUAL_LEVEL, |&level| level.min(9));
            match filter.id {
                DEFLATE => filters.push(Filter::Gzip { level }),
                SHUFFLE => filters.push(Filter::Shuffle),
                FLETCHER32 => filters.push(Filter::Fletcher32),
                LZF => filters.push(Filter::Lzf),
                _ => {
                    replaced.push(filters::name(filter));
                    filters.extend((!is_compressed).then_some(Filter::Gzip { level: USUAL_LEVEL }));
                    is_compressed = true;
                }
            }
        }
        (Pipeline { filters, element_bytes }, replaced)
    }

    pub fn is_empty(&self) -> bool {
        self.filters.is_empty()
    }

    pub fn message(&self, chunk_bytes: u64) -> ByteBlock {
        let describe = |message: ByteBlock, filter: &Filter| {
            let (id, name, flags, settings): (_, &[u8], _, _) = match *filter {
                Filter::Gzip { level } => (DEFLATE, b"", OPTIONAL, vec![level.into()]),
                Filter::Shuffle => (SHUFFLE, b"", OPTIONAL, vec![self.element_bytes]),
                Filter::Fletcher32 => (FLETCHER32, b"", 0, vec![]),
                Filter::Lzf => {
                    (LZF, b"lzf\0", OPTIONAL, [&LZF_VERSIONS[..], &[chunk_bytes]].concat())
                }
            };
            // HDF5's own filters have no field for a name.
            let named = message.u16(id.into()).uint(name.len() as u64, name.len().min(2));
            named.u16(flags).u16(settings.len() as u64).bytes(name).list(&settings, 4)
        };
        self.filters.iter().fold(ByteBlock::of(&[2, self.filters.len() as u8]), describe)
    }

    /// The errand that filters a chunk. [`parted`] takes its result apart.
    pub fn order(&self) -> Order {
        let spelled = self.filters.iter().flat_map(|filter| match *filter {
            Filter::Gzip { level } => [DEFLATE.into(), level],
            Filter::Shuffle => [SHUFFLE.into(), self.element_bytes as u32],
            Filter::Fletcher32 => [FLETCHER32.into(), 0],
            Filter::Lzf => [LZF.into(), 0],
        });
        Order { chore: &ENCODE, settings: spelled.collect() }
    }
}

/// Its settings are each filter's number and its one setting. It gives the chunk as it is stored,
/// followed by a bit for each filter that was not applied.
pub const ENCODE: Chore = Chore {
    name: "hdf5-encode",
    run: |settings, elements| {
        let (mut bytes, mut skipped) = (Cow::Borrowed(elements), 0);
        for (position, &[id, setting]) in (0..).zip(settings.as_chunks().0) {
            match id as u16 {
                DEFLATE => bytes = gzip(&bytes, setting)?.into(),
                SHUFFLE => bytes = shuffle_bytes(&bytes, setting as usize).into(),
                FLETCHER32 => {
                    bytes = [&bytes[..], &fletcher32(&bytes).to_le_bytes()].concat().into()
                }
                _ => match lzf(&bytes) {
                    shorter if shorter.len() < bytes.len() => bytes = shorter.into(),
                    _ => skipped |= 1u32.unbounded_shl(position),
                },
            }
        }
        Ok([&bytes[..], &skipped.to_le_bytes()].concat())
    },
};

/// A stored chunk, and the bits of the filters that it skipped.
pub fn parted(encoded: &[u8]) -> (&[u8], u32) {
    let (chunk, skipped) = encoded.split_last_chunk().expect("the bits come last");
    (chunk, u32::from_le_bytes(*skipped))
}

fn gzip(bytes: &[u8], level: u32) -> Result<Vec<u8>> {
    thread_local! {
        // Making zlib's state costs more than a small chunk does.
        static LAST: Cell<Option<(u32, Deflate)>> = const { Cell::new(None) };
    }
    let kept = LAST.take().filter(|(own, _)| *own == level).map(|(_, deflate)| deflate);
    let mut deflate = kept.unwrap_or_else(|| Deflate::new(level as i32, true, 15));
    let mut compressed = vec![0; zlib_rs::compress_bound(bytes.len())];
    match deflate.compress(bytes, &mut compressed, DeflateFlush::Finish) {
        Ok(Status::StreamEnd) => compressed.truncate(deflate.total_out() as usize),
        _ => return Err(refused("a chunk cannot be compressed")),
    }
    deflate.reset();
    LAST.set(Some((level, deflate)));
    Ok(compressed)
}

/// Takes each match with the last place where the same three bytes began.
fn lzf(input: &[u8]) -> Vec<u8> {
    const LITERALS: usize = 32;
    const FARTHEST: usize = 1 << 13;
    const LONGEST: usize = 264;
    let bits = (input.len() + 2).ilog2().min(14);
    let (mut last_seen, mut output) = (vec![0u32; 1 << bits], Vec::new());
    let copy = |literals: &[u8], output: &mut Vec<u8>| {
        for run in literals.chunks(LITERALS) {
            output.push(run.len() as u8 - 1);
            output.extend_from_slice(run);
        }
    };
    let (mut at, mut copied) = (0, 0);
    while let Some(&[a, b, c]) = input[at..].first_chunk() {
        let hash = u32::from_le_bytes([a, b, c, 0]).wrapping_mul(0x9e37_79b1) >> (32 - bits);
        let earlier = std::mem::replace(&mut last_seen[hash as usize], at as u32) as usize;
        if !(1..=FARTHEST).contains(&(at - earlier)) || input[earlier..][..3] != [a, b, c] {
            at += 1;
            continue;
        }
        let pairs = input[earlier..].iter().zip(&input[at..]).take(LONGEST);
        let len = pairs.take_while(|(earlier, later)| earlier == later).count();
        copy(&input[copied..at], &mut output);
        let (distance, extra) = (at - earlier - 1, len - 2);
        output.push((extra.min(7) << 5 | distance >> 8) as u8);
        output.extend(extra.checked_sub(7).map(|more| more as u8));
        output.push(distance as u8);
        at += len;
        copied = at;
    }
    copy(&input[copied..], &mut output);
    output
}
