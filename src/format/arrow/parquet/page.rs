//! One page, decoded as far as it takes to pick any of its values.

use std::ops::Range;

use deckle_kernels::bytes::weigh_spans;
use deckle_kernels::parquet::unpack::bits;
use parquet::basic::Type;
use parquet::schema::types::ColumnDescriptor;

use super::hybrid::{self, Hybrid, bit_width};
use super::levels::Levels;
use super::page_header::{PageHeader, PageKind};
use super::prefixed::Prefixed;
use super::unread::{Unread, short};
use crate::format::arrow::codec::Codec;
use crate::format::arrow::damage::block_size;
use crate::{Error, Result};

const PLAIN: i64 = 0;
const PLAIN_DICTIONARY: i64 = 2;
const RLE: i64 = 3;
const BIT_PACKED: i64 = 4;
const DELTA_BINARY_PACKED: i64 = 5;
const DELTA_LENGTH_BYTE_ARRAY: i64 = 6;
const DELTA_BYTE_ARRAY: i64 = 7;
const RLE_DICTIONARY: i64 = 8;
const BYTE_STREAM_SPLIT: i64 = 9;

/// The bytes of one value, or `None` if that varies. A boolean is given a byte.
pub fn value_size(descriptor: &ColumnDescriptor) -> Option<usize> {
    match descriptor.physical_type() {
        Type::BOOLEAN => Some(1),
        Type::INT32 | Type::FLOAT => Some(4),
        Type::INT64 | Type::DOUBLE => Some(8),
        Type::INT96 => Some(12),
        Type::FIXED_LEN_BYTE_ARRAY => Some(descriptor.type_length().max(0) as usize),
        Type::BYTE_ARRAY => None,
    }
}

/// A page's values, without the missing ones.
pub enum PageValues {
    /// From `start` on, `count` of `size` bytes each.
    Fixed {
        bytes: Vec<u8>,
        start: usize,
        size: usize,
        count: usize,
    },
    Strings {
        bytes: Vec<u8>,
        spans: Vec<Range<u32>>,
    },
    Prefixed(Prefixed),
    /// Positions in the dictionary page.
    Indices(Hybrid<u32>),
}

impl PageHeader {
    pub fn is_indexed(&self) -> bool {
        matches!(self.encoding, PLAIN_DICTIONARY | RLE_DICTIONARY)
    }
}

pub struct Page {
    pub levels: Levels,
    pub values: PageValues,
}

impl Page {
    pub fn decode(
        header: &PageHeader,
        body: Vec<u8>,
        codec: Option<Codec>,
        descriptor: &ColumnDescriptor,
    ) -> Result<Page> {
        // Each slot may start a row, which takes 4 bytes to note.
        let slots = block_size(header.slots, 4)? / 4;
        let (deepest_repetition, deepest_definition) =
            (descriptor.max_rep_level() as u8, descriptor.max_def_level() as u8);
        let decompressed = |body: Vec<u8>| match codec {
            Some(codec) => codec.decompress(&body, header.size),
            None => Ok(body),
        };
        let (repetition, definition);
        let (bytes, start) = match header.kind {
            PageKind::Dictionary => {
                let values = values(decompressed(body)?, 0, slots, PLAIN, descriptor)?;
                return Ok(Page { levels: Levels::flat(slots), values });
            }
            PageKind::DataV2 { repetition_bytes, definition_bytes, is_compressed } => {
                let mut rest = Unread(&body);
                repetition =
                    levels(rest.take(repetition_bytes as usize)?, deepest_repetition, slots)?;
                definition =
                    levels(rest.take(definition_bytes as usize)?, deepest_definition, slots)?;
                let start = repetition_bytes + definition_bytes;
                match codec.filter(|_| is_compressed) {
                    Some(codec) => {
                        (codec.decompress(rest.0, header.size.saturating_sub(start))?, 0)
                    }
                    None => (body, start as usize),
                }
            }
            _ => {
                let bytes = decompressed(body)?;
                let mut rest = Unread(&bytes);
                repetition =
                    levels_v1(&mut rest, header.repetition_encoding, deepest_repetition, slots)?;
                definition =
                    levels_v1(&mut rest, header.definition_encoding, deepest_definition, slots)?;
                let start = bytes.len() - rest.0.len();
                (bytes, start)
            }
        };
        let levels = Levels::new(slots, repetition, definition, descriptor)?;
        let encoding = if levels.values() == 0 { PLAIN } else { header.encoding };
        Ok(Page { values: values(bytes, start, levels.values(), encoding, descriptor)?, levels })
    }

