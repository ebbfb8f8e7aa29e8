//! What the tests share: a fixed seed, any index beside its naive meaning, and a host.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::Result;
use crate::array::{Dense, Index, Slice};
use crate::source::SourceRange;
use crate::source::task::{StepEnd, Task};

/// The same cases on every run.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Any valid index on an axis of `len`.
pub fn index(len: usize) -> BoxedStrategy<Index> {
    let signed = len as i64;
    let bound = || proptest::option::of(-signed - 3..signed + 3);
    let step = proptest::option::of((-4..4i64).prop_filter("zero", |step| *step != 0));
    let slice = (bound(), bound(), step)
        .prop_map(|(start, stop, step)| Index::Slice(Slice { start, stop, step }));
    let mask = proptest::collection::vec(any::<bool>(), len).prop_map(Index::Mask);
    if len == 0 {
        return prop_oneof![slice, mask, Just(Index::List(vec![]))].boxed();
    }
    let list = proptest::collection::vec(-signed..signed, 0..2 * len).prop_map(Index::List);
    prop_oneof![slice, mask, list, (-signed..signed).prop_map(Index::At)].boxed()
}

/// Up to eight rows, and an index on them.
pub fn indexed<S: Strategy>(row: S) -> impl Strategy<Value = (Vec<S::Value>, Index)>
where
    S::Value: Clone,
{
    proptest::collection::vec(row, 0..8)
        .prop_flat_map(|rows| (Just(rows.clone()), index(rows.len())))
}

/// The rows at a valid index, found the slow and obvious way.
pub fn pick<T: Clone>(rows: &[T], index: &Index) -> Vec<T> {
    let len = rows.len() as i64;
    let from_start = |position: i64| if position < 0 { position + len } else { position };
    let positions: Vec<i64> = match index {
        Index::At(position) => vec![from_start(*position)],
        Index::List(positions) => positions.iter().copied().map(from_start).collect(),
        Index::Mask(mask) => (0..len).filter(|&at| mask[at as usize]).collect(),
        Index::Slice(Slice { start, stop, step }) => {
            let (start, stop, step) =
                (start.map(from_start), stop.map(from_start), step.unwrap_or(1));
            let within: Vec<i64> = match step > 0 {
                true => (0..len)
                    .filter(|&at| at >= start.unwrap_or(0) && at < stop.unwrap_or(len))
                    .collect(),
                false => (0..len)
                    .rev()
                    .filter(|&at| at <= start.unwrap_or(len) && at > stop.unwrap_or(-1))
                    .collect(),
            };
            within.into_iter().step_by(step.unsigned_abs() as usize).collect()
        }
    };
    positions.into_iter().map(|at| rows[at as usize].clone()).collect()
}

/// An int64 array of `0, 1, 2, ...`.
pub fn counting(shape: &[usize]) -> Dense {
    let count = shape.iter().product::<usize>() as i64;
    Dense::from_numbers(&(0..count).collect::<Vec<_>>()).reshape(shape.to_vec()).unwrap()
}

/// Runs `work` as the host of `files` would, and gives its result and each round of requests.
pub fn host<T>(
    files: &[&[u8]],
    work: impl Future<Output = Result<T>>,
) -> (Result<T>, Vec<Vec<SourceRange>>) {
    let (mut task, mut rounds) = (Task::new(Box::pin(work)), Vec::new());
    loop {
        let missing = match task.step() {
            StepEnd::Done(result) => return (result, rounds),
            StepEnd::Continue { needs, .. } => needs.ranges,
        };
        for SourceRange { source, range } in &missing {
            let bytes = &files[*source as usize][range.start as usize..range.end as usize];
            task.supply(*source, range.start, bytes.to_vec());
        }
        rounds.extend((!missing.is_empty()).then_some(missing));
    }
}
