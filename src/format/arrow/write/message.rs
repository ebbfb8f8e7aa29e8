//! The messages of Arrow's IPC format. The library's own writer would add 40 KB to the wasm, for
//! sliced arrays and types that the encoders never make.

use std::io::Write;

use arrow_data::ArrayData;
use arrow_ipc::convert::IpcSchemaEncoder;
use arrow_ipc::writer::DictionaryTracker;
use arrow_ipc::{self as ipc, Block, FieldNode, MessageHeader, MetadataVersion};
use arrow_schema::{DataType, Schema};
use flatbuffers::{FlatBufferBuilder, UnionWIPOffset, WIPOffset};
use lz4_flex::frame::FrameEncoder;

use super::refusal::refused;
use crate::Result;

/// Buffers start on a multiple of this, as Arrow recommends for files that are mapped into memory.
pub const ALIGNMENT: usize = 64;
/// Stands before each message, and before the length 0 that ends a stream.
pub const CONTINUATION: [u8; 4] = [0xFF; 4];

/// A message's header with its prefix, and its body. Each is padded.
pub struct Message {
    pub header: Vec<u8>,
    pub body: Vec<u8>,
}

/// The arrays of one message, depth first.
#[derive(Default)]
pub struct MessageBody {
    is_compressed: bool,
    nodes: Vec<FieldNode>,
    buffers: Vec<ipc::Buffer>,
    /// How many buffers of text each array of views has.
    view_buffers: Vec<i64>,
    bytes: Vec<u8>,
}

impl Message {
    pub fn of_schema(schema: &Schema) -> Message {
        let mut builder = FlatBufferBuilder::new();
        let schema = add_schema(&mut builder, schema).as_union_value();
        Message::new(builder, MessageHeader::Schema, schema, Vec::new())
    }

    fn new(
        mut builder: FlatBufferBuilder,
        header_type: MessageHeader,
        header: WIPOffset<UnionWIPOffset>,
        body: Vec<u8>,
    ) -> Message {
        let parts = ipc::MessageArgs {
            version: MetadataVersion::V5,
            header_type,
            header: Some(header),
            bodyLength: body.len() as i64,
            custom_metadata: None,
        };
        let root = ipc::Message::create(&mut builder, &parts);
        builder.finish(root, None);
        const PREFIX_BYTES: usize = 8;
        let len = (PREFIX_BYTES + builder.finished_data().len()).next_multiple_of(ALIGNMENT);
        let stated = ((len - PREFIX_BYTES) as u32).to_le_bytes();
        let mut header = [&CONTINUATION, &stated, builder.finished_data()].concat();
        header.resize(len, 0);
        Message { header, body }
    }
}

impl MessageBody {
    pub fn new(is_compressed: bool) -> MessageBody {
        MessageBody { is_compressed, ..MessageBody::default() }
    }

    /// The array must start at the start of its buffers. A dictionary's categories are left out.
    pub fn push(&mut self, array: &ArrayData) -> Result<()> {
        let len = array.len() as i64;
        if array.data_type() == &DataType::Null {
            self.nodes.push(FieldNode::new(len, len));
            return Ok(());
        }
        self.nodes.push(FieldNode::new(len, array.null_count() as i64));
        self.push_buffer(array.nulls().map_or(&[], |nulls| nulls.validity()))?;
        array.buffers().iter().try_for_each(|buffer| self.push_buffer(buffer))?;
        match array.data_type() {
            DataType::Utf8View | DataType::BinaryView => {
                self.view_buffers.push(array.buffers().len() as i64 - 1);
                Ok(())
            }
            DataType::Dictionary(..) => Ok(()),
            _ => array.child_data().iter().try_for_each(|child| self.push(child)),
        }
    }

    fn push_buffer(&mut self, buffer: &[u8]) -> Result<()> {
        let start = self.bytes.len();
        if self.is_compressed && !buffer.is_empty() {
            let mut frame = FrameEncoder::new(Vec::new());
            frame.write_all(buffer).map_err(refused)?;
            let frame = frame.finish().map_err(refused)?;
            // A length of -1 says that the buffer is stored as it is.
            let (len, stored) = if frame.len() > buffer.len() {
                (-1, buffer)
            } else {
                (buffer.len() as i64, &*frame)
            };
            self.bytes.extend_from_slice(&len.to_le_bytes());
            self.bytes.extend_from_slice(stored);
        } else {
            self.bytes.extend_from_slice(buffer);
        }
        self.buffers.push(ipc::Buffer::new(start as i64, (self.bytes.len() - start) as i64));
        self.bytes.resize(self.bytes.len().next_multiple_of(ALIGNMENT), 0);
        Ok(())
    }

    pub fn into_batch(self, rows: usize) -> Message {
        let mut builder = FlatBufferBuilder::new();
        let batch = self.add_batch(&mut builder, rows).as_union_value();
        Message::new(builder, MessageHeader::RecordBatch, batch, self.bytes)
    }

    /// A delta adds its categories to those that the dictionary has.
    pub fn into_dictionary(self, id: i64, categories: usize, is_delta: bool) -> Message {
        let mut builder = FlatBufferBuilder::new();
        let data = Some(self.add_batch(&mut builder, categories));
        let parts = ipc::DictionaryBatchArgs { id, data, isDelta: is_delta };
        let batch = ipc::DictionaryBatch::create(&mut builder, &parts).as_union_value();
        Message::new(builder, MessageHeader::DictionaryBatch, batch, self.bytes)
    }

    fn add_batch<'a>(
        &self,
        builder: &mut FlatBufferBuilder<'a>,
        rows: usize,
    ) -> WIPOffset<ipc::RecordBatch<'a>> {
        let lz4 = ipc::BodyCompressionArgs::default();
        let has_views = !self.view_buffers.is_empty();
        let parts = ipc::RecordBatchArgs {
            length: rows as i64,
            nodes: Some(builder.create_vector(&self.nodes)),
            buffers: Some(builder.create_vector(&self.buffers)),
            compression: self.is_compressed.then(|| ipc::BodyCompression::create(builder, &lz4)),
            variadicBufferCounts: has_views.then(|| builder.create_vector(&self.view_buffers)),
        };
        ipc::RecordBatch::create(builder, &parts)
    }
}

/// What a file has after its stream: the schema again, and where each message lies.
pub fn footer(schema: &Schema, dictionaries: &[Block], batches: &[Block]) -> Vec<u8> {
    let mut builder = FlatBufferBuilder::new();
    let parts = ipc::FooterArgs {
        version: MetadataVersion::V5,
        schema: Some(add_schema(&mut builder, schema)),
        dictionaries: Some(builder.create_vector(dictionaries)),
        recordBatches: Some(builder.create_vector(batches)),
        custom_metadata: None,
    };
    let root = ipc::Footer::create(&mut builder, &parts);
    builder.finish(root, None);
    builder.finished_data().to_vec()
}

/// Dictionaries are numbered from 0, depth first.
fn add_schema<'a>(
    builder: &mut FlatBufferBuilder<'a>,
    schema: &Schema,
) -> WIPOffset<ipc::Schema<'a>> {
    let mut numbers = DictionaryTracker::new(true);
    IpcSchemaEncoder::new()
        .with_dictionary_tracker(&mut numbers)
        .schema_to_fb_offset(builder, schema)
}
