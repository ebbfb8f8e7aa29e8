//! Records as Parquet. A row group is written one strand after another, so that only that strand's
//! pages are held, however many columns there are.

mod chunk;
mod file;
mod levels;
mod page;
mod physical;
mod schema;
mod statistics;
mod thrift;
mod values;

use std::slice::Iter;

use arrow_schema::{DataType, Field, SchemaRef};
use foldhash::HashMap;
use parquet::arrow::ArrowSchemaConverter;
use parquet::basic::CompressionCodec;
use parquet::schema::types::{ColumnDescPtr, SchemaDescriptor};

use super::encoder::Encoder;
use super::refusal::refused;
use super::segment::Segments;
use super::strands;
use crate::array::Values;
use crate::budget::Share;
use crate::format::arrow::codec::Codec;
use crate::format::arrow::stored::{StoredColumn, StoredFile};
use crate::format::arrow::types;
use crate::source::pace::after_heavy;
use crate::source::task::step;
use crate::tree::{Array, Path};
use crate::{Finding, Result};
use chunk::{Chunk, Compression};
use file::{FileWriter, Out};

/// About how many times larger values become while they are encoded.
const GROWTH: u64 = 4;
/// About how many bytes of values go into a page at a time.
const BATCH_BYTES: u64 = 128 << 10;

pub struct ParquetWriter<'a> {
    file: FileWriter<'a>,
    schema: SchemaRef,
    described: SchemaDescriptor,
    /// For each column.
    compressions: Vec<Compression>,
}

impl<'a> ParquetWriter<'a> {
    /// `source` is the Parquet file that the table was read from.
    pub async fn new(
        out: Out<'a>,
        schema: &SchemaRef,
        source: Option<&StoredFile>,
        warnings: &mut Vec<Finding>,
    ) -> Result<ParquetWriter<'a>> {
        ensure!(
            !schema.fields().is_empty(),
            Unsupported,
            "Parquet cannot hold a table without columns."
        );
        let leaves: Vec<_> =
            schema.fields().iter().flat_map(|field| types::leaves(field)).collect();
        // Unless it is coerced to days, a 64-bit date is a plain integer to other programs.
        let has_date64 =
            leaves.iter().any(|leaf| *types::value_type(leaf.data_type()) == DataType::Date64);
        let converter = ArrowSchemaConverter::new().with_coerce_types(has_date64);
        let described = converter.convert(schema).map_err(refused)?;
        after_heavy(leaves.len()).await;
        Ok(ParquetWriter {
            file: FileWriter::new(out, leaves.len())?,
            schema: schema.clone(),
            described,
            compressions: compressions(schema, source, warnings),
        })
    }

    /// Writes all the records, and ends the file. `columns` has the encoders of each one's strands.
    pub async fn write(mut self, records: &Array, columns: &mut [Vec<Encoder>]) -> Result<()> {
        let mut segments = Segments::row_groups(records);
        after_heavy(columns.len()).await;
        while let Some((rows, values)) = segments.next().await? {
            if rows == 0 {
                continue;
            }
            let leaves = self.described.columns().iter();
            let mut group = RowGroupWriter { file: &mut self.file, leaves };
            let plans = self.schema.fields().iter().zip(&mut *columns).zip(&self.compressions);
            for (values, ((field, strands), &compression)) in values.into_iter().zip(plans) {
                let written = group.write_column(field, strands, values, compression).await;
                written.map_err(|error| error.at(&Path::default().join(field.name())))?;
            }
            self.file.end_row_group(rows);
            step(|| Ok(())).await?;
        }
        self.file.finish(&self.schema, &self.described).await
    }
}

struct RowGroupWriter<'a, 'b> {
    file: &'a mut FileWriter<'b>,
    /// Those that are still to be written.
    leaves: Iter<'a, ColumnDescPtr>,
}

