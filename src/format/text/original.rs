//! What an export needs to know of the text that a table was read from.

use std::ops::Range;
use std::rc::Rc;

use encoding_rs::{Encoding, UTF_8};

use super::column::Seen;
use super::delimited::Quoting;
use super::document::Arrangement;
use super::encoding;
use super::grid::Syntax;
use super::read::Scanned;
use super::shape::Shape;
use crate::format::Format;
use crate::source::Source;
use crate::tree::Form;

pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub struct Original {
    pub format: Format,
    pub table: Rc<Scanned>,
    /// Each column's name, and its position in the scan.
    pub columns: Vec<(String, usize)>,
    pub frame: Framing,
    /// All of it, as UTF-8 and without a byte order mark.
    pub text: Source,
    pub encoding: &'static Encoding,
    pub has_byte_order_mark: bool,
    pub newline: &'static [u8],
}

/// What stands around the rows.
pub enum Framing {
    /// The header is empty if there is none. Above it is the title.
    Delimited {
        header: Range<usize>,
        has_row_names: bool,
    },
    Lines,
    Array {
        is_wrapped: bool,
        has_schema: bool,
    },
    Rearranged(Arrangement),
}

impl Original {
    /// The form of a value of each column. Unlike the tree's, no two columns share one.
    pub fn forms(&self) -> Vec<(String, Form)> {
        let Scanned { notation, scan, .. } = &*self.table;
        let form =
            |(name, at): &(String, usize)| (name.clone(), scan.columns[*at].shape.form(notation));
        self.columns.iter().map(form).collect()
    }

    /// What the text has that a plain export of the columns at some positions would not.
    pub fn peculiarities(&self, positions: &[usize]) -> Vec<String> {
        let Scanned { body, notation, scan, .. } = &*self.table;
        let any = |test: &dyn Fn(&Shape) -> bool| {
            positions.iter().any(|&at| test(&scan.columns[at].shape))
        };
        let mut found = Vec::new();
        let mut add = |holds: bool, what: &str| found.extend(holds.then(|| what.to_owned()));

        add(self.encoding != UTF_8, &format!("the encoding {}", encoding::name(self.encoding)));
        add(self.has_byte_order_mark, "a byte order mark");
        add(self.newline != b"\n", "carriage returns at the ends of lines");
        add(
            notation.missing.as_ref().is_some_and(|words| !words.is_empty()),
            "words for missing values",
        );
        add(any(&|shape| shape.reading(notation).dtype.is_time()), "its own way to write dates");
        match (&body.syntax, &self.frame) {
            (Syntax::Delimited(syntax), Framing::Delimited { header, has_row_names }) => {
                let separator = format!("the separator {:?}", char::from(syntax.separator));
                add(!b",\t".contains(&syntax.separator), &separator);
                add(syntax.quoting != Quoting::USUAL, "another way of quoting");
                add(
                    notation.decimal == b',' && any(&|shape| shape.tally.seen.has(Seen::COMMA)),
                    "decimal commas",
                );
                add(notation.thousands.is_some(), "thousands marks");
                add(header.start > 0, "lines above the table");
                add(header.is_empty(), "no header");
                add(*has_row_names, "no name for its first column");
            }
            (Syntax::Json(json), frame) => {
                add(
                    matches!(frame, Framing::Array { is_wrapped: true, .. }),
                    "an object around its rows",
                );
                if let Framing::Rearranged(arrangement) = frame {
                    add(true, &format!("the orientation \"{}\"", arrangement.name()));
                }
                add(
                    json.is_positional || scan.rows > 0 && !json.has_records.get(),
                    "rows that are not records",
                );
                add(
                    any(&|shape| shape.has_values_as_text(notation)),
                    "numbers or nested values in a column of text",
                );
                add(
                    any(&|shape| shape.count < scan.rows || shape.has_absent_keys()),
                    "records without some keys",
                );
            }
            (Syntax::Delimited(_), _) => {}
        }
        found
    }
}
