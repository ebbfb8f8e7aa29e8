//! Parquet, read a page at a time.

mod assemble;
mod bytes;
mod chunk;
mod header;
mod page;
mod picked;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use arrow_schema::DataType;
use parquet::arrow::parquet_to_arrow_schema;
use parquet::file::metadata::{
    ParquetMetaData, ParquetMetaDataOptions, ParquetMetaDataReader, ParquetStatisticsPolicy,
};

use super::column::{self, Column};
use super::{blame_file, by_part, damaged, read_footer};
use crate::Result;
use crate::array::{Runs, Values};
use crate::recent::Recent;
use crate::source::Source;
use crate::source::task::step;
use crate::tree::{Array, Lazy, Node};
use assemble::{Depth, assemble};
use chunk::{Chunk, Found, Leaf};
use page::{Page, value_size};

/// What is kept of recently decoded pages.
const PAGE_BYTES: usize = 64 << 20;
/// What one read may ask of a slow source before it knows which pages it needs.
const AHEAD_BYTES: u64 = 32 << 20;

struct File {
    source: Source,
    metadata: ParquetMetaData,
    /// Each row group's first row, and then the count of all.
    starts: Vec<u64>,
    pages: RefCell<Recent<(u64, *const Found), Page>>,
}

pub async fn open(source: Source) -> Result<Node> {
    let footer = step(|| read_footer(&source, b"PAR1")).await?;
    let options = ParquetMetaDataOptions::new()
        .with_column_stats_policy(ParquetStatisticsPolicy::SkipAll)
        .with_encoding_stats_policy(ParquetStatisticsPolicy::SkipAll)
        .with_size_stats_policy(ParquetStatisticsPolicy::SkipAll);
    let metadata = ParquetMetaDataReader::decode_metadata_with_options(&footer, Some(&options))
        .map_err(damaged)?;
    let described = metadata.file_metadata();
    let leaves = described.schema_descr();
    // The Arrow schema in the metadata only refines the types, and some writers leave a stale one.
    let schema = parquet_to_arrow_schema(leaves, described.key_value_metadata())
        .or_else(|_| parquet_to_arrow_schema(leaves, None))
        .map_err(damaged)?;
    if schema.fields().iter().map(|field| count_leaves(field.data_type())).sum::<usize>()
        != leaves.num_columns()
    {
        return Err(damaged("its schema does not fit its columns"));
    }
    let starts = super::starts(metadata.row_groups().iter().map(|group| group.num_rows()))?;
    let rows = starts[starts.len() - 1];
    let file = Rc::new(File { source, metadata, starts, pages: Recent::new(PAGE_BYTES).into() });
    let mut next = 0;
    let columns = schema.fields().iter().map(|field| {
        let leaves = next..next + count_leaves(field.data_type());
        next = leaves.end;
        let field = Field::new(&file, Column::new(field, 0)?, leaves)?;
        Ok(Array::new(field.column.form.repeated(&[rows]), field))
    });
    Ok(super::root(&schema, rows, columns.collect()))
}

fn count_leaves(stored: &DataType) -> usize {
    column::inner(stored).iter().map(|field| count_leaves(field.data_type())).sum::<usize>().max(1)
}

struct Field {
    file: Rc<File>,
    column: Column,
    leaves: Range<usize>,
    /// For each row group, one for each leaf.
    found: Vec<RefCell<Found>>,
    row_bytes: u64,
}

impl Field {
    fn new(file: &Rc<File>, column: Column, leaves: Range<usize>) -> Result<Field> {
        let described = &file.metadata.file_metadata().schema_descr().columns()[leaves.clone()];
        let mut levels = Vec::new();
        Depth::default().of_leaves(&column, &mut levels);
        ensure!(
            described.iter().map(|leaf| (leaf.max_rep_level(), leaf.max_def_level())).eq(levels),
            Unsupported,
            "This column is nested in a way that deckle cannot follow. Write it again with pyarrow."
        );
        let groups = file.metadata.row_groups();
        let chunks =
            groups.iter().flat_map(|group| group.columns().get(leaves.clone()).unwrap_or_default());
        let bytes = chunks.map(|chunk| {
            // A dictionary hides how long its strings are.
            let each = value_size(chunk.column_descr()).unwrap_or(32) as f64;
            (chunk.num_values() as f64 * each).max(chunk.uncompressed_size() as f64)
        });
        let row_bytes = (bytes.sum::<f64>() / file.starts[groups.len()].max(1) as f64) as u64;
        let found = (0..groups.len() * leaves.len()).map(|_| RefCell::default()).collect();
        Ok(Field { file: file.clone(), column, leaves, found, row_bytes })
    }

    fn leaves(&self, rows: &Runs) -> Result<Vec<Leaf>> {
        let (groups, mut wanted) = (by_part(rows, &self.file.starts), Vec::new());
        for (group, rows) in &groups {
            for (position, leaf) in self.leaves.clone().enumerate() {
                let found = &self.found[group * self.leaves.len() + position];
                wanted.push((position, Chunk::new(&self.file, *group, leaf, found)?, rows));
            }
        }
        // Each stage tells a slow source of all that it needs, before any of them fails.
        let mut asked = 0;
        let ahead = wanted
            .iter()
            .filter_map(|(_, chunk, rows)| chunk.ahead(rows.end()))
            .take_while(|span| {
                asked += span.end - span.start;
                asked <= AHEAD_BYTES
            });
        self.file.source.announce(&ahead.collect::<Vec<_>>())?;
        let found: Vec<_> = wanted.iter().map(|(_, chunk, rows)| chunk.find(rows.end())).collect();
        found.into_iter().collect::<Result<()>>()?;
        let unread = wanted.iter().flat_map(|(_, chunk, rows)| chunk.unread(rows));
        self.file.source.announce(&unread.collect::<Vec<_>>())?;

        let mut leaves: Vec<_> = self.leaves.clone().map(|_| Leaf::default()).collect();
        for (position, chunk, rows) in wanted {
            chunk.pick(rows, &mut leaves[position])?;
        }
        Ok(leaves)
    }
}

impl Lazy for Field {
    fn read(&self, rows: &Runs) -> Result<Values> {
        let described =
            &self.file.metadata.file_metadata().schema_descr().columns()[self.leaves.clone()];
        let mut leaves = self.leaves(rows)?.into_iter().zip(described).rev().collect();
        assemble(&self.column, Depth::default(), rows.count() as usize, &mut leaves)
            .map_err(blame_file)
    }

    fn row_bytes(&self) -> Option<u64> {
        Some(self.row_bytes)
    }
}