impl RowGroupWriter<'_, '_> {
    async fn write_column(
        &mut self,
        field: &Field,
        strands: &mut [Encoder],
        values: Values,
        compression: Compression,
    ) -> Result<()> {
        for (values, strand) in
            strands::of_values(field.data_type(), values)?.into_iter().zip(strands)
        {
            let mut chunks = Vec::new();
            for (leaf, column) in types::leaves(&strand.field).into_iter().zip(&mut self.leaves) {
                chunks.push(Chunk::new(column, leaf.data_type(), compression)?);
            }
            fill(&mut chunks, strand, values).await?;
            for mut chunk in chunks {
                chunk.close().await?;
                self.file.write_chunk(chunk)?;
            }
        }
        Ok(())
    }
}

/// Gives the chunk of each of a strand's leaves its values.
async fn fill(chunks: &mut [Chunk<'_>], strand: &mut Encoder, values: Values) -> Result<()> {
    if values.rows() == 1 || weight(&values) <= Share::Block.bytes() / GROWTH {
        return append(chunks, strand, values).await;
    }
    let mut parts = Array::from(values).parts().smaller(GROWTH);
    while let Some(part) = parts.next().await? {
        append(chunks, strand, part).await?;
    }
    Ok(())
}

async fn append(chunks: &mut [Chunk<'_>], strand: &mut Encoder, part: Values) -> Result<()> {
    let (rows, batches) = (part.rows(), weight(&part) / BATCH_BYTES + 1);
    let data = strand.encode(part)?;
    let leaves = levels::leaves(&strand.field, &data);
    for ((chunk, leaf), encoder) in chunks.iter_mut().zip(leaves).zip(strand.leaves()) {
        if encoder.parquet_categories().is_some() {
            chunk.list_categories(&leaf);
        }
        chunk.append(&leaf, rows, rows.div_ceil(batches as usize)).await?;
    }
    Ok(())
}

fn weight(values: &Values) -> u64 {
    values.weigh(&(0..values.rows() as u64).into())
}

/// Each column is compressed as it was, or else as the source's first column was.
fn compressions(
    schema: &SchemaRef,
    source: Option<&StoredFile>,
    warnings: &mut Vec<Finding>,
) -> Vec<Compression> {
    let columns = source.map_or(&[][..], |file| &file.columns);
    let usual = columns.first().map_or(Some(Codec::Snappy), |(_, column)| column.codec);
    let by_name: HashMap<&String, StoredColumn> =
        columns.iter().map(|(name, column)| (name, *column)).collect();
    let (mut compressions, mut has_brotli) = (Vec::new(), false);
    for field in schema.fields() {
        let column = by_name.get(field.name());
        if column.is_some_and(|column| column.has_int96) {
            let message = "INT96 timestamps are written as Parquet's own, which Spark reads only if they are not in nanoseconds.";
            let path = Path::default().join(field.name());
            warnings.push(Finding::new("dtype-changed", &path, message.into()));
        }
        let codec = column.map_or(usual, |column| column.codec);
        has_brotli |= codec == Some(Codec::Brotli);
        compressions.push(nearest_compression(codec));
    }
    if has_brotli {
        let message = "deckle cannot write brotli, so this is compressed with gzip.";
        warnings.push(Finding::new("compression-changed", &"/", message.into()));
    }
    compressions
}

fn nearest_compression(codec: Option<Codec>) -> Compression {
    match codec {
        None => (None, CompressionCodec::UNCOMPRESSED),
        Some(Codec::Snappy) => (codec, CompressionCodec::SNAPPY),
        Some(Codec::Zstd) => (codec, CompressionCodec::ZSTD),
        Some(Codec::Gzip | Codec::Brotli) => (Some(Codec::Gzip), CompressionCodec::GZIP),
        Some(Codec::Lz4Block | Codec::Lz4Frame | Codec::Lz4Hadoop) => {
            (Some(Codec::Lz4Block), CompressionCodec::LZ4_RAW)
        }
    }
}
