//! Turns an array into a dataset's bytes, a bounded tile at a time.

use std::cell::OnceCell;
use std::mem::{replace, take};

use super::choice::TypeChoice;
use super::chunks::{Chunking, Filtered};
use super::datatype::has_same_bytes;
use super::filters::{Pipeline, parted};
use super::output::{Measured, Output, end_step};
use super::pack::Packer;
use super::strings::StringSurvey;
use crate::array::volume;
use crate::budget::Share;
use crate::format::chunked::Recut;
use crate::format::hdf5::datatype::Datatype;
use crate::format::hdf5::storage::{Placement, Storage};
use crate::source::errands::Line;
use crate::source::task::Stage;
use crate::tree::{Array, Parts};
use crate::{Finding, Result, limits};

/// For an array that no longer has the axes of its stored chunks.
const CHUNK_BYTES: u64 = 1 << 20;

/// How an array is to be stored.
pub struct Encoding {
    pub array: Array,
    pub datatype: Datatype,
    /// The dataspace's.
    pub shape: Vec<u64>,
    pub chunking: Option<Chunking>,
    /// The rows and columns that are gone through together: all, unless the array is very wide.
    tile: [u64; 2],
    /// The rows in each part of the first pass. Every pass must give the same heap, which depends
    /// on them.
    cuts: OnceCell<Vec<u64>>,
}

/// What a pass over the values is for.
pub enum Purpose<'a, 'out> {
    Measure { heap: &'a mut Measured, body: &'a mut Measured, room: &'a mut u64 },
    WriteHeap(&'a mut Output<'out>),
    WriteBody(&'a mut Output<'out>),
}

impl Purpose<'_, '_> {
    async fn heap(&mut self, bytes: Vec<u8>) -> Result<()> {
        match self {
            Purpose::Measure { heap, room, .. } => heap.add(bytes, room),
            Purpose::WriteHeap(out) => out.write(&bytes).await?,
            Purpose::WriteBody(_) => {}
        }
        Ok(())
    }

    async fn body(&mut self, bytes: Vec<u8>) -> Result<()> {
        match self {
            Purpose::Measure { body, room, .. } => body.add(bytes, room),
            Purpose::WriteBody(out) => out.write(&bytes).await?,
            Purpose::WriteHeap(_) => {}
        }
        Ok(())
    }
}

impl Encoding {
    pub fn new(array: &Array, choice: TypeChoice, warnings: &mut Vec<Finding>) -> Result<Encoding> {
        let TypeChoice { datatype, shape, changes } = choice;
        let mut warn = |code, message| warnings.push(Finding::new(code, &array.path(), message));
        changes.into_iter().for_each(|change| warn("dtype-changed", change));
        let chunking = Storage::of(array.form()).and_then(|storage| {
            let (chunking, replaced) = chunking(storage, &shape, datatype.size)?;
            for name in replaced {
                let message =
                    format!("The {name} filter cannot be written, so gzip takes its place.");
                warn("compression-changed", message);
            }
            Some(chunking)
        });
        limits::allocation(chunking.as_ref().map_or(0, Chunking::chunk_bytes), 1)?;
        let mut encoding = Encoding {
            array: array.clone(),
            datatype,
            shape,
            chunking,
            tile: [1; 2],
            cuts: OnceCell::new(),
        };
        encoding.tile = encoding.choose_tile();
        Ok(encoding)
    }

    /// The bytes of all elements, without chunks or filters.
    pub fn element_bytes(&self) -> u64 {
        volume(&self.shape).saturating_mul(self.datatype.size)
    }

