use super::*;
use crate::source::task::{StepEnd, Task};

const REVERSE: Chore = Chore {
    name: "reverse",
    run: |_, input| {
        ensure!(!input.is_empty(), Corrupt, "There is nothing.");
        Ok(input.iter().rev().copied().collect())
    },
};

/// What a line gives, if the host treats its batches in this way.
fn results(attend: impl Fn(&mut queue::Queue)) -> Vec<Result<Vec<u8>>> {
    with_queue(|queue| queue.has_workers = true);
    let mut task = Task::new(Box::pin(async {
        let mut line = Line::default();
        for input in [vec![1, 2], vec![], vec![7; 2 << 20], vec![3, 4]] {
            line.push(Order { chore: &REVERSE, settings: Vec::new() }, input);
        }
        line.settle().await?;
        Ok(std::iter::from_fn(|| line.ready()).collect())
    }));
    loop {
        match task.step() {
            StepEnd::Done(results) => return results.unwrap(),
            StepEnd::Continue { .. } => with_queue(&attend),
        }
    }
}

#[test]
fn a_line_gives_the_same_whoever_does_its_errands() {
    let here = results(|queue| assert!(queue.help()));
    assert_eq!([&here[0], &here[3]], [&Ok(vec![2, 1]), &Ok(vec![4, 3])]);
    assert_eq!(here[1].as_ref().unwrap_err().message(), "There is nothing.");

    let elsewhere = results(|queue| {
        let mut done = Vec::new();
        let batch = queue.send(&mut |errands| {
            done = errands.iter().map(|(order, input)| order.run(input).ok()).collect()
        });
        queue.deliver(batch.unwrap(), &mut done.into_iter());
    });
    let lost = results(|queue| {
        let batch = queue.send(&mut |_| ());
        queue.deliver(batch.unwrap(), &mut std::iter::empty());
    });
    assert!(here == elsewhere && here == lost);
    assert_eq!(room(), OUTSTANDING_BYTES);
}
