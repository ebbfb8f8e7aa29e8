//! AnnData's encodings, new and old, as the values that they encode.

use std::cell::OnceCell;
use std::rc::Rc;

use super::matrix::{self, Order, stored_shape};
use super::{ENCODING, INDEX, column_order, encoding_of, is_ordered, text_attribute};
use crate::array::{Categorical, DType, Dense, Object, Runs, Values};
use crate::tree::{Array, Content, Form, Meaning, Node, Spans};
use crate::{Result, limits};

/// The array that a node is, or that it encodes.
pub fn decode(root: &Node, node: &Node) -> Result<Option<Array>> {
    if let Some(array) = node.as_array() {
        let is_codes = array.form().dtype().is_some_and(DType::is_integer);
        return match is_codes.then(|| old_categories(root, node)).flatten() {
            Some(categories) => categorical(node, array.clone(), categories).map(Some),
            None => Ok(Some(array.clone())),
        };
    }
    let Some(encoding) = encoding_of(node) else {
        return Ok(None);
    };
    let part = |name| decoded(root, &node.child(name)?);
    let array = match (encoding.as_str(), Order::named(&encoding)) {
        (_, Some(order)) => {
            let shape = node
                .attribute("shape")?
                .or(node.attribute("h5sparse_shape")?)
                .unwrap_or(Object::None);
            let shape = Array::from(Values::from_object(&shape)?).at(&node.path);
            matrix::open(node, order, stored_shape(&shape)?)?
        }
        ("categorical", _) => categorical(node, part("codes")?, part("categories")?)?,
        ("nullable-integer" | "nullable-boolean" | "nullable-string-array" | "nullable", _) => {
            nullable(part("values")?, part("mask")?)
        }
        ("ragged", _) => Array::ragged(&Spans::pointers(part("pointers")?)?, part("values")?)?,
        ("dataframe", _) => {
            let columns = frame_columns(root, node)?.unwrap_or_default();
            let len = columns.first().map_or(0, |(_, _, index)| index.len());
            if let Some((.., odd)) =
                columns.iter().find(|(.., array)| array.form().shape.first() != Some(&len))
            {
                return Err(odd.blame(error!(
                    Corrupt,
                    "This column does not have the {len} rows of its frame."
                )));
            }
            Array::record(len, columns.into_iter().map(|(name, _, array)| (name, array)).collect())
        }
        _ => return Ok(None),
    };
    Ok(Some(array.at(&node.path)))
}

/// As [`decode`], for a node that has to be an array.
pub fn decoded(root: &Node, node: &Node) -> Result<Array> {
    decode(root, node)?.map_or_else(|| node.array(), Ok)
}

/// A data frame's readable columns, the index first. The oldest frames are record arrays.
pub fn frame_columns(root: &Node, node: &Node) -> Result<Option<Vec<(String, Node, Array)>>> {
    let names = match (node.as_array(), text_attribute(node, INDEX)) {
        (Some(records), _) if records.form().shape.len() == 1 => node.names()?,
        (None, Some(index)) => [vec![index], column_order(node)].concat(),
        (None, None) if text_attribute(node, ENCODING).as_deref() == Some("dataframe") => {
            column_order(node)
        }
        _ => return Ok(None),
    };
    let column = |name: &String| -> Result<_> {
        let child = node
            .get(&std::iter::once(name.clone()).collect())
            .or_else(|_| node.get(&name.as_str().into()))?;
        let array = decoded(root, &child)?;
        Ok((name.clone(), child, array))
    };
    let Some((index, others)) = names.split_first() else { return Ok(Some(Vec::new())) };
    let others = others.iter().filter(|name| *name != index).filter_map(|name| column(name).ok());
    Ok(Some([column(index)?].into_iter().chain(others).collect()))
}

/// Before 0.8 the codes had a reference to their categories, and before 0.7 those were in `uns`.
fn old_categories(root: &Node, codes: &Node) -> Option<Array> {
    let (name, frame) = (codes.path.name(), codes.path.parent());
    let path = match text_attribute(codes, "categories") {
        Some(reference) if reference.contains("/__categories/") => reference.as_str().into(),
        None if matches!(frame.name(), "obs" | "var" | "raw.var")
            && !root.get(&frame).ok()?.is_group() =>
        {
            frame.parent().join("uns").join(&format!("{name}_categories"))
        }
        _ => return None,
    };
    root.get(&path).ok()?.as_array().cloned()
}

fn categorical(node: &Node, codes: Array, categories: Array) -> Result<Array> {
    let Some(dtype) = categories.form().dtype() else {
        return Err(categories.blame(error!(Unsupported, "Categories must be numbers or text.")));
    };
    limits::allocation(categories.len(), 8)?;
    let (known, path) = (OnceCell::<Rc<Dense>>::new(), codes.path());
    let form = Form::new(codes.form().shape.clone(), Content::Categorical(dtype));
    let form = Form { meaning: is_ordered(node).then_some(Meaning::Ordered), ..form };
    let read = move |rows: &Runs| {
        let read = codes.read_dense(rows);
        let categories = match known.get() {
            Some(known) => known,
            None => {
                let all = categories.read_dense(&(0..categories.len()).into())?;
                known.get_or_init(|| all.into())
            }
        };
        Ok(Categorical::new(&read?, categories.clone())
            .map_err(|error| codes.corrupt(error))?
            .into())
    };
    Ok(Array::new(form, read).at(&path))
}

/// AnnData's mask is true where a value is missing.
fn nullable(values: Array, mask: Array) -> Array {
    Array::new(values.form().clone(), move |rows: &Runs| {
        let (read, missing) = (values.read(rows), mask.read_dense(rows)?.cast(DType::Bool)?);
        let valid: Vec<u8> = missing.bytes().iter().map(|flag| 1 - flag).collect();
        match read? {
            Values::Dense(dense) => {
                Ok(dense.with_valid(Some(valid)).map_err(|error| mask.corrupt(error))?.into())
            }
            other if other.rows() == valid.len() => other.masked(&valid),
            _ => Err(mask.blame(error!(Corrupt, "The mask does not have one flag for each row."))),
        }
    })
}
