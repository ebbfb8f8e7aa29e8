//! A record is `{ kind, numFrames, numInstances, frameRange, rangeKey, keyStrict, compressed, fields }`.

use wasm_bindgen::prelude::*;

use super::{flag, optional_count, unknown};
use crate::Result;
use crate::array::{Object, Values};
use crate::human::rules::{self, Holds};
use crate::human::{FrameRanges, Header, HumanData, Kind, RangePlace};
use crate::wasm::from_js::{self, optional, property};
use crate::wasm::to_js;

const KINDS: [(&str, Kind); 2] = [("single", Kind::Single), ("multi", Kind::Multi)];
const PLACES: [(&str, RangePlace); 3] =
    [("optional", RangePlace::Optional), ("top", RangePlace::TopLevel), ("both", RangePlace::Both)];

pub fn operate(
    operation: &str,
    subject: &JsValue,
    first: &JsValue,
    second: &JsValue,
) -> Result<JsValue> {
    let own = || record(subject);
    record_to_js(&match operation {
        "check" => own()?,
        "create" => {
            let kind = kind(&property(first, "kind"))?.unwrap_or_default();
            let mut record = HumanData::new(kind, flag(first, "keyStrict")?);
            for (key, value) in fields(subject)? {
                record.assign(&key, value)?;
            }
            record
        }
        "fromEntries" => HumanData::from_entries(fields(subject)?, kind(first)?)?,
        "assign" => {
            let (mut record, key) = (own()?, from_js::text(first, "A key")?);
            record.assign(&key, field(&key, from_js::loose(second)?))?;
            record
        }
        "get" => return to_js::loose(&own()?.get(&from_js::text(first, "A key")?)?),
        "select" => own()?.select(&from_js::index(first)?)?,
        "compress" => own()?.compress()?,
        "decompress" => own()?.decompress()?,
        "maskFromConfidence" => {
            let keys = optional(first).map(|keys| from_js::texts(keys, "The keys")).transpose()?;
            own()?.mask_from_confidence(keys.as_deref())?
        }
        _ => return unknown(operation),
    })
}

pub fn kind(value: &JsValue) -> Result<Option<Kind>> {
    let Some(name) = optional(value) else { return Ok(None) };
    match KINDS.iter().find(|row| name == row.0) {
        Some(&(_, kind)) => Ok(Some(kind)),
        None => bail!(Argument, "The kind must be \"single\" or \"multi\"."),
    }
}

pub fn record(value: &JsValue) -> Result<HumanData> {
    let get = |name| property(value, name);
    let ranges = optional(&get("frameRange"))
        .map(|pairs| FrameRanges::new(from_js::values(pairs)?))
        .transpose()?;
    let header = Header {
        kind: kind(&get("kind"))?.unwrap_or_default(),
        frames: optional_count(&get("numFrames"), "numFrames")?,
        instances: optional_count(&get("numInstances"), "numInstances")?,
        key_strict: flag(value, "keyStrict")?,
        compressed: flag(value, "compressed")?,
        range_place: PLACES
            .iter()
            .find(|row| get("rangeKey") == row.0)
            .map(|row| row.1)
            .unwrap_or_default(),
    };
    HumanData::from_parts(header, ranges, fields(&get("fields"))?)
}

fn fields(value: &JsValue) -> Result<Vec<(String, Object)>> {
    ensure!(from_js::is_plain_object(value), Argument, "A record's fields must be a plain object.");
    let entry = |(key, value): (String, JsValue)| {
        let value = field(&key, from_js::loose(&value)?);
        Ok((key, value))
    };
    from_js::entries(value).into_iter().map(entry).collect()
}

/// JavaScript has one kind of array for Python's two, so the key says which is meant.
fn field(key: &str, value: Object) -> Object {
    match (rules::holds(key), value) {
        (Some(Holds::Body), Object::Dict(entries)) => settled_entries(entries, true),
        (Some(Holds::List), value) => settled(value, false),
        (holds, value) => settled(value, holds.is_some() || key.contains("keypoints")),
    }
}

/// Nested lists of numbers become an array if one is wanted, unless they are `{ kind: "list", items }`.
fn settled(value: Object, wants_array: bool) -> Object {
    if let (Some("list"), Some(items @ Object::List(_))) =
        (value.get("kind").and_then(Object::as_text), value.get("items"))
    {
        return items.clone();
    }
    match value {
        Object::List(_) if wants_array => match Values::from_object(&value) {
            Ok(Values::Dense(dense)) if dense.dtype().is_real() => Object::Array(dense.into()),
            _ => value,
        },
        Object::Dict(entries) => settled_entries(entries, false),
        other => other,
    }
}

fn settled_entries(entries: Vec<(String, Object)>, wants_array: bool) -> Object {
    Object::Dict(entries.into_iter().map(|(name, own)| (name, settled(own, wants_array))).collect())
}

pub fn record_to_js(record: &HumanData) -> Result<JsValue> {
    let header = record.header();
    let count = |count: Option<u64>| count.map_or(JsValue::NULL, |count| (count as f64).into());
    let ranges = record.frame_ranges().map(FrameRanges::to_dense).transpose()?;
    let fields =
        record.fields().iter().map(|(key, value)| Ok((key.as_str(), to_js::loose(value)?)));
    Ok(to_js::object(&[
        ("kind", KINDS[header.kind as usize].0.into()),
        ("numFrames", count(header.frames)),
        ("numInstances", count(header.instances)),
        ("frameRange", ranges.map_or(JsValue::NULL, |ranges| to_js::values(&ranges.into()))),
        ("rangeKey", PLACES[header.range_place as usize].0.into()),
        ("keyStrict", header.key_strict.into()),
        ("compressed", header.compressed.into()),
        ("fields", to_js::dictionary(&fields.collect::<Result<Vec<_>>>()?)),
    ]))
}
