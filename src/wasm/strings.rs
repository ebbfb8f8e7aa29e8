//! Text as arrays of JavaScript strings, in a few calls. One for each string would be much slower.

use deckle_kernels::bytes::append_run;
use foldhash::HashSet;
use js_sys::{Array, Function, Reflect};
use wasm_bindgen::prelude::*;

use crate::array::{DType, Dense, Dictionary, Strings};

/// Strings cross joined, in batches of about this size.
const BATCH_BYTES: usize = 1 << 20;
/// So many strings tell whether a column repeats itself.
const SAMPLE: usize = 512;

pub fn all(strings: &Strings) -> JsValue {
    if memchr::memchr(0, strings.bytes()).is_some() {
        let one = |bytes| JsValue::from(&*String::from_utf8_lossy(bytes));
        return strings.iter().map(one).collect::<Array>().into();
    }
    let batches = Array::new();
    let mut joined = Vec::new();
    for (position, span) in strings.offsets().spans().enumerate() {
        append_run(&mut joined, strings.bytes(), span);
        joined.push(0);
        if joined.len() >= BATCH_BYTES || position + 1 == strings.count() {
            let batch = js_sys::JsString::from(simdutf8::basic::from_utf8(&joined).unwrap_throw())
                .split("\0");
            batch.pop();
            batches.push(&batch);
            joined.clear();
        }
    }
    // `concat` copies whole arrays, where `flat` would visit each string.
    Reflect::apply(&method(&batches, "concat"), &Array::new(), &batches).unwrap_throw()
}

/// A long column of few values, such as labels, with one string for each value. A string for each
/// row would take twice the time, mostly the collector's.
pub fn shared(text: &Dense) -> Option<JsValue> {
    let strings = text.strings().filter(|strings| strings.count() >= 16 * SAMPLE)?;
    let sample: HashSet<&[u8]> = strings.iter().step_by(strings.count() / SAMPLE).collect();
    // A missing value has no code, and so would get no string.
    if sample.len() > SAMPLE / 2 || text.valid().is_some() {
        return None;
    }
    let mut dictionary = Dictionary::default();
    let codes = dictionary.encode_categories(text).ok()?;
    let distinct: Array = all(dictionary.into_values(DType::Str).ok()?.strings()?).unchecked_into();
    let (distinct, rows) = (distinct.to_vec(), Array::new_with_length(codes.len() as u32));
    for (row, code) in (0..).zip(codes) {
        rows.set_ref(row, &distinct[code as usize]);
    }
    Some(rows.into())
}

fn method(object: &JsValue, name: &str) -> Function {
    Reflect::get(object, &name.into()).unwrap_throw().unchecked_into()
}
