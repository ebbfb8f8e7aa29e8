//! One column of one row group: finds the pages that hold some rows, and picks those rows.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use parquet::schema::types::ColumnDescriptor;

use super::directory::ChunkEntry;
use super::file::{FoundPages, ParquetFile, Place};
use super::page::{Page, PageValues};
use super::page_header::{PageHeader, PageKind};
use super::picked::{PickedLeaf, Scale};
use crate::Result;
use crate::array::Runs;
use crate::budget::Share;
use crate::format::arrow::codec::Codec;
use crate::format::arrow::damage::{block_size, damaged};
use crate::source::errands::{self, Errand};
use crate::source::task;

/// A header is tried in these sizes: its statistics may hold whole values.
const HEADER_BYTES: [u64; 3] = [256, 32 << 10, 16 << 20];
/// A slow source fetches up to this many blocks in one piece, rather than header after header.
const AHEAD_BLOCKS: u64 = 2;
/// How many blocks one step decodes only to count rows.
const COUNTED_BLOCKS: u64 = 4;
/// Up to this many runs of a page are picked one by one.
const FEW_RUNS: usize = if cfg!(test) { 1 } else { 8 };

pub struct Chunk<'a> {
    file: &'a ParquetFile,
    /// Its position among all of the file's.
    number: usize,
    entry: &'a ChunkEntry,
    descriptor: &'a ColumnDescriptor,
    is_categorical: bool,
    found: &'a RefCell<FoundPages>,
    span: Range<u64>,
    rows: u64,
    codec: Option<Codec>,
}

