//! The syntax of Python's `re`, as the tree that regex-automata compiles.

use regex_syntax::hir::{Capture, Class, ClassUnicode, Hir, HirKind, Look, Repetition};

use super::classes::{between, is_word};
use super::escapes::{Reader, invalid};
use super::flags::Flags;
use super::measure::{may_be_empty, written_out};
use super::sets;
use crate::{Error, Result, limits};

pub struct Parsed {
    pub hir: Hir,
    /// Of each group after the whole match. Most have the empty name.
    pub group_names: Vec<String>,
    /// Whether an open-ended repeat may take nothing. Python then stops it, and an NFA does not.
    pub repeats_empty: bool,
}

pub fn parse(source: &str, ignores_case: bool) -> Result<Parsed> {
    let mut input = Reader(source);
    let flags = Flags::leading(&mut input, ignores_case)?;
    let mut parser =
        Parser { input, group_names: Vec::new(), repeats_empty: false, class_bytes: 0 };
    let hir = parser.alternatives(flags, 0)?;
    if !parser.input.0.is_empty() {
        return Err(invalid("a ) that closes nothing"));
    }
    if written_out(&hir) > source.len().saturating_add(limits::PATTERN_REPEATS) {
        return Err(too_large());
    }
    Ok(Parsed { hir, group_names: parser.group_names, repeats_empty: parser.repeats_empty })
}

pub fn too_large() -> Error {
    error!(Limit, "The regular expression is too large. Shorten it, or lower its counts in {{}}.")
}

fn not_linear(what: &str) -> Error {
    error!(Unsupported, "Regular expressions run in linear time here, which rules out {what}.")
}

struct Parser<'a> {
    input: Reader<'a>,
    group_names: Vec<String>,
    repeats_empty: bool,
    class_bytes: usize,
}

/// What a sequence ends in so far.
#[derive(PartialEq)]
enum Last {
    Nothing,
    Atom,
    Repeat,
}

