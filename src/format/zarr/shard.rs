//! The sharding codec: many chunks in one file, with an index of where each lies.

use std::ops::Range;

use super::element::{Element, unsupported};
use super::json::JsonField;
use super::pipeline::{Pipeline, is_big_endian};
use super::stage::CodecStage;
use crate::array::{DType, Runs, volume};
use crate::format::chunked::{ChunkShare, by_chunk, chunk_start, chunks_along, strides};
use crate::format::packed::Packed;
use crate::{Error, Result, limits};

/// An offset and a length, both of which have all bits set if the chunk was never written.
pub const ENTRY_BYTES: usize = 16;

pub struct Sharding {
    pub inner: Pipeline,
    /// How many chunks a shard has along each axis.
    pub along: Vec<u64>,
    pub index: Pipeline,
    pub is_index_first: bool,
    is_index_big_endian: bool,
}

impl Sharding {
    pub fn parse(settings: JsonField, shape: &[u64], element: &Element) -> Result<Sharding> {
        let mut inner_shape = settings.get("chunk_shape").counts()?;
        inner_shape.extend(inner_shape.is_empty().then_some(1));
        let divides = |(inner, outer): (&u64, &u64)| outer.is_multiple_of(*inner);
        if inner_shape.len() != shape.len() || !inner_shape.iter().zip(shape).all(divides) {
            return Err(settings.get("chunk_shape").invalid());
        }
        let along = chunks_along(shape, &inner_shape);
        ensure!(
            volume(&along) <= limits::HEADER_BYTES / ENTRY_BYTES as u64,
            Limit,
            "A shard's index is past the limit of {} MiB. Save it again with smaller shards.",
            limits::HEADER_BYTES >> 20
        );
        let index_codecs = settings.get("index_codecs");
        let offset = Element::Fixed(Packed::Number { dtype: DType::UInt64, big_endian: false });
        let index = Pipeline::parse(&index_codecs.items()?, [&along[..], &[2]].concat(), &offset)?;
        let is_checksum = |stage: &CodecStage| matches!(stage, CodecStage::Checksum { .. });
        if index.sharding.is_some() || !index.stages.iter().all(is_checksum) {
            return Err(unsupported("compression of", "index_codecs"));
        }
        let location = settings.get("index_location");
        if !(location.is_null() || location.is("start") || location.is("end")) {
            return Err(location.invalid());
        }
        Ok(Sharding {
            inner: Pipeline::parse(&settings.get("codecs").items()?, inner_shape, element)?,
            along,
            index,
            is_index_first: location.is("start"),
            is_index_big_endian: is_big_endian(index_codecs)?,
        })
    }

    /// What the index takes in a shard, with its checksums.
    pub fn index_bytes(&self) -> u64 {
        volume(&self.along) * ENTRY_BYTES as u64 + 4 * self.index.stages.len() as u64
    }

    /// Where the index lies in a shard of `size` bytes.
    pub fn index_range(&self, size: u64) -> Result<Range<u64>> {
        let rest = size.checked_sub(self.index_bytes()).ok_or_else(truncated)?;
        Ok(if self.is_index_first { 0..self.index_bytes() } else { rest..size })
    }

    /// The entries, in little-endian order.
    pub fn decode_index(&self, stored: &[u8]) -> Result<Vec<u8>> {
        let mut entries = self.index.decode(stored, &[0; 8])?;
        self.swap_index(&mut entries);
        Ok(entries)
    }

    /// Turns the index's own byte order into ours, or back.
    pub fn swap_index(&self, entries: &mut [u8]) {
        if self.is_index_big_endian {
            DType::UInt64.swap_bytes(entries);
        }
    }

    /// All elements of a shard that cannot be read in parts, because other codecs surround it.
    pub fn decode(&self, shard: &[u8], shape: &[u64], fill: &[u8]) -> Result<Vec<u8>> {
        let part = |range: Range<u64>| &shard[range.start as usize..range.end as usize];
        let (size, inner) = (shard.len() as u64, &self.inner.shape);
        let index = self.decode_index(part(self.index_range(size)?))?;
        let mut elements = fill.repeat(volume(shape) as usize);
        let cut_axis = |(&len, &chunk_len)| by_chunk(&Runs::from(0..len), chunk_len);
        let axes: Vec<_> = shape.iter().zip(inner).map(cut_axis).collect();
        let [from_strides, to_strides] = &[inner, shape].map(|own| strides(own, fill.len() as u64));
        for number in 0..volume(&self.along) {
            let Some(range) = entry(&index, number, size)? else { continue };
            let starts = chunk_start(shape, inner, number).into_iter().zip(inner).zip(&axes);
            let stretches: Vec<_> =
                starts.map(|((start, len), axis)| &axis[(start / len) as usize].1[..]).collect();
            let share = ChunkShare { stretches: &stretches, from_strides, to_strides };
            share.copy(0, &self.inner.decode(part(range), fill)?, 0, &mut elements);
        }
        Ok(elements)
    }
}

/// Where a chunk lies in a shard of `size` bytes, if it was written.
pub fn entry(index: &[u8], number: u64, size: u64) -> Result<Option<Range<u64>>> {
    let words = index[number as usize * ENTRY_BYTES..].as_chunks().0;
    match [words[0], words[1]].map(u64::from_le_bytes) {
        [u64::MAX, u64::MAX] => Ok(None),
        [start, len] if start.saturating_add(len) <= size => Ok(Some(start..start + len)),
        _ => Err(truncated()),
    }
}

fn truncated() -> Error {
    error!(Truncated, "The shard is truncated or damaged. Copy or download it again.")
}
