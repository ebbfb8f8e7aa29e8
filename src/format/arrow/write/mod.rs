//! Records as Parquet or as an Arrow IPC file.

mod column;
mod plan;

use std::fmt::Display;
use std::io::Write;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions, make_array};
use arrow_ipc::writer::{DictionaryHandling, FileWriter, IpcWriteOptions};
use arrow_schema::{Metadata, Schema};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;

use super::TIME_ZONES;
use crate::array::Values;
use crate::format::{Format, Sink};
use crate::tree::{Node, Path};
use crate::{Error, Finding, Result};
pub use column::ticks;
use plan::Plan;
pub use plan::stand_in;

/// A row group is held until it is whole, so it ends at about this size.
const ROW_GROUP_BYTES: usize = 32 << 20;

pub async fn write(format: Format, root: &Node, sink: &mut Sink<'_>) -> Result<()> {
    let (records, is_parquet) = (root.array()?, format == Format::Parquet);
    let attributes = root.attributes()?;
    let zones = attributes.iter().find(|(name, _)| name == TIME_ZONES).map(|(_, zones)| zones);
    let mut columns = Vec::new();
    for (name, form) in records.form().fields() {
        let zone = zones.and_then(|zones| zones.get(name)?.as_text());
        let path = Path::default().join(name);
        let mut plan = Plan { is_parquet, zone, path: &path, warnings: &mut sink.warnings };
        columns.push(plan.column(name, form).map_err(|error| error.at(&path))?);
    }
    let texts = attributes.iter().filter_map(|(name, value)| Some((name, value.as_text()?)));
    let metadata: Metadata = texts.collect();
    let fields: Vec<_> = columns.iter().map(|column| column.field.clone()).collect();
    let schema = Arc::new(Schema::new_with_metadata(fields, metadata));

    let mut writer = Writer::new(is_parquet, &schema, sink)?;
    for part in records.parts() {
        let Values::Record(record) = part.load().await? else {
            bail!(Argument, "Only a table can be written as {}.", format.name());
        };
        let arrays =
            columns.iter_mut().zip(record.into_fields()).map(|(column, (name, values))| {
                column
                    .data(values)
                    .map(make_array)
                    .map_err(|error| error.at(&Path::default().join(&name)))
            });
        let arrays: Vec<ArrayRef> = arrays.collect::<Result<_>>()?;
        let options = RecordBatchOptions::new().with_row_count(Some(part.len() as usize));
        writer.write(
            &RecordBatch::try_new_with_options(schema.clone(), arrays, &options)
                .map_err(refused)?,
        )?;
    }
    writer.finish()?;
    for column in columns.iter().filter(|column| is_parquet && column.has_unused_categories()) {
        let message = "Parquet leaves out the categories that no row has. Arrow keeps them.";
        let path = Path::default().join(column.field.name());
        sink.warnings.push(Finding::new("dropped", &path, message.into()));
    }
    Ok(())
}

fn refused(cause: impl Display) -> Error {
    error!(Unsupported, "This table cannot be written in that format: {cause}.")
}

type Out<'a> = &'a mut (dyn Write + Send);

enum Writer<'a> {
    Parquet(Box<ArrowWriter<Out<'a>>>),
    Ipc(Box<FileWriter<Out<'a>>>),
}

impl<'a> Writer<'a> {
    fn new(is_parquet: bool, schema: &Arc<Schema>, sink: &'a mut Sink) -> Result<Writer<'a>> {
        let out: Out = sink.out;
        if !is_parquet {
            let options =
                IpcWriteOptions::default().with_dictionary_handling(DictionaryHandling::Delta);
            let writer = FileWriter::try_new_with_options(out, schema, options).map_err(refused)?;
            return Ok(Writer::Ipc(writer.into()));
        }
        ensure!(
            !schema.fields().is_empty(),
            Unsupported,
            "Parquet cannot hold a table without columns."
        );
        let metadata =
            schema.metadata.iter().map(|(key, text)| KeyValue::new(key.clone(), text.clone()));
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_key_value_metadata(Some(metadata.collect()));
        let writer = ArrowWriter::try_new(out, schema.clone(), Some(properties.build()));
        Ok(Writer::Parquet(writer.map_err(refused)?.into()))
    }

    fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        match self {
            Writer::Ipc(writer) => writer.write(batch).map_err(refused),
            Writer::Parquet(writer) => {
                writer.write(batch).map_err(refused)?;
                if writer.memory_size() > ROW_GROUP_BYTES {
                    writer.flush().map_err(refused)
                } else {
                    Ok(())
                }
            }
        }
    }

    fn finish(self) -> Result<()> {
        match self {
            Writer::Ipc(mut writer) => writer.finish().map_err(refused),
            Writer::Parquet(writer) => writer.close().map(drop).map_err(refused),
        }
    }
}
