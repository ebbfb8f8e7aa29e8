//! A column of a Parquet file, as a lazy array.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use arrow_schema::Field;
use parquet::basic::Type;

use super::assemble::{Depth, assemble, sizes};
use super::file::ParquetFile;
use super::leaves::{read_items, read_leaves, read_outlines};
use super::page::value_size;
use super::picked::{PickedLeaf, Scale};
use crate::Result;
use crate::array::{Dense, Runs, Values};
use crate::budget::{Cache, Shelf};
use crate::format::arrow::damage::blame_file;
use crate::format::arrow::decoder::Decoder;
use crate::tree::{Array, Bounds, Content, Lazy};

/// A dictionary hides how long its strings are, so the first weighing starts from this.
const GUESSED_STRING_BYTES: usize = 32;
/// The footer tells no page's size. Writers end a page at about 1 MiB, and a dictionary too.
const USUAL_PAGE_BYTES: u64 = 2 << 20;

/// The column's rows, or the items of one of them.
#[derive(Clone)]
pub struct ParquetColumn {
    file: Rc<ParquetFile>,
    decoder: Rc<Decoder>,
    leaves: Range<usize>,
    row_bytes: u64,
    /// The row whose items these are.
    owner: Option<u64>,
    /// Weighing has to decode the pages, and so picks the rows too, for the read that follows.
    weighed: Rc<Cache<Weighed>>,
}

type Weighed = Cell<Option<(Runs, Vec<PickedLeaf>)>>;

impl ParquetColumn {
    pub fn array(file: &Rc<ParquetFile>, field: &Field, leaves: Range<usize>) -> Result<Array> {
        let (decoder, directory) = (Rc::new(Decoder::new(field, 0)?), &file.directory);
        let descriptors = &directory.schema.columns()[leaves.clone()];
        let mut levels = Vec::new();
        Depth::default().of_leaves(&decoder, &mut levels);
        ensure!(
            descriptors.iter().map(|leaf| (leaf.max_rep_level(), leaf.max_def_level())).eq(levels),
            Unsupported,
            "This column is nested in a way that deckle cannot follow. Write it again with pyarrow."
        );
        let mut bytes = 0.0;
        for (leaf, descriptor) in leaves.clone().zip(descriptors) {
            // A fault that only some row groups have leaves the others readable.
            let codecs = directory.chunks(leaf).map(|chunk| chunk.codec());
            codecs.reduce(Result::or).transpose()?;
            let each = value_size(descriptor).unwrap_or(GUESSED_STRING_BYTES) as f64;
            let chunks = directory.chunks(leaf);
            bytes +=
                chunks.map(|chunk| (chunk.slots as f64 * each).max(chunk.size as f64)).sum::<f64>();
        }
        let form = decoder.form.repeated(&[file.rows()]);
        let row_bytes = ((bytes / file.rows().max(1) as f64) as u64).max(form.least_row_bytes());
        let (file, weighed) = (file.clone(), Cache::new(Shelf::Rows).into());
        Ok(Array::new(
            form,
            ParquetColumn { file, decoder, leaves, row_bytes, owner: None, weighed },
        ))
    }

    fn pick(&self, rows: &Runs, scale: &mut Scale) -> Result<Vec<PickedLeaf>> {
        match self.owner {
            None => read_leaves(&self.file, self.leaves.clone(), rows, scale),
            Some(owner) => read_items(&self.file, self.leaves.clone(), owner, rows, scale),
        }
    }

    /// What is read, and the levels around it.
    fn target(&self) -> (&Decoder, Depth) {
        match self.owner {
            None => (&self.decoder, Depth::default()),
            Some(_) => (&self.decoder.children[0], Depth::default().inside(&self.decoder)),
        }
    }

    /// Plain numbers, decoded as those of a page are.
    fn numbers(&self, bytes: Vec<u8>, count: usize) -> Option<Dense> {
        let mut leaf = PickedLeaf::default();
        (leaf.values.bytes, leaf.values.count) = (bytes, count);
        let present = u8::from(self.decoder.field().is_nullable());
        leaf.definition = vec![present; count];
        let mut leaves = vec![(leaf, &self.file.directory.schema.columns()[self.leaves.start])];
        assemble(&self.decoder, Depth::default(), count, &mut leaves).ok()?.into_dense().ok()
    }