    /// Some rows as a page of their own, so that many short runs can be picked as one. Its values
    /// are positions: in the dictionary if this page's are, and otherwise in this page.
    ///
    /// `None` unless each row is one value, which is decoded and stands on its own.
    pub fn choice(&self, runs: &mut dyn Iterator<Item = Range<usize>>) -> Option<Page> {
        let indices = match &self.values {
            _ if !self.levels.is_flat() => return None,
            PageValues::Indices(Hybrid::Decoded(indices)) => Some(indices),
            PageValues::Fixed { .. } | PageValues::Strings { .. } => None,
            _ => return None,
        };
        let mut chosen = Vec::new();
        for run in runs {
            for row in run {
                chosen.push(indices.map_or(row as u32, |indices| indices[row]));
            }
        }
        let levels = self.levels.first(chosen.len())?;
        Some(Page { levels, values: PageValues::Indices(Hybrid::Decoded(chosen)) })
    }

    /// The bytes that picking some slots takes, or any number past `limit`.
    pub fn weigh(&self, slots: Range<usize>, dictionary: Option<&Page>, limit: u64) -> Result<u64> {
        const LEVEL_BYTES: u64 = 2;
        const OFFSET_BYTES: u64 = 8;
        let entries = dictionary.map(|page| &page.values);
        let each = match (&self.values, entries) {
            (PageValues::Fixed { size, .. }, _) => *size as u64,
            (PageValues::Indices(_), Some(PageValues::Fixed { size, .. })) => *size as u64,
            _ => OFFSET_BYTES,
        };
        let mut weight = slots.len() as u64 * (LEVEL_BYTES + each);
        if weight > limit {
            return Ok(weight);
        }
        let positions = self.levels.values_in(slots)?;
        match (&self.values, entries) {
            (PageValues::Strings { spans, .. }, _) if !positions.is_empty() => {
                weight += u64::from(spans[positions.end - 1].end - spans[positions.start].start);
            }
            (PageValues::Prefixed(strings), _) => weight += strings.lens(positions).sum::<u64>(),
            (PageValues::Indices(indices), Some(PageValues::Strings { spans, .. })) => {
                indices.slices(positions, &mut |indices| {
                    weight += weigh_spans(spans, indices);
                    Ok(())
                })?;
            }
            _ => {}
        }
        Ok(weight)
    }

    pub fn memory(&self) -> usize {
        let values = match &self.values {
            PageValues::Fixed { bytes, .. } => bytes.len(),
            PageValues::Strings { bytes, spans } => bytes.len() + size_of_val(&spans[..]),
            PageValues::Prefixed(strings) => strings.memory(),
            PageValues::Indices(indices) => indices.memory(),
        };
        size_of::<Page>() + self.levels.memory() + values
    }
}

/// A level for each slot, or none if they can only be 0.
fn levels(runs: &[u8], deepest: u8, slots: usize) -> Result<Option<Hybrid<u8>>> {
    (deepest > 0).then(|| Hybrid::new(runs, bit_width(deepest.into()), slots)).transpose()
}

/// Takes the levels with which a page of version 1 starts.
fn levels_v1(
    rest: &mut Unread,
    encoding: i64,
    deepest: u8,
    slots: usize,
) -> Result<Option<Hybrid<u8>>> {
    match encoding {
        _ if deepest == 0 => Ok(None),
        RLE => levels(rest.sized()?, deepest, slots),
        // Unlike every other encoding, this old one fills each byte from its highest bit.
        BIT_PACKED => {
            let width = usize::from(bit_width(deepest.into()));
            let packed = rest.take(block_size(slots as u64, width as u64)?.div_ceil(8))?;
            let push_bit = |level: u8, at: usize| level << 1 | packed[at / 8] >> (7 - at % 8) & 1;
            let level = |at: usize| (at * width..(at + 1) * width).fold(0, push_bit);
            Ok(Some(Hybrid::Decoded((0..slots).map(level).collect())))
        }
        _ => Err(unknown_encoding(encoding)),
    }
}

