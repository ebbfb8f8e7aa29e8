//! Python's literals, as `repr` writes them in npy headers and in the oldest pickles.

use winnow::Parser;
use winnow::ascii::{digit1, multispace0};
use winnow::combinator::opt;
use winnow::error::EmptyError;
use winnow::token::{any, one_of, take};

use crate::array::Object;
use crate::limits;

type Parsed<T> = winnow::Result<T, EmptyError>;

/// The value that all of `text` spells. A tuple is a list.
pub fn parse(mut text: &str) -> Option<Object> {
    literal(&mut text, 0).ok().filter(|_| text.trim_start().is_empty())
}

pub fn from_latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

pub fn to_latin1(text: &str) -> Option<Vec<u8>> {
    text.chars().map(|char| u8::try_from(char).ok()).collect()
}

/// A literal for `text`, in ASCII.
pub fn quote(text: &str) -> String {
    let spell = |char: char| match char {
        ' '..='~' if char != '\'' && char != '\\' => char.to_string(),
        _ => format!("\\U{:08x}", u32::from(char)),
    };
    format!("'{}'", text.chars().map(spell).collect::<String>())
}

/// Decodes `raw-unicode-escape`, in which only `\u` and `\U` mean anything.
pub fn unescape_raw(mut text: &str) -> Option<String> {
    let mut decoded = String::new();
    while let Ok(char) = next(&mut text) {
        let is_escape = char == '\\' && text.starts_with(['u', 'U']);
        decoded.push(if is_escape { escape(&mut text).ok()? } else { char });
    }
    Some(decoded)
}

fn literal(input: &mut &str, depth: usize) -> Parsed<Object> {
    if depth > limits::DEPTH {
        return Err(EmptyError);
    }
    let words =
        [("True", Object::Bool(true)), ("False", Object::Bool(false)), ("None", Object::None)];
    if let Some((_, value)) = words.into_iter().find(|(word, _)| skip(input, word)) {
        return Ok(value);
    }
    if input.starts_with(|char: char| char.is_ascii_digit()) {
        // Python 2 ends a long integer with an L.
        return (digit1.parse_to(), opt('L')).map(|(int, _)| Object::Int(int)).parse_next(input);
    }
    let close = match (opt(one_of(['u', 'b'])), next).parse_next(input)?.1 {
        '(' => ")",
        '[' => "]",
        '{' => "}",
        quote @ ('\'' | '"') => return string(input, quote).map(Object::Text),
        _ => return Err(EmptyError),
    };
    let (mut items, mut entries) = (Vec::new(), Vec::new());
    while !skip(input, close) {
        match (literal(input, depth + 1)?, close) {
            (Object::Text(key), "}") if skip(input, ":") => {
                entries.push((key, literal(input, depth + 1)?))
            }
            (_, "}") => return Err(EmptyError),
            (item, _) => items.push(item),
        }
        if !skip(input, ",") && !input.starts_with(close) {
            return Err(EmptyError);
        }
    }
    Ok(if close == "}" { Object::Dict(entries) } else { Object::List(items) })
}

/// Skips any space, and then `token` if it is there.
fn skip(input: &mut &str, token: &str) -> bool {
    matches!((multispace0::<_, EmptyError>, opt(token)).parse_next(input), Ok((_, Some(_))))
}

fn next(input: &mut &str) -> Parsed<char> {
    any.parse_next(input)
}

fn string(input: &mut &str, quote: char) -> Parsed<String> {
    let mut text = String::new();
    loop {
        match next(input)? {
            '\\' => text.push(escape(input)?),
            char if char == quote => return Ok(text),
            char => text.push(char),
        }
    }
}

fn escape(input: &mut &str) -> Parsed<char> {
    let digits: usize = match next(input)? {
        'n' => return Ok('\n'),
        'r' => return Ok('\r'),
        't' => return Ok('\t'),
        char @ ('\\' | '\'' | '"') => return Ok(char),
        'x' => 2,
        'u' => 4,
        'U' => 8,
        _ => return Err(EmptyError),
    };
    take(digits)
        .verify_map(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?))
        .parse_next(input)
}