    /// The key of what was weighed last.
    fn key(&self) -> u64 {
        self.owner.unwrap_or(u64::MAX)
    }
}

impl Lazy for ParquetColumn {
    fn read(&self, rows: &Runs) -> Result<Values> {
        let leaves = match self.weighed.get(self.key()).and_then(|weighed| weighed.take()) {
            Some((weighed, leaves)) if weighed == *rows => leaves,
            _ => self.pick(rows, &mut Scale::new(None))?,
        };
        let descriptors = &self.file.directory.schema.columns()[self.leaves.clone()];
        let mut leaves = leaves.into_iter().zip(descriptors).rev().collect();
        let (decoder, depth) = self.target();
        assemble(decoder, depth, rows.count() as usize, &mut leaves).map_err(blame_file)
    }

    fn row_bytes(&self) -> Option<u64> {
        self.owner.is_none().then_some(self.row_bytes)
    }

    fn is_uneven(&self) -> bool {
        self.target().0.is_uneven
    }

    fn weigh(&self, rows: &Runs, limit: u64) -> Result<u64> {
        let mut scale = Scale::new(Some(limit));
        let leaves = self.pick(rows, &mut scale)?;
        if !scale.is_over() {
            self.weighed.insert(
                self.key(),
                Some((rows.clone(), leaves)).into(),
                scale.weight as usize,
            );
        }
        Ok(scale.weight)
    }

    fn page_bytes(&self) -> u64 {
        let of_leaf = |leaf| {
            let sizes = self.file.directory.chunks(leaf).map(|chunk| chunk.size);
            sizes.max().unwrap_or(0).min(USUAL_PAGE_BYTES)
        };
        self.leaves.clone().map(of_leaf).sum()
    }

    fn bounds(&self) -> Option<Bounds> {
        let ParquetFile { directory, starts, .. } = &*self.file;
        let (leaf, Decoder { form, children, .. }) = (self.leaves.start, &*self.decoder);
        let is_flat = children.is_empty() && matches!(form.content, Content::Dense(_));
        let size = match is_flat.then(|| directory.schema.columns()[leaf].physical_type())? {
            Type::INT32 | Type::FLOAT => 4,
            Type::INT64 | Type::DOUBLE => 8,
            _ => return None,
        };
        let (mut rows, mut least, mut greatest) = (Vec::new(), Vec::new(), Vec::new());
        for (chunk, group) in directory.chunks(leaf).zip(starts.windows(2)) {
            if chunk.least.bytes().len() == size && chunk.greatest.bytes().len() == size {
                rows.push(group[0]..group[1]);
                least.extend_from_slice(chunk.least.bytes());
                greatest.extend_from_slice(chunk.greatest.bytes());
            }
        }
        let count = rows.len();
        Some(Bounds {
            rows,
            least: self.numbers(least, count)?,
            greatest: self.numbers(greatest, count)?,
        })
    }

    fn sizes(&self) -> Option<Rc<dyn Lazy>> {
        (self.owner.is_none() && self.decoder.is_ragged())
            .then(|| Rc::new(Sizes(self.clone())) as _)
    }

    fn items_of(&self, row: u64) -> Option<Rc<dyn Lazy>> {
        let items = || Rc::new(ParquetColumn { owner: Some(row), ..self.clone() }) as _;
        (self.owner.is_none() && self.decoder.is_ragged()).then(items)
    }
}

/// The item counts of a list column, which its first leaf's levels tell.
struct Sizes(ParquetColumn);

impl Lazy for Sizes {
    fn read(&self, rows: &Runs) -> Result<Values> {
        let ParquetColumn { file, decoder, leaves, .. } = &self.0;
        Ok(sizes(decoder, read_outlines(file, leaves.start, rows)?)?.into())
    }

    /// The rows' pages still have to be decoded.
    fn row_bytes(&self) -> Option<u64> {
        Some(self.0.row_bytes)
    }
}
