//! A nest is arrays and plain objects, down to leaves.

use js_sys::Array;
use wasm_bindgen::prelude::*;

use super::{count, each, unknown};
use crate::array::{Dense, Index, Values};
use crate::slice::{Coordinates, Frame, Leaf, Nest, split_point};
use crate::wasm::from_js::{self, optional, property};
use crate::wasm::to_js;
use crate::{Result, limits};

pub fn operate(operation: &str, subject: &JsValue, argument: &JsValue) -> Result<JsValue> {
    let fraction = || {
        argument
            .as_f64()
            .ok_or_else(|| error!(Argument, "The validation fraction must be a number."))
    };
    let whole = || nest(subject, None, 0);
    let chosen = || nest(subject, Some(&from_js::index(argument)?), 0);
    nest_to_js(&match operation {
        "normalise" => whole()?.normalise()?,
        "take" => chosen()?,
        "takeDense" => chosen()?.take_dense(&Index::ALL)?,
        "split" => {
            let (train, validation) = whole()?.split(fraction()?)?;
            Nest::List(vec![train, validation])
        }
        "splitPoint" => {
            return Ok((split_point(count(subject, "The row count")?, fraction()?)? as f64).into());
        }
        _ => return unknown(operation),
    })
}

/// With an index, only the chosen rows are copied out of JavaScript.
fn nest(value: &JsValue, index: Option<&Index>, depth: usize) -> Result<Nest> {
    limits::nesting(depth)?;
    if optional(value).is_none() {
        return Ok(Nest::Null);
    }
    ensure!(
        value.is_object(),
        Argument,
        "A lone value has no rows to slice. Only null may stand in for an array."
    );
    if let Some(leaf) = described(value)? {
        return Ok(Nest::Leaf(if let Some(index) = index { leaf.take(index)? } else { leaf }));
    }
    let inner = |item: &JsValue| nest(item, index, depth + 1);
    if Array::is_array(value) && spells_array(value, depth)? != Some(true) {
        return each(value, "", &inner).map(Nest::List);
    }
    if from_js::is_plain_object(value) && !property(value, "dtype").is_string() {
        let entry = |(name, item): (String, JsValue)| Ok((name, inner(&item)?));
        return from_js::entries(value)
            .into_iter()
            .map(entry)
            .collect::<Result<_>>()
            .map(Nest::Dict);
    }
    let Some(index) = index else {
        return from_js::values(value).map(|values| Nest::Leaf(Leaf::Array(values)));
    };
    let array = from_js::borrowed(value)?;
    let rows = array.read(&index.resolve(array.len())?.runs())?;
    Leaf::Array(rows).take(&Index::ALL).map(Nest::Leaf)
}

/// Whether nested arrays end in numbers or text rather than in leaves. `None` if they are empty.
fn spells_array(value: &JsValue, depth: usize) -> Result<Option<bool>> {
    limits::nesting(depth)?;
    if !Array::is_array(value) {
        return Ok(optional(value).map(|value| !value.is_object()));
    }
    let mut answers =
        value.unchecked_ref::<Array>().iter().map(|item| spells_array(&item, depth + 1));
    answers.find_map(Result::transpose).transpose()
}

/// The leaves that are not `Values`.
fn described(value: &JsValue) -> Result<Option<Leaf>> {
    let get = |name| property(value, name);
    let entries = |coordinates: Dense| {
        let shape = from_js::positions(&get("shape"))?;
        Coordinates::new(shape, coordinates.to_u64s()?, from_js::dense(&get("values"))?)
    };
    let frame =
        |columns| Frame::new(optional(&get("index")).map(from_js::values).transpose()?, columns);
    let column = |column: &JsValue| {
        let name = optional(&property(column, "name")).map(from_js::label).transpose()?;
        Ok((name, from_js::values(&property(column, "values"))?))
    };
    let axis = |name| {
        let positions = from_js::positions(&get(name))?;
        Dense::from_numbers(&positions).reshape(vec![positions.len(), 1])
    };
    Ok(Some(match get("kind").as_string().as_deref() {
        Some("coo") => {
            Leaf::Coo(entries(Dense::concatenate(&[&axis("rows")?, &axis("columns")?], 1)?)?)
        }
        Some("sparseNd") => Leaf::SparseNd(entries(from_js::dense(&get("coordinates"))?)?),
        Some("frame") => Leaf::Frame(frame(each(&get("columns"), "A frame's columns", &column)?)?),
        Some("series") => Leaf::Series(frame(vec![column(value)?])?),
        _ => return Ok(None),
    }))
}

fn nest_to_js(nest: &Nest) -> Result<JsValue> {
    Ok(match nest {
        Nest::Null => JsValue::NULL,
        Nest::Leaf(leaf) => leaf_to_js(leaf)?,
        Nest::List(items) => to_js::list(items.iter().map(nest_to_js).collect::<Result<Vec<_>>>()?),
        Nest::Dict(entries) => {
            let entries = entries.iter().map(|(name, item)| Ok((name.as_str(), nest_to_js(item)?)));
            to_js::dictionary(&entries.collect::<Result<Vec<_>>>()?)
        }
    })
}

fn leaf_to_js(leaf: &Leaf) -> Result<JsValue> {
    let dense = |dense: Dense| to_js::values(&dense.into());
    let column = |(name, values): &(Option<_>, Values)| {
        [
            ("name", name.as_ref().map_or(JsValue::NULL, to_js::label)),
            ("values", to_js::values(values)),
        ]
    };
    let heading = |kind: &str, frame: &Frame| {
        vec![("kind", kind.into()), ("index", to_js::values(frame.index()))]
    };
    Ok(to_js::object(&match leaf {
        Leaf::Array(values) => return Ok(to_js::values(values)),
        Leaf::Coo(entries) | Leaf::SparseNd(entries) => {
            let shape = vec![entries.values().count(), entries.shape().len()];
            let coordinates: Vec<i64> = entries.coordinates().iter().map(|&at| at as i64).collect();
            vec![
                ("kind", "sparseNd".into()),
                ("shape", to_js::plain(&entries.shape())),
                ("coordinates", dense(Dense::from_numbers(&coordinates).reshape(shape)?)),
                ("values", dense(entries.values().clone())),
            ]
        }
        Leaf::Frame(frame) => {
            let columns = frame.columns().iter().map(|own| to_js::object(&column(own)));
            [heading("frame", frame), vec![("columns", to_js::list(columns))]].concat()
        }
        Leaf::Series(frame) => {
            [heading("series", frame), frame.columns().iter().flat_map(column).collect()].concat()
        }
    }))
}
