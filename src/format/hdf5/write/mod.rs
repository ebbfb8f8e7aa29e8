//! Writes a tree as a file that HDF5 1.8 and later can read, from its first byte to its last.
//!
//! ```text
//! superblock | the datasets' heap | headers | the headers' heap | each dataset's body and index
//! ```
//!
//! The superblock states the root's address and the file's length, so every size is found first.
//! Compressed and variable-length values have to be made for that. They are kept while there is
//! room, and otherwise made again. All other values are read only once, as they are written.

mod attributes;
mod block;
mod btree;
mod charset;
mod choice;
mod chunks;
mod dataset;
mod datatype;
mod dense;
mod encoding;
mod filters;
mod header;
mod heap;
mod literal;
mod output;
mod pack;
mod plan;
mod scales;
mod strings;
mod wishes;

use super::object::Original;
use crate::budget::{Share, scaled};
use crate::format::Sink;
use crate::source::task::step;
use crate::tree::{Node, Path};
use crate::{Finding, Result, limits};
use block::{ByteBlock, Region, UNDEFINED};
pub use charset::relabelled_as_utf8;
use dataset::PlannedDataset;
pub use filters::ENCODE;
use heap::{Heap, Position};
use output::{Output, end_step};
use pack::{Packer, Targets};
use plan::{FilePlan, ObjectContent, PlannedObject};
pub use wishes::as_in_pytables;

const SUPERBLOCK_BYTES: u64 = 48;
/// The room for values that were made to be measured, at the usual budget.
const KEPT_BYTES: u64 = 64 << 20;
const HEADERS_PER_STEP: usize = 1024;

pub async fn write(root: &Node, sink: &mut Sink<'_>) -> Result<()> {
    let mut plan = FilePlan::of(root).await?;
    let targets = plan.targets().await?;
    sink.warnings.append(&mut plan.warnings);
    let lease = Share::Work.lease(scaled(KEPT_BYTES));
    let mut writer = Writer {
        plan,
        targets,
        user_block: step(|| user_block(root)).await?,
        room: lease.bytes(),
        heap: Position::at(SUPERBLOCK_BYTES),
        header_heap_start: 0,
        bodies_start: 0,
    };
    writer.measure_datasets(&mut sink.warnings).await?;
    writer.plan.share_named_types()?;
    writer.place_headers(&mut sink.warnings).await?;
    for (path, dataset) in datasets(&mut writer.plan.objects) {
        let resolved = dataset.resolve_references(&writer.targets, &mut writer.room).await;
        resolved.map_err(|error| error.at(path))?;
    }
    let end = writer.end()?;
    writer.write(end, &mut Output::new(&mut *sink.out, end)).await
}

fn user_block(root: &Node) -> Result<Vec<u8>> {
    let Some(original) = Original::of(root) else { return Ok(Vec::new()) };
    let block = &original.file().user_block;
    block.read(0, block.size())
}

struct Writer {
    plan: FilePlan,
    targets: Targets,
    /// What precedes the superblock. Addresses do not count it.
    user_block: Vec<u8>,
    room: u64,
    /// The end of the datasets' heap, and so the start of the headers.
    heap: Position,
    header_heap_start: u64,
    bodies_start: u64,
}

impl Writer {
    async fn measure_datasets(&mut self, warnings: &mut Vec<Finding>) -> Result<()> {
        for (path, dataset) in datasets(&mut self.plan.objects) {
            let measured = dataset.measure(self.heap, &self.targets, &mut self.room).await;
            self.heap = measured.map_err(|error| error.at(path))?;
            warnings.append(&mut dataset.warnings);
            warnings.extend(dataset.lost_target.take().map(|target| lost(path, &target)));
        }
        for object in &mut self.plan.objects {
            object.settle_fill(warnings).await?;
        }
        Ok(())
    }

    /// A header's size does not depend on the addresses in it, so each is made once without them.
    async fn place_headers(&mut self, warnings: &mut Vec<Finding>) -> Result<()> {
        let mut packer = Packer::new(Position::at(0), &self.targets);
        let (mut addresses, mut end) = (Vec::new(), self.heap.end);
        for (number, object) in self.plan.objects.iter().enumerate() {
            let (mut region, path) = (Region::at(end), &object.node.path);
            let address = header::write(object, 0, &mut packer, &mut region).await;
            addresses.push(address.map_err(|error| error.at(path))?);
            end = region.end();
            packer.heap.take_bytes();
            warnings.extend(packer.lost_target.take().map(|target| lost(path, &target)));
            if number % HEADERS_PER_STEP == 0 {
                end_step().await?;
            }
        }
        (self.header_heap_start, self.bodies_start) = (end, end + packer.heap.position.end);
        self.targets.addresses = addresses;
        Ok(())
    }

    /// The length of the file.
    fn end(&mut self) -> Result<u64> {
        let start = self.user_block.len() as u64 + self.bodies_start;
        let lens = datasets(&mut self.plan.objects).map(|(_, dataset)| dataset.len());
        let end = lens.fold(start, u64::saturating_add);
        ensure!(end <= limits::ROWS, Limit, "This export is past the limit of 2^53 bytes.");
        Ok(end)
    }

    async fn write(&mut self, end: u64, out: &mut Output<'_>) -> Result<()> {
        let (base, extension) = (self.user_block.len() as u64, UNDEFINED);
        let root = self.targets.address(self.plan.objects.len() - 1);
        let (version, address_bytes, length_bytes, flags) = (2, 8, 8, 0);
        let superblock = ByteBlock::of(b"\x89HDF\r\n\x1a\n")
            .bytes(&[version, address_bytes, length_bytes, flags])
            .list(&[base, extension, end, root], 8);
        out.write(&self.user_block).await?;
        out.write(&superblock.with_checksum().0).await?;

        for (path, dataset) in datasets(&mut self.plan.objects) {
            dataset.write_heap(&self.targets, out).await.map_err(|error| error.at(path))?;
        }
        let mut heap = Heap::new(self.heap);
        heap.close();
        out.write(&heap.take_bytes()).await?;

        let mut packer = Packer::new(Position::at(self.header_heap_start), &self.targets);
        let mut body_start = self.bodies_start;
        for object in &self.plan.objects {
            let mut region = Region::at(out.written - base);
            header::write(object, body_start, &mut packer, &mut region).await?;
            out.write(&region.bytes).await?;
            if let ObjectContent::Dataset(dataset) = &object.content {
                body_start += dataset.len();
            }
        }
        packer.heap.close();
        out.write(&packer.heap.take_bytes()).await?;

        for (path, dataset) in datasets(&mut self.plan.objects) {
            let written = dataset.write_body(out.written - base, &self.targets, out).await;
            written.map_err(|error| error.at(path))?;
        }
        Ok(())
    }
}

fn datasets(objects: &mut [PlannedObject]) -> impl Iterator<Item = (&Path, &mut PlannedDataset)> {
    objects.iter_mut().filter_map(|object| match &mut object.content {
        ObjectContent::Dataset(dataset) => Some((&object.node.path, &mut **dataset)),
        _ => None,
    })
}

fn lost(path: &Path, target: &str) -> Finding {
    let message = format!("References to what is not exported, such as {target}, became null.");
    Finding::new("dropped", path, message)
}
