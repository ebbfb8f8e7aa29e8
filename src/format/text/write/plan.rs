//! Where each column of an export gets its text: from the source's own rows, or from its values.

use foldhash::{HashMap, HashSet};

use super::cells::{self, JsonText};
use super::dates;
use crate::array::{DType, Rows, Values};
use crate::format::text::cell::Sign;
use crate::format::text::grid::Grid;
use crate::format::text::lines::changed;
use crate::format::text::original::Original;
use crate::format::{Format, Provenance};
use crate::tree::{Array, Form, LogicalType, Path};
use crate::{Finding, Result};

/// Where a column's text comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Supply {
    /// The cell at this position in the source's row.
    Cell(usize),
    /// The field at this position in what is loaded.
    Field(usize),
    /// That cell where this field has the value of the one after it, and elsewhere this field.
    Edited { cell: usize, field: usize },
}

impl Supply {
    /// The position in the source's row, if any of the text comes from there.
    pub fn cell(self) -> Option<usize> {
        match self {
            Supply::Cell(cell) | Supply::Edited { cell, .. } => Some(cell),
            Supply::Field(_) => None,
        }
    }
}

pub struct SpellingPlan<'a> {
    pub fields: &'a [(String, Form)],
    /// One for each of the fields.
    pub supplies: Vec<Supply>,
    /// The positions of those that are [edited](Supply::Edited).
    edited: Vec<usize>,
    /// The source, if its spelling is to be kept.
    pub original: Option<&'a Original>,
    /// Which of its rows are written, if the table's rows are its own.
    pub rows: Option<&'a Rows>,
    /// Records. With `rows`, the first field is each row's own bytes.
    pub to_load: Array,
}

impl<'a> SpellingPlan<'a> {
    pub fn new(
        format: Format,
        records: &'a Array,
        provenance: Option<&'a Provenance>,
        as_source: bool,
        warnings: &mut Vec<Finding>,
    ) -> SpellingPlan<'a> {
        let fields = records.form().fields();
        let supplies = (0..fields.len()).map(Supply::Field).collect();
        let plain = SpellingPlan {
            fields,
            supplies,
            edited: Vec::new(),
            original: None,
            rows: None,
            to_load: records.clone(),
        };
        let Some(provenance) = provenance else { return plain };
        let original = provenance.node.stored.get::<Original>();
        let Some(original) = original.filter(|original| original.format == format) else {
            return plain;
        };
        let positions = positions(original, provenance, fields);
        warn_of_empty_lines(original, warnings);
        if !as_source {
            warn_of_spelling(original, &positions, warnings);
            return plain;
        }
        let Some(rows) = &provenance.rows else {
            return SpellingPlan { original: Some(original), ..plain };
        };

