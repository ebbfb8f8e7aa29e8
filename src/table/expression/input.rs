//! A block of a column, laid out as an expression's cells.

use std::ops::Range;
use std::rc::Rc;

use deckle_kernels::flags::nonzero;

use super::block::{Block, Extent, Items};
use super::cells::Cells;
use super::texts::Texts;
use crate::array::{
    Categorical, DType, Dense, Number, Offsets, Ragged, Sparse, TimeUnit, Values, format_time,
    parse_time,
};
use crate::{Result, limits};

/// A block of one column, flattened to its elements.
pub struct InputColumn {
    /// Dense or categorical. Records have none.
    elements: Option<Values>,
    extent: Extent,
}

fn items(offsets: Offsets, valid: Option<Vec<bool>>) -> Extent {
    Extent::Items(Rc::new(Items { offsets, zeros: None, columns: Vec::new(), valid }))
}

impl InputColumn {
    pub fn new(values: Values) -> Result<InputColumn> {
        let rows = values.rows();
        let even = |width: usize| Offsets::from_sizes(std::iter::repeat_n(width as u64, rows));
        match values {
            Values::Ragged(ragged) => InputColumn::ragged(ragged),
            Values::Sparse(matrix) if matrix.width() == 1 => {
                InputColumn::new(matrix.to_dense()?.into())
            }
            Values::Sparse(matrix) => InputColumn::sparse(matrix),
            Values::Record(record) => Ok(InputColumn {
                elements: None,
                extent: items(even(0), record.valid().map(nonzero)),
            }),
            elements => {
                let width = elements.shape().iter().skip(1).product();
                let extent = if width == 1 { Extent::Rows } else { items(even(width), None) };
                Ok(InputColumn { elements: Some(elements), extent })
            }
        }
    }

    /// A row's cells are all those within its items, however deep.
    fn ragged(ragged: Ragged) -> Result<InputColumn> {
        let (outer, valid) = (ragged.offsets().clone(), ragged.valid().map(nonzero));
        let inner = match ragged.into_items() {
            Values::Sparse(matrix) => InputColumn::new(matrix.to_dense()?.into())?,
            items => InputColumn::new(items)?,
        };
        let offsets = match &inner.extent {
            Extent::Items(within) => {
                let first_cell = |&item: &u64| within.offsets.pointers()[item as usize];
                Offsets::new(outer.pointers().iter().map(first_cell).collect())?
            }
            _ => outer,
        };
        Ok(InputColumn { extent: items(offsets, valid), ..inner })
    }

    /// A row's cells are its entries, and then one that stands for all its zeros.
    fn sparse(matrix: Sparse) -> Result<InputColumn> {
        let matrix = matrix.canonical()?;
        let stored = matrix.offsets();
        let zeros: Vec<u64> = stored.sizes().map(|size| matrix.width() as u64 - size).collect();
        let (mut entries, zero) = (matrix.data().clone(), stored.items());
        entries.append(&Dense::zeros(entries.dtype(), vec![1])?)?;
        let cells = |(span, &zeros): (Range<usize>, &u64)| {
            [span.start as u64..span.end as u64, zero..zero + zeros.min(1)]
        };
        let elements =
            Some(entries.take(&stored.spans().zip(&zeros).flat_map(cells).collect())?.into());
        let offsets = Offsets::from_sizes(
            stored.sizes().zip(&zeros).map(|(size, zeros)| size + zeros.min(&1)),
        );
        let mut columns = Vec::with_capacity(offsets.items() as usize);
        for (span, &zeros) in stored.spans().zip(&zeros) {
            let own = &matrix.indices()[span];
            let first_zero = (0..).zip(own).take_while(|(column, own)| column == *own).count();
            columns.extend_from_slice(own);
            columns.extend((zeros > 0).then_some(first_zero as u32));
        }
        let items = Items { offsets, zeros: Some(zeros), columns, valid: None };
        Ok(InputColumn { elements, extent: Extent::Items(items.into()) })
    }

    /// Whether each ragged row or record is missing as a whole.
    pub fn missing_rows(&self) -> Block {
        let Extent::Items(items) = &self.extent else { unreachable!("these rows have items") };
        let is_missing = |row: usize| items.valid.as_ref().is_some_and(|valid| !valid[row]);
        let flags = (0..items.offsets.groups()).map(is_missing).collect();
        Block::new(Cells::Flags(flags), None, Extent::Rows)
    }

    pub fn block(&self) -> Result<Block> {
        let extent = self.extent.clone();
        match &self.elements {
            Some(Values::Dense(dense)) => dense_block(dense, extent),
            Some(Values::Categorical(values)) => categorical_block(values, extent),
            _ => unreachable!("binding refuses the values of records"),
        }
    }
}

fn dense_block(dense: &Dense, extent: Extent) -> Result<Block> {
    limits::allocation(dense.count() as u64, size_of::<Number>() as u64)?;
    let dtype = dense.dtype();
    let passes_int64 = || dense.numbers().any(|int| int > Number::Int(i64::MAX.into()));
    let cells = match (dtype, dense.shared_strings()) {
        (_, Some(strings)) => Cells::Texts(Texts::sharing(strings.clone())),
        (DType::Bool, _) => Cells::Flags(nonzero(dense.bytes())),
        (DType::Datetime(unit), _) => instants(&dense.to_i64s()?, unit),
        (DType::UInt64, _) if passes_int64() => Cells::Exact(dense.numbers().collect()),
        _ if dtype.is_float() => Cells::Floats(dense.to_f64s()?),
        _ => Cells::Ints(dense.to_i64s()?),
    };
    let valid =
        if dtype.is_time() { Some(nonzero(&dense.present())) } else { dense.valid().map(nonzero) };
    Ok(Block::new(cells, valid, extent))
}

fn categorical_block(values: &Categorical, extent: Extent) -> Result<Block> {
    let mut categories = dense_block(values.categories(), Extent::Rows)?;
    let missing = categories.push_missing();
    let positions: Vec<usize> = values.positions().map(|at| at.unwrap_or(missing)).collect();
    Ok(categories.gather(&positions, extent))
}

fn instants(counts: &[i64], unit: TimeUnit) -> Cells {
    let instant = |&count: &i64| nanoseconds(count, unit).map_or(Number::Int(0), Number::Int);
    Cells::narrowed(counts.iter().map(instant).collect())
}

/// The instant at which a datetime starts, unless it is `NaT`.
fn nanoseconds(count: i64, unit: TimeUnit) -> Option<i128> {
    match unit.nanoseconds() {
        _ if count == i64::MIN => None,
        Some(each) => Some(each * i128::from(count)),
        // Years and months differ in length, so these go by the calendar.
        None => {
            let first_day = if unit == TimeUnit::Year { "-01-01" } else { "-01" };
            parse_time(&(format_time(count, unit)? + first_day))
        }
    }
}
