//! A sampler is `{ order, borders, samplesPerLabel, withReplacement }`.

use wasm_bindgen::prelude::*;

use super::{count, flag, optional_count, unknown};
use crate::Result;
use crate::array::{Dense, Object, Offsets, Runs, Values};
use crate::sample::{LabelSampler, Random};
use crate::wasm::from_js::{self, property};
use crate::wasm::to_js;

/// Sets the seeds of a sampler's epochs far from those that a user would give another.
const EPOCH_STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;

pub fn operate(operation: &str, subject: &JsValue, first: &JsValue) -> Result<JsValue> {
    let size =
        optional_count(&property(subject, "samplesPerLabel"), "samplesPerLabel")?.unwrap_or(2);
    let seed = optional_count(&property(subject, "seed"), "The seed")?.unwrap_or(0);
    let with_replacement = flag(subject, "withReplacement")?;
    match operation {
        "create" => {
            let labels = from_js::loose(first)?;
            let sampler = LabelSampler::new(&comparable(&labels)?, size, with_replacement)?;
            Ok(to_js::object(&[
                ("samplesPerLabel", (size as f64).into()),
                ("withReplacement", with_replacement.into()),
                ("seed", (seed as f64).into()),
                ("labels", to_js::loose(&kept_labels(&labels, &sampler)?)?),
                ("order", to_js::positions(sampler.order().iter().copied())),
                ("borders", to_js::positions(sampler.borders().iter().copied())),
                ("count", (sampler.count() as f64).into()),
            ]))
        }
        "epoch" => {
            let borders = from_js::positions(&property(subject, "borders"))?;
            let labels = Offsets::new([vec![0], borders].concat())?;
            let order = from_js::positions(&property(subject, "order"))?;
            let sampler = LabelSampler::from_parts(labels, order, size, with_replacement)?;
            let seed =
                seed.wrapping_add(count(first, "An epoch's number")?.wrapping_mul(EPOCH_STRIDE));
            Ok(to_js::positions(sampler.epoch(&mut Random::new(seed))))
        }
        _ => unknown(operation),
    }
}

/// No array holds both numbers and text, so in such a list each label is spelt out with its type.
fn comparable(labels: &Object) -> Result<Values> {
    let spelt = |label: &Object| match label {
        Object::Text(text) => Some(format!("'{text}")),
        Object::Bool(flag) => Some(u8::from(*flag).to_string()),
        Object::Int(int) => Some(int.to_string()),
        Object::Float(float) => Some((float + 0.0).to_string()),
        Object::None => Some(f64::NAN.to_string()),
        _ => None,
    };
    let Object::List(items) = labels else { return Values::from_object(labels) };
    Values::from_object(labels).or_else(|error| {
        let texts: Vec<String> = items.iter().map(spelt).collect::<Option<_>>().ok_or(error)?;
        let valid = texts.iter().map(|text| u8::from(text != "NaN")).collect();
        Ok(Dense::from_text(&texts).with_valid(Some(valid))?.into())
    })
}

fn kept_labels(labels: &Object, sampler: &LabelSampler) -> Result<Object> {
    let rows: Runs =
        sampler.borders().iter().map(|&end| sampler.order()[end as usize - 1]).collect();
    match labels.take(&rows)? {
        Object::Array(values) => values.to_list(),
        list => Ok(list),
    }
}
