use super::task::{Step, Task, step};
use super::*;
use crate::Code;

fn ramp(len: usize) -> Vec<u8> {
    (0..len).map(|position| (position % 251) as u8).collect()
}

/// Runs `work` as a host would for a URL, and gives its result and each round of requests.
fn serve<T>(
    file: &[u8],
    gap: u64,
    work: impl Fn(&Source) -> Result<T>,
) -> (T, Vec<Vec<Range<u64>>>) {
    supply(file, Source::new(Deferred { size: file.len() as u64, gap }), work)
}

fn supply<T>(
    file: &[u8],
    source: Source,
    work: impl Fn(&Source) -> Result<T>,
) -> (T, Vec<Vec<Range<u64>>>) {
    let mut task = Task::new(Box::pin(step(|| work(&source))));
    let mut rounds = Vec::new();
    loop {
        match task.step() {
            Step::Done(result) => return (result.unwrap(), rounds),
            Step::Continue { missing, .. } => {
                for range in &missing {
                    task.supply(
                        range.start,
                        file[range.start as usize..range.end as usize].to_vec(),
                    );
                }
                rounds.extend((!missing.is_empty()).then_some(missing));
            }
        }
    }
}

#[test]
fn near_ranges_share_a_request_and_far_ones_a_round() {
    let file = ramp(1000);
    let (bytes, rounds) = serve(&file, 10, |source| source.read_ranges(&[0..2, 5..7, 500..501]));
    assert_eq!(bytes, [0, 1, 5, 6, 249]);
    assert_eq!(rounds, [[0..7, 500..501]]);
}

#[test]
fn a_step_that_swallows_the_error_is_still_repeated() {
    let (bytes, _) = serve(&ramp(100), 10, |source| Ok(source.read(3, 2).unwrap_or_default()));
    assert_eq!(bytes, [3, 4]);
}

#[test]
fn small_reads_come_from_cached_blocks() {
    let file = ramp(100_000);
    let read = |source: &Source| Ok([source.read(32_767, 2)?, source.read(10, 1)?].concat());
    let (bytes, rounds) = serve(&file, 10, read);
    assert_eq!(bytes, [file[32_767], file[32_768], 10]);
    assert_eq!(rounds.concat(), [0..32_768, 32_768..65_536]);
}

#[test]
fn short_ranges_are_streamed_only_where_others_follow_closely() {
    let file = ramp(4_000_000);
    let ranges = [0..2, 500_000..500_002, 1_000_000..1_000_002, 3_000_000..3_000_002];
    let source = Source::new(Streamed(file.clone()));
    let (bytes, rounds) = supply(&file, source, |source| source.read_ranges(&ranges));
    assert_eq!(bytes, [0, 1, 8, 9, 16, 17, 48, 49]);
    assert_eq!(rounds, [&ranges[..3]]);
}

#[test]
fn a_step_is_streamed_only_as_many_ranges_as_it_may_hold() {
    let file = ramp(500_000);
    let ranges: Vec<_> = (0..5000).map(|at| at * 100..at * 100 + 1).collect();
    let source = Source::new(Streamed(file.clone()));
    let (bytes, rounds) = supply(&file, source, |source| source.read_ranges(&ranges));
    assert!(bytes.iter().eq(file.iter().step_by(100)));
    assert_eq!(rounds, [&ranges[..4096]]);
}

#[test]
fn a_step_is_streamed_only_as_many_bytes_as_it_may_hold() {
    const MIB: u64 = 1 << 20;
    let file = ramp(34 << 20);
    let ranges = [0..10, 2 * MIB..12 * MIB, 13 * MIB..23 * MIB, 24 * MIB..34 * MIB];
    let source = Source::new(Streamed(file.clone()));
    let (bytes, rounds) = supply(&file, source, |source| source.read_ranges(&ranges));
    let stored = ranges.clone().map(|range| &file[range.start as usize..range.end as usize]);
    assert!(bytes == stored.concat());
    assert_eq!(rounds, [&ranges[1..3]]);
}

#[test]
fn ranges_may_fall_and_overlap() {
    let source = Source::new(ramp(20)).slice(10, 10).unwrap();
    assert_eq!(source.read_ranges(&[4..6, 5..7, 0..0, 0..1]).unwrap(), [14, 15, 15, 16, 10]);
}

#[test]
fn reading_past_the_end_says_truncated() {
    let source = Source::new(ramp(20));
    assert_eq!(source.read(15, 6).unwrap_err().code(), Code::Truncated);
    assert_eq!(source.read(u64::MAX - 1, 6).unwrap_err().code(), Code::Truncated);
    assert_eq!(source.read_up_to(18, 6).unwrap(), [18, 19]);
}
