//! The lines of a Matrix Market file: its header, and then one for each entry.

use deckle_kernels::text::parse_float;

use crate::format::text::excerpt;
use crate::{Result, limits};

/// What an entry's value is.
#[derive(Clone, Copy, PartialEq)]
pub enum ValueKind {
    Integer,
    Real,
    /// An entry has no value, and counts as 1.
    Pattern,
}

pub struct MtxHeader {
    pub banner: String,
    pub field: ValueKind,
    pub genes: u32,
    pub cells: u32,
    pub entries: u64,
    /// The bytes and the lines that it takes.
    pub len: u64,
    pub lines: u64,
}

/// An entry, with positions from 0.
pub struct Entry {
    pub gene: u32,
    pub cell: u32,
    /// The little-endian bytes of a float64 if the field is real, and otherwise of an int64.
    pub value: [u8; 8],
}

impl MtxHeader {
    /// `text` is the start of the file, up to the end of a line.
    pub fn parse(text: &[u8]) -> Result<MtxHeader> {
        let mut lines = text.split_inclusive(|&byte| byte == b'\n');
        let first = lines.next().unwrap_or_default();
        let banner =
            String::from_utf8_lossy(first).trim_start_matches('\u{feff}').trim().to_owned();
        let field = field_of(&banner)?;
        let mut len = first.len() as u64;
        for (line, number) in lines.zip(2..) {
            len += line.len() as u64;
            if is_blank(line) {
                continue;
            }
            let sizes: Option<Vec<u64>> =
                Words(line).map(|word| integer(word)?.try_into().ok()).collect();
            let Some(&[genes, cells, entries]) = sizes.as_deref() else {
                let line = excerpt(line);
                bail!(Corrupt, "Line {number} should count rows, columns and entries: `{line}`.");
            };
            // Each cell and each gene needs a few words of memory.
            limits::allocation(genes.max(cells), 8)?;
            let (genes, cells) = (genes as u32, cells as u32);
            return Ok(MtxHeader { banner, field, genes, cells, entries, len, lines: number });
        }
        bail!(Truncated, "The file is truncated: it ends within its header.")
    }

    /// The entry on a line that is not blank, unless it is malformed or outside the matrix.
    pub fn entry(&self, line: &[u8]) -> Option<Entry> {
        let mut words = Words(line);
        let mut position = |count: u32| {
            u32::try_from(words.integer()?).ok()?.checked_sub(1).filter(|&own| own < count)
        };
        let (gene, cell) = (position(self.genes)?, position(self.cells)?);
        let value = match self.field {
            ValueKind::Integer => words.integer()?.to_le_bytes(),
            ValueKind::Real => parse_float(words.next()?)?.to_le_bytes(),
            ValueKind::Pattern => 1i64.to_le_bytes(),
        };
        words.next().is_none().then_some(Entry { gene, cell, value })
    }
}

/// Whether a line is empty or a comment.
pub fn is_blank(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [] | [b'%', ..])
}

fn field_of(banner: &str) -> Result<ValueKind> {
    let lower = banner.to_ascii_lowercase();
    let words: Vec<&str> = lower.split_ascii_whitespace().collect();
    ensure!(
        words.first() == Some(&"%%matrixmarket"),
        Format,
        "This is no Matrix Market file: it does not start with `%%MatrixMarket`."
    );
    Ok(match words[1..] {
        ["matrix", "coordinate", "integer" | "unsigned-integer", "general"] => ValueKind::Integer,
        ["matrix", "coordinate", "real" | "double", "general"] => ValueKind::Real,
        ["matrix", "coordinate", "pattern", "general"] => ValueKind::Pattern,
        _ => bail!(
            Unsupported,
            "Only a general coordinate matrix of integers or reals is read, and this is `{}`.",
            words[1..words.len().min(5)].join(" ")
        ),
    })
}

/// What is left of a line.
struct Words<'a>(&'a [u8]);

impl Words<'_> {
    /// The next word as an integer. Nearly all are a few digits and a space, which take one pass.
    #[inline(always)]
    fn integer(&mut self) -> Option<i64> {
        let (mut sum, mut rest) = (0, self.0);
        while let [digit @ b'0'..=b'9', after @ ..] = rest
            && sum < i64::MAX / 10
        {
            (sum, rest) = (10 * sum + i64::from(digit - b'0'), after);
        }
        match rest {
            [b' ' | b'\n' | b'\r', after @ ..] if rest.len() < self.0.len() => self.0 = after,
            _ => return integer(self.next()?),
        }
        Some(sum)
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let rest = self.0.trim_ascii_start();
        let word;
        (word, self.0) =
            rest.split_at(rest.iter().take_while(|own| !own.is_ascii_whitespace()).count());
        Some(word).filter(|word| !word.is_empty())
    }
}

/// It may have a sign, or be spelled as R spells a round number: `1e+05`.
fn integer(word: &[u8]) -> Option<i64> {
    let is_exact = |float: &f64| float.fract() == 0.0 && float.abs() < limits::ROWS as f64;
    let float = || parse_float(word).filter(is_exact).map(|float| float as i64);
    str::from_utf8(word).ok()?.parse().ok().or_else(float)
}
