//! Seeded expressions, against the slow evaluator.

use proptest::prelude::*;

use super::slow::{Row, Value, float, holds, slowly, spelled};
use super::strategies::{WIDTH, WORDS, conditions, numbers, rows, texts};
use crate::array::{Categorical, DType, Dense, Number, Object, Offsets, Ragged, Sparse, Values};
use crate::source::task::block_on;
use crate::table::Table;
use crate::table::expression::Formula;
use crate::testing::seeded;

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
    let code = |row: &Row| {
        WORDS.iter().position(|&word| Some(word) == row.word).map_or(-1, |at| at as i32)
    };
    let kinds = Categorical::new(
        &Dense::from_numbers(&column(rows, code)),
        Dense::from_text(&WORDS).into(),
    );
    let columns: [(&str, Values); 7] = [
        ("kind", kinds.unwrap().into()),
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
    fn a_formula_gives_each_row_its_text(rows in rows(), text in texts()) {
        let dense = computed(&table(&rows), &text.to_string()).unwrap();
        let found: Vec<Object> = (0..rows.len()).map(|at| dense.element(at)).collect();
        let expected = rows.iter().map(|row| spelled(&text, row).map_or(Object::None, Object::Text));
        prop_assert_eq!(found, expected.collect::<Vec<_>>(), "{}", text);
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
