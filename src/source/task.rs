//! Long work as a series of bounded, repeatable steps.
//!
//! Reading is synchronous. `async` serves only to let a long loop stop between steps, so that the
//! host can fetch bytes, show progress or cancel. It needs no executor: the host polls a [`Task`].

use std::any::Any;
use std::cell::RefCell;
use std::future::poll_fn;
use std::mem::{replace, swap, take};
use std::ops::Range;
use std::pin::Pin;
use std::rc::{Rc, Weak};
use std::task::{Context, Poll, Waker};

use super::supplied::{SourceId, SourceRange, Supplied};
use crate::budget::Interval;
use crate::{Error, Result};

/// Work in progress, boxed for recursion or for a trait's method.
pub type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + 'a>>;

/// How far the work has come, in units of its own.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

/// What a step lacked, and the host has to fetch before the step is repeated.
#[derive(Default)]
pub struct Needs {
    /// In order of source and then of start. They may all be fetched side by side.
    pub ranges: Vec<SourceRange>,
    pub files: Vec<WantedFile>,
}

impl Needs {
    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty() && self.files.is_empty()
    }
}

/// A file of the host's store that it cannot open at once.
#[derive(serde::Serialize)]
pub struct WantedFile {
    pub key: String,
    /// How many of its first bytes will be read, and can come with the answer.
    pub bytes: f64,
}

/// What passes between a task and its host.
#[derive(Default)]
pub(super) struct Exchange {
    /// Kept until the step that asked for it gets through.
    supplied: Supplied,
    needs: Needs,
    missing_bytes: u64,
    paused: bool,
    /// What reads have done before they paused. It too is kept until the step gets through.
    set_aside: Vec<Box<dyn Any>>,
    stage: Weak<()>,
    progress: Option<Progress>,
}

thread_local! {
    // Reads happen deep inside libraries that can pass neither a context down nor our error up.
    static RUNNING: RefCell<Exchange> = RefCell::default();
}

pub(super) fn exchange<T>(with: impl FnOnce(&mut Exchange) -> T) -> T {
    RUNNING.with_borrow_mut(with)
}

/// Shows `borrow` the bytes of a range, and tells whether the host has supplied them.
pub(super) fn lend(source: SourceId, range: &Range<u64>, borrow: &mut dyn FnMut(&[u8])) -> bool {
    exchange(|exchange| exchange.supplied.get(source, range).map(borrow).is_some())
}

impl Exchange {
    pub fn lacks(&self, source: SourceId, range: &Range<u64>) -> bool {
        !range.is_empty() && self.supplied.get(source, range).is_none()
    }

    /// How many ranges and bytes the step has been given, or has asked for.
    pub fn held(&self) -> (usize, u64) {
        (
            self.supplied.pieces() + self.needs.ranges.len(),
            self.supplied.bytes() + self.missing_bytes,
        )
    }

    /// Fails unless the host has supplied all these ranges, and notes those that it has not.
    pub fn require(&mut self, source: SourceId, ranges: &[Range<u64>]) -> Result<()> {
        let known = self.needs.ranges.len();
        for range in ranges {
            if self.lacks(source, range) {
                self.missing_bytes += super::length(range);
                self.needs.ranges.push(SourceRange { source, range: range.clone() });
            }
        }
        if self.needs.ranges.len() == known { Ok(()) } else { Err(unfinished()) }
    }

    /// Passes on what a task within this one needs: its files once, and its ranges until they come.
    pub fn ask(&mut self, needs: &mut Needs) {
        self.needs.files.append(&mut needs.files);
        let lacking = |own: &&SourceRange| self.lacks(own.source, &own.range);
        let lacking: Vec<SourceRange> = needs.ranges.iter().filter(lacking).cloned().collect();
        self.needs.ranges.extend(lacking);
    }
}

fn unfinished() -> Error {
    error!(Io, "The bytes have not arrived yet.")
}

/// Runs one bounded piece of work, then lets the host in.
///
/// If `work` meets missing bytes or [`pause`]s, it is repeated, whatever it returned. So it must
/// change nothing before its last read, and must never cache a failure. If it tries several reads
/// before it fails, of one source or of many, the host fetches for all of them at once.
pub async fn step<T>(mut work: impl FnMut() -> Result<T>) -> Result<T> {
    loop {
        let result = work();
        if !end_step().await {
            return result;
        }
    }
}

