//! Which character stands between the cells.

use super::header::has_header;
use super::sample::{Row, Sample, SampledCell, Sampler};
use super::title::title_rows;
use crate::format::options::OpenOptions;
use crate::format::text::column::{Seen, disguise};
use crate::format::text::lines::lines;
use crate::format::text::sniff::is_named;

/// Where no rule decides, the earlier wins: a comma is the likeliest to stand within a cell.
pub const SEPARATORS: [u8; 4] = *b"\t;|,";

/// Scores a candidate. Only those with the highest score go on to the next rule.
type Rule = fn(&Candidate) -> i64;

/// In order. Candidates that all of these leave are a matter of doubt.
const RULES: [Rule; 4] = [
    |candidate| candidate.keeps_decimal_commas_whole(),
    |candidate| candidate.cuts_rows_evenly(),
    |candidate| candidate.leaves_no_stray_quotes(),
    |candidate| candidate.finds_columns_of_values(),
];

/// The sample that the likeliest separator cuts.
pub struct Likeliest<'a> {
    pub sample: Sample<'a>,
    pub rival: Option<Rival>,
}

/// Another reading that fits about as well.
pub enum Rival {
    Separator(u8),
    /// With a separator that no line holds.
    OneColumn(u8),
    /// Where whole lines were chosen.
    Spaces,
    /// Where one column with decimal commas was chosen.
    TwoIntegers,
}

pub fn choose<'a>(sampler: Sampler<'a>, options: &OpenOptions) -> Likeliest<'a> {
    let sure = |sample| Likeliest { sample, rival: None };
    if let Some(separator) = declared(&sampler.head.text[sampler.from..]) {
        return sure(sampler.cut(separator));
    }
    let hinted = if is_named(options, &["tsv", "tab"]) { b'\t' } else { b',' };
    let usable = SEPARATORS.into_iter().filter(|&byte| !sampler.quoting.is_quote(byte));
    let candidates = usable.map(|separator| Candidate::new(sampler.cut(separator)));
    let mut tables: Vec<Candidate> = candidates.filter(Candidate::is_table).collect();
    if tables.is_empty() {
        return numbers_between_spaces(sampler).map(sure).unwrap_or_else(|| Likeliest {
            sample: one_column(sampler, hinted).unwrap_or_else(|| sampler.cut(hinted)),
            rival: has_values_between_spaces(sampler).then_some(Rival::Spaces),
        });
    }

    let mut left: Vec<usize> = (0..tables.len()).collect();
    for rule in RULES {
        if left.len() == 1 {
            break;
        }
        let best = left.iter().map(|&at| rule(&tables[at])).max();
        left.retain(|&at| Some(rule(&tables[at])) == best);
    }
    let is_hinted = |&&at: &&usize| {
        tables[at].separator() == hinted && has_header(&tables[at].sample, options).0
    };
    let chosen = *left.iter().find(is_hinted).unwrap_or(&left[0]);
    let is_rival =
        |&at: &usize| at != chosen && (left.contains(&at) || tables[at].rivals(&tables[chosen]));
    let rival = (0..tables.len()).find(is_rival).map(|at| Rival::Separator(tables[at].separator()));
    let whole_lines = || {
        let sample = tables[chosen].may_cut_prose().then(|| one_column(sampler, hinted))??;
        Some(Rival::OneColumn(sample.syntax.separator))
    };
    let rival = rival.or_else(whole_lines);
    let sample = tables.swap_remove(chosen).sample;
    with_lone_decimal_commas(Likeliest { sample, rival }, sampler, options)
}

/// The separator in Excel's first line, `sep=;`.
fn declared(text: &[u8]) -> Option<u8> {
    match lines(text).next()?.strip_prefix(b"sep=")? {
        [separator, b'\r' | b'\n', ..] if SEPARATORS.contains(separator) => Some(*separator),
        _ => None,
    }
}

