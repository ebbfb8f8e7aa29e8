//! Pickles as data, protocols 0 to 5. No name in one is ever called.
//!
//! A [`Machine`] runs the instructions once, on a heap of plain values, and leaves long bytes in
//! the file. What those values mean is worked out a node at a time, when it is asked for.

mod builtins;
mod heap;
mod input;
mod labelled;
mod lists;
mod machine;
mod ndarray;
mod nodes;
pub mod opcodes;
mod original;
mod pandas;
mod rows;
mod tensor;
mod tuples;

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Arc;

use super::trailing_bytes;
use crate::format::{Format, Note};
use crate::source::task::{self, Stage, step};
use crate::source::{Backend, Source};
use crate::tree::{Container, Node};
use crate::{Code, Error, Result, limits};
use heap::{Heap, Thing, VALUE_BYTES, Value};
pub use heap::{Mapping, StringClass};
pub use labelled::LABEL_TENSOR;
pub use machine::Machine;
pub use ndarray::{MASKED_ARRAY, NUMPY_SCALAR};
pub use nodes::Wrapping;
pub use original::{Dict, Original, Pickled, Sequence, Spelt};
pub use pandas::{object_block, object_columns, unpickled};
pub use tensor::{STORAGE_CLASSES, Storages};

/// What any one node may spend, even when references have used up the rest.
const LEAST_ALLOWANCE: u64 = 256;
const LEAST_REPEATS: u64 = 1 << 16;
/// How often one node may visit each value, apart from what shared references add.
const VISITS: u64 = 4;
/// How often all nodes together may, since a list that is not an array has its items tried too.
const ALL_VISITS: u64 = 32;

/// Opens a file that is one or more pickles, or the five of torch's old format.
pub async fn open(source: Source, notes: &mut Vec<Note>) -> Result<(Format, Node)> {
    let machine = scan(Machine::for_all(source)).await?;
    let format = if machine.is_legacy_torch() { Format::Torch } else { Format::Pickle };
    let left = machine.left();
    let pickle = Pickle::new(machine, None)?;
    let storages = pickle.storages.as_ref().map_or(0, |storages| storages.following_bytes);
    notes.extend(trailing_bytes(left - storages, "pickle"));
    Ok((format, step(|| pickle.root(Wrapping::Own)).await?))
}

/// Opens the pickle that a part of another format starts with, and counts the bytes after it.
pub async fn first(source: Source, storages: Option<Storages>) -> Result<(Node, u64)> {
    let machine = scan(Machine::new(source)).await?;
    let left = machine.left();
    let wrapping = if storages.is_some() { Wrapping::Own } else { Wrapping::ByFile };
    let pickle = Pickle::new(machine, storages)?;
    Ok((step(|| pickle.root(wrapping)).await?, left))
}

/// Runs a machine to its end, with progress.
async fn scan(mut machine: Machine) -> Result<Machine> {
    let (size, stage) = (machine.input.source.size(), Stage::begin());
    while !step(|| machine.advance()).await? {
        stage.report(machine.input.position, size);
    }
    Ok(machine)
}

/// Whether a file without a signature is a pickle of protocol 0 or 1, as far as its start tells.
///
/// Text can pass for a few instructions, but does not go on to end pickles or to use their memo.
pub fn looks_like_pickle(head: &[u8]) -> bool {
    let starts_container = matches!(head, [b'(' | b')' | b']' | b'}' | b'c', ..]);
    let mut machine = Machine::for_all(Source::new(head.to_vec()));
    match machine.advance() {
        Ok(_) => {
            let is_whole = machine.left() == 0 && (starts_container || head.ends_with(b"."));
            is_whole || machine.has_used_memo || machine.roots.len() > 2
        }
        Err(error) => starts_container && machine.has_used_memo && error.code() == Code::Truncated,
    }
}

/// A pickle that has been run.
pub struct Pickle {
    heap: Heap,
    source: Source,
    /// The heap's strings, for the arrays among them.
    strings: OnceCell<Source>,
    root: Value,
    storages: Option<Storages>,
    /// How many more values the node that is being opened may visit.
    allowance: Cell<u64>,
    /// How many more all nodes together may visit.
    reserve: Cell<u64>,
    /// How many of pandas' indexes are being read, one within another.
    depth: Cell<usize>,
}

