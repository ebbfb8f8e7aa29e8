//! Lists of like things as arrays.
//!
//! The rules are those of [`Values::from_object`], but strings and arrays stay where they are until
//! they are read, and arrays of different dtypes are not alike.

use std::rc::Rc;

use foldhash::HashMap;

use super::Pickle;
use super::heap::{StringClass, Value};
use super::nodes::Interpreted;
use super::rows::{joined, masked, regroup};
use crate::array::{DType, Dense, Object, Offsets, Runs, Strings, Values, volume};
use crate::format::packed::{Field, Packed};
use crate::tree::{Array, Container, Content, Form, Lazy, Node, Origin, Spans};
use crate::{Code, Error, Result, limits};

/// An array, and what each of its rows was.
type Stacked = (Array, Origin);

fn unlike() -> Error {
    error!(Argument, "A list of unlike things is not an array.")
}

impl Pickle {
    pub(super) fn sequence(
        self: &Rc<Pickle>,
        container: Container,
        items: &[Value],
    ) -> Result<Node> {
        // A tuple of arrays, such as (x, y), is a set of parts rather than of rows.
        if let (Container::Tuple, Some(&first)) = (container, items.first()) {
            match self.view(first)?.1 {
                Interpreted::Dict(_) | Interpreted::Objects { .. } => return Err(unlike()),
                Interpreted::Array(node) if !is_scalar(&node) => return Err(unlike()),
                _ => {}
            }
        }
        let (array, rows) = self.stack(items, 0)?;
        Ok(Node::from(array).with_origin(Origin::Sequence(container, rows.into())))
    }

    /// An array of dtype `object`, or of records that have such a field, with their dtype and names.
    pub(super) fn objects(
        self: &Rc<Pickle>,
        shape: &[u64],
        record: Option<(Value, &[Value])>,
        items: &[Value],
    ) -> Result<Node> {
        let (mut array, rows) = match record {
            Some((dtype, names)) => {
                let (records, origin) = self.named_tuples(names, items)?;
                match self.dtype(dtype, 0) {
                    Ok(element) => (with_times(&records, &element), origin),
                    // The items are Python's own, so they can be read whatever the dtype is.
                    Err(error) if error.code() == Code::Unsupported => (records, origin),
                    Err(error) => return Err(error),
                }
            }
            None => self.stack(items, 0)?,
        };
        for axis in (1..shape.len()).rev() {
            // With an axis of length 0, no items stand for any number of rows.
            let count = volume(&shape[..axis]);
            self.spend(count.try_into().unwrap_or(usize::MAX))?;
            array = regroup(array, count, shape[axis])?;
        }
        let is_dense = |field: &(String, Form)| matches!(field.1.content, Content::Dense(_));
        let origin = match record {
            Some(_) if shape.len() == 1 && array.form().fields().iter().all(is_dense) => {
                Origin::Plain
            }
            _ => Origin::Sequence(Container::Objects(shape.len() as u8), rows.into()),
        };
        Ok(Node::from(array).with_origin(origin))
    }

    pub(super) fn string(self: &Rc<Pickle>, value: Value) -> Result<Node> {
        let (row, origin) = self.strings(&[value])?;
        let form = row.form().inside(1);
        let read = move |rows: &Runs| Ok(row.read_dense(rows)?.reshape(Vec::new())?.into());
        Ok(Node::from(Array::new(form, read)).with_origin(origin))
    }

    pub(super) fn stack(self: &Rc<Pickle>, rows: &[Value], depth: usize) -> Result<Stacked> {
        limits::nesting(depth)?;
        self.spend(rows.len())?;
        let first = rows.iter().find(|row| !row.is_none()).unwrap_or(&Value::None);
        match self.view(*first)?.1 {
            Interpreted::None | Interpreted::Number(_) => self.scalars(rows, Origin::Scalar),
            Interpreted::String(..) => {
                self.strings(rows).or_else(|_| self.scalars(rows, Origin::Scalar))
            }
            Interpreted::Array(node) if is_scalar(&node) => self.scalars(rows, node.origin),
            Interpreted::Dict(_) => self.records(rows, depth),
            Interpreted::Sequence(..) | Interpreted::Objects { .. } | Interpreted::Array(_) => {
                self.sequences(rows, depth)
            }
            Interpreted::Inert => Err(unlike()),
        }
    }

    fn scalars(&self, rows: &[Value], origin: Origin) -> Result<Stacked> {
        if let Some(numbers) = plain_numbers(rows)? {
            return Ok((numbers.into(), origin));
        }
        limits::allocation(rows.len() as u64, size_of::<Object>() as u64)?;
        let scalar = |&row: &Value| {
            Ok(match self.view(row)?.1 {
                Interpreted::None => Object::None,
                Interpreted::Number(number) => number,
                Interpreted::String(string, _) => {
                    self.spend(self.payload(string)?.size() as usize / 16)?;
                    Object::Bytes(self.bytes(string)?.into_owned())
                }
                Interpreted::Array(node)
                    if is_scalar(&node)
                        && !matches!(node.origin, Origin::BigInt | Origin::Masked) =>
                {
                    let one = node.array()?.read_all()?;
                    self.spend(one.memory() / 16)?;
                    Object::Array(one)
                }
                _ => return Err(unlike()),
            })
        };
        let scalars = rows.iter().map(scalar).collect::<Result<Vec<_>>>()?;
        let values = match numpy_numbers(&scalars) {
            Some(numbers) => numbers.into(),
            None => Values::from_object(&Object::List(scalars))?,
        };
        Ok((values.into(), origin))
    }

