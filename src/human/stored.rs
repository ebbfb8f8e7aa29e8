//! A record as the entries of its file.

use super::header::FLAGS;
use super::rules::{self, BOXES, DEFAULT_CONVENTION, FRAME_RANGE, Holds, OPTIONAL};
use super::{FrameRanges, Header, HumanData, Kind, RangePlace, remove};
use crate::Result;
use crate::array::{Object, Values};

impl HumanData {
    /// From a file's entries, which are upgraded but not checked.
    ///
    /// Without a `kind`, the record is `Multi` if it has frame ranges or an instance count.
    pub fn from_entries(entries: Vec<(String, Object)>, kind: Option<Kind>) -> Result<HumanData> {
        let (mut flags, mut fields) = (Vec::new(), Vec::new());
        for (key, value) in entries {
            match upgraded(&key, value)? {
                Object::None => {}
                flag if FLAGS.contains(&key.as_str()) => flags.push((key, flag)),
                field => fields.push((key, field)),
            }
        }
        let keys: Vec<&str> = fields.iter().map(|(key, _)| key.as_str()).collect();
        let conventions = rules::missing_conventions(&keys);
        fields.extend(conventions.into_iter().map(|key| (key, DEFAULT_CONVENTION.into())));

        let stored = if kind == Some(Kind::Single) { None } else { remove_ranges(&mut fields)? };
        let mut record = HumanData { header: Header::default(), ranges: None, fields };
        let counted = rules::counted_keys().find_map(|(key, entry)| {
            let value = record.field(key)?;
            rules::length(entry.map_or(Some(value), |entry| value.get(entry))?)
        });
        record.header = Header::read(kind, &flags, counted, stored.as_ref());
        record.ranges = stored.map(|(ranges, _)| ranges);
        record.ranges = record.ranges_to_store()?;
        Ok(record)
    }

    /// The entries that the originals need of a file: every flag, the ranges, and the fields.
    ///
    /// Fails if compressed keypoints lack the masks without which they cannot be read back.
    pub fn to_entries(&self) -> Result<Vec<(String, Object)>> {
        if self.header.compressed {
            self.check_masks()?;
        }
        let (mut entries, mut fields) = (self.header.flags(), self.fields.clone());
        if let Some(ranges) = self.ranges_to_store()? {
            let ranges = (FRAME_RANGE.to_owned(), Object::Array(ranges.to_dense()?.into()));
            if self.header.range_place != RangePlace::TopLevel {
                let mut optional = vec![ranges.clone()];
                if let Some(Object::Dict(others)) = remove(&mut fields, OPTIONAL) {
                    optional.extend(others);
                }
                entries.push((OPTIONAL.to_owned(), Object::Dict(optional)));
            }
            entries.extend((self.header.range_place != RangePlace::Optional).then_some(ranges));
        }
        entries.extend(fields);
        Ok(entries)
    }

    fn ranges_to_store(&self) -> Result<Option<FrameRanges>> {
        match (&self.ranges, self.header.kind) {
            (None, Kind::Multi) => self.header.frames.map(FrameRanges::singles).transpose(),
            (ranges, _) => Ok(ranges.clone()),
        }
    }
}

/// A stored value as it is loaded. An npz keeps lone values and lists as arrays.
fn upgraded(key: &str, value: Object) -> Result<Object> {
    let Object::Array(values) = &value else { return Ok(value) };
    match (values, &values.shape()[..]) {
        (_, []) => values.to_list(),
        _ if rules::holds(key) == Some(Holds::List) => values.to_list(),
        (Values::Dense(boxes), [_, 4]) if key == BOXES => {
            Ok(Object::Array(rules::with_scores(boxes)?.into()))
        }
        _ => Ok(value),
    }
}

fn remove_ranges(fields: &mut Vec<(String, Object)>) -> Result<Option<(FrameRanges, RangePlace)>> {
    let top_level = remove(fields, FRAME_RANGE);
    let mut in_optional = None;
    fields.retain_mut(|(key, value)| match value {
        Object::Dict(entries) if key == OPTIONAL => {
            in_optional = remove(entries, FRAME_RANGE).filter(|pairs| *pairs != Object::None);
            !entries.is_empty()
        }
        _ => true,
    });
    let place = RangePlace::of(in_optional.is_some(), top_level.is_some());
    let ranges = |pairs| Ok((FrameRanges::new(Values::from_object(&pairs)?)?, place));
    in_optional.or(top_level).map(ranges).transpose()
}
