//! Numbers atoms in order of first appearance.

use super::Atom;

const EMPTY: u32 = u32::MAX;
const FEWEST_SLOTS: usize = 1 << 10;

/// A hash table whose slots hold only numbers, so that each different atom costs under 30 bytes.
pub struct Numbering {
    atoms: Vec<Atom>,
    /// A power of two of them, at most three quarters full.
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
        let number = |&atom: &Atom| {
            let slot = self.slot_of(atom);
            if self.slots[slot] != EMPTY {
                return self.slots[slot];
            }
            let number = self.atoms.len() as u32;
            self.slots[slot] = number;
            self.atoms.push(atom);
            if self.atoms.len() > self.slots.len() / 4 * 3 {
                self.refill(2 * self.slots.len());
            }
            number
        };
        atoms.iter().map(number).collect()
    }

    /// The number of each atom that has one.
    pub fn find(&self, atoms: &[Atom]) -> Vec<Option<u32>> {
        let number =
            |&atom: &Atom| Some(self.slots[self.slot_of(atom)]).filter(|&own| own != EMPTY);
        atoms.iter().map(number).collect()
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

    /// The slot that has an atom, or else the empty one that is to have it.
    #[inline]
    fn slot_of(&self, atom: Atom) -> usize {
        self.search(atom, |number| self.atoms[number as usize] == atom)
    }

    #[inline]
    fn search(&self, atom: Atom, is_found: impl Fn(u32) -> bool) -> usize {
        let last = self.slots.len() - 1;
        let mut slot = Numbering::spread(atom) as usize & last;
        while self.slots[slot] != EMPTY && !is_found(self.slots[slot]) {
            slot = (slot + 1) & last;
        }
        slot
    }

    fn refill(&mut self, slots: usize) {
        // The old slots go first, so that both are never held.
        self.slots = Vec::new();
        self.slots.resize(slots, EMPTY);
        for number in 0..self.atoms.len() {
            let slot = self.search(self.atoms[number], |_| false);
            self.slots[slot] = number as u32;
        }
    }
}
