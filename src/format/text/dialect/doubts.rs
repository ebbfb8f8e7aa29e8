//! Notes on the other dialects that fit a file's head about as well.

use deckle_kernels::bytes;

use super::sample::{Row, Sample, SampledCell};
use super::separator::{Rival, SEPARATORS, is_prose};
use crate::format::options::{Header, Quote};
use crate::format::text::column::Seen;
use crate::format::text::delimited::{Delimited, Quoting};
use crate::format::text::lines::{count_lines, excerpt};
use crate::format::text::notes::Notes;
use crate::format::text::sniff::Head;
use crate::tree::Path;

/// What was chosen, with what the rules left open.
pub struct Doubts<'a> {
    pub head: &'a Head,
    /// Without the title's rows.
    pub sample: &'a Sample<'a>,
    pub title: &'a [Row<'a>],
    pub rival: Option<Rival>,
    pub has_header: bool,
    pub header_doubt: Option<&'static str>,
}

impl Doubts<'_> {
    pub fn note(self, notes: &mut Notes) {
        let Doubts { head, sample, title, rival, has_header, header_doubt } = self;
        let Some(first) = sample.rows.first() else { return };
        let line = |row: &Row| 1 + count_lines(&head.text[..row.start]);
        note_rival(sample.syntax.separator, rival, line(first), notes);
        note_header(has_header, header_doubt, first, line(first), notes);
        if let Some(row) = title.iter().find(|row| may_be_header(row)) {
            note_title(row, line(row), notes);
        }
        if has_header
            && notes.given.header.is_none()
            && let Some(row) = header_below_remarks(sample)
        {
            note_remark(line(first), line(row), notes);
        }
        if has_header && notes.given.quote.is_none() && has_swallowed_rows(first, sample) {
            note_swallowed_rows(line(first), notes);
        }
        if is_table_in_quotes(sample) {
            note_table_in_quotes(line(first), notes);
        }
        note_other_quoting(sample, &line, notes);
    }
}

fn note_rival(chosen: u8, rival: Option<Rival>, line: u64, notes: &mut Notes) {
    let cut = format!("cells are cut at each {:?}", char::from(chosen));
    let (rival, doubt) = match rival {
        None => return,
        Some(Rival::Separator(other)) => {
            (other, format!("{cut}, but the separator {:?} fits about as well", char::from(other)))
        }
        Some(Rival::OneColumn(unused)) => (unused, format!("{cut}, but each line may be one cell")),
        Some(Rival::TwoIntegers) => {
            (b',', "each line is one cell, but its comma may stand between two integers".to_owned())
        }
        Some(Rival::Spaces) => {
            (b' ', "each line is one cell, but spaces may stand between cells".to_owned())
        }
    };
    let message = format!("From line {line} on, {doubt}.");
    notes.doubt_dialect(message, |options| options.separator = Some(char::from(rival).into()));
}

fn note_header(has_header: bool, doubt: Option<&str>, first: &Row, line: u64, notes: &mut Notes) {
    let Some(doubt) = doubt else { return };
    let (taken, other) = if has_header { ("the header", "data") } else { ("data", "a header") };
    let message = format!(
        "Line {line}, which starts with `{}`, is read as {taken}. It may be {other}, since {doubt}.",
        excerpt(first.cells[0].text)
    );
    notes.doubt_dialect(message, |options| options.header = Some(Header::Present(!has_header)));
}

/// A title is one text, or is set off by a comment's mark or a blank line.
fn may_be_header(title: &Row) -> bool {
    title.filled() > 1 && !title.is_comment() && !title.precedes_blank
}

fn note_title(row: &Row, line: u64, notes: &mut Notes) {
    let message = format!(
        "Line {line}, which starts with `{}`, is skipped as a title. It has several cells, so it may be the header.",
        excerpt(row.cells[0].text)
    );
    notes.doubt_dialect(message, |options| options.header = Some(Header::Line(line as usize - 1)));
}