impl Parser<'_> {
    fn alternatives(&mut self, flags: Flags, depth: usize) -> Result<Hir> {
        limits::nesting(depth)?;
        let mut branches = vec![self.sequence(flags, depth)?];
        while self.input.accept("|") {
            branches.push(self.sequence(flags, depth)?);
        }
        // The library would draw a common start out of these, which changes the preferred match.
        let is_sequence = |branch: &Hir| matches!(branch.kind(), HirKind::Concat(_));
        if branches.len() > 1 && branches.iter().all(is_sequence) {
            branches.push(Hir::fail());
        }
        Ok(Hir::alternation(branches))
    }

    fn sequence(&mut self, flags: Flags, depth: usize) -> Result<Hir> {
        let (mut items, mut last) = (Vec::new(), Last::Nothing);
        loop {
            flags.skip_comments(&mut self.input)?;
            if self.input.0.is_empty() || self.input.0.starts_with(['|', ')']) {
                return Ok(Hir::concat(items));
            }
            let item;
            (item, last) = if let Some((min, max)) = self.counts()? {
                match (items.pop(), last) {
                    (Some(sub), Last::Atom) => (self.repeat(sub, min, max)?, Last::Repeat),
                    (_, Last::Repeat) => return Err(invalid("one repeat right after another")),
                    _ => return Err(invalid("a repeat with nothing before it to repeat")),
                }
            } else if let Some(look) = self.assertion(flags) {
                (Hir::look(look), Last::Nothing)
            } else {
                (self.atom(flags, depth)?, Last::Atom)
            };
            items.push(item);
        }
    }

    /// The least and the most of a repeat. A `{` that starts none is an ordinary character.
    fn counts(&mut self) -> Result<Option<(u32, Option<u32>)>> {
        let mut ahead = self.input;
        let (min, max) = match ahead.next() {
            Some('*') => ("", ""),
            Some('+') => ("1", ""),
            Some('?') => ("", "1"),
            Some('{') if !ahead.0.starts_with('}') => {
                let min = ahead.digits(10, usize::MAX);
                let max = if ahead.accept(",") { ahead.digits(10, usize::MAX) } else { min };
                if !ahead.accept("}") {
                    return Ok(None);
                }
                (min, max)
            }
            _ => return Ok(None),
        };
        self.input = ahead;
        let count = |digits: &str| {
            (!digits.is_empty()).then(|| digits.parse().map_err(|_| too_large())).transpose()
        };
        match (count(min)?.unwrap_or(0), count(max)?) {
            (min, Some(max)) if min > max => Err(invalid("a repeat whose least is past its most")),
            counts => Ok(Some(counts)),
        }
    }

    fn repeat(&mut self, sub: Hir, min: u32, max: Option<u32>) -> Result<Hir> {
        if self.input.accept("+") {
            return Err(not_linear("possessive repeats such as a++"));
        }
        self.repeats_empty |= max.is_none_or(|max| max > min.max(1)) && may_be_empty(&sub);
        let greedy = !self.input.accept("?");
        Ok(Hir::repetition(Repetition { min, max, greedy, sub: sub.into() }))
    }

    fn assertion(&mut self, flags: Flags) -> Option<Look> {
        let either = |is_first, first, second| if is_first { first } else { second };
        let looks = [
            ("^", either(flags.is_multiline, Look::StartLF, Look::Start)),
            // See `simulation::DOLLAR`.
            ("$", either(flags.is_multiline, Look::EndLF, Look::EndCRLF)),
            (r"\A", Look::Start),
            (r"\Z", Look::End),
            (r"\z", Look::End),
            (r"\b", either(flags.is_ascii, Look::WordAscii, Look::WordUnicode)),
            (r"\B", either(flags.is_ascii, Look::WordAsciiNegate, Look::WordUnicodeNegate)),
        ];
        looks.into_iter().find(|(spelling, _)| self.input.accept(spelling)).map(|(_, look)| look)
    }

    fn atom(&mut self, flags: Flags, depth: usize) -> Result<Hir> {
        let class = if self.input.accept("(") {
            return self.group(flags, depth + 1);
        } else if self.input.accept("[") {
            sets::set(&mut self.input, flags)?
        } else if self.input.accept(".") {
            let mut class = if flags.dot_is_all { ClassUnicode::empty() } else { between(10, 10) };
            class.negate();
            class
        } else if self.input.0.strip_prefix('\\').is_some_and(|rest| Reader(rest).is_at_group()) {
            return Err(not_linear(r"back-references such as \1"));
        } else {
            sets::single(&mut self.input, flags)?
        };
        self.class_bytes += size_of_val(class.ranges());
        if self.class_bytes > limits::PATTERN_BYTES {
            return Err(too_large());
        }
        Ok(Hir::class(Class::Unicode(class)))
    }

    fn group(&mut self, mut flags: Flags, depth: usize) -> Result<Hir> {
        let refused = [
            (&["?=", "?!"][..], "look-ahead such as (?=a)"),
            (&["?<=", "?<!"], "look-behind such as (?<=a)"),
            (&["?P="], "back-references such as (?P=name)"),
            (&["?("], "conditions such as (?(1)a|b)"),
            (&["?>"], "atomic groups such as (?>a)"),
        ];
        for (starts, what) in refused {
            if starts.iter().any(|start| self.input.accept(start)) {
                return Err(not_linear(what));
            }
        }
        let name = if self.input.accept("?P<") {
            Some(self.group_name()?)
        } else if self.input.accept("?") {
            flags = flags.within_group(&mut self.input)?;
            None
        } else {
            Some(String::new())
        };
        let index = name.map(|name| {
            self.group_names.push(name);
            self.group_names.len() as u32
        });
        let sub = self.alternatives(flags, depth)?;
        if !self.input.accept(")") {
            return Err(invalid("a ( that is never closed"));
        }
        Ok(match index {
            Some(index) => Hir::capture(Capture { index, name: None, sub: sub.into() }),
            None => sub,
        })
    }

    fn group_name(&mut self) -> Result<String> {
        let name = self.input.until('>')?;
        let is_name =
            name.chars().all(is_word) && name.starts_with(|char: char| !char.is_numeric());
        if !is_name || self.group_names.iter().any(|taken| taken == name) {
            return Err(invalid(&format!(
                "the group name \"{name}\", which is taken or not a word"
            )));
        }
        Ok(name.to_owned())
    }
}
