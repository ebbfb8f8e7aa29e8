//! The type that a column is read as, and its values.

use std::borrow::Cow;

use super::dates::{DateOrder, Obstacle, Stamp};
use super::notation::Notation;
use super::scalar::{self, Seen};
use super::tally::Tally;
use crate::Result;
use crate::array::{DType, Dense, Number, Strings};
use crate::format::options::Dates;
use crate::format::text::lines::changed;
use crate::tree::{Form, LogicalType};

/// Up to this size, a float that is whole stands for just one integer.
const EXACT_FLOATS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

pub struct Reading<'a> {
    pub dtype: DType,
    /// Whether the caller chose the dtype.
    pub is_asked: bool,
    /// Why a column of nothing but dates is text.
    pub obstacle: Option<Obstacle>,
    pub order: Option<DateOrder>,
    tally: &'a Tally,
    notation: &'a Notation,
}

/// A cell that the dtype cannot hold.
pub struct Misfit;

impl<'a> Reading<'a> {
    pub fn new(tally: &'a Tally, asked: Option<DType>, notation: &'a Notation) -> Reading<'a> {
        let others = Seen::WORD | Seen::INT | Seen::FLOAT | Seen::BOOL | Seen::LIST | Seen::RECORD;
        let may_be_dates = notation.dates != Dates::Read(false) && !tally.seen.has(others);
        let calendar = tally.calendar.as_deref();
        let unit = calendar.filter(|_| may_be_dates).map(|calendar| calendar.unit(notation.dates));
        let (dtype, obstacle) = match (asked, unit) {
            (Some(dtype), _) => (dtype, None),
            (None, Some(Ok(unit))) => (DType::Datetime(unit), None),
            (None, unit) => (tally.seen.dtype(notation.decimal), unit.and_then(|unit| unit.err())),
        };
        let order = calendar.and_then(|calendar| calendar.order(notation.dates));
        Reading { dtype, is_asked: asked.is_some(), obstacle, order, tally, notation }
    }

    /// The form of one value.
    pub fn form(&self) -> Form {
        let calendar = self.tally.calendar.as_deref().filter(|_| self.dtype.is_time());
        let zone = calendar.and_then(|calendar| calendar.zone());
        Form {
            logical_type: zone.map(|zone| LogicalType::Zoned(zone.into())),
            ..Form::dense(self.dtype, vec![])
        }
    }

    /// The values of some cells. `text` gives a cell's text, unless its syntax says that it has none.
    #[inline(always)]
    pub fn values<'c>(
        &self,
        cells: &[&'c [u8]],
        quote: Option<u8>,
        text: impl Fn(&'c [u8]) -> Option<Cow<'c, [u8]>>,
    ) -> Result<Dense> {
        let is_plain = self.notation.is_usual() && !self.is_asked && !self.dtype.is_time();
        if is_plain && self.dtype != DType::Str {
            return scalar::parse(self.dtype, self.notation.decimal, quote, cells);
        }
        let mut valid = Vec::with_capacity(cells.len());
        if self.dtype == DType::Str {
            let bytes = cells.iter().map(|cell| cell.len()).sum();
            let mut strings = Strings::with_capacity(cells.len(), bytes);
            let has_words = self.notation.missing.is_some();
            for cell in cells {
                let owned;
                let text = match text(cell) {
                    Some(Cow::Borrowed(text)) => Some(text),
                    Some(Cow::Owned(text)) => {
                        owned = text;
                        Some(&owned[..])
                    }
                    None => None,
                };
                let text = text.filter(|text| !(has_words && self.notation.is_said_missing(text)));
                strings.push(text.unwrap_or_default());
                valid.push(u8::from(text.is_some()));
            }
            return Dense::from_strings(strings).with_valid(Some(valid));
        }
        let mut bytes = vec![0; cells.len() * self.dtype.size()];
        for (cell, slot) in cells.iter().zip(bytes.chunks_exact_mut(self.dtype.size())) {
            let is_present = self.store(&text(cell).unwrap_or_default(), slot);
            valid.push(u8::from(is_present.map_err(|Misfit| changed())?));
        }
        Dense::from_bytes(self.dtype, vec![cells.len()], bytes)?.with_valid(Some(valid))
    }

    /// Whether the dtype holds a cell with this text.
    pub fn holds(&self, text: &[u8]) -> bool {
        self.dtype == DType::Str || self.store(text, &mut [0; 8][..self.dtype.size()]).is_ok()
    }

    /// Writes a cell's value, and tells whether it has one.
    fn store(&self, text: &[u8], slot: &mut [u8]) -> std::result::Result<bool, Misfit> {
        let (dtype, text) = (self.dtype, text.trim_ascii());
        let kind = Seen::of(text);
        if text.is_empty()
            || self.notation.means_missing(text)
            || kind == Seen::NAN && !dtype.is_float()
        {
            return Ok(false);
        }
        let number = match dtype {
            DType::Datetime(unit) => Stamp::parse(text)
                .and_then(|stamp| stamp.count(self.order, unit))
                .map(|count| Number::Int(count.into())),
            _ if kind == Seen::BOOL => Some(Number::Int(matches!(text[0], b't' | b'T').into())),
            _ => str::from_utf8(text).ok().and_then(|text| self.notation.number(text)),
        };
        let number = number.ok_or(Misfit)?;
        dtype.store(number, slot);
        let stored = dtype.load(slot);
        let fits = match number {
            _ if dtype.is_float() => stored.to_f64().is_finite() || !number.to_f64().is_finite(),
            Number::Float(float) => stored == number && float.abs() < EXACT_FLOATS,
            Number::Int(_) => stored == number,
        };
        if fits { Ok(true) } else { Err(Misfit) }
    }
}
