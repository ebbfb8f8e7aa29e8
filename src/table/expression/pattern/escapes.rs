//! Reading a pattern or a template, and the backslashes that stand for one character in them.

use crate::{Error, Result};

/// What is left to read.
#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a str);

pub fn invalid(what: &str) -> Error {
    error!(Syntax, "The regular expression has {what}.")
}

impl<'a> Reader<'a> {
    pub fn next(&mut self) -> Option<char> {
        let mut chars = self.0.chars();
        let next = chars.next();
        self.0 = chars.as_str();
        next
    }

    pub fn accept(&mut self, start: &str) -> bool {
        self.0.strip_prefix(start).map(|rest| self.0 = rest).is_some()
    }

    /// Up to `most` digits.
    pub fn digits(&mut self, radix: u32, most: usize) -> &'a str {
        let count = self.0.chars().take(most).take_while(|char| char.is_digit(radix)).count();
        let digits;
        (digits, self.0) = self.0.split_at(count);
        digits
    }

    /// What comes before `end`, which is passed too.
    pub fn until(&mut self, end: char) -> Result<&'a str> {
        let before;
        (before, self.0) = self.0.split_once(end).ok_or_else(|| invalid(&format!("no {end}")))?;
        Ok(before)
    }

    /// The character after a backslash.
    pub fn escaped(&mut self) -> Result<char> {
        self.next().ok_or_else(|| invalid("a backslash at its end"))
    }

    /// After a backslash, whether digits are a group's number rather than a character's.
    pub fn is_at_group(mut self) -> bool {
        self.0.starts_with(|char| ('1'..='9').contains(&char)) && self.digits(8, 3).len() < 3
    }

    /// After a backslash, the octal code or the letter of a control character, if either follows.
    pub fn control(&mut self) -> Result<Option<u32>> {
        if let Ok(code) = u32::from_str_radix(self.digits(8, 3), 8) {
            return if code <= 0o377 { Ok(Some(code)) } else { Err(invalid(r"a code past \377")) };
        }
        let controls = [("a", 7), ("b", 8), ("t", 9), ("n", 10), ("v", 11), ("f", 12), ("r", 13)];
        Ok(controls.into_iter().find(|(letter, _)| self.accept(letter)).map(|(_, code)| code))
    }

    /// After a backslash in a pattern, the code point that it stands for.
    pub fn code_point(&mut self) -> Result<u32> {
        if let Some(code) = self.control()? {
            return Ok(code);
        }
        let letter = self.escaped()?;
        let count = match letter {
            'x' => 2,
            'u' => 4,
            'U' => 8,
            'N' => bail!(Unsupported, r"Write the character itself or its \u code, not \N."),
            _ if letter.is_ascii_alphanumeric() => return Err(unknown_escape(letter)),
            _ => return Ok(letter.into()),
        };
        let digits = self.digits(16, count);
        let code = u32::from_str_radix(digits, 16).ok();
        code.filter(|&code| digits.len() == count && code <= char::MAX.into())
            .ok_or_else(|| invalid(&format!(r"\{letter} without a code of {count} hex digits")))
    }
}

pub fn unknown_escape(letter: char) -> Error {
    invalid(&format!(r"\{letter}, which means nothing there to Python's re"))
}
