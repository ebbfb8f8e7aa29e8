//! How a file writes its numbers, its dates and its missing values.

use deckle_kernels::text::parse_float;

use super::disguise::{retyped, ungrouped, unpadded};
use super::scalar::{Seen, marker};
use crate::Result;
use crate::array::{DType, Number};
use crate::format::options::{Dates, OpenOptions};

#[derive(Clone)]
pub struct Notation {
    pub decimal: u8,
    pub thousands: Option<char>,
    /// The caller's words for a missing value, which count in every column.
    pub missing: Option<Vec<String>>,
    pub dates: Dates,
    /// The dtypes that the caller asks for, by the name of the column.
    pub dtypes: Vec<(String, DType)>,
    /// Whether `dtypes` may name columns that only other files have.
    pub may_lack_columns: bool,
    /// Whether any column may turn out to hold dates.
    pub seeks_dates: bool,
}

impl Notation {
    /// Checks the options that say how values are written.
    pub fn new(options: &OpenOptions) -> Result<Notation> {
        let OpenOptions { decimal, thousands, .. } = *options;
        ensure!(
            matches!(decimal, None | Some('.' | ',')),
            Argument,
            "The option `decimal` must be \".\" or \",\"."
        );
        ensure!(
            thousands.is_none_or(|mark| {
                matches!(mark, ',' | '.' | '\'' | '’' | '_')
                    || mark.is_whitespace() && !mark.is_control()
            }),
            Argument,
            "The option `thousands` must be a comma, a point, a space, an apostrophe or an underscore."
        );
        ensure!(
            thousands.is_none() || thousands != decimal,
            Argument,
            "The options `thousands` and `decimal` must differ."
        );
        let asked = options.dtypes.iter().flatten();
        let dtypes =
            asked.map(|(column, name)| Ok((column.clone(), readable_dtype(column, name)?)));
        let dtypes: Vec<_> = dtypes.collect::<Result<_>>()?;
        let dates = options.dates.unwrap_or(Dates::Read(false));
        Ok(Notation {
            decimal: decimal.unwrap_or(if thousands == Some('.') { ',' } else { '.' }) as u8,
            thousands,
            missing: options.missing.clone(),
            dates,
            seeks_dates: dates != Dates::Read(false) || dtypes.iter().any(|pair| pair.1.is_time()),
            dtypes,
            may_lack_columns: options.is_among_others,
        })
    }

    /// Whether a cell's kind is simply what it spells.
    #[inline(always)]
    pub fn is_usual(&self) -> bool {
        self.thousands.is_none() && self.missing.is_none()
    }

    /// The kind of a cell that has neither quotes nor padding.
    #[inline(always)]
    pub fn kind(&self, cell: &[u8]) -> Seen {
        if self.is_usual() { Seen::of(cell) } else { self.unusual_kind(cell) }
    }

    fn unusual_kind(&self, cell: &[u8]) -> Seen {
        if self.means_missing(cell) {
            return Seen::MARKER;
        }
        let plain = self.thousands.and_then(|mark| ungrouped(str::from_utf8(cell).ok()?, mark));
        match Seen::of(plain.as_ref().map_or(cell, String::as_bytes)) {
            Seen::MARKER => Seen::TEXT,
            kind => kind,
        }
    }

    /// Whether the caller has said that this word is a missing value.
    #[inline(always)]
    pub fn is_said_missing(&self, text: &[u8]) -> bool {
        let is_word = |word: &String| word.as_bytes().trim_ascii() == text.trim_ascii();
        self.missing.as_ref().is_some_and(|words| words.iter().any(is_word))
    }

    /// Whether this word is a missing value where it stands among numbers.
    pub fn means_missing(&self, text: &[u8]) -> bool {
        if self.missing.is_some() { self.is_said_missing(text) } else { marker(text).is_some() }
    }

    /// The number that a text spells, in any way that leaves no doubt of its value.
    pub fn number(&self, text: &str) -> Option<Number> {
        let retyped = retyped(text);
        let text = retyped.as_deref().unwrap_or(text);
        let plain =
            self.thousands.and_then(|mark| ungrouped(text, mark)).or_else(|| unpadded(text));
        let text = plain.as_deref().unwrap_or(text);
        let kind = Seen::of(text.as_bytes());
        let foreign_mark = if self.decimal == b',' { Seen::POINT } else { Seen::COMMA };
        if !(kind.is_number() || kind == Seen::NAN) || kind.has(foreign_mark) {
            None
        } else if kind.has(Seen::COMMA) {
            float(&text.replace(',', "."))
        } else {
            text.parse().map(Number::Int).ok().or_else(|| float(text))
        }
    }
}

fn float(text: &str) -> Option<Number> {
    parse_float(text.as_bytes()).map(Number::Float)
}

fn readable_dtype(column: &str, name: &str) -> Result<DType> {
    let is_readable = |dtype: &DType| match dtype {
        DType::Datetime(unit) => unit.nanoseconds().is_some(),
        _ => dtype.is_real() || *dtype == DType::Str,
    };
    name.parse().ok().filter(is_readable).ok_or_else(|| {
        error!(
            Argument,
            "The option `dtypes` gives \"{name}\" for the column \"{column}\". Text can be read as \"str\", \"bool\", a type of real number such as \"float32\", or a datetime such as \"datetime64[s]\"."
        )
    })
}
