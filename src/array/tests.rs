use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use super::*;
use crate::Code;
use crate::testing::{counting, index, indexed, pick, seeded};

fn list<T>(items: Vec<T>, object: impl Fn(T) -> Object) -> Object {
    Object::List(items.into_iter().map(object).collect())
}

fn integers(row: Vec<i8>) -> Object {
    list(row, |int| Object::Int(int.into()))
}

/// Rows of every kind that loose data can spell, some of them missing.
fn any_rows() -> impl Strategy<Value = (Vec<Object>, Index)> {
    let or_missing = |row: BoxedStrategy<Object>| {
        indexed(option::of(row).prop_map(|row| row.unwrap_or(Object::None)))
    };
    let record = |(id, items): (i8, Vec<i8>)| {
        Object::Dict(vec![("id".into(), Object::Int(id.into())), ("items".into(), integers(items))])
    };
    prop_oneof![
        or_missing("[a-zé]{0,3}".prop_map(Object::Text).boxed()),
        or_missing(vec(any::<i8>(), 3).prop_map(integers).boxed()),
        or_missing(vec(vec(any::<i8>(), 0..3), 0..3).prop_map(|rows| list(rows, integers)).boxed()),
        or_missing((any::<i8>(), vec(any::<i8>(), 0..3)).prop_map(record).boxed()),
    ]
}

#[test]
fn an_index_that_does_not_fit_is_refused() {
    let zero_step = Index::Slice(Slice { step: Some(0), ..Slice::default() });
    let unfit = [
        Index::At(3),
        Index::At(-4),
        Index::At(i64::MIN),
        Index::List(vec![0, 3]),
        Index::Mask(vec![true; 2]),
        zero_step,
    ];
    for index in unfit {
        assert_eq!(index.resolve(3).unwrap_err().code(), Code::Index, "{index:?}");
    }
}

#[test]
fn a_slice_clamps_any_bound() {
    let rows = |start, stop, step| {
        Slice { start: Some(start), stop: Some(stop), step: Some(step) }
            .resolve(3)
            .unwrap()
            .to_vec()
            .unwrap()
    };
    assert_eq!(rows(i64::MIN, i64::MAX, 1), [0, 1, 2]);
    assert_eq!(rows(i64::MAX, i64::MIN, -1), [2, 1, 0]);
    assert_eq!(rows(0, 3, i64::MAX), [0]);
    assert_eq!(rows(2, -9, i64::MIN), [2]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn an_index_follows_pythons_rules((rows, index) in indexed(Just(()))) {
        let all: Vec<u64> = (0..rows.len() as u64).collect();
        let chosen = index.resolve(all.len() as u64)?;
        prop_assert_eq!(chosen.to_vec()?, pick(&all, &index));
        prop_assert_eq!(chosen.runs().positions().collect::<Vec<_>>(), pick(&all, &index));
    }

    #[test]
    fn a_selection_of_a_selection_is_both_in_turn(
        (outer, inner) in index(40).prop_flat_map(|outer| (Just(outer.clone()), index(pick(&[(); 40], &outer).len())))
    ) {
        let rows = outer.resolve(40)?;
        let both = rows.take(&inner.resolve(rows.count())?);
        prop_assert_eq!(both.to_vec()?, pick(&pick(&(0..40).collect::<Vec<_>>(), &outer), &inner));
    }

    #[test]
    fn ascending_runs_can_be_put_back_in_order(ranges in vec((0..40u64, 0..9u64), 0..12)) {
        let runs: Runs = ranges.into_iter().map(|(start, len)| start..start + len).collect();
        let (ascending, restore) = runs.ascending();
        let sorted: Vec<u64> = ascending.positions().collect();
        prop_assert_eq!(&sorted, &Vec::from_iter(BTreeSet::from_iter(runs.positions())));
        let restored = restore.map_or(sorted.clone(), |restore| restore.gather(&sorted, 1));
        prop_assert_eq!(restored, runs.positions().collect::<Vec<_>>());
    }

    #[test]
    fn take_gives_the_chosen_rows((rows, index) in any_rows()) {
        let values = Values::from_object(&Object::List(rows.clone()))?;
        prop_assert_eq!(values.select(&index)?.to_list()?, Object::List(pick(&rows, &index)));
    }

    #[test]
    fn sparse_and_categorical_rows_are_taken_as_dense_ones((rows, index) in indexed(vec(0..3i32, 4))) {
        let dense = Dense::from_numbers(&rows.concat()).reshape(vec![rows.len(), 4])?;
        let expected: Vec<i64> = pick(&rows, &index).concat().into_iter().map(i64::from).collect();
        let sparse = Values::from(Sparse::from_dense(&dense)?);
        let categorical = Values::from(Categorical::new(&dense, counting(&[3]).into())?);
        for values in [sparse, categorical] {
            prop_assert_eq!(&values.select(&index)?.into_dense()?.to_i64s()?, &expected);
        }
    }

    #[test]
    fn an_array_cut_on_any_axis_joins_again(shape in vec(0..4usize, 1..4), axis in 0..3usize, cut in 0..4u64) {
        let (whole, axis) = (counting(&shape), axis % shape.len());
        let len = shape[axis] as u64;
        let before = whole.take_axis(axis, &(0..cut.min(len)).into())?;
        let after = whole.take_axis(axis, &(cut.min(len)..len).into())?;
        prop_assert_eq!(Dense::concatenate(&[&before, &after], axis)?, whole);
    }
}
