//! The wasm-bindgen exports. They convert values and hold no logic.

mod catalogue;
mod changes;
mod compare;
mod describe;
mod errands;
mod from_js;
mod headroom;
mod host;
mod job;
mod session;
mod strings;
mod systems;
mod to_js;

use std::cell::RefCell;

use wasm_bindgen::prelude::*;

thread_local! {
    static LAST_PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// A panic reaches JavaScript as a bare trap, so its message is kept for the wrapper to ask for.
#[wasm_bindgen(start)]
fn keep_panic_messages() {
    std::panic::set_hook(Box::new(|panic| LAST_PANIC.set(Some(panic.to_string()))));
}

/// The message behind a trap.
#[wasm_bindgen(js_name = lastPanic)]
pub fn last_panic() -> Option<String> {
    LAST_PANIC.take()
}
