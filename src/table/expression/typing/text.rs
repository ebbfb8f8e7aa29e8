//! What the functions of text accept. Their patterns are compiled here, once.

use memchr::memmem::Finder;

use super::operands::{chain, unary};
use crate::Result;
use crate::array::Object;
use crate::table::expression::operators::TextChange;
use crate::table::expression::pattern::{Pattern, Substitution};
use crate::table::expression::syntax::{Matching, Search};
use crate::table::expression::typed::{Binary, Operation, Type, Typed, Unary};

pub fn changed(text: Typed, change: TextChange) -> Result<Typed> {
    require_text(&text)?;
    Ok(unary(Unary::Text(change), Type::Text(text.type_.dtype()), text))
}

pub fn strip(text: Typed, characters: Option<&Typed>) -> Result<Typed> {
    let characters =
        characters.map(|typed| quoted(typed, "The characters to strip")).transpose()?;
    changed(text, TextChange::Strip(characters.map(str::to_owned)))
}

pub fn replace(text: Typed, old: &Typed, new: &Typed, matching: Matching) -> Result<Typed> {
    let (old, new) = (quoted(old, "What is replaced")?, quoted(new, "The replacement")?);
    let change = if matching.is_regex {
        TextChange::Substitute(Substitution::new(old, new, matching.ignores_case)?.into())
    } else if matching.ignores_case || old.is_empty() {
        TextChange::Substitute(Substitution::caseless(old, new)?.into())
    } else {
        TextChange::Replace { old: Finder::new(old).into_owned().into(), new: new.to_owned() }
    };
    changed(text, change)
}

pub fn search(search: Search, text: Typed, part: Typed, matching: Matching) -> Result<Typed> {
    ensure!(text.type_.is_text() && part.type_.is_text(), Argument, "Both arguments must be text.");
    if matching.is_regex {
        let pattern = Pattern::new(quoted(&part, "A regular expression")?, matching.ignores_case)?;
        return Ok(unary(Unary::Matches(pattern.into()), Type::Bool, text));
    }
    let side =
        |side| if matching.ignores_case { changed(side, TextChange::Upper) } else { Ok(side) };
    Ok(chain(Binary::Search(search), Type::Bool, vec![side(text)?, side(part)?]))
}

pub fn join(left: Typed, right: Typed) -> Result<Typed> {
    let (own, other) = (left.type_.name(), right.type_.name());
    let are_text = left.type_.is_text() && right.type_.is_text();
    ensure!(are_text, Argument, "+ adds two numbers or joins two texts, not {own} and {other}.");
    let dtype = left.type_.dtype().common(right.type_.dtype())?;
    Ok(chain(Binary::Join, Type::Text(dtype), vec![left, right]))
}

fn require_text(operand: &Typed) -> Result<()> {
    let name = operand.type_.name();
    ensure!(operand.type_.is_text(), Argument, "Expected text, but this is {name}.");
    Ok(())
}

fn quoted<'a>(typed: &'a Typed, what: &str) -> Result<&'a str> {
    match &typed.operation {
        Operation::Constant(Object::Text(text)) => Ok(text),
        _ => bail!(Argument, "{what} must be quoted text."),
    }
}
