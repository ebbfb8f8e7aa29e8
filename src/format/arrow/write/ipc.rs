//! Batches as an Arrow file or stream.

use std::io::Write;

use arrow_array::{RecordBatch, RecordBatchOptions, make_array};
use arrow_ipc::CompressionType;
use arrow_ipc::writer::{DictionaryHandling, FileWriter, IpcWriteOptions, StreamWriter};
use arrow_schema::{Schema, SchemaRef};

use super::encoder::Encoder;
use super::refusal::refused;
use super::segment::Segments;
use crate::format::arrow::codec::Codec;
use crate::format::arrow::stored::{Container, StoredFile};
use crate::source::pace::{HEAVY_ITEM, Pace};
use crate::source::task::step;
use crate::tree::{Array, Path};
use crate::{Finding, Result};

type Out<'a> = &'a mut (dyn Write + Send);

pub enum IpcWriter<'a> {
    File(FileWriter<Out<'a>>),
    Stream(StreamWriter<Out<'a>>),
}

impl<'a> IpcWriter<'a> {
    /// `source` is the Arrow file or stream that the table was read from.
    pub fn new(
        out: Out<'a>,
        schema: &Schema,
        source: Option<&StoredFile>,
        is_stream: bool,
        warnings: &mut Vec<Finding>,
    ) -> Result<IpcWriter<'a>> {
        let codec = source.and_then(|file| file.columns.first()?.1.codec);
        if codec == Some(Codec::Zstd) {
            let message = "deckle cannot write Arrow with zstd, so this is compressed with LZ4.";
            warnings.push(Finding::new("compression-changed", &"/", message.into()));
        }
        let options = IpcWriteOptions::default()
            .with_dictionary_handling(DictionaryHandling::Delta)
            .try_with_compression(codec.map(|_| CompressionType::LZ4_FRAME))
            .map_err(refused)?;
        if is_stream {
            let stream = StreamWriter::try_new_with_options(out, schema, options);
            return stream.map(IpcWriter::Stream).map_err(refused);
        }
        if source.is_some_and(|file| file.container == Container::IpcStream) {
            let message = "The source is an Arrow stream, and this is an Arrow file, which a reader of streams such as `datasets` cannot open. Export with `asSource` to keep a stream.";
            warnings.push(Finding::new("spelling-changed", &"/", message.into()));
        }
        FileWriter::try_new_with_options(out, schema, options).map(IpcWriter::File).map_err(refused)
    }

    /// Writes all the records, and ends the file.
    pub async fn write(
        mut self,
        records: &Array,
        schema: &SchemaRef,
        encoders: &mut [Encoder],
    ) -> Result<()> {
        let mut segments = Segments::batches(records);
        while let Some((rows, columns)) = segments.next().await? {
            let (mut arrays, mut pace) = (Vec::new(), Pace::default());
            for (values, encoder) in columns.into_iter().zip(&mut *encoders) {
                let array = encoder.encode(values).map(make_array);
                arrays.push(
                    array.map_err(|error| error.at(&Path::default().join(encoder.field.name())))?,
                );
                pace.after(HEAVY_ITEM).await;
            }
            let options = RecordBatchOptions::new().with_row_count(Some(rows));
            let batch = RecordBatch::try_new_with_options(schema.clone(), arrays, &options);
            let batch = batch.map_err(refused)?;
            step(|| self.write_batch(&batch)).await?;
        }
        self.finish()
    }

    fn write_batch(&mut self, batch: &RecordBatch) -> Result<()> {
        match self {
            IpcWriter::File(file) => file.write(batch).map_err(refused),
            IpcWriter::Stream(stream) => stream.write(batch).map_err(refused),
        }
    }

    fn finish(self) -> Result<()> {
        match self {
            IpcWriter::File(mut file) => file.finish().map_err(refused),
            IpcWriter::Stream(mut stream) => stream.finish().map_err(refused),
        }
    }
}
