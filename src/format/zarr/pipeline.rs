//! The codecs of an array, and how they are undone for one chunk.

use std::borrow::Cow;

use deckle_kernels::permute;

use super::element::{Element, unsupported};
use super::filters::Real;
use super::json::JsonField;
use super::shard::Sharding;
use super::stage::{CodecStage, Room};
use crate::array::{Strings, volume};
use crate::format::codecs::damaged;
use crate::source::errands::Order;
use crate::{Result, limits};

pub const SHARDING: &str = "sharding_indexed";

/// A chunk is transposed, then cut into smaller ones or laid out as bytes, and then passes the stages.
pub struct Pipeline {
    /// The chunk's, with at least one axis.
    pub shape: Vec<u64>,
    /// The axes in the order in which they are stored, unless that is their own.
    pub order: Option<Vec<usize>>,
    pub sharding: Option<Box<Sharding>>,
    pub stages: Vec<CodecStage>,
}

/// Whether version 3's codecs store numbers with their high bytes first.
pub fn is_big_endian(codecs: JsonField) -> Result<bool> {
    for codec in codecs.items()? {
        match codec.named()? {
            (SHARDING, settings) => return is_big_endian(settings.get("codecs")),
            ("bytes" | "endian", settings) => return Ok(settings.get("endian").is("big")),
            _ => {}
        }
    }
    Ok(false)
}

impl Pipeline {
    /// From version 3's codecs, or from version 2's filters followed by its compressor.
    pub fn parse(codecs: &[JsonField], shape: Vec<u64>, element: &Element) -> Result<Pipeline> {
        let mut pipeline = Pipeline { shape, order: None, sharding: None, stages: Vec::new() };
        let mut given = if let Element::Fixed(packed) = element { Real::of(packed) } else { None };
        let (mut has_strings, mut is_laid_out) = (false, false);
        for &codec in codecs {
            let (name, settings) = codec.named()?;
            let is_first = pipeline.stages.is_empty() && !is_laid_out;
            match name {
                "transpose" if is_first => pipeline.transpose_as(settings.get("order"))?,
                SHARDING if is_first => {
                    let sharding = Sharding::parse(settings, &pipeline.stored_shape(), element)?;
                    (pipeline.sharding, is_laid_out) = (Some(sharding.into()), true);
                }
                "bytes" | "endian" if !is_laid_out => {
                    // A filter would meet the numbers in another order than it does here.
                    if !is_first && (pipeline.order.is_some() || settings.get("endian").is("big")) {
                        return Err(unsupported("mix of filters and", "transpose or big endian"));
                    }
                    is_laid_out = true;
                }
                "vlen-utf8" | "vlen-bytes" if is_first => (has_strings, is_laid_out) = (true, true),
                "transpose" | SHARDING | "bytes" | "endian" | "vlen-utf8" | "vlen-bytes" => {
                    return Err(unsupported("position of the codec", name));
                }
                _ => {
                    let size = if has_strings { 1 } else { element.size() };
                    let stage = CodecStage::parse(codec, given, size)?;
                    if let CodecStage::Filter(filter) = stage {
                        given = Some(filter.encoded());
                    }
                    pipeline.stages.push(stage);
                }
            }
        }
        ensure!(
            pipeline.sharding.is_some() || has_strings == matches!(element, Element::Strings(_)),
            Corrupt,
            "The metadata is damaged: the codecs do not suit the data type."
        );
        Ok(pipeline)
    }

    fn transpose_as(&mut self, order: JsonField) -> Result<()> {
        let rank = self.shape.len();
        let axes: Vec<usize> = match order.value.as_text() {
            Some("C") => return Ok(()),
            Some("F") => (0..rank).rev().collect(),
            _ => order.counts()?.into_iter().map(|axis| axis.min(rank as u64) as usize).collect(),
        };
        // An array without axes has one here.
        if axes.is_empty() && rank == 1 {
            return Ok(());
        }
        if axes.len() != rank || !(0..rank).all(|axis| axes.contains(&axis)) {
            return Err(order.invalid());
        }
        let so_far = |axis: usize| self.order.as_ref().map_or(axis, |order| order[axis]);
        self.order = Some(axes.into_iter().map(so_far).collect());
        self.order.take_if(|order| order.is_sorted());
        Ok(())
    }

    /// Version 2's `order`.
    pub fn in_order(mut self, order: JsonField) -> Result<Pipeline> {
        order.text()?;
        self.transpose_as(order).map(|()| self)
    }

