//! Files that JavaScript holds.

use std::rc::Rc;

use foldhash::HashSet;
use js_sys::{Function, Uint8Array};
use serde::Deserialize;
use wasm_bindgen::JsValue;

use super::from_js;
use crate::Result;
use crate::source::task::want_file;
use crate::source::{
    Backend, Deferred, Source, SourceId, Store, StoreKind, Streamed, announce_each, stays_inside,
};

/// What every format reads first, and so what comes with a file unless more is announced.
const HEAD_BYTES: u64 = 64 << 10;

/// The host's files, each of which it opens when it is first asked for.
pub struct HostStore {
    kind: StoreKind,
    keys: Vec<Rc<str>>,
    listed: HashSet<Rc<str>>,
    find: Function,
    read: Function,
}

/// What the host says of a key.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Answer {
    Absent,
    /// The host has to wait for the file.
    Unopened,
    Unreadable(String),
    #[serde(rename_all = "camelCase")]
    Open {
        id: SourceId,
        size: u64,
        gap: u64,
        /// Whether the host's `read` answers for it at once.
        can_read: bool,
        /// Whether jobs may ask for its ranges.
        can_supply: bool,
    },
}

impl HostStore {
    /// Each of the `keys` ends in a NUL. `find` is given a key. `read` is given an id and an offset,
    /// and fills a view.
    pub fn new(kind: &JsValue, keys: &str, find: Function, read: Function) -> Result<HostStore> {
        let keys: Vec<Rc<str>> = keys.split_terminator('\0').map(Rc::from).collect();
        Ok(HostStore {
            kind: parsed(kind.clone())?,
            listed: keys.iter().cloned().collect(),
            keys,
            find,
            read,
        })
    }

    fn open(&self, key: &str, first_bytes: u64) -> Result<Option<Source>> {
        let is_listed = self.has(key);
        if !(is_listed || self.kind == StoreKind::Unlisted && stays_inside(key)) {
            return Ok(None);
        }
        match parsed(self.find.call1(&JsValue::NULL, &key.into()).map_err(failure)?)? {
            Answer::Unopened => Err(want_file(key, first_bytes)),
            Answer::Absent if is_listed => {
                bail!(NotFound, "The file \"{key}\" is missing: there is nothing at its address.")
            }
            Answer::Absent => Ok(None),
            Answer::Unreadable(reason) => bail!(Io, "{reason}"),
            Answer::Open { id, size, gap, can_read, can_supply } => {
                let direct = Callback { id, size, gap, read: self.read.clone() };
                Ok(Some(match (can_read, can_supply) {
                    (true, true) => Source::new(Streamed { id, direct }),
                    (true, false) => Source::new(direct),
                    (false, _) => Source::new(Deferred { id, size, gap }),
                }))
            }
        }
    }
}

impl Store for HostStore {
    fn kind(&self) -> StoreKind {
        self.kind
    }

    fn keys(&self) -> Vec<&str> {
        self.keys.iter().map(|key| &**key).collect()
    }

    fn has(&self, key: &str) -> bool {
        self.listed.contains(key)
    }

    fn get(&self, key: &str) -> Result<Option<Source>> {
        self.open(key, HEAD_BYTES)
    }

    fn prepare(&self, keys: &[&str], bytes: u64) -> Result<()> {
        announce_each(keys, &|key| self.open(key, bytes), bytes)
    }
}

fn parsed<T: serde::de::DeserializeOwned>(value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(|error| error!(Io, "{error}"))
}

fn failure(thrown: JsValue) -> crate::Error {
    let message = from_js::property(&thrown, "message").as_string().unwrap_or_default();
    error!(Io, "The file could not be read. {message}")
}

struct Callback {
    id: SourceId,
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
        let called =
            self.read.call3(&JsValue::NULL, &self.id.into(), &(offset as f64).into(), &view);
        called.map(drop).map_err(failure)
    }
}
