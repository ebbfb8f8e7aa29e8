//! The errands of this instance, and the host's side of them.

use std::cell::RefCell;
use std::collections::VecDeque;

use foldhash::HashMap;

use super::{Errand, Order};
use crate::Result;
use crate::budget::Lease;

/// Errands go out together until they have this many bytes, since each message has its cost.
const BATCH_BYTES: u64 = 1 << 20;

/// What to do, and with which bytes.
pub type Outgoing<'a> = (&'a Order, &'a [u8]);

thread_local! {
    static QUEUE: RefCell<Queue> = RefCell::default();
}

pub fn with_queue<T>(with: impl FnOnce(&mut Queue) -> T) -> T {
    QUEUE.with_borrow_mut(with)
}

#[derive(Default)]
pub struct Queue {
    pub has_workers: bool,
    /// The bytes of all work that could have been errands.
    pub(super) worked: u64,
    /// What the entries hold.
    pub(super) bytes: u64,
    entries: HashMap<Errand, Entry>,
    /// In the order in which they will be needed.
    unsent: VecDeque<Errand>,
    sent: HashMap<u32, Vec<Errand>>,
    batches: u32,
    awaited: Vec<Errand>,
}

pub(super) struct Entry {
    order: Order,
    /// The input stays until there is a result, so that a worker that fails loses nothing.
    input: Vec<u8>,
    result: Option<Result<Vec<u8>>>,
    bytes: u64,
    /// What had been worked on when it was posted.
    age: u64,
    _lease: Lease,
}

impl Entry {
    pub fn new(order: Order, input: Vec<u8>, bytes: u64, lease: Lease) -> Entry {
        Entry { order, input, result: None, bytes, age: 0, _lease: lease }
    }

    pub fn into_result(self) -> Result<Vec<u8>> {
        self.result.unwrap_or_else(|| self.order.run(&self.input))
    }

    /// Takes another worker's result, or else makes its own.
    fn finish(&mut self, delivered: Option<Vec<u8>>) {
        let input = std::mem::take(&mut self.input);
        self.result.get_or_insert_with(|| delivered.map_or_else(|| self.order.run(&input), Ok));
    }
}

impl Queue {
    pub(super) fn push(&mut self, errand: Errand, entry: Entry) {
        self.remove(errand);
        self.bytes += entry.bytes;
        self.entries.insert(errand, Entry { age: self.worked, ..entry });
        self.unsent.push_back(errand);
    }

    pub(super) fn has(&self, errand: Errand) -> bool {
        self.entries.contains_key(&errand)
    }

    pub(super) fn is_unfinished(&self, errand: Errand) -> bool {
        self.entries.get(&errand).is_some_and(|entry| entry.result.is_none())
    }

    pub(super) fn wait(&mut self, errand: Errand) -> bool {
        let is_unfinished = self.is_unfinished(errand);
        self.awaited.extend(is_unfinished.then_some(errand));
        is_unfinished
    }

    pub(super) fn remove(&mut self, errand: Errand) -> Option<Entry> {
        self.entries.remove(&errand).inspect(|entry| self.bytes -= entry.bytes)
    }

    /// Drops what was read ahead for a scan that has since passed it by.
    pub(super) fn drop_stale(&mut self, patience: u64) {
        let is_stale = |(errand, entry): (&Errand, &Entry)| {
            (errand.0 != super::line::OWNER && self.worked - entry.age > patience)
                .then_some(*errand)
        };
        for errand in self.entries.iter().filter_map(is_stale).collect::<Vec<_>>() {
            self.remove(errand);
        }
    }

    /// Drops all errands, once no job is left to claim them.
    pub fn clear(&mut self) {
        let Queue { has_workers, worked, batches, .. } = *self;
        *self = Queue { has_workers, worked, batches, ..Queue::default() };
    }

    /// Whether the host has anything to send, or to wait for.
    pub fn is_busy(&self) -> bool {
        !self.unsent.is_empty() || !self.sent.is_empty()
    }

    pub fn is_awaiting(&mut self) -> bool {
        let mut awaited = std::mem::take(&mut self.awaited);
        awaited.retain(|&errand| self.is_unfinished(errand));
        self.awaited = awaited;
        !self.awaited.is_empty()
    }

    /// Shows `pack` the next errands for another worker, and gives the number of their batch.
    pub fn send(&mut self, pack: &mut dyn FnMut(&[Outgoing])) -> Option<u32> {
        let batch = Some(self.next_batch()).filter(|batch| !batch.is_empty())?;
        let entries = batch.iter().map(|errand| &self.entries[errand]);
        pack(&entries.map(|entry| (&entry.order, &entry.input[..])).collect::<Vec<_>>());
        self.batches += 1;
        self.sent.insert(self.batches, batch);
        Some(self.batches)
    }

    /// Whatever has no result is done here, which also gives its error.
    pub fn deliver(&mut self, batch: u32, results: &mut dyn Iterator<Item = Option<Vec<u8>>>) {
        for errand in self.sent.remove(&batch).unwrap_or_default() {
            let result = results.next().flatten();
            if let Some(entry) = self.entries.get_mut(&errand) {
                entry.finish(result);
            }
        }
    }

    /// Does the next errands here, and tells whether there were any.
    pub fn help(&mut self) -> bool {
        let batch = self.next_batch();
        for errand in &batch {
            self.entries.get_mut(errand).into_iter().for_each(|entry| entry.finish(None));
        }
        !batch.is_empty()
    }

    fn next_batch(&mut self) -> Vec<Errand> {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES
            && let Some(errand) = self.unsent.pop_front()
        {
            if self.is_unfinished(errand) {
                bytes += self.entries[&errand].bytes;
                batch.push(errand);
            }
        }
        batch
    }
}
