//! Seeded expressions, against an evaluator that takes one row and one value at a time.

use std::cmp::Ordering;
use std::fmt;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::array::{DType, Dense, Number, Object, Offsets, Ragged, Sparse, Values};
use crate::source::task::block_on;
use crate::table::Table;
use crate::table::expression::Formula;
use crate::testing::seeded;

/// Absent where it is missing. Conditions are the integers 0 and 1.
type Value = Option<Number>;

const WIDTH: usize = 3;

#[derive(Clone, Debug)]
struct Row {
    int: Option<i64>,
    unsigned: u64,
    float: f64,
    word: Option<&'static str>,
    list: Option<Vec<Option<i64>>>,
    sparse: Vec<i64>,
}

#[derive(Clone, Debug)]
enum Term {
    Name(&'static str),
    Literal(Number),
    Word(&'static str, &'static str),
    Operator(&'static str, Box<Term>, Box<Term>),
    Function(&'static str, Box<Term>),
    Among(Box<Term>, Vec<Option<i64>>),
    /// A reduction, a column with items, and a term in which `item` stands for each of them.
    Reduce(&'static str, &'static str, Box<Term>),
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Term::Name(name) => write!(out, "{name}"),
            Term::Literal(Number::Int(int)) => write!(out, "({int})"),
            Term::Literal(Number::Float(float)) => write!(out, "({float:?})"),
            Term::Word("<", part) => write!(out, "(word < '{part}')"),
            Term::Word(function, part) => write!(out, "{function}(word, '{part}')"),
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

fn int(int: impl Into<i128>) -> Value {
    Some(Number::Int(int.into()))
}

fn float(float: f64) -> Value {
    (!float.is_nan()).then_some(Number::Float(float))
}

fn holds(value: Value) -> bool {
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

fn slowly(term: &Term, row: &Row, item: Value) -> Value {
    let of = |term: &Term| slowly(term, row, item);
    match term {
        Term::Name("int") => int(row.int?),
        Term::Name("unsigned") => int(row.unsigned),
        Term::Name("float") => float(row.float),
        Term::Name("len(word)") => int(row.word?.chars().count() as u64),
        Term::Name("len(list)") => int(row.list.as_ref()?.len() as u64),
        Term::Name(_) => item,
        Term::Literal(number) => Some(*number),
        Term::Word(function, part) => int(row.word.is_some_and(|word| match *function {
            "contains" => word.contains(part),
            "startswith" => word.starts_with(part),
            "endswith" => word.ends_with(part),
            _ => word < *part,
        })),
        Term::Operator(operator, left, right) => operate(operator, of(left), of(right)),
        Term::Function("isnull", operand) => int(of(operand).is_none()),
        Term::Function("not", operand) => of(operand).and_then(|value| int(!holds(Some(value)))),
        Term::Function("abs", operand) if of(operand)?.to_f64() >= 0.0 => of(operand),
        Term::Function(_, operand) => operate("-", int(0), of(operand)),
        Term::Among(operand, list) => {
            int(list.iter().any(|listed| listed.and_then(int) == of(operand)))
        }
        Term::Reduce(reduction, column, each) => {
            let items = match *column {
                "list" => row.list.clone()?,
                _ => row.sparse.iter().copied().map(Some).collect(),
            };
            let values = items.into_iter().filter_map(|item| slowly(each, row, item.and_then(int)));
            reduce(reduction, values.collect())
        }
    }
}

fn reduce(reduction: &str, values: Vec<Number>) -> Value {
    let sum =
        values.iter().try_fold(Number::Int(0), |sum, &value| operate("+", Some(sum), Some(value)));
    let order = |left: &&Number, right: &&Number| left.partial_cmp(right).unwrap();
    match reduction {
        "min" => values.iter().min_by(order).copied(),
        "max" => values.iter().max_by(order).copied(),
        "any" => int(values.iter().any(|&value| holds(Some(value)))),
        "all" => int(values.iter().all(|&value| holds(Some(value)))),
        "sum" => sum,
        _ => operate("/", sum, int(values.len() as u64)),
    }
}

fn integers() -> impl Strategy<Value = i64> {
    prop_oneof![8 => -4..5i64, 1 => select(vec![i64::MIN, i64::MAX, (1 << 53) + 1])]
}

fn floats() -> impl Strategy<Value = f64> {
    select(vec![-2.5, 0.0, 1.0, 3.0, 0.1, (1u64 << 53) as f64, 1e300])
}

fn words() -> impl Strategy<Value = &'static str> {
    select(vec!["", "a", "ab", "bab", "é"])
}

fn rows() -> impl Strategy<Value = Vec<Row>> {
    let maybe_int = || option::weighted(0.8, integers());
    let row = (
        (maybe_int(), select(vec![0, 2, 3, u64::MAX])),
        prop_oneof![5 => floats(), 1 => Just(f64::NAN)],
        option::weighted(0.8, words()),
        option::weighted(0.8, vec(maybe_int(), 0..4)),
        vec(select(vec![0, 0, -1, 2]), WIDTH),
    );
    let named = |((int, unsigned), float, word, list, sparse)| Row {
        int,
        unsigned,
        float,
        word,
        list,
        sparse,
    };
    vec(row.prop_map(named), 0..6)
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
    let name = select(vec!["int", "unsigned", "len(word)", "len(list)"]).prop_map(Term::Name);
    prop_oneof![name, integers().prop_map(|int| Term::Literal(Number::Int(int.into())))].boxed()
}

fn numbers() -> BoxedStrategy<Term> {
    let item = || Just(Term::Name("item")).boxed();
    let leaf = prop_oneof![
        whole_terms(),
        Just(Term::Name("float")),
        floats().prop_map(|float| Term::Literal(Number::Float(float))),
        joined(&["//", "%"], whole_terms(), whole_terms()),
        reduced(&["min", "max", "sum", "mean"], joined(&["+", "-"], item(), whole_terms())),
    ];
    leaf.prop_recursive(2, 6, 2, |inner| {
        prop_oneof![
            joined(&["+", "-", "*", "/"], inner.clone(), inner.clone()),
            applied(&["-", "abs"], inner),
        ]
    })
    .boxed()
}

fn conditions() -> BoxedStrategy<Term> {
    const COMPARISONS: &[&str] = &["==", "!=", "<", ">="];
    let list = vec(option::weighted(0.8, integers()), 0..4);
    let leaf = prop_oneof![
        joined(COMPARISONS, numbers(), numbers()),
        applied(&["isnull"], numbers()),
        (numbers(), list).prop_map(|(operand, list)| Term::Among(operand.into(), list)),
        (select(vec!["contains", "startswith", "endswith", "<"]), words())
            .prop_map(|(function, part)| Term::Word(function, part)),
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

fn mask<T>(cells: &[Option<T>]) -> Option<Vec<u8>> {
    Some(cells.iter().map(|cell| cell.is_some().into()).collect())
}

fn nullable(ints: Vec<Option<i64>>) -> Values {
    let filled: Vec<i64> = ints.iter().map(|int| int.unwrap_or(7)).collect();
    Dense::from_numbers(&filled).with_valid(mask(&ints)).unwrap().into()
}

fn table(rows: &[Row]) -> Table {
    fn column<T>(rows: &[Row], cell: impl Fn(&Row) -> T) -> Vec<T> {
        rows.iter().map(cell).collect()
    }
    let words = Dense::from_text(&column(rows, |row| row.word.unwrap_or("a")));
    let lists = column(rows, |row| row.list.clone().unwrap_or_default());
    let offsets = Offsets::from_sizes(lists.iter().map(|list| list.len() as u64));
    let ragged = Ragged::new(offsets, nullable(lists.concat())).unwrap();
    let matrix = Dense::from_numbers(&column(rows, |row| row.sparse.clone()).concat());
    let matrix = matrix.reshape(vec![rows.len(), WIDTH]).unwrap();
    let columns: [(&str, Values); 6] = [
        ("int", nullable(column(rows, |row| row.int))),
        ("unsigned", Dense::from_numbers(&column(rows, |row| row.unsigned)).into()),
        ("float", Dense::from_numbers(&column(rows, |row| row.float)).into()),
        ("word", words.with_valid(mask(&column(rows, |row| row.word))).unwrap().into()),
        ("list", ragged.with_valid(mask(&column(rows, |row| row.list.clone()))).unwrap().into()),
        ("sparse", Sparse::from_dense(&matrix).unwrap().into()),
    ];
    Table::new(rows.len() as u64, columns.map(|(name, values)| (name.into(), values.into())).into())
}

fn computed(table: &Table, text: &str) -> crate::Result<Dense> {
    block_on(block_on(Formula::new(table, text))?.into_array()?.load_dense())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 800, ..seeded() })]

    #[test]
    fn a_filter_keeps_the_rows_that_hold(rows in rows(), condition in conditions()) {
        let kept = block_on(table(&rows).filter(&condition.to_string())).unwrap();
        let expected = (0..).zip(&rows).filter(|(_, row)| holds(slowly(&condition, row, None)));
        let expected: Vec<u64> = expected.map(|(position, _)| position).collect();
        prop_assert_eq!(kept.rows().to_vec().unwrap(), expected, "{}", condition);
    }

    #[test]
    fn a_formula_gives_each_row_its_value(rows in rows(), term in numbers()) {
        let expected: Vec<Value> = rows.iter().map(|row| slowly(&term, row, None)).collect();
        match computed(&table(&rows), &term.to_string()) {
            Ok(dense) => {
                let is_float = dense.dtype().is_float();
                let held = |value: Value| if is_float { float(value?.to_f64()) } else { value };
                let found = dense.numbers().zip(dense.present());
                let found: Vec<Value> = found.map(|(number, flag)| (flag == 1).then_some(number)).collect();
                let expected: Vec<Value> = expected.into_iter().map(held).collect();
                prop_assert_eq!(found, expected, "{}", term);
            }
            Err(error) => {
                let fits = |number: &Number| matches!(*number, Number::Int(int) if i64::try_from(int).is_ok());
                prop_assert!(!expected.iter().flatten().all(fits), "{term}: {error}");
            }
        }
    }
}

#[test]
fn a_formula_has_the_dtype_that_numpy_would_give() {
    let narrow = Dense::from_numbers(&[0.1f32, 2.0]);
    let times = Dense::from_numbers(&[3i64, 5]).cast("datetime64[s]".parse().unwrap()).unwrap();
    let columns = [("x", narrow), ("n", Dense::from_numbers(&[1u8, 200])), ("at", times)];
    let table = Table::new(2, columns.map(|(name, dense)| (name.into(), dense.into())).into());
    let (float, int) = (Object::Float, Object::Int);
    let cases = [
        ("x * 3", DType::Float32, [float((0.1f32 * 3.0).into()), float(6.0)]),
        ("n + n", DType::Int64, [int(2), int(400)]),
        ("n / 4", DType::Float64, [float(0.25), float(50.0)]),
        ("x == 0.1", DType::Bool, [true, false].map(Object::Bool)),
        ("'é'", DType::Str, ["é", "é"].map(|text| Object::Text(text.into()))),
        ("2 ** -1", DType::Float64, [float(0.5), float(0.5)]),
    ];
    for (text, dtype, values) in cases {
        let dense = computed(&table, text).unwrap();
        assert_eq!((dense.dtype(), [0, 1].map(|at| dense.element(at))), (dtype, values), "{text}");
    }
    assert_eq!(computed(&table, "at").unwrap().to_i64s().unwrap(), [3, 5]);
}