        let spelled = original.table.spelled_rows();
        let mut loaded = vec![(String::new(), spelled.take(rows))];
        let supply = |(field, position): (usize, Option<usize>)| {
            let (next, own) = (loaded.len(), || (field.to_string(), records.field(field)));
            match (position, provenance.before_edits(&fields[field].0)) {
                (Some(cell), None) => Supply::Cell(cell),
                (Some(cell), Some(before)) => {
                    loaded.extend([own(), (String::new(), before.clone())]);
                    Supply::Edited { cell, field: next }
                }
                (None, _) => {
                    loaded.push(own());
                    Supply::Field(next)
                }
            }
        };
        let supplies: Vec<Supply> = positions.into_iter().enumerate().map(supply).collect();
        let edited = (0..supplies.len())
            .filter(|&at| matches!(supplies[at], Supply::Edited { .. }))
            .collect();
        let to_load = match loaded.len() {
            // Selected from outside, scattered rows are read in the file's order.
            1 => Array::record(spelled.len(), vec![(String::new(), spelled)]).take(rows),
            _ => Array::record(rows.count(), loaded),
        };
        SpellingPlan {
            fields,
            supplies,
            edited,
            original: Some(original),
            rows: Some(rows),
            to_load,
        }
    }

    /// Whether the columns are all of the source's, in its order.
    pub fn has_whole_rows(&self) -> bool {
        self.original.filter(|_| self.rows.is_some()).is_some_and(|original| {
            let own = original.columns.iter().map(|&(_, position)| Some(position));
            own.eq(self.supplies.iter().map(|supply| supply.cell()))
        })
    }

    /// Where a column's text comes from in one of the loaded rows.
    pub fn supply(&self, column: usize, columns: &[(String, Values)], row: usize) -> Supply {
        let Supply::Edited { cell, field } = self.supplies[column] else {
            return self.supplies[column];
        };
        let [new, old] = [field, field + 1].map(|field| {
            let mut text = Vec::new();
            JsonText { out: &mut text, is_beyond_json: false }.value(&columns[field].1, 1, row);
            text
        });
        if new == old { Supply::Cell(cell) } else { Supply::Field(field) }
    }

    /// Whether one of the loaded rows differs from the source's in an edited cell.
    pub fn is_edited(&self, columns: &[(String, Values)], row: usize) -> bool {
        self.edited
            .iter()
            .any(|&column| matches!(self.supply(column, columns, row), Supply::Field(_)))
    }

    /// A changed date in the manner of the source's cell. `None` for any other value.
    pub fn date_like(
        &self,
        column: usize,
        values: &Values,
        row: usize,
        model: &[u8],
    ) -> Option<String> {
        let (Values::Dense(dense), Supply::Edited { cell, .. }) = (values, self.supplies[column])
        else {
            return None;
        };
        (matches!(dense.dtype(), DType::Datetime(_)) && cells::is_present(dense, row))
            .then_some(())?;
        let table = &self.original?.table;
        let order = table.scan.columns[cell].shape.reading(&table.notation).order;
        let is_zoned = matches!(self.fields[column].1.logical_type, Some(LogicalType::Zoned(_)));
        Some(dates::like(model, &super::spelled(dense, row), order, is_zoned))
    }

    /// The fields that are written from their values.
    pub fn spelled_anew(&self) -> impl Iterator<Item = &'a (String, Form)> {
        let fields = self.fields.iter().zip(&self.supplies);
        fields.filter_map(|(field, supply)| matches!(supply, Supply::Field(_)).then_some(field))
    }

    /// The source's bytes for one of the loaded rows. They are empty without a source.
    pub fn own_row<'v>(&self, columns: &'v [(String, Values)], row: usize) -> &'v [u8] {
        match columns.first().filter(|_| self.rows.is_some()) {
            Some((_, Values::Dense(spelled))) => {
                spelled.strings().map_or(&[], |strings| strings.get(row))
            }
            _ => &[],
        }
    }

    /// Cuts such bytes into the first row of `grid`.
    pub fn cut(&self, own_row: &[u8], grid: &mut Grid) -> Result<()> {
        let Some(original) = self.original.filter(|_| self.rows.is_some()) else { return Ok(()) };
        let is_cut = grid.split(&original.table.body.syntax, own_row, 0..1, true).is_ok();
        if is_cut && grid.rows() == 1 { Ok(()) } else { Err(changed()) }
    }
}

/// For each field that is one of the source's columns, that column's position.
fn positions(
    original: &Original,
    provenance: &Provenance,
    fields: &[(String, Form)],
) -> Vec<Option<usize>> {
    let own: HashMap<&String, usize> =
        original.columns.iter().map(|(name, at)| (name, *at)).collect();
    let stored: HashSet<&String> = provenance.stored_columns.iter().collect();
    let is_own = |name: &String| {
        provenance.rows.is_some() && stored.contains(name)
            || provenance.before_edits(name).is_some()
    };
    fields.iter().map(|(name, _)| own.get(name).copied().filter(|_| is_own(name))).collect()
}

/// A single empty line only sets off a footer, but several may end sentences, as in CoNLL.
fn warn_of_empty_lines(original: &Original, warnings: &mut Vec<Finding>) {
    let scan = &original.table.scan;
    let gaps = scan.sighting(Sign::EmptyLine);
    if let Some(gaps) = gaps.filter(|gaps| gaps.count > 1 && gaps.line < scan.last_line) {
        let message = format!(
            "The source's {} empty lines, from line {} on, are left out. If they set off groups of rows, such as sentences, the export no longer shows these.",
            gaps.count, gaps.line
        );
        warnings.push(Finding::new("dropped", &Path::default(), message));
    }
}

fn warn_of_spelling(original: &Original, positions: &[Option<usize>], warnings: &mut Vec<Finding>) {
    let lost = original.peculiarities(&positions.iter().copied().flatten().collect::<Vec<_>>());
    if !lost.is_empty() {
        let message = format!(
            "The export is spelled otherwise than its source, which has {}. The option `asSource` keeps the source's spelling.",
            lost.join(", ")
        );
        warnings.push(Finding::new("spelling-changed", &Path::default(), message));
    }
}
