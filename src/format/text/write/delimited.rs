//! Rows as CSV or TSV.

use foldhash::HashMap;

use super::cells::{self, JsonText};
use super::{Speller, warn, warn_of_labels};
use crate::array::{DType, Values, volume};
use crate::format::Sink;
use crate::format::text::delimited::MISSING;
use crate::format::text::dialect::{SEPARATORS, distinct};
use crate::format::text::scalar::Seen;
use crate::tree::Form;
use crate::{Finding, Result, limits};

pub struct Writer {
    separator: u8,
    escape_formulas: bool,
    /// Each column's name, and how many of its cells and headings were guarded.
    escaped: Vec<(String, u64)>,
}

impl Writer {
    /// Appends the header.
    pub fn begin(
        separator: u8,
        fields: &[(String, Form)],
        sink: &mut Sink,
        out: &mut Vec<u8>,
    ) -> Result<Writer> {
        let escaped = fields.iter().map(|(name, _)| (name.clone(), 0)).collect();
        let mut writer = Writer { separator, escape_formulas: sink.escape_formulas, escaped };
        let (owners, names) = headings(fields, &mut sink.warnings)?;
        ensure!(
            !names.is_empty(),
            Unsupported,
            "A table without columns cannot be written as text."
        );
        for (position, (&column, name)) in owners.iter().zip(&names).enumerate() {
            out.extend((position > 0).then_some(separator));
            writer.text(column, name.as_bytes(), out);
        }
        out.push(b'\n');
        Ok(writer)
    }

    /// Appends text, in quotes if it could otherwise be read as anything else.
    fn text(&mut self, column: usize, text: &[u8], out: &mut Vec<u8>) {
        let is_formula = self.escape_formulas
            && (matches!(text, [b'\t' | b'\r', ..])
                || matches!(text.trim_ascii_start(), [b'=' | b'+' | b'-' | b'@', ..]));
        self.escaped[column].1 += u64::from(is_formula);
        let is_special = |byte: &u8| matches!(byte, b'"' | ..b' ') || SEPARATORS.contains(byte);
        let is_bare = !is_formula
            && text.trim_ascii().len() == text.len()
            && !matches!(text, [b'#' | b'[' | b'{' | b'0'..=b'9', ..] | [0xef, 0xbb, 0xbf, ..])
            && Seen::of(text) == Seen::TEXT
            && !text.iter().any(is_special);
        if is_bare {
            return out.extend_from_slice(text);
        }
        out.extend_from_slice(if is_formula { b"\"'" } else { b"\"" });
        for piece in text.split_inclusive(|&byte| byte == b'"') {
            out.extend_from_slice(piece);
            out.extend(piece.ends_with(b"\"").then_some(b'"'));
        }
        out.push(b'"');
    }
}

impl Speller for Writer {
    fn rows(&mut self, columns: &[(String, Values)], rows: usize, out: &mut Vec<u8>) {
        let mut cell = Vec::new();
        for row in 0..rows {
            let (start, mut count) = (out.len(), 0);
            for (column, (_, values)) in columns.iter().enumerate() {
                let Values::Dense(dense) = values else {
                    cell.clear();
                    JsonText { out: &mut cell, is_beyond_json: false }.value(values, 1, row);
                    if cell != b"null" {
                        self.text(column, &cell, out);
                    }
                    out.push(self.separator);
                    count += 1;
                    continue;
                };
                let width = dense.width();
                for at in row * width..(row + 1) * width {
                    match dense.dtype() {
                        _ if !cells::is_present(dense, at) => {}
                        DType::Str | DType::Bytes | DType::Complex64 | DType::Complex128 => {
                            cell.clear();
                            cells::bare(dense, at, &mut cell);
                            self.text(column, &cell, out);
                        }
                        _ => cells::bare(dense, at, out),
                    }
                    out.push(self.separator);
                }
                count += width;
            }
            if out.len() == start + count {
                out.truncate(start);
                out.extend([MISSING, &[self.separator]].concat().repeat(count));
            }
            out.pop();
            out.push(b'\n');
        }
    }

    fn finish(&mut self, _out: &mut Vec<u8>, warnings: &mut Vec<Finding>) {
        for (name, count) in self.escaped.iter().filter(|(_, count)| *count > 0) {
            let cells = if *count == 1 { "cell" } else { "cells" };
            let message = format!(
                "A ' was put before {count} {cells} that a spreadsheet would take for a formula."
            );
            warn(warnings, "formulas-escaped", name, message);
        }
    }
}

/// The column that each cell of a row belongs to, and the cell's heading.
fn headings(
    fields: &[(String, Form)],
    warnings: &mut Vec<Finding>,
) -> Result<(Vec<usize>, Vec<String>)> {
    let (mut owners, mut names) = (Vec::new(), Vec::new());
    for (column, (name, form)) in fields.iter().enumerate() {
        if form.dtype().is_none() {
            let message = "A cell holds one value, so lists and records are written as JSON text.";
            warn(warnings, "nested-as-text", name, message.into());
            warn_of_labels(warnings, name, form);
            names.push(name.clone());
        } else {
            let width = usize::try_from(volume(&form.shape)).unwrap_or(usize::MAX);
            limits::columns(names.len().saturating_add(width))?;
            if width == 0 {
                warn(warnings, "dropped", name, "This column has no cells to write.".into());
            }
            names.extend((0..width).map(|at| heading(name, form, at, false)));
        }
        owners.resize(names.len(), column);
    }
    // Two matrices may have the same labels, which then need their columns' names.
    let mut uses = HashMap::<String, usize>::default();
    names.iter().for_each(|name| *uses.entry(name.clone()).or_default() += 1);
    for (position, (name, &column)) in names.iter_mut().zip(&owners).enumerate() {
        if uses[name] > 1 {
            let at = position - owners.partition_point(|&owner| owner < column);
            *name = heading(&fields[column].0, &fields[column].1, at, true);
        }
    }
    let unique = distinct(names.clone());
    if let Some(at) = (0..names.len()).find(|&at| names[at] != unique[at]) {
        let message =
            format!("Repeated headings are numbered: \"{}\" is \"{}\".", names[at], unique[at]);
        warn(warnings, "renamed", &fields[owners[at]].0, message);
    }
    Ok((owners, unique))
}

/// `x` for a label, and otherwise `pos[0]` or, with more axes, `joints[head][2]`.
fn heading(name: &str, form: &Form, mut at: usize, is_qualified: bool) -> String {
    let mut indices = String::new();
    for (axis, &len) in form.shape.iter().enumerate().rev().filter(|_| form.dtype().is_some()) {
        let position = at % len as usize;
        at /= len as usize;
        let index = match form.labels(axis).map(|labels| &labels.as_slice()[position]) {
            Some(label) if form.shape.len() == 1 && !is_qualified => return label.to_string(),
            Some(label) => label.to_string(),
            None => position.to_string(),
        };
        indices = format!("[{index}]{indices}");
    }
    format!("{name}{indices}")
}
