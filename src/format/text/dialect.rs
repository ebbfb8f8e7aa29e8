//! Chooses the separator, the header and the decimal mark of delimited text.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::delimited::Delimited;
use super::grid::Stop;
use super::scalar::Seen;
use super::{Header, lines};
use crate::format::OpenOptions;
use crate::{Result, limits};

/// Where two fit equally, the earlier wins: a comma is the likeliest to stand within a cell.
pub const SEPARATORS: [u8; 4] = *b"\t;|,";
const SAMPLE_ROWS: usize = 1000;
const TITLE_ROWS: usize = 100;

/// How a file is laid out, as far as its head can tell.
pub struct Dialect {
    pub syntax: Delimited,
    /// The header's line, from 0.
    pub header: Option<usize>,
    /// One for each column, empty where the file gives none.
    pub names: Vec<String>,
    /// The lines above the table.
    pub title: Vec<String>,
    /// Where the first row of data starts.
    pub start: usize,
}

impl Dialect {
    /// `is_whole` tells whether `head` is all of the file.
    pub fn choose(head: &[u8], is_whole: bool, options: &OpenOptions) -> Result<Dialect> {
        let from = match options.header {
            Some(Header::Line(line)) => lines(head).take(line).map(<[u8]>::len).sum(),
            _ => 0,
        };
        let cut = |separator| match separator {
            b' ' => Sample::spaced(head, from, is_whole),
            _ => Sample::cut(head, from, is_whole, separator, true),
        };
        let mut sample = match options.separator.as_deref().map(str::as_bytes) {
            None => likeliest(&cut, options),
            Some(b"\\t") => cut(b'\t'),
            Some(&[byte]) if !b"\"\r\n".contains(&byte) => cut(byte),
            Some(_) => bail!(
                Argument,
                "The option `separator` must be one ASCII character, and neither a quote nor a line break."
            ),
        };
        sample.syntax.decimal = options.decimal.map_or(b'.', |mark| mark as u8);
        ensure!(
            from == 0 || !sample.rows.is_empty(),
            Argument,
            "The option `header` names a line past the start of the table. Lines count from 0."
        );
        if !matches!(options.header, Some(Header::Line(_))) {
            sample.rows.drain(..sample.title_rows());
        }
        sample.syntax.quotes_mark_text =
            sample.rows.iter().flat_map(|row| &row.cells).any(|cell| is_bare(cell));
        let has_header = match options.header {
            Some(Header::Present(given)) => given,
            Some(Header::Line(_)) => true,
            None => sample.has_header(),
        };
        sample.into_dialect(head, has_header)
    }
}

fn likeliest<'a>(cut: &dyn Fn(u8) -> Sample<'a>, options: &OpenOptions) -> Sample<'a> {
    let hinted = if super::is_named(options, &["tsv", "tab"]) { b'\t' } else { b',' };
    let candidates = SEPARATORS.into_iter().rev().map(cut).filter(Sample::is_table);
    let rank = |sample: &Sample| {
        let is_hinted = sample.syntax.separator == hinted && sample.has_header();
        (sample.regularity(), Reverse(sample.stray_quotes()), is_hinted)
    };
    let Some(best) = candidates.max_by_key(rank) else {
        // `numpy.savetxt` writes numbers between spaces.
        let spaced = cut(b' ');
        let mut rows = spaced.rows.iter().filter(|row| !row.is_comment()).peekable();
        let first = rows.next();
        let is_numbers = |row: &Row| row.cells.iter().all(|cell| Seen::of(cell) != Seen::TEXT);
        let is_top = |row: &Row| {
            is_numbers(row) || rows.peek().is_some_and(|next| next.filled() == row.filled())
        };
        let has_columns = spaced.rows.iter().any(|row| row.filled() > 1 && is_numbers(row));
        if first.is_some_and(is_top) && rows.all(is_numbers) && has_columns {
            return spaced;
        }
        // One column, in which a separator is only text.
        let mut whole_lines = [hinted].into_iter().chain(SEPARATORS).map(cut);
        let is_one_column = |sample: &Sample| sample.rows.iter().all(|row| row.cells.len() == 1);
        return whole_lines.find(is_one_column).unwrap_or_else(|| cut(hinted));
    };
    if best.syntax.separator == b',' && best.width == 2 {
        // One name over `1,5` and `2,25` heads a column with decimal commas.
        let single = cut(b';');
        let is_named = best.rows[0].cells.len() == 1 || options.decimal == Some(',');
        if is_named && single.width == 1 && single.column(0, 1).dtype(b',').is_real() {
            return single;
        }
    }
    best
}

