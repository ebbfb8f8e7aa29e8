//! Finds equal values without keeping them, in as many passes as its memory needs.
//!
//! A value is known by its atom. Atoms fall into shards. A pass that runs out of room drops its
//! last shards, and leaves them to the next.

use std::ops::Range;

use deckle_kernels::hash::{Atom, MISSING, Numbering};

use crate::Result;
use crate::array::Values;
use crate::budget::{Lease, Share};

const SHARDS: u64 = 1 << 16;
/// What one different value costs: its atom, its share of the slots, and where it first stands.
const VALUE_BYTES: u64 = 32;
const COUNT_BYTES: u64 = 8;

/// One of the different values.
#[derive(Clone, Copy)]
pub struct Counted {
    /// The number of the element at which it first stands.
    pub first: u64,
    pub count: u64,
}

/// What a pass can tell of one element.
#[derive(Clone, Copy, PartialEq)]
pub enum Equality {
    Missing,
    /// It equals the element of this number, and none before it.
    Like(u64),
    /// Another pass tells.
    Elsewhere,
}

/// One pass over some values, which it is fed a block at a time.
pub struct Census {
    shards: Range<u64>,
    numbering: Numbering,
    /// By an atom's number.
    firsts: Vec<u64>,
    counts: Option<Vec<u64>>,
    /// Taken as they are needed, since each pushes decoded columns out of memory.
    leases: Vec<Lease>,
    /// About how many elements there will be.
    total: u64,
    /// The elements met in this pass.
    pub elements: u64,
    /// The different values met in this pass, those of dropped shards included.
    pub met: u64,
}

impl Census {
    pub fn new(total: u64) -> Census {
        let (numbering, firsts, leases) = Default::default();
        Census {
            shards: 0..SHARDS,
            numbering,
            firsts,
            counts: None,
            leases,
            total,
            elements: 0,
            met: 0,
        }
    }

    /// A census that can tell what it has [`seen`](Census::seen).
    pub fn counting(total: u64) -> Census {
        Census { counts: Some(Vec::new()), ..Census::new(total) }
    }

    /// The pass for the values that this one had no room for.
    pub fn next_pass(self) -> Option<Census> {
        let (shards, counts) = (self.shards.end..SHARDS, self.counts.map(|_| Vec::new()));
        (!shards.is_empty()).then(|| Census { shards, counts, ..Census::new(self.elements) })
    }

    /// The values that this pass has counted in full.
    pub fn seen(&self) -> impl Iterator<Item = Counted> {
        let counts = self.counts.iter().flatten();
        self.firsts.iter().zip(counts).map(|(&first, &count)| Counted { first, count })
    }

    /// Takes each element of numbers, text or categories.
    pub fn add(&mut self, values: &Values) -> Result<Vec<Equality>> {
        Ok(self.add_atoms(&values.element_atoms()?, Some(MISSING)))
    }

    /// The `missing` atom is not counted.
    pub fn add_atoms(&mut self, atoms: &[Atom], missing: Option<Atom>) -> Vec<Equality> {
        let (start, shards) = (self.elements, self.shards.clone());
        let is_own = |atom: Atom| Some(atom) != missing && shards.contains(&shard_of(atom));
        let are_all_own = shards == (0..SHARDS) && missing.is_none_or(|own| !atoms.contains(&own));
        let numbers = match are_all_own {
            true => self.numbering.number(atoms),
            false => {
                let own: Vec<Atom> = atoms.iter().copied().filter(|&atom| is_own(atom)).collect();
                self.numbering.number(&own)
            }
        };
        self.met += (self.numbering.atoms().len() - self.firsts.len()) as u64;
        if let Some(counts) = &mut self.counts {
            counts.resize(self.numbering.atoms().len(), 0);
            numbers.iter().for_each(|&number| counts[number as usize] += 1);
        }
        let (mut found, mut numbers) = (Vec::with_capacity(atoms.len()), numbers.into_iter());
        for (element, &atom) in (start..).zip(atoms) {
            found.push(match (are_all_own || is_own(atom)).then(|| numbers.next()).flatten() {
                Some(number) if number as usize == self.firsts.len() => {
                    self.firsts.push(element);
                    Equality::Like(element)
                }
                Some(number) => Equality::Like(self.firsts[number as usize]),
                None if Some(atom) == missing => Equality::Missing,
                None => Equality::Elsewhere,
            });
        }
        self.elements += atoms.len() as u64;
        self.make_room(atoms.len());
        found
    }

    /// Once the values have outgrown the leases, takes room for all that are to be expected. What
    /// will not fit is shed at once, so that little is counted in vain.
    fn make_room(&mut self, block: usize) {
        let each = VALUE_BYTES + if self.counts.is_some() { COUNT_BYTES } else { 0 };
        let (held, leased) = (self.firsts.len() as u64, self.leased());
        if held * each <= leased {
            return;
        }
        let total = if self.elements > self.total { 2 * self.elements } else { self.total };
        let expected = (held as f64 * total as f64 / self.elements as f64 * 1.02) as u64;
        // Early values promise more new ones than come, so room is taken a few times over.
        let wanted = expected.min(total).min(8 * held) * each;
        // The rest leaves room for a job beside this one, and for the lists to be moved.
        let most = Share::Work.bytes() / 4 * 3;
        self.leases.push(Share::Work.lease(wanted.min(most).saturating_sub(leased)));
        let room = self.leased() / each;
        if held > room {
            self.shed(0.97 * room as f64 / expected as f64);
        }
        let capacity = room as usize + block;
        self.numbering.reserve(capacity);
        for list in [Some(&mut self.firsts), self.counts.as_mut()].into_iter().flatten() {
            list.reserve_exact(capacity.saturating_sub(list.len()));
        }
    }

    fn leased(&self) -> u64 {
        self.leases.iter().map(Lease::bytes).sum()
    }

    /// Keeps this share of the shards, but at least one.
    fn shed(&mut self, share: f64) {
        let kept = ((self.shards.end - self.shards.start) as f64 * share) as u64;
        self.shards.end = self.shards.start + kept.max(1);
        let keeps = |atom: Atom| shard_of(atom) < self.shards.end;
        for list in [Some(&mut self.firsts), self.counts.as_mut()].into_iter().flatten() {
            let mut atoms = self.numbering.atoms().iter();
            list.retain(|_| atoms.next().copied().is_some_and(keeps));
        }
        self.numbering.retain(&keeps);
    }
}

/// Slots are chosen by the low bits, and so shards by the high ones.
fn shard_of(atom: Atom) -> u64 {
    Numbering::spread(atom) >> (64 - SHARDS.ilog2())
}
