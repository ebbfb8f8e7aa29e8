//! The syntax of CSV and its relatives.

use std::borrow::Cow;

use memchr::{memchr, memchr3};

use super::grid::{Cell, Line, Stop};
use super::scalar::{self, Seen};
use crate::Result;
use crate::array::{DType, Dense, Strings};

/// Fills a row in which all is missing, since one of empty cells would be skipped.
pub const MISSING: &[u8] = b"NA";

#[derive(Clone, Copy)]
pub struct Delimited {
    pub separator: u8,
    pub decimal: u8,
    /// The number of columns. Cells past it have to be empty.
    pub width: usize,
    /// Whether spaces around a separator are only there for the eye.
    pub is_padded: bool,
    /// Whether `"12"` is text. It is not in a file that quotes everything.
    pub quotes_mark_text: bool,
}

impl Delimited {
    /// Appends the cells of the row at `start`.
    #[inline(always)]
    pub fn row(
        &self,
        text: &[u8],
        start: usize,
        is_last: bool,
        cells: &mut Vec<Cell>,
    ) -> std::result::Result<Line, Stop> {
        let first = cells.len();
        let next = self.cut(text, start, is_last, cells)?;
        let row = &cells[first..];
        if row.len() > self.width {
            self.check_surplus(text, start, row)?;
            cells.truncate(first + self.width);
        }
        // Most rows are cleared by their first byte.
        if text[start] > b'"' && text[start] != self.separator && text[start] != MISSING[0] {
            return Ok(Line::Row(next));
        }
        let row = &cells[first..];
        if row.iter().all(|cell| self.is_blank(cell.of(text))) {
            return Ok(Line::Blank(next));
        }
        if row.iter().all(|cell| cell.of(text) == MISSING) {
            cells.truncate(first);
        }
        Ok(Line::Row(next))
    }

    /// Appends every cell up to the end of the line, and gives the position after that.
    #[inline(always)]
    pub fn cut(
        &self,
        text: &[u8],
        mut at: usize,
        is_last: bool,
        cells: &mut Vec<Cell>,
    ) -> std::result::Result<usize, Stop> {
        let first = cells.len();
        loop {
            while self.is_padded && text.get(at) == Some(&b' ') {
                at += 1;
            }
            let quoted = match text.get(at) {
                Some(b'"') => self.quoted_end(text, at, is_last)?,
                _ => None,
            };
            let (end, stop) = match quoted {
                Some(bounds) => bounds,
                None => {
                    let end = at + bare_len(&text[at..], self.separator);
                    (end, end)
                }
            };
            cells.push(Cell::new(cells.len() - first, at..end));
            match text[stop..] {
                [byte, ..] if byte == self.separator => at = stop + 1,
                [b'\r', b'\n', ..] => return Ok(stop + 2),
                [] | [b'\r'] if !is_last => return Err(Stop::Ended),
                [] => return Ok(stop),
                _ => return Ok(stop + 1),
            }
        }
    }

    /// Where a quoted cell ends, and where what ends it stands. `None` if the quote is mere text,
    /// as in `"Stop," she said`.
    fn quoted_end(
        &self,
        text: &[u8],
        open: usize,
        is_last: bool,
    ) -> std::result::Result<Option<(usize, usize)>, Stop> {
        let mut end = open + 1;
        loop {
            match memchr(b'"', &text[end..]) {
                Some(len) => end += len + 1,
                None if !is_last => return Err(Stop::Ended),
                None => return self.unclosed(open),
            }
            if text.get(end) != Some(&b'"') {
                break;
            }
            end += 1;
        }
        let is_padding = |byte: &&u8| **byte == b' ' && self.separator != b' ';
        let stop = end + text[end..].iter().take_while(is_padding).count();
        let is_closed = |byte: &u8| [self.separator, b'\n', b'\r'].contains(byte);
        if text.get(stop).is_none_or(is_closed) {
            return Ok(Some((end, stop)));
        }
        let is_within_line = !text[open..end].iter().any(|byte| b"\r\n".contains(byte));
        if is_within_line { Ok(None) } else { self.unclosed(open) }
    }

    /// Tab-separated text is often written with no quoting at all. Elsewhere this is damage.
    #[cold]
    fn unclosed(&self, open: usize) -> std::result::Result<Option<(usize, usize)>, Stop> {
        if self.separator == b'\t' {
            return Ok(None);
        }
        let error = error!(
            Corrupt,
            "opens a quote that is never closed. The file is truncated, or a quote within a cell is not doubled."
        );
        Err(Stop::Bad(open, error))
    }

