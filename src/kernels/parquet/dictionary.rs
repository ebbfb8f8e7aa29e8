//! Numbers the distinct values of a column chunk, in order of appearance.

use std::hash::{BuildHasher, Hasher};
use std::mem::replace;

use foldhash::fast::RandomState;

use super::plain::split;

const VACANT: u32 = u32::MAX;

pub struct Dictionary {
    width: Option<usize>,
    /// The entries.
    plain: Vec<u8>,
    /// Where each entry starts, and the last one ends.
    starts: Vec<usize>,
    /// A hash table of codes, whose length is a power of two. At least half of it is vacant.
    slots: Vec<u32>,
    hashing: RandomState,
}

impl Dictionary {
    pub fn new(width: Option<usize>) -> Dictionary {
        let (slots, hashing) = (vec![VACANT; 64], RandomState::default());
        Dictionary { width, plain: Vec::new(), starts: vec![0], slots, hashing }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn plain(&self) -> &[u8] {
        &self.plain
    }

    /// Appends the code of each value. A new value becomes an entry.
    pub fn encode(&mut self, plain: &[u8], codes: &mut Vec<u32>) {
        // With a known width, hashing and comparing take a few instructions.
        match self.width {
            Some(4) => codes.extend(plain.as_chunks::<4>().0.iter().map(|value| self.code(value))),
            Some(8) => codes.extend(plain.as_chunks::<8>().0.iter().map(|value| self.code(value))),
            width => split(plain, width).for_each(|value| codes.push(self.code(value))),
        }
    }

    /// The entries that `codes` stand for, each once.
    pub fn used(&self, codes: &[u32]) -> Vec<u8> {
        let (mut is_used, mut plain) = (vec![false; self.count()], Vec::new());
        for &code in codes {
            if !replace(&mut is_used[code as usize], true) {
                plain.extend_from_slice(self.entry(code as usize));
            }
        }
        plain
    }

    fn entry(&self, code: usize) -> &[u8] {
        &self.plain[self.starts[code]..self.starts[code + 1]]
    }

    #[inline(always)]
    fn code(&mut self, value: &[u8]) -> u32 {
        let slot = self.slot(value);
        match self.slots[slot] {
            VACANT => self.insert(slot, value),
            code => code,
        }
    }

    /// The slot that has the value's code, or is to have it.
    #[inline(always)]
    fn slot(&self, value: &[u8]) -> usize {
        let mut hasher = self.hashing.build_hasher();
        hasher.write(value);
        let mut slot = hasher.finish() as usize;
        loop {
            slot &= self.slots.len() - 1;
            let code = self.slots[slot];
            // No plain value is the beginning of another.
            if code == VACANT || self.plain[self.starts[code as usize]..].starts_with(value) {
                return slot;
            }
            slot += 1;
        }
    }

    #[inline(never)]
    fn insert(&mut self, slot: usize, value: &[u8]) -> u32 {
        let code = self.count() as u32;
        self.slots[slot] = code;
        self.plain.extend_from_slice(value);
        self.starts.push(self.plain.len());
        if 2 * self.count() > self.slots.len() {
            self.slots = vec![VACANT; 4 * self.slots.len()];
            for code in 0..self.count() {
                let slot = self.slot(self.entry(code));
                self.slots[slot] = code as u32;
            }
        }
        code
    }
}
