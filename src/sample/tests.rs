use super::*;

#[test]
fn a_seed_always_gives_the_same_rows() {
    let mut rows: Vec<u64> = (0..10).collect();
    Random::new(42).shuffle(&mut rows);
    assert_eq!(rows, [4, 3, 5, 8, 9, 7, 0, 2, 1, 6]);

    let sampler = LabelSampler::from_codes(&[0, 1, 0, -1, 1, 0, 0, 2, 1], 2, false).unwrap();
    assert_eq!(sampler.epoch(&mut Random::new(42)), [2, 6, 8, 4, 5, 0]);
}