struct Row<'a> {
    cells: Vec<&'a [u8]>,
    start: usize,
    end: usize,
    precedes_blank: bool,
}

impl Row<'_> {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !is_empty(cell)).count()
    }

    fn is_comment(&self) -> bool {
        self.cells[0].starts_with(b"#")
    }

    /// Whether there is a text in the first cell, and nothing else.
    fn is_caption(&self) -> bool {
        self.filled() == 1 && kind(self.cells[0]) == Seen::TEXT
    }

    fn has_values(&self) -> bool {
        self.cells.iter().any(|cell| is_value(kind(cell)))
    }
}

fn is_empty(cell: &[u8]) -> bool {
    matches!(cell.trim_ascii(), b"" | b"\"\"")
}

fn is_bare(cell: &[u8]) -> bool {
    cell.first().is_some_and(|&first| first != b'"')
}

/// The kind of a cell, whatever its quotes may mean.
fn kind(cell: &[u8]) -> Seen {
    match cell.trim_ascii() {
        [b'"', inner @ .., b'"'] => Seen::of(inner),
        bare => Seen::of(bare),
    }
}

/// Whether these are numbers or booleans, as a name seldom is.
fn is_value(seen: Seen) -> bool {
    (seen.is_number() || seen.has(Seen::BOOL)) && !seen.has(Seen::TEXT | Seen::QUOTED)
}

/// The first rows that are not blank, as one separator cuts them.
struct Sample<'a> {
    syntax: Delimited,
    rows: Vec<Row<'a>>,
    /// The commonest number of cells.
    width: usize,
    /// Where cutting ended.
    end: usize,
}

impl<'a> Sample<'a> {
    /// Several spaces in a row line up columns if that leaves no row short. Otherwise they stand
    /// around an empty cell.
    fn spaced(head: &'a [u8], from: usize, is_whole: bool) -> Sample<'a> {
        let single = Sample::cut(head, from, is_whole, b' ', false);
        let rows = || single.rows.iter().filter(|row| !row.is_comment());
        let has_runs = rows().any(|row| row.filled() < row.cells.len());
        let most = rows().map(Row::filled).max();
        let is_aligned = has_runs && rows().all(|row| Some(row.filled()) == most);
        if is_aligned { Sample::cut(head, from, is_whole, b' ', true) } else { single }
    }

    fn cut(
        head: &'a [u8],
        from: usize,
        is_whole: bool,
        separator: u8,
        may_pad: bool,
    ) -> Sample<'a> {
        let syntax = Delimited {
            separator,
            decimal: b'.',
            width: usize::MAX,
            is_padded: may_pad,
            quotes_mark_text: false,
        };
        let (mut rows, mut cells, mut at) = (Vec::<Row>::new(), Vec::new(), from);
        let (mut spaced, mut tight) = (0, 0);
        while at < head.len() && rows.len() < SAMPLE_ROWS {
            cells.clear();
            let end = match syntax.cut(head, at, is_whole, &mut cells) {
                Ok(end) => end,
                Err(Stop::Ended | Stop::Bad(..)) => break,
            };
            let cells: Vec<_> = cells.iter().map(|cell| cell.of(head)).collect();
            let row = Row { cells, start: at, end, precedes_blank: false };
            if row.filled() > 0 {
                for cell in row.cells[1..].iter().filter(|cell| is_bare(cell)) {
                    let before = head.element_offset(&cell[0]).map(|start| head[start - 1]);
                    *if before == Some(b' ') { &mut spaced } else { &mut tight } += 1;
                }
                rows.push(row);
            } else if let Some(last) = rows.last_mut() {
                last.precedes_blank = true;
            }
            at = end;
        }
        let mut counts = HashMap::default();
        let table = rows.iter().filter(|row| !row.is_comment() || rows.len() == 1);
        table.for_each(|row| *counts.entry(row.cells.len()).or_insert(0) += 1);
        let commonest = counts.into_iter().max_by_key(|&(width, count)| (count, width));
        let width = commonest.map_or(rows.first().map_or(0, |row| row.cells.len()), |pair| pair.0);
        let is_padded = may_pad && (separator == b' ' || spaced > 0 && tight == 0);
        Sample { syntax: Delimited { is_padded, ..syntax }, rows, width, end: at }
    }

