//! Arrow IPC, as a file (which is also Feather) or as a stream.

mod batch;

use std::cell::RefCell;
use std::rc::Rc;

use arrow_ipc::convert::try_fb_to_schema;
use arrow_ipc::{Endianness, Message};
use arrow_schema::Schema;
use foldhash::HashMap;

use super::column::Column;
use super::{blame_file, by_part, count, damaged, joined, read_footer, read_metadata};
use crate::Result;
use crate::array::{Dense, Runs, Values};
use crate::recent::Recent;
use crate::source::Source;
use crate::source::task::{Stage, step};
use crate::tree::{Array, Lazy, Node};
use batch::{Batch, Place, Reader};

const MAGIC: &[u8] = b"ARROW1";
const CONTINUATION: [u8; 4] = [0xff; 4];
/// How many of a file's messages one step reads.
const STEP_MESSAGES: usize = 256;
/// What is kept of recently decompressed buffers, and of categories.
const UNPACKED_BYTES: usize = 64 << 20;
const CATEGORY_BYTES: usize = 16 << 20;

/// The categories of one column, from some batch on.
struct Categories {
    first_batch: usize,
    /// Each adds to those before it.
    parts: Vec<Batch>,
}

struct File {
    source: Source,
    batches: Vec<Batch>,
    /// Each batch's first row, and then the count of all.
    starts: Vec<u64>,
    /// The id of each dictionary field, in the schema's order.
    dictionary_ids: Vec<i64>,
    dictionaries: HashMap<i64, Vec<Categories>>,
    /// Compressed buffers and decoded categories, by their offsets.
    unpacked: RefCell<Recent<u64, Vec<u8>>>,
    categories: RefCell<Recent<u64, Dense>>,
}

pub async fn open(source: Source) -> Result<Node> {
    let mut file = File {
        source: source.clone(),
        batches: Vec::new(),
        starts: Vec::new(),
        dictionary_ids: Vec::new(),
        dictionaries: HashMap::default(),
        unpacked: Recent::new(UNPACKED_BYTES).into(),
        categories: Recent::new(CATEGORY_BYTES).into(),
    };
    let is_stream = step(|| source.read_up_to(0, MAGIC.len() as u64)).await? != MAGIC;
    let schema = if is_stream { file.walk_stream().await? } else { file.walk_file().await? };
    file.starts = super::starts(file.batches.iter().map(|batch| batch.rows))?;
    let (rows, file) = (file.starts[file.batches.len()], Rc::new(file));
    let mut next = Place::default();
    let columns = schema.fields().iter().map(|field| {
        let place = next;
        next.pass(field.data_type());
        let column = Column::new(field, 0)?;
        let bytes = file
            .batches
            .iter()
            .map(|batch| batch.stored_bytes(place, next))
            .fold(0, u64::saturating_add);
        let form = column.form.repeated(&[rows]);
        let fixed =
            form.dtype().map_or(0, |dtype| form.width().saturating_mul(dtype.size() as u64));
        // A compressed buffer tells its true size only when it is read.
        let ratio = if file.batches.iter().any(|batch| batch.codec.is_some()) { 4 } else { 1 };
        let row_bytes = fixed.max(8 + (bytes / rows.max(1)).saturating_mul(ratio));
        Ok(Array::new(form, Field { file: file.clone(), column, place, row_bytes }))
    });
    Ok(super::root(&schema, rows, columns.collect()))
}

