//! The grammar, from the loosest operator to the tightest. `&`, `|` and `~` bind as their words do.

use std::ops::Range;

use winnow::ascii::{Caseless, multispace0};
use winnow::combinator::{not, opt, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::stream::{Location, Stream};
use winnow::token::one_of;

use super::functions::Call;
use super::lists::{LongLists, long_lists};
use super::syntax::{Arithmetic, Checked, Comparison, Construct, Expression, Fault, Function};
use super::tokens::{
    Lexed, Unparsed, constant, field, is_word, keyword, label, literal, method, quoted_name,
};
use crate::array::Label;
use crate::{Error, Result, limits};

const COMPARISONS: [(&str, Comparison); 7] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
    ("=", Comparison::Equal),
];
const SUMS: [(&str, Arithmetic); 2] = [("+", Arithmetic::Add), ("-", Arithmetic::Subtract)];
const PRODUCTS: [(&str, Arithmetic); 4] = [
    ("*", Arithmetic::Multiply),
    ("//", Arithmetic::FloorDivide),
    ("/", Arithmetic::Divide),
    ("%", Arithmetic::Remainder),
];

/// `is_column` tells whether `a/b` is one name or a division.
pub async fn parse(text: &str, is_column: &dyn Fn(&str) -> bool) -> Result<Expression> {
    let lists = long_lists(text).await;
    let mut grammar = Grammar { input: Unparsed::new(text), lists, is_column, depth: 0, end: 0 };
    let whole = grammar.disjunction().and_then(|expression| match grammar.input.trim_start() {
        "" => Ok(expression),
        _ => Err(grammar.expected("an operator such as ==, and or or")),
    });
    whole.map_err(|fault| fault.explain(text))
}

struct Grammar<'a> {
    input: Unparsed<'a>,
    lists: LongLists,
    is_column: &'a dyn Fn(&str) -> bool,
    depth: usize,
    /// Where the last token ended.
    end: usize,
}

fn call(function: Function, operands: Vec<Expression>, span: Range<usize>) -> Expression {
    Expression { kind: Construct::Call(function, operands), span }
}

impl<'a> Grammar<'a> {
    fn disjunction(&mut self) -> Checked<Expression> {
        self.joined(Function::Or, &["or", "||", "|"], Self::conjunction)
    }

    fn conjunction(&mut self) -> Checked<Expression> {
        self.joined(Function::And, &["and", "&&", "&"], Self::negation)
    }

    fn joined(
        &mut self,
        function: Function,
        spellings: &[&str],
        operand: fn(&mut Self) -> Checked<Expression>,
    ) -> Checked<Expression> {
        let start = self.start();
        let mut operands = vec![operand(self)?];
        while spellings.iter().any(|spelling| self.accept(spelling)) {
            operands.push(operand(self)?);
        }
        Ok(if operands.len() == 1 {
            operands.swap_remove(0)
        } else {
            call(function, operands, start..self.end)
        })
    }

    fn negation(&mut self) -> Checked<Expression> {
        let start = self.start();
        if ["not", "~", "!"].iter().any(|spelling| self.accept(spelling)) {
            return Ok(call(Function::Not, vec![self.nested(Self::negation)?], start..self.end));
        }
        self.comparison()
    }

    /// As in Python, `a < b < c` means `a < b and b < c`.
    fn comparison(&mut self) -> Checked<Expression> {
        let start = self.start();
        let mut left = self.sum()?;
        let mut links = Vec::new();
        loop {
            let is_negated = self.accept("not");
            let function =
                match COMPARISONS.iter().find(|(spelling, _)| !is_negated && self.accept(spelling))
                {
                    Some(&(_, comparison)) => Function::Compare(comparison),
                    None if self.accept("in") => Function::In,
                    None if is_negated => return Err(self.expected("in")),
                    None => break,
                };
            let right = self.sum()?;
            // Each further link copies its left side, which must not multiply with nesting.
            if !links.is_empty() && self.depth > 8 {
                return Err(
                    right.fault(error!(Limit, "A chain of comparisons is nested too deeply."))
                );
            }
            let span = left.span.start..self.end;
            let link = call(
                function,
                vec![std::mem::replace(&mut left, right.clone()), right],
                span.clone(),
            );
            links.push(if is_negated { call(Function::Not, vec![link], span) } else { link });
        }
        Ok(match links.len() {
            0 => left,
            1 => links.swap_remove(0),
            _ => call(Function::And, links, start..self.end),
        })
    }

