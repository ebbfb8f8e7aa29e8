//! Batches as an Arrow file or stream.

use std::io::Write;

use arrow_ipc::Block;
use arrow_schema::Schema;

use super::encoder::Encoder;
use super::message::{self, ALIGNMENT, CONTINUATION, Message, MessageBody};
use super::refusal::refused;
use super::segment::Segments;
use crate::array::Values;
use crate::format::arrow::codec::Codec;
use crate::format::arrow::stored::{Container, StoredFile};
use crate::source::pace::{HEAVY_ITEM, Pace};
use crate::source::task::step;
use crate::tree::{Array, Path};
use crate::{Finding, Result};

/// Stands at both ends of a file.
const MAGIC: &[u8] = b"ARROW1";

pub struct IpcWriter<'a> {
    out: &'a mut (dyn Write + Send),
    written: u64,
    is_stream: bool,
    is_compressed: bool,
    dictionaries: Vec<Block>,
    batches: Vec<Block>,
}

impl<'a> IpcWriter<'a> {
    /// `source` is the Arrow file or stream that the table was read from.
    pub fn new(
        out: &'a mut (dyn Write + Send),
        source: Option<&StoredFile>,
        is_stream: bool,
        warnings: &mut Vec<Finding>,
    ) -> IpcWriter<'a> {
        let codec = source.and_then(|file| file.columns.first()?.1.codec);
        if codec == Some(Codec::Zstd) {
            let message = "deckle cannot write Arrow with zstd, so this is compressed with LZ4.";
            warnings.push(Finding::new("compression-changed", &"/", message.into()));
        }
        if !is_stream && source.is_some_and(|file| file.container == Container::IpcStream) {
            let message = "The source is an Arrow stream, and this is an Arrow file, which a reader of streams such as `datasets` cannot open. Export with `asSource` to keep a stream.";
            warnings.push(Finding::new("spelling-changed", &"/", message.into()));
        }
        let (is_compressed, dictionaries, batches) = (codec.is_some(), Vec::new(), Vec::new());
        IpcWriter { out, written: 0, is_stream, is_compressed, dictionaries, batches }
    }

    /// Writes all the records, and ends the file.
    pub async fn write(
        mut self,
        records: &Array,
        schema: &Schema,
        encoders: &mut [Encoder],
    ) -> Result<()> {
        if !self.is_stream {
            self.put(MAGIC)?;
            self.put(&[0; ALIGNMENT - MAGIC.len()])?;
        }
        self.put_message(&Message::of_schema(schema))?;
        let mut segments = Segments::batches(records);
        while let Some((rows, columns)) = segments.next().await? {
            let (mut body, mut pace) = (MessageBody::new(self.is_compressed), Pace::default());
            for (values, encoder) in columns.into_iter().zip(&mut *encoders) {
                push_column(&mut body, values, encoder)
                    .map_err(|error| error.at(&Path::default().join(encoder.field.name())))?;
                pace.after(HEAVY_ITEM).await;
            }
            self.put_new_categories(encoders)?;
            let batch = body.into_batch(rows);
            let block = step(|| self.put_message(&batch)).await?;
            self.batches.push(block);
        }
        self.finish(schema)
    }

    fn put_new_categories(&mut self, encoders: &mut [Encoder]) -> Result<()> {
        let (mut added, is_delta) = (Vec::new(), !self.batches.is_empty());
        encoders.iter_mut().try_for_each(|encoder| encoder.give_new_categories(&mut added))?;
        for (id, categories) in (0..).zip(added).filter(|(_, own)| !is_delta || !own.is_empty()) {
            let mut body = MessageBody::new(self.is_compressed);
            body.push(&categories)?;
            let block = self.put_message(&body.into_dictionary(id, categories.len(), is_delta))?;
            self.dictionaries.push(block);
        }
        Ok(())
    }

    fn finish(mut self, schema: &Schema) -> Result<()> {
        self.put([CONTINUATION, [0; 4]].as_flattened())?;
        if !self.is_stream {
            let footer = message::footer(schema, &self.dictionaries, &self.batches);
            self.put(&[&footer, &(footer.len() as u32).to_le_bytes()[..], MAGIC].concat())?;
        }
        Ok(self.out.flush()?)
    }

    fn put_message(&mut self, Message { header, body }: &Message) -> Result<Block> {
        let block = Block::new(self.written as i64, header.len() as i32, body.len() as i64);
        self.put(header)?;
        self.put(body)?;
        Ok(block)
    }

    fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.written += bytes.len() as u64;
        Ok(self.out.write_all(bytes)?)
    }
}

fn push_column(body: &mut MessageBody, values: Values, encoder: &mut Encoder) -> Result<()> {
    let array = encoder.encode(values)?;
    if array.null_count() > 0 && !encoder.field.is_nullable() {
        return Err(refused("a value is missing where its column allows none to be"));
    }
    body.push(&array)
}