    /// A row, or the rows that chunks share, are read some columns at a time if they hold too much.
    fn choose_tile(&self) -> [u64; 2] {
        let len = |shape: &[u64], axis: usize| shape.get(axis).map_or(1, |&len| len.max(1));
        let chunk_shape = self.chunking.as_ref().map_or(&[][..], |chunking| &chunking.chunk_shape);
        let (height, width) = (len(chunk_shape, 0), len(chunk_shape, 1));
        let (rows, columns) = (len(&self.shape, 0), len(&self.shape, 1));
        let (packed_row, read_row) = (self.element_bytes() / rows, self.array.row_bytes());
        let band_bytes = packed_row.max(read_row).saturating_mul(height.min(rows));
        let room = Share::Output.bytes();
        if band_bytes > room && !self.datatype.has_sequences() {
            let fitting = columns.saturating_mul(room / 2) / band_bytes;
            return [height, (fitting - fitting % width).max(width)];
        }
        [rows, columns]
    }

    /// Views that cover the array in the order of its chunks, each with its share of the dataspace.
    fn tiles(&self) -> impl Iterator<Item = Result<(Array, Vec<u64>)>> {
        let [rows, columns] = [0, 1].map(|axis| self.shape.get(axis).copied().unwrap_or(1));
        let [height, width] = self.tile;
        let across = columns.div_ceil(width);
        let count = if volume(&self.shape) == 0 { 0 } else { rows.div_ceil(height) * across };
        // Within a lone tile, its parts tell of the progress.
        let stage = (count > 1).then(Stage::begin);
        (0..count).map(move |number| {
            stage.iter().for_each(|stage| stage.report(number, count));
            let (mut tile, mut shape) = (self.array.clone(), self.shape.clone());
            let starts = [number / across * height, number % across * width];
            for (axis, len) in shape.iter_mut().enumerate().take(2) {
                if self.tile[axis] < *len {
                    let end = (starts[axis] + self.tile[axis]).min(*len);
                    tile = tile.take_axis(axis, &(starts[axis]..end).into())?;
                    *len = end - starts[axis];
                }
            }
            Ok((tile, shape))
        })
    }

    fn parts(&self, tile: &Array, shape: &[u64]) -> Parts {
        // Short strings in a long type grow as they are packed.
        let packed_row = (volume(shape) / tile.len()).saturating_mul(self.datatype.size);
        tile.parts().smaller(packed_row / tile.form().least_row_bytes().max(16))
    }

    pub async fn survey(&self) -> Result<StringSurvey> {
        let mut survey = StringSurvey::default();
        for tile in self.tiles() {
            let mut parts = tile?.0.forward().parts();
            while let Some(values) = parts.next().await? {
                survey.add(&values);
            }
        }
        Ok(survey)
    }

    /// Goes through all values once, and tells what the filters made of each chunk.
    pub async fn pass(
        &self,
        packer: &mut Packer<'_>,
        mut purpose: Purpose<'_, '_>,
    ) -> Result<Vec<Filtered>> {
        let fill = Storage::of(self.array.form()).and_then(|storage| storage.fill.value.as_ref());
        let fill = fill.filter(|fill| has_same_bytes(&fill.datatype, &self.datatype));
        let fill = fill.map(|fill| &*fill.bytes);
        let chunking = self.chunking.as_ref().filter(|_| !matches!(purpose, Purpose::WriteHeap(_)));
        let mut chunker =
            chunking.map(|chunking| Chunker { chunking, line: Line::default(), fill });
        let (mut filtered, mut cuts) = (Vec::new(), Vec::new());
        let first_cuts = self.cuts.get().filter(|_| !self.datatype.is_self_contained());
        for tile in self.tiles() {
            let (tile, mut shape) = tile?;
            let (mut parts, width) =
                (Recut::new(self.parts(&tile, &shape)), volume(&shape) / tile.len());
            // The rows that wait for the rest of their chunks, and those that are yet to be read.
            let (mut elements, mut waiting, mut left) = (Vec::new(), 0, tile.len());
            while let Some(values) =
                parts.next(first_cuts.and_then(|first| first.get(cuts.len()).copied())).await?
            {
                let rows = values.rows() as u64;
                let packed = packer.pack(&self.datatype, &values, width * rows)?;
                drop(values);
                cuts.push(rows);
                purpose.heap(packer.heap.take_bytes()).await?;
                let Some(chunker) = &mut chunker else {
                    purpose.body(packed).await?;
                    continue;
                };
                if elements.is_empty() {
                    elements = packed
                } else {
                    elements.extend(packed)
                }
                (waiting, left) = (waiting + rows, left - rows);
                shape[0] =
                    waiting - if left > 0 { waiting % chunker.chunking.chunk_shape[0] } else { 0 };
                if shape[0] > 0 {
                    let rest = elements.split_off((shape[0] * width * self.datatype.size) as usize);
                    chunker
                        .write(&replace(&mut elements, rest), &shape, &mut filtered, &mut purpose)
                        .await?;
                    waiting -= shape[0];
                }
            }
        }
        if let Some(chunker) = &mut chunker {
            chunker.line.settle().await?;
            purpose.body(chunker.ready(&mut filtered)?).await?;
        }
        _ = self.cuts.set(cuts);
        Ok(filtered)
    }
}

/// Cuts elements into chunks, and filters them.
struct Chunker<'a> {
    chunking: &'a Chunking,
    line: Line,
    fill: Option<&'a [u8]>,
}

