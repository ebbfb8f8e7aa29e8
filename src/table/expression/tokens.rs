//! The words of an expression: names, numbers and strings.

use deckle_kernels::text::parse_float;
use winnow::ascii::{Caseless, multispace0};
use winnow::combinator::{alt, delimited, not, opt, peek, preceded, repeat, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::stream::LocatingSlice;
use winnow::token::{any, none_of, one_of, take_while};

use crate::array::{Label, Object};

pub type Unparsed<'a> = LocatingSlice<&'a str>;
pub type Lexed<T> = Result<T, EmptyError>;

pub fn is_word(char: char) -> bool {
    char.is_alphanumeric() || char == '_'
}

fn identifier<'a>(input: &mut Unparsed<'a>) -> Lexed<&'a str> {
    take_while(1.., is_word).parse_next(input)
}

/// The name in `.lower(` or `.str.lower(`.
pub fn method<'a>(input: &mut Unparsed<'a>) -> Lexed<&'a str> {
    let dot = (alt((Caseless(".str."), ".")), multispace0);
    delimited(dot, identifier, peek((multispace0, '('))).parse_next(input)
}

/// The name in `case=False`.
pub fn keyword<'a>(input: &mut Unparsed<'a>) -> Lexed<&'a str> {
    terminated(identifier, (multispace0, '=', not('='))).parse_next(input)
}

pub fn field(input: &mut Unparsed) -> Lexed<String> {
    alt((quoted_name, identifier.map(str::to_owned))).parse_next(input)
}

/// What stands in the brackets of `pos[2]` or `X["GENE17"]`.
pub fn label(input: &mut Unparsed) -> Lexed<Label> {
    let position = (opt('-'), digits).take().parse_to().map(Label::Int);
    alt((position, alt((string, field)).map(Label::Text))).parse_next(input)
}

fn digits<'a>(input: &mut Unparsed<'a>) -> Lexed<&'a str> {
    (one_of('0'..='9'), take_while(0.., ('0'..='9', '_'))).take().parse_next(input)
}

pub fn constant(name: &str) -> Option<Object> {
    Some(match &*name.to_ascii_lowercase() {
        "true" => Object::Bool(true),
        "false" => Object::Bool(false),
        "none" | "null" | "nan" => Object::None,
        "inf" | "infinity" => Object::Float(f64::INFINITY),
        _ => return None,
    })
}

pub fn literal(input: &mut Unparsed) -> Lexed<Object> {
    let mantissa = alt(((digits, opt(('.', opt(digits)))).void(), ('.', digits).void()));
    let exponent = opt((one_of(['e', 'E']), opt(one_of(['+', '-'])), digits));
    let number =
        terminated((mantissa, exponent).take(), not(one_of(is_word))).verify_map(|text: &str| {
            let text = text.replace('_', "");
            text.parse()
                .ok()
                .map(Object::Int)
                .or_else(|| parse_float(text.as_bytes()).map(Object::Float))
        });
    alt((number, alt((string, raw_string)).map(Object::Text))).parse_next(input)
}

/// Python's strings, in either quote.
pub fn string(input: &mut Unparsed) -> Lexed<String> {
    let quote = one_of(['"', '\'']).parse_next(input)?;
    let mut text = String::new();
    loop {
        match any.parse_next(input)? {
            char if char == quote => return Ok(text),
            '\\' => match any.parse_next(input)? {
                'n' => text.push('\n'),
                't' => text.push('\t'),
                'r' => text.push('\r'),
                char @ ('\\' | '"' | '\'') => text.push(char),
                'x' => text.push(code_point(input, 2)?),
                'u' => text.push(code_point(input, 4)?),
                'U' => text.push(code_point(input, 8)?),
                other => text.extend(['\\', other]),
            },
            char => text.push(char),
        }
    }
}

/// `r"\d"`, in which a backslash stays, though it keeps a quote from ending the string.
fn raw_string(input: &mut Unparsed) -> Lexed<String> {
    let quote = preceded(one_of(['r', 'R']), one_of(['"', '\''])).parse_next(input)?;
    let piece = alt((('\\', any).void(), none_of(quote).void()));
    terminated(repeat::<_, _, (), _, _>(0.., piece).take(), quote)
        .map(str::to_owned)
        .parse_next(input)
}

fn code_point(input: &mut Unparsed, digits: usize) -> Lexed<char> {
    let hex = take_while(digits, |char: char| char.is_ascii_hexdigit());
    hex.verify_map(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?)).parse_next(input)
}

/// A back quote inside is doubled.
pub fn quoted_name(input: &mut Unparsed) -> Lexed<String> {
    delimited('`', repeat(0.., alt((none_of('`'), "``".value('`')))), '`').parse_next(input)
}
