//! An evaluator that takes one row and one value at a time.

use std::cmp::Ordering;

use super::terms::{Term, Text};
use crate::array::Number;

/// Absent where it is missing. Conditions are the integers 0 and 1.
pub type Value = Option<Number>;

#[derive(Clone, Debug)]
pub struct Row {
    pub number: u64,
    pub int: Option<i64>,
    pub unsigned: u64,
    pub float: f64,
    pub word: Option<&'static str>,
    pub list: Option<Vec<Option<i64>>>,
    pub sparse: Vec<i64>,
}

fn int(int: impl Into<i128>) -> Value {
    Some(Number::Int(int.into()))
}

pub fn float(float: f64) -> Value {
    (!float.is_nan()).then_some(Number::Float(float))
}

pub fn holds(value: Value) -> bool {
    value.is_some_and(|number| number.to_f64() != 0.0)
}

fn operate(operator: &str, left: Value, right: Value) -> Value {
    let order = left.zip(right).and_then(|(left, right)| left.partial_cmp(&right));
    match operator {
        "and" => return int(holds(left) && holds(right)),
        "or" => return int(holds(left) || holds(right)),
        "==" => return int(order == Some(Ordering::Equal)),
        "!=" => return int(order != Some(Ordering::Equal)),
        "<" => return int(order == Some(Ordering::Less)),
        ">=" => return int(order.is_some_and(Ordering::is_ge)),
        _ => {}
    }
    if let (Number::Int(left), Number::Int(right)) = (left?, right?) {
        let floor = || {
            let is_rounded_up = left.checked_rem(right)? != 0 && (left < 0) != (right < 0);
            Some(left / right - i128::from(is_rounded_up))
        };
        let exact = match operator {
            "+" => left.checked_add(right),
            "-" => left.checked_sub(right),
            "*" => left.checked_mul(right),
            "//" => floor(),
            "%" => floor().map(|floor| left - floor * right),
            _ => None,
        };
        if let Some(exact) = exact {
            return int(exact);
        }
    }
    let (left, right) = (left?.to_f64(), right?.to_f64());
    float(match operator {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "%" => f64::NAN,
        _ => left / right,
    })
}

pub fn slowly(term: &Term, row: &Row, item: Value) -> Value {
    let of = |term: &Term| slowly(term, row, item);
    match term {
        Term::Name("int") => int(row.int?),
        Term::Name("unsigned") => int(row.unsigned),
        Term::Name("float") => float(row.float),
        Term::Name("len(word)") => int(row.word?.chars().count() as u64),
        Term::Name("len(list)") => int(row.list.as_ref()?.len() as u64),
        Term::Name("row") => int(row.number),
        Term::Name(_) => item,
        Term::Literal(number) => Some(*number),
        Term::Len(text) => int(spelled(text, row)?.chars().count() as u64),
        Term::Where(parts) => of(&parts[if holds(of(&parts[0])) { 1 } else { 2 }]),
        Term::Word(function, text, part) => {
            int(spelled(text, row).is_some_and(|word| match *function {
                "==" => word == *part,
                "contains" | "matches" => word.contains(part),
                "startswith" => word.starts_with(part),
                "endswith" => word.ends_with(part),
                _ => *word < **part,
            }))
        }
        Term::Operator(operator, left, right) => operate(operator, of(left), of(right)),
        Term::Function("isnull", operand) => int(of(operand).is_none()),
        Term::Function("not", operand) => of(operand).and_then(|value| int(!holds(Some(value)))),
        Term::Function("abs", operand) if of(operand)?.to_f64() >= 0.0 => of(operand),
        Term::Function("sqrt", operand) => float(of(operand)?.to_f64().sqrt()),
        Term::Function("log", operand) => float(of(operand)?.to_f64().ln()),
        Term::Function(function @ ("floor" | "round"), operand) => match of(operand)? {
            Number::Float(number) if *function == "floor" => float(number.floor()),
            Number::Float(number) => float(number.round_ties_even()),
            whole => Some(whole),
        },
        Term::Function(_, operand) => operate("-", int(0), of(operand)),
        Term::Among(operand, list) => {
            int(list.iter().any(|listed| listed.and_then(int) == of(operand)))
        }
        Term::Reduce(reduction, column, each) => {
            let items = match *column {
                "list" => row.list.clone()?,
                _ => row.sparse.iter().copied().map(Some).collect(),
            };
            let values = items.into_iter().map(|item| slowly(each, row, item.and_then(int)));
            reduce(reduction, values.collect())
        }
    }
}

pub fn spelled(text: &Text, row: &Row) -> Option<String> {
    let of = |text: &Text| spelled(text, row);
    Some(match text {
        Text::Name(_) => row.word?.into(),
        Text::Literal(text) => (*text).into(),
        Text::Function("lower", text) => of(text)?.to_lowercase(),
        Text::Function("upper", text) => of(text)?.to_uppercase(),
        Text::Function(_, text) => of(text)?.trim().into(),
        Text::Replace(text, old, new) => of(text)?.replace(old, new),
        Text::Join(sides) => of(&sides[0])? + &of(&sides[1])?,
        Text::Where(test, yes, _) if holds(slowly(test, row, None)) => of(yes)?,
        Text::Where(_, _, no) => of(no.as_ref()?)?,
    })
}

fn reduce(reduction: &str, items: Vec<Value>) -> Value {
    let values: Vec<Number> = items.iter().flatten().copied().collect();
    let sum =
        values.iter().try_fold(Number::Int(0), |sum, &value| operate("+", Some(sum), Some(value)));
    let order = |left: &&Number, right: &&Number| left.partial_cmp(right).unwrap();
    match reduction {
        "min" => values.iter().min_by(order).copied(),
        "max" => values.iter().max_by(order).copied(),
        "any" => int(values.iter().any(|&value| holds(Some(value)))),
        "all" => int(values.iter().all(|&value| holds(Some(value)))),
        "sum" => sum,
        "argmax" => {
            let most = values.iter().copied().reduce(|a, b| if b > a { b } else { a })?;
            int(items.iter().position(|&item| item == Some(most))? as u64)
        }
        "norm" => float(values.iter().fold(0.0, |sum, value| sum + value.to_f64().powi(2)).sqrt()),
        _ => operate("/", sum, int(values.len() as u64)),
    }
}
