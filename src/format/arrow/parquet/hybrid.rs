//! Parquet's hybrid encoding of small numbers, in runs that are each repeated or bit-packed.

use std::ops::Range;

use deckle_kernels::bytes::append_run;
use deckle_kernels::parquet::unpack::{self, Run, bits};

use super::unread::{Unread, packed_len};
use crate::Result;
use crate::format::arrow::damage::damaged;

/// More numbers than this stay encoded, since a page of a few bytes can hold millions.
const DECODED_WHOLE: usize = 1 << 20;
/// Decoding can start at about every this many.
const ENTRANCE_SPACING: usize = 1 << 10;
/// How many of them are decoded at a time.
const SLICE_LEN: usize = 1 << 14;

/// A level or a dictionary's index.
pub trait Narrow: Sized {
    const APPEND: fn(Run, u8, Range<usize>, &mut Vec<Self>);
}

impl Narrow for u8 {
    const APPEND: fn(Run, u8, Range<usize>, &mut Vec<u8>) = unpack::levels;
}

impl Narrow for u32 {
    const APPEND: fn(Run, u8, Range<usize>, &mut Vec<u32>) = unpack::codes;
}

/// Numbers of which any range can be had without going through those before it.
pub enum Hybrid<T> {
    Decoded(Vec<T>),
    Encoded { runs: Vec<u8>, width: u8, count: usize, entrances: Vec<Entrance> },
}

/// Where a run starts.
pub struct Entrance {
    position: usize,
    offset: usize,
}

impl<T: Narrow> Hybrid<T> {
    /// `count` numbers of `width` bits.
    pub fn new(runs: &[u8], width: u8, count: usize) -> Result<Hybrid<T>> {
        if count <= DECODED_WHOLE {
            return decode(runs, width, 0..count).map(Hybrid::Decoded);
        }
        let (mut rest, mut position, mut entrances) = (Unread(runs), 0, Vec::<Entrance>::new());
        while position < count {
            if entrances.last().is_none_or(|last| position - last.position >= ENTRANCE_SPACING) {
                entrances.push(Entrance { position, offset: runs.len() - rest.0.len() });
            }
            position += next_run(&mut rest, width, count - position)?.0;
        }
        let runs = runs[..runs.len() - rest.0.len()].to_vec();
        Ok(Hybrid::Encoded { runs, width, count, entrances })
    }

    pub fn count(&self) -> usize {
        match self {
            Hybrid::Decoded(numbers) => numbers.len(),
            Hybrid::Encoded { count, .. } => *count,
        }
    }

    pub fn memory(&self) -> usize {
        match self {
            Hybrid::Decoded(numbers) => size_of_val(&numbers[..]),
            Hybrid::Encoded { runs, entrances, .. } => runs.len() + size_of_val(&entrances[..]),
        }
    }

    /// Shows `visit` the numbers at `positions`, in consecutive slices.
    #[inline]
    pub fn slices(
        &self,
        positions: Range<usize>,
        visit: &mut dyn FnMut(&[T]) -> Result<()>,
    ) -> Result<()> {
        let (runs, width, entrances) = match self {
            Hybrid::Decoded(numbers) => return visit(&numbers[positions]),
            Hybrid::Encoded { runs, width, entrances, .. } => (runs, *width, entrances),
        };
        for start in positions.clone().step_by(SLICE_LEN) {
            let passed = entrances.partition_point(|entrance| entrance.position <= start);
            let Entrance { position, offset } = entrances[passed - 1];
            let end = positions.end.min(start + SLICE_LEN);
            visit(&decode(&runs[offset..], width, start - position..end - position)?)?;
        }
        Ok(())
    }
}

impl Hybrid<u8> {
    /// Appends the numbers at `positions`.
    pub fn copy(&self, positions: Range<usize>, into: &mut Vec<u8>) -> Result<()> {
        if let Hybrid::Decoded(numbers) = self {
            append_run(into, numbers, positions);
            return Ok(());
        }
        into.reserve(positions.len());
        self.slices(positions, &mut |numbers| {
            into.extend_from_slice(numbers);
            Ok(())
        })
    }

    /// How many of the numbers at `positions` are at least `least`.
    pub fn count_from(&self, least: u8, positions: Range<usize>) -> Result<usize> {
        let mut count = 0;
        self.slices(positions, &mut |numbers| {
            count += count_from(least, numbers);
            Ok(())
        })?;
        Ok(count)
    }
}

/// How many of `numbers` are at least `least`.
pub fn count_from(least: u8, numbers: &[u8]) -> usize {
    let (lanes, rest) = numbers.as_chunks::<16>();
    let least_lanes = wide::u8x16::splat(least);
    let in_lanes = lanes.iter().map(|&lanes| {
        let lanes = wide::u8x16::from_array(lanes);
        lanes.max(least_lanes).simd_eq(lanes).to_bitmask().count_ones() as usize
    });
    in_lanes.sum::<usize>() + rest.iter().filter(|&&number| number >= least).count()
}

/// The numbers at `positions` of those that `runs` hold in `width` bits each.
pub fn decode<T: Narrow>(runs: &[u8], width: u8, positions: Range<usize>) -> Result<Vec<T>> {
    let mut numbers = Vec::with_capacity(positions.len().min(DECODED_WHOLE));
    let (mut rest, mut position) = (Unread(runs), 0);
    while position < positions.end {
        let (len, run) = next_run(&mut rest, width, positions.end - position)?;
        let wanted = positions.start.saturating_sub(position).min(len)..len;
        T::APPEND(run, width, wanted, &mut numbers);
        position += len;
    }
    Ok(numbers)
}

/// Takes a run, and gives its length if it is cut to `most`.
#[inline(always)]
fn next_run<'a>(rest: &mut Unread<'a>, width: u8, most: usize) -> Result<(usize, Run<'a>)> {
    if width > 32 {
        return Err(damaged("an index has over 32 bits"));
    }
    let header = rest.len()?;
    if header & 1 == 0 {
        let number = bits(rest.take(width.div_ceil(8).into())?, 0, 32);
        return Ok((most.min(header >> 1), Run::Repeated(number)));
    }
    // Only the last run is cut, and its padding may be absent.
    let (len, packed) = (most.min((header >> 1).saturating_mul(8)), rest.0);
    rest.take(packed_len(len, width))?;
    Ok((len, Run::Packed(packed)))
}

/// The bits that it takes to hold any number up to `highest`.
pub fn bit_width(highest: u32) -> u8 {
    (u32::BITS - highest.leading_zeros()) as u8
}
