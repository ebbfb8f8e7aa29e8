//! Rows as JSON Lines, as one JSON array, or as the object that their source was.

use std::ops::Range;

use super::cells::JsonText;
use super::plan::{SpellingPlan, Supply};
use super::speller::{Speller, warn, warn_of_labels};
use crate::array::FileOrder;
use crate::array::Values;
use crate::format::Format;
use crate::format::text::document::JsonOrder;
use crate::format::text::grid::{Grid, Syntax};
use crate::format::text::json;
use crate::format::text::original::{Framing, Original};
use crate::source::pace::at_once;
use crate::source::task::step;
use crate::tree::Path;
use crate::{Finding, Result};

/// In a table that was rearranged, the position of the rows' labels.
const LABELS: usize = 0;

/// The text around the rows.
#[derive(Default)]
struct Envelope {
    open: Vec<u8>,
    before_first: &'static [u8],
    between: Vec<u8>,
    after_each: &'static [u8],
    close: Vec<u8>,
}

impl Envelope {
    fn plain(format: Format, newline: &'static [u8]) -> Envelope {
        match format {
            Format::Json => Envelope {
                open: b"[".into(),
                before_first: newline,
                between: [b",", newline].concat(),
                after_each: b"",
                close: [newline, b"]", newline].concat(),
            },
            _ => Envelope { after_each: newline, ..Envelope::default() },
        }
    }

    fn of(open: &[u8], between: &[u8], close: &[u8]) -> Envelope {
        Envelope {
            open: open.into(),
            between: between.into(),
            close: close.into(),
            ..Envelope::default()
        }
    }

    /// What the source has around its rows.
    async fn copied(original: &Original) -> Result<Envelope> {
        let (text, scan) = (&original.text, &original.table.scan);
        let read = |span: Range<u64>| step(move || text.read(span.start, span.end - span.start));
        let Some(first) = scan.first_rows.first() else {
            return Ok(Envelope::of(&read(0..text.size()).await?, b"", b""));
        };
        let open = read(0..first.start).await?;
        if let Framing::Lines = original.frame {
            return Ok(Envelope { open, ..Envelope::plain(Format::Jsonl, original.newline) });
        }
        let between = match scan.first_rows.get(1) {
            Some(second) => read(first.end..second.start).await?,
            None => b",".into(),
        };
        Ok(Envelope::of(&open, &between, &read(scan.last_row.end..text.size()).await?))
    }
}

/// What each row is written as.
#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    /// The source's own bytes.
    Copy,
    Record,
    List,
    /// The value of the only column.
    Bare,
    Rearranged(JsonOrder),
}

pub struct Writer<'a> {
    plan: &'a SpellingPlan<'a>,
    spelling: Spelling,
    /// What a row is written as if it cannot be copied.
    anew: Spelling,
    envelope: Envelope,
    /// The position of each column that is written as a cell, with its name as JSON.
    keys: Vec<(usize, Vec<u8>)>,
    /// What has to wait for the last row: each column, or the labels. Such a source is in memory too.
    held: Vec<Vec<u8>>,
    has_rows: bool,
    /// For each column, whether it has held a NaN or an infinity.
    is_beyond_json: Vec<bool>,
}

