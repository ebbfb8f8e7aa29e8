//! The backend for a browser's `File`, whose long ranges come much faster from a stream.

use std::ops::Range;

use super::{Backend, length, task};
use crate::Result;

/// A shorter range is read at once, which costs less than repeating the step.
const LEAST_BYTES: u64 = 64 << 10;
/// What one step may hold of supplied bytes. Past it, reads are made at once.
const MOST_BYTES: u64 = 24 << 20;

/// Asks the host for long ranges, as [`Deferred`](super::Deferred) does, and reads the rest at once.
pub struct Streamed<B>(pub B);

impl<B: Backend> Backend for Streamed<B> {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn gap(&self) -> u64 {
        self.0.gap()
    }

    fn prepare(&self, ranges: &[Range<u64>]) -> Result<()> {
        task::exchange(|exchange| {
            let mut held = exchange.held();
            let is_worth_it =
                |range: &&Range<u64>| length(range) >= LEAST_BYTES && exchange.lacks(range);
            let fits = |range: &&Range<u64>| {
                held += length(range);
                held <= MOST_BYTES
            };
            let asked: Vec<_> =
                ranges.iter().filter(is_worth_it).take_while(fits).cloned().collect();
            exchange.require(&asked)
        })
    }

    fn lend(&self, range: &Range<u64>, borrow: &mut dyn FnMut(&[u8])) -> bool {
        task::lend(range, borrow)
    }

    fn read_at(&self, offset: u64, into: &mut [u8]) -> Result<()> {
        let range = offset..offset + into.len() as u64;
        if self.lend(&range, &mut |bytes| into.copy_from_slice(bytes)) {
            return Ok(());
        }
        self.prepare(&[range])?;
        self.0.read_at(offset, into)
    }
}
