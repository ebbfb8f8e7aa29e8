//! Values as 128 bits each, which are the same however a value is stored.
//!
//! Such an *atom* is the value itself where that fits, and otherwise its XXH3 hash. Steps hold
//! hashes, and people store steps, so no atom may ever change.
//!
//! ```text
//! top byte   the rest
//! 0          the bits of a float64, with one zero and one NaN, which also stands for a missing value
//! 1 to 5     an integer that no float64 equals, or a time: see `Tag`
//! 16 to 31   a string of 0 to 15 bytes
//! 128 up     a hash
//! ```

mod numbering;
mod runs;

pub use numbering::Numbering;
pub use runs::{Elements, of_run, of_sparse_run};
use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

pub type Atom = u128;

const NAN: u64 = 0x7ff8 << 48;
pub const MISSING: Atom = NAN as Atom;
const SHORT_STRING: u128 = 16;
const HASHED: Atom = 1 << 127;

/// What an integer within an atom counts.
#[derive(Clone, Copy)]
pub enum Tag {
    Integer = 1,
    /// Nanoseconds since 1970.
    Instant,
    Nanoseconds,
    /// Months since 1970, too far away to have a date.
    Month,
    Months,
}

/// What some hashed atoms are the parts of.
#[derive(Clone, Copy)]
pub enum Whole {
    Row = 1,
    List,
    Record,
    Complex,
}

/// `count` has to fit in 120 bits.
#[inline]
pub fn tagged(tag: Tag, count: i128) -> Atom {
    (tag as Atom) << 120 | (count as Atom) << 8 >> 8
}

#[inline]
pub fn of_integer(integer: i128) -> Atom {
    let float = integer as f64;
    if float as i128 == integer { float.to_bits().into() } else { tagged(Tag::Integer, integer) }
}

/// The low halves of the atoms of floats, whose high halves are zero.
pub fn words(floats: Vec<f64>) -> Vec<u64> {
    // Adding zero turns -0.0 into 0.0.
    let word = |float: f64| if float.is_nan() { NAN } else { (float + 0.0).to_bits() };
    floats.into_iter().map(word).collect()
}

/// Whether each of these, if it was made from an integer, is that integer exactly.
pub fn are_exact(floats: &[f64]) -> bool {
    !floats.iter().fold(false, |is_large, float| is_large | (float.abs() >= (1u64 << 53) as f64))
}

/// For each length, the mask of so many bytes. Wasm has no shift of 128 bits.
static FIRST_BYTES: [Atom; 16] = {
    let (mut masks, mut len) = ([0; 16], 1);
    while len < 16 {
        masks[len] = masks[len - 1] << 8 | 0xFF;
        len += 1;
    }
    masks
};

/// The atoms of strings that lie end to end.
pub fn of_strings(bytes: &[u8], pointers: &[u64]) -> Vec<Atom> {
    let atom = |pair: &[u64]| {
        let (start, len) = (pair[0] as usize, (pair[1] - pair[0]) as usize);
        match bytes[start..].first_chunk::<16>() {
            // One load and a mask cost far less than a copy of unknown length.
            Some(&ahead) if len < 16 => short(Atom::from_le_bytes(ahead) & FIRST_BYTES[len], len),
            _ => of_string(&bytes[start..start + len]),
        }
    };
    pointers.windows(2).map(atom).collect()
}

pub fn of_string(string: &[u8]) -> Atom {
    if string.len() >= 16 {
        return xxh3_128(string) | HASHED;
    }
    let mut padded = [0; 16];
    padded[..string.len()].copy_from_slice(string);
    short(Atom::from_le_bytes(padded), string.len())
}

fn short(letters: u128, len: usize) -> Atom {
    (SHORT_STRING + len as u128) << 120 | letters
}

pub fn of_parts(whole: Whole, parts: &[Atom]) -> Atom {
    hashed(whole as u64, bytemuck::cast_slice(parts))
}

/// The atom of each of `rows` rows. That of a row with one cell is the cell's own.
pub fn of_rows(columns: &[&[Atom]], rows: usize) -> Vec<Atom> {
    if let [only] = columns {
        return only.to_vec();
    }
    let mut cells = vec![0; columns.len()];
    let atom = |row: usize| {
        cells.iter_mut().zip(columns).for_each(|(cell, column)| *cell = column[row]);
        of_parts(Whole::Row, &cells)
    };
    (0..rows).map(atom).collect()
}

/// `kind` keeps unlike things apart that happen to have the same bytes.
fn hashed(kind: u64, bytes: &[u8]) -> Atom {
    // A seed is free for short input, but makes XXH3 derive a new secret for each long one.
    match bytes.len() {
        ..=240 => xxh3_128_with_seed(bytes, kind) | HASHED,
        _ => xxh3_128_with_seed(&xxh3_128(bytes).to_le_bytes(), !kind) | HASHED,
    }
}
