//! Records as Parquet or as an Arrow IPC file.

use std::fmt::Display;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions, make_array};
use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer};
use arrow_data::ArrayData;
use arrow_ipc::writer::{DictionaryHandling, FileWriter, IpcWriteOptions};
use arrow_schema::{DataType, Field, Metadata, Schema, TimeUnit as Unit};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;

use super::{TIME_ZONES, note};
use crate::array::{DType, Dense, Offsets, Ragged, Runs, TimeUnit, Values};
use crate::format::{Format, Sink};
use crate::tree::{Content, Form, Node, Path};
use crate::{Error, Finding, Result};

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
    writer.finish()
}

fn refused(cause: impl Display) -> Error {
    error!(Unsupported, "This table cannot be written in that format: {cause}.")
}

type Out<'a> = &'a mut (dyn std::io::Write + Send);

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

/// The nearest dtype that the format has, and that holds every value. A complex number is two.
pub fn stand_in(dtype: DType, is_parquet: bool) -> DType {
    use TimeUnit::*;
    match dtype {
        DType::BFloat16 => DType::Float32,
        DType::Datetime(Year | Month) | DType::Timedelta(Year | Month) => DType::Int64,
        DType::Datetime(Week | Day) => DType::Datetime(Day),
        DType::Datetime(unit) => DType::Datetime(unit.max(if is_parquet { Milli } else { Second })),
        DType::Timedelta(unit) => DType::Timedelta(unit.max(Second)),
        _ => dtype.part(),
    }
}

/// How many units of a time's stand-in make one of its own.
pub fn ticks(dtype: DType, stand_in: DType) -> i64 {
    let length = |dtype| match dtype {
        DType::Datetime(unit) | DType::Timedelta(unit) => unit.nanoseconds(),
        _ => None,
    };
    length(dtype).zip(length(stand_in)).map_or(1, |(own, shorter)| (own / shorter) as i64)
}

/// Chooses how one column is stored.
struct Plan<'a> {
    is_parquet: bool,
    zone: Option<&'a str>,
    path: &'a Path,
    warnings: &'a mut Vec<Finding>,
}

impl Plan<'_> {
    fn column(&mut self, name: &str, form: &Form) -> Result<Column> {
        let mut column = Column {
            field: Field::new(name, DataType::Null, true),
            children: Vec::new(),
            stand_in: None,
            categories: None,
        };
        let list = |dtype| Form::new(vec![], Content::Ragged(Form::dense(dtype, vec![]).into()));
        let mut lens = form.shape.clone();
        let mut stored = match &form.content {
            &Content::Dense(dtype) => {
                column.stand_in =
                    Some(stand_in(dtype, self.is_parquet)).filter(|own| *own != dtype);
                lens.extend((dtype.kind() == 'c').then_some(2));
                if dtype.is_time() && column.stand_in == Some(DType::Int64) {
                    self.warn(
                        "dtype-changed",
                        format!("{dtype} values are written as counts of their unit."),
                    );
                }
                self.scalar(column.stand_in.unwrap_or(dtype))
            }
            &Content::Categorical(dtype) => {
                column.children.push(self.column("categories", &Form::dense(dtype, vec![]))?);
                let values = column.children[0].field.data_type().clone();
                DataType::Dictionary(DataType::Int32.into(), values.into())
            }
            Content::Ragged(item) => {
                column.children.push(self.column("item", item)?);
                DataType::List(column.children[0].field.clone().into())
            }
            &Content::Sparse(dtype) => {
                lens.clear();
                self.record(
                    &mut column,
                    &[("indices".into(), list(DType::UInt32)), ("data".into(), list(dtype))],
                )?
            }
            Content::Record(fields) => self.record(&mut column, fields)?,
        };
        for len in lens.into_iter().rev() {
            ensure!(
                len > 0 || !self.is_parquet,
                Unsupported,
                "Parquet cannot hold an axis of length 0. Use Arrow."
            );
            let item = Field::new_list_field(stored, true);
            stored = DataType::FixedSizeList(item.into(), len.try_into().map_err(refused)?);
        }
        column.field =
            note::attach(Field::new(name, stored, true), form, column.stand_in.is_some());
        Ok(column)
    }

    fn record(&mut self, column: &mut Column, fields: &[(String, Form)]) -> Result<DataType> {
        ensure!(
            !fields.is_empty() || !self.is_parquet,
            Unsupported,
            "Parquet cannot hold a record without fields. Use Arrow."
        );
        column.children =
            fields.iter().map(|(name, form)| self.column(name, form)).collect::<Result<_>>()?;
        Ok(DataType::Struct(column.children.iter().map(|child| child.field.clone()).collect()))
    }

    /// Arrow's type for a dtype that needs no stand-in.
    fn scalar(&self, dtype: DType) -> DataType {
        use DataType::*;
        let unit = |unit| match unit {
            TimeUnit::Nano => Unit::Nanosecond,
            TimeUnit::Micro => Unit::Microsecond,
            TimeUnit::Milli => Unit::Millisecond,
            _ => Unit::Second,
        };
        match dtype {
            DType::Datetime(TimeUnit::Day) => Date32,
            DType::Datetime(own) => Timestamp(unit(own), self.zone.map(Arc::from)),
            DType::Timedelta(own) => Duration(unit(own)),
            _ => [
                Boolean, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64, Float16,
                Float32, Float64, Utf8,
            ]
            .into_iter()
            .find(|stored| super::column::dtype(stored) == Ok(dtype))
            .unwrap_or(Binary),
        }
    }

    fn warn(&mut self, code: &'static str, message: String) {
        self.warnings.push(Finding::new(code, self.path, message));
    }
}

