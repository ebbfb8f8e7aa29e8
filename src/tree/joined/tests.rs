use std::rc::Rc;

use proptest::prelude::*;

use super::{Shards, unify};
use crate::array::{DType, Dense, Runs, TimeUnit, Values};
use crate::testing::seeded;
use crate::tree::{Array, Form};
use crate::{Code, Result};

fn joined(pieces: Vec<Option<Dense>>, lens: &[u64]) -> Option<Array> {
    let pieces: Vec<Option<Array>> = pieces.into_iter().map(|own| own.map(Array::from)).collect();
    let mut forms = pieces.iter().flatten().map(|piece| piece.form().inside(1));
    let first = forms.next()?;
    let form = forms.try_fold(first, |all, one| unify(&all, Some(&one), |own, _| own.clone()))?;
    let names = (0..lens.len()).map(|shard| format!("{shard}.npy")).collect();
    Some(Rc::new(Shards::new(names, lens.iter().copied()).unwrap()).column(&form, pieces))
}

fn floats(values: Result<Values>) -> Vec<Option<f64>> {
    let floats = values.unwrap().into_dense().unwrap().to_f64s().unwrap();
    floats.into_iter().map(|float| Some(float).filter(|float| !float.is_nan())).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_rows_of_shards_are_those_of_their_values_end_to_end(
        shards in prop::collection::vec((prop::collection::vec(-99i32..99, 0..6), 0..3u8), 1..8),
        picks in prop::collection::vec(any::<prop::sample::Index>(), 0..20),
    ) {
        let (mut pieces, mut expected) = (Vec::new(), Vec::new());
        for (numbers, kind) in &shards {
            let halves: Vec<f32> = numbers.iter().map(|&number| number as f32 / 2.0).collect();
            pieces.push(match kind {
                0 => Some(Dense::from_numbers(numbers)),
                1 => Some(Dense::from_numbers(&halves)),
                _ => None,
            });
            let scale = [Some(1.0), Some(0.5), None][*kind as usize];
            expected.extend(numbers.iter().map(|&number| scale.map(|by| f64::from(number) * by)));
        }
        let lens: Vec<u64> = shards.iter().map(|(numbers, _)| numbers.len() as u64).collect();
        prop_assume!(!expected.is_empty() && pieces.iter().any(Option::is_some));

        let rows: Vec<usize> = picks.iter().map(|pick| pick.index(expected.len())).collect();
        let runs: Runs = rows.iter().map(|&row| row as u64).collect();
        let read = floats(joined(pieces, &lens).unwrap().read(&runs));
        prop_assert_eq!(read, rows.iter().map(|&row| expected[row]).collect::<Vec<_>>());
    }
}

#[test]
fn an_integer_that_a_float_would_round_is_an_error_that_names_its_shard() {
    let pieces = [Dense::from_numbers(&[0.5]), Dense::from_numbers(&[7, (1i64 << 53) + 1])];
    let column = joined(pieces.map(Some).into(), &[1, 2]).unwrap();
    assert_eq!(floats(column.read(&(0..2).into())), [Some(0.5), Some(7.0)]);
    let error = column.read_all().unwrap_err();
    assert_eq!(error.code(), Code::Unsupported);
    assert!(error.message().contains("1.npy") && error.message().contains("9007199254740993"));
}

#[test]
fn times_take_the_finer_unit() {
    let times = |unit, count: i64| {
        Dense::from_bytes(DType::Datetime(unit), vec![1], count.to_le_bytes().into()).ok()
    };
    let column = joined(vec![times(TimeUnit::Second, 2), times(TimeUnit::Milli, 5)], &[1, 1]);
    let read = column.unwrap().read_all().unwrap().into_dense().unwrap();
    assert_eq!(read.dtype(), DType::Datetime(TimeUnit::Milli));
    assert_eq!(read.to_i64s().unwrap(), [2000, 5]);
}

#[test]
fn unlike_types_and_shapes_have_no_common_form() {
    let int = Form::dense(DType::Int64, vec![]);
    let others = [(DType::Str, vec![]), (DType::Bool, vec![]), (DType::Int64, vec![3])];
    for (dtype, shape) in others {
        assert_eq!(unify(&int, Some(&Form::dense(dtype, shape)), |own, _| own.clone()), None);
    }
}
