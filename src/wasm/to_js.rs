//! Results as fresh JavaScript values. Nothing here is a view, since views die when memory grows.

use std::cell::RefCell;
use std::ops::Range;

use foldhash::HashMap;
use js_sys::{
    Array, BigInt64Array, BigUint64Array, Float32Array, Float64Array, Int8Array, Int16Array,
    Int32Array, Uint8Array, Uint16Array, Uint32Array,
};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::strings;
use crate::array::{Axis, DType, Dense, Label, Object, Offsets, Rows, Strings, Values};
use crate::source::pace::{HEAVY_ITEM, Pace};
use crate::tree::{Content, Form, LogicalType, Meaning, Path};
use crate::{Error, Result, limits};

impl From<Error> for JsValue {
    fn from(error: Error) -> JsValue {
        let path = error.path().map_or(JsValue::UNDEFINED, JsValue::from);
        object(&[
            ("code", error.code().name().into()),
            ("path", path),
            ("message", error.to_string().into()),
        ])
    }
}

/// One of our own few words, such as a key or a dtype. It crosses once, and all its uses share it.
fn word(text: &str) -> JsValue {
    thread_local!(static WORDS: RefCell<HashMap<String, JsValue>> = RefCell::default());
    WORDS.with_borrow_mut(|words| {
        let known = words.get(text).cloned();
        known.unwrap_or_else(|| words.entry(text.to_owned()).or_insert(text.into()).clone())
    })
}

