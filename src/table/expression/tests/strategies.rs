//! Seeded rows and expressions.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use super::slow::Row;
use super::terms::{Term, Text};
use crate::array::Number;

pub const WIDTH: usize = 3;
pub const WORDS: [&str; 7] = ["", "a", "ab", "bab", "é", " Aß ", "B"];

fn integers() -> impl Strategy<Value = i64> {
    prop_oneof![8 => -4..5i64, 1 => select(vec![i64::MIN, i64::MAX, (1 << 53) + 1])]
}

fn floats() -> impl Strategy<Value = f64> {
    select(vec![-2.5, 0.0, 1.0, 3.0, 0.1, (1u64 << 53) as f64, 1e300])
}

fn words() -> impl Strategy<Value = &'static str> {
    select(WORDS.to_vec())
}

pub fn rows() -> impl Strategy<Value = Vec<Row>> {
    let maybe_int = || option::weighted(0.8, integers());
    let row = (
        (maybe_int(), select(vec![0, 2, 3, u64::MAX])),
        prop_oneof![5 => floats(), 1 => Just(f64::NAN)],
        option::weighted(0.8, words()),
        option::weighted(0.8, vec(maybe_int(), 0..4)),
        vec(select(vec![0, 0, -1, 2]), WIDTH),
    );
    let named = |((int, unsigned), float, word, list, sparse)| Row {
        number: 0,
        int,
        unsigned,
        float,
        word,
        list,
        sparse,
    };
    let numbered =
        |rows: Vec<Row>| (0..).zip(rows).map(|(number, row)| Row { number, ..row }).collect();
    vec(row.prop_map(named), 0..12).prop_map(numbered)
}

fn joined(
    operators: &'static [&'static str],
    left: BoxedStrategy<Term>,
    right: BoxedStrategy<Term>,
) -> BoxedStrategy<Term> {
    let join = |(operator, left, right): (_, Term, Term)| {
        Term::Operator(operator, left.into(), right.into())
    };
    (select(operators), left, right).prop_map(join).boxed()
}

fn applied(
    functions: &'static [&'static str],
    operand: BoxedStrategy<Term>,
) -> BoxedStrategy<Term> {
    let apply = |(function, operand): (_, Term)| Term::Function(function, operand.into());
    (select(functions), operand).prop_map(apply).boxed()
}

fn reduced(reductions: &'static [&'static str], each: BoxedStrategy<Term>) -> BoxedStrategy<Term> {
    let reduce =
        |(reduction, column, each): (_, _, Term)| Term::Reduce(reduction, column, each.into());
    (select(reductions), select(vec!["list", "sparse"]), each).prop_map(reduce).boxed()
}

fn whole_terms() -> BoxedStrategy<Term> {
    let name =
        select(vec!["int", "unsigned", "len(word)", "len(list)", "row"]).prop_map(Term::Name);
    prop_oneof![name, integers().prop_map(|int| Term::Literal(Number::Int(int.into())))].boxed()
}

const COMPARISONS: &[&str] = &["==", "!=", "<", ">="];

fn simple_tests() -> BoxedStrategy<Term> {
    joined(COMPARISONS, whole_terms(), whole_terms())
}

fn chosen(
    test: BoxedStrategy<Term>,
    yes: BoxedStrategy<Term>,
    no: BoxedStrategy<Term>,
) -> BoxedStrategy<Term> {
    [test, yes, no].prop_map(|parts| Term::Where(parts.into())).boxed()
}

pub fn texts() -> BoxedStrategy<Text> {
    let leaf = prop_oneof![2 => select(vec!["word", "kind"]).prop_map(Text::Name), 1 => words().prop_map(Text::Literal)];
    leaf.prop_recursive(3, 6, 2, |inner| {
        let boxed = || inner.clone().prop_map(Box::new);
        prop_oneof![
            (select(vec!["lower", "upper", "strip"]), boxed())
                .prop_map(|(function, text)| Text::Function(function, text)),
            (boxed(), words(), words()).prop_map(|(text, old, new)| Text::Replace(text, old, new)),
            [inner.clone(), inner.clone()].prop_map(|sides| Text::Join(sides.into())),
            (simple_tests(), boxed(), option::weighted(0.8, boxed()))
                .prop_map(|(test, yes, no)| Text::Where(test.into(), yes, no)),
        ]
    })
    .boxed()
}

pub fn numbers() -> BoxedStrategy<Term> {
    let item = || Just(Term::Name("item")).boxed();
    let leaf = prop_oneof![
        whole_terms(),
        Just(Term::Name("float")),
        floats().prop_map(|float| Term::Literal(Number::Float(float))),
        joined(&["//", "%"], whole_terms(), whole_terms()),
        reduced(
            &["min", "max", "sum", "mean", "argmax"],
            joined(&["+", "-"], item(), whole_terms())
        ),
        reduced(&["norm", "argmax"], applied(&["-", "abs", "sqrt"], item())),
        reduced(
            &["max", "sum"],
            chosen(joined(COMPARISONS, item(), whole_terms()), item(), whole_terms())
        ),
        chosen(simple_tests(), whole_terms(), whole_terms()),
        chosen(
            simple_tests(),
            Just(Term::Name("float")).boxed(),
            floats().prop_map(|float| Term::Literal(Number::Float(float))).boxed()
        ),
        texts().prop_map(Term::Len),
    ];
    leaf.prop_recursive(2, 6, 2, |inner| {
        prop_oneof![
            joined(&["+", "-", "*", "/"], inner.clone(), inner.clone()),
            applied(&["-", "abs", "floor", "round", "sqrt", "log"], inner),
        ]
    })
    .boxed()
}

pub fn conditions() -> BoxedStrategy<Term> {
    let list = vec(option::weighted(0.8, integers()), 0..4);
    let leaf = prop_oneof![
        joined(COMPARISONS, numbers(), numbers()),
        applied(&["isnull"], numbers()),
        (numbers(), list).prop_map(|(operand, list)| Term::Among(operand.into(), list)),
        (
            select(vec!["contains", "startswith", "endswith", "matches", "<", "=="]),
            texts(),
            words()
        )
            .prop_map(|(function, text, part)| Term::Word(function, text, part)),
        reduced(
            &["any", "all"],
            joined(COMPARISONS, Just(Term::Name("item")).boxed(), whole_terms())
        ),
    ];
    leaf.prop_recursive(2, 4, 2, |inner| {
        prop_oneof![joined(&["and", "or"], inner.clone(), inner.clone()), applied(&["not"], inner)]
    })
    .boxed()
}
