//! Rows as CSV or TSV.

use deckle_kernels::bytes::{append, find_either, has_any};

use super::cells::{self, JsonText, spelled};
use super::headings::headings;
use super::plan::{SpellingPlan, Supply};
use super::speller::{Speller, warn};
use crate::array::{DType, Values};
use crate::format::Format;
use crate::format::text::cell::{Cell, Pieces};
use crate::format::text::column::Seen;
use crate::format::text::delimited::{Delimited, FILLER, Quoting};
use crate::format::text::dialect::SEPARATORS;
use crate::format::text::grid::{Grid, Syntax};
use crate::format::text::lines::{changed, excerpt, lines};
use crate::format::text::original::{Framing, Original};
use crate::source::task::step;
use crate::{Finding, Result};

pub struct Writer<'a> {
    plan: &'a SpellingPlan<'a>,
    syntax: Delimited,
    /// For each byte, whether text that has it needs quotes.
    is_special: [bool; 256],
    decimal: u8,
    newline: &'static [u8],
    /// What stands in each cell of a row in which all is missing.
    filler: &'a [u8],
    /// What stands for a missing value, which is nothing unless the caller named words for that.
    missing: &'a [u8],
    escape_formulas: bool,
    /// For each column, how many of its cells and headings were guarded.
    guarded: Vec<u64>,
    /// Whether the last line that was copied had no line break.
    lacks_newline: bool,
}