impl<'a> Chunk<'a> {
    pub fn new(file: &'a ParquetFile, group: usize, leaf: usize) -> Result<Chunk<'a>> {
        let entry = &file.directory.groups[group].chunks[leaf];
        let (codec, span) = (entry.codec()?, entry.span());
        file.source.slice(span.start, entry.compressed_size)?;
        let number = group * file.is_categorical.len() + leaf;
        Ok(Chunk {
            file,
            number,
            entry,
            descriptor: &file.directory.schema.columns()[leaf],
            is_categorical: file.is_categorical[leaf],
            found: &file.found[number],
            span,
            rows: file.starts[group + 1] - file.starts[group],
            codec,
        })
    }

    fn is_list(&self) -> bool {
        self.descriptor.max_rep_level() > 0
    }

    /// Whether all pages that hold the rows before `end` are known.
    fn knows(&self, found: &FoundPages, end: u64) -> bool {
        let may_go_on =
            self.is_list() && found.places.last().is_some_and(|page| page.header.rows.is_none());
        let is_whole =
            found.slots >= self.entry.slots || self.span.start + found.bytes == self.span.end;
        found.rows > end || found.rows == end && (!may_go_on || is_whole)
    }

    /// The bytes in which the pages for the rows before `end` probably lie, if they are few.
    pub fn ahead(&self, end: u64) -> Option<Range<u64>> {
        let found = self.found.borrow();
        let from = self.span.start + found.bytes;
        let data = from.max(self.entry.data_offset).min(self.span.end);
        let share = end.checked_sub(found.rows)? as f64
            / self.rows.saturating_sub(found.rows).max(1) as f64;
        let to = data + ((self.span.end - data) as f64 * share) as u64;
        (!self.knows(&found, end) && from < to && to - from <= AHEAD_BLOCKS * Share::Block.bytes())
            .then_some(from..to)
    }

    /// Finds the pages of the rows before `end`. What is found stays so if the step is repeated.
    pub fn find(&self, end: u64) -> Result<()> {
        let (mut found, mut counted) = (self.found.borrow_mut(), 0);
        while !self.knows(&found, end) {
            if counted > COUNTED_BLOCKS * Share::Block.bytes() {
                return Err(task::pause());
            }
            let offset = self.span.start + found.bytes;
            let header = self.header(offset..self.furthest_end(&found))?;
            let mut place = Place {
                body: offset + header.len,
                header,
                rows: found.rows..found.rows,
                continues: false,
                items_within: None,
            };
            let (header, next) = (&place.header, place.span().end);
            if next > self.furthest_end(&found)
                || header.kind != PageKind::Dictionary && header.slots > self.entry.slots
            {
                return Err(damaged("a page is larger than its column"));
            }
            match (header.kind, header.rows) {
                (PageKind::Dictionary, _) => found.dictionary = Some(place),
                _ if header.slots == 0 => {}
                (_, rows) => {
                    place.rows.end += match rows {
                        _ if !self.is_list() => header.slots,
                        Some(rows) => rows,
                        None => {
                            let levels = &self.decoded(&place)?.levels;
                            counted += header.size.max(header.slots);
                            place.continues = levels.continues;
                            let started = levels.rows() - usize::from(levels.continues);
                            if started == 0 {
                                place.items_within =
                                    Some(levels.items_before(levels.slots)? as u64);
                            }
                            started as u64
                        }
                    };
                    if place.rows.end > self.rows || place.continues && found.rows == 0 {
                        return Err(damaged("a column has more rows than its row group"));
                    }
                    found.rows = place.rows.end;
                    found.slots += header.slots;
                    if found.places.is_empty() {
                        // Most chunks of a wide table have no other page.
                        found.places.reserve_exact(1);
                    }
                    found.places.push(place);
                }
            }
            found.bytes = next - self.span.start;
        }
        Ok(())
    }

    /// Before version 1.2.9, parquet-mr left the dictionary's header out of a chunk's size.
    fn furthest_end(&self, found: &FoundPages) -> u64 {
        let uncounted = found.dictionary.as_ref().map_or(0, |page| page.header.len);
        (self.span.end + uncounted).min(self.file.source.size())
    }

    fn header(&self, within: Range<u64>) -> Result<PageHeader> {
        let mut header = Err(damaged("a column ends before its rows do"));
        let left = within.end.saturating_sub(within.start);
        for len in HEADER_BYTES.into_iter().filter(|_| left > 0) {
            header = PageHeader::parse(&self.file.source.read(within.start, len.min(left))?);
            if header.is_ok() || len >= left {
                break;
            }
        }
        header
    }

    /// The pages that hold any of `rows`, all of which have been found.
    pub fn places(&self, rows: &Runs) -> Vec<Place> {
        let (found, runs) = (self.found.borrow(), rows.ranges());
        let Some((first, last)) = runs.first().zip(runs.last()) else { return Vec::new() };
        let passed = found.places.partition_point(|place| place.rows.end <= first.start);
        let near = found.places[passed..].iter().take_while(|place| place.first_row() < last.end);
        near.filter(|place| place.own_runs(rows).next().is_some()).cloned().collect()
    }

    /// The bytes of these pages that are not decoded yet.
    pub fn unread(&self, places: impl Iterator<Item = Place>) -> Vec<Range<u64>> {
        let is_unread = |place: &Place| {
            self.file.pages.get(self.key(place)).is_none() && !self.errand(place).is_posted()
        };
        places.filter(is_unread).map(|place| place.span()).collect()
    }

    /// What those of some pages come to that have a slow codec, and are not decoded yet.
    pub fn undecoded_bytes(&self, places: &[Place]) -> u64 {
        let is_due = |place: &&Place| {
            self.has_slow_codec() && self.file.pages.get(self.key(place)).is_none()
        };
        places.iter().filter(is_due).fold(0, |sum, place| sum.saturating_add(place.header.size))
    }

    /// The dictionary, if any of these pages or the column's categories need it.
    pub fn dictionary_place(&self, places: &[Place]) -> Option<Place> {
        let is_needed = self.is_categorical || places.iter().any(|place| place.header.is_indexed());
        self.found.borrow().dictionary.clone().filter(|_| is_needed)
    }

    /// A damaged file may give two columns the same bytes.
    fn key(&self, place: &Place) -> (u64, u64) {
        (self.number as u64, place.body)
    }

    pub fn errand(&self, place: &Place) -> Errand {
        let (chunk, offset) = self.key(place);
        Errand(self.file.pages.owner(), chunk, offset)
    }

    /// Takes the pages of some rows out of the cache, but for one that goes on past them.
    pub fn forget(&self, rows: &Runs) {
        let end = rows.end();
        for place in self.places(rows).iter().filter(|place| place.rows.end <= end) {
            self.file.pages.remove(self.key(place));
        }
    }

    pub fn has_slow_codec(&self) -> bool {
        self.codec.is_some_and(Codec::is_slow)
    }

    /// Makes an errand of decompressing a page, if it is compressed and there is room.
    pub fn post(&self, place: &Place) -> Result<()> {
        let PageHeader { kind, size, compressed_size, .. } = place.header;
        let plain = match kind {
            PageKind::DataV2 { is_compressed: false, .. } => compressed_size,
            PageKind::DataV2 { repetition_bytes, definition_bytes, .. } => {
                repetition_bytes + definition_bytes
            }
            _ => 0,
        };
        let Some(codec) = self.codec.filter(|_| plain < compressed_size) else { return Ok(()) };
        let bytes = size.saturating_add(compressed_size);
        if bytes <= errands::room() && !self.unread([place.clone()].into_iter()).is_empty() {
            let body = self.body(place)?;
            self.errand(place).post(codec.decompressing(size as u32, plain as u32), body, bytes);
        }
        Ok(())
    }

    fn body(&self, place: &Place) -> Result<Vec<u8>> {
        block_size(place.header.compressed_size, 1)?;
        let body = self.file.source.read(place.body, place.header.compressed_size)?;
        match place.header.checksum {
            Some(crc) if crc != zlib_rs::crc32::crc32(0, &body) => {
                Err(damaged("a page fails its checksum"))
            }
            _ => Ok(body),
        }
    }

    fn decoded(&self, place: &Place) -> Result<Rc<Page>> {
        if let Some(page) = self.file.pages.get(self.key(place)) {
            return Ok(page);
        }
        let (body, codec) = match self.errand(place).claim() {
            Some(decompressed) => (decompressed?, None),
            None => (self.body(place)?, self.codec),
        };
        let page = Page::decode(&place.header, body, codec, self.descriptor)?;
        let bytes = page.memory();
        Ok(self.file.pages.insert(self.key(place), page, bytes))
    }

    /// A page of values.
    pub fn page(&self, place: &Place) -> Result<Rc<Page>> {
        let page = self.decoded(place)?;
        let claimed = (place.continues, place.rows.end - place.first_row());
        if (page.levels.continues, page.levels.rows() as u64) != claimed {
            return Err(damaged("a page does not have the rows that it claims"));
        }
        Ok(page)
    }

    fn dictionary(&self, places: &[Place]) -> Result<Option<Rc<Page>>> {
        let place = self.dictionary_place(places);
        place.map(|place| self.decoded(&place)).transpose()
    }

    /// Appends `rows`, whose pages have been found.
    pub fn pick(&self, rows: &Runs, into: &mut PickedLeaf, scale: &mut Scale) -> Result<()> {
        let places = self.places(rows);
        let dictionary = self.dictionary(&places)?;
        into.dictionaries.extend(dictionary.clone().filter(|_| self.is_categorical));
        for place in places {
            if scale.is_over() {
                break;
            }
            let page = self.page(&place)?;
            if place.own_runs(rows).nth(FEW_RUNS).is_some()
                && let Some(choice) = page.choice(&mut place.own_runs(rows))
            {
                let is_indexed = matches!(page.values, PageValues::Indices(_));
                let entries = if is_indexed { dictionary.as_deref() } else { Some(&*page) };
                into.extend(&choice, 0..choice.levels.slots, entries, scale)?;
                continue;
            }
            for run in place.own_runs(rows) {
                into.extend(&page, page.levels.slots_of(run), dictionary.as_deref(), scale)?;
            }
        }
        Ok(())
    }

    /// Appends some of the items of one row, whose pages have been found.
    pub fn pick_items(
        &self,
        row: u64,
        items: &Runs,
        into: &mut PickedLeaf,
        scale: &mut Scale,
    ) -> Result<()> {
        let places = self.places(&(row..row + 1).into());
        let dictionary = self.dictionary(&places)?;
        into.dictionaries.extend(dictionary.clone().filter(|_| self.is_categorical));
        // The row's items that start in earlier pages. The last of them may go on in this one.
        let mut passed = 0;
        for place in places {
            if scale.is_over() {
                break;
            }
            let runs = &items.ranges()[items.ranges().partition_point(|run| run.end < passed)..];
            let Some(next) = runs.first() else { break };
            if let Some(within) = place.items_within.filter(|within| passed + within <= next.start)
            {
                passed += within;
                continue;
            }
            let (page, own) = (self.page(&place)?, (row - place.first_row()) as usize);
            let (levels, slots) = (&page.levels, page.levels.slots_of(own..own + 1));
            let first = levels.items_before(slots.start)?;
            let count = (levels.items_before(slots.end)? - first) as u64;
            let slot_of = |item: u64| match item.checked_sub(passed) {
                None => Ok(slots.start),
                Some(item) if item < count => levels.start_of_item(first + item as usize),
                Some(_) => Ok(slots.end),
            };
            for run in runs.iter().take_while(|run| run.start < passed + count) {
                into.extend(
                    &page,
                    slot_of(run.start)?..slot_of(run.end)?,
                    dictionary.as_deref(),
                    scale,
                )?;
            }
            passed += count;
        }
        Ok(())
    }
}
