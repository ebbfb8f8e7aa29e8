//! The syntax of CSV and its relatives.

use std::borrow::Cow;

use deckle_kernels::bytes::{count, find_any, find_either};

use super::cell::{Cell, Line, Pieces, Sign, Stop};
use super::column::{Notation, Place, Reading, Seen, Tally};
use crate::array::{DType, Dense};
use crate::format::options::{OpenOptions, Quote};
use crate::{Result, limits};

/// Fills a row in which all is missing, since one of empty cells would be skipped.
pub const FILLER: &[u8] = b"NA";

/// DOS programs end a file with this byte.
const END_OF_FILE: u8 = 0x1a;

type Cutting<T> = std::result::Result<T, Stop>;

/// How a cell holds what would otherwise end it.
#[derive(Clone, Copy, PartialEq)]
pub struct Quoting {
    pub quote: Option<u8>,
    /// What stands before a quote that is text. Without it, such a quote is doubled.
    pub escape: Option<u8>,
}

impl Quoting {
    pub const USUAL: Quoting = Quoting { quote: Some(b'"'), escape: None };
    pub const NONE: Quoting = Quoting { quote: None, escape: None };

    /// Checks the options `quote` and `escape`.
    pub fn given(options: &OpenOptions) -> Result<Quoting> {
        let mark = |option: &str, letter: char| {
            ensure!(
                letter.is_ascii_punctuation(),
                Argument,
                "The option `{option}` must be one ASCII punctuation mark, not {letter:?}."
            );
            Ok(letter as u8)
        };
        let quote = match options.quote {
            None | Some(Quote::Used(true)) => Some(b'"'),
            Some(Quote::Used(false)) => None,
            Some(Quote::Character(letter)) => Some(mark("quote", letter)?),
        };
        let escape = options.escape.map(|letter| mark("escape", letter)).transpose()?;
        // To escape a quote with a quote is to double it.
        Ok(Quoting { quote, escape: escape.filter(|_| escape != quote) })
    }

    #[inline(always)]
    pub fn is_quote(self, byte: u8) -> bool {
        self.quote == Some(byte)
    }