    fn fitting(&self) -> usize {
        self.rows.iter().filter(|row| row.cells.len() == self.width).count()
    }

    /// The share of rows that have the usual width, in thousandths.
    fn regularity(&self) -> usize {
        if self.width > 1 { 1000 * self.fitting() / self.rows.len() } else { 0 }
    }

    fn is_table(&self) -> bool {
        let uncommented = self.rows.iter().find(|row| !row.is_comment());
        let Some(first) = uncommented.or(self.rows.first()) else { return false };
        let below = &self.rows[self.title_rows()..];
        // A footer may be one of few rows.
        let is_regular = self.width > 1
            && 10 * (self.fitting() + usize::from(self.width > 2)) >= 9 * below.len();
        // One name over lines of text that happen to hold a separator each is still one column.
        let has_values = || (0..self.width).any(|column| is_value(self.column(column, 1)));
        first.cells.len() > 1
            || is_regular
                && (self.width > 2 || first.precedes_blank || below.len() > 2 || has_values())
    }

    /// Cells that end in a quote without starting with one, as when a quoted cell is cut apart.
    fn stray_quotes(&self) -> usize {
        let cells = self.rows.iter().flat_map(|row| &row.cells);
        cells.filter(|cell| cell.ends_with(b"\"") != cell.starts_with(b"\"")).count()
    }

    /// The kinds in a column, from a row on.
    fn column(&self, column: usize, from: usize) -> Seen {
        let cells = self.rows.iter().skip(from).filter_map(|row| row.cells.get(column));
        cells.fold(Seen::NOTHING, |seen, cell| seen | kind(cell))
    }

    /// How many rows stand above the table.
    fn title_rows(&self) -> usize {
        let used = (0..self.width).rfind(|&column| self.column(column, 0) != Seen::NOTHING);
        let used = used.map_or(0, |last| last + 1);
        let rows = &self.rows[..self.rows.len().min(TITLE_ROWS)];
        let is_short = |row: &Row| row.cells.len() < self.width;
        // Elsewhere, `#` may name the first column. Before spaces, it is NumPy's comment.
        let is_remark = |row: &Row| {
            row.is_comment() && (row.cells.len() != self.width || self.syntax.separator == b' ')
        };
        let is_aside =
            |row: &&Row| is_remark(row) || row.is_caption() && row.cells.len() == 1 && used > 1;
        let asides = rows.iter().take_while(is_aside).count();

        // Anything more may be a header or data, unless a full row of names follows it.
        let may_be_title = |at: usize| {
            let row = &rows[at];
            let is_apart = row.is_comment() || is_short(row) || row.precedes_blank;
            is_remark(row)
                || row.is_caption() && used > 1
                || row.precedes_blank && row.filled() < used
                || row.cells.len() + 1 < used
                || (is_apart || row.filled() + 1 < used) && self.names_values(at + 1)
        };
        let is_names =
            |row: &Row| row.cells.len() >= used && row.filled() + 1 >= used && !row.has_values();
        let titles = (0..rows.len()).take_while(|&at| may_be_title(at)).count();
        match rows.get(titles) {
            Some(row) if is_names(row) => titles,
            _ if asides < rows.len() => asides,
            _ => 0,
        }
    }

    /// Whether a row has a text over a column of values.
    fn names_values(&self, row: usize) -> bool {
        self.rows.get(row).is_some_and(|names| {
            let mut cells = names.cells.iter().enumerate();
            cells.any(|(at, cell)| kind(cell) == Seen::TEXT && is_value(self.column(at, row + 1)))
        })
    }

