//! Chosen values, copied out of their pages and dictionaries.

use std::ops::Range;
use std::rc::Rc;

use deckle_kernels::bytes::{append_run, append_spans, pick_spans, weigh_spans};
use deckle_kernels::parquet::plain;
use deckle_kernels::sparse::first_beyond;

use super::page::{Page, PageValues};
use crate::array::Offsets;
use crate::format::arrow::damage::damaged;
use crate::{Result, limits};

/// Values are looked up about this many bytes at a time, so that few are ever held twice.
const TILE_BYTES: usize = 64 << 10;

/// Adds up the bytes that picking takes, so that it can stop before they pass a limit.
pub struct Scale {
    pub weight: u64,
    limit: Option<u64>,
}

impl Scale {
    pub fn new(limit: Option<u64>) -> Scale {
        Scale { weight: 0, limit }
    }

    /// Whether the limit was passed, so that what was picked is incomplete.
    pub fn is_over(&self) -> bool {
        self.limit.is_some_and(|limit| self.weight > limit)
    }
}

/// The chosen rows of one leaf column, as Parquet stores them.
#[derive(Default)]
pub struct PickedLeaf {
    pub repetition: Vec<u8>,
    pub definition: Vec<u8>,
    pub values: PickedValues,
    /// For a categorical, the dictionary of each row group that was read.
    pub dictionaries: Vec<Rc<Page>>,
}

impl PickedLeaf {
    /// Appends some of a page's slots, unless they are too much for the scale.
    pub fn extend(
        &mut self,
        page: &Page,
        slots: Range<usize>,
        dictionary: Option<&Page>,
        scale: &mut Scale,
    ) -> Result<()> {
        if let Some(limit) = scale.limit {
            scale.weight += page.weigh(slots.clone(), dictionary, limit)?;
        }
        if scale.is_over() {
            return Ok(());
        }
        let Page { levels, values } = page;
        limits::allocation((self.definition.len() + slots.len()) as u64, 4)?;
        if let Some(repetition) = &levels.repetition {
            repetition.copy(slots.clone(), &mut self.repetition)?;
        }
        if let Some(definition) = &levels.definition {
            definition.copy(slots.clone(), &mut self.definition)?;
        }
        self.values.extend(values, levels.values_in(slots)?, dictionary.map(|page| &page.values))
    }
}

/// Values that have been picked from pages, end to end.
#[derive(Default)]
pub struct PickedValues {
    pub bytes: Vec<u8>,
    /// Only for values whose size varies.
    pub offsets: Offsets,
    pub count: usize,
}

impl PickedValues {
    /// Appends some of a page's values, which must be there.
    pub fn extend(
        &mut self,
        values: &PageValues,
        positions: Range<usize>,
        dictionary: Option<&PageValues>,
    ) -> Result<()> {
        self.count += positions.len();
        match values {
            PageValues::Fixed { bytes, start, size, .. } => {
                let run = start + positions.start * size..start + positions.end * size;
                append_run(&mut self.bytes, bytes, run);
            }
            PageValues::Strings { bytes, spans } => self.strings(bytes, &spans[positions]),
            PageValues::Prefixed(strings) => {
                strings.lens(positions.clone()).for_each(|len| self.offsets.push(len));
                limits::allocation(self.offsets.items(), 1)?;
                strings.spell(positions, &mut self.bytes);
            }
            PageValues::Indices(indices) => {
                if let Some(&PageValues::Fixed { size, .. }) = dictionary {
                    self.bytes.reserve(limits::allocation(positions.len() as u64, size as u64)?);
                }
                indices.slices(positions, &mut |indices| self.look_up(indices, dictionary))?
            }
        }
        limits::allocation(self.bytes.len() as u64 + 8 * self.offsets.groups() as u64, 1).map(drop)
    }

    fn look_up(&mut self, indices: &[u32], dictionary: Option<&PageValues>) -> Result<()> {
        let stray = || damaged("an index is past the end of its dictionary");
        match dictionary.ok_or_else(stray)? {
            &PageValues::Fixed { ref bytes, start, size, count } => {
                limits::allocation(indices.len() as u64, size as u64)?;
                if first_beyond(indices, count).is_some() {
                    return Err(stray());
                }
                for tile in indices.chunks(TILE_BYTES.div_ceil(size.max(1))) {
                    self.bytes.append(&mut plain::pick(&bytes[start..], size, tile));
                }
                Ok(())
            }
            PageValues::Strings { bytes, spans } => {
                if first_beyond(indices, spans.len()).is_some() {
                    return Err(stray());
                }
                limits::allocation(self.bytes.len() as u64 + weigh_spans(spans, indices), 1)?;
                self.strings(bytes, &pick_spans(spans, indices));
                Ok(())
            }
            PageValues::Prefixed(_) | PageValues::Indices(_) => Err(stray()),
        }
    }

    fn strings(&mut self, bytes: &[u8], spans: &[Range<u32>]) {
        append_spans(bytes, spans, &mut self.bytes, self.offsets.pointers_mut());
    }
}
