//! One column of a block, which is a NumPy array or one of pandas' extension arrays.

use std::rc::Rc;

use crate::array::{DType, Dense, Runs};
use crate::format::python::pandas::{Holder, Series, StringType};
use crate::format::python::pickle::heap::Value;
use crate::format::python::pickle::nodes::Interpreted;
use crate::format::python::pickle::{Pickle, malformed};
use crate::tree::{Array, Form};
use crate::{Error, Result};

impl Pickle {
    /// A block has a row for each column, and `position` is that row.
    pub(super) fn series(self: &Rc<Pickle>, block: Value, position: u64) -> Result<Series> {
        let heap = &self.heap;
        let (class, args, state) = heap.call(block).ok_or_else(|| malformed("column"))?;
        if class.starts_with("numpy.") {
            return self.in_ndarray(block, position);
        }
        if let (Some(data), Some(mask)) = (heap.get(state, "_data"), heap.get(state, "_mask")) {
            return masked(self.ndarray(data)?, self.ndarray(mask)?);
        }
        let (dtype, data) = match (class, args, heap.items(state)) {
            ("pandas.array", &[data, dtype], _) => (dtype, data),
            (_, _, Some(&[one, other, ..])) if self.is_dtype(one) => (one, other),
            (_, _, Some(&[data, dtype, ..])) => (dtype, data),
            _ => {
                let data = self.entry(state, &["_ndarray", "_codes", "_pa_array", "_data"]);
                heap.get(state, "_dtype").zip(data).ok_or_else(|| unknown(class))?
            }
        };
        self.extension(dtype, data, position)
    }

    fn is_dtype(&self, value: Value) -> bool {
        self.heap.call(value).is_some_and(|(class, ..)| class.ends_with("type"))
    }

    fn extension(self: &Rc<Pickle>, dtype: Value, data: Value, position: u64) -> Result<Series> {
        let heap = &self.heap;
        let (class, args, state) = heap.call(dtype).ok_or_else(|| malformed("dtype"))?;
        // A dtype is made of its arguments, or else is given them as its state.
        let part = |at: usize, keys| args.get(at).copied().or_else(|| self.entry(state, keys));
        let wrong = || malformed("dtype");
        match class.rsplit('.').next().unwrap_or_default() {
            "dtype" | "NumpyEADtype" | "PandasDtype" => self.in_ndarray(data, position),
            "CategoricalDtype" => {
                let categories = part(0, &["categories", "_categories"]).ok_or_else(wrong)?;
                let is_ordered =
                    matches!(part(1, &["ordered", "_ordered"]), Some(Value::Bool(true)));
                Series::categorical(self.ndarray(data)?, self.flat_index(categories)?, is_ordered)
            }
            "DatetimeTZDtype" => {
                let zone = self.zone(part(1, &["tz", "_tz"]).ok_or_else(wrong)?)?;
                Ok(self.in_ndarray(data, position)?.zoned(&zone))
            }
            "StringDtype" => {
                let storage = part(0, &["storage"]).and_then(|storage| heap.text(storage));
                let kind = StringType {
                    is_arrow: storage.is_some_and(|storage| storage.starts_with("pyarrow")),
                    has_nan: matches!(part(1, &["_na_value"]), Some(Value::Float(_))),
                };
                let array = match heap.call(data) {
                    Some(("pyarrow.lib._restore_array", &[parts], _)) => {
                        self.arrow_strings(parts)?
                    }
                    _ => as_text(self.in_ndarray(data, position)?.array),
                };
                Ok(Series { array, holder: Holder::Strings(kind) })
            }
            _ => Err(unknown(class)),
        }
    }

    fn in_ndarray(self: &Rc<Pickle>, block: Value, position: u64) -> Result<Series> {
        match self.view_as_is(block)? {
            Interpreted::Objects { shape, names: None, items, .. } => {
                let len = shape.last().copied().unwrap_or(0) as usize;
                let rest = (position as usize).checked_mul(len).and_then(|at| items.get(at..));
                let cells = rest.and_then(|rest| rest.get(..len));
                self.cells(block, cells.ok_or_else(|| malformed("block"))?.to_vec())
            }
            Interpreted::Array(node) => row_of(node.array()?, position).map(Series::plain),
            _ => Err(malformed("block")),
        }
    }

    /// A NumPy array of one axis.
    pub(super) fn ndarray(&self, value: Value) -> Result<Array> {
        match self.view_as_is(value)? {
            Interpreted::Array(node) => row_of(node.array()?, 0),
            _ => Err(malformed("array")),
        }
    }
}

pub(super) fn unknown(class: &str) -> Error {
    error!(
        Unsupported,
        "Values of the class {class} cannot be a column. Convert them with `astype`, or list the frame to see what is stored."
    )
}

/// One row of a block as an array of its own. A block of one axis is its only row.
fn row_of(block: Array, position: u64) -> Result<Array> {
    let (len, dtype) = match (&block.form().shape[..], block.form().dtype()) {
        ([_], _) if position == 0 => return Ok(block),
        (&[rows, len], Some(dtype)) if position < rows => (len, dtype),
        _ => return Err(malformed("block")),
    };
    let row = block.take(&(position..position + 1).into());
    Ok(Array::new(Form::dense(dtype, vec![len]), move |rows: &Runs| {
        let cells = row.take_axis(1, &rows.clone().into())?.read_dense(&(0..1).into())?;
        Ok(cells.reshape(vec![rows.count() as usize])?.into())
    }))
}

fn masked(data: Array, mask: Array) -> Result<Series> {
    if mask.len() != data.len() || mask.form().dtype() != Some(DType::Bool) {
        return Err(malformed("mask"));
    }
    let values = data.clone();
    let array = Array::new(data.form().clone(), move |rows: &Runs| {
        let (values, mask) = (values.read_dense(rows), mask.read_dense(rows)?);
        Ok(values?.with_valid(Some(mask.bytes().iter().map(|flag| 1 - flag).collect()))?.into())
    });
    Ok(Series { array, holder: Holder::Masked(data) })
}

/// Strings that are all missing have nothing to tell their type by.
fn as_text(array: Array) -> Array {
    if array.form().dtype().is_some_and(DType::is_string) {
        return array;
    }
    let form = Form::dense(DType::Str, vec![array.len()]);
    array.map(form, |values| {
        let blank = Dense::zeros(DType::Str, vec![values.rows()])?;
        Ok(blank.with_valid(Some(vec![0; values.rows()]))?.into())
    })
}