    fn has_header(&self) -> bool {
        let Some((first, below)) = self.rows.split_first() else { return false };
        if self.names_values(0) {
            return true;
        }
        let values: Vec<&[u8]> =
            first.cells.iter().copied().filter(|cell| is_value(self.syntax.kind(cell))).collect();
        if values.is_empty() {
            // A label comes again further down, and a name does not.
            let comes_again = |(at, cell): (usize, &&[u8])| {
                let has_it =
                    |row: &&Row| row.cells.get(at) == Some(cell) && row.cells != first.cells;
                !is_empty(cell) && below.iter().filter(has_it).count() > 1
            };
            return !first.cells.iter().enumerate().any(comes_again);
        }
        // Numbers are names if they are pandas' 0, 1, 2 or a run of years, over other things.
        let number = |cell: &&[u8]| str::from_utf8(cell).ok()?.parse::<usize>().ok();
        let Some(numbers) = values.iter().map(number).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let is_years = |numbers: &[usize]| {
            numbers.len() > 1
                && numbers.is_sorted_by(|before, after| before < after)
                && numbers.iter().all(|year| (1800..2200).contains(year))
        };
        let next =
            below.first().map_or(Vec::new(), |row| row.cells.iter().filter_map(number).collect());
        let has_index = is_empty(first.cells[0]);
        let is_count = numbers.iter().copied().eq(0..first.cells.len() - usize::from(has_index));
        let differs = |column| self.column(column, 1).has(Seen::FLOAT | Seen::TEXT);
        is_count && (has_index || (0..self.width).any(differs))
            || is_years(&numbers) && !next.iter().any(|year| (1800..2200).contains(year))
    }

    fn into_dialect(self, head: &[u8], has_header: bool) -> Result<Dialect> {
        let first = self.rows.first();
        let top = first.map_or(self.end, |row| row.start);
        let header = first.filter(|_| has_header);
        let mut names: Vec<String> = match header {
            Some(row) => {
                let name = |cell: &&[u8]| self.syntax.text(cell.trim_ascii()).into_owned();
                let lossy = |name: Vec<u8>| String::from_utf8_lossy(&name).into_owned();
                row.cells.iter().map(name).map(lossy).collect()
            }
            None => vec![String::new(); self.width.max(first.map_or(1, |row| row.cells.len()))],
        };
        // R gives the column of row names no cell in the header.
        let may_be_r = header.is_some_and(|row| row.cells[0].starts_with(b"\""));
        if (may_be_r || self.syntax.separator == b'\t')
            && self.rows.len() > 1
            && self.rows[1..].iter().all(|row| row.cells.len() == names.len() + 1)
            && self.column(names.len(), 1) != Seen::NOTHING
        {
            names.insert(0, String::new());
        }
        limits::columns(names.len())?;
        let title = lines(&head[..top]).map(|line| {
            let is_filler =
                |letter: char| letter.is_whitespace() || letter == self.syntax.separator.into();
            String::from_utf8_lossy(line).trim_end_matches(is_filler).to_owned()
        });
        Ok(Dialect {
            syntax: Delimited { width: names.len(), ..self.syntax },
            header: header.map(|_| lines(&head[..top]).count()),
            names,
            title: title.filter(|line| !line.is_empty()).collect(),
            start: header.map_or(top, |row| row.end),
        })
    }
}

/// The decimal mark that the columns bear out, once all their rows have been seen.
pub fn decimal_mark(separator: u8, columns: &[Seen]) -> u8 {
    let evidence = |decimal: u8, mark: Seen| {
        let numbers = columns.iter().filter(|seen| seen.has(mark) && seen.dtype(decimal).is_real());
        numbers.map(|seen| seen.has(Seen::SURE)).max()
    };
    let has_commas = columns.iter().any(|seen| seen.has(Seen::COMMA) && seen.has(Seen::SURE));
    match (evidence(b',', Seen::COMMA), evidence(b'.', Seen::POINT)) {
        (_, Some(true)) => b'.',
        // Every point may be there to group thousands. Under a decimal comma, such cells stay text.
        (_, Some(false)) if has_commas && separator != b',' || separator == b';' => b',',
        (Some(true), _) if separator != b',' => b',',
        // It is decimal commas that make a spreadsheet write semicolons.
        (Some(false), _) if separator == b';' => b',',
        _ => b'.',
    }
}

/// Makes names distinct as pandas does: a second `a` is `a.1`, unless that is taken.
pub fn distinct(names: Vec<String>) -> Vec<String> {
    let mut taken: HashSet<String> = names.iter().cloned().collect();
    let mut repeats = HashMap::<String, usize>::default();
    let rename = |name: String| {
        let Some(count) = repeats.get_mut(&name) else {
            repeats.insert(name.clone(), 0);
            return name;
        };
        loop {
            *count += 1;
            let numbered = format!("{name}.{count}");
            if taken.insert(numbered.clone()) {
                return numbered;
            }
        }
    };
    names.into_iter().map(rename).collect()
}