/// A plain object with keys of our own, without the entries that are `undefined`.
pub fn object(entries: &[(&'static str, JsValue)]) -> JsValue {
    let object = js_sys::Object::new().unchecked_into::<Settable>();
    for (key, value) in entries.iter().filter(|(_, value)| !value.is_undefined()) {
        object.set(&word(key), value);
    }
    object.into()
}

#[wasm_bindgen]
extern "C" {
    type Settable;

    #[wasm_bindgen(method, indexing_setter)]
    fn set(this: &Settable, key: &JsValue, value: &JsValue);
}

/// A plain object whose keys come from a file. One such as `__proto__` stays a key.
pub fn dictionary(entries: &[(&str, JsValue)]) -> JsValue {
    let pairs: Array =
        entries.iter().map(|(name, value)| Array::of2(&(*name).into(), value)).collect();
    js_sys::Object::from_entries(&pairs).unwrap_throw().into()
}

pub fn list(items: impl IntoIterator<Item = JsValue>) -> JsValue {
    items.into_iter().collect::<Array>().into()
}

/// As [`list`], with the items made in steps.
pub async fn long_list(items: &mut dyn Iterator<Item = JsValue>) -> JsValue {
    let (list, mut pace) = (Array::new(), Pace::default());
    for item in items {
        list.push(&item);
        pace.after(HEAVY_ITEM).await;
    }
    list.into()
}

/// Small results that hold no bulk data.
pub fn plain(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_throw()
}

/// Text, unless a segment would be lost in it.
pub fn path(path: &Path) -> JsValue {
    if path.segments().iter().any(|name| name.contains('/') || name.is_empty()) {
        list(path.segments().iter().map(JsValue::from))
    } else {
        path.to_string().into()
    }
}

/// A number where that is exact, and a `bigint` otherwise.
pub fn integer(int: i128) -> JsValue {
    if int.unsigned_abs() < limits::ROWS.into() { (int as f64).into() } else { int.into() }
}

/// Row numbers, pointers or counts.
pub fn positions(positions: impl IntoIterator<Item = u64>) -> JsValue {
    Float64Array::from(
        &positions.into_iter().map(|position| position as f64).collect::<Vec<_>>()[..],
    )
    .into()
}

/// Row numbers, in steps.
pub async fn rows(rows: &Rows) -> Result<JsValue> {
    let len = limits::allocation(rows.count(), 8)? / 8;
    let all = Float64Array::new_with_length(len as u32);
    let mut fill = |piece: Range<usize>| {
        let numbers: Vec<f64> = piece.clone().map(|at| rows.get(at as u64) as f64).collect();
        all.subarray(piece.start as u32, piece.end as u32).copy_from(&numbers);
    };
    Pace::default().over(0..len, &mut fill).await;
    Ok(all.into())
}

pub fn label(label: &Label) -> JsValue {
    match label {
        Label::Int(int) => integer((*int).into()),
        Label::Text(text) => text.into(),
    }
}

fn all_labels(labels: &[Label]) -> JsValue {
    let names = labels.iter().map(|label| match label {
        Label::Text(name) => Some(name),
        Label::Int(_) => None,
    });
    let names: Option<Strings> = names.collect();
    names.map_or_else(|| list(labels.iter().map(label)), |names| strings::all(&names))
}

/// Loose data, in which arrays become `Values`.
pub fn loose(value: &Object) -> Result<JsValue> {
    Ok(match value {
        Object::None => JsValue::NULL,
        Object::Bool(flag) => (*flag).into(),
        Object::Int(int) => integer(*int),
        Object::Float(float) => (*float).into(),
        Object::Text(text) => text.into(),
        Object::Bytes(bytes) => Uint8Array::from(&bytes[..]).into(),
        Object::List(items) => list(items.iter().map(loose).collect::<Result<Vec<_>>>()?),
        Object::Dict(entries) => {
            let entries = entries.iter().map(|(name, value)| Ok((name.as_str(), loose(value)?)));
            dictionary(&entries.collect::<Result<Vec<_>>>()?)
        }
        Object::Array(array) => values(array),
    })
}

/// `kind`, `dtype`, `shape` and `axes`, and a ragged form's `items`.
pub fn form_entries(form: &Form) -> Vec<(&'static str, JsValue)> {
    let mut entries = heading(form, form);
    entries.extend(form.items(0).map(|items| ("items", object(&form_entries(&items)))));
    entries.extend(logical_type_entries(form));
    entries.extend(meaning(form).map(|meaning| ("meaning", object(&meaning))));
    entries
}

/// A list of classes has their meaning, as its items have.
fn meaning(form: &Form) -> Option<Vec<(&'static str, JsValue)>> {
    let kind = |name: &str| ("kind", name.into());
    Some(match &form.meaning {
        None | Some(Meaning::Class(_)) => {
            vec![kind("class"), ("names", strings::all(&form.classes()?.iter().collect()))]
        }
        Some(Meaning::Image(Some(pixels))) => {
            vec![kind("image"), ("shape", shape(&pixels.shape)), ("order", pixels.order().into())]
        }
        Some(Meaning::Image(None)) => vec![kind("image")],
        Some(Meaning::Audio) => vec![kind("audio")],
        Some(Meaning::Chat) => vec![kind("chat")],
    })
}

/// What a file's own type says beyond the dtype.
pub fn logical_type_entries(form: &Form) -> Vec<(&'static str, JsValue)> {
    let member = |(name, value): &(String, i128)| {
        object(&[("name", name.into()), ("value", integer(*value))])
    };
    match &form.logical_type {
        Some(LogicalType::Zoned(zone)) => vec![("zone", (&**zone).into())],
        Some(LogicalType::Enum(members)) => vec![("members", list(members.iter().map(member)))],
        _ => Vec::new(),
    }
}

/// An array that grew would keep room for many more axes, in each of a long list's entries.
fn shape(lens: &[u64]) -> JsValue {
    let shape = Array::new_with_length(lens.len() as u32);
    (0..).zip(lens).for_each(|(axis, &len)| shape.set(axis, (len as f64).into()));
    shape.into()
}

fn heading(form: &Form, labelled: &Form) -> Vec<(&'static str, JsValue)> {
    let axis = |axis: &Axis| {
        let labels = axis.labels.as_ref().map(|labels| all_labels(labels.as_slice()));
        let name = axis.name.as_ref().map_or(JsValue::NULL, JsValue::from);
        object(&[("name", name), ("labels", labels.unwrap_or(JsValue::NULL))])
    };
    let is_described = labelled.axes.iter().any(|axis| *axis != Axis::default());
    vec![
        ("kind", word(form.kind())),
        ("dtype", form.dtype().map_or_else(|| word("object"), |dtype| word(&dtype.to_string()))),
        ("shape", shape(&form.shape)),
        ("axes", is_described.then(|| list(labelled.axes.iter().map(axis))).into()),
    ]
}

pub fn values(values: &Values) -> JsValue {
    labelled_values(values, &Form::of(values))
}

/// As [`values`], with a table's many columns made in steps.
pub async fn records(source: Values) -> JsValue {
    let record = match source {
        Values::Record(record) if record.valid().is_none() => record,
        other => return values(&other),
    };
    let shape = record.shape().iter().map(|&len| len as u64).collect();
    let form = Form::new(shape, Content::Record([].into()));
    let pair = |(name, field): (String, Values)| Array::of2(&name.into(), &values(&field)).into();
    let pairs = long_list(&mut record.into_fields().into_iter().map(pair)).await;
    let fields = js_sys::Object::from_entries(&pairs).unwrap_throw();
    object(&[heading(&form, &form), vec![("fields", fields.into())]].concat())
}

/// Values, with the axes of the form that they were read from.
pub fn labelled_values(source: &Values, form: &Form) -> JsValue {
    let mask = |valid: Option<&[u8]>| ("valid", valid.map(Uint8Array::from).into());
    let pointers = |offsets: &Offsets| ("pointers", positions(offsets.pointers().iter().copied()));
    let within = |part: &Values, form: Option<Form>| {
        form.map_or_else(|| values(part), |form| labelled_values(part, &form))
    };
    let mut entries = heading(&Form::of(source), form);
    entries.extend(match source {
        Values::Dense(dense) => vec![("data", data(dense)), mask(dense.valid())],
        Values::Ragged(ragged) => {
            vec![
                pointers(ragged.offsets()),
                ("values", within(ragged.items(), form.items(0))),
                mask(ragged.valid()),
            ]
        }
        Values::Sparse(sparse) => vec![
            pointers(sparse.offsets()),
            ("indices", Uint32Array::from(sparse.indices()).into()),
            ("data", data(sparse.data())),
        ],
        Values::Categorical(categorical) => {
            vec![
                ("codes", data(categorical.codes())),
                ("categories", values(&categorical.categories().clone().into())),
            ]
        }
        Values::Record(record) => {
            let inner =
                |at: usize| form.fields().get(at).map(|(_, field)| field.repeated(&form.shape));
            let fields = record.fields().iter().enumerate();
            let fields: Vec<_> = fields
                .map(|(at, (name, field))| (name.as_str(), within(field, inner(at))))
                .collect();
            vec![("fields", dictionary(&fields)), mask(record.valid())]
        }
    });
    object(&entries)
}

/// The elements alone, as a typed array or an array of strings.
pub fn data(dense: &Dense) -> JsValue {
    let buffer = || Uint8Array::from(dense.bytes()).buffer();
    match (dense.dtype().part(), dense.strings()) {
        (DType::Str, Some(strings)) => {
            strings::shared(dense).unwrap_or_else(|| strings::all(strings))
        }
        (_, Some(strings)) => list(strings.iter().map(|bytes| Uint8Array::from(bytes).into())),
        (DType::Float8(kind), _) => widened(dense, |[bits]| kind.decode(bits) as f32),
        (DType::Float16, _) => widened(dense, |bits| half::f16::from_le_bytes(bits).to_f32()),
        (DType::BFloat16, _) => widened(dense, |bits| half::bf16::from_le_bytes(bits).to_f32()),
        (DType::Bool | DType::UInt8, _) => Uint8Array::new(&buffer()).into(),
        (DType::UInt16, _) => Uint16Array::new(&buffer()).into(),
        (DType::UInt32, _) => Uint32Array::new(&buffer()).into(),
        (DType::UInt64, _) => BigUint64Array::new(&buffer()).into(),
        (DType::Int8, _) => Int8Array::new(&buffer()).into(),
        (DType::Int16, _) => Int16Array::new(&buffer()).into(),
        (DType::Int32, _) => Int32Array::new(&buffer()).into(),
        (DType::Float32, _) => Float32Array::new(&buffer()).into(),
        (DType::Float64, _) => Float64Array::new(&buffer()).into(),
        _ => BigInt64Array::new(&buffer()).into(),
    }
}

fn widened<const SIZE: usize>(dense: &Dense, widen: impl Fn([u8; SIZE]) -> f32) -> JsValue {
    let floats: Vec<f32> = dense.bytes().as_chunks().0.iter().map(|bits| widen(*bits)).collect();
    Float32Array::from(&floats[..]).into()
}
