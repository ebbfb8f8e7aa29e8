//! Chosen rows of a record batch, read straight from its buffers.

use std::ops::Range;
use std::rc::Rc;

use arrow_ipc::CompressionType;
use arrow_schema::{DataType, UnionMode};

use super::super::codec::Codec;
use super::super::column::{self, Column};
use super::super::{count, damaged, decimal};
use super::File;
use crate::array::{Categorical, DType, Dense, Offsets, Runs, Strings, Values};
use crate::{Result, limits};

/// Where a batch's arrays are. Both lists follow the schema, depth first.
pub struct Batch {
    pub rows: i64,
    pub codec: Option<Codec>,
    body: u64,
    /// Each array's length, and whether it has nulls.
    arrays: Vec<(u64, bool)>,
    buffers: Vec<Range<u64>>,
    /// For each array of views, how many buffers of text it has.
    heaps: Vec<u64>,
}

impl Batch {
    pub fn new(stored: arrow_ipc::RecordBatch, body: Range<u64>) -> Result<Batch> {
        let codec = stored.compression().map(|compression| match compression.codec() {
            CompressionType::LZ4_FRAME => Ok(Codec::Lz4Frame),
            CompressionType::ZSTD => Ok(Codec::Zstd),
            _ => Err(damaged("a batch names no known codec")),
        });
        let arrays = stored.nodes().into_iter().flatten();
        let arrays = arrays.map(|node| Ok((count(node.length())?, node.null_count() != 0)));
        let buffers = stored.buffers().into_iter().flatten().map(|buffer| {
            let start = body.start + count(buffer.offset())?;
            match start.checked_add(count(buffer.length())?).filter(|&end| end <= body.end) {
                Some(end) => Ok(start..end),
                None => Err(damaged("a buffer lies outside its batch")),
            }
        });
        Ok(Batch {
            rows: stored.length(),
            codec: codec.transpose()?,
            body: body.start,
            arrays: arrays.collect::<Result<_>>()?,
            buffers: buffers.collect::<Result<_>>()?,
            heaps: stored
                .variadicBufferCounts()
                .into_iter()
                .flatten()
                .map(count)
                .collect::<Result<_>>()?,
        })
    }

    fn buffer_at(&self, place: Place) -> usize {
        let heaps = self.heaps.iter().take(place.views);
        let position = heaps.fold(place.buffers as u64, |sum, &more| sum.saturating_add(more));
        position.min(self.buffers.len() as u64) as usize
    }

    /// The size of the buffers between two places.
    pub fn stored_bytes(&self, from: Place, to: Place) -> u64 {
        let buffers = &self.buffers[self.buffer_at(from)..self.buffer_at(to)];
        buffers.iter().map(|buffer| buffer.end - buffer.start).sum()
    }
}

/// How much of a batch comes before some field.
#[derive(Clone, Copy, Default)]
pub struct Place {
    arrays: usize,
    /// Without the heaps of views, whose number differs from batch to batch.
    buffers: usize,
    views: usize,
    dictionaries: usize,
}

impl Place {
    /// Moves past a field and those inside it.
    pub fn pass(&mut self, stored: &DataType) {
        self.enter(stored);
        column::inner(stored).into_iter().for_each(|field| self.pass(field.data_type()));
    }

    fn enter(&mut self, stored: &DataType) {
        use DataType::*;
        self.arrays += 1;
        self.buffers += match stored {
            Null | RunEndEncoded(..) => 0,
            Struct(_) | FixedSizeList(..) | Union(_, UnionMode::Sparse) => 1,
            Utf8 | LargeUtf8 | Binary | LargeBinary | ListView(_) | LargeListView(_) => 3,
            _ => 2,
        };
        self.views += usize::from(matches!(stored, Utf8View | BinaryView));
        self.dictionaries += usize::from(matches!(stored, Dictionary(..)));
    }
}

pub struct Reader<'a> {
    pub file: &'a File,
    pub batch: &'a Batch,
    /// The batch's position among the file's.
    pub number: usize,
    pub place: Place,
}

/// The buffers of one array, the first of which tells its nulls.
struct Buffers<'a> {
    file: &'a File,
    codec: Option<Codec>,
    spans: &'a [Range<u64>],
    has_nulls: bool,
}

