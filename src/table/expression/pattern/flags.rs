//! A pattern's flags, as `(?i)` sets them for all of it and `(?i-s:...)` for a group.

use super::escapes::{Reader, invalid};
use crate::Result;

const LETTERS: [char; 6] = ['a', 'i', 'm', 's', 'u', 'x'];

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub is_ascii: bool,
    pub ignores_case: bool,
    pub is_multiline: bool,
    pub dot_is_all: bool,
    is_verbose: bool,
}

impl Flags {
    /// Those at the start of a pattern.
    pub fn leading(input: &mut Reader, ignores_case: bool) -> Result<Flags> {
        let mut flags = Flags { ignores_case, ..Flags::default() };
        loop {
            flags.skip_comments(input)?;
            let mut ahead = *input;
            if !(ahead.accept("(?") && ahead.0.starts_with(LETTERS)) {
                return Ok(flags);
            }
            let changed = flags.switched(&mut ahead, true);
            if !ahead.accept(")") {
                return Ok(flags);
            }
            (flags, *input) = (changed, ahead);
        }
    }

    /// Those after a group's `(?`, up to its colon.
    pub fn within_group(self, input: &mut Reader) -> Result<Flags> {
        let mut flags = self.switched(input, true);
        if input.accept("-") {
            flags = flags.switched(input, false);
        }
        match input.next() {
            Some(':') => Ok(flags),
            Some(')') => Err(invalid("flags that are not at its start. Write (?i:a) for a part")),
            _ => Err(invalid("an unknown (? group. Write (?:a), (?P<name>a) or (?i:a)")),
        }
    }

    fn switched(mut self, input: &mut Reader, is_on: bool) -> Flags {
        loop {
            let mut ahead = *input;
            match ahead.next() {
                Some(letter @ ('a' | 'u')) if is_on => self.is_ascii = letter == 'a',
                Some('i') => self.ignores_case = is_on,
                Some('m') => self.is_multiline = is_on,
                Some('s') => self.dot_is_all = is_on,
                Some('x') => self.is_verbose = is_on,
                _ => return self,
            }
            *input = ahead;
        }
    }

    /// Passes `(?#...)`, and in a verbose pattern white space and what follows `#` on its line.
    pub fn skip_comments(self, input: &mut Reader) -> Result<()> {
        loop {
            let end = if input.accept("(?#") {
                ')'
            } else if self.is_verbose && input.accept("#") {
                '\n'
            } else if self.is_verbose
                && input.0.starts_with([' ', '\t', '\n', '\r', '\x0b', '\x0c'])
            {
                input.next();
                continue;
            } else {
                return Ok(());
            };
            loop {
                match input.next() {
                    Some('\\') => _ = input.escaped()?,
                    Some(char) if char != end => {}
                    None if end == ')' => return Err(invalid("a comment that is never closed")),
                    _ => break,
                }
            }
        }
    }
}
