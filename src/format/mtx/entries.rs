//! A scanned matrix's entries as lazy arrays, in the file's order.

use std::ops::Range;
use std::rc::Rc;

use super::header::is_blank;
use super::scan::Scan;
use crate::Result;
use crate::array::{DType, Dense, Runs, Values, by_segment};
use crate::budget::{Cache, Shelf};
use crate::format::text::changed;
use crate::source::Source;
use crate::tree::{Array, Form};

/// One of the three things that an entry has.
#[derive(Clone, Copy)]
pub enum EntryPart {
    Gene,
    Cell,
    Value,
}

/// The bytes of each [`EntryPart`] of one block's entries. Whoever reads one part reads the others next.
type Block = [Vec<u8>; 3];

pub struct Entries {
    text: Source,
    scan: Scan,
    blocks: Cache<Block>,
}

impl Entries {
    pub fn new(text: Source, scan: Scan) -> Rc<Entries> {
        Rc::new(Entries { text, scan, blocks: Cache::new(Shelf::Chunks) })
    }

    pub fn array(self: &Rc<Self>, part: EntryPart) -> Array {
        let dtype = if let EntryPart::Value = part { self.scan.dtype } else { DType::Int32 };
        let (form, entries) = (Form::dense(dtype, vec![self.scan.header.entries]), self.clone());
        Array::new(form, move |rows: &Runs| entries.read(part, dtype, rows))
    }

    fn read(&self, part: EntryPart, dtype: DType, rows: &Runs) -> Result<Values> {
        let wanted = by_segment(rows, &self.scan.starts);
        let numbers = wanted.iter().map(|(number, _)| *number);
        let unparsed = numbers.filter(|&number| self.blocks.get(number as u64).is_none());
        self.text.announce(&unparsed.map(|number| self.span(number)).collect::<Vec<_>>())?;
        let mut bytes = Vec::with_capacity(rows.count() as usize * dtype.size());
        for (number, own) in wanted {
            let block = self.blocks.get_or(number as u64, || self.parse(number))?;
            bytes.extend(own.gather(&block[part as usize], dtype.size()));
        }
        Ok(Dense::from_bytes(dtype, vec![rows.count() as usize], bytes)?.into())
    }

    fn span(&self, block: usize) -> Range<u64> {
        self.scan.offsets[block]..self.scan.offsets[block + 1]
    }

    /// A block, and the bytes that it holds.
    fn parse(&self, number: usize) -> Result<(Block, usize)> {
        let Scan { header, starts, dtype, .. } = &self.scan;
        let text = self.text.read_ranges(&[self.span(number)])?;
        let (count, size) = ((starts[number + 1] - starts[number]) as usize, dtype.size());
        let [mut genes, mut cells, mut values] =
            [4, 4, size].map(|own| Vec::with_capacity(own * count));
        for line in text.split_inclusive(|&byte| byte == b'\n').filter(|line| !is_blank(line)) {
            let entry = header.entry(line).ok_or_else(changed)?;
            genes.extend_from_slice(&entry.gene.to_le_bytes());
            cells.extend_from_slice(&entry.cell.to_le_bytes());
            values.extend_from_slice(&entry.value[..size]);
        }
        if values.len() != size * count {
            return Err(changed());
        }
        Ok(([genes, cells, values], (8 + size) * count))
    }
}