fn values(
    bytes: Vec<u8>,
    start: usize,
    count: usize,
    encoding: i64,
    descriptor: &ColumnDescriptor,
) -> Result<PageValues> {
    let (mut rest, size) = (Unread(&bytes[start..]), value_size(descriptor));
    if matches!(encoding, PLAIN_DICTIONARY | RLE_DICTIONARY) {
        let width = rest.byte()?;
        return Ok(PageValues::Indices(Hybrid::new(rest.0, width, count)?));
    }
    let total = block_size(count as u64, size.unwrap_or(0) as u64)?;
    let fixed = |bytes: Vec<u8>, start: usize| match bytes.len() - start >= total {
        true => Ok(PageValues::Fixed { bytes, start, size: size.unwrap_or(0), count }),
        false => Err(short()),
    };
    let span = |rest: &Unread, string: &[u8]| {
        let end = bytes.len() - rest.0.len();
        (end - string.len()) as u32..end as u32
    };
    let mut spans = Vec::with_capacity(if size.is_none() { count.min(bytes.len() / 4) } else { 0 });
    match (encoding, descriptor.physical_type()) {
        (PLAIN, Type::BOOLEAN) => {
            let packed = rest.take(count.div_ceil(8))?;
            return fixed((0..count).map(|at| bits(packed, at, 1) as u8).collect(), 0);
        }
        (RLE, Type::BOOLEAN) => {
            return fixed(hybrid::decode(rest.sized()?, 1, 0..count)?, 0);
        }
        (PLAIN, Type::BYTE_ARRAY) => {
            for _ in 0..count {
                let string = rest.sized()?;
                spans.push(span(&rest, string));
            }
        }
        (PLAIN, _) => return fixed(bytes, start),
        (DELTA_BINARY_PACKED, Type::INT32) => {
            return fixed(
                rest.deltas(count)?
                    .into_iter()
                    .flat_map(|int| (int as i32).to_le_bytes())
                    .collect(),
                0,
            );
        }
        (DELTA_BINARY_PACKED, Type::INT64) => {
            return fixed(rest.deltas(count)?.into_iter().flat_map(i64::to_le_bytes).collect(), 0);
        }
        (DELTA_LENGTH_BYTE_ARRAY, Type::BYTE_ARRAY) => {
            for len in rest.deltas(count)? {
                let string = rest.take(len as u32 as usize)?;
                spans.push(span(&rest, string));
            }
        }
        (DELTA_BYTE_ARRAY, Type::BYTE_ARRAY) => {
            return Prefixed::parse(rest, count).map(PageValues::Prefixed);
        }
        (DELTA_BYTE_ARRAY, Type::FIXED_LEN_BYTE_ARRAY) => {
            let (strings, mut spelt) = (Prefixed::parse(rest, count)?, Vec::new());
            if strings.lens(0..count).any(|len| Some(len as usize) != size) {
                return Err(short());
            }
            strings.spell(0..count, &mut spelt);
            return fixed(spelt, 0);
        }
        (BYTE_STREAM_SPLIT, _) if total > 0 => {
            let (streams, mut joined) = (rest.take(total)?, vec![0; total]);
            for (byte, stream) in streams.chunks(count).enumerate() {
                let slots = joined[byte..].iter_mut().step_by(total / count);
                slots.zip(stream).for_each(|(slot, byte)| *slot = *byte);
            }
            return fixed(joined, 0);
        }
        _ => return Err(unknown_encoding(encoding)),
    }
    Ok(PageValues::Strings { bytes, spans })
}

fn unknown_encoding(encoding: i64) -> Error {
    error!(
        Unsupported,
        "A page of this column is in Parquet's encoding number {encoding}, which deckle lacks. Write it again with pyarrow."
    )
}