impl<'a> Reader<'a> {
    pub fn values(&mut self, column: &Column, rows: &Runs) -> Result<Values> {
        let dictionary = self.place.dictionaries;
        let buffers = self.enter(&column.stored, rows)?;
        // Its failure waits, so that a slow source learns of the other buffers in the same round.
        let valid = buffers.valid(rows);
        let (offsets, items) = match &column.stored {
            DataType::Struct(_) => {
                let fields: Vec<_> =
                    column.children.iter().map(|child| self.child(child, rows)).collect();
                return column.record(
                    rows.count() as usize,
                    fields.into_iter().collect::<Result<_>>()?,
                    valid?,
                );
            }
            DataType::Dictionary(codes, values) => {
                let codes = buffers.plain(codes, rows)?.with_valid(valid?)?;
                return Ok(Categorical::new(&codes, self.categories(dictionary, values)?)?.into());
            }
            DataType::List(_) | DataType::Map(..) => buffers.offsets(rows, 4)?,
            DataType::LargeList(_) => buffers.offsets(rows, 8)?,
            DataType::FixedSizeList(_, len) => {
                let len = count(*len)?;
                (Offsets::from_sizes((0..rows.count()).map(|_| len)), rows.scaled(len, 0))
            }
            DataType::Null => return column.leaf(buffers.plain(&column.stored, rows)?),
            stored => return column.leaf(buffers.plain(stored, rows)?.with_valid(valid?)?),
        };
        column.list(offsets, self.values(&column.children[0], &items)?, valid?)
    }

    /// Reads one of a struct's fields, and moves past it even if that fails.
    fn child(&mut self, column: &Column, rows: &Runs) -> Result<Values> {
        let values = Reader { ..*self }.values(column, rows);
        self.place.pass(&column.stored);
        values
    }

    fn enter(&mut self, stored: &DataType, rows: &Runs) -> Result<Buffers<'a>> {
        let (batch, from) = (self.batch, self.place);
        self.place.enter(stored);
        limits::allocation(rows.count(), 1)?;
        match batch.arrays.get(from.arrays) {
            Some(&(len, has_nulls)) if rows.end() <= len => Ok(Buffers {
                file: self.file,
                codec: batch.codec,
                spans: &batch.buffers[batch.buffer_at(from)..batch.buffer_at(self.place)],
                has_nulls: has_nulls && *stored != DataType::Null,
            }),
            _ => Err(damaged("an array is shorter than its batch says")),
        }
    }

    fn categories(&self, dictionary: usize, stored: &DataType) -> Result<Rc<Dense>> {
        let file = self.file;
        let mut all = Dense::zeros(column::dtype(stored)?, vec![0])?;
        let history = file.dictionary_ids.get(dictionary).and_then(|id| file.dictionaries.get(id));
        let history = history.map_or(&[][..], Vec::as_slice);
        let known = history.partition_point(|categories| categories.first_batch <= self.number);
        // A column of nothing but nulls needs no dictionary.
        let Some(parts) = history[..known].last().map(|categories| &categories.parts) else {
            return Ok(all.into());
        };
        if let Some(categories) = file.categories.borrow_mut().get(&parts[0].body) {
            return Ok(categories);
        }
        for batch in parts {
            let rows = (0..count(batch.rows)?).into();
            let buffers =
                Reader { batch, place: Place::default(), ..*self }.enter(stored, &rows)?;
            let (valid, part) = (buffers.valid(&rows), buffers.plain(stored, &rows)?);
            all.append(&if buffers.has_nulls { part.with_valid(valid?)? } else { part })?;
            limits::allocation(all.memory() as u64, 1)?;
        }
        let bytes = all.memory();
        Ok(file.categories.borrow_mut().insert(parts[0].body, all, bytes))
    }
}

