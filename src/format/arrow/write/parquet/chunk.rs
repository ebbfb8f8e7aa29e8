//! The pages of one leaf in one row group. They wait in memory, since the dictionary has to come
//! first and is complete last.

use std::collections::VecDeque;
use std::mem::take;

use arrow_schema::DataType;
use parquet::basic::{CompressionCodec, Encoding, PageType};
use parquet::schema::types::ColumnDescriptor;

use super::levels::{Leaf, Levels};
use super::page::{Page, PageDraft, append_levels};
use super::physical::Physical;
use super::statistics::Statistics;
use super::thrift::{List, Struct};
use super::values::PageValues;
use crate::Result;
use crate::format::arrow::codec::Codec;
use crate::format::arrow::write::refusal::refused;
use crate::source::errands::Line;
use crate::source::task::step;

/// A page ends with the batch of rows in which it reaches one of these.
const PAGE_BYTES: usize = 1 << 20;
const PAGE_ROWS: usize = 20_000;
/// So many codes take about as much as a page of plain values.
const PAGE_SLOTS: usize = 1 << 19;

/// A codec, and Parquet's name for it.
pub type Compression = (Option<Codec>, CompressionCodec);

pub struct Chunk<'a> {
    column: &'a ColumnDescriptor,
    compression: Compression,
    statistics: Statistics,
    dictionary: Option<Page>,
    /// Each data page, with the number of its rows.
    pages: Vec<(Page, usize)>,
    /// The pages that `line` is compressing, each with the number of its rows.
    drafts: VecDeque<(PageDraft, usize)>,
    line: Line,
    slots: u64,
    open_page: OpenPage,
    values: PageValues,
}

#[derive(Default)]
struct OpenPage {
    rows: usize,
    values: usize,
    levels: Levels,
}