impl<'a> Writer<'a> {
    /// Appends all that stands before the rows.
    pub async fn begin(
        format: Format,
        plan: &'a SpellingPlan<'a>,
        warnings: &mut Vec<Finding>,
        out: &mut Vec<u8>,
    ) -> Result<Writer<'a>> {
        plan.spelled_anew().for_each(|(name, form)| warn_of_labels(warnings, name, form));
        let newline = plan.original.map_or(&b"\n"[..], |original| original.newline);
        let mut writer = Writer {
            plan,
            spelling: Spelling::Record,
            anew: Spelling::Record,
            envelope: Envelope::plain(format, newline),
            keys: plan.fields.iter().map(|(name, _)| json::string(name)).enumerate().collect(),
            held: Vec::new(),
            has_rows: false,
            is_beyond_json: vec![false; plan.fields.len()],
        };
        if let Some(original) = plan.original {
            match unfit_frame(plan, original)? {
                None => writer.follow(original).await?,
                Some(cause) => {
                    let message = format!(
                        "The export is a plain JSON array of records, unlike its source, because {cause}."
                    );
                    warnings.push(Finding::new("spelling-changed", &Path::default(), message));
                }
            }
        }
        out.append(&mut writer.envelope.open);
        Ok(writer)
    }

    /// Takes on the source's way to hold rows.
    async fn follow(&mut self, original: &Original) -> Result<()> {
        let plan = self.plan;
        let Framing::Rearranged(arrangement) = &original.frame else {
            if plan.rows.is_some() {
                self.envelope = Envelope::copied(original).await?;
                self.anew = match &original.table.body.syntax {
                    Syntax::Json(json) if json.is_positional => Spelling::List,
                    Syntax::Json(json) if !json.has_records.get() && plan.has_whole_rows() => {
                        Spelling::Bare
                    }
                    _ => Spelling::Record,
                };
                self.spelling = if plan.has_whole_rows() { Spelling::Copy } else { self.anew };
            }
            return Ok(());
        };
        self.spelling = Spelling::Rearranged(arrangement.order);
        self.keys.retain(|(column, _)| plan.supplies[*column] != Supply::Cell(LABELS));
        self.envelope = match arrangement.order {
            JsonOrder::Columns | JsonOrder::ColumnLists => Envelope::default(),
            JsonOrder::Index => Envelope::of(b"{", b",", b"}"),
            JsonOrder::Split { .. } => {
                let headings = self.keys.iter().map(|(column, key)| match plan.supplies[*column] {
                    Supply::Cell(position) | Supply::Edited { cell: position, .. } => {
                        &arrangement.headings[position - 1][..]
                    }
                    Supply::Field(_) => key,
                });
                let headings = headings.collect::<Vec<_>>().join(&b',');
                Envelope::of(
                    &[b"{\"columns\":[", &headings[..], b"],\"data\":["].concat(),
                    b",",
                    b"]",
                )
            }
        };
        self.held = vec![Vec::new(); self.keys.len().max(1)];
        Ok(())
    }

    /// Appends a cell as JSON, and tells whether the row has it.
    fn cell(&mut self, column: usize, row: &Row, out: &mut Vec<u8>) -> bool {
        let start = out.len();
        match self.plan.supply(column, row.columns, row.position) {
            Supply::Cell(position) | Supply::Edited { cell: position, .. } => {
                out.extend_from_slice(row.cell(position))
            }
            Supply::Field(field) => {
                let model =
                    self.plan.supplies[column].cell().map_or(&[][..], |cell| row.cell(cell));
                let model = model
                    .strip_prefix(b"\"")
                    .and_then(|own| own.strip_suffix(b"\""))
                    .unwrap_or_default();
                if let Some(date) =
                    self.plan.date_like(column, &row.columns[field].1, row.position, model)
                {
                    out.extend(json::string(&date));
                    return true;
                }
                let mut json = JsonText { out, is_beyond_json: false };
                json.value(&row.columns[field].1, 1, row.position);
                self.is_beyond_json[column] |= json.is_beyond_json;
            }
        }
        out.len() > start
    }

    /// Appends an entry and a comma, unless the row lacks the cell.
    fn entry(&mut self, key: &[u8], column: usize, row: &Row, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend_from_slice(key);
        out.push(b':');
        if self.cell(column, row, out) { out.push(b',') } else { out.truncate(start) }
    }

    /// Appends an item and a comma.
    fn item(&mut self, column: usize, row: &Row, out: &mut Vec<u8>) {
        let is_present = self.cell(column, row, out);
        out.extend_from_slice(if is_present { b"," } else { b"null," });
    }

    fn record(&mut self, keys: &Keys, row: &Row, out: &mut Vec<u8>) {
        out.push(b'{');
        keys.iter().for_each(|(column, key)| self.entry(key, *column, row, out));
        close(b'}', out);
    }

    fn list(&mut self, keys: &Keys, row: &Row, out: &mut Vec<u8>) {
        out.push(b'[');
        keys.iter().for_each(|(column, _)| self.item(*column, row, out));
        close(b']', out);
    }

    fn rearranged(&mut self, order: JsonOrder, keys: &Keys, row: &Row, out: &mut Vec<u8>) {
        let label = row.cell(LABELS);
        let as_key =
            if label.starts_with(b"\"") { label.to_vec() } else { [b"\"", label, b"\""].concat() };
        let mut held = std::mem::take(&mut self.held);
        let columns = keys.iter().map(|(column, _)| *column).zip(&mut held);
        match order {
            JsonOrder::Columns => {
                columns.for_each(|(column, held)| self.entry(&as_key, column, row, held))
            }
            JsonOrder::ColumnLists => {
                columns.for_each(|(column, held)| self.item(column, row, held))
            }
            JsonOrder::Index => {
                out.extend([&as_key[..], b":"].concat());
                self.record(keys, row, out);
            }
            JsonOrder::Split { .. } => {
                held[0].extend([label, b","].concat());
                self.list(keys, row, out);
            }
        }
        self.held = held;
    }
}

