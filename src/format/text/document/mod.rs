//! One JSON object that holds a whole table: under a key, or in one of pandas' orientations.

mod entries;
mod orientation;
mod rearrange;

use std::ops::Range;

use super::json;
use super::lines::lines;
use super::notes::Notes;
use super::sniff::is_named;
use crate::Result;
use crate::format::options::{OpenOptions, Orient};
use crate::tree::Path;
use entries::{DocumentEntry, entries, find, items};
pub use rearrange::{Arrangement, JsonOrder, ROW_END, Rearranged};

/// The keys under which rows are usually found.
const ROW_KEYS: [&str; 8] =
    ["data", "rows", "records", "items", "results", "examples", "instances", "samples"];
/// No more lists than this are offered as the table.
const MOST_OFFERS: usize = 8;

pub enum DocumentTable {
    Wrapped {
        /// The key of their list, after that of the inner object if it is in one.
        keys: Vec<String>,
        /// Where their list is.
        rows: Range<usize>,
        /// The object's other entries, each as text.
        others: Vec<(String, String)>,
        /// Whether one of those describes the columns.
        has_schema: bool,
    },
    Rearranged(Rearranged),
}

/// Whether a lone object may be read as anything but one row.
pub fn is_wanted(options: &OpenOptions) -> bool {
    match options.orient {
        _ if options.rows_key.is_some() => true,
        Some(orient) => orient != Orient::Records,
        None => !is_named(options, &["jsonl", "ndjson"]),
    }
}

/// Fails if the caller asks for a table within an object, where the file is read as plain rows.
pub fn refuse_unmet(options: &OpenOptions, is_array: bool) -> Result<()> {
    ensure!(
        options.rows_key.is_none(),
        Argument,
        "The option `rowsKey` needs a file that is one well-formed JSON object."
    );
    ensure!(
        matches!(options.orient, None | Some(Orient::Records))
            || options.orient == Some(Orient::Values) && is_array,
        Argument,
        "This JSON is not laid out as the option `orient` says. Leave the option out to have it told from the content."
    );
    Ok(())
}

/// A text that is one well-formed object.
pub struct Document<'a> {
    text: &'a [u8],
    entries: Vec<DocumentEntry<'a>>,
}

