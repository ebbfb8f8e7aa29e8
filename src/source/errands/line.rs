//! Errands whose results are wanted in the order in which they were given, as a writer's are.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::queue::with_queue;
use super::{Errand, Order, are_worthwhile, room};
use crate::Result;
use crate::source::task::step;

/// The owner of all lines' errands, which are never stale.
pub(super) const OWNER: u64 = u64::MAX;
/// The host waits before the next step once a line has more input than this unfinished.
const BACKLOG_BYTES: u64 = 4 << 20;

#[derive(Default)]
pub struct Line {
    places: VecDeque<Place>,
}

enum Place {
    Done(Result<Vec<u8>>),
    /// With the bytes of its input.
    Posted(Errand, u64),
}

impl Line {
    /// Without other workers, or without room, it is done at once.
    pub fn push(&mut self, order: Order, input: Vec<u8>) {
        static NUMBERS: AtomicU64 = AtomicU64::new(0);
        let bytes = input.len() as u64;
        if !are_worthwhile(bytes) || room() < bytes {
            return self.places.push_back(Place::Done(order.run(&input)));
        }
        let errand = Errand(OWNER, NUMBERS.fetch_add(1, Relaxed), 0);
        errand.post(order, input, bytes);
        self.places.push_back(Place::Posted(errand, bytes));
    }

    /// Keeps the place of a result that was not worth an errand.
    pub fn push_done(&mut self, result: Vec<u8>) {
        self.places.push_back(Place::Done(Ok(result)));
    }

    /// The next result, if it is there.
    pub fn ready(&mut self) -> Option<Result<Vec<u8>>> {
        if matches!(self.places.front()?, Place::Posted(errand, _) if errand.is_unfinished()) {
            self.hold_back(BACKLOG_BYTES);
            return None;
        }
        match self.places.pop_front()? {
            Place::Done(result) => Some(result),
            Place::Posted(errand, _) => errand.claim(),
        }
    }

    /// Waits until all results are [`ready`](Line::ready).
    pub async fn settle(&mut self) -> Result<()> {
        while self.hold_back(0) {
            step(|| Ok(())).await?;
        }
        Ok(())
    }

    /// Has the host wait for all but the last `bytes` of input, and tells whether it has to.
    fn hold_back(&self, bytes: u64) -> bool {
        let (mut behind, mut waits) = (0, false);
        for place in self.places.iter().rev() {
            if let &Place::Posted(errand, own) = place {
                waits |= behind >= bytes && errand.wait();
                behind += own;
            }
        }
        waits
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        for place in &self.places {
            if let Place::Posted(errand, _) = place {
                with_queue(|queue| queue.remove(*errand));
            }
        }
    }
}
