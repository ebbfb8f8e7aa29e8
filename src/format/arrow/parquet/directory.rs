//! What the footer says: the schema, the metadata, and where each column of each row group is.
//!
//! The `parquet` crate parses the schema. It would refuse the whole file for an odd field that we
//! have no use for, and cannot tell which columns are encrypted.

use std::ops::Range;

use parquet::file::metadata::{KeyValue, ParquetMetaDataReader};
use parquet::schema::types::SchemaDescPtr;

use super::thrift::{BINARY, STRUCT, Thrift};
use crate::format::arrow::codec::Codec;
use crate::format::arrow::damage::damaged;
use crate::{Result, limits};

pub struct Directory {
    pub schema: SchemaDescPtr,
    pub metadata: Vec<KeyValue>,
    pub groups: Vec<RowGroup>,
}

pub struct RowGroup {
    pub rows: i64,
    /// One for each leaf of the schema.
    pub chunks: Vec<ChunkEntry>,
}

#[derive(Default)]
pub struct ChunkEntry {
    is_elsewhere: bool,
    is_encrypted: bool,
    codec: Option<i64>,
    /// The number of values, missing ones included.
    pub slots: u64,
    pub size: u64,
    pub compressed_size: u64,
    pub data_offset: u64,
    dictionary_offset: u64,
    pub least: Bound,
    pub greatest: Bound,
}

/// The plain bytes of a bound of a chunk's values. One that is longer than a number is left empty.
#[derive(Default)]
pub struct Bound {
    bytes: [u8; 8],
    len: u8,
}

impl Bound {
    fn new(plain: &[u8]) -> Bound {
        let mut bound = Bound::default();
        if let Some(room) = bound.bytes.get_mut(..plain.len()) {
            room.copy_from_slice(plain);
            bound.len = plain.len() as u8;
        }
        bound
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len.into()]
    }
}

/// The ids of the fields, as `parquet.thrift` gives them.
mod id {
    pub mod file {
        pub const SCHEMA: i64 = 2;
        pub const ROW_GROUPS: i64 = 4;
        pub const METADATA: i64 = 5;
    }

    pub mod schema {
        pub const CHILDREN: i64 = 5;
    }

    pub mod pair {
        pub const KEY: i64 = 1;
        pub const VALUE: i64 = 2;
    }

    pub mod group {
        pub const CHUNKS: i64 = 1;
        pub const ROWS: i64 = 3;
    }

    pub mod chunk {
        pub const FILE_PATH: i64 = 1;
        pub const PAGES: i64 = 3;
        pub const ENCRYPTION: i64 = 8;
    }

    pub mod pages {
        pub const CODEC: i64 = 4;
        pub const VALUES: i64 = 5;
        pub const SIZE: i64 = 6;
        pub const COMPRESSED_SIZE: i64 = 7;
        pub const DATA_OFFSET: i64 = 9;
        pub const DICTIONARY_OFFSET: i64 = 11;
        pub const STATISTICS: i64 = 12;
    }

    /// The older pair of bounds is left alone, since writers ordered its unsigned values as signed.
    pub mod statistics {
        pub const GREATEST: i64 = 5;
        pub const LEAST: i64 = 6;
    }
}

impl Directory {
    pub fn parse(footer: &[u8]) -> Result<Directory> {
        let (mut groups, mut metadata) = (Vec::new(), Vec::new());
        Thrift::new(footer).fields(&mut |list, field| match field {
            id::file::SCHEMA => check_depth(list),
            id::file::ROW_GROUPS => list.items(&mut |group| push(&mut groups, row_group(group)?)),
            id::file::METADATA => list.items(&mut |pair| push(&mut metadata, key_value(pair)?)),
            _ => Ok(()),
        })?;
        let schema = ParquetMetaDataReader::decode_schema(footer).map_err(damaged)?;
        if groups.iter().any(|group| group.chunks.len() != schema.num_columns()) {
            return Err(damaged("a row group does not have the schema's columns"));
        }
        Ok(Directory { schema, metadata, groups })
    }

    /// The chunk of one leaf in each row group.
    pub fn chunks(&self, leaf: usize) -> impl Iterator<Item = &ChunkEntry> {
        self.groups.iter().map(move |group| &group.chunks[leaf])
    }
}

