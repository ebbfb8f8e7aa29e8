//! Opens CSV and its relatives.

use super::input::{Opening, Outcome};
use crate::array::{DType, Object};
use crate::format::Format;
use crate::format::options::Quote;
use crate::format::text::cell::Sign;
use crate::format::text::column::{Notation, Seen};
use crate::format::text::delimited::{Delimited, Quoting};
use crate::format::text::dialect::{Dialect, decimal_mark};
use crate::format::text::dtypes::impose;
use crate::format::text::grid::Syntax;
use crate::format::text::lines::{excerpt, lines};
use crate::format::text::names::distinct;
use crate::format::text::notes::{Notes, note_columns, note_missing_words, note_rows};
use crate::format::text::original::Framing;
use crate::format::text::pass::Body;
use crate::format::text::read::Scanned;
use crate::format::text::scan::Scan;
use crate::format::text::sniff::is_named;
use crate::tree::Attributes;
use crate::{Code, Result};

const BACKSLASHES: Quoting = Quoting { escape: Some(b'\\'), ..Quoting::USUAL };

pub async fn open(
    input: &Opening<'_>,
    quoting: Quoting,
    mut notation: Notation,
) -> Result<Outcome> {
    let options = input.options;
    let Attempt { dialect, body, mut scan, mut notes } =
        best_attempt(input, quoting, &notation).await?;
    ensure!(
        scan.rows > 0
            || dialect.names.len() > 1
            || options.name.is_none()
            || is_named(options, &["csv", "tsv"]),
        Format,
        "This is not a dataset, but one line of text: `{}`. The download may have failed.",
        excerpt(input.head.text.trim_ascii())
    );
    scan.widen(dialect.names.len());
    if options.decimal.is_none() && !matches!(options.thousands, Some('.' | ',')) {
        let seen: Vec<Seen> = scan.columns.iter().map(|column| column.shape.tally.seen).collect();
        notation.decimal = decimal_mark(dialect.syntax.separator, &seen);
    }
    let names = column_names(&dialect, &scan);
    impose(&body, &notation, &names, notes.unit, &mut scan).await?;

    let attributes = attributes(input, &dialect, &notation, &scan);
    let table = Scanned::new(body, notation, scan);
    note_rows(&table, &dialect.syntax, &mut notes).await?;
    note_columns(&table, &names, &mut notes).await;
    note_missing_words(&table, &dialect.syntax, &names, &mut notes);
    Ok(Outcome {
        format: if dialect.syntax.separator == b'\t' { Format::Tsv } else { Format::Csv },
        table,
        columns: names.into_iter().zip(0..).collect(),
        frame: Framing::Delimited { header: dialect.header, has_row_names: dialect.has_row_names },
        attributes,
        notes: notes.finish(),
    })
}

/// A scan of the whole file with one way of quoting.
struct Attempt<'a> {
    dialect: Dialect,
    body: Body,
    scan: Scan,
    notes: Notes<'a>,
}

impl<'a> Attempt<'a> {
    async fn run(
        input: &Opening<'a>,
        quoting: Quoting,
        notation: &Notation,
    ) -> Result<Attempt<'a>> {
        let mut notes = Notes::new(input.options);
        let dialect = Dialect::choose(&input.head, quoting, &mut notes)?;
        let above = &input.head.text[..dialect.header.end];
        let mut body = input.body(Syntax::Delimited(dialect.syntax), above)?;
        let scan = input.scan(&mut body, notation).await?;
        Ok(Attempt { dialect, body, scan, notes })
    }

    /// `None` if the file cannot be read with this quoting.
    async fn tried(
        input: &Opening<'a>,
        quoting: Quoting,
        notation: &Notation,
    ) -> Result<Option<Attempt<'a>>> {
        match Box::pin(Attempt::run(input, quoting, notation)).await {
            Err(error) if matches!(error.code(), Code::Corrupt | Code::Argument) => Ok(None),
            other => other.map(Some),
        }
    }

    /// How many rows and cells did not fit.
    fn flaws(&self) -> u64 {
        self.scan.count(&[Sign::ShortRow, Sign::LongRow, Sign::StrayQuote])
    }

    fn is_surely_quoted(&self) -> bool {
        let count = |sign| self.scan.count(&[sign]);
        count(Sign::StrayQuote) == 0 && count(Sign::DoubledQuote) >= count(Sign::JoiningQuotes)
    }

    /// Whether this has cells that do not belong, where `other` has only numbers or a few labels.
    fn spoils_a_column_of(&self, other: &Attempt) -> bool {
        self.scan.columns.iter().zip(&other.scan.columns).any(|(own, other)| {
            let (own, other) = (&own.shape.tally, &other.shape.tally);
            let has_other_labels = |labels: usize| own.labels() != Some(labels);
            other.seen.is_value() && !own.seen.is_value()
                || other.labels().is_some_and(has_other_labels)
        })
    }
}