impl Chunker<'_> {
    async fn write(
        &mut self,
        elements: &[u8],
        shape: &[u64],
        filtered: &mut Vec<Filtered>,
        purpose: &mut Purpose<'_, '_>,
    ) -> Result<()> {
        let (chunking, mut chunks) = (self.chunking, Vec::new());
        let per_step = (Share::Block.bytes() / chunking.chunk_bytes()).clamp(1, 1 << 12);
        for number in 0..chunking.count(shape) {
            if number > 0 && number % per_step == 0 {
                chunks.append(&mut self.ready(filtered)?);
                purpose.body(take(&mut chunks)).await?;
                end_step().await?;
            }
            let chunk = chunking.cut(elements, shape, number, self.fill);
            if chunking.pipeline.is_empty() {
                chunks.extend_from_slice(&chunk);
            } else {
                self.line.push(chunking.pipeline.order(), chunk);
            }
        }
        chunks.append(&mut self.ready(filtered)?);
        purpose.body(chunks).await
    }

    /// The chunks that have been filtered so far, end to end.
    fn ready(&mut self, filtered: &mut Vec<Filtered>) -> Result<Vec<u8>> {
        let mut chunks = Vec::new();
        while let Some(encoded) = self.line.ready().transpose()? {
            let (chunk, skipped) = parted(&encoded);
            limits::allocation(filtered.len() as u64, 2 * size_of::<Filtered>() as u64)?;
            filtered.push(Filtered { len: chunk.len() as u32, skipped });
            chunks.extend_from_slice(chunk);
        }
        Ok(chunks)
    }
}

/// The stored chunks and filters for a new shape, and the names of the filters that were replaced.
fn chunking<'a>(
    storage: &'a Storage,
    shape: &[u64],
    element_bytes: u64,
) -> Option<(Chunking, Vec<&'a str>)> {
    let Placement::Chunked { chunk_shape, max_shape, pipeline } = &storage.placement else {
        return None;
    };
    let stored_shape = storage.shape.as_ref().filter(|stored| stored.len() == shape.len());
    let (mut chunk_shape, max_shape) = match stored_shape {
        Some(stored_shape) => {
            // An axis that could not grow still cannot.
            let most = |axis: usize| match max_shape[axis] == stored_shape[axis] {
                true => shape[axis],
                false => max_shape[axis].max(shape[axis]),
            };
            (chunk_shape.clone(), (0..shape.len()).map(most).collect())
        }
        None => {
            let row_bytes = volume(shape.get(1..)?).saturating_mul(element_bytes);
            ([&[CHUNK_BYTES / row_bytes.max(1)], &shape[1..]].concat(), shape.to_vec())
        }
    };
    // HDF5 wants no chunk longer than its axis can become.
    for (len, &most) in chunk_shape.iter_mut().zip(&max_shape) {
        *len = most.min(*len).max(1);
    }
    let (pipeline, replaced) = Pipeline::like(pipeline, element_bytes);
    Some((Chunking { chunk_shape, max_shape, element_bytes, pipeline }, replaced))
}
