//! Python's methods of text. Bytes that are not UTF-8 pass through them unchanged.

use deckle_kernels::pairwise;
use memchr::memmem::Finder;

use crate::array::Strings;
use crate::table::expression::pattern::{Substitution, is_space};
use crate::table::expression::texts::Texts;
use crate::{Result, limits};

pub enum TextChange {
    Lower,
    Upper,
    /// Of these characters, or else of white space.
    Strip(Option<String>),
    Replace {
        old: Box<Finder<'static>>,
        new: String,
    },
    Substitute(Box<Substitution>),
}

impl TextChange {
    pub fn apply(&self, text: &[u8], out: &mut Vec<u8>) -> Result<()> {
        match self {
            TextChange::Lower => recase(text, str::to_lowercase, out),
            TextChange::Upper => recase(text, str::to_uppercase, out),
            TextChange::Strip(None) => out.extend_from_slice(strip(text, &is_space)),
            TextChange::Strip(Some(these)) => {
                out.extend_from_slice(strip(text, &|char| these.contains(char)));
            }
            TextChange::Replace { old, new } => return replace(text, old, new, out),
            TextChange::Substitute(substitution) => return substitution.apply(text, out),
        }
        Ok(())
    }
}

fn recase(text: &[u8], change: fn(&str) -> String, out: &mut Vec<u8>) {
    if let Ok(text) = simdutf8::basic::from_utf8(text) {
        return out.extend_from_slice(change(text).as_bytes());
    }
    for chunk in text.utf8_chunks() {
        out.extend_from_slice(change(chunk.valid()).as_bytes());
        out.extend_from_slice(chunk.invalid());
    }
}

fn strip<'a>(text: &'a [u8], goes: &dyn Fn(char) -> bool) -> &'a [u8] {
    if let Ok(text) = simdutf8::basic::from_utf8(text) {
        return text.trim_matches(goes).as_bytes();
    }
    let first = text.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let last = text.utf8_chunks().last().filter(|chunk| chunk.invalid().is_empty());
    let last = last.map_or("", |chunk| chunk.valid());
    let start = first.len() - first.trim_start_matches(goes).len();
    &text[start..text.len() - (last.len() - last.trim_end_matches(goes).len())]
}

/// `old` must not be empty.
fn replace(mut text: &[u8], old: &Finder, new: &str, out: &mut Vec<u8>) -> Result<()> {
    while let Some(start) = old.find(text) {
        out.extend_from_slice(&text[..start]);
        out.extend_from_slice(new.as_bytes());
        limits::text(out.len())?;
        text = &text[start + old.needle().len()..];
    }
    out.extend_from_slice(text);
    Ok(())
}

pub fn join(left: &Texts, right: &Texts) -> Result<Texts> {
    let mut joined = Strings::default();
    for (left, right) in pairwise(&left.cells(), &right.cells(), |left, right| (left, right)) {
        limits::text(joined.bytes().len() + left.len() + right.len())?;
        joined.push(&[left, right].concat());
    }
    Ok(joined.into())
}
