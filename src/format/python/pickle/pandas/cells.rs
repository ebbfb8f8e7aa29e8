//! A column of dtype `object`, whose cells pandas leaves to be anything.

use std::rc::Rc;

use jiff::civil::Date;

use super::arrays::unknown;
use super::literals::whole;
use crate::array::{DType, Dense, Rows};
use crate::format::python::pandas::{Holder, Series, dates};
use crate::format::python::pickle::heap::{VALUE_BYTES, Value};
use crate::format::python::pickle::nodes::Interpreted;
use crate::format::python::pickle::original::Cells;
use crate::format::python::pickle::{Original, Pickle, malformed};
use crate::source::task;
use crate::tree::{Array, Container, Node, Origin};
use crate::{Result, limits};

/// The `width` columns of a pickled array of objects, which has a row for each of the frame's.
pub fn object_columns(bytes: Vec<u8>, width: usize) -> Result<Vec<Result<Series>>> {
    let pickle = whole(bytes)?;
    pickle.within_allowance(|| {
        let Interpreted::Objects { shape, items, .. } = pickle.view_as_is(pickle.root)? else {
            return Err(malformed("block"));
        };
        // pandas does not transpose a block without rows.
        if shape.get(1).copied().unwrap_or(1) != width as u64 && !items.is_empty() {
            return Err(malformed("block"));
        }
        let cells = |position| items.iter().skip(position).step_by(width).copied().collect();
        Ok((0..width).map(|position| pickle.cells(pickle.root, cells(position))).collect())
    })
}

/// Some rows of columns of one array of objects, as an array of two axes. `None` if any of them is
/// not written as the objects that it was.
pub fn object_block(columns: &[Series], rows: &Rows) -> Result<Option<Node>> {
    fn original(column: &Series) -> Option<(&Original, &[Value])> {
        let (Holder::Objects(node) | Holder::Mixed(node)) = &column.holder else { return None };
        Original::of(node).and_then(|own| Some((own, &own.cells.as_ref()?.items[..])))
    }
    let all: Option<Vec<_>> = columns.iter().map(original).collect();
    let Some(all @ [(first, _), ..]) = all.as_deref() else { return Ok(None) };
    limits::allocation(rows.count(), all.len() as u64 * VALUE_BYTES)?;
    let items = rows.iter().flat_map(|row| all.iter().map(move |(_, own)| own[row as usize]));
    let cells = Cells { shape: vec![rows.count(), all.len() as u64], items: items.collect() };
    // Only its rows count, since the writer copies the cells.
    let stand_in = Dense::zeros(DType::Bool, vec![rows.count() as usize])?;
    let origin = Origin::Sequence(Container::Objects(2), Rc::default());
    let node = Node::from(stand_in).with_origin(origin);
    Ok(Some(first.pickle.of_cells(node, first.value, cells)))
}

impl Pickle {
    /// Some cells of the array `block`. NaN, `NA` and `NaT` are missing, as they are to pandas.
    pub(super) fn cells(self: &Rc<Pickle>, block: Value, mut cells: Vec<Value>) -> Result<Series> {
        self.spend(cells.len())?;
        for cell in cells.iter_mut().filter(|cell| self.is_pandas_missing(**cell)) {
            *cell = Value::None;
        }
        let is_nan = |cell: Value| matches!(cell, Value::Float(float) if float.is_nan());
        let read: Vec<Value> =
            cells.iter().map(|&cell| if is_nan(cell) { Value::None } else { cell }).collect();
        if let Some(dates) = self.date_cells(&read)? {
            return Ok(Series::plain(dates));
        }
        let cells = Cells { shape: vec![cells.len() as u64], items: cells };
        let node = |array: &Array, each: Origin| {
            let origin = Origin::Sequence(Container::Objects(1), each.into());
            Box::new(self.of_cells(Node::from(array.clone()).with_origin(origin), block, cells))
        };
        match self.stack(&read, 0) {
            Ok((array, each)) => Ok(Series { holder: Holder::Objects(node(&array, each)), array }),
            Err(error) if task::is_interrupted() => Err(error),
            Err(_) => {
                let array = self.printed_cells(&read)?;
                Ok(Series { holder: Holder::Mixed(node(&array, Origin::Scalar)), array })
            }
        }
    }

    fn is_pandas_missing(&self, cell: Value) -> bool {
        let name = self.heap.call(cell).map_or(self.heap.global(cell), |call| call.0);
        matches!(name, "pandas._libs.missing.NA" | "pandas._libs.tslibs.nattype.__nat_unpickle")
    }

    /// `None` unless there are dates, and nothing else.
    fn date_cells(&self, cells: &[Value]) -> Result<Option<Array>> {
        let mut days = Vec::new();
        for &cell in cells {
            days.push(match self.heap.call(cell) {
                Some(("datetime.date", &[state], _)) => day(&self.bytes(state)?)?,
                _ if cell.is_none() => 0,
                _ => return Ok(None),
            });
        }
        let valid: Vec<u8> = cells.iter().map(|cell| u8::from(!cell.is_none())).collect();
        if !valid.contains(&1) {
            return Ok(None);
        }
        Ok(Some(dates(&Dense::from_numbers(&days).with_valid(Some(valid))?.into(), 0)))
    }

    /// Text and numbers as text. Anything else has no spelling that would be its value.
    fn printed_cells(&self, cells: &[Value]) -> Result<Array> {
        let printed = |&cell: &Value| match self.view_as_is(cell)? {
            Interpreted::None | Interpreted::Number(_) | Interpreted::String(..) => {
                self.key(cell, 0)
            }
            Interpreted::Array(node) if node.origin == Origin::NumpyScalar => self.key(cell, 0),
            Interpreted::Inert => Err(unknown(self.heap.call(cell).map_or("type", |call| call.0))),
            _ => bail!(Unsupported, "This holds containers of unlike things, so it is no column."),
        };
        let texts = cells.iter().map(printed).collect::<Result<Vec<_>>>()?;
        let valid = cells.iter().map(|cell| u8::from(!cell.is_none())).collect();
        Ok(Dense::from_text(&texts).with_valid(Some(valid))?.into())
    }
}

/// The days since 1970 of a date's state.
fn day(state: &[u8]) -> Result<i64> {
    let &[high, low, month, day] = state else { return Err(malformed("date")) };
    let date = Date::new(i16::from_be_bytes([high, low]), month as i8, day as i8);
    let since = date.map_err(|_| malformed("date"))?.duration_since(Date::constant(1970, 1, 1));
    Ok(since.as_hours() / 24)
}
