//! A page's header: a Thrift struct, which the `parquet` crate parses only together with its page.

use super::super::{count, damaged};
use super::bytes::Bytes;
use crate::{Result, limits};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Data,
    /// Its levels stand before the compressed part, and have these lengths.
    DataV2 {
        repetition: u64,
        definition: u64,
        is_compressed: bool,
    },
    Dictionary,
    Other,
}

#[derive(Clone)]
pub struct Header {
    pub kind: Kind,
    /// The bytes of the header itself.
    pub len: u64,
    pub stored: u64,
    pub size: u64,
    pub checksum: Option<u32>,
    /// The number of values, missing ones included.
    pub values: u64,
    /// Only a page of version 2 tells its rows.
    pub rows: Option<u64>,
    pub encoding: i64,
    pub level_encodings: [i64; 2],
}

/// A struct's integers and booleans, by field id.
type Fields = [Option<i64>; 9];

impl Header {
    pub fn parse(bytes: &[u8]) -> Result<Header> {
        let (mut rest, mut inner) = (Bytes(bytes), Fields::default());
        let outer = fields(&mut rest, 0, &mut inner)?;
        let needed = |field: Option<i64>| {
            let field = field.and_then(|field| i32::try_from(field).ok());
            count(field.ok_or_else(|| damaged("a page's header is incomplete"))?)
        };
        let kind = match needed(outer[1])? {
            0 => Kind::Data,
            2 => Kind::Dictionary,
            3 => Kind::DataV2 {
                repetition: needed(inner[6])?,
                definition: needed(inner[5])?,
                is_compressed: inner[7] != Some(0),
            },
            _ => Kind::Other,
        };
        let is_v2 = matches!(kind, Kind::DataV2 { .. });
        Ok(Header {
            kind,
            len: (bytes.len() - rest.0.len()) as u64,
            size: needed(outer[2])?,
            stored: needed(outer[3])?,
            checksum: outer[4].map(|crc| crc as u32),
            values: if kind == Kind::Other { 0 } else { needed(inner[1])? },
            rows: is_v2.then(|| needed(inner[3])).transpose()?,
            encoding: inner[if is_v2 { 4 } else { 2 }].unwrap_or(-1),
            level_encodings: [inner[4].unwrap_or(-1), inner[3].unwrap_or(-1)],
        })
    }
}

/// Parses a struct in the compact protocol. `inner` takes the fields of the struct within it.
fn fields(bytes: &mut Bytes, depth: usize, inner: &mut Fields) -> Result<Fields> {
    let (mut own, mut id) = (Fields::default(), 0usize);
    loop {
        let tag = bytes.byte()?;
        if tag == 0 {
            return Ok(own);
        }
        id = if tag < 16 {
            bytes.zigzag()? as usize
        } else {
            id.wrapping_add(usize::from(tag >> 4))
        };
        let number = match tag & 15 {
            1 => Some(1),
            2 => Some(0),
            kind => value(bytes, kind, depth + 1, inner)?,
        };
        if let Some(field) = own.get_mut(id) {
            *field = number;
        }
    }
}

fn value(bytes: &mut Bytes, kind: u8, depth: usize, inner: &mut Fields) -> Result<Option<i64>> {
    limits::nesting(depth)?;
    match kind {
        1..=3 => drop(bytes.byte()?),
        4..=6 => return bytes.zigzag().map(Some),
        7 => drop(bytes.take(8)?),
        8 => drop(bytes.len().and_then(|len| bytes.take(len))?),
        9 | 10 => {
            let tag = bytes.byte()?;
            for _ in 0..if tag >> 4 == 15 { bytes.len()? } else { usize::from(tag >> 4) } {
                value(bytes, tag & 15, depth + 1, &mut Fields::default())?;
            }
        }
        12 => *inner = fields(bytes, depth, &mut Fields::default())?,
        _ => return Err(damaged("a page's header is not Thrift")),
    }
    Ok(None)
}
