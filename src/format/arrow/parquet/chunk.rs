//! One column of one row group: finds the pages that hold some rows, and picks those rows.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use parquet::basic::CompressionCodec;
use parquet::file::metadata::ColumnChunkMetaData;

use super::super::codec::Codec;
use super::super::{block_size, count, damaged};
use super::File;
use super::header::{Header, Kind};
use super::page::{Page, Stored, tally};
use super::picked::Picked;
use crate::array::{Runs, append_run};
use crate::source::task;
use crate::{Result, limits};

/// A header is tried in these sizes: its statistics may hold whole values.
const HEADER_BYTES: [u64; 3] = [256, 32 << 10, 16 << 20];
/// A slow source fetches up to this much in one piece, rather than one header after another.
const AHEAD_BYTES: u64 = 8 << 20;
/// What one step decodes only to count rows.
const COUNTED_BYTES: u64 = 32 << 20;

/// The chosen rows of one leaf column, as Parquet stores them.
#[derive(Default)]
pub struct Leaf {
    pub repetition: Vec<u8>,
    pub definition: Vec<u8>,
    pub values: Picked,
    /// The first dictionary that was met, which has a categorical's order.
    pub dictionary: Option<Rc<Page>>,
}

/// The pages of a chunk that have been found so far. Each header tells where the next is.
#[derive(Default)]
pub struct Found {
    dictionary: Option<Place>,
    pages: Vec<Place>,
    /// How far into the chunk they reach, and the rows that start in them.
    bytes: u64,
    rows: u64,
}

#[derive(Clone)]
struct Place {
    header: Header,
    body: u64,
    /// The rows that start in it.
    rows: Range<u64>,
    /// Whether it starts with the rest of an earlier row.
    continues: bool,
}

impl Place {
    fn span(&self) -> Range<u64> {
        self.body..self.body + self.header.stored
    }
}

pub struct Chunk<'a> {
    file: &'a File,
    stored: &'a ColumnChunkMetaData,
    found: &'a RefCell<Found>,
    span: Range<u64>,
    rows: u64,
    codec: Option<Codec>,
}