    #[cold]
    fn check_surplus(&self, text: &[u8], at: usize, row: &[Cell]) -> std::result::Result<(), Stop> {
        if row[self.width..].iter().all(|cell| self.is_blank(cell.of(text))) {
            return Ok(());
        }
        let error = error!(
            Corrupt,
            "has {} cells, where the table has {}. Quote any cell that holds a {:?}, or set the option `separator` or `header`.",
            row.len(),
            self.width,
            char::from(self.separator)
        );
        Err(Stop::Bad(at, error))
    }

    /// DOS programs end a file with the byte 0x1a.
    pub fn is_blank(&self, cell: &[u8]) -> bool {
        matches!(cell.trim_ascii(), b"" | b"\x1a") || cell == b"\"\"" && !self.quotes_mark_text
    }

    #[inline(always)]
    pub fn note(&self, seen: &mut Seen, cell: &[u8]) {
        if !seen.has(Seen::TEXT) {
            *seen |= self.kind(cell);
        }
    }

    #[inline(always)]
    pub fn kind(&self, cell: &[u8]) -> Seen {
        match cell {
            [b'"', inner @ .., b'"'] => self.quoted_kind(inner),
            _ => Seen::of(cell.trim_ascii()),
        }
    }

    fn quoted_kind(&self, inner: &[u8]) -> Seen {
        let kind = Seen::of(inner.trim_ascii());
        let needs_quotes = self.decimal == self.separator && kind.has(Seen::COMMA);
        match inner {
            _ if kind == Seen::TEXT => Seen::QUOTED,
            _ if needs_quotes || !self.quotes_mark_text => kind,
            [] => Seen::QUOTED_EMPTY,
            _ => Seen::QUOTED,
        }
    }

    /// A cell without its quotes.
    #[inline(always)]
    pub fn text<'a>(&self, cell: &'a [u8]) -> Cow<'a, [u8]> {
        match cell {
            [b'"', inner @ .., b'"'] => undoubled(inner).unwrap_or(Cow::Borrowed(cell)),
            _ if self.is_padded => cell.trim_ascii_end().into(),
            _ => cell.into(),
        }
    }

    pub fn values(&self, seen: Seen, cells: &[&[u8]]) -> Result<Dense> {
        let dtype = seen.dtype(self.decimal);
        if dtype != DType::Str {
            return scalar::parse(dtype, self.decimal, cells);
        }
        // Among bare words, NA may be Namibia. Where all text is quoted, as by R, it cannot be.
        let has_markers = seen.has(Seen::MARKER) && !seen.has(Seen::TEXT);
        let (mut strings, mut valid) = (Strings::default(), Vec::with_capacity(cells.len()));
        for &cell in cells {
            let is_missing = cell.is_empty()
                || !self.quotes_mark_text && cell == b"\"\""
                || has_markers && cell == MISSING;
            strings.push(&self.text(if is_missing { b"" } else { cell }));
            valid.push(u8::from(!is_missing));
        }
        Dense::from_strings(strings).with_valid(Some(valid))
    }
}

/// How far it is to the next separator or line break.
#[inline(always)]
fn bare_len(text: &[u8], separator: u8) -> usize {
    // Most cells end within one vector, and a call to `memchr3` would cost more than the search.
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    if let Some(&start) = text.first_chunk() {
        use std::arch::wasm32::{u8x16_bitmask, u8x16_eq, u8x16_splat, u64x2, v128_or};
        let start = u128::from_le_bytes(start);
        let start = u64x2(start as u64, (start >> 64) as u64);
        let breaks =
            v128_or(u8x16_eq(start, u8x16_splat(b'\n')), u8x16_eq(start, u8x16_splat(b'\r')));
        let ends = u8x16_bitmask(v128_or(breaks, u8x16_eq(start, u8x16_splat(separator))));
        if ends != 0 {
            return ends.trailing_zeros() as usize;
        }
    }
    memchr3(separator, b'\n', b'\r', text).unwrap_or(text.len())
}

/// `None` if a quote stands alone, which shows that the cell was not a quoted one.
fn undoubled(mut inner: &[u8]) -> Option<Cow<'_, [u8]>> {
    let mut plain = Vec::new();
    while let Some(quote) = memchr(b'"', inner) {
        plain.extend_from_slice(&inner[..=quote]);
        inner = inner[quote + 1..].strip_prefix(b"\"")?;
    }
    if plain.is_empty() {
        return Some(inner.into());
    }
    plain.extend_from_slice(inner);
    Some(plain.into())
}
