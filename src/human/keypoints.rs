//! Keypoints, their masks, and leaving out the joints that no instance has.

use super::rules::{self, is_keypoints, mask_key};
use super::{Header, HumanData, map_values};
use crate::array::{Dense, Object, Runs, Values, unknown_name};
use crate::{Result, limits};

impl HumanData {
    /// A key's value. Compressed keypoints come with all their joints.
    pub fn get(&self, key: &str) -> Result<Object> {
        let value = self.require(key)?;
        match keypoints(key, value) {
            Some(stored) if self.header.compressed => self.padded(key, stored),
            _ => Ok(value.clone()),
        }
    }

    /// Keeps only the joints whose mask is 1, in every keypoint array.
    pub fn compress(&self) -> Result<HumanData> {
        ensure!(!self.header.compressed, Argument, "The keypoints are already compressed.");
        self.convert(HumanData::packed)
    }

    /// Puts zeros back for the joints that [`compress`](HumanData::compress) left out.
    pub fn decompress(&self) -> Result<HumanData> {
        ensure!(self.header.compressed, Argument, "The keypoints are not compressed.");
        self.convert(HumanData::padded)
    }

    /// Gives keypoints a mask of the joints whose confidence is above 0 in any instance.
    ///
    /// Without `keys`, every keypoint array gets one.
    pub fn mask_from_confidence(&self, keys: Option<&[String]>) -> Result<HumanData> {
        ensure!(!self.header.compressed, Argument, "Decompress the keypoints before masking them.");
        let all = self.fields.iter().filter(|(key, value)| keypoints(key, value).is_some());
        let all: Vec<String> = all.map(|(key, _)| key.clone()).collect();
        let mut masked = self.clone();
        for key in keys.unwrap_or(&all) {
            let points = keypoints(key, self.require(key)?);
            let Some((points, &[_, joints, width @ (1..)])) = points.map(|all| (all, all.shape()))
            else {
                bail!(Argument, "\"{key}\" is not an array of shape [instances, joints, values].");
            };
            let confidences = points.take_axis(2, &(width as u64 - 1..width as u64).into())?;
            let mut mask = vec![0; limits::allocation(joints as u64, 1)?];
            for (at, confidence) in confidences.to_f64s()?.into_iter().enumerate() {
                mask[at % joints] |= u8::from(confidence > 0.0);
            }
            masked.put(&mask_key(key), Object::Array(Dense::from_numbers(&mask).into()));
        }
        Ok(masked)
    }

    /// A value as a compressed record stores it.
    pub(super) fn compress_assigned(&self, key: &str, value: Object) -> Result<Object> {
        ensure!(
            !rules::is_mask(key) || self.field(key).is_none_or(|mask| *mask == value),
            Argument,
            "Decompress the keypoints before changing \"{key}\"."
        );
        match keypoints(key, &value) {
            Some(points) => self.packed(key, points),
            None => Ok(value),
        }
    }

    /// Fails unless every keypoint array fits its mask.
    pub(super) fn check_masks(&self) -> Result<()> {
        for (key, value) in &self.fields {
            if let Some(points) = keypoints(key, value) {
                self.kept_joints(key, points, self.header.compressed)?;
            }
        }
        Ok(())
    }

    fn require(&self, key: &str) -> Result<&Object> {
        let mut keys = self.fields.iter().map(|(key, _)| key.clone());
        self.field(key).ok_or_else(|| unknown_name("key", key, &mut keys))
    }

    fn convert(&self, change: fn(&HumanData, &str, &Dense) -> Result<Object>) -> Result<HumanData> {
        let fields = map_values(&self.fields, &|key, value| {
            keypoints(key, value)
                .map_or_else(|| Ok(value.clone()), |points| change(self, key, points))
        })?;
        let header = Header { compressed: !self.header.compressed, ..self.header };
        Ok(HumanData { header, ranges: self.ranges.clone(), fields })
    }

    fn kept_joints(&self, key: &str, points: &Dense, compressed: bool) -> Result<Vec<bool>> {
        let mask = self.field(&mask_key(key)).ok_or_else(|| rules::missing_mask(key))?;
        rules::kept_joints(
            key,
            points.shape(),
            &Values::from_object(mask)?.into_dense()?,
            compressed,
        )
    }

    fn packed(&self, key: &str, points: &Dense) -> Result<Object> {
        let joints = (0u64..).zip(self.kept_joints(key, points, false)?);
        let kept: Runs = joints.filter_map(|(joint, kept)| kept.then_some(joint)).collect();
        Ok(Object::Array(points.take_axis(1, &kept)?.into()))
    }

    fn padded(&self, key: &str, points: &Dense) -> Result<Object> {
        let kept = self.kept_joints(key, points, true)?;
        // One joint of zeros goes in front, to be taken for each that was left out.
        let mut zero_shape = points.shape().to_vec();
        zero_shape[1] = 1;
        let with_zero =
            Dense::concatenate(&[&Dense::zeros(points.dtype(), zero_shape)?, points], 1)?;
        let mut rank = 0;
        let source = |kept: bool| {
            rank += u64::from(kept);
            if kept { rank } else { 0 }
        };
        Ok(Object::Array(with_zero.take_axis(1, &kept.into_iter().map(source).collect())?.into()))
    }
}

fn keypoints<'a>(key: &str, value: &'a Object) -> Option<&'a Dense> {
    match value {
        Object::Array(Values::Dense(points)) if is_keypoints(key) => Some(points),
        _ => None,
    }
}
