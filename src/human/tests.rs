use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::array::Dense;
use crate::testing::{counting, indexed, pick, seeded};

fn array(dense: Dense) -> Object {
    Object::Array(dense.into())
}

/// A record whose frames hold people with these ids. It has one more field, which is never cut.
fn record(frames: &[Vec<i32>]) -> Result<HumanData> {
    let (ids, mut bounds) = (frames.concat(), Vec::new());
    for frame in frames {
        let start = bounds.last().copied().unwrap_or(0);
        bounds.extend([start, start + frame.len() as i64]);
    }
    let tracks = Object::List(ids.iter().map(|&id| Object::Int(id.into())).collect());
    let mut record = HumanData::new(Kind::Multi, false);
    record.assign(
        "frame_range",
        array(Dense::from_numbers(&bounds).reshape(vec![frames.len(), 2])?),
    )?;
    record.assign("focal_length", array(Dense::from_numbers(&ids)))?;
    record.assign("meta", Object::Dict(vec![("track".into(), tracks)]))?;
    record.assign("misc", Object::Dict(vec![("size".into(), array(counting(&[2])))]))?;
    Ok(record)
}

#[test]
fn a_refused_value_changes_nothing() {
    let mut people = record(&[vec![1, 2]]).unwrap();
    let error = people.assign("bbox_xywh", array(counting(&[3, 5]))).unwrap_err();
    assert_eq!(error.message(), "\"bbox_xywh\" has 3 instances, but the record has 2.");
    assert_eq!(people, record(&[vec![1, 2]]).unwrap());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn select_gives_the_chosen_frames_people((frames, index) in indexed(vec(any::<i32>(), 0..4))) {
        prop_assert_eq!(record(&frames)?.select(&index)?, record(&pick(&frames, &index))?);
    }

    #[test]
    fn a_record_survives_its_entries(frames in vec(vec(any::<i32>(), 0..4), 0..6)) {
        let people = record(&frames)?;
        prop_assert_eq!(HumanData::from_entries(people.to_entries()?, None)?, people);
    }

    #[test]
    fn decompressing_zeroes_only_the_masked_joints(instances in 0..4usize, mask in vec(0..2u8, 0..6)) {
        let points = counting(&[instances, mask.len(), 3]);
        let mut people = HumanData::new(Kind::Single, true);
        people.assign("keypoints2d", array(points.clone()))?;
        people.assign("keypoints2d_mask", array(Dense::from_numbers(&mask)))?;

        let kept: Vec<i64> = (0..points.count()).map(|at| at as i64 * i64::from(mask[at / 3 % mask.len()])).collect();
        let expected = array(Dense::from_numbers(&kept).reshape(points.shape().to_vec())?);
        let compressed = people.compress()?;
        prop_assert_eq!(&compressed.get("keypoints2d")?, &expected);
        prop_assert_eq!(&compressed.decompress()?.get("keypoints2d")?, &expected);
        prop_assert_eq!(compressed.decompress()?.compress()?, compressed);
    }
}
