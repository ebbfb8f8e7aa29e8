//! The order of a file: chunks, the indexes of their pages, and the footer that tells where all are.

use std::io::Write;
use std::mem::take;

use arrow_schema::Schema;
use parquet::arrow::{ARROW_SCHEMA_META_KEY, encode_arrow_schema};
use parquet::schema::types::SchemaDescriptor;

use super::chunk::Chunk;
use super::schema::{append_elements, variant};
use super::thrift::{List, Struct};
use crate::Result;
use crate::format::arrow::write::refusal::refused;
use crate::source::pace::after_heavy;

const MAGIC: &[u8] = b"PAR1";
const CREATED_BY: &str = concat!("deckle version ", env!("CARGO_PKG_VERSION"));
/// With more leaves than this, the chunks are so short that an index of their pages is of no use.
const INDEXED_LEAVES: usize = 1000;

pub type Out<'a> = &'a mut (dyn Write + Send);

pub struct FileWriter<'a> {
    out: Out<'a>,
    position: u64,
    is_indexed: bool,
    groups: Vec<RowGroup>,
    open_group: RowGroup,
    /// A reader fetches the indexes of one kind together, so each kind is written in one piece.
    column_indexes: Vec<u8>,
    offset_indexes: Vec<u8>,
}

#[derive(Default)]
struct RowGroup {
    rows: u64,
    size: u64,
    compressed_size: u64,
    chunks: Vec<ChunkEntry>,
}

struct ChunkEntry {
    metadata: Struct,
    /// The bytes of its indexes, or 0.
    column_index_len: usize,
    offset_index_len: usize,
}

impl<'a> FileWriter<'a> {
    pub fn new(out: Out<'a>, leaves: usize) -> Result<FileWriter<'a>> {
        let mut file = FileWriter {
            out,
            position: 0,
            is_indexed: leaves <= INDEXED_LEAVES,
            groups: Vec::new(),
            open_group: RowGroup::default(),
            column_indexes: Vec::new(),
            offset_indexes: Vec::new(),
        };
        file.write(MAGIC)?;
        Ok(file)
    }

    pub fn write_chunk(&mut self, chunk: Chunk) -> Result<()> {
        let start = self.position;
        let column_index = chunk.column_index().filter(|_| self.is_indexed).unwrap_or_default();
        let offset_index = if self.is_indexed { chunk.offset_index(start) } else { Vec::new() };
        self.column_indexes.extend_from_slice(&column_index);
        self.offset_indexes.extend_from_slice(&offset_index);
        self.open_group.chunks.push(ChunkEntry {
            metadata: chunk.metadata(start),
            column_index_len: column_index.len(),
            offset_index_len: offset_index.len(),
        });
        for page in chunk.into_pages() {
            self.write(&page.bytes)?;
            self.open_group.size += page.size;
        }
        self.open_group.compressed_size += self.position - start;
        Ok(())
    }

    pub fn end_row_group(&mut self, rows: usize) {
        self.groups.push(RowGroup { rows: rows as u64, ..take(&mut self.open_group) });
    }

    pub async fn finish(mut self, schema: &Schema, described: &SchemaDescriptor) -> Result<()> {
        let (mut elements, mut orders) = (List::default(), List::default());
        append_elements(described.root_schema(), &mut elements)?;
        let order_of_type = variant(1, &Struct::default());
        described.columns().iter().for_each(|_| orders.nested(&order_of_type));
        after_heavy(described.num_columns()).await;
        let footer = Struct::default()
            .int(1, 1) // version
            .list(2, &elements)
            .long(3, self.groups.iter().map(|group| group.rows).sum())
            .list(4, &self.row_groups())
            .list(5, &key_values(schema))
            .binary(6, CREATED_BY.as_bytes())
            .list(7, &orders)
            .finish();
        after_heavy(described.num_columns()).await;
        let len = i32::try_from(footer.len()).map_err(refused)?.to_le_bytes();
        let indexes = [take(&mut self.column_indexes), take(&mut self.offset_indexes)];
        for bytes in [&indexes[0][..], &indexes[1], &footer, &len, MAGIC] {
            self.write(bytes)?;
        }
        self.out.flush().map_err(refused)
    }

    fn row_groups(&mut self) -> List {
        let (mut groups, mut start) = (List::default(), MAGIC.len() as u64);
        let mut column_index = self.position;
        let mut offset_index = column_index + self.column_indexes.len() as u64;
        for group in take(&mut self.groups) {
            let mut chunks = List::default();
            for entry in group.chunks {
                let mut chunk = Struct::default();
                // The first is an offset that is required, and no longer used.
                chunk.long(2, 0).nested(3, &entry.metadata);
                if entry.offset_index_len > 0 {
                    chunk.long(4, offset_index).int(5, entry.offset_index_len as i32);
                }
                if entry.column_index_len > 0 {
                    chunk.long(6, column_index).int(7, entry.column_index_len as i32);
                }
                offset_index += entry.offset_index_len as u64;
                column_index += entry.column_index_len as u64;
                chunks.nested(&chunk);
            }
            let mut fields = Struct::default();
            fields.list(1, &chunks).long(2, group.size).long(3, group.rows);
            groups.nested(fields.long(5, start).long(6, group.compressed_size));
            start += group.compressed_size;
        }
        groups
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.position += bytes.len() as u64;
        self.out.write_all(bytes).map_err(refused)
    }
}

/// The schema's metadata, and the schema itself, from which readers take Arrow's types.
fn key_values(schema: &Schema) -> List {
    let mut pairs = List::default();
    let mut push = |key: &str, text: &str| {
        pairs.nested(Struct::default().binary(1, key.as_bytes()).binary(2, text.as_bytes()));
    };
    for (key, text) in schema.metadata.iter().filter(|(key, _)| *key != ARROW_SCHEMA_META_KEY) {
        push(key, text);
    }
    push(ARROW_SCHEMA_META_KEY, &encode_arrow_schema(schema));
    pairs
}