    fn sum(&mut self) -> Checked<Expression> {
        self.folded(&SUMS, Self::product)
    }

    fn product(&mut self) -> Checked<Expression> {
        self.folded(&PRODUCTS, Self::signed)
    }

    fn folded(
        &mut self,
        operators: &[(&str, Arithmetic)],
        operand: fn(&mut Self) -> Checked<Expression>,
    ) -> Checked<Expression> {
        let (start, depth) = (self.start(), self.depth);
        let mut left = operand(self)?;
        while let Some(&(_, operator)) =
            operators.iter().find(|(spelling, _)| self.accept(spelling))
        {
            self.deepen()?;
            left =
                call(Function::Arithmetic(operator), vec![left, operand(self)?], start..self.end);
        }
        self.depth = depth;
        Ok(left)
    }

    fn signed(&mut self) -> Checked<Expression> {
        let start = self.start();
        if self.accept("-") {
            return Ok(call(Function::Negate, vec![self.nested(Self::signed)?], start..self.end));
        }
        self.accept("+");
        let base = self.suffixed()?;
        if !self.accept("**") {
            return Ok(base);
        }
        Ok(call(
            Function::Arithmetic(Arithmetic::Power),
            vec![base, self.nested(Self::signed)?],
            start..self.end,
        ))
    }

    /// Components, fields and pandas' methods: `turns[-1].text`, `name.str.contains("a")`.
    fn suffixed(&mut self) -> Checked<Expression> {
        let (start, depth) = (self.start(), self.depth);
        let mut value = self.atom()?;
        loop {
            if let Some((name, span)) = self.token(method) {
                let span = span.end - name.len()..span.end;
                value = self.function(name, span, Some(value), start)?;
            } else if let Some(component) = self.component()? {
                let Construct::Name(_, components) = &mut value.kind else {
                    return Err(value.fault(error!(Syntax, "Only a column has components.")));
                };
                components.push(component);
                value.span.end = self.end;
            } else {
                self.depth = depth;
                return Ok(value);
            }
            self.deepen()?;
        }
    }

    fn component(&mut self) -> Checked<Option<Label>> {
        if self.accept(".") {
            let (field, _) =
                self.token(field).ok_or_else(|| self.expected("a field or a function"))?;
            return Ok(Some(Label::Text(field)));
        }
        if !self.accept("[") {
            return Ok(None);
        }
        let (label, _) = self.token(label).ok_or_else(|| self.expected("a position or a label"))?;
        self.require("]").map(|()| Some(label))
    }

    fn atom(&mut self) -> Checked<Expression> {
        let start = self.start();
        let kind = if let Some((literal, _)) = self.token(literal) {
            Construct::Literal(literal)
        } else if let Some((name, _)) = self.token(quoted_name) {
            Construct::Name(name, Vec::new())
        } else if let Some((items, end)) = self.lists.remove(&start) {
            self.input.next_slice(end - start);
            self.end = end;
            Construct::Literals(items)
        } else if self.accept("[") {
            Construct::List(self.items("]")?.0)
        } else if self.accept("(") {
            match self.items(")")? {
                (mut only, false) if only.len() == 1 => return Ok(only.swap_remove(0)),
                (items, _) => Construct::List(items),
            }
        } else if let Some(name) = self.name() {
            if self.input.trim_start().starts_with('(') {
                return self.function(name, start..self.end, None, start);
            }
            match constant(name) {
                Some(value) if !(self.is_column)(name) => Construct::Literal(value),
                None if name == "row" && !(self.is_column)(name) => {
                    Construct::Call(Function::Row, Vec::new())
                }
                _ => Construct::Name(name.to_owned(), Vec::new()),
            }
        } else {
            let is_open = self.input.starts_with(['"', '\'', '`']);
            return Err(self.expected(if is_open {
                "a closing quote for this"
            } else {
                "a column, a number or quoted text"
            }));
        };
        Ok(Expression { kind, span: start..self.end })
    }

