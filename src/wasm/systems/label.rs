//! A tensor is `{ values, keptAxes }`, and an axis's labels are an array or `{ start, stop, step }`.

use js_sys::Array;
use wasm_bindgen::prelude::*;

use super::{each, unknown};
use crate::Result;
use crate::array::{Index, Label, LabelRange, Labels};
use crate::label::{LabelTensor, TensorAxis};
use crate::wasm::from_js::{self, optional, property};
use crate::wasm::to_js;

const ELLIPSIS: &str = "...";

pub fn operate(
    operation: &str,
    subject: &JsValue,
    first: &JsValue,
    second: &JsValue,
) -> Result<JsValue> {
    let own = || tensor(subject);
    let all = || each(subject, "The tensors", &tensor);
    let axis = || from_js::integer(first, "An axis");
    Ok(tensor_to_js(&match operation {
        "create" => create(subject, first)?,
        "extract" => extract(own()?, first)?,
        "get" => get(own()?, &from_js::list(first, "")?)?,
        "cat" => LabelTensor::cat(&all()?, axis()?)?,
        "stack" => LabelTensor::stack(&all()?)?,
        "summation" => LabelTensor::summation(&all()?)?,
        "append" => match second.as_string().as_deref() {
            Some("std") => LabelTensor::cat(&[own()?, tensor(first)?], -1)?,
            Some("cross") => own()?.cross(&tensor(first)?)?,
            _ => bail!(Argument, "The mode must be \"std\" or \"cross\"."),
        },
        "sortLabels" => own()?.sort_labels(axis()?)?,
        "permute" => {
            own()?.permute(&each(first, "", &|axis| from_js::integer(axis, "An axis"))?)?
        }
        "cast" => own()?.cast(from_js::text(first, "A dtype")?.parse()?)?,
        "toString" => return Ok(own()?.to_string().into()),
        _ => return unknown(operation),
    }))
}

pub fn tensor(value: &JsValue) -> Result<LabelTensor> {
    let axes = property(value, "keptAxes");
    ensure!(Array::is_array(&axes), Argument, "Expected a LabelTensor.");
    let axis = |axis: &JsValue| {
        let name = property(axis, "name").as_string();
        Ok(TensorAxis { name, labels: labels(&property(axis, "labels"))? })
    };
    let axes = each(&axes, "", &axis)?;
    LabelTensor::from_parts(from_js::dense(&property(value, "values"))?, axes)
}

/// Whether labels are given axis by axis, rather than for the last one.
fn is_by_axis(value: &JsValue) -> bool {
    from_js::is_plain_object(value) && property(value, "stop").as_f64().is_none()
}

fn labels(value: &JsValue) -> Result<Labels> {
    if Array::is_array(value) {
        return Ok(each(value, "", &from_js::label)?.into_iter().collect());
    }
    if !value.is_object() {
        return Ok([from_js::label(value)?].into_iter().collect());
    }
    if !from_js::is_plain_object(value) {
        return Labels::from_dense(&from_js::dense(value)?);
    }
    match from_js::index(value) {
        Ok(Index::Slice(slice)) if let Some(stop) = slice.stop => {
            LabelRange::new(slice.start.unwrap_or(0), stop, slice.step.unwrap_or(1))
                .map(Labels::from)
        }
        _ => bail!(Argument, "Labels are one label, an array of them, or {{ start, stop, step }}."),
    }
}

fn create(array: &JsValue, description: &JsValue) -> Result<LabelTensor> {
    let mut tensor = LabelTensor::new(from_js::dense(array)?)?;
    let own_axes = property(array, "axes");
    let by_axis = match optional(description) {
        None if Array::is_array(&own_axes) => &own_axes,
        None => return Ok(tensor),
        Some(description) if is_by_axis(description) => description,
        Some(description) => {
            let is_text_or_many = description.is_string() || description.is_object();
            ensure!(is_text_or_many, Argument, "Labels are one text, an array, or a range.");
            return tensor.with_labels(-1, labels(description)?);
        }
    };
    for (key, axis) in from_js::entries(by_axis) {
        let is_known = |(part, _): &(String, JsValue)| part == "name" || part == "labels";
        let is_sound =
            from_js::is_plain_object(&axis) && from_js::entries(&axis).iter().all(is_known);
        let (Ok(number), true) = (key.parse(), is_sound) else {
            bail!(Argument, "Describe axes by number, as in {{ 0: {{ name, labels }} }}.");
        };
        tensor.axis(number)?;
        if let Some(name) = optional(&property(&axis, "name")) {
            tensor = tensor.with_name(number, &from_js::text(name, "An axis's name")?)?;
        }
        if let Some(given) = optional(&property(&axis, "labels")) {
            tensor = tensor.with_labels(number, labels(given)?)?;
        }
    }
    Ok(tensor)
}

fn extract(mut tensor: LabelTensor, wanted: &JsValue) -> Result<LabelTensor> {
    if !is_by_axis(wanted) {
        return tensor.extract(&labels(wanted)?);
    }
    for (key, wanted) in from_js::entries(wanted) {
        // An object's keys are all text, so one that is no axis's name may be a number.
        let is_name = tensor.axes().iter().any(|axis| axis.name.as_ref() == Some(&key));
        let axis = key.parse().ok().filter(|_| !is_name).map_or(Label::Text(key), Label::Int);
        tensor = tensor.extract_on(&axis, &labels(&wanted)?)?;
    }
    Ok(tensor)
}

/// Python's `tensor[a, b, ...]`.
fn get(tensor: LabelTensor, keys: &[JsValue]) -> Result<LabelTensor> {
    let is_label = |key: &JsValue| key.as_string().is_some_and(|text| text != ELLIPSIS);
    let has_labels =
        |key: &JsValue| is_label(key) || property(key, "0").is_string() && key.is_object();
    match keys {
        [only] if has_labels(only) => return tensor.extract(&labels(only)?),
        [_, ..] if keys.iter().all(is_label) => {
            return tensor.extract(&labels(&to_js::list(keys.to_vec()))?);
        }
        [only] if only.as_f64().is_some() || only.is_bigint() => {
            return tensor.row(from_js::integer(only, "An index")?);
        }
        _ => {
            ensure!(
                !keys.iter().any(has_labels),
                Argument,
                "Labels and positions cannot be mixed. Extract the labels in a step of their own."
            );
        }
    }
    let sides =
        keys.split(JsValue::is_string).map(|side| side.iter().map(from_js::index).collect());
    match &sides.collect::<Result<Vec<Vec<Index>>>>()?[..] {
        [first] => tensor.select(first, &[]),
        [first, last] => tensor.select(first, last),
        _ => bail!(Index, "An index can have only one \"{ELLIPSIS}\"."),
    }
}

pub fn tensor_to_js(tensor: &LabelTensor) -> JsValue {
    let axis = |axis: &TensorAxis| {
        let labels = match axis.labels.range() {
            None => to_js::list(axis.labels.as_slice().iter().map(to_js::label)),
            Some(range) => {
                let [start, stop, step] = range.bounds().map(|bound| (bound as f64).into());
                to_js::object(&[("start", start), ("stop", stop), ("step", step)])
            }
        };
        let name = axis.name.as_ref().map_or(JsValue::NULL, JsValue::from);
        to_js::object(&[("name", name), ("labels", labels)])
    };
    to_js::object(&[
        ("values", to_js::values(&tensor.array().clone().into())),
        ("keptAxes", to_js::list(tensor.axes().iter().map(axis))),
    ])
}
