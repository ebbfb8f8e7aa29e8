//! One atom for a run of elements, such as a picture's pixels.
//!
//! A run is hashed in the smallest spelling that its values allow, whatever they are stored as. So
//! a picture of bytes is hashed as it lies and a sparse row by its entries, yet each equals its
//! copy in dense floats.

use std::ops::Range;

use bytemuck::Pod;

use super::{Atom, Whole, hashed, of_parts};

/// A run this long, of which at most one in so many is not zero, is spelled by its entries.
const SHORTEST_THIN: u64 = 256;
const THINNESS: u64 = 8;

/// Atoms, held as narrowly as all of them allow.
pub enum Elements {
    /// The numbers from 0 to 255.
    Bytes(Vec<u8>),
    /// Atoms whose high halves are zero.
    Words(Vec<u64>),
    Atoms(Vec<Atom>),
}

impl Elements {
    pub fn into_atoms(self) -> Vec<Atom> {
        match self {
            Elements::Bytes(bytes) => bytes.into_iter().map(|byte| word_of(byte).into()).collect(),
            Elements::Words(words) => words.into_iter().map(Atom::from).collect(),
            Elements::Atoms(atoms) => atoms,
        }
    }
}

pub fn of_run(elements: &Elements, run: Range<usize>) -> Atom {
    match elements {
        Elements::Bytes(bytes) => dense(&bytes[run]),
        Elements::Words(words) => dense(&words[run]),
        Elements::Atoms(atoms) => dense(&atoms[run]),
    }
}

/// A run of `len` zeros, but for the elements from `first` on, which stand at ascending `positions`.
pub fn of_sparse_run(elements: &Elements, first: usize, positions: &[u64], len: u64) -> Atom {
    match elements {
        Elements::Bytes(bytes) => sparse(&bytes[first..], positions, len),
        Elements::Words(words) => sparse(&words[first..], positions, len),
        Elements::Atoms(atoms) => sparse(&atoms[first..], positions, len),
    }
}

trait Element: Pod + Default + PartialEq {
    /// The hash of some elements, as the narrowest kind that holds them all.
    fn narrowest(run: &[Self]) -> Atom;
}

impl Element for u8 {
    fn narrowest(run: &[u8]) -> Atom {
        spelled(run)
    }
}

impl Element for u64 {
    fn narrowest(run: &[u64]) -> Atom {
        let byte = |&word: &u64| f64::from_bits(word) as u8;
        match run.iter().all(|word| word_of(byte(word)) == *word) {
            true => spelled(&run.iter().map(byte).collect::<Vec<u8>>()),
            false => spelled(run),
        }
    }
}

impl Element for Atom {
    fn narrowest(run: &[Atom]) -> Atom {
        let words: Option<Vec<u64>> = run.iter().map(|&atom| atom.try_into().ok()).collect();
        words.map_or_else(|| spelled(run), |words| u64::narrowest(&words))
    }
}

fn word_of(byte: u8) -> u64 {
    f64::from(byte).to_bits()
}

fn spelled<T: Pod>(run: &[T]) -> Atom {
    hashed((size_of::<T>() as u64) << 8, bytemuck::cast_slice(run))
}

fn is_thin(nonzeros: usize, len: u64) -> bool {
    len >= SHORTEST_THIN && nonzeros as u64 <= len / THINNESS
}

fn dense<T: Element>(run: &[T]) -> Atom {
    let (len, mut nonzeros) = (run.len() as u64, 0);
    // Counting in bytes lets the compiler use SIMD, and most runs are settled by their first part.
    let is_thin = run.chunks(128).all(|part| {
        nonzeros += usize::from(part.iter().map(|&own| u8::from(own != T::default())).sum::<u8>());
        is_thin(nonzeros, len)
    });
    if is_thin { thin((0..).zip(run.iter().copied())) } else { T::narrowest(run) }
}

fn sparse<T: Element>(elements: &[T], positions: &[u64], len: u64) -> Atom {
    let entries = || positions.iter().copied().zip(elements.iter().copied());
    if is_thin(entries().filter(|entry| entry.1 != T::default()).count(), len) {
        return thin(entries());
    }
    let mut run = vec![T::default(); len as usize];
    entries().for_each(|(position, element)| run[position as usize] = element);
    T::narrowest(&run)
}

fn thin<T: Element>(entries: impl Iterator<Item = (u64, T)>) -> Atom {
    let (positions, nonzeros): (Vec<u64>, Vec<T>) =
        entries.filter(|entry| entry.1 != T::default()).unzip();
    of_parts(Whole::List, &[spelled(&positions), T::narrowest(&nonzeros)])
}
