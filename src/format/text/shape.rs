//! The type of a column, which in JSON may nest.

use super::column::{Notation, Place, Reading, Seen, Tally};
use super::json::{self, Keys};
use crate::array::{DType, Offsets, Ragged, Record, Values};
use crate::tree::{Content, Form, Stored, Untyped};
use crate::{Result, limits};

/// Records with more keys than this between them are a map, and stay JSON text.
pub const MOST_FIELDS: usize = 1000;

/// What is left in [`Stored`] where numbers are text, because some start with a zero.
pub struct PaddedDigits;

/// What has stood at one place, over all rows.
#[derive(Default)]
pub struct Shape {
    pub tally: Tally,
    /// The dtype that the caller asks for.
    pub asked: Option<DType>,
    /// How many JSON values have stood here, nulls included.
    pub count: u64,
    /// How many of those were records.
    records: u64,
    longest_list: u64,
    items: Option<Box<Shape>>,
    /// Boxed, since a file may have very many columns, of which few hold records.
    keys: Option<Box<Keys>>,
    fields: Vec<Shape>,
}

impl Shape {
    /// Takes in one well-formed JSON value.
    pub fn note(&mut self, notation: &Notation, place: Place) {
        let (value, tally) = (place.cell, &mut self.tally);
        let is_text = tally.seen.has(Seen::TEXT);
        self.count += 1;
        match value {
            b"null" => {}
            [b'"', ..] if tally.is_prose => {}
            [b'[', ..] => {
                tally.add_kind(Seen::LIST, place);
                if !is_text {
                    let items = self.items.get_or_insert_default();
                    let before = items.count;
                    json::items(value, &mut |cell| items.note(notation, Place { cell, ..place }));
                    self.longest_list = self.longest_list.max(items.count - before);
                }
            }
            [b'{', ..] => {
                tally.add_kind(Seen::RECORD, place);
                if !is_text {
                    self.note_record(notation, place);
                }
            }
            _ if !notation.is_usual() && notation.is_said_missing(&json::text(value)) => {}
            [b'"', ..] => {
                tally.add_text(Seen::TEXT, json::text(value).trim_ascii(), notation, place)
            }
            b"NaN" => tally.add_kind(Seen::NAN, place),
            _ => tally.add_value(Seen::of(value), value, place),
        }
    }

    fn note_record(&mut self, notation: &Notation, place: Place) {
        self.records += 1;
        let mut next = 0;
        json::entries(place.cell, &mut |key, cell| {
            match self.field(key, next).or_else(|| self.add_field(key)) {
                Some(field) => self.fields[field].note(notation, Place { cell, ..place }),
                None => self.tally.add_kind(Seen::TEXT, place),
            }
            next += 1;
        });
    }

    #[inline(always)]
    fn field(&self, key: &[u8], likely: usize) -> Option<usize> {
        self.keys.as_ref()?.find(key, likely)
    }

    fn named_fields(&self) -> impl Iterator<Item = (&String, &Shape)> {
        self.keys.as_ref().map_or(&[][..], |keys| &keys.names).iter().zip(&self.fields)
    }

    fn add_field(&mut self, key: &[u8]) -> Option<usize> {
        (self.fields.len() < MOST_FIELDS).then(|| {
            self.fields.push(Shape::default());
            self.keys.get_or_insert_default().add(key)
        })
    }

    /// Whether it has had too many keys to be records.
    pub fn is_map(&self) -> bool {
        self.fields.len() == MOST_FIELDS && self.tally.seen.has(Seen::TEXT)
    }

    /// pandas writes NaN for a missing list or record, too.
    fn is_all(&self, kind: Seen) -> bool {
        let seen = self.tally.seen;
        self.asked.is_none() && (seen == kind || seen == kind | Seen::NAN)
    }

    /// The shape of its items, if it is read as lists.
    pub fn items(&self) -> Option<&Shape> {
        self.items.as_deref().filter(|_| self.is_all(Seen::LIST))
    }

    pub fn has_lists_of_one_length(&self) -> bool {
        self.items().is_some_and(|items| items.count == self.count * self.longest_list)
    }

