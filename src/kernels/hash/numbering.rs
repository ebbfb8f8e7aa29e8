//! Numbers atoms in order of first appearance.

use std::hint::black_box;

use super::Atom;

const EMPTY: u32 = u32::MAX;
const FEWEST_SLOTS: usize = 1 << 10;
/// More slots than this do not fit in the processor's cache.
const CACHED_SLOTS: usize = 1 << 16;
/// The atoms whose slots are fetched together.
const BATCH: usize = 256;

/// A hash table whose slots hold only numbers, so that each different atom costs under 30 bytes.
pub struct Numbering {
    atoms: Vec<Atom>,
    /// A power of two of them, at most three quarters full. The bits that no number needs hold a tag,
    /// so that a search seldom has to look at another atom than its own.
    slots: Vec<u32>,
}

impl Default for Numbering {
    fn default() -> Numbering {
        Numbering { atoms: Vec::new(), slots: vec![EMPTY; FEWEST_SLOTS] }
    }
}

impl Numbering {
    /// The different atoms, each at its number.
    pub fn atoms(&self) -> &[Atom] {
        &self.atoms
    }

    /// Makes room for `count` different atoms, for a caller that would not have the list doubled.
    pub fn reserve(&mut self, count: usize) {
        self.atoms.reserve_exact(count.saturating_sub(self.atoms.len()));
    }

    /// The number of each atom. One that is new gets the next.
    pub fn number(&mut self, atoms: &[Atom]) -> Vec<u32> {
        let mut numbers = Vec::with_capacity(atoms.len());
        for batch in atoms.chunks(BATCH) {
            self.fetch_slots(batch);
            numbers.extend(batch.iter().map(|&atom| self.number_one(atom)));
        }
        numbers
    }

    #[inline]
    fn number_one(&mut self, atom: Atom) -> u32 {
        let (slot, tag) = match self.search(atom) {
            Ok(number) => return number,
            Err(vacancy) => vacancy,
        };
        let number = self.atoms.len() as u32;
        self.slots[slot] = tag | number;
        self.atoms.push(atom);
        if self.atoms.len() > self.slots.len() / 4 * 3 {
            self.refill(2 * self.slots.len());
        }
        number
    }

    /// The number of each atom that has one.
    pub fn find(&self, atoms: &[Atom]) -> Vec<Option<u32>> {
        let mut numbers = Vec::with_capacity(atoms.len());
        for batch in atoms.chunks(BATCH) {
            self.fetch_slots(batch);
            numbers.extend(batch.iter().map(|&atom| self.search(atom).ok()));
        }
        numbers
    }

    /// Forgets some atoms, and numbers the others anew in their order.
    pub fn retain(&mut self, keeps: &dyn Fn(Atom) -> bool) {
        self.atoms.retain(|&atom| keeps(atom));
        self.refill(self.slots.len());
    }

    /// Spreads atoms evenly over all numbers, those too that are values themselves.
    #[inline]
    pub fn spread(atom: Atom) -> u64 {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |word: u64| (word ^ word >> 32).wrapping_mul(GOLDEN_RATIO);
        let mixed = mix(mix(atom as u64) ^ (atom >> 64) as u64);
        mixed ^ mixed >> 32
    }

    /// An atom's first slot, and its tag.
    #[inline]
    fn home(&self, atom: Atom) -> (usize, u32) {
        let (spread, last) = (Numbering::spread(atom), self.slots.len() - 1);
        (spread as usize & last, (spread >> 16) as u32 & !(last as u32))
    }

    /// Reads that do not wait for one another miss the cache side by side. Wasm has no prefetch.
    #[inline]
    fn fetch_slots(&self, atoms: &[Atom]) {
        if self.slots.len() > CACHED_SLOTS {
            black_box(atoms.iter().fold(0, |all, &atom| all ^ self.slots[self.home(atom).0]));
        }
    }

    /// An atom's number, or else the empty slot that is to have it, and its tag.
    #[inline]
    fn search(&self, atom: Atom) -> Result<u32, (usize, u32)> {
        let ((mut slot, tag), last) = (self.home(atom), self.slots.len() - 1);
        while self.slots[slot] != EMPTY {
            let number = self.slots[slot] ^ tag;
            if number as usize <= last && self.atoms[number as usize] == atom {
                return Ok(number);
            }
            slot = (slot + 1) & last;
        }
        Err((slot, tag))
    }

    fn refill(&mut self, slots: usize) {
        // The old slots go first, so that both are never held.
        self.slots = Vec::new();
        self.slots.resize(slots, EMPTY);
        for (first, batch) in (0..).step_by(BATCH).zip(self.atoms.chunks(BATCH)) {
            self.fetch_slots(batch);
            for (number, &atom) in (first..).zip(batch) {
                let (mut slot, tag) = self.home(atom);
                while self.slots[slot] != EMPTY {
                    slot = (slot + 1) & (slots - 1);
                }
                self.slots[slot] = tag | number;
            }
        }
    }
}