/// Lets the host in, and tells whether the step has to be repeated.
async fn end_step() -> bool {
    let repeat = exchange(|exchange| {
        if exchange.needs.is_empty() {
            exchange.supplied = Supplied::default();
        }
        let repeat = take(&mut exchange.paused) || !exchange.needs.is_empty();
        if !repeat {
            exchange.set_aside.clear();
        }
        repeat
    });
    let (mut yielded, _interval) = (false, Interval::begin());
    poll_fn(|context| {
        if replace(&mut yielded, true) {
            return Poll::Ready(repeat);
        }
        // Nothing is waited for, so an executor may poll again at once.
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await
}

/// Ends a step that has grown long. Only for work that keeps what it has done for the repeat.
pub fn pause() -> Error {
    exchange(|exchange| exchange.paused = true);
    unfinished()
}

/// Has the host open one of its files, and the step repeated after that.
pub fn want_file(key: &str, bytes: u64) -> Error {
    let file = WantedFile { key: key.to_owned(), bytes: bytes as f64 };
    exchange(|exchange| exchange.needs.files.push(file));
    unfinished()
}

/// Keeps work for the repeats of the running step. Unlike the cache, no other call can take it away.
pub(crate) fn set_aside(work: impl Any) {
    exchange(|exchange| exchange.set_aside.push(Box::new(work)));
}

/// Takes back what an earlier try at the running step has [`set_aside`].
pub(crate) fn take_up<T: Any>(is_wanted: impl Fn(&T) -> bool) -> Option<T> {
    exchange(|Exchange { set_aside, .. }| {
        let at = set_aside.iter().position(|work| work.downcast_ref().is_some_and(&is_wanted))?;
        set_aside.swap_remove(at).downcast().ok().map(|work| *work)
    })
}

/// Whether the running step will be repeated, so that nothing it has learnt should be kept.
pub fn is_interrupted() -> bool {
    exchange(|exchange| exchange.paused || !exchange.needs.is_empty())
}

/// A loop that reports its progress. While one runs, those inside it stay silent.
pub struct Stage(Option<Rc<()>>);

impl Stage {
    pub fn begin() -> Stage {
        exchange(|exchange| {
            let outermost = (exchange.stage.strong_count() == 0).then(|| Rc::new(()));
            outermost.iter().for_each(|stage| exchange.stage = Rc::downgrade(stage));
            Stage(outermost)
        })
    }

    pub fn report(&self, done: u64, total: u64) {
        if self.0.is_some() {
            exchange(|exchange| exchange.progress = Some(Progress { done, total }));
        }
    }
}

/// What one step came to.
pub enum StepEnd<T> {
    Done(Result<T>),
    /// The host should open the files and [`supply`](Task::supply) the ranges, and step again.
    Continue {
        needs: Needs,
        progress: Option<Progress>,
    },
}

/// Work that the host advances a step at a time. Dropping it cancels it.
pub struct Task<'a, T> {
    work: Pending<'a, T>,
    exchange: Exchange,
}

impl<'a, T> Task<'a, T> {
    pub fn new(work: Pending<'a, T>) -> Self {
        Task { work, exchange: Exchange::default() }
    }

    pub fn step(&mut self) -> StepEnd<T> {
        exchange(|running| swap(running, &mut self.exchange));
        let poll = self.work.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        exchange(|running| swap(running, &mut self.exchange));
        (self.exchange.paused, self.exchange.missing_bytes) = (false, 0);
        let mut needs = take(&mut self.exchange.needs);
        needs.ranges.sort_unstable_by_key(|SourceRange { source, range }| {
            (*source, range.start, range.end)
        });
        needs.ranges.dedup();
        match poll {
            Poll::Ready(result) => StepEnd::Done(result),
            Poll::Pending => StepEnd::Continue { needs, progress: self.exchange.progress.take() },
        }
    }

    pub fn supply(&mut self, source: SourceId, offset: u64, bytes: Vec<u8>) {
        self.exchange.supplied.insert(source, offset, bytes);
    }
}

/// Runs one of this crate's `async` functions to its end.
pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let mut task = Task::new(Box::pin(work));
    loop {
        match task.step() {
            StepEnd::Done(result) => return result,
            StepEnd::Continue { needs, .. } if !needs.is_empty() => return Err(unfinished()),
            StepEnd::Continue { .. } => {}
        }
    }
}
