//! The memory that one open dataset may add, beyond its results and its row indices.
//!
//! Each public call that reads starts with [`Budget::enter`]. Whatever runs within that call can
//! then ask for a [`Share`] or use a [`Cache`], without being handed anything.

mod cache;
mod lease;
mod piles;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use crate::Result;
use cache::Shelves;
pub use cache::{Cache, Shelf};
pub use lease::Lease;
use lease::Ledger;
use piles::Piles;
pub use piles::{Moment, Piece, Pile, PileOf};

const USUAL_BYTES: u64 = 256 << 20;
const LEAST_BYTES: u64 = 64_000_000;
/// wasm addresses 4 GiB, which must also hold a result.
const MOST_BYTES: u64 = 2 << 30;

/// This many calls at once each get a whole [`Share::Block`]. More of them divide that memory.
const FULL_CALLS: u64 = 4;

/// A part of the budget. The sizes are those of the usual budget, and follow it in proportion.
///
/// ```text
/// |  Kept, then Work: 160  | Output: 32 | the cache: 32 | blocks in flight: 32 |
/// ```
///
/// Of what the others leave, decoded columns take up to 128 MiB, and then the cache grows to 96.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Share {
    /// What one step reads: 4 MiB, and no more in a larger budget, so that steps stay short.
    Block,
    /// What a writer gathers before it writes, such as a row group: 32 MiB.
    Output,
    /// What a job holds between its steps, such as a hash table or shuffled rows: 160 MiB, less
    /// what is kept.
    Work,
    /// What stays while the file is open, only to read it faster: 72 MiB.
    Kept,
}

impl Share {
    /// All of this share. What is held from one step to the next takes a [`lease`](Share::lease).
    pub fn bytes(self) -> u64 {
        let budget = Budget::current();
        match self {
            Share::Block => {
                let crowding = budget.0.calls.get().div_ceil(FULL_CALLS).clamp(1, 16);
                budget.scaled(4 << 20).min(4 << 20) / crowding
            }
            Share::Output => budget.scaled(32 << 20),
            Share::Work => budget.scaled(160 << 20),
            Share::Kept => budget.scaled(72 << 20),
        }
    }

    /// Takes up to `wanted` bytes of what other calls have left of this share.
    ///
    /// No job waits for another, so it gets a thirty-second of the share however little is left.
    /// Only [`Share::Kept`] may give nothing.
    pub fn lease(self, wanted: u64) -> Lease {
        let (ledger, whole) = (Budget::current().0.ledger.clone(), self.bytes());
        let left = whole.saturating_sub(ledger.leased(self));
        let available = match self {
            Share::Kept => left,
            Share::Work => left.saturating_sub(ledger.leased(Share::Kept)).max(whole / 32),
            Share::Block | Share::Output => left.max(whole / 32),
        };
        let lease = Lease::new(ledger, self, wanted.min(available));
        Budget::current().shrink_cache();
        lease
    }
}

/// What `usual` bytes at the usual budget come to at the running call's.
pub fn scaled(usual: u64) -> u64 {
    Budget::current().scaled(usual)
}

/// One dataset's memory, with its cache. Clones share it.
#[derive(Clone)]
pub struct Budget(Rc<Account>);

struct Account {
    bytes: u64,
    calls: Cell<u64>,
    ledger: Arc<Ledger>,
    shelves: RefCell<Shelves>,
    piles: RefCell<Piles>,
}

thread_local! {
    // Like the running task's bytes, it is needed deep inside libraries that pass no context down.
    static ENTERED: RefCell<Option<Budget>> = const { RefCell::new(None) };
    /// For work on no dataset, such as saving values that are in memory.
    static UNOWNED: Budget = Budget::of(USUAL_BYTES);
}

impl Budget {
    /// The budget that the option `memory` asks for.
    pub fn new(memory: Option<u64>) -> Result<Budget> {
        let bytes = memory.unwrap_or(USUAL_BYTES);
        ensure!(
            bytes >= LEAST_BYTES,
            Argument,
            "The option \"memory\" counts bytes, and must be at least 64 MB ({LEAST_BYTES})."
        );
        Ok(Budget::of(bytes.min(MOST_BYTES)))
    }

    /// Any size, so that tests can make small files cross every border.
    pub fn of(bytes: u64) -> Budget {
        let (calls, ledger, shelves, piles) = Default::default();
        Budget(Rc::new(Account { bytes, calls, ledger, shelves, piles }))
    }

    /// The running call's.
    pub fn current() -> Budget {
        ENTERED.with_borrow(Clone::clone).unwrap_or_else(|| UNOWNED.with(Clone::clone))
    }

    /// Starts a call, which lasts until the result is dropped. It may be within another.
    pub fn enter(&self) -> Call {
        let outer = ENTERED.replace(Some(self.clone()));
        let is_inner = outer.as_ref().is_some_and(|outer| Rc::ptr_eq(&outer.0, &self.0));
        self.0.calls.update(|calls| calls + u64::from(!is_inner));
        Call { counted: (!is_inner).then(|| self.clone()), outer }
    }

    fn scaled(&self, usual: u64) -> u64 {
        (usual.saturating_mul(self.0.bytes) / USUAL_BYTES).max(1)
    }

    /// What the leases leave for the cache and the piles.
    fn unleased(&self) -> u64 {
        let leased = [Share::Output, Share::Work, Share::Kept].map(|of| self.0.ledger.leased(of));
        self.scaled(224 << 20).saturating_sub(leased.iter().sum())
    }

    fn pile_room(&self) -> u64 {
        self.unleased().saturating_sub(self.scaled(32 << 20)).min(self.scaled(128 << 20))
    }

    fn cache_bytes(&self) -> u64 {
        let left = self.unleased().saturating_sub(self.0.piles.borrow().bytes());
        left.clamp(self.scaled(32 << 20), self.scaled(96 << 20))
    }

    fn shrink_cache(&self) {
        self.0.piles.borrow_mut().shrink_to(self.pile_room(), None);
        self.0.shelves.borrow_mut().shrink_to(self.cache_bytes());
    }
}

/// A call that is running on a budget.
#[must_use]
pub struct Call {
    counted: Option<Budget>,
    outer: Option<Budget>,
}

impl Drop for Call {
    fn drop(&mut self) {
        if let Some(budget) = &self.counted {
            budget.0.calls.update(|calls| calls - 1);
        }
        ENTERED.set(self.outer.take());
    }
}

/// The time between two steps of a call, in which calls on other budgets may run.
#[must_use]
pub struct Interval(Option<Budget>);

impl Interval {
    pub fn begin() -> Interval {
        Interval(ENTERED.take())
    }
}

impl Drop for Interval {
    fn drop(&mut self) {
        ENTERED.set(self.0.take());
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
