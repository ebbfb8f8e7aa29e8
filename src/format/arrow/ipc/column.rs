//! A column of an Arrow file or stream, as a lazy array.

use std::ops::Range;
use std::rc::Rc;

use super::batch::Position;
use super::file::IpcFile;
use super::messages::announce_short;
use super::reader::{BatchReader, sum_within};
use crate::Result;
use crate::array::{Runs, Values};
use crate::format::arrow::damage::blame_file;
use crate::format::arrow::decoder::Decoder;
use crate::format::arrow::segments::{by_segment, segment_of};
use crate::tree::{Array, Lazy};

/// A compressed buffer tells its size only when it is read, so the first weighing starts from this.
const GUESSED_RATIO: u64 = 4;

/// A read of up to this many batches asks only for the bytes that it needs.
const FEW_BATCHES: usize = 8;

#[derive(Clone)]
pub struct IpcColumn {
    file: Rc<IpcFile>,
    decoder: Rc<Decoder>,
    position: Position,
    /// Absent where the form tells it.
    row_bytes: Option<u64>,
}

impl IpcColumn {
    /// `within` reaches from the column's field to the next one.
    pub fn array(file: &Rc<IpcFile>, decoder: Decoder, within: Range<Position>) -> Array {
        let form = decoder.form.repeated(&[file.rows()]);
        let row_bytes = decoder.is_uneven.then(|| {
            let bytes = file.batches.iter().flat_map(|batch| {
                let ratio = if batch.codec.is_some() { GUESSED_RATIO } else { 1 };
                let buffers = batch.buffers(within.start, within.end).iter();
                buffers.map(move |buffer| (buffer.end - buffer.start).saturating_mul(ratio))
            });
            let average = bytes.fold(0, u64::saturating_add) / file.rows().max(1);
            average.saturating_add(form.least_row_bytes())
        });
        let (file, decoder) = (file.clone(), decoder.into());
        Array::new(form, IpcColumn { file, decoder, position: within.start, row_bytes })
    }

    fn reader(&self, number: usize) -> BatchReader<'_> {
        let (file, position) = (&self.file, self.position);
        BatchReader { file, batch: &file.batches[number], number, position }
    }

    /// The number of each batch that has any of `rows`, and its own.
    fn batches_of(&self, rows: &Runs) -> Result<Vec<(usize, Runs)>> {
        let IpcFile { source, batches, starts, .. } = &*self.file;
        let wanted = by_segment(rows, starts);
        if wanted.len() > FEW_BATCHES {
            announce_short(source, wanted.iter().map(|(number, _)| &batches[*number]))?;
        }
        Ok(wanted)
    }

    /// All are tried before any fails, so that a slow source learns of every batch's bytes at once.
    fn read_batches(
        &self,
        rows: &Runs,
        read: &dyn Fn(BatchReader, &Runs) -> Result<Values>,
    ) -> Result<Values> {
        let batches = self.batches_of(rows)?.into_iter();
        Values::joined(batches.map(|(number, rows)| read(self.reader(number), &rows)).collect())
            .map_err(blame_file)
    }
}

impl Lazy for IpcColumn {
    fn read(&self, rows: &Runs) -> Result<Values> {
        self.read_batches(rows, &|mut reader, rows| reader.values(&self.decoder, rows))
    }

    fn row_bytes(&self) -> Option<u64> {
        self.row_bytes
    }

    fn is_uneven(&self) -> bool {
        self.decoder.is_uneven
    }

    fn weigh(&self, rows: &Runs, limit: u64) -> Result<u64> {
        let batches = self.batches_of(rows)?.into_iter();
        let weigh = |(number, rows), left| self.reader(number).weigh(&self.decoder, &rows, left);
        sum_within(limit, batches, weigh).map_err(blame_file)
    }

    fn page_bytes(&self) -> u64 {
        let row_bytes =
            self.row_bytes.unwrap_or_else(|| self.decoder.form.repeated(&[1]).least_row_bytes());
        self.file.most_compressed_rows.saturating_mul(row_bytes)
    }

    fn sizes(&self) -> Option<Rc<dyn Lazy>> {
        let column = self.clone();
        let read = move |rows: &Runs| {
            column.read_batches(rows, &|mut reader, rows| {
                Ok(reader.sizes(&column.decoder, rows)?.into())
            })
        };
        self.decoder.is_ragged().then(|| Rc::new(read) as _)
    }

    fn items_of(&self, row: u64) -> Option<Rc<dyn Lazy>> {
        self.decoder.is_ragged().then(|| Rc::new(RowItems { column: self.clone(), row }) as _)
    }
}

/// The items of one row of a list column.
struct RowItems {
    column: IpcColumn,
    row: u64,
}

impl RowItems {
    fn item(&self) -> &Decoder {
        &self.column.decoder.children[0]
    }

    /// A reader of all the batch's items, and where the chosen ones are among those.
    fn locate(&self, items: &Runs) -> Result<(BatchReader<'_>, Runs)> {
        let IpcColumn { file, decoder, .. } = &self.column;
        let number = segment_of(self.row, &file.starts);
        let mut reader = self.column.reader(number);
        let items = reader.enter_row(decoder, self.row - file.starts[number], items)?;
        Ok((reader, items))
    }
}

impl Lazy for RowItems {
    fn read(&self, items: &Runs) -> Result<Values> {
        let (mut reader, items) = self.locate(items)?;
        reader.values(self.item(), &items).map_err(blame_file)
    }

    fn is_uneven(&self) -> bool {
        self.item().is_uneven
    }

    fn weigh(&self, items: &Runs, limit: u64) -> Result<u64> {
        let (reader, items) = self.locate(items)?;
        reader.weigh(self.item(), &items, limit).map_err(blame_file)
    }
}