    fn strings(self: &Rc<Pickle>, rows: &[Value]) -> Result<Stacked> {
        let (mut dtype, mut origin) = (DType::Str, Origin::Bytes);
        let mut strings = Vec::with_capacity(rows.len());
        for &row in rows {
            let (value, view) = self.view(row)?;
            match view {
                Interpreted::None => {}
                Interpreted::String(_, spelling) if !spelling.is_utf8 => dtype = DType::Bytes,
                Interpreted::String(_, spelling) => {
                    if matches!(spelling.class, StringClass::Str | StringClass::OldStr) {
                        origin = Origin::Scalar;
                    }
                }
                _ => return Err(unlike()),
            }
            strings.push(value);
        }
        let form = Form::dense(dtype, vec![rows.len() as u64]);
        Ok((Array::new(form, Texts { pickle: self.clone(), strings, dtype }), origin))
    }

    fn string_bytes(&self, value: Value) -> u64 {
        match value {
            Value::String(span, _) => span.range().len() as u64,
            Value::None => 0,
            stored => self.payload(stored).map_or(0, |payload| payload.size()),
        }
    }

    fn records(self: &Rc<Pickle>, rows: &[Value], depth: usize) -> Result<Stacked> {
        let mut positions = HashMap::<String, usize>::default();
        let mut columns: Vec<(String, Vec<Value>)> = Vec::new();
        let (mut valid, mut last_rows) = (Vec::with_capacity(rows.len()), Vec::new());
        for (row, &value) in rows.iter().enumerate() {
            let entries = match self.view(value)?.1 {
                Interpreted::Dict(entries) => Some(entries),
                Interpreted::None => None,
                _ => return Err(unlike()),
            };
            valid.push(u8::from(entries.is_some()));
            self.spend(entries.unwrap_or_default().len())?;
            for &[key, cell] in entries.unwrap_or_default() {
                let name = self.name(key).ok_or_else(unlike)?;
                let position = positions.get(name).copied().unwrap_or(columns.len());
                if position == columns.len() {
                    self.spend(rows.len())?;
                    positions.insert(name.to_owned(), position);
                    columns.push((name.to_owned(), vec![Value::None; rows.len()]));
                    last_rows.push(None);
                }
                // "a" and b"a" have one name, and a field could hold only one of them.
                if last_rows[position].replace(row) == Some(row) {
                    return Err(unlike());
                }
                columns[position].1[row] = cell;
            }
        }
        let (records, origin) = self.columns(columns, rows.len(), depth)?;
        Ok((masked(records, valid), origin))
    }

    fn named_tuples(self: &Rc<Pickle>, names: &[Value], rows: &[Value]) -> Result<Stacked> {
        let column = |(position, &name): (usize, &Value)| {
            self.spend(1 + rows.len()).ok()?;
            let cells = rows.iter().map(|&row| {
                self.heap
                    .items(row)
                    .filter(|cells| cells.len() == names.len())
                    .map(|cells| cells[position])
            });
            Some((self.name(name)?.to_owned(), cells.collect::<Option<_>>()?))
        };
        let columns = names.iter().enumerate().map(column).collect::<Option<_>>();
        self.columns(columns.ok_or_else(unlike)?, rows.len(), 0)
    }

    pub(super) fn columns(
        self: &Rc<Pickle>,
        columns: Vec<(String, Vec<Value>)>,
        len: usize,
        depth: usize,
    ) -> Result<Stacked> {
        let (mut fields, mut origins) = (Vec::new(), Vec::new());
        for (name, cells) in columns {
            // An array takes far more memory than a value does.
            self.spend(16)?;
            let (field, origin) = self.stack(&cells, depth + 1)?;
            fields.push((name.clone(), field));
            origins.push((name, origin));
        }
        Ok((Array::record(len as u64, fields), Origin::Dict(origins.into())))
    }

