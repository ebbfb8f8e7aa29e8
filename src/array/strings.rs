//! Strings of any length, end to end in one buffer.

use deckle_kernels::bytes::{append, append_run};

use super::{Offsets, Runs};
use crate::{Result, limits};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Strings {
    offsets: Offsets,
    bytes: Vec<u8>,
}

impl Strings {
    /// `offsets` have to end where `bytes` do.
    pub fn from_parts(offsets: Offsets, bytes: Vec<u8>) -> Strings {
        debug_assert_eq!(offsets.items(), bytes.len() as u64);
        Strings { offsets, bytes }
    }

    /// With room for `count` strings that have `bytes` in all.
    pub fn with_capacity(count: usize, bytes: usize) -> Strings {
        Strings { offsets: Offsets::with_capacity(count), bytes: Vec::with_capacity(bytes) }
    }

    #[inline]
    pub fn push(&mut self, string: &[u8]) {
        append(&mut self.bytes, string);
        self.offsets.push(string.len() as u64);
    }

    pub fn count(&self) -> usize {
        self.offsets.groups()
    }

    #[inline]
    pub fn get(&self, position: usize) -> &[u8] {
        &self.bytes[self.offsets.span(position)]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.offsets.spans().map(|span| &self.bytes[span])
    }

    pub fn offsets(&self) -> &Offsets {
        &self.offsets
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether every string is valid UTF-8.
    pub fn is_text(&self) -> bool {
        simdutf8::basic::from_utf8(&self.bytes).is_ok_and(|all| {
            self.offsets.pointers().iter().all(|&pointer| all.is_char_boundary(pointer as usize))
        })
    }

    pub fn take(&self, positions: &Runs) -> Result<Strings> {
        let (offsets, bytes) = self.offsets.take(positions);
        limits::allocation(bytes.count(), 1)?;
        let mut chosen = Vec::with_capacity(bytes.count() as usize);
        bytes.slices().for_each(|run| append_run(&mut chosen, &self.bytes, run));
        Ok(Strings { offsets, bytes: chosen })
    }

    pub fn shrink_to_fit(&mut self) {
        self.offsets.shrink_to_fit();
        self.bytes.shrink_to_fit();
    }

    pub fn append(&mut self, other: &Strings) {
        self.offsets.append(&other.offsets);
        self.bytes.extend_from_slice(&other.bytes);
    }
}

impl<S: AsRef<[u8]>> FromIterator<S> for Strings {
    fn from_iter<I: IntoIterator<Item = S>>(strings: I) -> Strings {
        let mut all = Strings::default();
        strings.into_iter().for_each(|string| all.push(string.as_ref()));
        all
    }
}
