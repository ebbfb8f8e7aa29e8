//! What the start of a text shows: JSON, delimited text, or something that is no table at all.

use super::column::Seen;
use super::json;
use super::lines::{count_lines, lines};
use crate::Result;
use crate::format::options::{Header, OpenOptions};
use crate::format::{Format, Medium};
use crate::source::Source;
use crate::source::task::step;

/// The head grows from the first size to the last, until it has lines.
const HEAD_BYTES: [u64; 3] = [64 << 10, 1 << 20, 16 << 20];
const HEAD_LINES: usize = 20;
const COMPRESSED_SUFFIXES: [&str; 8] = ["gz", "gzip", "bgz", "zst", "zstd", "zip", "bz2", "xz"];

/// The start of a text.
pub struct Head {
    pub text: Vec<u8>,
    /// Whether it is all of the text.
    pub is_whole: bool,
}

impl Head {
    pub async fn read(source: &Source, options: &OpenOptions) -> Result<Head> {
        let above = if let Some(Header::Line(line)) = options.header { line as u64 } else { 0 };
        let mut text = Vec::new();
        for len in HEAD_BYTES {
            text = step(|| source.read_up_to(0, len)).await?;
            if count_lines(&text).saturating_sub(above) >= HEAD_LINES as u64
                || text.starts_with(b"[{")
            {
                break;
            }
        }
        Ok(Head { is_whole: text.len() as u64 == source.size(), text })
    }

    /// Names what would otherwise pass for a table of text.
    pub fn refuse_others(&self, options: &OpenOptions) -> Result<()> {
        refuse_binary(&self.text, options)?;
        let text = self.text.trim_ascii();
        ensure!(
            !self.is_whole || !text.is_empty(),
            Empty,
            "The file is empty: it has nothing but white space."
        );
        let is_insisted = options.header.is_some() || options.separator.is_some();
        match IMPOSTORS.iter().find(|(is_it, _)| !is_insisted && is_it(text)) {
            Some((_, message)) => bail!(Format, "{message}"),
            None => Ok(()),
        }
    }

    /// The kind of JSON and where it starts, below any comments. A header such as `[id],name` is none.
    pub fn json(&self, options: &OpenOptions) -> Option<(Format, usize)> {
        let is_remark =
            |line: &&[u8]| matches!(line.trim_ascii(), [] | [b'#', ..] | [b'/', b'/', ..]);
        let remarks: usize = lines(&self.text).take_while(is_remark).map(<[u8]>::len).sum();
        let text = self.text[remarks..].trim_ascii_start();
        json_format(text, options).map(|format| (format, self.text.len() - text.len()))
    }

    /// The bytes that end its first line.
    pub fn newline(&self) -> &'static [u8] {
        match lines(&self.text).next() {
            Some([.., b'\r', b'\n']) => b"\r\n",
            Some([.., b'\r']) => b"\r",
            _ => b"\n",
        }
    }
}

/// Whether the file's name ends in one of `suffixes`, before any that tell of compression.
pub fn is_named(options: &OpenOptions, suffixes: &[&str]) -> bool {
    let name = options.name.as_deref().unwrap_or_default().to_ascii_lowercase();
    let Some((_, own)) = name.split_once('.') else { return false };
    let suffix = own.rsplit('.').find(|suffix| !COMPRESSED_SUFFIXES.contains(suffix));
    suffix.is_some_and(|suffix| suffixes.contains(&suffix))
}

type TextTest = fn(&[u8]) -> bool;

const IMPOSTORS: [(TextTest, &str); 6] = [
    (
        is_fenced,
        "The file starts with a Markdown code fence. Remove the lines of backticks around the data.",
    ),
    (
        is_matrix_market,
        "This is a Matrix Market file, which deckle reads only as one of Cell Ranger's three. Open the folder that has them, or load it with `scipy.io.mmread`, and save it with `scipy.sparse.save_npz`.",
    ),
    (
        is_libsvm,
        "This is a libsvm (SVMlight) file, which deckle does not read. Load it with scikit-learn's `load_svmlight_file`, and save it with `scipy.sparse.save_npz`.",
    ),
    (
        is_arff,
        "This is an ARFF file, which deckle does not read. Load it with `scipy.io.arff.loadarff`, and save it as CSV.",
    ),
    (is_svg, "This is an SVG image, not a dataset."),
    (is_markup, "This is an XML or HTML document, not a dataset that deckle reads."),
];

fn first_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines(text).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

fn starts_with(text: &[u8], word: &str) -> bool {
    text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
}

/// Backticks alone may be the name of a column. A fence is closed again, or stands over JSON.
fn is_fenced(text: &[u8]) -> bool {
    let below = || first_lines(text).skip(1);
    text.starts_with(b"```")
        && (below().any(|line| line == b"```") || matches!(below().next(), Some([b'{' | b'[', ..])))
}

fn is_matrix_market(text: &[u8]) -> bool {
    starts_with(text, "%%MatrixMarket")
}