    fn stored_shape(&self) -> Vec<u64> {
        let permuted = |order: &Vec<usize>| order.iter().map(|&axis| self.shape[axis]).collect();
        self.order.as_ref().map_or_else(|| self.shape.clone(), permuted)
    }

    /// Whether a chunk is no more than its elements in C order.
    pub fn is_plain(&self) -> bool {
        self.order.is_none() && self.sharding.is_none() && self.stages.is_empty()
    }

    /// The sharding, if a shard's chunks can be read one by one.
    pub fn shards(&self) -> Option<&Sharding> {
        self.sharding.as_deref().filter(|_| self.order.is_none() && self.stages.is_empty())
    }

    /// A chunk's elements in C order. Each has the size of `fill`.
    pub fn decode(&self, stored: &[u8], fill: &[u8]) -> Result<Vec<u8>> {
        self.decode_through(&self.stages, stored.into(), fill)
    }

    /// The errand that undoes the last stage, if that is a compressor.
    pub fn order_for(&self, fill: &[u8]) -> Option<Order> {
        self.stages.last()?.order(self.room(fill).ok()?.1)
    }

    /// As [`decode`](Pipeline::decode), from the result of that errand.
    pub fn decode_rest(&self, bytes: Vec<u8>, fill: &[u8]) -> Result<Vec<u8>> {
        self.decode_through(&self.stages[..self.stages.len() - 1], bytes.into(), fill)
    }

    /// The bytes of a chunk's elements, and the room for its stages.
    fn room(&self, fill: &[u8]) -> Result<(usize, Room)> {
        let len = limits::allocation(volume(&self.shape), fill.len() as u64)?;
        // A filter may widen the elements, and a shard adds 16 bytes for each.
        let limit = len.saturating_mul(32).min(2 * limits::CHUNK_BYTES as usize) + 1024;
        Ok((len, Room { likely: len + 16, limit }))
    }

    fn decode_through(
        &self,
        stages: &[CodecStage],
        bytes: Cow<[u8]>,
        fill: &[u8],
    ) -> Result<Vec<u8>> {
        let (len, room) = self.room(fill)?;
        let bytes = undo(stages, bytes, room)?;
        let elements = match &self.sharding {
            Some(sharding) => sharding.decode(&bytes, &self.stored_shape(), fill)?,
            None => bytes.into_owned(),
        };
        check_len(elements.len() as u64, len as u64)?;
        Ok(self.in_c_order(elements, fill.len()))
    }

    /// A chunk's strings in C order. They are stored behind their count, each behind its length.
    pub fn decode_strings(&self, stored: &[u8]) -> Result<Strings> {
        let count = volume(&self.shape) as usize;
        let likely = stored.len().saturating_mul(4).saturating_add(8 * count);
        let bytes = undo(
            &self.stages,
            stored.into(),
            Room { likely, limit: limits::CHUNK_BYTES as usize },
        )?;
        let word = |rest: &mut &[u8]| {
            Some(u32::from_le_bytes(*rest.split_off(..4)?.first_chunk()?) as usize)
        };
        let (mut rest, mut strings) = (&bytes[..], Strings::default());
        word(&mut rest).filter(|&stated| stated == count).ok_or_else(damaged)?;
        for _ in 0..count {
            strings
                .push(word(&mut rest).and_then(|len| rest.split_off(..len)).ok_or_else(damaged)?);
        }
        if self.order.is_none() {
            return Ok(strings);
        }
        let positions = self.in_c_order(numbered(count), 4);
        let string = |position: &[u8; 4]| strings.get(u32::from_le_bytes(*position) as usize);
        Ok(positions.as_chunks().0.iter().map(string).collect())
    }

    fn in_c_order(&self, elements: Vec<u8>, size: usize) -> Vec<u8> {
        let Some(order) = &self.order else { return elements };
        let mut inverse = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &axis)| inverse[axis] = place);
        permute(&elements, size, &self.stored_shape(), &inverse)
    }
}

fn undo<'a>(stages: &[CodecStage], stored: Cow<'a, [u8]>, room: Room) -> Result<Cow<'a, [u8]>> {
    stages.iter().rev().try_fold(stored, |bytes, stage| stage.decode(&bytes, room).map(Cow::Owned))
}

/// The positions `0..count` as elements of four bytes, which stand in for strings.
pub fn numbered(count: usize) -> Vec<u8> {
    (0..count as u32).flat_map(u32::to_le_bytes).collect()
}

pub fn check_len(len: u64, wanted: u64) -> Result<()> {
    ensure!(
        len == wanted,
        Corrupt,
        "The file is damaged: a chunk has {len} bytes instead of {wanted}."
    );
    Ok(())
}
