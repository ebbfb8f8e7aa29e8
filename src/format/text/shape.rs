//! The type of a column, which in JSON may nest.

use super::json::{self, Keys};
use super::scalar::{self, Seen};
use crate::array::{DType, Dense, Offsets, Ragged, Record, Strings, Values};
use crate::tree::{Content, Form};
use crate::{Result, limits};

/// Records with more keys than this between them are a map, and stay JSON text.
const MOST_FIELDS: usize = 1000;

/// What has stood at one place, over all rows.
#[derive(Default)]
pub struct Shape {
    pub seen: Seen,
    items: Option<Box<Shape>>,
    keys: Keys,
    fields: Vec<Shape>,
}

impl Shape {
    /// Takes in one well-formed JSON value.
    pub fn note(&mut self, value: &[u8]) {
        match value {
            _ if self.seen.has(Seen::TEXT) => {}
            b"null" => {}
            [b'"', ..] => self.seen |= Seen::TEXT,
            [b'[', ..] => {
                self.seen |= Seen::LIST;
                let items = self.items.get_or_insert_default();
                json::items(value, &mut |item| items.note(item));
            }
            [b'{', ..] => {
                self.seen |= Seen::RECORD;
                let mut next = 0;
                json::entries(value, &mut |key, value| {
                    let field = self.keys.find(key, next).or_else(|| self.add_field(key));
                    field.into_iter().for_each(|field| self.fields[field].note(value));
                    next += 1;
                });
            }
            _ => self.seen |= Seen::of(value),
        }
    }

    fn add_field(&mut self, key: &[u8]) -> Option<usize> {
        if self.fields.len() == MOST_FIELDS {
            self.seen |= Seen::TEXT;
            return None;
        }
        self.fields.push(Shape::default());
        Some(self.keys.add(key))
    }

    /// pandas writes NaN for a missing list or record, too.
    fn is_all(&self, kind: Seen) -> bool {
        self.seen == kind || self.seen == kind | Seen::NAN
    }

    fn list_items(&self) -> Option<&Shape> {
        self.items.as_deref().filter(|_| self.is_all(Seen::LIST))
    }

    /// The form of one value.
    pub fn form(&self) -> Form {
        let content = if let Some(items) = self.list_items() {
            Content::Ragged(items.form().into())
        } else if self.is_all(Seen::RECORD) {
            let forms = self.fields.iter().map(Shape::form);
            Content::Record(self.keys.names.iter().cloned().zip(forms).collect())
        } else {
            Content::Dense(self.seen.dtype(b'.'))
        };
        Form::new(vec![], content)
    }

    /// JSON values as an array. Where unlike things share a place, each stays as its text.
    pub fn values(&self, cells: &[&[u8]]) -> Result<Values> {
        let is_present = |cell: &[u8]| !matches!(cell, b"" | b"null" | b"NaN");
        let valid = || Some(cells.iter().map(|cell| u8::from(is_present(cell))).collect());
        if let Some(shape) = self.list_items() {
            let (mut offsets, mut items) = (Offsets::default(), Vec::new());
            for cell in cells {
                if cell.starts_with(b"[") {
                    json::items(cell, &mut |item| items.push(item));
                }
                offsets.push(items.len() as u64 - offsets.items());
            }
            return Ok(Ragged::new(offsets, shape.values(&items)?)?.with_valid(valid())?.into());
        }
        if self.is_all(Seen::RECORD) {
            return Ok(self.records(cells)?.with_valid(valid())?.into());
        }
        let dtype = self.seen.dtype(b'.');
        if dtype != DType::Str {
            return Ok(scalar::parse(dtype, b'.', cells)?.into());
        }
        let mut strings = Strings::default();
        for &cell in cells {
            match cell {
                [b'"', inner @ .., b'"'] => strings.push(&json::unescaped(inner)),
                _ => strings.push(if is_present(cell) { cell } else { b"" }),
            }
        }
        Ok(Dense::from_strings(strings).with_valid(valid())?.into())
    }

    fn records(&self, cells: &[&[u8]]) -> Result<Record> {
        limits::allocation(cells.len() as u64, 24 * self.fields.len() as u64)?;
        let mut columns = vec![vec![&b""[..]; cells.len()]; self.fields.len()];
        for (row, cell) in cells.iter().enumerate().filter(|(_, cell)| cell.starts_with(b"{")) {
            let mut next = 0;
            json::entries(cell, &mut |key, value| {
                self.keys.find(key, next).into_iter().for_each(|field| columns[field][row] = value);
                next += 1;
            });
        }
        let fields = self.keys.names.iter().zip(&self.fields).zip(columns);
        let fields = fields.map(|((name, shape), cells)| Ok((name.clone(), shape.values(&cells)?)));
        Record::new(vec![cells.len()], fields.collect::<Result<_>>()?)
    }
}