/// A column on its way out.
struct Column {
    field: Field,
    children: Vec<Column>,
    stand_in: Option<DType>,
    /// No rows, but the categories so far: a file may add to them, and never change them.
    categories: Option<Values>,
}

impl Column {
    fn data(&mut self, values: Values) -> Result<ArrayData> {
        self.nested(&self.field.data_type().clone(), values.rows(), values)
    }

    /// Wraps `len` values in the fixed-size lists that stand for their further axes.
    fn nested(&mut self, stored: &DataType, len: usize, values: Values) -> Result<ArrayData> {
        let data = ArrayData::builder(stored.clone()).len(len);
        let data = match (stored, values) {
            (DataType::FixedSizeList(item, size), values) => {
                data.add_child_data(self.nested(item.data_type(), len * *size as usize, values)?)
            }
            (_, Values::Dense(dense)) => {
                let (buffers, valid) = self.buffers(stored, dense)?;
                data.buffers(buffers).nulls(nulls(valid.as_deref(), len))
            }
            (_, Values::Ragged(ragged)) => data
                .add_buffer(pointers(ragged.offsets())?)
                .nulls(nulls(ragged.valid(), len))
                .add_child_data(self.children[0].data(ragged.into_items())?),
            (_, Values::Record(record)) => {
                let data = data.nulls(nulls(record.valid(), len));
                let fields = self.children.iter_mut().zip(record.into_fields());
                let fields = fields.map(|(child, (_, values))| {
                    child.nested(&child.field.data_type().clone(), len, values)
                });
                data.child_data(fields.collect::<Result<_>>()?)
            }
            (_, Values::Sparse(sparse)) => {
                let parts = [Dense::from_numbers(sparse.indices()), sparse.data().clone()];
                let lists = self.children.iter_mut().zip(parts).map(|(child, items)| {
                    child.data(Ragged::new(sparse.offsets().clone(), items.into())?.into())
                });
                data.child_data(lists.collect::<Result<_>>()?)
            }
            (_, values @ Values::Categorical(_)) => {
                let mut all =
                    self.categories.take().map_or_else(|| values.take(&Runs::default()), Ok)?;
                all.append(&values)?;
                self.categories = Some(all.take(&Runs::default())?);
                let Values::Categorical(all) = all else {
                    unreachable!("appending keeps the kind")
                };
                let valid: Vec<u8> = all.positions().map(|at| u8::from(at.is_some())).collect();
                data.add_buffer(all.positions().map(|at| at.unwrap_or(0) as i32).collect())
                    .nulls(nulls(Some(&valid), len))
                    .add_child_data(self.children[0].data(all.categories().clone().into())?)
            }
        };
        data.build().map_err(refused)
    }

    /// The buffers of plain values, and which of them are present.
    fn buffers(&self, stored: &DataType, dense: Dense) -> Result<(Vec<Buffer>, Option<Vec<u8>>)> {
        let dtype = dense.dtype();
        let valid =
            if dtype.is_time() { Some(dense.present()) } else { dense.valid().map(<[u8]>::to_vec) };
        let buffer = match (dtype, dense.strings()) {
            (_, Some(strings)) => {
                return Ok((vec![pointers(strings.offsets())?, strings.bytes().into()], valid));
            }
            (DType::Bool, _) => {
                dense.bytes().iter().map(|&byte| byte != 0).collect::<BooleanBuffer>().into_inner()
            }
            (DType::BFloat16, _) => dense.cast(DType::Float32)?.bytes().into(),
            (DType::Datetime(_) | DType::Timedelta(_), _) => {
                let ratio = ticks(dtype, self.stand_in.unwrap_or(dtype));
                let counts = dense.bytes().as_chunks().0.iter().zip(valid.iter().flatten());
                let counts = counts.map(|(count, &flag)| {
                    (i64::from_le_bytes(*count) * i64::from(flag)).checked_mul(ratio)
                });
                let buffer: Option<Buffer> = match stored {
                    DataType::Date32 => counts.map(|count| i32::try_from(count?).ok()).collect(),
                    _ => counts.collect(),
                };
                buffer.ok_or_else(|| refused("a time is out of its range"))?
            }
            _ => dense.bytes().into(),
        };
        Ok((vec![buffer], valid))
    }
}

/// `valid` may have one flag for several of the `len` values, as for a complex number's parts.
fn nulls(valid: Option<&[u8]>, len: usize) -> Option<NullBuffer> {
    let valid = valid.filter(|valid| valid.contains(&0))?;
    let each = len / valid.len();
    Some(BooleanBuffer::collect_bool(len, |at| valid[at / each] != 0).into())
}

fn pointers(offsets: &Offsets) -> Result<Buffer> {
    offsets.pointers().iter().map(|&pointer| i32::try_from(pointer).map_err(refused)).collect()
}
