//! NumPy's arrays, scalars and dtypes, as their `__reduce__` methods describe them.

use foldhash::HashMap;

use super::heap::Value;
use super::nodes::View;
use super::{Pickle, malformed};
use crate::array::volume;
use crate::format::packed::{Field, Packed, check_shape};
use crate::format::python::dtype;
use crate::format::python::strided::{c_strides, ordered, strided};
use crate::source::Source;
use crate::tree::{Array, Node, Origin};
use crate::{Result, limits};

impl Pickle {
    /// What a call makes, if it is one of NumPy's.
    pub(super) fn numpy(
        &self,
        name: &str,
        args: &[Value],
        state: Value,
    ) -> Result<Option<View<'_>>> {
        let heap = &self.heap;
        let shape = |value| heap.counts(value).ok_or_else(|| malformed("array"));
        let (packed, array) = match (name, args) {
            ("numpy.core.multiarray._reconstruct", _) => {
                // The state starts with a version, except in the oldest files.
                let (&[_, lens, dtype, fortran, data] | &[lens, dtype, fortran, data]) =
                    heap.items(state).unwrap_or_default()
                else {
                    return Ok(None);
                };
                let shape = shape(lens)?;
                if let Some(items) = heap.items(data) {
                    check_shape(&shape)?;
                    ensure!(
                        volume(&shape) == items.len() as u64,
                        Corrupt,
                        "{} objects do not fill the shape {shape:?}.",
                        items.len()
                    );
                    let names =
                        self.dtype_state(dtype).and_then(|state| heap.items(*state.get(3)?));
                    return Ok(Some(View::Objects { shape, names, items }));
                }
                let (packed, data) = self.elements(dtype, data, &shape)?;
                let fortran = matches!(fortran, Value::Bool(true) | Value::Int(1));
                (packed.clone(), ordered(data, packed, shape, fortran)?)
            }
            ("numpy.core.numeric._frombuffer", &[data, dtype, lens, order, ref rest @ ..]) => {
                let shape = shape(lens)?;
                let (packed, data) = self.elements(dtype, data, &shape)?;
                let array =
                    match (heap.text(order), rest.first().and_then(|&axes| heap.counts(axes))) {
                        (Some("K"), Some(axes)) => transposed(data, packed.clone(), &shape, &axes)?,
                        (order, _) => ordered(data, packed.clone(), shape, order == Some("F"))?,
                    };
                (packed, array)
            }
            ("numpy.core.multiarray.scalar", &[dtype, data]) => {
                let (packed, data) = self.elements(dtype, data, &[])?;
                let array = ordered(data, packed, Vec::new(), false)?;
                return Ok(Some(View::Array(Node::from(array).with_origin(Origin::NumpyScalar))));
            }
            _ => return Ok(None),
        };
        let origin = match dtype::origin(&packed) {
            Origin::Plain if self.storages.is_some() => Origin::Ndarray,
            origin => origin,
        };
        Ok(Some(View::Array(Node::from(array).with_origin(origin))))
    }

    /// The type of the elements and their bytes, which must fill the shape.
    fn elements(&self, dtype: Value, data: Value, shape: &[u64]) -> Result<(Packed, Source)> {
        let (packed, data) = (self.dtype(dtype, 0)?, self.payload(data)?);
        ensure!(
            volume(shape).saturating_mul(packed.size()) == data.size(),
            Corrupt,
            "{} bytes do not fill the shape {shape:?}, with {} for each value.",
            data.size(),
            packed.size()
        );
        Ok((packed, data))
    }

    fn dtype_state(&self, dtype: Value) -> Option<&[Value]> {
        self.heap.items(self.heap.call(dtype)?.2)
    }

    fn dtype(&self, dtype: Value, depth: usize) -> Result<Packed> {
        limits::nesting(depth)?;
        self.spend(2)?;
        let (heap, wrong) = (&self.heap, || malformed("dtype"));
        let (
            Some(("numpy.dtype", &[code, ..], _)),
            Some(&[_, order, sub, names, fields, size, ref rest @ ..]),
        ) = (heap.call(dtype), self.dtype_state(dtype))
        else {
            return Err(wrong());
        };
        if let Some(&[element, shape]) = heap.items(sub) {
            return dtype::subarray(
                self.dtype(element, depth + 1)?,
                heap.counts(shape).ok_or_else(wrong)?,
            );
        }
        if let (Some(names), Some(fields)) = (heap.items(names), heap.entries(fields)) {
            return dtype::record(
                size.count().ok_or_else(wrong)?,
                self.fields(names, fields, depth)?,
            );
        }
        let (order, code) = self.name(order).zip(self.name(code)).ok_or_else(wrong)?;
        // Only the state knows a unit of time: its last item ends in (unit, multiple, ...).
        let unit = rest.get(2).and_then(|&metadata| heap.items(*heap.items(metadata)?.get(1)?));
        dtype::parse(&match unit {
            Some(&[unit, Value::Int(multiple), ..]) if code.starts_with(['M', 'm']) => {
                let multiple = if multiple == 1 { String::new() } else { multiple.to_string() };
                format!("{order}{code}[{multiple}{}]", self.name(unit).ok_or_else(wrong)?)
            }
            _ => format!("{order}{code}"),
        })
    }

    fn fields(&self, names: &[Value], fields: &[[Value; 2]], depth: usize) -> Result<Vec<Field>> {
        self.spend(names.len() + fields.len())?;
        let named = |(position, entry): (usize, &[Value; 2])| {
            Some((self.name(entry[0])?.to_owned(), position))
        };
        let positions: HashMap<String, usize> =
            fields.iter().enumerate().filter_map(named).collect();
        let describe = |name: Value| {
            let name = self.name(name)?;
            let &[dtype, offset, ..] = self.heap.items(fields[*positions.get(name)?][1])? else {
                return None;
            };
            Some((name.to_owned(), dtype, offset.count()?))
        };
        let field = |&name: &Value| {
            let (name, dtype, offset) = describe(name).ok_or_else(|| malformed("dtype"))?;
            Ok(Field { name, offset, packed: self.dtype(dtype, depth + 1)? })
        };
        names.iter().map(field).collect()
    }

    /// Text that is paid for by its length, since it may be copied for each reference to it.
    pub(super) fn name(&self, value: Value) -> Option<&str> {
        let Value::String(span, _) = value else { return None };
        self.spend(span.range().len() / 16).ok()?;
        self.heap.text(value)
    }
}

/// An array in C order, of which axis `axes[k]` is shown as axis `k`.
fn transposed(data: Source, packed: Packed, shape: &[u64], axes: &[u64]) -> Result<Array> {
    let rank = shape.len() as u64;
    if axes.len() != shape.len() || !(0..rank).all(|axis| axes.contains(&axis)) {
        return Err(malformed("array"));
    }
    let reordered = |each: &[u64]| axes.iter().map(|&axis| each[axis as usize]).collect();
    strided(data, packed, reordered(shape), reordered(&c_strides(shape)))
}
