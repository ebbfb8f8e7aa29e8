//! Errands as they cross between an open file's instance and those of the pool.
//!
//! A batch is one buffer: the count of its parts and each one's length as 32-bit words, and then
//! the parts. An errand is three of them, and a result one, which is empty if the errand failed.
//!
//! The same buffers go back and forth. New ones would pile up, since a worker that makes no other
//! garbage seldom collects it.

use deckle_kernels::widen::words;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::to_js;
use crate::format::CHORES;
use crate::source::errands::queue::{Outgoing, with_queue};

/// Says that the host has other workers.
#[wasm_bindgen(js_name = allowErrands)]
pub fn allow() {
    with_queue(|queue| queue.has_workers = true);
}

/// The next batch for another worker, as `{ number, bytes }`. `spare` is a buffer that it may use.
#[wasm_bindgen(js_name = sendErrands)]
pub fn send(spare: Option<Uint8Array>) -> JsValue {
    let mut bytes = JsValue::UNDEFINED;
    let mut pack_all = |errands: &[Outgoing]| {
        let settings: Vec<_> = errands.iter().map(|(order, _)| spell(&order.settings)).collect();
        let parts = errands.iter().zip(&settings);
        let parts =
            parts.flat_map(|((order, input), own)| [order.chore.name.as_bytes(), own, input]);
        bytes = pack(&parts.collect::<Vec<_>>(), spare.clone()).into();
    };
    match with_queue(|queue| queue.send(&mut pack_all)) {
        Some(number) => to_js::object(&[("number", number.into()), ("bytes", bytes)]),
        None => JsValue::UNDEFINED,
    }
}

/// What a worker of the pool makes of a batch.
#[wasm_bindgen(js_name = runErrands)]
pub fn run(batch: Uint8Array) -> Uint8Array {
    let result = |[name, settings, input]: &[Vec<u8>; 3]| {
        let chore = CHORES.iter().find(|chore| chore.name.as_bytes() == name)?;
        (chore.run)(&words(settings), input).ok()
    };
    let parts = unpack(&batch);
    let results: Vec<_> = parts.as_chunks().0.iter().map(result).collect();
    let results: Vec<_> = results.iter().map(|own| own.as_deref().unwrap_or_default()).collect();
    pack(&results, Some(batch))
}

/// Takes the results of a batch, or none if its worker has failed.
#[wasm_bindgen(js_name = deliverErrands)]
pub fn deliver(number: u32, results: Option<Uint8Array>) {
    let parts = results.as_ref().map(unpack).unwrap_or_default().into_iter();
    let mut results = parts.map(|part| Some(part).filter(|part| !part.is_empty()));
    with_queue(|queue| queue.deliver(number, &mut results));
}

/// Does the next batch in this instance, and tells whether there was one.
#[wasm_bindgen(js_name = helpWithErrands)]
pub fn help() -> bool {
    with_queue(|queue| queue.help())
}

/// Whether a job cannot go on before some errands are finished.
#[wasm_bindgen(js_name = awaitsErrands)]
pub fn is_awaiting() -> bool {
    with_queue(|queue| queue.is_awaiting())
}

#[wasm_bindgen(js_name = dropErrands)]
pub fn clear() {
    with_queue(|queue| queue.clear());
}

fn spell(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn pack(parts: &[&[u8]], spare: Option<Uint8Array>) -> Uint8Array {
    let lens = [parts.len()].into_iter().chain(parts.iter().map(|part| part.len()));
    let head = spell(&lens.map(|len| len as u32).collect::<Vec<_>>());
    let all = || [&head[..]].into_iter().chain(parts.iter().copied());
    let len: u32 = all().map(|part| part.len() as u32).sum();
    let spare = spare.filter(|spare| spare.length() >= len);
    // The margin lets the next batches fit too.
    let packed = spare.unwrap_or_else(|| Uint8Array::new_with_length(len + len / 2));
    all().fold(0, |start, part| {
        let end = start + part.len() as u32;
        packed.subarray(start, end).copy_from(part);
        end
    });
    packed
}

fn unpack(packed: &Uint8Array) -> Vec<Vec<u8>> {
    let mut start = 0;
    let mut next = |len: u32| {
        start += len;
        packed.subarray(start - len, start).to_vec()
    };
    let count = words(&next(4))[0];
    words(&next(4 * count)).into_iter().map(next).collect()
}
