//! The expressions that the seeded tests make, and how each is written.

use std::fmt;

use crate::array::Number;

#[derive(Clone, Debug)]
pub enum Term {
    Name(&'static str),
    Literal(Number),
    /// A test of some text against a constant.
    Word(&'static str, Text, &'static str),
    Len(Text),
    Where(Box<[Term; 3]>),
    Operator(&'static str, Box<Term>, Box<Term>),
    Function(&'static str, Box<Term>),
    Among(Box<Term>, Vec<Option<i64>>),
    /// A reduction, a column with items, and a term in which `item` stands for each of them.
    Reduce(&'static str, &'static str, Box<Term>),
}

#[derive(Clone, Debug)]
pub enum Text {
    /// `word`, or `kind`, which has the same values as categories.
    Name(&'static str),
    Literal(&'static str),
    Function(&'static str, Box<Text>),
    Replace(Box<Text>, &'static str, &'static str),
    Join(Box<[Text; 2]>),
    /// Without a second value, that is `None`.
    Where(Box<Term>, Box<Text>, Option<Box<Text>>),
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Text::Name(name) => write!(out, "{name}"),
            Text::Literal(text) => write!(out, "'{text}'"),
            Text::Function(function, text) => write!(out, "{text}.str.{function}()"),
            Text::Replace(text, old, new) => write!(out, "replace({text}, '{old}', '{new}')"),
            Text::Join(sides) => write!(out, "({} + {})", sides[0], sides[1]),
            Text::Where(test, yes, Some(no)) => write!(out, "where({test}, {yes}, {no})"),
            Text::Where(test, yes, None) => write!(out, "{yes}.where({test}, None)"),
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Term::Name(name) => write!(out, "{name}"),
            Term::Literal(Number::Int(int)) => write!(out, "({int})"),
            Term::Literal(Number::Float(float)) => write!(out, "({float:?})"),
            Term::Word("<", text, part) => write!(out, "({text} + '' < '{part}')"),
            Term::Word("==", text, part) => write!(out, "({text} == '{part}')"),
            Term::Word(function, text, part) => write!(out, "{function}({text}, '{part}')"),
            Term::Len(text) => write!(out, "len({text})"),
            Term::Where(parts) => write!(out, "where({}, {}, {})", parts[0], parts[1], parts[2]),
            Term::Operator(operator, left, right) => write!(out, "({left} {operator} {right})"),
            Term::Function(function, operand) => write!(out, "({function}({operand}))"),
            Term::Among(operand, list) => {
                let spell = |item: &Option<i64>| item.map_or("None".into(), |int| int.to_string());
                let list: Vec<String> = list.iter().map(spell).collect();
                write!(out, "({operand} in [{}])", list.join(", "))
            }
            Term::Reduce(reduction, column, each) => {
                write!(out, "{reduction}({})", each.to_string().replace("item", column))
            }
        }
    }
}