    /// Its fields, if it is read as records.
    pub fn fields(&self) -> Option<impl Iterator<Item = (&String, &Shape)>> {
        self.is_all(Seen::RECORD).then(|| self.named_fields())
    }

    /// How it is read, if as neither lists nor records.
    pub fn reading<'a>(&'a self, notation: &'a Notation) -> Reading<'a> {
        Reading::new(&self.tally, self.asked, notation)
    }

    /// Whether JSON values that are no strings are read as text, here or further in.
    pub fn has_values_as_text(&self, notation: &Notation) -> bool {
        match (self.items(), self.fields()) {
            (Some(items), _) => items.has_values_as_text(notation),
            (_, Some(mut fields)) => fields.any(|(_, field)| field.has_values_as_text(notation)),
            _ => {
                let has_values =
                    self.tally.values > 0 || self.tally.seen.has(Seen::LIST | Seen::RECORD);
                has_values && self.reading(notation).dtype == DType::Str
            }
        }
    }

    /// Whether some records lack a key that others have, here or further in.
    pub fn has_absent_keys(&self) -> bool {
        let is_lacking = |field: &Shape| field.count < self.records || field.has_absent_keys();
        self.items().is_some_and(Shape::has_absent_keys)
            || self.fields().is_some_and(|mut fields| fields.any(|(_, field)| is_lacking(field)))
    }

    /// The form of one value.
    pub fn form(&self, notation: &Notation) -> Form {
        let content = if let Some(items) = self.items() {
            Content::Ragged(items.form(notation).into())
        } else if let Some(fields) = self.fields() {
            Content::Record(
                fields.map(|(name, field)| (name.clone(), field.form(notation))).collect(),
            )
        } else {
            let stored = match self.tally.seen {
                _ if self.asked.is_some() => Stored::default(),
                seen if seen.is_blank() => Stored::new(Untyped),
                seen if seen.has(Seen::ZERO_PADDED) && !seen.has(Seen::WORD) => {
                    Stored::new(PaddedDigits)
                }
                _ => Stored::default(),
            };
            return Form { stored, ..self.reading(notation).form() };
        };
        Form::new(vec![], content)
    }

    /// JSON values as an array. Where unlike things share a place, each stays as its text.
    pub fn values(&self, notation: &Notation, cells: &[&[u8]]) -> Result<Values> {
        let starting = |first: u8| {
            Some(cells.iter().map(|cell| u8::from(cell.first() == Some(&first))).collect())
        };
        if let Some(shape) = self.items() {
            let (mut offsets, mut items) = (Offsets::default(), Vec::new());
            for cell in cells {
                if cell.starts_with(b"[") {
                    json::items(cell, &mut |item| items.push(item));
                }
                offsets.push(items.len() as u64 - offsets.items());
            }
            let lists = Ragged::new(offsets, shape.values(notation, &items)?)?;
            return Ok(lists.with_valid(starting(b'['))?.into());
        }
        if self.is_all(Seen::RECORD) {
            return Ok(self.records(notation, cells)?.with_valid(starting(b'{'))?.into());
        }
        let reading = self.reading(notation);
        let values = reading.values(cells, None, |cell| match cell {
            b"" | b"null" => None,
            b"NaN" if reading.dtype == DType::Str => None,
            _ => Some(json::text(cell)),
        });
        Ok(values?.into())
    }

    fn records(&self, notation: &Notation, cells: &[&[u8]]) -> Result<Record> {
        limits::allocation(cells.len() as u64, 24 * self.fields.len() as u64)?;
        let mut columns = vec![vec![&b""[..]; cells.len()]; self.fields.len()];
        for (row, cell) in cells.iter().enumerate().filter(|(_, cell)| cell.starts_with(b"{")) {
            let mut next = 0;
            json::entries(cell, &mut |key, value| {
                self.field(key, next).into_iter().for_each(|field| columns[field][row] = value);
                next += 1;
            });
        }
        let fields = self.named_fields().zip(columns);
        let fields = fields
            .map(|((name, shape), cells)| Ok((name.clone(), shape.values(notation, &cells)?)));
        Record::new(vec![cells.len()], fields.collect::<Result<_>>()?)
    }
}