    /// The longest `a/b.c` that is a column, or else the first word.
    fn name(&mut self) -> Option<&'a str> {
        let rest: &'a str = *self.input;
        let path = &rest[..rest
            .find(|char| !is_word(char) && char != '/' && char != '.')
            .unwrap_or(rest.len())];
        let ends = path
            .match_indices(['/', '.'])
            .map(|(end, _)| end)
            .chain([path.len()])
            .take(limits::DEPTH);
        let ends: Vec<usize> = ends.collect();
        let end =
            ends[1..].iter().rev().find(|&&end| (self.is_column)(&path[..end])).unwrap_or(&ends[0]);
        let name = &path[..*end];
        let is_keyword =
            ["and", "or", "not", "in"].iter().any(|keyword| name.eq_ignore_ascii_case(keyword));
        (!name.is_empty() && !is_keyword && self.accept(name)).then_some(name)
    }

    fn function(
        &mut self,
        name: &str,
        span: Range<usize>,
        owner: Option<Expression>,
        start: usize,
    ) -> Checked<Expression> {
        let fault = |error: Error| Fault { error, span: span.clone() };
        let mut call = Call::of(name).map_err(fault)?;
        self.require("(")?;
        self.listed(")", &mut |grammar| {
            let keyword = call.has_keywords().then(|| grammar.token(keyword)).flatten();
            call.add(keyword.map(|(name, _)| name), grammar.nested(Self::disjunction)?)
        })?;
        Ok(Expression { kind: call.finish(owner).map_err(fault)?, span: start..self.end })
    }

    /// The expressions up to `close`, and whether a comma was met.
    fn items(&mut self, close: &str) -> Checked<(Vec<Expression>, bool)> {
        let mut items = Vec::new();
        let mut item =
            |grammar: &mut Self| grammar.nested(Self::disjunction).map(|it| items.push(it));
        let has_comma = self.listed(close, &mut item)?;
        Ok((items, has_comma))
    }

    fn listed(
        &mut self,
        close: &str,
        item: &mut dyn FnMut(&mut Self) -> Checked<()>,
    ) -> Checked<bool> {
        let mut has_comma = false;
        while !self.accept(close) {
            item(self)?;
            if !self.accept(",") {
                self.require(close)?;
                break;
            }
            has_comma = true;
        }
        Ok(has_comma)
    }

    fn nested(&mut self, inner: fn(&mut Self) -> Checked<Expression>) -> Checked<Expression> {
        self.deepen()?;
        inner(self).inspect(|_| self.depth -= 1)
    }

    fn deepen(&mut self) -> Checked<()> {
        self.depth += 1;
        limits::nesting(self.depth).map_err(|error| Fault { error, span: self.end..self.end })
    }

    /// Skips white space, and tells where the next token starts.
    fn start(&mut self) -> usize {
        _ = multispace0::<_, EmptyError>(&mut self.input);
        self.input.current_token_start()
    }

    fn token<T>(
        &mut self,
        mut lex: impl FnMut(&mut Unparsed<'a>) -> Lexed<T>,
    ) -> Option<(T, Range<usize>)> {
        self.start();
        let (token, span) = opt(lex.by_ref().with_span()).parse_next(&mut self.input).ok()??;
        self.end = span.end;
        Some((token, span))
    }

    /// Takes a symbol, or a whole word in any letter case.
    fn accept(&mut self, spelling: &str) -> bool {
        let goes_on = |char: char| is_word(char) && spelling.ends_with(is_word);
        self.token(|input| {
            terminated(Caseless(spelling), not(one_of(goes_on))).void().parse_next(input)
        })
        .is_some()
    }

    fn require(&mut self, spelling: &str) -> Checked<()> {
        if self.accept(spelling) { Ok(()) } else { Err(self.expected(&format!("\"{spelling}\""))) }
    }

    fn expected(&mut self, what: &str) -> Fault {
        let start = self.start();
        let error = match self.input.is_empty() {
            true => error!(Syntax, "The expression ends where {what} should follow."),
            false => error!(
                Syntax,
                "Expected {what}. A name with spaces or symbols goes in `back quotes`."
            ),
        };
        Fault { error, span: start..start }
    }
}