impl<'a> Writer<'a> {
    /// Appends all that stands above the rows.
    pub async fn begin(
        format: Format,
        plan: &'a SpellingPlan<'a>,
        escape_formulas: bool,
        warnings: &mut Vec<Finding>,
        out: &mut Vec<u8>,
    ) -> Result<Writer<'a>> {
        let (owners, names) = headings(plan.fields, warnings)?;
        ensure!(
            !names.is_empty(),
            Unsupported,
            "A table without columns cannot be written as text."
        );
        let separator = if format == Format::Tsv { b'\t' } else { b',' };
        let syntax = Delimited::new(separator, Quoting::USUAL, b'\n');
        let mut writer = Writer {
            plan,
            syntax,
            is_special: special_bytes(syntax),
            decimal: b'.',
            newline: b"\n",
            filler: FILLER,
            missing: b"",
            escape_formulas,
            guarded: vec![0; plan.fields.len()],
            lacks_newline: false,
        };
        let Some(original @ Original { frame: Framing::Delimited { header, has_row_names }, .. }) =
            plan.original
        else {
            writer.header(&owners, &names, &[], out)?;
            return Ok(writer);
        };
        writer.follow(original, names.len());
        let above = step(|| original.text.read(0, header.end as u64)).await?;
        let (title, header) = above.split_at(header.start);
        writer.title(title, out);
        if header.is_empty() && plan.spelled_anew().next().is_none() {
            return Ok(writer);
        }
        let mut pieces = Pieces::default();
        writer.syntax.cut(header, 0, true, &mut pieces).map_err(|_| changed())?;
        if plan.has_whole_rows() {
            writer.copy(header, &pieces.cells, true, out)?;
        } else {
            let own = pieces.cells.iter().map(|cell| cell.of(header));
            let own: Vec<&[u8]> =
                has_row_names.then_some(&b""[..]).into_iter().chain(own).collect();
            writer.header(&owners, &names, &own, out)?;
        }
        Ok(writer)
    }

    /// Takes on the source's dialect, for rows of `width` cells.
    fn follow(&mut self, original: &'a Original, width: usize) {
        let (table, notation) = (&original.table, &original.table.notation);
        if let Syntax::Delimited(syntax) = table.body.syntax {
            (self.syntax, self.is_special) = (syntax, special_bytes(syntax));
        }
        (self.decimal, self.newline) = (notation.decimal, original.newline);
        if self.syntax.keeps_blank_rows && width > 1 {
            self.filler = b"";
        } else if let Some(words) = &notation.missing {
            let is_plain = |word: &&[u8]| !has_any(&self.is_special, word);
            self.filler = words.iter().map(String::as_bytes).find(is_plain).unwrap_or_default();
            self.missing = self.filler;
        }
    }

    /// Copies the lines above the table, whose cells a spreadsheet would run like any others.
    fn title(&mut self, title: &[u8], out: &mut Vec<u8>) {
        for cell in lines(title)
            .flat_map(|line| line.split_inclusive(|&byte| byte == self.syntax.separator))
        {
            let (quote, text) = cell.split_at(usize::from(cell.starts_with(b"\"")));
            let is_guarded = self.escape_formulas && is_formula(text.trim_ascii());
            self.guarded[0] += u64::from(is_guarded);
            out.extend([quote, if is_guarded { b"'" } else { b"" }, text].concat());
        }
    }

    /// `own` has the source's spelling of its headings, by position.
    fn header(
        &mut self,
        owners: &[usize],
        names: &[String],
        own: &[&[u8]],
        out: &mut Vec<u8>,
    ) -> Result<()> {
        for (at, (&column, name)) in owners.iter().zip(names).enumerate() {
            let spelling = match self.plan.supplies[column] {
                Supply::Cell(position) | Supply::Edited { cell: position, .. } => {
                    own.get(position).copied().filter(|spelling| {
                        // An unnamed column gets its name from its position.
                        let text = self.syntax.text(spelling.trim_ascii());
                        *text == *name.as_bytes()
                            || text.is_empty() && position == at && names.len() > 1
                    })
                }
                Supply::Field(_) => None,
            };
            // Bare at the very start, these would make the file look like another kind of text.
            let is_misleading =
                at == 0 && (name.starts_with("```") || name.starts_with(['<', '%']));
            match spelling {
                Some(spelling) => self.own_cell(column, spelling, true, out)?,
                None => self.text(column, name.as_bytes(), is_misleading, out)?,
            }
            self.separate(out);
        }
        self.end_row(out);
        Ok(())
    }

    /// Copies a whole line of the source, in which only formulas change.
    fn copy(
        &mut self,
        line: &[u8],
        cells: &[Cell],
        is_header: bool,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let mut done = 0;
        for cell in cells.iter().filter(|cell| (cell.column as usize) < self.plan.fields.len()) {
            let column = cell.column as usize;
            out.extend_from_slice(&line[done..cell.span().start]);
            self.own_cell(column, cell.of(line), is_header || self.is_text(column), out)?;
            done = cell.span().end;
        }
        out.extend_from_slice(&line[done..]);
        self.lacks_newline = !matches!(line, [.., b'\n' | b'\r']);
        Ok(())
    }

    fn is_text(&self, column: usize) -> bool {
        self.plan.fields[column].1.dtype() == Some(DType::Str)
    }

    /// Appends a cell as the source spells it, unless it has to be guarded.
    fn own_cell(
        &mut self,
        column: usize,
        spelling: &[u8],
        is_text: bool,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        if self.escape_formulas && is_text {
            let text = self.syntax.text(spelling);
            if self.needs_guard(&text) {
                return self.text(column, &text, true, out);
            }
        }
        out.extend_from_slice(spelling);
        Ok(())
    }

    fn needs_guard(&self, text: &[u8]) -> bool {
        // A spreadsheet takes quotes off that another dialect leaves on.
        let is_usual = self.syntax.quoting.quote == Quoting::USUAL.quote;
        let text = text.strip_prefix(b"\"").filter(|_| !is_usual).unwrap_or(text);
        self.escape_formulas && is_formula(text)
    }

    /// Appends text, in quotes if it could otherwise be read as anything else.
    fn text(
        &mut self,
        column: usize,
        text: &[u8],
        needs_quotes: bool,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let is_guarded = self.needs_guard(text);
        self.guarded[column] += u64::from(is_guarded);
        let is_bare = !(is_guarded || needs_quotes)
            && text.trim_ascii().len() == text.len()
            && !matches!(text, [b'#' | b'[' | b'{' | b'0'..=b'9', ..] | [0xef, 0xbb, 0xbf, ..])
            && Seen::of(text) == Seen::TEXT
            && !has_any(&self.is_special, text);
        if is_bare {
            append(out, text);
            return Ok(());
        }
        let Delimited { separator, quoting: Quoting { quote, escape }, .. } = self.syntax;
        out.extend(quote);
        // Within quotes, most text has nothing to escape.
        let first_mark = |quote: u8| find_either(quote, escape.unwrap_or(quote), text);
        let plain_len = quote
            .filter(|_| !is_guarded)
            .map_or(0, |quote| first_mark(quote).unwrap_or(text.len()));
        append(out, &text[..plain_len]);
        for &byte in is_guarded.then_some(&b'\'').into_iter().chain(&text[plain_len..]) {
            let ends_cell = quote.is_none() && [separator, b'\n', b'\r'].contains(&byte);
            if ends_cell || Some(byte) == quote || Some(byte) == escape {
                out.push(escape.or(quote).ok_or_else(|| {
                    error!(
                        Unsupported,
                        "The text `{}` holds a separator or a line break, and the source has no quotes to put around it. Export it without `asSource`.",
                        excerpt(text)
                    )
                })?);
            }
            out.push(byte);
        }
        out.extend(quote);
        Ok(())
    }

    /// Appends the cells of one row of some values, and tells how many they are.
    fn values(
        &mut self,
        column: usize,
        values: &Values,
        row: usize,
        out: &mut Vec<u8>,
    ) -> Result<usize> {
        let Values::Dense(dense) = values else {
            let mut json = Vec::new();
            JsonText { out: &mut json, is_beyond_json: false }.value(values, 1, row);
            if json != b"null" {
                self.text(column, &json, false, out)?;
            }
            self.separate(out);
            return Ok(1);
        };
        let width = if let [_] = dense.shape() { 1 } else { dense.width() };
        for at in row * width..(row + 1) * width {
            match dense.dtype() {
                _ if !cells::is_present(dense, at) => append(out, self.missing),
                DType::Str => self.text(column, cells::element(dense, at), false, out)?,
                DType::Bytes | DType::Complex64 | DType::Complex128 => {
                    self.text(column, spelled(dense, at).as_bytes(), false, out)?
                }
                dtype if self.decimal == b',' && dtype.is_float() => {
                    let number = spelled(dense, at).replace('.', ",");
                    let quote = self.syntax.quoting.quote.filter(|_| self.syntax.separator == b',');
                    out.extend(quote.into_iter().chain(number.into_bytes()).chain(quote));
                }
                _ => cells::bare(dense, at, out),
            }
            self.separate(out);
        }
        Ok(width)
    }

    /// A date, which needs quotes only where it holds the separator.
    fn quoted_if_split(&self, date: String) -> Vec<u8> {
        let quote =
            self.syntax.quoting.quote.filter(|_| date.as_bytes().contains(&self.syntax.separator));
        quote.into_iter().chain(date.into_bytes()).chain(quote).collect()
    }

    #[inline(always)]
    fn separator_len(&self) -> usize {
        1 + usize::from(self.syntax.is_padded && self.syntax.separator != b' ')
    }

    /// Ends a cell.
    #[inline(always)]
    fn separate(&self, out: &mut Vec<u8>) {
        out.push(self.syntax.separator);
        if self.separator_len() > 1 {
            out.push(b' ');
        }
    }

    /// Ends a row, in place of its last separator.
    fn end_row(&self, out: &mut Vec<u8>) {
        out.truncate(out.len() - self.separator_len());
        append(out, self.newline);
    }
}

