//! Searches in text, which go by its bytes.

use foldhash::HashMap;
use memchr::memmem;

use crate::pairwise;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Search {
    Contains,
    StartsWith,
    EndsWith,
}

pub fn search(search: Search, texts: &[&[u8]], parts: &[&[u8]]) -> Vec<bool> {
    match search {
        Search::StartsWith => pairwise(texts, parts, |text, part| text.starts_with(part)),
        Search::EndsWith => pairwise(texts, parts, |text, part| text.ends_with(part)),
        Search::Contains => pairwise(texts, parts, |text, part| memmem::find(text, part).is_some()),
    }
}

/// Whether each of some strings that lie end to end contains a part. They are searched as one,
/// since a single string is too short for SIMD to pay.
pub fn contain(bytes: &[u8], pointers: &[u64], part: &[u8]) -> Vec<bool> {
    let (finder, mut flags) =
        (memmem::Finder::new(part), vec![part.is_empty(); pointers.len() - 1]);
    let mut next = 0;
    while next < flags.len() && !part.is_empty() {
        let from = pointers[next] as usize;
        let Some(start) = finder.find(&bytes[from..]).map(|at| (from + at) as u64) else { break };
        while pointers[next + 1] <= start {
            next += 1;
        }
        // If the first match runs on into the next string, so would any later one.
        flags[next] = start + part.len() as u64 <= pointers[next + 1];
        next += 1;
    }
    flags
}

/// Whether each of some strings that lie end to end equals another.
pub fn equal(bytes: &[u8], pointers: &[u64], other: &[u8]) -> Vec<bool> {
    let mut padded = [0; 16];
    let short = other.len().min(16);
    padded[..short].copy_from_slice(&other[..short]);
    let (wanted, mask) = (u128::from_le_bytes(padded), !u128::MAX.unbounded_shl(8 * short as u32));
    let equals = |pair: &[u64]| {
        let (start, end) = (pair[0] as usize, pair[1] as usize);
        // One load settles a short string, without a call or a branch that cannot be foreseen.
        let starts_alike = |own: &[u8; 16]| u128::from_le_bytes(*own) & mask == wanted;
        match bytes[start..].first_chunk() {
            Some(own) if other.len() <= 16 => (end - start == other.len()) & starts_alike(own),
            _ => bytes[start..end] == *other,
        }
    };
    pointers.windows(2).map(equals).collect()
}

/// A code for each different string.
#[derive(Default)]
pub struct StringCodes(HashMap<Box<[u8]>, i32>);

impl StringCodes {
    /// The code of a string. A new one is given `next`.
    #[inline(never)]
    pub fn of(&mut self, string: &[u8], next: i32) -> i32 {
        if let Some(&code) = self.0.get(string) {
            return code;
        }
        self.0.insert(string.into(), next);
        next
    }
}

/// The float that all of some text spells.
#[inline(never)]
pub fn parse_float(text: &[u8]) -> Option<f64> {
    fast_float2::parse(text).ok()
}

pub fn count_characters(texts: &[&[u8]]) -> Vec<i64> {
    let count = |text: &[u8]| match text.is_ascii() {
        true => text.len(),
        false => String::from_utf8_lossy(text).chars().count(),
    };
    texts.iter().map(|text| count(text) as i64).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_end_to_end_are_tested_each_alone() {
        let texts =
            ["ab", "", "a", "bab", "aab", "b", "abababababababab", "ababababababababa", "a"];
        let ends = texts
            .iter()
            .scan(0, |end, text| Some(*end + text.len() as u64).inspect(|own| *end = *own));
        let (bytes, pointers) = (texts.concat(), [0].into_iter().chain(ends).collect::<Vec<_>>());
        for part in texts.into_iter().chain(["ba", "aa", "bb"]) {
            let found = contain(bytes.as_bytes(), &pointers, part.as_bytes());
            assert_eq!(found, texts.map(|text| text.contains(part)), "{part}");
            let same = equal(bytes.as_bytes(), &pointers, part.as_bytes());
            assert_eq!(same, texts.map(|text| text == part), "{part}");
        }
    }
}
