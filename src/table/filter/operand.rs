//! What an expression comes to over a block of rows.

use std::rc::Rc;

use super::cell::Cell;
use crate::array::{DType, Dense, Number, Object, Offsets, Values, parse_time};
use crate::{Result, limits};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Bool,
    /// With the dtype that NumPy would compute in, if that is a float.
    Number(Option<DType>),
    Text,
    /// Text whose order may not be the alphabet's.
    Category,
    Time,
    /// The literal `None`.
    Nothing,
}

impl Type {
    pub fn is_numeric(self) -> bool {
        matches!(self, Type::Bool | Type::Number(_))
    }

    pub fn is_text(self) -> bool {
        matches!(self, Type::Text | Type::Category)
    }

    pub fn name(self) -> &'static str {
        match self {
            Type::Bool => "a condition",
            Type::Number(_) => "a number",
            Type::Text | Type::Category => "text",
            Type::Time => "a time",
            Type::Nothing => "None",
        }
    }
}

/// What each cell stands for.
#[derive(Clone, PartialEq)]
pub enum Extent {
    /// One cell for all rows.
    Constant,
    Rows,
    Items(Rc<Items>),
}

/// Several cells in each row.
#[derive(PartialEq)]
pub struct Items {
    pub offsets: Offsets,
    /// For a sparse matrix, how many zeros each row's last cell stands for.
    pub zeros: Option<Vec<u64>>,
    /// For ragged rows and records, 0 for each that is missing as a whole.
    pub valid: Option<Vec<u8>>,
}

#[derive(Clone)]
pub struct Operand<'a> {
    pub cells: Vec<Cell<'a>>,
    pub type_: Type,
    pub extent: Extent,
}

/// A block of one input, flattened so that operands can borrow its text.
pub struct Input {
    elements: Dense,
    is_category: bool,
    extent: Extent,
}

impl Input {
    pub fn new(values: Values) -> Result<Input> {
        let items = |offsets, zeros, valid| Extent::Items(Rc::new(Items { offsets, zeros, valid }));
        Ok(match values {
            Values::Ragged(ragged) => {
                let outer = ragged.offsets().clone();
                let valid =
                    Some(ragged.valid().map_or_else(|| vec![1; outer.groups()], <[u8]>::to_vec));
                let inner = match ragged.into_items() {
                    Values::Sparse(matrix) => Input::new(matrix.to_dense()?.into())?,
                    items => Input::new(items)?,
                };
                let offsets = match &inner.extent {
                    Extent::Items(within) => Offsets::new(
                        outer
                            .pointers()
                            .iter()
                            .map(|&at| within.offsets.pointers()[at as usize])
                            .collect(),
                    )?,
                    _ => outer,
                };
                Input { extent: items(offsets, None, valid), ..inner }
            }
            Values::Sparse(matrix) if matrix.width() != 1 => {
                let matrix = matrix.canonical()?;
                let zeros: Vec<u64> =
                    matrix.offsets().sizes().map(|size| matrix.width() as u64 - size).collect();
                let (mut entries, zero) = (matrix.data().clone(), matrix.offsets().items());
                entries.append(&Dense::zeros(entries.dtype(), vec![1])?)?;
                let cells = |(span, &zeros): (std::ops::Range<usize>, &u64)| {
                    [span.start as u64..span.end as u64, zero..zero + zeros.min(1)]
                };
                let elements = entries
                    .take(&matrix.offsets().spans().zip(&zeros).flat_map(cells).collect())?;
                let offsets = Offsets::from_sizes(
                    matrix.offsets().sizes().zip(&zeros).map(|(size, zeros)| size + zeros.min(&1)),
                );
                Input { elements, is_category: false, extent: items(offsets, Some(zeros), None) }
            }
            Values::Record(record) => {
                let valid =
                    record.valid().map_or_else(|| vec![1; record.shape()[0]], <[u8]>::to_vec);
                let offsets = Offsets::from_sizes(valid.iter().map(|_| 0));
                Input {
                    elements: Dense::zeros(DType::Complex64, vec![0])?,
                    is_category: false,
                    extent: items(offsets, None, Some(valid)),
                }
            }
            other => {
                let is_category = matches!(other, Values::Categorical(_));
                let elements = other.into_dense()?;
                let width = elements.width() as u64;
                let regular =
                    || items(Offsets::from_sizes((0..elements.rows()).map(|_| width)), None, None);
                Input {
                    extent: if width == 1 { Extent::Rows } else { regular() },
                    elements,
                    is_category,
                }
            }
        })
    }

