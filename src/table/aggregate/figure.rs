//! The call that gives one figure, such as `mean(score)`.

use crate::Result;
use crate::array::unknown_name;

#[derive(Clone, Copy, PartialEq)]
pub enum Figure {
    Count,
    Distinct,
    Sum,
    Mean,
    /// Divides by the count less this.
    Std {
        ddof: u64,
    },
    Min,
    Max,
}

const FIGURES: [(&str, Figure); 8] = [
    ("count", Figure::Count),
    ("sum", Figure::Sum),
    ("mean", Figure::Mean),
    ("min", Figure::Min),
    ("max", Figure::Max),
    ("std", Figure::Std { ddof: 0 }),
    ("distinct", Figure::Distinct),
    ("nunique", Figure::Distinct),
];

impl Figure {
    /// The figure, and the expression that it is taken of. `count()` has none.
    pub fn parse(call: &str) -> Result<(Figure, Option<&str>)> {
        let parts = call.trim().strip_suffix(')').and_then(|call| call.split_once('('));
        let Some((name, within)) = parts.filter(|(_, within)| is_balanced(within)) else {
            bail!(
                Syntax,
                "A figure is one call, such as count() or mean(score), and not `{call}`. \
                 To compute with figures, add a column to the result."
            )
        };
        let (name, within) = (name.trim(), within.trim());
        let Some(&(_, figure)) = FIGURES.iter().find(|row| row.0.eq_ignore_ascii_case(name)) else {
            return Err(unknown_name("figure", name, &mut FIGURES.iter().map(|row| row.0.into())));
        };
        Ok(match (figure, within, with_ddof(within)) {
            (Figure::Count, "" | "*", _) => (figure, None),
            (_, "", _) => bail!(Syntax, "{name} needs a column or an expression."),
            (Figure::Std { .. }, _, Some((rest, ddof))) => (Figure::Std { ddof }, Some(rest)),
            _ => (figure, Some(within)),
        })
    }
}

fn with_ddof(arguments: &str) -> Option<(&str, u64)> {
    let (rest, last) = arguments.rsplit_once(',')?;
    let (keyword, value) = last.split_once('=')?;
    Some((rest.trim(), value.trim().parse().ok().filter(|_| keyword.trim() == "ddof")?))
}

/// Whether no bracket outside quotes closes one that stands before the text.
fn is_balanced(text: &str) -> bool {
    let (mut depth, mut quote, mut letters) = (0, None, text.chars());
    while let Some(letter) = letters.next() {
        match (quote, letter) {
            (Some('"' | '\''), '\\') => _ = letters.next(),
            (Some(open), _) if open == letter => quote = None,
            (None, '"' | '\'' | '`') => quote = Some(letter),
            (None, '(') => depth += 1,
            (None, ')') if depth == 0 => return false,
            (None, ')') => depth -= 1,
            _ => {}
        }
    }
    true
}