type Keys = [(usize, Vec<u8>)];

/// One of the loaded rows.
struct Row<'a> {
    columns: &'a [(String, Values)],
    position: usize,
    own: &'a [u8],
    grid: &'a Grid,
}

impl Row<'_> {
    fn cell(&self, position: usize) -> &[u8] {
        self.grid.cell(self.own, 0, position)
    }
}

impl Speller for Writer<'_> {
    fn rows(&mut self, columns: &[(String, Values)], rows: usize, out: &mut Vec<u8>) -> Result<()> {
        let (keys, mut grid) = (std::mem::take(&mut self.keys), Grid::default());
        for position in 0..rows {
            let Envelope { before_first, between, .. } = &self.envelope;
            out.extend_from_slice(if self.has_rows { between } else { before_first });
            self.has_rows = true;
            let own = self.plan.own_row(columns, position);
            let spelling = match self.spelling {
                Spelling::Copy if self.plan.is_edited(columns, position) => self.anew,
                usual => usual,
            };
            if spelling != Spelling::Copy {
                self.plan.cut(own, &mut grid)?;
            }
            let row = Row { columns, position, own, grid: &grid };
            match spelling {
                Spelling::Copy => out.extend_from_slice(own),
                Spelling::Record => self.record(&keys, &row, out),
                Spelling::Bare => _ = self.cell(0, &row, out),
                Spelling::List => self.list(&keys, &row, out),
                Spelling::Rearranged(order) => self.rearranged(order, &keys, &row, out),
            }
            out.extend_from_slice(self.envelope.after_each);
        }
        self.keys = keys;
        Ok(())
    }

    fn finish(&mut self, out: &mut Vec<u8>, warnings: &mut Vec<Finding>) {
        out.append(&mut self.envelope.close);
        match self.spelling {
            Spelling::Rearranged(order @ (JsonOrder::Columns | JsonOrder::ColumnLists)) => {
                let [opening, closing] = if order == JsonOrder::Columns { *b"{}" } else { *b"[]" };
                out.push(b'{');
                for ((_, key), held) in self.keys.iter().zip(std::mem::take(&mut self.held)) {
                    out.extend([key, &[b':', opening][..], &held].concat());
                    close(closing, out);
                    out.push(b',');
                }
                close(b'}', out);
            }
            Spelling::Rearranged(JsonOrder::Split { has_labels }) => {
                if has_labels {
                    out.extend([b",\"index\":[", &self.held[0][..]].concat());
                    close(b']', out);
                }
                out.push(b'}');
            }
            _ => {}
        }
        for ((name, _), _) in
            self.plan.fields.iter().zip(&self.is_beyond_json).filter(|pair| *pair.1)
        {
            let message = "NaN and Infinity are written as Python writes them, which a strict JSON parser refuses.";
            warn(warnings, "not-finite", name, message.into());
        }
    }
}

/// Ends an object or a list, in place of its last comma.
fn close(bracket: u8, out: &mut Vec<u8>) {
    out.pop_if(|last| *last == b',');
    out.push(bracket);
}

/// Why the object around the source's rows cannot hold the table's, if it cannot.
fn unfit_frame(plan: &SpellingPlan, original: &Original) -> Result<Option<&'static str>> {
    Ok(match (&original.frame, plan.rows) {
        (Framing::Array { is_wrapped: true, .. } | Framing::Rearranged(_), None) => {
            Some("its rows are not the source's")
        }
        (Framing::Array { has_schema: true, .. }, _) if !plan.has_whole_rows() => {
            Some("the source's schema describes other columns")
        }
        (Framing::Rearranged(_), _)
            if plan
                .supplies
                .iter()
                .any(|own| matches!(own, Supply::Edited { cell: LABELS, .. })) =>
        {
            Some("the labels of its rows were changed")
        }
        (Framing::Rearranged(arrangement), Some(rows))
            if matches!(arrangement.order, JsonOrder::Columns | JsonOrder::Index) =>
        {
            let has_repeats = at_once(FileOrder::of(rows))?.rows.count() < rows.count();
            has_repeats.then_some("a row is repeated, and an object cannot have its label twice")
        }
        _ => None,
    })
}