/// Quotes may first matter anywhere in a file, so a scan that meets flaws is tried in other ways.
async fn best_attempt<'a>(
    input: &Opening<'a>,
    given: Quoting,
    notation: &Notation,
) -> Result<Attempt<'a>> {
    let first = Box::pin(Attempt::run(input, given, notation)).await;
    if input.options.quote.is_some() || input.options.escape.is_some() {
        return first;
    }
    let mut usual = match first {
        Err(error) if error.code() == Code::Corrupt => {
            return Box::pin(rescue(input, notation)).await?.ok_or(error);
        }
        other => other?,
    };

    if usual.scan.sighting(Sign::BackslashQuote).is_some()
        && usual.flaws() > 0
        && let Some(escaped) = Attempt::tried(input, BACKSLASHES, notation).await?
        && escaped.flaws() < usual.flaws()
    {
        return Ok(escaped);
    }
    if let Some(joined) =
        usual.scan.sighting(Sign::JoiningQuotes).filter(|_| !usual.is_surely_quoted())
    {
        let doubt = format!(
            "A quote on line {} joins cells or lines that make whole rows without it.",
            joined.line
        );
        // Tab-separated text is often written with no quoting at all, and CSV hardly ever.
        if usual.dialect.syntax.separator == b'\t'
            && let Some(mut unquoted) = Attempt::tried(input, Quoting::NONE, notation).await?
            && unquoted.flaws() <= usual.flaws()
            && !unquoted.spoils_a_column_of(&usual)
        {
            let message =
                format!("{doubt} So all quotes are read as text, though they may enclose cells.");
            unquoted
                .notes
                .doubt_dialect(message, |options| options.quote = Some(Quote::Character('"')));
            return Ok(unquoted);
        }
        let message =
            format!("{doubt} It is read as enclosing a cell, though quotes may be mere text.");
        usual.notes.doubt_dialect(message, |options| options.quote = Some(Quote::Used(false)));
    } else if let Some(stray) = usual.scan.sighting(Sign::StrayQuote)
        && usual.scan.columns.iter().any(|column| column.shape.tally.seen.has(Seen::QUOTED))
    {
        let message = format!(
            "A cell on line {} starts with a quote that does not enclose it. Other cells lose the quotes around them, though quotes may be mere text.",
            stray.line
        );
        usual.notes.doubt_dialect(message, |options| options.quote = Some(Quote::Used(false)));
    }
    Ok(usual)
}

/// Another way to read a file in which the usual quoting leaves a quote open.
async fn rescue<'a>(input: &Opening<'a>, notation: &Notation) -> Result<Option<Attempt<'a>>> {
    if let Some(escaped) = Attempt::tried(input, BACKSLASHES, notation).await? {
        return Ok(Some(escaped));
    }
    // A list of tokens has the quote on a line of its own.
    let has_lone_quote = lines(&input.head.text).any(|line| line.trim_ascii() == b"\"");
    let unquoted =
        if has_lone_quote { Attempt::tried(input, Quoting::NONE, notation).await? } else { None };
    Ok(unquoted.filter(|attempt| attempt.dialect.names.len() == 1 && attempt.flaws() == 0))
}

fn column_names(dialect: &Dialect, scan: &Scan) -> Vec<String> {
    let mut names = dialect.names.clone();
    names.resize(scan.columns.len(), String::new());
    // A separator at the end of every line makes no column.
    while let [_, .., last] = &names[..]
        && last.is_empty()
        && scan.columns[names.len() - 1].shape.tally.is_empty()
    {
        names.pop();
    }
    let prefix = if dialect.header.is_empty() { "" } else { "Unnamed: " };
    let unnamed = names.iter_mut().enumerate().filter(|(_, name)| name.is_empty());
    for (position, name) in unnamed.skip(dialect.has_lone_empty_name.into()) {
        *name = format!("{prefix}{position}");
    }
    distinct(names)
}

/// Whether something was read with a leniency that other readers of CSV do not share.
fn is_loose(scan: &Scan, notation: &Notation) -> bool {
    let mut shapes = scan.columns.iter().map(|column| &column.shape);
    scan.count(&[Sign::StrayQuote, Sign::Litter]) + scan.trailing_blanks.count > 0
        || shapes.any(|shape| shape.tally.has_spaces && shape.reading(notation).dtype != DType::Str)
}

/// What was chosen, under the names of the options that would choose it.
fn attributes(input: &Opening, dialect: &Dialect, notation: &Notation, scan: &Scan) -> Attributes {
    let Delimited { separator, quoting, is_padded, quotes_mark_text, .. } = dialect.syntax;
    let above = &input.head.text[..dialect.header.start];
    let letter = |byte: u8| Object::Text(char::from(byte).into());
    let is_filler = |letter: char| letter.is_whitespace() || letter == char::from(separator);
    let title = lines(above)
        .map(|line| String::from_utf8_lossy(line).trim_end_matches(is_filler).to_owned());
    let header = match dialect.header.is_empty() {
        true => Object::Bool(false),
        false => Object::Int(lines(above).count() as i128),
    };
    let mut attributes = vec![
        ("separator".into(), letter(separator)),
        ("header".into(), header),
        ("decimal".into(), letter(notation.decimal)),
        (
            "title".into(),
            Object::List(title.filter(|line| !line.is_empty()).map(Object::Text).collect()),
        ),
    ];
    if dialect.header.is_empty() && !above.is_empty() {
        attributes.push(("firstLine".into(), Object::Int(lines(above).count() as i128)));
    }
    attributes.extend(is_loose(scan, notation).then(|| ("loose".into(), Object::Bool(true))));
    let is_all_quoted = !quotes_mark_text && scan.rows > 0;
    attributes.extend(is_all_quoted.then(|| ("allQuoted".into(), Object::Bool(true))));
    attributes.extend(is_padded.then(|| ("padded".into(), Object::Bool(true))));
    if quoting.quote != Quoting::USUAL.quote {
        attributes.push(("quote".into(), quoting.quote.map_or(Object::Bool(false), letter)));
    }
    attributes.extend(quoting.escape.map(|escape| ("escape".into(), letter(escape))));
    attributes
}