impl Pickle {
    pub fn new(machine: Machine, storages: Option<Storages>) -> Result<Rc<Pickle>> {
        let is_legacy_torch = machine.is_legacy_torch();
        let Machine { mut heap, input, roots, .. } = machine;
        let (root, storages) = match roots[..] {
            [_, _, _, root, keys] if is_legacy_torch => {
                let data =
                    input.source.slice(input.position, input.source.size() - input.position)?;
                (root, Some(Storages::legacy(&heap, keys, &data)?))
            }
            _ if is_legacy_torch => bail!(
                Truncated,
                "The file is truncated: it ends before its tensors. Copy or download it again."
            ),
            [root] => (root, storages),
            _ => (heap.add(Thing::Sequence(Container::File, roots))?, storages),
        };
        let (strings, allowance, reserve, depth) = Default::default();
        let pickle = Pickle {
            heap,
            source: input.source,
            strings,
            root,
            storages,
            allowance,
            reserve,
            depth,
        };
        pickle.reserve.set(ALL_VISITS * pickle.values() + 2 * pickle.repeats());
        Ok(Rc::new(pickle))
    }

    /// `wrapping` is what it would mean if the root were in an object array without axes.
    pub fn root(self: &Rc<Pickle>, wrapping: Wrapping) -> Result<Node> {
        self.node(self.root, wrapping)
    }

    fn values(&self) -> u64 {
        self.heap.held / VALUE_BYTES
    }

    /// What shared references may add. Rows that all share one list stay within the square of the
    /// count of values, so a small pickle need not be given the whole limit.
    fn repeats(&self) -> u64 {
        self.values().pow(2).clamp(LEAST_REPEATS, limits::REPEATED_VALUES)
    }

    /// Gives `work` an allowance of visits, since shared references can multiply without end.
    fn within_allowance<T>(&self, work: impl FnOnce() -> T) -> T {
        let full = (VISITS * self.values() + self.repeats()).min(self.reserve.get());
        let granted = full.clamp(LEAST_ALLOWANCE, limits::PICKLE_BYTES / VALUE_BYTES);
        self.allowance.set(granted);
        let outcome = work();
        if !task::is_interrupted() {
            let spent = granted.saturating_sub(self.allowance.get());
            self.reserve.update(|left| left.saturating_sub(spent));
        }
        outcome
    }

    /// For values whose cost was paid when their node was opened.
    fn unmetered<T>(&self, work: impl FnOnce() -> T) -> T {
        self.allowance.set(u64::MAX);
        work()
    }

    /// For values that need not be shared. It spares the reserve, so an export can be repeated.
    fn within_one_pass<T>(&self, work: impl FnOnce() -> T) -> T {
        self.allowance.set(LEAST_ALLOWANCE + VISITS * self.values());
        work()
    }

    fn spend(&self, visits: usize) -> Result<()> {
        let left = self.allowance.get().checked_sub(visits as u64);
        let left = left.ok_or_else(|| {
            error!(Limit, "This pickle's shared references multiply past the limit.")
        })?;
        self.allowance.set(left);
        Ok(())
    }

    /// Where the bytes of a string are.
    fn payload(&self, value: Value) -> Result<Source> {
        match (value, self.heap.thing(value)) {
            (Value::String(span, _), _) => {
                let strings =
                    self.strings.get_or_init(|| Source::new(Shared(self.heap.bytes.clone())));
                strings.slice(span.range().start as u64, span.range().len() as u64)
            }
            (_, Some(Thing::Stored(range, _))) => {
                self.source.slice(range.start, range.end - range.start)
            }
            _ => Err(malformed("array")),
        }
    }

    fn bytes(&self, value: Value) -> Result<Cow<'_, [u8]>> {
        if let Value::String(span, _) = value {
            return Ok(self.heap.bytes[span.range()].into());
        }
        let payload = self.payload(value)?;
        Ok(payload.read(0, payload.size())?.into())
    }
}

fn malformed(what: &str) -> Error {
    error!(
        Corrupt,
        "This {what} is not pickled as its library would do it, so the file is probably damaged."
    )
}

struct Shared(Arc<Vec<u8>>);

impl Backend for Shared {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, into: &mut [u8]) -> Result<()> {
        self.0.read_at(offset, into)
    }
}
