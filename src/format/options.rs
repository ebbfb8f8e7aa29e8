//! How a caller says a file should be read, and the notes that offer another way.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Deserializer, Serialize, de};

/// How to read a file. Whatever is left out is told from the content.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OpenOptions {
    /// The file's name, as a hint for text.
    #[serde(skip_serializing)]
    pub name: Option<String>,
    /// The bytes that the open file may add, beyond results and row indices. The default is 256 MiB,
    /// and the least is 64,000,000.
    #[serde(default, deserialize_with = "bytes", skip_serializing)]
    pub memory: Option<u64>,
    /// The character between the cells of delimited text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub separator: Option<String>,
    /// Which of its lines names the columns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<Header>,
    /// The character before its decimals: `.` or `,`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal: Option<char>,
    /// The encoding of any text, as a WHATWG label. The default is UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// The character around a cell that holds separators or line breaks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<Quote>,
    /// The character before a quote within a quoted cell. By default, such a quote is doubled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub escape: Option<char>,
    /// The character between groups of three digits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thousands: Option<char>,
    /// The name of a dtype, by the name of a column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dtypes: Option<BTreeMap<String, String>>,
    /// Whether columns of dates are read as datetimes. By default they are text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dates: Option<Dates>,
    /// The words that mean a missing value, in place of the usual ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<Vec<String>>,
    /// What becomes of rows that hold nothing but separators.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blank_rows: Option<BlankRows>,
    /// How JSON holds its table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orient: Option<Orient>,
    /// The key under which a JSON object holds the rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows_key: Option<String>,
    /// Whether a folder's files are the shards of a table, or each a dataset of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shards: Option<bool>,
    /// The one subset to open, of a dataset that has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subset: Option<String>,
    /// How many other workers may help. Only the host has any, but its value is checked here.
    #[serde(skip_serializing)]
    pub(crate) workers: Option<u8>,
    /// For `peek`: only so many rows are wanted.
    #[serde(rename = "peekRows", skip_serializing)]
    pub(crate) first_rows: Option<u64>,
    /// Whether the text is only the start of a file.
    #[serde(skip)]
    pub(crate) is_cut_short: bool,
    /// Whether this is one of a folder's files, which need not have every column of `dtypes`.
    #[serde(skip)]
    pub(crate) is_among_others: bool,
}

/// A size, which JavaScript may give with a fraction.
fn bytes<'de, D: Deserializer<'de>>(given: D) -> Result<Option<u64>, D::Error> {
    match Option::<f64>::deserialize(given) {
        Ok(bytes) if bytes.is_none_or(f64::is_finite) => Ok(bytes.map(|bytes| bytes as u64)),
        _ => Err(de::Error::custom("it must be a number of bytes, and at least 64 MB (64000000)")),
    }
}

/// Which line of delimited text names the columns.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "`header` must be true, false or the number of a line")]
pub enum Header {
    /// Whether the table's first row does.
    Present(bool),
    /// This one, from 0. Those above it are skipped.
    Line(usize),
}

/// How the cells of delimited text are quoted.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "`quote` must be one character, or false")]
#[non_exhaustive]
pub enum Quote {
    /// With `"`, or not at all.
    Used(bool),
    /// With this character.
    Character(char),
}

/// Whether and how text is read as dates.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(expecting = "`dates` must be true, false, \"dmy\" or \"mdy\"")]
#[non_exhaustive]
pub enum Dates {
    /// 01/02/2024 is the first of February.
    #[serde(rename = "dmy")]
    DayFirst,
    /// 01/02/2024 is the second of January.
    #[serde(rename = "mdy")]
    MonthFirst,
    /// Whether to read dates whose order the column itself shows.
    #[serde(untagged)]
    Read(bool),
}

/// What becomes of a row that holds nothing but separators.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum BlankRows {
    /// It is no row.
    Skip,
    /// It is a row in which every value is missing.
    Keep,
}

/// How JSON holds a table, under pandas' names.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Orient {
    /// Each value on a line or in the array is a row, even if the file has only one.
    Records,
    /// An array of rows, each of which is a list of cells.
    Values,
    /// An object of columns.
    Columns,
    /// An object of rows.
    Index,
    /// An object with the lists `columns`, `data` and perhaps `index`.
    Split,
    /// An object with a `schema`, and the rows under `data`.
    Table,
}

/// A doubt about how a file was read. Unlike a [`Finding`](crate::Finding), it is no fault of the file's.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Note {
    /// A stable name for the kind of doubt.
    pub code: &'static str,
    /// The node concerned.
    pub path: String,
    /// What was guessed, and why it may be wrong.
    pub message: String,
    /// All the options that would read the file the other way, with those that were given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<OpenOptions>,
}

impl Note {
    /// Says which of many files it is about.
    pub(crate) fn in_named(&self, name: &str) -> Note {
        Note { message: format!("In \"{name}\": {}", self.message), ..self.clone() }
    }

    pub(crate) fn new(code: &'static str, path: &dyn Display, message: String) -> Note {
        Note { code, path: path.to_string(), message, options: None }
    }
}