impl Speller for Writer<'_> {
    fn rows(&mut self, columns: &[(String, Values)], rows: usize, out: &mut Vec<u8>) -> Result<()> {
        let (plan, mut grid) = (self.plan, Grid::default());
        let has_all_columns = plan.has_whole_rows();
        for row in 0..rows {
            let has_whole_rows = has_all_columns && !plan.is_edited(columns, row);
            if std::mem::take(&mut self.lacks_newline) {
                out.extend_from_slice(self.newline);
            }
            let own = plan.own_row(columns, row);
            if has_whole_rows && !self.escape_formulas {
                self.copy(own, &[], false, out)?;
                continue;
            }
            plan.cut(own, &mut grid)?;
            if has_whole_rows {
                self.copy(own, grid.row(0), false, out)?;
                continue;
            }
            let (start, mut count, mut blanks) = (out.len(), 0, 0);
            for (column, &supply) in plan.supplies.iter().enumerate() {
                if let Supply::Field(field) = supply {
                    count += self.values(column, &columns[field].1, row, out)?;
                    continue;
                }
                count += match plan.supply(column, columns, row) {
                    Supply::Field(field) => {
                        let values = &columns[field].1;
                        let model =
                            supply.cell().map(|cell| self.syntax.text(grid.cell(own, 0, cell)));
                        match model.and_then(|model| plan.date_like(column, values, row, &model)) {
                            Some(date) => {
                                out.extend_from_slice(&self.quoted_if_split(date));
                                self.separate(out);
                                1
                            }
                            None => self.values(column, values, row, out)?,
                        }
                    }
                    Supply::Cell(position) | Supply::Edited { cell: position, .. } => {
                        let cell = grid.cell(own, 0, position);
                        blanks += usize::from(self.syntax.is_blank(cell)) * cell.len();
                        self.own_cell(column, cell, self.is_text(column), out)?;
                        self.separate(out);
                        1
                    }
                };
            }
            if out.len() == start + blanks + count * self.separator_len() {
                out.truncate(start);
                for _ in 0..count {
                    out.extend_from_slice(self.filler);
                    self.separate(out);
                }
            }
            self.end_row(out);
        }
        Ok(())
    }

    fn finish(&mut self, _out: &mut Vec<u8>, warnings: &mut Vec<Finding>) {
        for ((name, _), &count) in
            self.plan.fields.iter().zip(&self.guarded).filter(|pair| *pair.1 > 0)
        {
            let cells = if count == 1 { "cell" } else { "cells" };
            let message = format!(
                "A ' was put before {count} {cells} that a spreadsheet would take for a formula."
            );
            warn(warnings, "formulas-escaped", name, message);
        }
    }
}

fn special_bytes(Delimited { separator, quoting, .. }: Delimited) -> [bool; 256] {
    let mut is_special = [false; 256];
    let marks = [Some(separator), quoting.quote, quoting.escape].into_iter().flatten();
    for byte in (0..b' ').chain(SEPARATORS).chain(marks) {
        is_special[usize::from(byte)] = true;
    }
    is_special
}

fn is_formula(text: &[u8]) -> bool {
    matches!(text, [b'\t' | b'\r', ..])
        || matches!(text.trim_ascii_start(), [b'=' | b'+' | b'-' | b'@', ..])
}
