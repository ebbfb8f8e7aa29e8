//! Bytes that JavaScript holds.

use js_sys::{Function, Uint8Array};
use wasm_bindgen::JsValue;

use super::from_js;
use crate::Result;
use crate::source::{Backend, Deferred, Source, Streamed};

/// A source over a callback that answers at once, over ranges supplied to each job, or over both.
pub fn source(size: f64, gap: f64, read: Option<Function>, can_supply: bool) -> Source {
    let (size, gap) = (size as u64, gap as u64);
    match read {
        Some(read) if can_supply => Source::new(Streamed(Callback { size, gap, read })),
        Some(read) => Source::new(Callback { size, gap, read }),
        None => Source::new(Deferred { size, gap }),
    }
}

struct Callback {
    size: u64,
    gap: u64,
    read: Function,
}

impl Backend for Callback {
    fn size(&self) -> u64 {
        self.size
    }

    fn gap(&self) -> u64 {
        self.gap
    }

    fn read_at(&self, offset: u64, into: &mut [u8]) -> Result<()> {
        // SAFETY: the view is used only during the call, in which wasm memory cannot grow.
        let view = unsafe { Uint8Array::view_mut_raw(into.as_mut_ptr(), into.len()) };
        self.read.call2(&JsValue::NULL, &(offset as f64).into(), &view).map(drop).map_err(
            |thrown| {
                let message = from_js::property(&thrown, "message").as_string().unwrap_or_default();
                error!(Io, "The file could not be read. {message}")
            },
        )
    }
}