    /// One flag for each row, if rows can be missing as a whole.
    pub fn missing_rows(&self) -> Option<Vec<Cell<'static>>> {
        let Extent::Items(items) = &self.extent else { return None };
        Some(items.valid.as_ref()?.iter().map(|&flag| (flag == 0).into()).collect())
    }

    pub fn operand(&self) -> Result<Operand<'_>> {
        let (dense, dtype) = (&self.elements, self.elements.dtype());
        limits::allocation(dense.count() as u64, size_of::<Cell>() as u64)?;
        let (type_, mut cells): (_, Vec<Cell>) = match (dtype, dense.strings()) {
            (_, Some(strings)) => (
                if self.is_category { Type::Category } else { Type::Text },
                strings.iter().map(Cell::Text).collect(),
            ),
            (DType::Datetime(unit), _) => {
                let by_calendar = |count| {
                    parse_time(
                        &(crate::array::format_time(count, unit)?
                            + &"-01-01"[3 * (unit as usize)..]),
                    )
                };
                let time = |count: i64| match unit.nanoseconds() {
                    _ if count == i64::MIN => None,
                    Some(each) => Some(each * i128::from(count)),
                    None => by_calendar(count),
                };
                (
                    Type::Time,
                    dense
                        .to_i64s()?
                        .into_iter()
                        .map(|count| time(count).map_or(Cell::Missing, Cell::Int))
                        .collect(),
                )
            }
            (DType::Complex64 | DType::Complex128, _) => {
                bail!(
                    Argument,
                    "Records and complex numbers cannot be compared. Name a field, as in pose.yaw."
                )
            }
            (DType::Bool, _) => (Type::Bool, dense.numbers().map(Cell::from).collect()),
            _ => (
                Type::Number(dtype.is_float().then_some(dtype)),
                dense.numbers().map(Cell::from).collect(),
            ),
        };
        if dense.valid().is_some() || dtype.is_time() {
            cells
                .iter_mut()
                .zip(dense.present())
                .filter(|pair| pair.1 == 0)
                .for_each(|pair| *pair.0 = Cell::Missing);
        }
        Ok(Operand { cells, type_, extent: self.extent.clone() })
    }
}

impl<'a> Operand<'a> {
    pub fn literal(literal: &'a Object) -> Operand<'a> {
        let (cell, type_) = match literal {
            Object::Bool(flag) => ((*flag).into(), Type::Bool),
            Object::Int(int) => (Cell::Int(*int), Type::Number(None)),
            Object::Float(float) => (Cell::Float(*float), Type::Number(None)),
            Object::Text(text) => (Cell::Text(text.as_bytes()), Type::Text),
            _ => (Cell::Missing, Type::Nothing),
        };
        Operand { cells: vec![cell], type_, extent: Extent::Constant }
    }

    pub fn map(mut self, type_: Type, change: &dyn Fn(Cell<'a>) -> Cell<'a>) -> Operand<'a> {
        self.cells.iter_mut().for_each(|cell| *cell = change(*cell));
        Operand { type_, ..self }
    }

    /// Rounds to a narrow float, as NumPy does to results and to the literals that meet one.
    pub fn rounded(self, dtype: Option<DType>) -> Operand<'a> {
        let Some(dtype) = dtype.filter(|&dtype| dtype != DType::Float64) else { return self };
        self.map(Type::Number(Some(dtype)), &|cell| {
            let Some(number) = cell.number() else { return cell };
            let slot = &mut [0; 4][..dtype.size()];
            dtype.store(number, slot);
            match dtype.load(slot) {
                Number::Float(float) if float.is_infinite() => cell,
                rounded => rounded.into(),
            }
        })
    }

    /// A constant as the type that it meets would read it.
    pub fn suited_to(self, other: Type) -> Result<Operand<'a>> {
        match (self.type_, other, &self.cells[..]) {
            _ if self.extent != Extent::Constant => Ok(self),
            (Type::Number(None), Type::Number(dtype), _) => Ok(self.rounded(dtype)),
            (Type::Text, Type::Time, [Cell::Text(text)]) => {
                let time = str::from_utf8(text).ok().and_then(parse_time);
                let time = time.ok_or_else(|| {
                    error!(Argument, "Write a time as \"2024-03-01\" or \"2024-03-01 12:30\".")
                })?;
                Ok(self.map(Type::Time, &|_| Cell::Int(time)))
            }
            _ => Ok(self),
        }
    }

    /// Combines cell by cell. A constant meets every row, and a row each of its items.
    pub fn zip(
        self,
        other: Operand<'a>,
        type_: Type,
        join: &dyn Fn(Cell<'a>, Cell<'a>) -> Cell<'a>,
    ) -> Result<Operand<'a>> {
        Ok(match (self.extent.clone(), &other.extent) {
            (_, Extent::Constant) => self.map(type_, &|cell| join(cell, other.cells[0])),
            (Extent::Constant, _) | (Extent::Rows, Extent::Items(_)) => {
                other.zip(self, type_, &|right, left| join(left, right))?
            }
            (Extent::Items(items), Extent::Rows) => {
                let cells = items.offsets.owners().map(|row| other.cells[row as usize]).collect();
                self.zip(Operand { cells, extent: Extent::Items(items), type_ }, type_, join)?
            }
            (own, theirs) => {
                let is_alike = match (&own, theirs) {
                    (Extent::Items(own), Extent::Items(theirs)) => {
                        let is_sparse = own.zeros.is_some() || theirs.zeros.is_some();
                        Rc::ptr_eq(own, theirs) || (own.offsets == theirs.offsets && !is_sparse)
                    }
                    _ => true,
                };
                ensure!(
                    is_alike,
                    Argument,
                    "The two sides do not have the same items in each row."
                );
                let cells = self
                    .cells
                    .iter()
                    .zip(&other.cells)
                    .map(|(left, right)| join(*left, *right))
                    .collect();
                Operand { cells, type_, extent: own }
            }
        })
    }
}