impl<'a> Document<'a> {
    /// `start` is where the object is.
    pub fn new(text: &'a [u8], start: usize) -> Document<'a> {
        Document { text, entries: entries(&text[start..]) }
    }

    /// The table that it holds. `None` if it is just one row.
    pub fn table(&self, notes: &mut Notes) -> Result<Option<DocumentTable>> {
        let (entries, options) = (&self.entries[..], notes.given);
        if let Some(key) = &options.rows_key {
            let direct = find(entries, key).filter(|entry| entry.is_list());
            let Some(table) = direct.map(|rows| self.wrapped(rows)).or_else(|| self.nested(key))
            else {
                bail!(
                    Argument,
                    "The option `rowsKey` is \"{key}\", but the JSON object has no list under that key."
                );
            };
            return Ok(Some(table));
        }
        let rearranged = match options.orient {
            Some(Orient::Table) => {
                return Ok(find(entries, "data")
                    .filter(|data| data.is_list())
                    .map(|data| self.wrapped(data)));
            }
            Some(Orient::Split) => rearrange::split(entries),
            Some(Orient::Columns) => rearrange::columns(entries),
            Some(Orient::Index) => rearrange::index(entries),
            Some(Orient::Records | Orient::Values) => None,
            None => return self.guess(notes),
        };
        rearranged.transpose().map(|table| table.map(DocumentTable::Rearranged))
    }

    fn guess(&self, notes: &mut Notes) -> Result<Option<DocumentTable>> {
        if self.has_linked_lists() {
            return Ok(None);
        }
        if let Some(split) = rearrange::split(&self.entries) {
            return Ok(Some(DocumentTable::Rearranged(split?)));
        }
        // One line with its line break is how JSON Lines ends, so it takes plain signs to be more.
        let is_line = self.text.ends_with(b"\n") && lines(self.text.trim_ascii()).count() == 1;
        let needs_plain_signs = is_line && !is_named(notes.given, &["json"]);
        if let Some(wrapped) = self.guess_wrapped(needs_plain_signs, notes) {
            return Ok(Some(wrapped));
        }
        let guess =
            orientation::guess(&self.entries).filter(|guess| guess.is_plain || !needs_plain_signs);
        let Some(guess) = guess else {
            if !needs_plain_signs {
                self.note_nested_lists(notes);
                self.note_series(notes);
            }
            return Ok(None);
        };
        let table = match guess.orient {
            Orient::Index => rearrange::index(&self.entries),
            _ => rearrange::columns(&self.entries),
        };
        for &other in guess.others {
            let is_read_as = if guess.orient == Orient::Index { "a row" } else { "a column" };
            let may_be = match other {
                Orient::Index => "each may be a row",
                Orient::Columns => "each may be a column",
                _ => "the whole object may be one row",
            };
            let message = format!(
                "Each entry of the JSON object on line 1 is read as {is_read_as}, though {may_be}."
            );
            notes.doubt_dialect(message, |options| options.orient = Some(other));
        }
        table.transpose().map(|table| table.map(DocumentTable::Rearranged))
    }

    /// COCO's lists refer to each other by ids, so that none of them is the table alone.
    fn has_linked_lists(&self) -> bool {
        let has = |key, field| {
            let list = find(&self.entries, key).filter(|list| list.is_list())?;
            Some(items(list.value).first().is_none_or(|item| find(&entries(item), field).is_some()))
        };
        let companion = || has("annotations", "image_id").or_else(|| has("categories", "id"));
        has("images", "id") == Some(true) && companion() == Some(true)
    }

    fn guess_wrapped(&self, needs_plain_signs: bool, notes: &mut Notes) -> Option<DocumentTable> {
        let is_usual = |entry: &DocumentEntry| ROW_KEYS.contains(&entry.name().as_ref());
        let holds_rows = |entry: &&DocumentEntry| {
            let rows = items(entry.value);
            let are_all = |first: &[u8]| rows.iter().all(|row| row.starts_with(first));
            entry.is_list()
                && (are_all(b"{") && (is_usual(entry) || !rows.is_empty())
                    || are_all(b"[") && entry.name() == "data")
        };
        let lists: Vec<&DocumentEntry> = self.entries.iter().filter(holds_rows).collect();
        match lists[..] {
            [only] if needs_plain_signs && only.name() != "data" => None,
            [only] => {
                let has_other_lists =
                    self.entries.iter().filter(|entry| entry.is_list()).count() > 1;
                if has_other_lists || !is_usual(only) && self.entries.len() > 1 {
                    let message = format!(
                        "The rows are read from the list \"{}\", and the JSON object's other entries are only attributes. The whole object, from line 1, may be one row.",
                        only.name()
                    );
                    notes.doubt_dialect(message, |options| options.orient = Some(Orient::Records));
                }
                Some(self.wrapped(only))
            }
            _ => {
                for list in lists.iter().take(MOST_OFFERS).filter(|_| !needs_plain_signs) {
                    let message = format!(
                        "The JSON object on line 1 has several lists of records, so none is taken for the table. The rows may be those of \"{}\".",
                        list.name()
                    );
                    notes.doubt_dialect(message, |options| {
                        options.rows_key = Some(list.name().into())
                    });
                }
                None
            }
        }
    }

    /// Web services often answer `{"result": {"rows": [...]}}`.
    fn note_nested_lists(&self, notes: &mut Notes) {
        let has_records = |list: &DocumentEntry| {
            let rows = items(list.value);
            rows.len() > 1 && rows.iter().all(|row| row.starts_with(b"{"))
        };
        let keys = self.entries.iter().flat_map(|outer| {
            let lists = entries(outer.value).into_iter().filter(has_records);
            lists.map(|list| nested_key(outer, &list))
        });
        for key in keys.take(MOST_OFFERS) {
            let message = format!(
                "The JSON object on line 1 is read as one row, though the rows may be those of \"{key}\"."
            );
            notes.doubt_dialect(message, |options| options.rows_key = Some(key));
        }
    }

    fn note_series(&self, notes: &mut Notes) {
        if orientation::is_series(&self.entries) {
            let message = "The JSON object on line 1 is read as one row, though it may be one column, as pandas writes a Series. Save that with `to_frame()` to get a row for each value.";
            notes.add("ambiguous-dialect", &Path::default(), message.to_owned(), None);
        }
    }

    /// The list that a key such as `result.rows` names.
    fn nested(&self, key: &str) -> Option<DocumentTable> {
        self.entries.iter().rev().find_map(|outer| {
            let inner_key = key.strip_prefix(&*outer.name())?.strip_prefix('.')?;
            let inner = entries(outer.value);
            let rows = find(&inner, inner_key).filter(|rows| rows.is_list())?;
            let beside = inner.iter().filter(|entry| entry.key != rows.key);
            let beside = beside.map(|entry| (nested_key(outer, entry), text_of(entry)));
            Some(DocumentTable::Wrapped {
                keys: vec![outer.name().into(), rows.name().into()],
                rows: self.span(rows),
                others: self.others(outer).chain(beside).collect(),
                has_schema: find(&inner, "schema").is_some(),
            })
        })
    }

    fn wrapped(&self, rows: &DocumentEntry) -> DocumentTable {
        DocumentTable::Wrapped {
            keys: vec![rows.name().into()],
            rows: self.span(rows),
            others: self.others(rows).collect(),
            has_schema: find(&self.entries, "schema").is_some(),
        }
    }

    fn span(&self, entry: &DocumentEntry) -> Range<usize> {
        let start = entry.value.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + entry.value.len()
    }

    /// The names and texts of all entries but one.
    fn others(&self, taken: &DocumentEntry) -> impl Iterator<Item = (String, String)> {
        let others = self.entries.iter().filter(|entry| entry.key != taken.key);
        others.map(|entry| (entry.name().into(), text_of(entry)))
    }
}

fn nested_key(outer: &DocumentEntry, inner: &DocumentEntry) -> String {
    format!("{}.{}", outer.name(), inner.name())
}

fn text_of(entry: &DocumentEntry) -> String {
    String::from_utf8_lossy(&json::text(entry.value)).into()
}