/// What `numpy.savetxt` writes, perhaps under a header.
fn numbers_between_spaces(sampler: Sampler) -> Option<Sample> {
    let sample = sampler.cut(b' ');
    let is_numbers =
        |row: &&Row| row.cells.iter().all(|cell| cell.kind != Seen::TEXT && !cell.is_quoted);
    let rows: Vec<&Row> = sample.rows.iter().filter(|row| !row.is_comment()).collect();
    let (first, below) = rows.split_first()?;
    let fits = (is_numbers(first)
        || below.first().is_some_and(|next| next.filled() == first.filled()))
        && below.iter().all(is_numbers)
        && rows.iter().any(|row| row.filled() > 1 && is_numbers(row));
    fits.then_some(sample)
}

/// `cat.jpg 0`, or R's `write.table`, whose quoted header has no cell for the rows' names.
fn has_values_between_spaces(sampler: Sampler) -> bool {
    let sample = sampler.cut(b' ');
    let [first, below @ ..] = &sample.rows[..] else { return false };
    let is_quoted = first.cells.iter().all(|cell| cell.is_quoted) && first.cells.len() > 1;
    let is_values = |column| sample.kinds(column, 1).is_value();
    sample.width > 1
        && below.iter().all(|row| row.cells.len() == sample.width)
        && (is_quoted || first.cells.len() == sample.width && (0..sample.width).any(is_values))
}

/// Whole lines, cut by a separator that none of them holds.
fn one_column(sampler: Sampler, hinted: u8) -> Option<Sample> {
    let mut samples =
        [hinted].into_iter().chain(SEPARATORS).map(|separator| sampler.cut(separator));
    let is_one_column = |sample: &Sample| sample.rows.iter().all(|row| row.cells.len() == 1);
    samples.find(is_one_column)
}

/// `1,5` over `2,25` is one column if it has one name. Under `price, EUR` or a comment, it may be.
fn with_lone_decimal_commas<'a>(
    choice: Likeliest<'a>,
    sampler: Sampler<'a>,
    options: &OpenOptions,
) -> Likeliest<'a> {
    let sample = &choice.sample;
    if sample.syntax.separator != b',' || sample.width != 2 {
        return choice;
    }
    let single = sampler.cut(b';');
    if single.width != 1 || !single.kinds(0, 1).dtype(b',').is_real() {
        return choice;
    }
    let (top, is_asked) = (&sample.rows[0], options.decimal == Some(','));
    if top.cells.len() == 1 && !top.is_comment() || is_asked {
        // A blank line may set off a title, above two columns that have no names.
        let rival = (top.precedes_blank && !is_asked).then_some(Rival::TwoIntegers);
        return Likeliest { sample: single, rival };
    }
    let is_fraction = |cell: &SampledCell| matches!(cell.text, [b'0', _, ..]);
    let has_no_names = single.rows[0].cells[0].kind.is_value();
    let may_be_one = top.cells.len() == 1
        || is_prose(single.rows[0].cells[0].text)
        || has_no_names && sample.column(1, 0).any(is_fraction)
        || sample.rows.iter().skip(1).any(|row| row.cells.len() == 1);
    Likeliest { rival: choice.rival.or(may_be_one.then_some(Rival::OneColumn(b';'))), ..choice }
}

fn has_comma_between_digits(text: &[u8]) -> bool {
    text.windows(3).any(|bytes| matches!(bytes, [b'0'..=b'9', b',', b'0'..=b'9']))
}

/// People put a space after a comma, and programs do not.
pub fn is_prose(text: &[u8]) -> bool {
    memchr::memmem::find(text, b", ").is_some()
}

struct Candidate<'a> {
    sample: Sample<'a>,
    title_rows: usize,
    /// How many rows have the commonest width.
    fitting: usize,
}