/// A row of names below a first row that is as wide as the table, but looks like a comment or a title.
fn header_below_remarks<'a>(sample: &'a Sample<'a>) -> Option<&'a Row<'a>> {
    let is_remark = |row: &&Row| row.cells[0].spelling.starts_with(b"# ");
    let remarks = sample.rows.iter().take_while(is_remark).count();
    let is_set_off = sample.width == 1 && sample.rows.first()?.precedes_blank;
    let row =
        sample.rows.get(remarks.max(is_set_off.into())).filter(|_| remarks > 0 || is_set_off)?;
    row.cells.iter().all(|cell| cell.kind == Seen::TEXT).then_some(row)
}

fn note_remark(taken: u64, other: u64, notes: &mut Notes) {
    let message = format!(
        "Line {taken} is read as the header. It may be a title above the header on line {other}."
    );
    notes.doubt_dialect(message, |options| options.header = Some(Header::Line(other as usize - 1)));
}

/// The scan finds quotes that join rows, but it starts below the header.
fn has_swallowed_rows(header: &Row, sample: &Sample) -> bool {
    let Delimited { separator, line_end, .. } = sample.syntax;
    let joins = |cell: &SampledCell| {
        let count = |byte: u8| bytes::count(byte, cell.text);
        count(line_end) > 0 && count(separator) == count(line_end) * (header.cells.len() - 1)
    };
    header.cells.len() > 1 && header.cells.iter().any(joins)
}

fn note_swallowed_rows(line: u64, notes: &mut Notes) {
    let message = format!(
        "A quote on line {line} joins lines that make whole rows without it. They are read as one header, though quotes may be mere text."
    );
    notes.doubt_dialect(message, |options| options.quote = Some(Quote::Used(false)));
}

/// What a spreadsheet saves after it has opened a table with the wrong separator.
fn is_table_in_quotes(sample: &Sample) -> bool {
    let is_even = |separator: u8| {
        let count = |cell: &SampledCell| bytes::count(separator, cell.text);
        let first = count(&sample.rows[0].cells[0]);
        first > 0 && sample.entries().all(|cell| cell.is_quoted && count(cell) == first)
    };
    let is_names =
        |text: &[u8]| !is_prose(text) && text.first().is_some_and(u8::is_ascii_alphabetic);
    sample.width == 1
        && sample.rows.len() > 2
        && is_names(sample.rows[0].cells[0].text)
        && SEPARATORS.into_iter().any(is_even)
}

fn note_table_in_quotes(line: u64, notes: &mut Notes) {
    let message = format!(
        "From line {line} on, each whole line stands in quotes, so it is one cell. A spreadsheet saves this after opening a table with the wrong separator. Remove those quotes to get the columns."
    );
    notes.add("ambiguous-dialect", &Path::default(), message, None);
}

/// Notes the ways of quoting that cut the same cells, and so leave no sign in the scan.
fn note_other_quoting(sample: &Sample, line: &dyn Fn(&Row) -> u64, notes: &mut Notes) {
    if sample.syntax.quoting != Quoting::USUAL
        || notes.given.quote.is_some()
        || notes.given.escape.is_some()
    {
        return;
    }
    let first = |test: &dyn Fn(&SampledCell) -> bool| {
        sample.rows.iter().find(|row| row.cells.iter().any(test))
    };
    let is_in_apostrophes =
        |cell: &SampledCell| cell.is_bare() && matches!(cell.text, [b'\'', .., b'\'']);
    let texts = sample.entries().filter(|cell| cell.kind == Seen::TEXT).count();
    if let Some(row) = first(&is_in_apostrophes)
        && 2 * sample.entries().filter(|cell| is_in_apostrophes(cell)).count() >= texts
    {
        let message = format!(
            "Cells stand between apostrophes, first on line {}. These are read as text, though they may be quotes.",
            line(row)
        );
        notes.doubt_dialect(message, |options| options.quote = Some(Quote::Character('\'')));
    }
    let quotes = |cell: &SampledCell| cell.text.iter().filter(|&&byte| byte == b'"').count();
    let escaped = |cell: &SampledCell| cell.text.windows(2).filter(|pair| pair == b"\\\"").count();
    if let Some(row) = first(&|cell| cell.is_bare() && escaped(cell) > 0)
        && sample.entries().all(|cell| quotes(cell) == escaped(cell))
    {
        let message = format!(
            "Every quote in a cell follows a backslash, first on line {}. The backslashes are read as text, though they may be escapes.",
            line(row)
        );
        notes.doubt_dialect(message, |options| options.escape = Some('\\'));
    }
}