impl Buffers<'_> {
    /// The chosen bytes of a buffer, end to end.
    fn read(&self, buffer: usize, wanted: &Runs) -> Result<Vec<u8>> {
        let short = || damaged("a buffer is too short for its array");
        if wanted.count() == 0 {
            return Ok(Vec::new());
        }
        let mut span = self.spans.get(buffer).ok_or_else(short)?.clone();
        if let Some(codec) = self.codec {
            let source = self.file.source.slice(span.start, span.end - span.start)?;
            let known = self.file.unpacked.borrow_mut().get(&span.start);
            let unpacked = match known {
                Some(bytes) => Some(bytes),
                None => {
                    let stored = source.read(0, source.size())?;
                    let (size, packed) = stored.split_first_chunk().ok_or_else(short)?;
                    // A size of -1 says that compressing did not pay.
                    let size = u64::try_from(i64::from_le_bytes(*size)).ok();
                    let bytes = size.map(|size| codec.unpack(packed, size)).transpose()?;
                    bytes.map(|bytes| {
                        self.file.unpacked.borrow_mut().insert(
                            span.start,
                            bytes,
                            size.unwrap_or(0) as usize,
                        )
                    })
                }
            };
            if let Some(bytes) = unpacked {
                limits::allocation(wanted.count(), 1)?;
                return (wanted.end() <= bytes.len() as u64)
                    .then(|| wanted.gather(&bytes, 1))
                    .ok_or_else(short);
            }
            span.start += 8;
        }
        if wanted.end() > span.end - span.start {
            return Err(short());
        }
        self.file.source.read_ranges(wanted.scaled(1, span.start).ranges())
    }

    /// One byte for each chosen bit of a buffer.
    fn bits(&self, buffer: usize, rows: &Runs) -> Result<Vec<u8>> {
        let first = rows.ranges().first().map_or(0, |run| run.start / 8);
        let bytes = self.read(buffer, &(first..rows.end().div_ceil(8)).into())?;
        Ok(rows.positions().map(|row| bytes[(row / 8 - first) as usize] >> (row % 8) & 1).collect())
    }

    fn valid(&self, rows: &Runs) -> Result<Option<Vec<u8>>> {
        self.has_nulls.then(|| self.bits(0, rows)).transpose()
    }

    /// The chosen rows' own offsets, and the items that they own.
    fn offsets(&self, rows: &Runs, size: usize) -> Result<(Offsets, Runs)> {
        let fenced: Runs = rows.ranges().iter().map(|run| run.start..run.end + 1).collect();
        let bytes = self.read(1, &fenced.scaled(size as u64, 0))?;
        let mut pointers = bytes.chunks_exact(size).map(|pointer| match *pointer {
            [a, b, c, d] => i32::from_le_bytes([a, b, c, d]).into(),
            _ => i64::from_le_bytes(pointer.as_chunks().0[0]),
        });
        let (mut offsets, mut items, mut last) = (Offsets::default(), Runs::default(), 0);
        for run in rows.slices() {
            let mut first = None;
            for pointer in pointers.by_ref().take(run.len() + 1) {
                if pointer < last {
                    return Err(damaged("an array's offsets fall"));
                }
                match first {
                    None => first = Some(pointer),
                    Some(_) => offsets.push((pointer - last) as u64),
                }
                last = pointer;
            }
            items.push(first.unwrap_or(last) as u64..last as u64);
        }
        Ok((offsets, items))
    }

    /// Values of a type that has no fields inside it, without their mask.
    fn plain(&self, stored: &DataType, rows: &Runs) -> Result<Dense> {
        use DataType::*;
        let (dtype, len) = (column::dtype(stored)?, rows.count() as usize);
        let fixed = |size: usize| self.read(1, &rows.scaled(size as u64, 0));
        let (offsets, bytes) = match stored {
            Null => return Dense::zeros(dtype, vec![len])?.with_valid(Some(vec![0; len])),
            Boolean => return Dense::from_bytes(DType::Bool, vec![len], self.bits(1, rows)?),
            Utf8View | BinaryView => {
                return column::strings(dtype, self.viewed(&fixed(16)?, rows)?);
            }
            Utf8 | Binary | LargeUtf8 | LargeBinary => {
                let (offsets, bytes) =
                    self.offsets(rows, if matches!(stored, Utf8 | Binary) { 4 } else { 8 })?;
                (offsets, self.read(2, &bytes)?)
            }
            &FixedSizeBinary(size) => {
                limits::allocation(len as u64, 8)?;
                let bytes = fixed(size as usize)?;
                (Offsets::from_sizes((0..len).map(|_| size as u64)), bytes)
            }
            _ => {
                let size = stored.primitive_width().unwrap_or(dtype.size());
                let bytes = fixed(size)?;
                return match column::decimal_digits(stored) {
                    Some((_, scale)) => {
                        decimal::values(dtype, scale, &mut bytes.chunks(size), false)
                    }
                    None => column::numbers(dtype, size, bytes),
                };
            }
        };
        column::strings(dtype, Strings::from_parts(offsets, bytes))
    }

    /// A view holds a short string itself, and otherwise says where in which heap it is.
    fn viewed(&self, views: &[u8], rows: &Runs) -> Result<Strings> {
        const INLINE: u64 = 12;
        let valid = self.valid(rows)?;
        let views = views.as_chunks::<16>().0.iter().enumerate().map(|(row, view)| {
            let word = |at: usize| u64::from(u32::from_le_bytes(view.as_chunks().0[at]));
            let len = if valid.as_ref().is_none_or(|valid| valid[row] != 0) { word(0) } else { 0 };
            (view, len, word(2) as usize, word(3))
        });
        let mut wanted = vec![Runs::default(); self.spans.len().saturating_sub(2)];
        for (_, len, heap, start) in views.clone().filter(|view| view.1 > INLINE) {
            wanted
                .get_mut(heap)
                .ok_or_else(|| damaged("a view has no buffer"))?
                .push(start..start + len);
        }
        limits::allocation(wanted.iter().map(Runs::count).sum(), 1)?;
        let heaps: Vec<_> =
            (2..).zip(&wanted).map(|(buffer, wanted)| self.read(buffer, wanted)).collect();
        let heaps = heaps.into_iter().collect::<Result<Vec<_>>>()?;
        let mut unread: Vec<&[u8]> = heaps.iter().map(Vec::as_slice).collect();
        let mut strings = Strings::default();
        for (view, len, heap, _) in views {
            let string = if len > INLINE {
                unread[heap].split_off(..len as usize)
            } else {
                view[4..].get(..len as usize)
            };
            strings.push(string.unwrap_or_default());
        }
        Ok(strings)
    }
}
