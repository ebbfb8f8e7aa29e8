//! Parquet, read a page at a time.

mod ahead;
mod assemble;
mod chunk;
mod column;
mod directory;
mod file;
pub mod hybrid;
mod int96;
mod leaves;
mod levels;
mod page;
mod page_header;
mod picked;
mod prefixed;
mod schema;
pub mod thrift;
mod unread;

use std::rc::Rc;

use arrow_schema::{DataType, Field, Schema, TimeUnit};
use parquet::basic::Type;

use super::footer::read_footer;
use super::root::root;
use super::stored::{Container, StoredColumn};
use super::types;
use crate::Result;
use crate::format::Note;
use crate::source::Source;
use crate::source::task::step;
use crate::tree::{Node, Path};
use column::ParquetColumn;
use directory::Directory;
use file::ParquetFile;

pub async fn open(source: Source) -> Result<(Node, Vec<Note>)> {
    let footer = step(|| read_footer(&source, b"PAR1")).await?;
    let directory = step(|| Directory::parse(&footer)).await?;
    drop(footer);
    let schema = step(|| schema::arrow_schema(&directory)).await?;
    let is_categorical = |leaf: &Field| matches!(leaf.data_type(), DataType::Dictionary(..));
    let categorical = schema::leaves(&schema).map(is_categorical).collect();
    let file = Rc::new(ParquetFile::new(source, directory, categorical)?);
    let (schema, notes) = with_room_for_far_times(&file, schema).await?;
    let mut next = 0;
    let mut columns = schema.fields().iter().map(|field| {
        let leaves = next..next + types::leaves(field).len();
        next = leaves.end;
        let first_chunk = file.directory.chunks(leaves.start).next();
        let stored = StoredColumn {
            codec: first_chunk.and_then(|chunk| chunk.codec().ok()?),
            has_int96: leaves.clone().any(|leaf| is_int96(&file, leaf)),
        };
        (ParquetColumn::array(&file, field, leaves), stored)
    });
    Ok((root(Container::Parquet, &schema, file.rows(), &mut columns).await, notes))
}

fn is_int96(file: &ParquetFile, leaf: usize) -> bool {
    file.directory.schema.column(leaf).physical_type() == Type::INT96
}

/// INT96 times read as nanoseconds, unless a column has one such as 9999-12-31, which needs microseconds.
async fn with_room_for_far_times(
    file: &ParquetFile,
    schema: Schema,
) -> Result<(Schema, Vec<Note>)> {
    let (mut far, mut notes) = (Vec::new(), Vec::new());
    for (position, leaf) in schema::leaves(&schema).enumerate() {
        let is_nano = matches!(leaf.data_type(), DataType::Timestamp(TimeUnit::Nanosecond, _));
        if !is_nano || !is_int96(file, position) {
            continue;
        }
        let survey = int96::survey(file, position).await?;
        far.extend(survey.has_far_times.then_some(position));
        if survey.has_far_times && survey.has_nanoseconds {
            let path = Path::default().join(file.directory.schema.get_column_root(position).name());
            let message = "Some times are outside the years 1678 to 2261, so all are read in microseconds, without their last three digits.";
            notes.push(Note::new("rounded-times", &path, message.into()));
        }
    }
    if far.is_empty() {
        return Ok((schema, notes));
    }
    let schema = schema::with_leaves(&schema, &|position, leaf| match leaf {
        DataType::Timestamp(_, zone) if far.binary_search(&position).is_ok() => {
            DataType::Timestamp(TimeUnit::Microsecond, zone.clone())
        }
        _ => leaf.clone(),
    });
    Ok((schema, notes))
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