    /// What stands between a cell's quotes, if it has them.
    #[inline(always)]
    pub fn inner(self, cell: &[u8]) -> Option<&[u8]> {
        match cell {
            [first, inner @ .., last] if self.is_quote(*first) && first == last => Some(inner),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Delimited {
    pub separator: u8,
    pub quoting: Quoting,
    pub line_end: u8,
    /// The number of cells in a whole row. Empty ones past it do not count.
    pub width: usize,
    /// The number of cells below which a row is short. It is less if the last columns have no names.
    pub least_width: usize,
    /// Whether spaces around a separator are only there for the eye.
    pub is_padded: bool,
    /// Whether `"12"` is text. It is not in a file that quotes everything.
    pub quotes_mark_text: bool,
    pub keeps_blank_rows: bool,
    /// Whether [`FILLER`] in every cell of a row is missing, even among text.
    pub has_fillers: bool,
}

/// Where a cell's own text ends, and where the separator or line break after it stands.
struct Ends {
    cell: usize,
    stop: usize,
}

impl Ends {
    #[inline(always)]
    fn at(end: usize) -> Ends {
        Ends { cell: end, stop: end }
    }
}

impl Delimited {
    /// Any number of cells in a row, each of which is what it spells.
    pub fn new(separator: u8, quoting: Quoting, line_end: u8) -> Delimited {
        Delimited {
            separator,
            quoting,
            line_end,
            width: usize::MAX,
            least_width: 0,
            is_padded: false,
            quotes_mark_text: false,
            keeps_blank_rows: false,
            has_fillers: false,
        }
    }

    /// Appends the cells of the row at `start`.
    #[inline(always)]
    pub fn row(&self, text: &[u8], start: usize, is_last: bool, out: &mut Pieces) -> Cutting<Line> {
        let first = out.cells.len();
        let end = self.cut(text, start, is_last, out)?;
        // Most rows are cleared by their first byte and their width.
        let byte = text[start];
        let may_be_empty = byte <= b' '
            || byte == self.separator
            || byte == FILLER[0]
            || self.quoting.is_quote(byte);
        if may_be_empty && let Some(line) = self.empty_row(text, start, end, first, out) {
            return Ok(line);
        }
        if out.cells.len() - first != self.width {
            self.uneven_row(text, start, end, first, out)?;
        }
        Ok(Line::Row(start..end))
    }

    /// What a row without values comes to. `first` is the position of its first cell.
    #[inline(always)]
    fn empty_row(
        &self,
        text: &[u8],
        start: usize,
        end: usize,
        first: usize,
        out: &mut Pieces,
    ) -> Option<Line> {
        let row = &out.cells[first..];
        if row.iter().all(|cell| self.is_blank(cell.of(text))) {
            // An empty line is a row only where one empty cell is.
            let has_cells = row.len() > 1 || self.width == 1 && text[start] != END_OF_FILE;
            // Where it would be, programs write `""` to keep the row.
            let is_marked = self.width == 1 && row.len() == 1 && self.quoting.is_quote(text[start]);
            if !(is_marked || has_cells && self.keeps_blank_rows) {
                if has_cells {
                    out.signs.push((Sign::BlankRow, start));
                } else if text[start] == END_OF_FILE {
                    out.signs.push((Sign::Litter, start));
                } else if text[..start].ends_with(b"\n") {
                    // After a lone CR it is the rest of a line break that Windows has doubled.
                    out.signs.push((Sign::EmptyLine, start));
                }
                return Some(Line::Blank(end));
            }
        } else if !(self.has_fillers
            && row.len() > 1
            && row.iter().all(|cell| cell.of(text) == FILLER))
        {
            return None;
        }
        out.cells.truncate(first);
        Some(Line::Row(start..end))
    }

    fn uneven_row(
        &self,
        text: &[u8],
        start: usize,
        end: usize,
        first: usize,
        out: &mut Pieces,
    ) -> Cutting<()> {
        let row = &out.cells[first..];
        let (count, last_filled) =
            (row.len(), row.iter().rposition(|cell| !self.is_blank(cell.of(text))));
        let filled = last_filled.map_or(0, |last| last + 1);
        if filled > limits::COLUMNS {
            let error =
                error!(Limit, "has more cells than the limit of {} columns.", limits::COLUMNS);
            return Err(Stop::Bad(start, error));
        }
        out.cells.truncate(first + count.min(filled.max(self.width)));
        if filled > self.width {
            out.signs.push((Sign::LongRow, start));
        } else if count < self.least_width {
            out.signs.push((Sign::ShortRow, start));
            self.check_joins(text, start, end, out);
        }
        Ok(())
    }

    /// Leaves a sign if each line of a row would be a whole row, were its quotes mere text.
    #[cold]
    fn check_joins(&self, text: &[u8], start: usize, end: usize, out: &mut Pieces) {
        let lines = text[start..end].split(|&byte| byte == self.line_end);
        let mut lines = lines.filter(|line| !line.trim_ascii().is_empty());
        let are_rows = match self.width {
            // Any line is a whole row here, but only a list of tokens has lone quotes.
            1 => {
                let is_lone_quote = |line: &[u8]| matches!(line.trim_ascii(), [byte] if self.quoting.is_quote(*byte));
                lines.next().is_some_and(is_lone_quote)
                    && lines.next_back().is_some_and(is_lone_quote)
            }
            width => lines.all(|line| count(self.separator, line) + 1 == width),
        };
        out.signs.extend(are_rows.then_some((Sign::JoiningQuotes, start)));
    }

    /// Appends every cell up to the end of the line, and gives the position after that.
    #[inline(always)]
    pub fn cut(
        &self,
        text: &[u8],
        start: usize,
        is_last: bool,
        out: &mut Pieces,
    ) -> Cutting<usize> {
        let (first, mut at, mut spans_lines) = (out.cells.len(), start, false);
        let end = loop {
            while self.is_padded && text.get(at) == Some(&b' ') {
                at += 1;
            }
            let quoted = match text.get(at) {
                Some(&byte) if self.quoting.is_quote(byte) => {
                    self.quoted_ends(text, at, is_last, &mut spans_lines, out)?
                }
                _ => None,
            };
            let Ends { cell, stop } = match (quoted, self.quoting.escape) {
                (Some(ends), _) => ends,
                (None, None) => Ends::at(at + bare_len(&text[at..], self.separator)),
                (None, Some(escape)) => Ends::at(self.escaped_end(text, at, escape)),
            };
            out.cells.push(Cell::new(out.cells.len() - first, at..cell));
            match text[stop..] {
                [byte, ..] if byte == self.separator => at = stop + 1,
                [b'\r', b'\n', ..] => break stop + 2,
                [] | [b'\r'] if !is_last => return Err(Stop::Ended),
                [] => break stop,
                _ => break stop + 1,
            }
        };
        if spans_lines {
            self.check_joins(text, start, end, out);
        }
        Ok(end)
    }

    /// The end of a cell without quotes, in which a separator may be escaped.
    fn escaped_end(&self, text: &[u8], start: usize, escape: u8) -> usize {
        let mut end = start;
        loop {
            end += bare_len(&text[end..], self.separator);
            let escapes = text[start..end].iter().rev().take_while(|&&byte| byte == escape).count();
            if escapes % 2 == 0 || end == text.len() {
                return end;
            }
            end += 1;
        }
    }

    /// The ends of a quoted cell. `None` if the quote is mere text, as in `"Stop," she said`.
    fn quoted_ends(
        &self,
        text: &[u8],
        open: usize,
        is_last: bool,
        spans_lines: &mut bool,
        out: &mut Pieces,
    ) -> Cutting<Option<Ends>> {
        let (quote, mut end) = (text[open], open + 1);
        let escape = self.quoting.escape.unwrap_or(quote);
        let (mut has_break, mut has_doubled) = (false, false);
        loop {
            let rest = text.get(end..).unwrap_or_default();
            match find_any(quote, escape, self.line_end, rest) {
                Some(len) => end += len + 1,
                None if !is_last => return Err(Stop::Ended),
                None => return self.unclosed(open, out),
            }
            match text[end - 1] {
                byte if byte == self.line_end => has_break = true,
                byte if byte != quote => end += 1,
                _ => {
                    if text[end - 2] == b'\\' {
                        out.signs.push((Sign::BackslashQuote, open));
                    }
                    if text.get(end) != Some(&quote) {
                        break;
                    }
                    (end, has_doubled) = (end + 1, true);
                }
            }
        }
        let is_padding = |byte: &&u8| **byte == b' ' && self.separator != b' ';
        let stop = end + text[end..].iter().take_while(is_padding).count();
        let is_closed = |byte: &u8| [self.separator, b'\n', b'\r'].contains(byte);
        if text.get(stop).is_none_or(is_closed) {
            *spans_lines |= has_break;
            if stop > end {
                out.signs.push((Sign::Litter, open));
            }
            if has_doubled && !has_break || end == open + 2 {
                out.signs.push((Sign::DoubledQuote, open));
            }
            return Ok(Some(Ends { cell: end, stop }));
        }
        if find_either(b'\r', b'\n', &text[open..end]).is_some() {
            return self.unclosed(open, out);
        }
        out.signs.push((Sign::StrayQuote, open));
        Ok(None)
    }

    /// Tab-separated text is often written with no quoting at all. Elsewhere this is damage.
    #[cold]
    fn unclosed(&self, open: usize, out: &mut Pieces) -> Cutting<Option<Ends>> {
        if self.separator == b'\t' {
            out.signs.push((Sign::StrayQuote, open));
            return Ok(None);
        }
        let error = error!(
            Corrupt,
            "opens a quote that is never closed. The file is truncated, or a quote within a cell is not doubled. If quotes are mere text here, set the option `quote` to false."
        );
        Err(Stop::Bad(open, error))
    }

    pub fn is_blank(&self, cell: &[u8]) -> bool {
        matches!(cell.trim_ascii(), [] | [END_OF_FILE]) || self.is_empty_in_quotes(cell)
    }

    /// Whether this is `""` in a file that quotes everything, even what is missing.
    #[inline(always)]
    fn is_empty_in_quotes(&self, cell: &[u8]) -> bool {
        !self.quotes_mark_text && self.quoting.inner(cell).is_some_and(<[u8]>::is_empty)
    }

    #[inline(always)]
    pub fn note(&self, tally: &mut Tally, notation: &Notation, place: Place) {
        match self.quoting.inner(place.cell) {
            Some(_) if tally.is_prose => tally.add_kind(Seen::QUOTED, place),
            Some(inner) => self.note_quoted(inner, tally, notation, place),
            None if self.quoting.escape.is_some() => {
                tally.add(self.text(place.cell).trim_ascii(), notation, place)
            }
            None => {
                let text = place.cell.trim_ascii();
                if text.len() < place.cell.len() && !self.is_padded {
                    tally.add_spaced(text, place);
                }
                tally.add(text, notation, place);
            }
        }
    }

    fn note_quoted(&self, inner: &[u8], tally: &mut Tally, notation: &Notation, place: Place) {
        let kind = notation.kind(inner.trim_ascii());
        let needs_quotes = || kind.is_number() && inner.contains(&self.separator);
        if kind != Seen::TEXT
            && (!self.quotes_mark_text || needs_quotes() || notation.is_said_missing(inner))
        {
            tally.add(inner.trim_ascii(), notation, place);
        } else if inner.is_empty() {
            tally.add_kind(Seen::QUOTED_EMPTY, place);
        } else {
            tally.add_text(Seen::QUOTED, self.text(place.cell).trim_ascii(), notation, place);
        }
    }

    /// A cell without its quotes and escapes.
    #[inline(always)]
    pub fn text<'a>(&self, cell: &'a [u8]) -> Cow<'a, [u8]> {
        if let Some(inner) = self.quoting.inner(cell) {
            return self.unescaped(inner, Some(cell[0])).unwrap_or(Cow::Borrowed(cell));
        }
        let cell = if self.is_padded { cell.trim_ascii_end() } else { cell };
        match self.quoting.escape {
            None => cell.into(),
            Some(_) => self.unescaped(cell, None).unwrap_or(Cow::Borrowed(cell)),
        }
    }

    /// `None` if a `doubled` quote stands alone, which shows that the cell was not a quoted one.
    fn unescaped<'a>(&self, whole: &'a [u8], doubled: Option<u8>) -> Option<Cow<'a, [u8]>> {
        let escape = self.quoting.escape.or(doubled)?;
        let is_special = |byte: u8| {
            self.quoting.is_quote(byte) || [escape, self.separator, b'\n', b'\r'].contains(&byte)
        };
        let (mut plain, mut rest) = (Vec::new(), whole);
        while let Some(at) = find_either(doubled.unwrap_or(escape), escape, rest) {
            plain.extend_from_slice(&rest[..at]);
            let (mark, next) = (rest[at], rest.get(at + 1).copied());
            let escaped = match Some(mark) == doubled {
                true => Some(next.filter(|&next| next == mark)?),
                false => next.filter(|&next| is_special(next)),
            };
            plain.push(escaped.unwrap_or(mark));
            rest = &rest[at + 1 + usize::from(escaped.is_some())..];
        }
        if rest.len() == whole.len() {
            return Some(whole.into());
        }
        plain.extend_from_slice(rest);
        Some(plain.into())
    }

    /// Whether a bare `NA` is missing in a column of text. Among bare words, it may be Namibia.
    pub fn lacks_text_at_na(&self, tally: &Tally, reading: &Reading) -> bool {
        // R quotes all text. deckle quotes these words, and fills an empty row with `NA`.
        let is_all_quoted = !tally.seen.has(Seen::TEXT) && !reading.is_asked;
        let is_filler = self.width == 1
            && !reading.is_asked
            && !tally.seen.has(Seen::NAN)
            && tally.markers().all(|(word, _)| word.as_bytes() == FILLER);
        self.has_fillers && (is_all_quoted || is_filler)
    }

    pub fn values(&self, tally: &Tally, reading: &Reading, cells: &[&[u8]]) -> Result<Dense> {
        let is_na_missing = reading.dtype == DType::Str && self.lacks_text_at_na(tally, reading);
        reading.values(
            cells,
            self.quoting.quote,
            #[inline(always)]
            |cell| {
                let is_missing = cell.is_empty()
                    || self.is_empty_in_quotes(cell)
                    || is_na_missing && cell == FILLER;
                if is_missing { None } else { Some(self.text(cell)) }
            },
        )
    }
}

/// How far it is to the next separator or line break.
#[inline(always)]
fn bare_len(text: &[u8], separator: u8) -> usize {
    // Most cells end within a few vectors, and a call would cost more than the search.
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    for (number, &vector) in text.as_chunks().0.iter().enumerate() {
        use std::arch::wasm32::{u8x16_bitmask, u8x16_eq, u8x16_splat, u64x2, v128_or};
        let bytes = u128::from_le_bytes(vector);
        let bytes = u64x2(bytes as u64, (bytes >> 64) as u64);
        let breaks =
            v128_or(u8x16_eq(bytes, u8x16_splat(b'\n')), u8x16_eq(bytes, u8x16_splat(b'\r')));
        let ends = u8x16_bitmask(v128_or(breaks, u8x16_eq(bytes, u8x16_splat(separator))));
        if ends != 0 {
            return number * 16 + ends.trailing_zeros() as usize;
        }
    }
    find_any(separator, b'\n', b'\r', text).unwrap_or(text.len())
}