    fn sequences(self: &Rc<Pickle>, rows: &[Value], depth: usize) -> Result<Stacked> {
        let (mut offsets, mut valid) = (Offsets::default(), Vec::with_capacity(rows.len()));
        let (mut loose, mut container) = (Vec::new(), None);
        let (mut arrays, mut origin) = (Vec::new(), Origin::Plain);
        for &row in rows {
            let view = self.view(row)?.1;
            valid.push(u8::from(!matches!(view, Interpreted::None)));
            let (own, items) = match view {
                Interpreted::None => (None, &[][..]),
                Interpreted::Sequence(own, items) => (Some(own), items),
                Interpreted::Objects { shape, names: None, items, .. } if shape.len() == 1 => {
                    (Some(Container::Objects(1)), items)
                }
                Interpreted::Array(node) if !is_scalar(&node) && node.attributes()?.is_empty() => {
                    self.spend(16)?;
                    let array = node.array()?;
                    offsets.push(array.len());
                    arrays.push(array);
                    origin = node.origin;
                    continue;
                }
                _ => return Err(unlike()),
            };
            self.spend(items.len())?;
            container = container.or(own);
            offsets.push(items.len() as u64);
            loose.extend_from_slice(items);
        }
        let items = if arrays.is_empty() {
            let (items, each) = self.stack(&loose, depth + 1)?;
            origin = Origin::Sequence(container.unwrap_or(Container::List), each.into());
            items
        } else if loose.is_empty() {
            joined(arrays).ok_or_else(unlike)?
        } else {
            return Err(unlike());
        };
        let (count, size) = (rows.len() as u64, offsets.items() / rows.len() as u64);
        if !valid.contains(&0) && offsets.sizes().all(|other| other == size) {
            return Ok((regroup(items, count, size)?, origin));
        }
        Ok((masked(Array::ragged(&Spans::known(offsets), items)?, valid), origin))
    }
}

/// Among objects, NumPy pickles times in nanoseconds as integers, and only `element` tells them apart.
fn with_times(records: &Array, element: &Packed) -> Array {
    let Packed::Record { fields, .. } = element else { return records.clone() };
    let restore = |((name, column), field): ((String, Array), &Field)| match field.packed {
        Packed::Number { dtype, .. } if dtype.is_time() => (name, column.cast(dtype)),
        _ => (name, column),
    };
    Array::record(records.len(), records.fields().into_iter().zip(fields).map(restore).collect())
}

fn is_scalar(node: &Node) -> bool {
    node.as_array().is_some_and(|array| array.form().shape.is_empty())
}

/// The usual lists, of only integers or only floats, without the cost of an [`Object`] for each.
fn plain_numbers(rows: &[Value]) -> Result<Option<Dense>> {
    let (mut bytes, mut dtype) = (Vec::with_capacity(8 * rows.len()), None);
    for row in rows {
        let (own, number) = match *row {
            Value::Int(int) => (Some(DType::Int64), int.to_le_bytes()),
            Value::Float(float) => (Some(DType::Float64), float.to_le_bytes()),
            Value::None => (dtype, [0; 8]),
            _ => return Ok(None),
        };
        if std::mem::replace(&mut dtype, own).is_some_and(|so_far| Some(so_far) != own) {
            return Ok(None);
        }
        bytes.extend_from_slice(&number);
    }
    let valid = rows.iter().map(|row| u8::from(!row.is_none())).collect();
    let numbers = Dense::from_bytes(dtype.unwrap_or(DType::Float64), vec![rows.len()], bytes)?;
    numbers.with_valid(Some(valid)).map(Some)
}

/// NumPy scalars of one dtype, bit for bit.
fn numpy_numbers(scalars: &[Object]) -> Option<Dense> {
    let (mut bytes, mut dtype) = (Vec::new(), None);
    for scalar in scalars {
        let Object::Array(Values::Dense(one)) = scalar else { return None };
        (*dtype.get_or_insert(one.dtype()) == one.dtype())
            .then(|| bytes.extend_from_slice(one.bytes()))?;
    }
    Dense::from_bytes(dtype?, vec![scalars.len()], bytes).ok()
}

struct Texts {
    pickle: Rc<Pickle>,
    strings: Vec<Value>,
    dtype: DType,
}

impl Lazy for Texts {
    fn read(&self, rows: &Runs) -> Result<Values> {
        let chosen = rows.gather(&self.strings, 1);
        limits::allocation(self.weigh(rows, limits::RESULT_BYTES)?, 1)?;
        // All are tried before any fails, so that a slow source learns of all the bytes at once.
        let (mut strings, mut outcome) = (Strings::default(), Ok(()));
        for &string in &chosen {
            let bytes =
                if string.is_none() { Ok(Default::default()) } else { self.pickle.bytes(string) };
            outcome = outcome.and(bytes.map(|bytes| strings.push(&bytes)));
        }
        outcome?;
        let dense = if self.dtype == DType::Str {
            Dense::from_strings(strings)
        } else {
            Dense::from_binary(strings)
        };
        let valid = chosen.iter().map(|string| u8::from(!string.is_none()));
        Ok(dense.with_valid(Some(valid.collect()))?.into())
    }

    fn is_uneven(&self) -> bool {
        true
    }

    fn weigh(&self, rows: &Runs, _: u64) -> Result<u64> {
        let chosen = rows.slices().flat_map(|run| &self.strings[run]);
        let sizes = chosen.map(|&string| self.pickle.string_bytes(string));
        Ok(sizes.fold(8 * rows.count(), u64::saturating_add))
    }
}
