//! Several jobs in one task, so that a slow host fetches for all of them at once.

use std::mem::take;

use super::SourceRange;
use super::task::{self, Needs, Pending, Stage, StepEnd, Task, step};
use crate::Result;
use crate::budget::Budget;

/// As many as the host fetches at a time.
const WIDTH: usize = 6;
/// The units of progress in one job.
const UNITS: u64 = 1000;

struct Running<'a, T> {
    position: usize,
    task: Task<'a, T>,
    needs: Needs,
    units: u64,
}

/// The result of each job, in their order, or the first error. Reports progress.
///
/// A job goes on for as long as it lacks nothing, so on a fast source they run one after another.
/// The host is asked only once all that have started are waiting.
pub async fn side_by_side<'a, T>(
    jobs: &mut dyn ExactSizeIterator<Item = Pending<'a, T>>,
) -> Result<Vec<T>> {
    let (stage, budget, count) = (Stage::begin(), Budget::current(), jobs.len());
    let mut results: Vec<Option<T>> = (0..count).map(|_| None).collect();
    let (mut unstarted, mut running) = (jobs.enumerate(), Vec::new());
    let mut finished = 0;
    while finished < count {
        let start = |(position, job)| Running {
            position,
            task: Task::new(job),
            needs: Needs::default(),
            units: 0,
        };
        running.extend(unstarted.by_ref().take(WIDTH - running.len()).map(start));
        let Some(ready) = running.iter().position(|job| job.needs.is_empty()) else {
            fetch_for(&mut running).await?;
            continue;
        };
        // A job leaves the budget at the end of each step, and this comes back to it.
        let call = budget.enter();
        let end = running[ready].task.step();
        drop(call);
        match end {
            StepEnd::Done(result) => {
                results[running.remove(ready).position] = Some(result?);
                finished += 1;
            }
            StepEnd::Continue { needs, progress } => {
                let job = &mut running[ready];
                let units = progress.map_or(0, |own| own.done * UNITS / own.total.max(1));
                (job.needs, job.units) = (needs, job.units.max(units.min(UNITS)));
            }
        }
        let begun: u64 = running.iter().map(|job| job.units).sum();
        stage.report(finished as u64 * UNITS + begun, count as u64 * UNITS);
        step(|| Ok(())).await?;
    }
    Ok(results.into_iter().flatten().collect())
}

/// Asks the host for all that the jobs need, and hands each one its bytes.
async fn fetch_for<T>(running: &mut [Running<'_, T>]) -> Result<()> {
    step(|| {
        task::exchange(|exchange| running.iter_mut().for_each(|job| exchange.ask(&mut job.needs)));
        if task::is_interrupted() {
            return Ok(());
        }
        for Running { task, needs, .. } in running.iter_mut() {
            for SourceRange { source, range } in take(&mut needs.ranges) {
                task::lend(source, &range, &mut |bytes| {
                    task.supply(source, range.start, bytes.to_vec())
                });
            }
        }
        Ok(())
    })
    .await
}
