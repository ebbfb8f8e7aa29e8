//! Values in memory, and the chunks and shards that are made of them.

use deckle_kernels::permute;

use crate::array::{Object, Strings, Values, volume};
use crate::format::chunked::{chunk_start, cut};
use crate::format::python::put_elements;
use crate::format::zarr::element::Element;
use crate::format::zarr::metadata::Metadata;
use crate::format::zarr::pipeline::{Pipeline, numbered};
use crate::format::zarr::shard::{ENTRY_BYTES, Sharding};
use crate::source::pace::Pace;
use crate::source::task::Pending;
use crate::{Result, limits};

/// Part of an array, which starts where a file does.
pub struct Tile {
    pub shape: Vec<u64>,
    /// As they are stored, or else positions among the strings.
    elements: Vec<u8>,
    /// With the fill value last.
    strings: Option<Strings>,
    fill: Vec<u8>,
    /// Whether a chunk of nothing but the fill value may be left out.
    has_fill: bool,
}

impl Tile {
    pub fn new(values: Values, metadata: &Metadata) -> Result<Tile> {
        let mut shape: Vec<u64> = values.shape().into_iter().map(|len| len as u64).collect();
        shape.extend(shape.is_empty().then_some(1));
        let has_fill = metadata.document.get("fill_value").is_some_and(|own| *own != Object::None);
        if let Element::Fixed(packed) = &metadata.element {
            let mut elements = Vec::new();
            put_elements(&values, packed, &mut elements)?;
            let fill = metadata.fill.clone();
            return Ok(Tile { shape, elements, strings: None, fill, has_fill });
        }
        let dense = values.into_dense()?;
        let Some(mut strings) = dense.strings().filter(|_| dense.valid().is_none()).cloned() else {
            bail!(Unsupported, "Zarr cannot hold missing strings. Filter them out first.")
        };
        let (elements, fill) = (numbered(strings.count()), word(strings.count()).to_vec());
        strings.push(&metadata.fill);
        Ok(Tile { shape, elements, strings: Some(strings), fill, has_fill })
    }

    /// The chunk or shard from `start` on as it is stored, unless there is no need to store it.
    pub fn encode<'a>(
        &'a self,
        pipeline: &'a Pipeline,
        start: &'a [u64],
        pace: &'a mut Pace,
    ) -> Pending<'a, Option<Vec<u8>>> {
        Box::pin(async move {
            let bytes = match &pipeline.sharding {
                _ if start.iter().zip(&self.shape).any(|(start, len)| start >= len) => None,
                Some(sharding) => self.shard(sharding, &pipeline.shape, start, pace).await?,
                None => self.chunk(pipeline, start)?,
            };
            pace.after(bytes.as_ref().map_or(1, |bytes| bytes.len() / 16)).await;
            bytes.map(|bytes| staged(pipeline, bytes)).transpose()
        })
    }

    fn chunk(&self, pipeline: &Pipeline, start: &[u64]) -> Result<Option<Vec<u8>>> {
        let blank = self.fill.repeat(volume(&pipeline.shape) as usize);
        let mut chunk = blank.clone();
        if !chunk.is_empty() {
            cut(&self.elements, &self.shape, start, &pipeline.shape, &mut chunk);
        }
        if self.has_fill && chunk == blank {
            return Ok(None);
        }
        let chunk = transposed(pipeline, chunk, self.fill.len());
        let Some(strings) = &self.strings else { return Ok(Some(chunk)) };
        let mut bytes = word(chunk.len() / 4).to_vec();
        for position in chunk.as_chunks().0 {
            let string = strings.get(u32::from_le_bytes(*position) as usize);
            limits::allocation((bytes.len() + string.len()) as u64, 1)?;
            bytes.extend_from_slice(&word(string.len()));
            bytes.extend_from_slice(string);
        }
        Ok(Some(bytes))
    }

    async fn shard(
        &self,
        sharding: &Sharding,
        shape: &[u64],
        start: &[u64],
        pace: &mut Pace,
    ) -> Result<Option<Vec<u8>>> {
        let first = if sharding.is_index_first { sharding.index_bytes() } else { 0 };
        let mut entries = vec![u8::MAX; volume(&sharding.along) as usize * ENTRY_BYTES];
        let mut chunks = Vec::new();
        for (number, entry) in (0..).zip(entries.chunks_exact_mut(ENTRY_BYTES)) {
            let mut own = chunk_start(shape, &sharding.inner.shape, number);
            own.iter_mut().zip(start).for_each(|(own, start)| *own += start);
            if let Some(chunk) = self.encode(&sharding.inner, &own, pace).await? {
                let place = [first + chunks.len() as u64, chunk.len() as u64];
                limits::allocation(place[0] + place[1], 1)?;
                entry.copy_from_slice(place.map(u64::to_le_bytes).as_flattened());
                chunks.extend_from_slice(&chunk);
            }
        }
        if chunks.is_empty() {
            return Ok(None);
        }
        sharding.swap_index(&mut entries);
        let index = staged(&sharding.index, transposed(&sharding.index, entries, 8))?;
        Ok(Some(if sharding.is_index_first { [index, chunks] } else { [chunks, index] }.concat()))
    }
}

fn transposed(pipeline: &Pipeline, elements: Vec<u8>, size: usize) -> Vec<u8> {
    let Some(order) = &pipeline.order else { return elements };
    permute(&elements, size, &pipeline.shape, order)
}

fn staged(pipeline: &Pipeline, bytes: Vec<u8>) -> Result<Vec<u8>> {
    pipeline.stages.iter().try_fold(bytes, |bytes, stage| stage.encode(bytes))
}

fn word(number: usize) -> [u8; 4] {
    (number as u32).to_le_bytes()
}