impl ChunkEntry {
    /// Fails unless the pages can be read at all.
    pub fn codec(&self) -> Result<Option<Codec>> {
        ensure!(
            !self.is_encrypted,
            Unsupported,
            "This column is encrypted, and deckle takes no keys. Decrypt the Parquet file with pyarrow."
        );
        ensure!(
            !self.is_elsewhere,
            Unsupported,
            "This file only describes a dataset whose values are in other files. Open one of those."
        );
        Ok(Some(match self.codec {
            Some(0) => return Ok(None),
            Some(1) => Codec::Snappy,
            Some(2) => Codec::Gzip,
            Some(3) => bail!(
                Unsupported,
                "This column is compressed with LZO, which deckle lacks. Write it with snappy or zstd."
            ),
            Some(4) => Codec::Brotli,
            Some(5) => Codec::Lz4Hadoop,
            Some(6) => Codec::Zstd,
            Some(7) => Codec::Lz4Block,
            _ => return Err(damaged("a column names no known codec")),
        }))
    }

    pub fn span(&self) -> Range<u64> {
        // Some writers give 0 for a page that is not there.
        let firsts = [self.dictionary_offset, self.data_offset].into_iter();
        let start = firsts.filter(|&offset| offset != 0).min().unwrap_or(0);
        start..start + self.compressed_size
    }

    fn parse(thrift: &mut Thrift) -> Result<ChunkEntry> {
        let mut entry = ChunkEntry::default();
        thrift.fields(&mut |value, field| {
            match field {
                id::chunk::FILE_PATH => entry.is_elsewhere = !value.binary()?.is_empty(),
                id::chunk::PAGES => entry.locate(value)?,
                id::chunk::ENCRYPTION => entry.is_encrypted = true,
                _ => {}
            }
            Ok(())
        })?;
        Ok(entry)
    }

    fn locate(&mut self, thrift: &mut Thrift) -> Result<()> {
        thrift.fields(&mut |value, field| {
            match field {
                id::pages::CODEC => self.codec = Some(value.integer()?),
                id::pages::VALUES => self.slots = value.count()?,
                id::pages::SIZE => self.size = value.count()?,
                id::pages::COMPRESSED_SIZE => self.compressed_size = value.count()?,
                id::pages::DATA_OFFSET => self.data_offset = value.count()?,
                id::pages::DICTIONARY_OFFSET => self.dictionary_offset = value.count()?,
                id::pages::STATISTICS if value.is(STRUCT) => self.bound(value)?,
                _ => {}
            }
            Ok(())
        })
    }

    fn bound(&mut self, statistics: &mut Thrift) -> Result<()> {
        statistics.fields(&mut |value, field| {
            match field {
                _ if !value.is(BINARY) => {}
                id::statistics::LEAST => self.least = Bound::new(value.binary()?),
                id::statistics::GREATEST => self.greatest = Bound::new(value.binary()?),
                _ => {}
            }
            Ok(())
        })
    }
}

fn row_group(thrift: &mut Thrift) -> Result<RowGroup> {
    let (mut rows, mut chunks) = (None, Vec::new());
    thrift.fields(&mut |value, field| match field {
        id::group::CHUNKS => value.items(&mut |chunk| push(&mut chunks, ChunkEntry::parse(chunk)?)),
        id::group::ROWS => value.integer().map(|count| rows = Some(count)),
        _ => Ok(()),
    })?;
    Ok(RowGroup {
        rows: rows.ok_or_else(|| damaged("a row group does not tell its rows"))?,
        chunks,
    })
}

fn key_value(thrift: &mut Thrift) -> Result<KeyValue> {
    let mut pair = KeyValue { key: String::new(), value: None };
    thrift.fields(&mut |text, field| {
        match field {
            id::pair::KEY => pair.key = String::from_utf8_lossy(text.binary()?).into(),
            id::pair::VALUE => pair.value = Some(String::from_utf8_lossy(text.binary()?).into()),
            _ => {}
        }
        Ok(())
    })?;
    Ok(pair)
}

/// The schema is a tree that is listed depth first, and the crate follows it by recursion.
fn check_depth(elements: &mut Thrift) -> Result<()> {
    // For each group that is open, how many of its children are still to come.
    let mut open: Vec<u64> = Vec::new();
    elements.items(&mut |element| {
        while open.pop_if(|left| *left == 0).is_some() {}
        open.last_mut().into_iter().for_each(|left| *left -= 1);
        element.fields(&mut |value, field| match field {
            id::schema::CHILDREN => value.count().map(|children| open.push(children)),
            _ => Ok(()),
        })?;
        // A list takes two levels.
        limits::nesting(open.len() / 2)
    })
}

/// One byte of a footer can stand for a whole entry.
fn push<T>(entries: &mut Vec<T>, entry: T) -> Result<()> {
    limits::allocation(entries.len() as u64, 4 * size_of::<T>() as u64)?;
    entries.push(entry);
    Ok(())
}
