use std::cell::Cell;

use proptest::prelude::*;

use super::*;
use crate::array::{Dense, Offsets, Sparse};
use crate::budget::{Budget, Share};
use crate::source::task::block_on;
use crate::testing::{index, seeded};
use crate::tree::Form;

/// The values as if they were in a file, and a count of the rows that are read from there.
fn stored(values: impl Into<Values>) -> (Array, Rc<Cell<u64>>) {
    let (values, read) = (values.into(), Rc::new(Cell::new(0)));
    let (form, counter) = (Form::of(&values), read.clone());
    let reader = move |rows: &Runs| {
        counter.update(|count| count + rows.count());
        values.take(rows)
    };
    (Array::new(form, reader), read)
}

fn ask(array: &Array) -> Values {
    block_on(array.clone().retaining().load()).unwrap()
}

fn numbers(len: i64) -> Dense {
    Dense::from_numbers(&(0..len).collect::<Vec<_>>())
}

#[test]
fn a_second_question_reads_nothing_until_a_job_needs_the_memory() {
    let _call = Budget::of(64_000).enter();
    let (array, read) = stored(numbers(1000));
    assert_eq!([ask(&array), ask(&array)], [numbers(1000).into(), numbers(1000).into()]);
    assert_eq!(read.get(), 1000);
    drop([Share::Work, Share::Output].map(|share| share.lease(u64::MAX)));
    assert_eq!((ask(&array), read.get()), (numbers(1000).into(), 2000));
}

#[test]
fn neither_a_plain_read_nor_a_column_that_cannot_fit_is_kept() {
    let _call = Budget::of(64_000).enter();
    let ((short, short_read), (long, long_read)) = (stored(numbers(1000)), stored(numbers(5000)));
    block_on(short.load()).unwrap();
    _ = [&short, &long, &long, &short].map(ask);
    assert_eq!([short_read.get(), long_read.get()], [2000, 10_000]);
}

#[test]
fn columns_that_do_not_fit_together_keep_what_they_can() {
    let _call = Budget::of(64_000).enter();
    let [(left, left_read), (right, right_read)] = [0, 1].map(|_| stored(numbers(2200)));
    for _ in 0..2 {
        let fields = [&left, &right].map(|own| (String::new(), own.clone().retaining()));
        block_on(Array::record(2200, fields.into()).load()).unwrap();
    }
    let again = left_read.get() + right_read.get() - 4400;
    assert!((1..2200).contains(&again), "{again} rows were read again");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn rows_are_the_same_however_many_are_kept(
        texts in prop::collection::vec(prop::option::of(".{0,9}"), 60),
        scanned in 0..60u64,
        chosen in index(60),
    ) {
        let _call = Budget::of(20_000).enter();
        let valid = texts.iter().map(|text| text.is_some().into()).collect();
        let texts: Vec<String> = texts.into_iter().map(Option::unwrap_or_default).collect();
        let values = Values::from(Dense::from_text(&texts).with_valid(Some(valid))?);
        let (array, _) = stored(values.clone());
        ask(&array.take(&(0..scanned).into()));
        prop_assert_eq!(ask(&array.take(&chosen.resolve(60)?)), values.select(&chosen)?);
    }

    /// Rows have their columns in any order and more than once.
    #[test]
    fn any_column_of_a_sparse_matrix_follows_from_the_first(
        rows in prop::collection::vec(prop::collection::vec((0..6u32, 0..5usize), 0..5), 2..40),
        far in prop::sample::select(vec![1, 20_000]),
        column in 0..6u64,
    ) {
        let _call = Budget::of(40_000).enter();
        let entries = || rows.iter().flatten();
        let data: Vec<f32> = entries().map(|entry| [1.0, 255.0, 2.0, -0.0, 0.5][entry.1]).collect();
        let offsets = Offsets::from_sizes(rows.iter().map(|row| row.len() as u64));
        let indices = entries().map(|entry| entry.0 * far).collect();
        let matrix = Sparse::new(offsets, indices, Dense::from_numbers(&data), 6 * far as usize)?;
        let (array, read) = stored(matrix.clone());
        block_on(array.pick(1, 0)?.load())?;
        let wanted = Runs::from_iter([column * u64::from(far), 1]);
        let found = block_on(array.take_axis(1, &wanted.clone().into())?.load())?;
        prop_assert_eq!(found, matrix.take_columns(&wanted)?.into());
        prop_assert_eq!(read.get(), rows.len() as u64);
    }
}