impl File {
    async fn walk_file(&mut self) -> Result<Schema> {
        let source = self.source.clone();
        let footer = step(|| read_footer(&source, MAGIC)).await?;
        let footer = arrow_ipc::root_as_footer(&footer).map_err(damaged)?;
        let schema = self.schema(footer.schema())?;
        let blocks = footer.dictionaries().into_iter().chain(footer.recordBatches()).flatten();
        let spans = blocks.map(|block| {
            let start = count(block.offset())?;
            Ok(start..start + count(block.metaDataLength())?)
        });
        let spans = spans.collect::<Result<Vec<_>>>()?;
        let stage = Stage::begin();
        for (done, some) in (0..).step_by(STEP_MESSAGES).zip(spans.chunks(STEP_MESSAGES)) {
            let bytes = step(|| source.read_ranges(some)).await?;
            let mut rest = &bytes[..];
            for span in some {
                let framed;
                (framed, rest) = rest.split_at((span.end - span.start) as usize);
                let frame = if framed.starts_with(&CONTINUATION) { 8 } else { 4 };
                let message = framed.get(frame..).unwrap_or_default();
                self.add(arrow_ipc::root_as_message(message).map_err(damaged)?, span.end)?;
            }
            stage.report(done, spans.len() as u64);
        }
        Ok(schema)
    }

    /// A stream has no directory: each message tells where the next is.
    async fn walk_stream(&mut self) -> Result<Schema> {
        let source = self.source.clone();
        let (mut schema, mut offset) = (None, 0);
        let stage = Stage::begin();
        while offset < source.size() {
            let read = || match source.read(offset, 8)?.as_chunks().0 {
                &[CONTINUATION, len] => {
                    read_metadata(&source, offset + 8, u32::from_le_bytes(len).into())
                }
                _ => Err(damaged("a message is not where it should be")),
            };
            let bytes = step(read).await?;
            if bytes.is_empty() {
                break;
            }
            let message = arrow_ipc::root_as_message(&bytes).map_err(damaged)?;
            offset += 8 + bytes.len() as u64;
            match schema {
                None => schema = Some(self.schema(message.header_as_schema())?),
                Some(_) => self.add(message, offset)?,
            }
            offset += count(message.bodyLength())?;
            stage.report(offset, source.size());
        }
        schema.ok_or_else(|| damaged("it has no schema"))
    }

    fn schema(&mut self, stored: Option<arrow_ipc::Schema>) -> Result<Schema> {
        let stored = stored.ok_or_else(|| damaged("it has no schema"))?;
        ensure!(
            stored.endianness() == Endianness::Little,
            Unsupported,
            "This Arrow file is big-endian. Write it again on a little-endian machine."
        );
        let schema = try_fb_to_schema(stored).map_err(damaged)?;
        let mut fields: Vec<_> = stored.fields().into_iter().flatten().rev().collect();
        while let Some(field) = fields.pop() {
            match field.dictionary() {
                Some(dictionary) => self.dictionary_ids.push(dictionary.id()),
                None => fields.extend(field.children().into_iter().flatten().rev()),
            }
        }
        Ok(schema)
    }

    /// Notes a message whose body starts at `body`.
    fn add(&mut self, message: Message, body: u64) -> Result<()> {
        let len = count(message.bodyLength())?;
        self.source.slice(body, len)?;
        let batch = |stored: Option<_>| {
            Batch::new(stored.ok_or_else(|| damaged("a message is not a batch"))?, body..body + len)
        };
        let Some(dictionary) = message.header_as_dictionary_batch() else {
            self.batches.push(batch(message.header_as_record_batch())?);
            return Ok(());
        };
        let (part, history) =
            (batch(dictionary.data())?, self.dictionaries.entry(dictionary.id()).or_default());
        match history.last_mut() {
            Some(categories) if dictionary.isDelta() => categories.parts.push(part),
            _ => history.push(Categories { first_batch: self.batches.len(), parts: vec![part] }),
        }
        Ok(())
    }
}

struct Field {
    file: Rc<File>,
    column: Column,
    place: Place,
    row_bytes: u64,
}

impl Lazy for Field {
    fn read(&self, rows: &Runs) -> Result<Values> {
        // All are tried before any fails, so that a slow source learns of every batch's bytes at once.
        let read = |(number, rows): (usize, Runs)| {
            let batch = &self.file.batches[number];
            Reader { file: &self.file, batch, number, place: self.place }
                .values(&self.column, &rows)
        };
        joined(by_part(rows, &self.file.starts).into_iter().map(read).collect()).map_err(blame_file)
    }

    fn row_bytes(&self) -> Option<u64> {
        Some(self.row_bytes)
    }
}