impl<'a> Chunk<'a> {
    pub fn new(
        file: &'a File,
        group: usize,
        leaf: usize,
        found: &'a RefCell<Found>,
    ) -> Result<Chunk<'a>> {
        let stored = file.metadata.row_group(group).columns().get(leaf);
        let stored = stored.ok_or_else(|| damaged("a row group lacks a column"))?;
        ensure!(
            stored.file_path().is_none_or(str::is_empty),
            Unsupported,
            "This file only describes a dataset whose values are in other files. Open one of those."
        );
        let codec = match stored.compression_codec() {
            CompressionCodec::UNCOMPRESSED => None,
            CompressionCodec::SNAPPY => Some(Codec::Snappy),
            CompressionCodec::GZIP => Some(Codec::Gzip),
            CompressionCodec::ZSTD => Some(Codec::Zstd),
            CompressionCodec::LZ4_RAW => Some(Codec::Lz4Block),
            CompressionCodec::LZ4 => Some(Codec::Lz4Hadoop),
            other => bail!(
                Unsupported,
                "This column is compressed with {other:?}, which deckle lacks. Write it with snappy, zstd, gzip or lz4."
            ),
        };
        // Some writers give 0 for a page that is not there.
        let firsts = stored.dictionary_page_offset().into_iter().chain([stored.data_page_offset()]);
        let start = count(firsts.filter(|&offset| offset != 0).min().unwrap_or(0))?;
        let span = start..start + count(stored.compressed_size())?;
        file.source.slice(start, span.end - start)?;
        Ok(Chunk {
            file,
            stored,
            found,
            span,
            rows: file.starts[group + 1] - file.starts[group],
            codec,
        })
    }

    fn is_list(&self) -> bool {
        self.stored.column_descr().max_rep_level() > 0
    }

    /// Whether all pages that hold the rows before `end` are known.
    fn knows(&self, found: &Found, end: u64) -> bool {
        let may_go_on =
            self.is_list() && found.pages.last().is_some_and(|page| page.header.rows.is_none());
        found.rows > end
            || found.rows == end && (!may_go_on || self.span.start + found.bytes >= self.span.end)
    }

    /// The bytes in which the pages for the rows before `end` probably lie, if they are few.
    pub fn ahead(&self, end: u64) -> Option<Range<u64>> {
        let found = self.found.borrow();
        let from = self.span.start + found.bytes;
        let data = from.max(self.stored.data_page_offset() as u64).min(self.span.end);
        let share = end.checked_sub(found.rows)? as f64
            / self.rows.saturating_sub(found.rows).max(1) as f64;
        let to = data + ((self.span.end - data) as f64 * share) as u64;
        (!self.knows(&found, end) && from < to && to - from <= AHEAD_BYTES).then_some(from..to)
    }

    /// Finds the pages of the rows before `end`. What is found stays so if the step is repeated.
    pub fn find(&self, end: u64) -> Result<()> {
        let (mut found, mut counted) = (self.found.borrow_mut(), 0);
        while !self.knows(&found, end) {
            if counted > COUNTED_BYTES {
                return Err(task::pause());
            }
            let offset = self.span.start + found.bytes;
            let header = self.header(offset)?;
            let mut place = Place {
                body: offset + header.len,
                header,
                rows: found.rows..found.rows,
                continues: false,
            };
            let (header, next) = (&place.header, place.span().end);
            if next > self.span.end
                || header.kind != Kind::Dictionary
                    && header.values > count(self.stored.num_values())?
            {
                return Err(damaged("a page is larger than its column"));
            }
            match (header.kind, header.rows) {
                (Kind::Dictionary, _) => found.dictionary = Some(place),
                _ if header.values == 0 => {}
                (_, rows) => {
                    place.rows.end += match rows {
                        _ if !self.is_list() => header.values,
                        Some(rows) => rows,
                        None => {
                            let page = self.page(&place)?;
                            counted += header.size;
                            place.continues = page.repetition[0] != 0;
                            tally(&page.repetition, 0) as u64
                        }
                    };
                    if place.rows.end > self.rows || place.continues && found.rows == 0 {
                        return Err(damaged("a column has more rows than its row group"));
                    }
                    found.rows = place.rows.end;
                    found.pages.push(place);
                }
            }
            found.bytes = next - self.span.start;
        }
        Ok(())
    }

    fn header(&self, offset: u64) -> Result<Header> {
        let mut header = Err(damaged("a column ends before its rows do"));
        let left = self.span.end - offset;
        for len in HEADER_BYTES.into_iter().filter(|_| left > 0) {
            header = Header::parse(&self.file.source.read(offset, len.min(left))?);
            if header.is_ok() || len >= left {
                break;
            }
        }
        header
    }

    /// The pages that hold any of `rows`, all of which have been found.
    fn places(&self, rows: &Runs) -> Vec<Place> {
        let found = self.found.borrow();
        let holds_some = |place: &&Place| {
            let first = place.rows.start - u64::from(place.continues);
            let next = rows.ranges().partition_point(|run| run.end <= first);
            rows.ranges().get(next).is_some_and(|run| run.start < place.rows.end)
        };
        found.pages.iter().filter(holds_some).cloned().collect()
    }

    /// The bytes that picking `rows` has yet to read.
    pub fn unread(&self, rows: &Runs) -> Vec<Range<u64>> {
        let places = self.places(rows);
        let needs_dictionary = places.iter().any(|place| place.header.is_indexed());
        let dictionary = self.found.borrow().dictionary.clone().filter(|_| needs_dictionary);
        let is_unread =
            |place: &Place| self.file.pages.borrow_mut().get(&self.key(place)).is_none();
        dictionary.into_iter().chain(places).filter(is_unread).map(|place| place.span()).collect()
    }

    /// A damaged file may give two columns the same bytes.
    fn key(&self, place: &Place) -> (u64, *const Found) {
        (place.body, self.found.as_ptr())
    }

    fn page(&self, place: &Place) -> Result<Rc<Page>> {
        if let Some(page) = self.file.pages.borrow_mut().get(&self.key(place)) {
            return Ok(page);
        }
        block_size(place.header.stored, 1)?;
        let stored = self.file.source.read(place.body, place.header.stored)?;
        let page = Page::decode(&place.header, stored, self.codec, self.stored.column_descr())?;
        let bytes = page.memory();
        Ok(self.file.pages.borrow_mut().insert(self.key(place), page, bytes))
    }

    /// Appends `rows`, whose pages have been found.
    pub fn pick(&self, rows: &Runs, into: &mut Leaf) -> Result<()> {
        let deepest = self.stored.column_descr().max_def_level() as u8;
        let mut dictionary = None;
        for place in self.places(rows) {
            let page = self.page(&place)?;
            if let (Stored::Indices(_), None) = (&page.stored, &dictionary) {
                let place = self.found.borrow().dictionary.clone();
                dictionary = place.map(|place| self.page(&place)).transpose()?;
                into.dictionary = into.dictionary.take().or(dictionary.clone());
            }
            // Where each row starts among the page's levels, and then where the last one ends.
            let first = place.rows.start - u64::from(place.continues);
            let mut starts = vec![0; usize::from(place.continues)];
            if self.is_list() {
                starts.extend(
                    memchr::memchr_iter(0, &page.repetition).chain([page.repetition.len()]),
                );
                if starts[0] != 0 || starts.len() as u64 != place.rows.end - first + 1 {
                    return Err(damaged("a page does not have the rows that it claims"));
                }
            }
            let level_of = |row: u64| {
                starts.get((row - first) as usize).copied().unwrap_or((row - first) as usize)
            };
            let is_full = page.stored.count() as u64 == place.header.values;
            let (mut level, mut value) = (0, 0);
            let mut value_at = |next: usize| {
                value += if is_full {
                    next - level
                } else {
                    tally(&page.definition[level..next], deepest)
                };
                level = next;
                value
            };
            let runs = &rows.ranges()[rows.ranges().partition_point(|run| run.end <= first)..];
            for run in runs.iter().take_while(|run| run.start < place.rows.end) {
                let levels = level_of(run.start.max(first))..level_of(run.end.min(place.rows.end));
                let pairs = [
                    (&mut into.repetition, &page.repetition),
                    (&mut into.definition, &page.definition),
                ];
                for (into, own) in pairs.into_iter().filter(|(_, own)| levels.end <= own.len()) {
                    append_run(into, own, levels.clone());
                }
                let positions = value_at(levels.start)..value_at(levels.end);
                into.values.extend(
                    &page.stored,
                    positions,
                    dictionary.as_ref().map(|page| &page.stored),
                )?;
            }
            limits::allocation(into.definition.len() as u64, 4)?;
        }
        Ok(())
    }
}
