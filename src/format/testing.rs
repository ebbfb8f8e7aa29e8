//! What the formats' tests share.

use crate::Result;
use crate::source::task::{Step, Task};
use crate::source::{Deferred, Source};

/// Runs `work` as a host would for a URL.
pub fn serve<T, F: Future<Output = Result<T>>>(
    file: &[u8],
    work: impl FnOnce(Source) -> F,
) -> Result<T> {
    let mut task =
        Task::new(Box::pin(work(Source::new(Deferred { size: file.len() as u64, gap: 8 }))));
    loop {
        match task.step() {
            Step::Done(result) => return result,
            Step::Continue { missing, .. } => missing.into_iter().for_each(|range| {
                task.supply(range.start, file[range.start as usize..range.end as usize].to_vec())
            }),
        }
    }
}