/// Each line is a label and then pairs such as `12:0.5`, whose indices rise.
fn is_libsvm(text: &[u8]) -> bool {
    let is_number = |word: &str| Seen::of(word.as_bytes()).is_number();
    let pairs = |line: &[u8]| {
        let line = str::from_utf8(line).ok()?.split('#').next()?;
        let mut words = line.split_ascii_whitespace().filter(|word| !word.starts_with("qid:"));
        words.next().filter(|labels| labels.split(',').all(is_number))?;
        let index =
            |pair: &str| pair.split_once(':').filter(|pair| is_number(pair.1))?.0.parse().ok();
        let indices: Vec<u64> = words.map(index).collect::<Option<_>>()?;
        indices.is_sorted().then_some(indices.len())
    };
    let rows = first_lines(text).filter(|line| !line.starts_with(b"#"));
    let counts: Option<Vec<usize>> = rows.take(HEAD_LINES / 2).map(pairs).collect();
    // One pair after a number may be a time of day, and tabs make a table of it.
    counts.is_some_and(|counts| counts.iter().any(|&count| count > 1)) && !text.contains(&b'\t')
}

fn is_arff(text: &[u8]) -> bool {
    let mut lines = first_lines(text).filter(|line| !line.starts_with(b"%"));
    lines.next().is_some_and(|line| starts_with(line, "@relation"))
        && lines.next().is_some_and(|line| starts_with(line, "@attribute"))
}

fn is_svg(text: &[u8]) -> bool {
    (starts_with(text, "<svg") || starts_with(text, "<!doctype svg")) && is_markup(text)
}

/// A list of tokens may start with `<s>`, and a cell may hold a tag, but a document is made of them.
fn is_markup(text: &[u8]) -> bool {
    let [b'<', rest @ ..] = text else { return false };
    let has = |text: &[u8], word: &[u8]| memchr::memmem::find(text, word).is_some();
    let first_tag = rest.split(|&byte| byte == b'>').next().unwrap_or_default();
    let name = first_tag.split(u8::is_ascii_whitespace).next().unwrap_or_default();
    let is_tagged = |line: &&[u8]| line.starts_with(b"<") && line.ends_with(b">");
    let is_all_tags =
        10 * first_lines(text).filter(is_tagged).count() >= 9 * first_lines(text).count();
    starts_with(first_tag, "!doctype")
        || has(first_tag, b"xmlns")
        || text.ends_with(&[b"</", name, b">"].concat())
        || is_all_tags && (has(text, b"</") || has(text, b"/>"))
}

fn refuse_binary(head: &[u8], options: &OpenOptions) -> Result<()> {
    let head = &head[..head.len().min(4096)];
    let is_control = |byte: &&u8| {
        matches!(byte, 0..=8 | 14..=25 | 28..=31)
            && options.separator.as_ref().is_none_or(|given| given.as_bytes() != [**byte])
    };
    let controls = head.iter().filter(is_control).count();
    let is_utf8 = str::from_utf8(head).map_or_else(|error| error.error_len().is_none(), |_| true);
    let wide = match head {
        [0xff, 0xfe, ..] | [b' '..=b'~', 0, b'\t'..=b'~', 0, b'\t'..=b'~', 0, ..] => "utf-16le",
        [0xfe, 0xff, ..] | [0, b' '..=b'~', 0, b'\t'..=b'~', 0, b'\t'..=b'~', ..] => "utf-16be",
        _ if controls == 0 || is_utf8 && controls <= 2 + head.len() / 8 => return Ok(()),
        _ => bail!(
            Format,
            "This is not a dataset format that deckle reads: it is neither text nor any of {}.",
            binary_titles().join(", ")
        ),
    };
    bail!(
        Encoding,
        "The file is not valid UTF-8. It looks like UTF-16: set the option `encoding` to \"{wide}\"."
    )
}

fn binary_titles() -> Vec<&'static str> {
    let specs = Format::all().map(Format::spec);
    specs.filter(|spec| spec.abilities.medium == Medium::Binary).map(|spec| spec.title).collect()
}

fn json_format(text: &[u8], options: &OpenOptions) -> Option<Format> {
    let is_hinted = is_named(options, &["json", "jsonl", "ndjson"]);
    let (first, rest) = text.split_first().filter(|_| is_hinted || options.separator.is_none())?;
    let value = json::value_len(text);
    let after = value.map(|len| &text[len..]);
    let is_whole_line = after
        .is_ok_and(|after| lines(after).next().is_none_or(|rest| rest.trim_ascii().is_empty()));
    match (first, rest.trim_ascii_start().first()) {
        (b'{', Some(b'"' | b'}' | b'\'') | None) => Some(Format::Jsonl),
        (b'{', _) if is_hinted => Some(Format::Jsonl),
        (b'[', _) if is_whole_line && after.is_ok_and(|after| !after.trim_ascii().is_empty()) => {
            Some(Format::Jsonl)
        }
        (b'[', Some(b'{')) => Some(Format::Json),
        (b'[', _) if is_hinted || is_whole_line || value == Err(true) => Some(Format::Json),
        _ => (is_hinted && is_whole_line).then_some(Format::Jsonl),
    }
}