impl<'a> Chunk<'a> {
    pub fn new(
        column: &'a ColumnDescriptor,
        data_type: &DataType,
        compression: Compression,
    ) -> Result<Chunk<'a>> {
        if column.max_def_level() > u8::MAX.into() {
            return Err(refused("a column is nested too deeply"));
        }
        let physical = Physical::new(column, data_type);
        Ok(Chunk {
            column,
            compression,
            statistics: Statistics::new(physical),
            dictionary: None,
            pages: Vec::new(),
            drafts: VecDeque::new(),
            line: Line::default(),
            slots: 0,
            open_page: OpenPage::default(),
            values: PageValues::new(physical),
        })
    }

    /// Keeps all the leaf's categories, and not only those in use.
    pub fn list_categories(&mut self, leaf: &Leaf) {
        self.values.list_categories(leaf);
    }

    /// Appends all the `rows` of a leaf, `batch_rows` at a time.
    pub async fn append(&mut self, leaf: &Leaf<'_>, rows: usize, batch_rows: usize) -> Result<()> {
        let mut start = 0;
        while start < rows {
            let page = &mut self.open_page;
            let end = rows.min(start + batch_rows.min(PAGE_ROWS - page.rows));
            let positions = page.levels.append(leaf, start..end)?;
            self.values.append(leaf, positions);
            page.values += positions.len();
            page.rows += end - start;
            start = end;
            let is_long = page.rows == PAGE_ROWS || page.levels.definitions.len() >= PAGE_SLOTS;
            if is_long || self.values.is_full(PAGE_BYTES) {
                self.end_page().await?;
            }
        }
        Ok(())
    }

    /// Ends the last page and the dictionary.
    pub async fn close(&mut self) -> Result<()> {
        if self.open_page.rows > 0 {
            self.end_page().await?;
        }
        let encodings = self.pages.iter().map(|(page, _)| page.encoding);
        let mut encodings = encodings.chain(self.drafts.iter().map(|(draft, _)| draft.encoding));
        if encodings.any(|encoding| encoding == Encoding::RLE_DICTIONARY) {
            let (count, body) = (self.values.dictionary.count(), self.values.dictionary.plain());
            let (kind, encoding) = (PageType::DICTIONARY_PAGE, Encoding::PLAIN);
            self.compress(PageDraft { kind, encoding, count, len: body.len() }, 0, body.to_vec())
                .await?;
        }
        self.line.settle().await?;
        self.take_compressed()
    }

    async fn compress(&mut self, draft: PageDraft, rows: usize, body: Vec<u8>) -> Result<()> {
        self.drafts.push_back((draft, rows));
        match self.compression.0 {
            Some(codec) if codec.is_slow() => self.line.push(codec.compressing(), body),
            Some(codec) => self.line.push_done(codec.compressing().run(&body)?),
            None => self.line.push_done(body),
        }
        self.take_compressed()?;
        step(|| Ok(())).await
    }

    fn take_compressed(&mut self) -> Result<()> {
        while let Some(stored) = self.line.ready() {
            let (draft, rows) = self.drafts.pop_front().expect("each body has its draft");
            match draft.finish(&stored?)? {
                page if page.kind == PageType::DICTIONARY_PAGE => self.dictionary = Some(page),
                page => self.pages.push((page, rows)),
            }
        }
        Ok(())
    }

    async fn end_page(&mut self) -> Result<()> {
        let OpenPage { rows, values, levels } = take(&mut self.open_page);
        let (slots, mut body) = (levels.definitions.len(), Vec::new());
        append_levels(&levels.repetitions, self.column.max_rep_level(), &mut body);
        append_levels(&levels.definitions, self.column.max_def_level(), &mut body);
        drop(levels);
        let encoding =
            if self.values.is_coded { Encoding::RLE_DICTIONARY } else { Encoding::PLAIN };
        self.values.end_page(slots - values, &mut body, &mut self.statistics);
        self.slots += slots as u64;
        let draft =
            PageDraft { kind: PageType::DATA_PAGE, encoding, count: slots, len: body.len() };
        self.compress(draft, rows, body).await
    }

    pub fn into_pages(self) -> impl Iterator<Item = Page> {
        self.dictionary.into_iter().chain(self.pages.into_iter().map(|(page, _)| page))
    }

    /// What the footer says of the chunk if it is written at `start`.
    pub fn metadata(&self, start: u64) -> Struct {
        let data_pages = self.pages.iter().map(|(page, _)| page);
        let pages: Vec<&Page> = self.dictionary.iter().chain(data_pages).collect();
        let (mut encodings, mut page_counts) = (List::default(), List::default());
        encodings.int(Encoding::RLE as i32);
        for encoding in [Encoding::PLAIN, Encoding::RLE_DICTIONARY] {
            if pages.iter().any(|page| page.encoding == encoding) {
                encodings.int(encoding as i32);
            }
        }
        for alike in pages.chunk_by(|a, b| a.kind == b.kind && a.encoding == b.encoding) {
            let mut count = Struct::default();
            count.int(1, alike[0].kind as i32).int(2, alike[0].encoding as i32);
            page_counts.nested(count.int(3, alike.len() as i32));
        }
        let mut path = List::default();
        self.column.path().parts().iter().for_each(|name| path.binary(name.as_bytes()));

        let mut metadata = Struct::default();
        metadata.int(1, self.column.physical_type() as i32).list(2, &encodings).list(3, &path);
        metadata.int(4, self.compression.1 as i32).long(5, self.slots);
        metadata.long(6, pages.iter().map(|page| page.size).sum());
        metadata.long(7, pages.iter().map(|page| page.bytes.len() as u64).sum());
        metadata.long(9, self.first_data_page(start));
        if self.dictionary.is_some() {
            metadata.long(11, start);
        }
        metadata.nested(12, &self.statistics.of_chunk()).list(13, &page_counts);
        metadata
    }

    /// The bounds of each page, if all have them.
    pub fn column_index(&self) -> Option<Vec<u8>> {
        self.statistics.column_index()
    }

    /// The place and the first row of each page, if the chunk is written at `start`.
    pub fn offset_index(&self, start: u64) -> Vec<u8> {
        let (mut locations, mut offset, mut row) =
            (List::default(), self.first_data_page(start), 0);
        for (page, rows) in &self.pages {
            let len = page.bytes.len();
            locations.nested(Struct::default().long(1, offset).int(2, len as i32).long(3, row));
            offset += len as u64;
            row += *rows as u64;
        }
        Struct::default().list(1, &locations).finish()
    }

    fn first_data_page(&self, start: u64) -> u64 {
        start + self.dictionary.as_ref().map_or(0, |page| page.bytes.len() as u64)
    }
}
