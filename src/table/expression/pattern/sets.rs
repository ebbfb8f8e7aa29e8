//! The parts of a pattern that take one character: a letter, an escape, or a set in brackets.

use regex_syntax::hir::ClassUnicode;

use super::classes::{between, in_any_case, named};
use super::escapes::{Reader, invalid};
use super::flags::Flags;
use crate::Result;

enum Member {
    Code(u32),
    /// Such as `\w`, which letter case does not widen.
    Named(ClassUnicode),
}

fn member(input: &mut Reader, flags: Flags) -> Result<Member> {
    let char = input.next().ok_or_else(|| invalid("a [ that is never closed"))?;
    if char != '\\' {
        return Ok(Member::Code(char.into()));
    }
    let mut ahead = *input;
    let Some(class) = named(ahead.escaped()?, flags.is_ascii) else {
        return input.code_point().map(Member::Code);
    };
    *input = ahead;
    Ok(Member::Named(class))
}

fn spelled(first: u32, last: u32, flags: Flags) -> ClassUnicode {
    let class = between(first, last);
    if flags.ignores_case { in_any_case(&class, flags.is_ascii) } else { class }
}

pub fn single(input: &mut Reader, flags: Flags) -> Result<ClassUnicode> {
    Ok(match member(input, flags)? {
        Member::Code(code) => spelled(code, code, flags),
        Member::Named(class) => class,
    })
}

/// What follows a `[`. A `]` that comes first is a member, and so is a `-` that comes last.
pub fn set(input: &mut Reader, flags: Flags) -> Result<ClassUnicode> {
    let (is_negated, mut set) = (input.accept("^"), ClassUnicode::empty());
    loop {
        let mut ahead = *input;
        let first = member(&mut ahead, flags)?;
        if ahead.0.starts_with("-]") || !ahead.accept("-") {
            set.union(&single(input, flags)?);
        } else {
            match (first, member(&mut ahead, flags)?) {
                (Member::Code(first), Member::Code(last)) if first <= last => {
                    set.union(&spelled(first, last, flags));
                }
                _ => {
                    return Err(invalid(
                        "a range that does not rise from one character to another",
                    ));
                }
            }
            *input = ahead;
        }
        if input.accept("]") {
            break;
        }
    }
    if is_negated {
        set.negate();
    }
    Ok(set)
}
