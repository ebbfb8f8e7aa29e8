//! Rectangular arrays.

use std::sync::Arc;

use deckle_kernels::bytes::append_run;

use super::{DType, Element, Runs, Strings};
use crate::{Result, limits};

/// A rectangular array in C order, with an optional mask of missing elements.
///
/// Numbers are kept as little-endian bytes, so that one copy of each kernel serves every dtype.
#[derive(Clone, Debug, PartialEq)]
pub struct Dense {
    dtype: DType,
    shape: Vec<usize>,
    data: Data,
    valid: Option<Vec<u8>>,
}

#[derive(Clone, Debug, PartialEq)]
enum Data {
    Fixed(Vec<u8>),
    /// Clones share it, so a scan can keep its text and an expression can read it without a copy.
    Strings(Arc<Strings>),
}

impl From<Strings> for Data {
    fn from(strings: Strings) -> Data {
        Data::Strings(strings.into())
    }
}

impl Dense {
    /// An array over little-endian bytes.
    pub fn from_bytes(dtype: DType, shape: Vec<usize>, mut bytes: Vec<u8>) -> Result<Dense> {
        ensure!(
            !dtype.is_string() && bytes.len().is_multiple_of(dtype.size()),
            Argument,
            "{} bytes are not a whole number of {dtype} values.",
            bytes.len()
        );
        if dtype == DType::Bool {
            bytes.iter_mut().for_each(|byte| *byte = (*byte).min(1));
        }
        Dense::flat(dtype, Data::Fixed(bytes)).reshape(shape)
    }

    /// A one-axis array of numbers.
    pub fn from_numbers<T: Element>(numbers: &[T]) -> Dense {
        let mut bytes = vec![0; size_of_val(numbers)];
        let slots = bytes.chunks_exact_mut(size_of::<T>());
        slots.zip(numbers).for_each(|(slot, number)| number.store(slot));
        Dense::flat(T::DTYPE, Data::Fixed(bytes))
    }

    /// A one-axis array of text.
    pub fn from_text<S: AsRef<str>>(texts: &[S]) -> Dense {
        Dense::flat(DType::Str, Strings::from_iter(texts.iter().map(AsRef::as_ref)).into())
    }

    /// A one-axis array that is text if every string is valid UTF-8, and bytes otherwise.
    pub(crate) fn from_strings(strings: Strings) -> Dense {
        let dtype = if strings.is_text() { DType::Str } else { DType::Bytes };
        Dense::flat(dtype, strings.into())
    }

    /// A one-axis array of bytes, whatever they spell.
    pub(crate) fn from_binary(strings: Strings) -> Dense {
        Dense::flat(DType::Bytes, strings.into())
    }

    /// Zeros, or empty strings.
    pub fn zeros(dtype: DType, shape: Vec<usize>) -> Result<Dense> {
        let count = shape.iter().fold(1u64, |count, &len| count.saturating_mul(len as u64));
        let data = if dtype.is_string() {
            limits::allocation(count, 8)?;
            Strings::from_iter((0..count).map(|_| "")).into()
        } else {
            Data::Fixed(vec![0; limits::allocation(count, dtype.size() as u64)?])
        };
        Ok(Dense { dtype, shape, data, valid: None })
    }

    fn flat(dtype: DType, data: Data) -> Dense {
        let count = match &data {
            Data::Fixed(bytes) => bytes.len() / dtype.size(),
            Data::Strings(strings) => strings.count(),
        };
        Dense { dtype, shape: vec![count], data, valid: None }
    }

    /// The same elements under another shape.
    pub fn reshape(self, shape: Vec<usize>) -> Result<Dense> {
        let count = shape.iter().try_fold(1usize, |count, &len| count.checked_mul(len));
        ensure!(
            count == Some(self.count()),
            Argument,
            "{} values do not fill the shape {shape:?}.",
            self.count()
        );
        Ok(Dense { shape, ..self })
    }

    /// Marks elements as missing: `valid` has one byte for each, 0 where it is missing.
    pub fn with_valid(self, valid: Option<Vec<u8>>) -> Result<Dense> {
        Ok(Dense { valid: checked_mask(valid, self.count())?, ..self })
    }

    /// The type of the elements.
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The number of elements.
    pub fn count(&self) -> usize {
        self.shape.iter().product()
    }

    /// The length of axis 0. An array without axes counts as one row.
    pub(crate) fn rows(&self) -> usize {
        self.shape.first().copied().unwrap_or(1)
    }

    /// The number of elements in a row.
    pub(crate) fn width(&self) -> usize {
        self.shape.iter().skip(1).product()
    }

    /// One byte for each element, 0 where it is missing. `None` if none is.
    pub fn valid(&self) -> Option<&[u8]> {
        self.valid.as_deref()
    }

    #[inline]
    pub(crate) fn is_valid(&self, position: usize) -> bool {
        self.valid.as_ref().is_none_or(|valid| valid[position] != 0)
    }

    /// All elements end to end: little-endian numbers, or strings without separators.
    pub fn bytes(&self) -> &[u8] {
        match &self.data {
            Data::Fixed(bytes) => bytes,
            Data::Strings(strings) => strings.bytes(),
        }
    }

    pub(crate) fn strings(&self) -> Option<&Strings> {
        self.shared_strings().map(Arc::as_ref)
    }

