//! Work on bytes that the host may hand to another worker, such as inflating a chunk.
//!
//! An errand is a pure function, so it gives the same result wherever it runs. It waits in a queue
//! until the host sends it away or has it done here. Whoever needs it sooner does it at once.

mod line;
pub mod queue;

pub use line::Line;
use queue::{Entry, with_queue};

use crate::Result;
use crate::budget::Share;

/// The other workers take a while to start, so they are not called on for less work than this.
const WORTHWHILE_BYTES: u64 = if cfg!(test) { 1 } else { 4 << 20 };
/// The memory of the errands that nobody has claimed yet.
const OUTSTANDING_BYTES: u64 = 24 << 20;

/// A kind of errand. Each is listed in `format::CHORES`, where another worker finds it by its name.
pub struct Chore {
    pub name: &'static str,
    pub run: fn(settings: &[u32], input: &[u8]) -> Result<Vec<u8>>,
}

/// What to do with some bytes.
#[derive(Clone)]
pub struct Order {
    pub chore: &'static Chore,
    pub settings: Vec<u32>,
}

impl Order {
    pub fn run(&self, input: &[u8]) -> Result<Vec<u8>> {
        (self.chore.run)(&self.settings, input)
    }
}

/// The name of an errand: a number that no other owner has, and two of the owner's own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Errand(pub u64, pub u64, pub u64);

/// Notes that some bytes are about to be worked on, and tells whether to make errands of such work.
pub fn are_worthwhile(bytes: u64) -> bool {
    with_queue(|queue| {
        queue.worked += bytes.min(OUTSTANDING_BYTES);
        // Each worker's own memory counts, and a small budget has no room for that.
        queue.has_workers && queue.worked >= WORTHWHILE_BYTES && Share::Output.bytes() >= 15 << 20
    })
}

/// The bytes that further errands may hold.
pub fn room() -> u64 {
    with_queue(|queue| {
        if queue.bytes > OUTSTANDING_BYTES / 2 {
            queue.drop_stale(4 * OUTSTANDING_BYTES);
        }
        OUTSTANDING_BYTES.saturating_sub(queue.bytes)
    })
}

impl Errand {
    /// `bytes` is what its input and its result hold together.
    pub fn post(self, order: Order, input: Vec<u8>, bytes: u64) {
        let lease = Share::Work.lease(bytes);
        with_queue(|queue| queue.push(self, Entry::new(order, input, bytes, lease)));
    }

    pub fn is_posted(self) -> bool {
        with_queue(|queue| queue.has(self))
    }

    pub fn is_unfinished(self) -> bool {
        with_queue(|queue| queue.is_unfinished(self))
    }

    /// If it is unfinished, has the host wait for it before the next step, and says so.
    pub fn wait(self) -> bool {
        with_queue(|queue| queue.wait(self))
    }

    /// Its result, if it was posted. One that is unfinished is done now.
    pub fn claim(self) -> Option<Result<Vec<u8>>> {
        with_queue(|queue| queue.remove(self)).map(Entry::into_result)
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
