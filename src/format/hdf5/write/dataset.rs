//! A dataset's values: first measured, and then written.

use super::block::UNDEFINED;
use super::choice::{Chooser, Wish};
use super::chunks::{ChunkTree, Filtered};
use super::encoding::{Encoding, Purpose};
use super::heap::Position;
use super::output::{Measured, Output};
use super::pack::{Packer, Targets};
use super::strings::StringSurvey;
use crate::format::filled::check_filled;
use crate::format::hdf5::datatype::Atom;
use crate::format::hdf5::storage::{Backing, Storage};
use crate::tree::Array;
use crate::{Finding, Result};

/// How an array stands to the HDF5 dataset in whose place it is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Descent {
    /// There is no such dataset.
    New,
    Replaced,
    /// It is some rows of that dataset, which therefore fit its type.
    Rows,
}

pub struct PlannedDataset {
    pub encoding: Encoding,
    descent: Descent,
    /// Those about its type and its filters, which hold only until another type is chosen.
    pub warnings: Vec<Finding>,
    pub lost_target: Option<String>,
    heap_start: Position,
    /// Its share of the global heap.
    heap: Measured,
    /// Its elements, or its chunks.
    body: Measured,
    filtered: Vec<Filtered>,
}

impl PlannedDataset {
    pub fn new(array: &Array, descent: Descent) -> Result<PlannedDataset> {
        PlannedDataset::choose(array, descent, Wish::of(array.form()), &StringSurvey::default())
    }

    fn choose(
        array: &Array,
        descent: Descent,
        wish: Option<Wish>,
        survey: &StringSurvey,
    ) -> Result<PlannedDataset> {
        let choice = Chooser::new(survey, descent != Descent::New).choose(array.form(), wish)?;
        let mut warnings = Vec::new();
        Ok(PlannedDataset {
            encoding: Encoding::new(array, choice, &mut warnings)?,
            descent,
            warnings,
            lost_target: None,
            heap_start: Position::default(),
            heap: Measured::empty(),
            body: Measured::empty(),
            filtered: Vec::new(),
        })
    }

    /// Settles the type and finds the sizes. Gives where the heap has come to.
    ///
    /// Strings are taken to fit their type until one does not, which spares most of them a survey.
    pub async fn measure(
        &mut self,
        heap_start: Position,
        targets: &Targets,
        room: &mut u64,
    ) -> Result<Position> {
        let array = self.encoding.array.clone();
        let backing = Storage::of(array.form()).map(|storage| storage.backing);
        if backing == Some(Backing::None) && self.descent == Descent::Rows {
            return Ok(heap_start);
        }
        check_filled(array.form(), self.encoding.element_bytes())?;
        if let Some(len) = self.known_len() {
            self.body = Measured::unmade(len);
            return Ok(heap_start);
        }
        let mut packer = Packer::new(heap_start, targets);
        packer.is_tentative = self.descent != Descent::Rows;
        match self.count(&mut packer, room).await {
            Err(_) if packer.has_misfit => self.forget(room),
            result => return result,
        }
        let survey = self.encoding.survey().await?;
        // Rows of sequences that no longer fit may have changed their length.
        let wish = Wish::of(array.form()).map(|wish| match wish.datatype.has_sequences() {
            true => Wish { shape: None, ..wish },
            false => wish,
        });
        *self = PlannedDataset::choose(&array, self.descent, wish, &survey)?;
        self.count(&mut Packer::new(heap_start, targets), room).await
    }

    /// Measures again what holds addresses, now that the objects have theirs.
    pub async fn resolve_references(&mut self, targets: &Targets, room: &mut u64) -> Result<()> {
        if self.encoding.datatype.has_references() && self.body.len > 0 {
            self.forget(room);
            self.count(&mut Packer::new(self.heap_start, targets), room).await?;
        }
        Ok(())
    }

    /// The length of the body, if nothing in the values can change it.
    fn known_len(&self) -> Option<u64> {
        let Encoding { datatype, shape, chunking, .. } = &self.encoding;
        let mut leaves = datatype.nested().into_iter().filter(|datatype| datatype.is_leaf());
        let fits = self.descent == Descent::Rows
            || leaves.all(|leaf| matches!(leaf.atom(), Some(Atom::Number { .. })));
        match chunking {
            _ if !fits || !datatype.is_self_contained() => None,
            None => Some(self.encoding.element_bytes()),
            Some(chunking) => (chunking.pipeline.is_empty())
                .then(|| chunking.count(shape).saturating_mul(chunking.chunk_bytes())),
        }
    }

    async fn count(&mut self, packer: &mut Packer<'_>, room: &mut u64) -> Result<Position> {
        (self.heap, self.body) = (Measured::empty(), Measured::empty());
        self.heap_start = packer.heap.position;
        let purpose = Purpose::Measure { heap: &mut self.heap, body: &mut self.body, room };
        self.filtered = self.encoding.pass(packer, purpose).await?;
        self.lost_target = packer.lost_target.take();
        Ok(packer.heap.position)
    }

    fn forget(&mut self, room: &mut u64) {
        self.heap.forget(room);
        self.body.forget(room);
    }

    fn tree(&self) -> Option<ChunkTree<'_>> {
        let Encoding { shape, chunking, .. } = &self.encoding;
        let chunking = chunking.as_ref().filter(|_| self.body.len > 0)?;
        Some(ChunkTree { chunking, shape, filtered: &self.filtered })
    }

    /// The bytes of the body and of its index.
    pub fn len(&self) -> u64 {
        self.body.len.saturating_add(self.tree().map_or(0, |tree| tree.len()))
    }

    /// The address that the header holds, if the body is at `start`.
    pub fn address(&self, start: u64) -> u64 {
        match self.tree() {
            _ if self.body.len == 0 => UNDEFINED,
            Some(tree) => start + self.len() - tree.node_bytes(),
            None => start,
        }
    }

    pub async fn write_heap(&mut self, targets: &Targets, out: &mut Output<'_>) -> Result<()> {
        let end = out.written + self.heap.len;
        match self.heap.kept.take() {
            Some(pieces) => write_all(pieces, out).await?,
            None => {
                let mut packer = Packer::new(self.heap_start, targets);
                self.encoding.pass(&mut packer, Purpose::WriteHeap(out)).await?;
            }
        }
        check_unchanged(out.written == end)
    }

    pub async fn write_body(
        &mut self,
        start: u64,
        targets: &Targets,
        out: &mut Output<'_>,
    ) -> Result<()> {
        let end = out.written + self.body.len;
        match self.body.kept.take() {
            Some(pieces) => write_all(pieces, out).await?,
            None => {
                let mut packer = Packer::new(self.heap_start, targets);
                let filtered = self.encoding.pass(&mut packer, Purpose::WriteBody(out)).await?;
                check_unchanged(filtered == self.filtered)?;
            }
        }
        check_unchanged(out.written == end)?;
        if let Some(tree) = self.tree() {
            for node in tree.nodes(start, start + self.body.len) {
                out.write(&node.0).await?;
            }
        }
        Ok(())
    }
}

async fn write_all(pieces: Vec<Vec<u8>>, out: &mut Output<'_>) -> Result<()> {
    for piece in pieces {
        out.write(&piece).await?;
    }
    Ok(())
}

fn check_unchanged(is_as_measured: bool) -> Result<()> {
    ensure!(is_as_measured, Io, "The values changed while they were being exported.");
    Ok(())
}
