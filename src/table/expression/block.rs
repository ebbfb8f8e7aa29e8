//! What an expression comes to over a block of rows.

use std::rc::Rc;

use deckle_kernels::flags::{self, where_valid};

use super::cells::{Cells, gather};
use crate::Result;
use crate::array::{DType, Number, Object, Offsets, Strings};

pub struct Block {
    pub cells: Cells,
    /// False for each cell that is null, NaN or `NaT`. `None` if none is. A null may hold anything
    /// but NaN, so that a result can tell the two apart.
    pub valid: Option<Vec<bool>>,
    pub extent: Extent,
}

/// What each cell stands for.
#[derive(Clone)]
pub enum Extent {
    /// One cell for all rows.
    Constant,
    Rows,
    Items(Rc<Items>),
}

/// Several cells in each row.
#[derive(Clone)]
pub struct Items {
    pub offsets: Offsets,
    /// For a sparse matrix, how many zeros each row's last cell stands for.
    pub zeros: Option<Vec<u64>>,
    /// For a sparse matrix, the column of each cell, or the first of those that it stands for.
    pub columns: Vec<u32>,
    /// For ragged rows and records, false for each that is missing as a whole.
    pub valid: Option<Vec<bool>>,
}

impl Block {
    /// `valid` is false for each null. Each NaN among the other cells is missing too.
    pub fn new(mut cells: Cells, valid: Option<Vec<bool>>, extent: Extent) -> Block {
        if let Cells::Floats(floats) = &mut cells {
            flags::fill_invalid(floats, valid.as_deref(), 0.0);
        }
        let is_nan = |number: &Number| number.to_f64().is_nan();
        let not_nan: Option<Vec<bool>> = match &cells {
            Cells::Floats(floats) => flags::not_nan(floats),
            Cells::Exact(numbers) if numbers.iter().any(is_nan) => {
                Some(numbers.iter().map(|number| !is_nan(number)).collect())
            }
            _ => None,
        };
        Block { valid: both_valid(valid, not_nan, cells.len()), cells, extent }
    }

    /// `dtype` tells which kind of cell a missing value is.
    pub fn constant(value: &Object, dtype: DType) -> Block {
        let cells = match *value {
            Object::Bool(flag) => Cells::Flags(vec![flag]),
            Object::Int(int) => Cells::narrowed(vec![Number::Int(int)]),
            Object::Float(float) => Cells::Floats(vec![float]),
            Object::Text(ref text) => Cells::Texts(Strings::from_iter([text]).into()),
            _ => {
                let cells = match dtype.is_string() {
                    true => Cells::Texts(Strings::default().into()),
                    false => Cells::Flags(Vec::new()),
                };
                let mut block = Block::new(cells, None, Extent::Constant);
                block.push_missing();
                return block;
            }
        };
        Block::new(cells, None, Extent::Constant)
    }

    /// The one value of what is the same for all rows.
    pub fn into_constant(self) -> Object {
        match &self.cells {
            Cells::Floats(floats) if floats[0].is_nan() => Object::Float(f64::NAN),
            _ if !self.is_valid(0) => Object::None,
            Cells::Flags(flags) => Object::Bool(flags[0]),
            Cells::Texts(texts) => Object::Text(String::from_utf8_lossy(texts.cells()[0]).into()),
            numbers => match numbers.number(0) {
                Number::Int(int) => Object::Int(int),
                Number::Float(float) => Object::Float(float),
            },
        }
    }

    pub fn is_valid(&self, position: usize) -> bool {
        self.valid.as_ref().is_none_or(|valid| valid[position])
    }

    /// False for each cell that is missing without being NaN.
    pub fn not_null(&self) -> Option<Vec<bool>> {
        let mut valid = self.valid.clone()?;
        if let Cells::Floats(floats) = &self.cells {
            valid.iter_mut().zip(floats).for_each(|(flag, float)| *flag |= float.is_nan());
        }
        Some(valid)
    }

    /// Whether each number is present and not zero.
    pub fn into_truths(self) -> Vec<bool> {
        let truths = match self.cells {
            Cells::Flags(flags) => flags,
            numbers => numbers.floats().iter().map(|&number| number != 0.0).collect(),
        };
        where_valid(truths, self.valid.as_deref(), false)
    }

    /// A cell for each of `rows` rows, even of a constant.
    pub fn for_rows(self, rows: usize) -> Block {
        match self.extent {
            Extent::Constant => self.gather(&vec![0; rows], Extent::Rows),
            _ => self,
        }
    }

    /// Appends a missing cell, and gives its position.
    pub fn push_missing(&mut self) -> usize {
        let position = self.cells.len();
        self.valid.get_or_insert_with(|| vec![true; position]).push(false);
        match &mut self.cells {
            Cells::Flags(cells) => cells.push(false),
            Cells::Ints(cells) => cells.push(0),
            Cells::Floats(cells) => cells.push(0.0),
            Cells::Exact(cells) => cells.push(Number::Int(0)),
            Cells::Texts(cells) => cells.push_missing(),
        }
        position
    }

    pub fn gather(&self, positions: &[usize], extent: Extent) -> Block {
        let valid = self.valid.as_ref().map(|valid| gather(valid, positions));
        Block { cells: self.cells.gather(positions), valid, extent }
    }

    /// Two operands cell for cell, unless one is a constant: a row meets each of its items.
    pub fn align(self, other: Block) -> Result<(Block, Block, Extent)> {
        let extent = self.extent.join(&other.extent)?;
        Ok((self.spread(&extent), other.spread(&extent), extent))
    }

    /// A row's cell for each of its items, if `extent` has those.
    pub fn spread(self, extent: &Extent) -> Block {
        let (Extent::Rows, Extent::Items(items)) = (&self.extent, extent) else { return self };
        let owners: Vec<usize> = items.offsets.owners().map(|row| row as usize).collect();
        self.gather(&owners, extent.clone())
    }
}

impl Extent {
    /// That of a result of two operands. A row is missing if it is in either.
    pub fn join(&self, other: &Extent) -> Result<Extent> {
        let (own, theirs) = match (self, other) {
            (Extent::Items(own), Extent::Items(theirs)) if !Rc::ptr_eq(own, theirs) => {
                (own, theirs)
            }
            (Extent::Items(_), _) | (_, Extent::Constant) => return Ok(self.clone()),
            _ => return Ok(other.clone()),
        };
        let is_sparse = own.zeros.is_some() || theirs.zeros.is_some();
        ensure!(
            own.offsets == theirs.offsets && !is_sparse,
            Argument,
            "The two sides do not have the same items in each row."
        );
        let valid = both_valid(own.valid.clone(), theirs.valid.clone(), own.offsets.groups());
        Ok(Extent::Items(Items { valid, ..Items::clone(own) }.into()))
    }
}

/// The mask of `len` cells that need both operands, either of which may be a constant.
pub fn both_valid(
    left: Option<Vec<bool>>,
    right: Option<Vec<bool>>,
    len: usize,
) -> Option<Vec<bool>> {
    let spread = |mask: Vec<bool>| if mask.len() == len { mask } else { vec![mask[0]; len] };
    match (left.map(spread), right.map(spread)) {
        (Some(left), right) => Some(where_valid(left, right.as_deref(), false)),
        (None, right) => right,
    }
}
