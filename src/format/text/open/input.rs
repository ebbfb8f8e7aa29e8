//! What the opening of either syntax starts from, and what it comes to.

use std::rc::Rc;

use encoding_rs::Encoding;

use crate::Result;
use crate::format::text::column::Notation;
use crate::format::text::encoding::{decoded, labelled};
use crate::format::text::grid::Syntax;
use crate::format::text::lines::{check_utf8, count_lines, line_end};
use crate::format::text::original::{BYTE_ORDER_MARK, Framing};
use crate::format::text::pass::{Body, Portions, end_of_rows};
use crate::format::text::read::Scanned;
use crate::format::text::scan::Scan;
use crate::format::text::sniff::Head;
use crate::format::{Format, Note, OpenOptions};
use crate::source::Source;
use crate::source::task::step;
use crate::tree::Attributes;

pub struct Opening<'a> {
    /// As UTF-8, without a byte order mark.
    pub text: Source,
    pub head: Head,
    pub encoding: &'static Encoding,
    pub has_byte_order_mark: bool,
    pub options: &'a OpenOptions,
    pub sizes: Portions,
}

impl<'a> Opening<'a> {
    pub async fn read(
        source: Source,
        options: &'a OpenOptions,
        sizes: Portions,
    ) -> Result<Opening<'a>> {
        let encoding = labelled(options.encoding.as_deref())?;
        let mut text = decoded(source, encoding).await?;
        let (size, mark) = (text.size(), BYTE_ORDER_MARK.len() as u64);
        while step(|| text.read_up_to(0, mark)).await? == BYTE_ORDER_MARK {
            text = text.slice(mark, text.size() - mark)?;
        }
        let head = Head::read(&text, options).await?;
        Ok(Opening {
            has_byte_order_mark: text.size() < size,
            text,
            head,
            encoding,
            options,
            sizes,
        })
    }

    /// Scans a body, or just its first rows if only those are wanted.
    pub async fn scan(&self, body: &mut Body, notation: &Notation) -> Result<Scan> {
        if let Some(rows) = self.options.first_rows {
            let end = end_of_rows(body, rows).await?;
            // The start of a file may stop within its last row.
            let is_whole = end < body.source.size() || !self.options.is_cut_short;
            ensure!(is_whole, Truncated, "These bytes do not hold the first {rows} rows.");
            body.source = body.source.slice(0, end)?;
        }
        Scan::run(body, notation).await
    }

    /// The rows that follow `above`, which is the start of the text.
    pub fn body(&self, syntax: Syntax, above: &[u8]) -> Result<Body> {
        check_utf8(above, 1)?;
        Ok(Body {
            source: self.text.clone(),
            syntax,
            start: above.len() as u64,
            first_line: 1 + count_lines(above),
            line_end: line_end(&self.head.text),
            sizes: self.sizes,
        })
    }
}

pub struct Outcome {
    pub format: Format,
    pub table: Rc<Scanned>,
    /// Each column's name, and its position in the scan.
    pub columns: Vec<(String, usize)>,
    pub frame: Framing,
    pub attributes: Attributes,
    pub notes: Vec<Note>,
}
