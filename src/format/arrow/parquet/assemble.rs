//! Rebuilds nested values from their leaves.
//!
//! Each value of a leaf has two levels. Its definition level counts the nullable fields and the
//! lists on its path that are there, and not empty. Its repetition level is the depth of the list
//! that it continues, or 0 if it starts a row.

use arrow_schema::DataType;
use parquet::basic::Type;
use parquet::schema::types::ColumnDescPtr;

use super::super::column::{self, Column};
use super::super::{damaged, decimal};
use super::chunk::Leaf;
use super::page::value_size;
use super::picked::Picked;
use crate::Result;
use crate::array::{Categorical, DType, Dense, Dictionary, Offsets, Strings, Values};

/// The levels around a column.
#[derive(Clone, Copy, Default)]
pub struct Depth {
    /// From this definition level on, its parent is there.
    defined: u8,
    /// From this one on, the nearest list has an item, so that the column has a slot to fill.
    listed: u8,
    repeated: u8,
}

impl Depth {
    fn present(self, column: &Column) -> u8 {
        self.defined + u8::from(column.is_nullable)
    }

    fn inside(self, column: &Column) -> Depth {
        let defined = self.present(column);
        match column.stored {
            DataType::Struct(_) => Depth { defined, ..self },
            _ => Depth { defined: defined + 1, listed: defined + 1, repeated: self.repeated + 1 },
        }
    }

    fn starts_slot(self, (repetition, definition): (u8, u8)) -> bool {
        repetition <= self.repeated && definition >= self.listed
    }

    /// Appends the deepest repetition and definition level of each leaf under a column.
    pub fn of_leaves(self, column: &Column, levels: &mut Vec<(i16, i16)>) {
        if column.children.is_empty() {
            levels.push((self.repeated.into(), self.present(column).into()));
        }
        column.children.iter().for_each(|child| self.inside(column).of_leaves(child, levels));
    }
}

/// Leaves with their descriptions, the next one last.
pub type Leaves<'a> = Vec<(Leaf, &'a ColumnDescPtr)>;

/// Takes from `leaves` those of `column`, which has to come out with `slots` values.
pub fn assemble(
    column: &Column,
    depth: Depth,
    slots: usize,
    leaves: &mut Leaves,
) -> Result<Values> {
    let (first, _) = &leaves[leaves.len() - 1];
    let (present, inside) = (depth.present(column), depth.inside(column));
    let levels = || {
        let repetition = first.repetition.iter().copied().chain(std::iter::repeat(0));
        repetition.zip(first.definition.iter().copied())
    };
    let is_full = first.values.count == first.definition.len() || present == depth.listed;
    let valid = (!is_full).then(|| {
        let own = levels().filter(|&pair| depth.starts_slot(pair));
        own.map(|(_, definition)| u8::from(definition >= present)).collect::<Vec<_>>()
    });
    let values = if column.children.is_empty() {
        let (leaf, description) = leaves.pop().expect("every leaf was read");
        scalars(column, leaf, description, valid)?
    } else if let DataType::Struct(_) = column.stored {
        let fields = column.children.iter().map(|child| assemble(child, inside, slots, leaves));
        column.record(slots, fields.collect::<Result<_>>()?, valid)?
    } else {
        let (mut pointers, mut items) = (Vec::with_capacity(slots + 1), 0);
        for pair in levels() {
            if depth.starts_slot(pair) {
                pointers.push(items);
            }
            items += u64::from(inside.starts_slot(pair));
        }
        pointers.push(items);
        let items = assemble(&column.children[0], inside, items as usize, leaves)?;
        column.list(Offsets::new(pointers)?, items, valid)?
    };
    if values.rows() == slots {
        Ok(values)
    } else {
        Err(damaged("a column's levels do not fit together"))
    }
}

fn scalars(
    column: &Column,
    leaf: Leaf,
    description: &ColumnDescPtr,
    valid: Option<Vec<u8>>,
) -> Result<Values> {
    let stored = match &column.stored {
        DataType::Dictionary(_, values) => values,
        plain => plain,
    };
    let mut dense = typed(stored, description, leaf.values)?;
    if let Some(valid) = valid.filter(|valid| valid.contains(&0)) {
        dense = column::spread(dense, &valid, 1)?;
    }
    if *stored == column.stored {
        return column.leaf(dense);
    }
    // Pages may use the dictionary or not, so codes are given anew, in the dictionary's order.
    let (mut categories, dtype) = (Dictionary::default(), dense.dtype());
    if let Some(page) = leaf.dictionary {
        let mut entries = Picked::default();
        entries.extend(&page.stored, 0..page.stored.count(), None)?;
        categories.encode(&typed(stored, description, entries)?.into())?;
    }
    let codes = Dense::from_numbers(&categories.encode(&dense.into())?);
    Ok(Categorical::new(&codes, categories.into_values(dtype)?.into())?.into())
}

/// Physical values in the dtype that they stand for.
fn typed(stored: &DataType, leaf: &ColumnDescPtr, picked: Picked) -> Result<Dense> {
    let (dtype, physical) = (column::dtype(stored)?, leaf.physical_type());
    let Picked { bytes, mut offsets, count } = picked;
    let digits = column::decimal_digits(stored);
    if *stored == DataType::Null {
        return Dense::zeros(dtype, vec![count])?.with_valid(Some(vec![0; count]));
    }
    match value_size(leaf) {
        Some(_) if physical == Type::INT96 => return julian_times(dtype, &bytes),
        Some(size) if dtype.is_string() || digits.is_some() => {
            offsets = Offsets::from_sizes((0..count).map(|_| size as u64));
        }
        Some(4) if *stored == DataType::Date64 => {
            let days = bytes.as_chunks().0.iter().map(|days| i64::from(i32::from_le_bytes(*days)));
            return column::numbers(
                dtype,
                8,
                days.flat_map(|days| (days * 86_400_000).to_le_bytes()).collect(),
            );
        }
        Some(size) => return column::numbers(dtype, size, bytes),
        None => {}
    }
    let strings = Strings::from_parts(offsets, bytes);
    match digits {
        Some((_, scale)) => {
            let is_big_endian = !matches!(physical, Type::INT32 | Type::INT64);
            decimal::values(dtype, scale, &mut strings.iter(), is_big_endian)
        }
        None => column::strings(dtype, strings),
    }
}

/// Spark's old timestamps: the nanoseconds of the day, and then the Julian day.
fn julian_times(dtype: DType, bytes: &[u8]) -> Result<Dense> {
    const EPOCH_DAY: i128 = 2_440_588;
    let DType::Datetime(unit) = dtype else { return Err(damaged("an INT96 is not a time")) };
    let counts = bytes.as_chunks::<12>().0.iter().map(|time| {
        let (within, day) =
            (i64::from_le_bytes(*time.first_chunk()?), i32::from_le_bytes(*time.last_chunk()?));
        let nanoseconds = (i128::from(day) - EPOCH_DAY) * 86_400_000_000_000 + i128::from(within);
        i64::try_from(nanoseconds.div_euclid(unit.nanoseconds()?)).ok()
    });
    let counts: Vec<i64> = counts.collect::<Option<_>>().ok_or_else(|| {
        error!(Unsupported, "An INT96 timestamp is outside the years 1678 to 2261, which {dtype} holds. Write it in microseconds.")
    })?;
    column::numbers(dtype, 8, counts.into_iter().flat_map(i64::to_le_bytes).collect())
}
