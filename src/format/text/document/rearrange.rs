//! pandas' orientations as records, so that one scan and one reader serve them all.
//!
//! Each cell keeps its own spelling. A record's first entry is the label of its row.

use super::entries::{DocumentEntry, entries, find, items};
use crate::format::text::column::Seen;
use crate::format::text::json::{self, Keys};
use crate::format::text::names::distinct;
use crate::{Result, limits};

/// Ends each record. Unlike a line feed it is in no cell, and so it counts rows.
pub const ROW_END: u8 = 0x1a;
const LABELS: &str = "index";

#[derive(Clone, Copy, PartialEq)]
pub enum JsonOrder {
    /// `{"a": {"0": 1}}`.
    Columns,
    /// `{"a": [1]}`.
    ColumnLists,
    /// `{"0": {"a": 1}}`.
    Index,
    /// `{"columns": ["a"], "index": [0], "data": [[1]]}`.
    Split { has_labels: bool },
}

/// How the file held the records.
pub struct Arrangement {
    pub order: JsonOrder,
    /// Whether the labels are a column. They are not if they only count the rows.
    pub shows_labels: bool,
    /// With `Split`, the JSON that names each column after the labels.
    pub headings: Vec<Vec<u8>>,
}

impl Arrangement {
    /// The value of the option `orient`.
    pub fn name(&self) -> &'static str {
        match self.order {
            JsonOrder::Columns | JsonOrder::ColumnLists => "columns",
            JsonOrder::Index => "index",
            JsonOrder::Split { .. } => "split",
        }
    }
}

pub struct Rearranged {
    pub arrangement: Arrangement,
    /// The name for the labels, and then the columns'.
    pub names: Vec<String>,
    pub rows: Vec<u8>,
}

/// The position of a cell's column, and the cell.
type Cells<'a> = Vec<(usize, &'a [u8])>;

/// An object of columns, which are all lists or all objects.
pub fn columns(outer: &[DocumentEntry]) -> Option<Result<Rearranged>> {
    let are_lists = outer.iter().all(DocumentEntry::is_list);
    (are_lists || outer.iter().all(DocumentEntry::is_object)).then(|| {
        let (mut labels, mut rows) = (Keys::default(), Vec::<Cells>::new());
        for (column, entry) in outer.iter().enumerate() {
            let mut next = 0;
            let mut put = |label: Option<&[u8]>, cell| {
                let row = label.map_or(next, |label| {
                    labels.find(label, next).unwrap_or_else(|| labels.add(label))
                });
                rows.resize(rows.len().max(row + 1), Vec::new());
                rows[row].push((column, cell));
                next += 1;
            };
            match are_lists {
                true => json::items(entry.value, &mut |cell| put(None, cell)),
                false => json::entries(entry.value, &mut |label, cell| put(Some(label), cell)),
            }
        }
        let names = outer.iter().map(|entry| entry.name().into()).collect();
        match are_lists {
            true => records(JsonOrder::ColumnLists, names, &counting(rows.len()), &rows),
            false => records(JsonOrder::Columns, names, &spelled(&labels.names), &rows),
        }
    })
}

/// An object of rows, which are objects.
pub fn index(outer: &[DocumentEntry]) -> Option<Result<Rearranged>> {
    outer.iter().all(DocumentEntry::is_object).then(|| {
        let mut keys = Keys::default();
        let mut rows = Vec::<Cells>::new();
        for row in outer {
            let cells = entries(row.value).into_iter().enumerate().map(|(at, cell)| {
                (keys.find(&cell.key, at).unwrap_or_else(|| keys.add(&cell.key)), cell.value)
            });
            rows.push(cells.collect());
        }
        let labels: Vec<String> = outer.iter().map(|row| row.name().into()).collect();
        records(JsonOrder::Index, keys.names, &spelled(&labels), &rows)
    })
}

/// The lists `columns`, `data` and perhaps `index`, if they fit each other and are all there is.
pub fn split(outer: &[DocumentEntry]) -> Option<Result<Rearranged>> {
    let (headings, data, labels) =
        (find(outer, "columns")?, find(outer, "data")?, find(outer, LABELS));
    let are_all = outer.len() == 2 + usize::from(labels.is_some())
        && outer.iter().all(DocumentEntry::is_list);
    let (headings, data) = (items(headings.value), items(data.value));
    let rows: Vec<Cells> =
        data.iter().map(|row| items(row).into_iter().enumerate().collect()).collect();
    let order = JsonOrder::Split { has_labels: labels.is_some() };
    let labels = labels.map_or_else(
        || counting(rows.len()),
        |labels| items(labels.value).into_iter().map(<[u8]>::to_vec).collect(),
    );
    let fits =
        are_all && labels.len() == rows.len() && rows.iter().all(|row| row.len() == headings.len());
    fits.then(|| {
        let names =
            headings.iter().map(|heading| String::from_utf8_lossy(&json::text(heading)).into());
        let mut table = records(order, names.collect(), &labels, &rows)?;
        table.arrangement.headings = headings.into_iter().map(<[u8]>::to_vec).collect();
        Ok(table)
    })
}

fn counting(len: usize) -> Vec<Vec<u8>> {
    (0..len).map(|row| row.to_string().into_bytes()).collect()
}

/// Keys as JSON values: integers if all of them spell one, and otherwise strings.
fn spelled(labels: &[String]) -> Vec<Vec<u8>> {
    let is_integer =
        |label: &String| Seen::of(label.as_bytes()).has(Seen::INT) && !label.starts_with('+');
    let are_integers = labels.iter().all(is_integer);
    labels
        .iter()
        .map(|label| if are_integers { label.clone().into_bytes() } else { json::string(label) })
        .collect()
}

fn records(
    order: JsonOrder,
    mut names: Vec<String>,
    labels: &[Vec<u8>],
    rows: &[Cells],
) -> Result<Rearranged> {
    limits::columns(names.len())?;
    // A column keeps its name, and the labels take another.
    names.push(LABELS.into());
    let mut names = distinct(names);
    names.rotate_right(1);
    let keys: Vec<Vec<u8>> = names.iter().map(|name| json::string(name)).collect();
    let mut text = Vec::new();
    for (label, cells) in labels.iter().zip(rows) {
        text.extend([b"{", &keys[0][..], b":", label].into_iter().flatten());
        for &(column, cell) in cells {
            for piece in [b",", &keys[1 + column][..], b":", cell] {
                text.extend_from_slice(piece);
            }
        }
        text.extend([b'}', ROW_END]);
        limits::allocation(text.len() as u64, 1)?;
    }
    let arrangement =
        Arrangement { order, shows_labels: labels != counting(labels.len()), headings: Vec::new() };
    Ok(Rearranged { arrangement, names, rows: text })
}
