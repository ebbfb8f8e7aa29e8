//! Records of people in frames, as in mmhuman3d's `HumanData` and AiOS's `MultiHumanData`.

pub(crate) mod header;
mod keypoints;
mod ranges;
pub(crate) mod rules;
mod stored;

pub use header::{Header, Kind, RangePlace};
pub use ranges::FrameRanges;

use crate::array::{Index, Object, Values, unknown_name};
use crate::{Result, limits};
use header::{Cut, FLAGS};
use rules::{FRAME_RANGE, OPTIONAL};

/// Keys and values that describe the same people, frame by frame.
///
/// ```
/// use deckle::array::{DType, Dense, Index, Object};
/// use deckle::human::{HumanData, Kind};
///
/// let mut people = HumanData::new(Kind::Multi, false);
/// let ranges = Dense::from_numbers(&[0, 2, 2, 3]).reshape(vec![2, 2])?;
/// people.assign("frame_range", Object::Array(ranges.into()))?;
/// people.assign("bbox_xywh", Object::Array(Dense::zeros(DType::Float32, vec![3, 5])?.into()))?;
/// assert_eq!(people.select(&Index::At(0))?.header().instances, Some(2));
/// # Ok::<(), deckle::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct HumanData {
    header: Header,
    ranges: Option<FrameRanges>,
    fields: Vec<(String, Object)>,
}

impl HumanData {
    /// An empty record. With `key_strict`, it refuses keys that the originals do not know.
    pub fn new(kind: Kind, key_strict: bool) -> HumanData {
        let header = Header { kind, key_strict, ..Header::default() };
        HumanData { header, ranges: None, fields: Vec::new() }
    }

    /// From what the accessors gave. The fields are not checked.
    pub(crate) fn from_parts(
        header: Header,
        ranges: Option<FrameRanges>,
        fields: Vec<(String, Object)>,
    ) -> Result<HumanData> {
        let frames = ranges.as_ref().map(FrameRanges::frames).or(header.instances);
        ensure!(
            header.frames == frames && (ranges.is_none() || header.kind == Kind::Multi),
            Argument,
            "The record's kind, counts and frame ranges do not fit each other."
        );
        Ok(HumanData { header, ranges, fields })
    }

    /// The flags and counts.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Each frame's instances. Without ranges, each frame has one.
    pub fn frame_ranges(&self) -> Option<&FrameRanges> {
        self.ranges.as_ref()
    }

    /// The keys and their values as stored, without the flags and the ranges.
    pub fn fields(&self) -> &[(String, Object)] {
        &self.fields
    }

    /// Sets a key, after checking the value's type, shape and length. A failure changes nothing.
    ///
    /// The first value that has a row for each instance fixes their count. A compressed record
    /// takes keypoints with all their joints, and compresses them.
    pub fn assign(&mut self, key: &str, mut value: Object) -> Result<()> {
        ensure!(!FLAGS.contains(&key), Argument, "\"{key}\" is a flag, which cannot be assigned.");
        match (self.header.kind, key, &mut value) {
            (Kind::Multi, FRAME_RANGE, _) => {
                return self.assign_ranges(&value, RangePlace::TopLevel);
            }
            (Kind::Multi, OPTIONAL, Object::Dict(entries)) => {
                if let Some(ranges) = remove(entries, FRAME_RANGE) {
                    self.assign_ranges(&ranges, RangePlace::Optional)?;
                }
                if entries.is_empty() {
                    remove(&mut self.fields, OPTIONAL);
                } else {
                    self.put(key, value);
                }
                return Ok(());
            }
            (Kind::Multi, OPTIONAL, _) => bail!(Argument, "\"{key}\" must be a dictionary."),
            _ => {}
        }
        let rows = match rules::holds(key) {
            Some(holds) => holds.check(key, &value)?,
            None if self.header.key_strict => {
                let mut known = rules::known_keys().map(str::to_owned);
                return Err(unknown_name("key in strict records named", key, &mut known));
            }
            None => None,
        };
        if self.header.compressed {
            value = self.compress_assigned(key, value)?;
        }
        if let Some(rows) = rows {
            self.count_instances(key, rows)?;
            self.header.frames.get_or_insert(rows);
        }
        self.put(key, value);
        Ok(())
    }

    /// A copy of the chosen frames, with ranges that restart at 0.
    ///
    /// An array or list, at top level or one level into a dictionary, is cut by instance or by
    /// frame, whichever its length matches first. Anything else is copied.
    pub fn select(&self, index: &Index) -> Result<HumanData> {
        let (Some(frame_count), Some(instance_count)) = (self.header.frames, self.header.instances)
        else {
            bail!(
                Argument,
                "The record has no length yet. Assign boxes, keypoints or a body model."
            );
        };
        let frames = index.resolve(frame_count)?;
        limits::allocation(frames.count(), 16)?;
        let frames = frames.runs();
        let (ranges, instances) = match (&self.ranges, self.header.kind) {
            (Some(ranges), _) => {
                let (ranges, instances) = ranges.take(&frames, instance_count)?;
                (Some(ranges), instances)
            }
            (None, Kind::Multi) => (Some(FrameRanges::singles(frames.count())?), frames.clone()),
            (None, Kind::Single) => (None, frames.clone()),
        };
        let cut = |key: &str, value: &Object| match self.header.cut(key, rules::length(value)) {
            Cut::ByInstance => value.take(&instances),
            Cut::ByFrame => value.take(&frames),
            Cut::Copy => Ok(value.clone()),
        };
        let fields = map_values(&self.fields, &|key, value| match value {
            Object::Dict(entries) if !rules::is_never_cut(key) => {
                map_values(entries, &cut).map(Object::Dict)
            }
            _ => cut(key, value),
        })?;
        let header = Header {
            frames: Some(frames.count()),
            instances: Some(instances.count()),
            ..self.header
        };
        Ok(HumanData { header, ranges, fields })
    }

    fn assign_ranges(&mut self, pairs: &Object, place: RangePlace) -> Result<()> {
        let ranges = FrameRanges::new(Values::from_object(pairs)?)?;
        self.count_instances(FRAME_RANGE, ranges.instances())?;
        let is_elsewhere = self.ranges.is_some() && self.header.range_place != place;
        self.header.range_place = if is_elsewhere { RangePlace::Both } else { place };
        self.header.frames = Some(ranges.frames());
        self.ranges = Some(ranges);
        Ok(())
    }

    fn count_instances(&mut self, key: &str, given: u64) -> Result<()> {
        let known = *self.header.instances.get_or_insert(given);
        ensure!(
            given == known,
            Argument,
            "\"{key}\" has {given} instances, but the record has {known}."
        );
        Ok(())
    }

    fn field(&self, key: &str) -> Option<&Object> {
        self.fields.iter().find(|(own, _)| own == key).map(|(_, value)| value)
    }

    fn put(&mut self, key: &str, value: Object) {
        match self.fields.iter_mut().find(|(own, _)| own == key) {
            Some((_, own)) => *own = value,
            None => self.fields.push((key.to_owned(), value)),
        }
    }
}

fn remove(entries: &mut Vec<(String, Object)>, key: &str) -> Option<Object> {
    entries.iter().position(|(own, _)| own == key).map(|at| entries.remove(at).1)
}

fn map_values(
    entries: &[(String, Object)],
    change: &dyn Fn(&str, &Object) -> Result<Object>,
) -> Result<Vec<(String, Object)>> {
    entries.iter().map(|(key, value)| Ok((key.clone(), change(key, value)?))).collect()
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