    pub(crate) fn shared_strings(&self) -> Option<&Arc<Strings>> {
        match &self.data {
            Data::Fixed(_) => None,
            Data::Strings(strings) => Some(strings),
        }
    }

    /// The elements of a text array.
    pub fn to_text(&self) -> Result<Vec<String>> {
        let strings = self.strings().filter(|_| self.dtype == DType::Str);
        let strings =
            strings.ok_or_else(|| error!(Argument, "Expected text, not {}.", self.dtype))?;
        Ok(strings.iter().map(|text| String::from_utf8_lossy(text).into_owned()).collect())
    }

    pub(crate) fn memory(&self) -> usize {
        self.bytes().len() + self.strings().map_or(0, |strings| 8 * strings.count())
    }

    /// Makes room for `rows` more rows.
    pub(crate) fn reserve(&mut self, rows: usize) {
        let row_bytes = self.width() * self.dtype.size();
        if let Data::Fixed(bytes) = &mut self.data {
            bytes.reserve_exact(rows * row_bytes);
        }
    }

    /// Frees the room that its strings had for more.
    pub(crate) fn shrink_to_fit(&mut self) {
        if let Data::Strings(strings) = &mut self.data {
            Arc::get_mut(strings).map(Strings::shrink_to_fit);
        }
    }

    /// The chosen positions of one axis, which must be within it.
    pub(crate) fn take_axis(&self, axis: usize, positions: &Runs) -> Result<Dense> {
        let Some(&len) = self.shape.get(axis) else {
            bail!(Index, "There are too many indices for an array of shape {:?}.", self.shape);
        };
        if positions.is_all(len as u64) {
            return Ok(self.clone());
        }
        let outer: usize = self.shape[..axis].iter().product();
        let inner: usize = self.shape[axis + 1..].iter().product();
        let each = (outer * inner).max(1) as u64
            * if self.dtype.is_string() { 8 } else { self.dtype.size() as u64 };
        limits::allocation(positions.count(), each)?;

        let gather = |bytes: &[u8], size: usize| {
            let mut chosen = Vec::with_capacity(outer * positions.count() as usize * inner * size);
            for block in bytes.chunks_exact((len * inner * size).max(1)) {
                for run in positions.slices() {
                    append_run(
                        &mut chosen,
                        block,
                        run.start * inner * size..run.end * inner * size,
                    );
                }
            }
            chosen
        };
        let data = match &self.data {
            Data::Fixed(bytes) => Data::Fixed(gather(bytes, self.dtype.size())),
            Data::Strings(strings) if outer * inner == 1 => strings.take(positions)?.into(),
            Data::Strings(strings) => {
                let mut elements = Runs::default();
                for block in 0..outer {
                    let runs = positions.scaled(inner as u64, (block * len * inner) as u64);
                    runs.ranges().iter().for_each(|run| elements.push(run.clone()));
                }
                strings.take(&elements)?.into()
            }
        };
        let mut shape = self.shape.clone();
        shape[axis] = positions.count() as usize;
        let taken = Dense { dtype: self.dtype, shape, data, valid: None };
        taken.with_valid(self.valid().map(|valid| gather(valid, 1)))
    }

    /// The chosen rows.
    pub(crate) fn take(&self, rows: &Runs) -> Result<Dense> {
        self.take_axis(0, rows)
    }

    /// Appends rows, changing to the common dtype if need be.
    pub(crate) fn append(&mut self, other: &Dense) -> Result<()> {
        ensure!(
            !self.shape.is_empty() && self.shape.get(1..) == other.shape.get(1..),
            Argument,
            "Arrays of shapes {:?} and {:?} cannot be joined.",
            self.shape,
            other.shape
        );
        let dtype = self.dtype.common(other.dtype)?;
        if dtype != self.dtype {
            *self = self.cast(dtype)?;
        }
        let counts = (self.count(), other.count());
        append_mask(&mut self.valid, other.valid(), counts);
        match (&mut self.data, &other.data) {
            (Data::Strings(own), Data::Strings(more)) => Arc::make_mut(own).append(more),
            (Data::Fixed(own), _) if dtype == other.dtype => own.extend_from_slice(other.bytes()),
            (Data::Fixed(own), _) => own.extend_from_slice(other.cast(dtype)?.bytes()),
            _ => unreachable!("strings have no common type with numbers"),
        }
        self.shape[0] += other.shape[0];
        Ok(())
    }
}

/// A mask of `len` bytes, or `None` if nothing in it is missing.
pub(super) fn checked_mask(valid: Option<Vec<u8>>, len: usize) -> Result<Option<Vec<u8>>> {
    let given = valid.as_ref().map_or(len, Vec::len);
    ensure!(given == len, Argument, "The mask has {given} entries for {len} values.");
    Ok(valid.filter(|valid| valid.contains(&0)))
}

pub(super) fn append_mask(own: &mut Option<Vec<u8>>, more: Option<&[u8]>, lens: (usize, usize)) {
    match (own.as_mut(), more) {
        (_, Some(more)) => own.get_or_insert_with(|| vec![1; lens.0]).extend_from_slice(more),
        (Some(own), None) => own.resize(lens.0 + lens.1, 1),
        (None, None) => {}
    }
}