impl<'a> Candidate<'a> {
    fn new(sample: Sample<'a>) -> Candidate<'a> {
        let fitting = sample.rows.iter().filter(|row| row.cells.len() == sample.width).count();
        Candidate { title_rows: title_rows(&sample), fitting, sample }
    }

    fn separator(&self) -> u8 {
        self.sample.syntax.separator
    }

    fn table_rows(&self) -> &[Row<'a>] {
        &self.sample.rows[self.title_rows..]
    }

    /// Whether nine rows in ten have one width. A footer may be one of few rows.
    fn is_regular(&self) -> bool {
        let width = self.sample.width;
        width > 1 && 10 * (self.fitting + usize::from(width > 2)) >= 9 * self.table_rows().len()
    }

    fn is_table(&self) -> bool {
        let Sample { rows, width, .. } = &self.sample;
        let Some(first) = rows.iter().find(|row| !row.is_comment()).or(rows.first()) else {
            return false;
        };
        // One name over two lines of text that happen to hold a separator each is still one column.
        let is_more_than_chance = *width > 2
            || first.precedes_blank
            || self.table_rows().len() > 2
            || self.sample.names_values(self.title_rows)
            || (0..*width).any(|column| self.sample.kinds(column, 1).is_value());
        first.cells.len() > 1 || self.is_regular() && is_more_than_chance
    }

    /// Whether it makes uneven rows without a column of values, as commas within sentences do.
    fn may_cut_prose(&self) -> bool {
        let has_lone_cells = self.sample.rows.iter().any(|row| row.cells.len() == 1);
        (has_lone_cells || self.sample.syntax.is_padded)
            && !self.is_regular()
            && self.finds_columns_of_values() == 0
    }

    /// Whether some column is mostly numbers, with commas in them.
    fn has_commas_in_numbers(&self) -> bool {
        let has_them = |column: usize| {
            let cells = self.sample.column(column, self.title_rows).filter(|cell| !cell.is_quoted);
            let has_comma = |cell: &SampledCell| {
                has_comma_between_digits(cell.text) && disguise(cell.text).is_number()
            };
            cells.clone().any(has_comma)
                && 2 * cells.filter(|cell| disguise(cell.text).is_number()).count()
                    >= self.table_rows().len()
        };
        self.separator() != b',' && self.is_regular() && (0..self.sample.width).any(has_them)
    }

    /// `A;1,5` is cut at the semicolon, unless that would leave a header such as `ids,n` uncut.
    fn keeps_decimal_commas_whole(&self) -> i64 {
        let is_names = |row: &Row| {
            let title = row.cells[0].text;
            row.cells.len() == 1 && !row.is_comment() && title.contains(&b',') && !is_prose(title)
        };
        let skips_a_header =
            self.title_rows == 1 && is_names(&self.sample.rows[0]) && !self.sample.names_values(1);
        (self.has_commas_in_numbers() && !skips_a_header).into()
    }

    /// The share of rows that have the commonest width, in thousandths.
    fn cuts_rows_evenly(&self) -> i64 {
        if self.sample.width > 1 {
            (1000 * self.fitting / self.sample.rows.len()) as i64
        } else {
            0
        }
    }

    /// A quoted cell that is cut apart leaves cells with a quote at one end only.
    fn leaves_no_stray_quotes(&self) -> i64 {
        let is_quote =
            |byte: Option<&u8>| byte.is_some_and(|&byte| self.sample.syntax.quoting.is_quote(byte));
        let is_stray =
            |cell: &&SampledCell| is_quote(cell.spelling.first()) != is_quote(cell.spelling.last());
        -(self.sample.entries().filter(is_stray).count() as i64)
    }

    fn finds_columns_of_values(&self) -> i64 {
        let is_values = |&column: &usize| self.sample.kinds(column, self.title_rows + 1).is_value();
        (0..self.sample.width).filter(is_values).count() as i64
    }

    /// Whether this lost by the rules, but makes a whole table where the winner has a flaw.
    fn rivals(&self, winner: &Candidate) -> bool {
        let is_even = |candidate: &Candidate| {
            candidate.table_rows().iter().all(|row| row.cells.len() == candidate.sample.width)
        };
        let is_as_good =
            !is_even(winner) && self.finds_columns_of_values() >= winner.finds_columns_of_values();
        let has_its_numbers_cut = winner.separator() == b',' && self.has_commas_in_numbers();
        self.is_regular() && is_even(self) && (is_as_good || has_its_numbers_cut)
    }
}
