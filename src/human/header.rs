//! What a record says of itself: its flags and counts.

use super::FrameRanges;
use super::rules::is_never_cut;
use crate::array::Object;

pub const KEY_STRICT: &str = "__key_strict__";
pub const COMPRESSED: &str = "__keypoints_compressed__";
pub const FRAMES: &str = "__data_len__";
pub const INSTANCES: &str = "__instance_num__";
/// What old files call [`FRAMES`].
pub const OLD_FRAMES: &str = "__temporal_len__";
pub const FLAGS: [&str; 5] = [KEY_STRICT, FRAMES, OLD_FRAMES, INSTANCES, COMPRESSED];

/// How many people a frame has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// One instance in each frame.
    #[default]
    Single,
    /// A range of instances in each frame, which may be empty.
    Multi,
}

/// Where a file keeps its frame ranges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RangePlace {
    /// `optional.frame_range`, as AiOS does.
    Optional,
    /// `frame_range`, as mmhuman3d does.
    TopLevel,
    /// Both, so that either variant finds them.
    #[default]
    Both,
}

/// A record's flags and counts. A count is `None` until something fixes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    pub kind: Kind,
    pub frames: Option<u64>,
    pub instances: Option<u64>,
    /// Whether keys that the originals do not know are refused.
    pub key_strict: bool,
    /// Whether keypoints hold only the joints that their masks keep.
    pub compressed: bool,
    pub range_place: RangePlace,
}

/// How a slice of frames treats a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    ByInstance,
    ByFrame,
    Copy,
}

impl Header {
    /// From a file's flags, the length of its first counted key, and its ranges.
    pub(crate) fn read(
        kind: Option<Kind>,
        flags: &[(String, Object)],
        counted: Option<u64>,
        ranges: Option<&(FrameRanges, RangePlace)>,
    ) -> Header {
        // The originals write -1 for a count that they do not know.
        let flag = |name: &str| match flags.iter().find(|(key, _)| key == name)?.1 {
            Object::Bool(flag) => Some(flag.into()),
            Object::Int(int) => u64::try_from(int).ok(),
            Object::Float(float) if float >= 0.0 => Some(float as u64),
            _ => None,
        };
        let is_multi = ranges.is_some() || flag(INSTANCES).is_some();
        let kind = kind.unwrap_or(if is_multi { Kind::Multi } else { Kind::Single });
        let stored_frames = flag(FRAMES).or(flag(OLD_FRAMES));
        let instances = match (kind, ranges) {
            (Kind::Single, _) => stored_frames.or(counted),
            (Kind::Multi, None) => flag(INSTANCES).or(counted).or(stored_frames),
            (Kind::Multi, Some((ranges, _))) => {
                flag(INSTANCES).or(counted).or(Some(ranges.instances()))
            }
        };
        let ranges = ranges.filter(|_| kind == Kind::Multi);
        Header {
            kind,
            frames: ranges.map(|(ranges, _)| ranges.frames()).or(instances),
            instances,
            key_strict: flag(KEY_STRICT).is_some_and(|flag| flag != 0),
            compressed: flag(COMPRESSED).is_some_and(|flag| flag != 0),
            range_place: ranges.map_or(RangePlace::Both, |&(_, place)| place),
        }
    }

    /// Every flag that the originals expect of a file.
    pub(crate) fn flags(&self) -> Vec<(String, Object)> {
        let count = |count: Option<u64>| Object::Int(count.map_or(-1, i128::from));
        let mut flags =
            vec![(KEY_STRICT, Object::Bool(self.key_strict)), (FRAMES, count(self.frames))];
        flags.extend((self.kind == Kind::Multi).then(|| (INSTANCES, count(self.instances))));
        flags.push((COMPRESSED, Object::Bool(self.compressed)));
        flags.into_iter().map(|(name, flag)| (name.to_owned(), flag)).collect()
    }

    /// The cut of an array or list of `len` rows, at top level or one level into a dictionary.
    pub(crate) fn cut(&self, key: &str, len: Option<u64>) -> Cut {
        match len {
            _ if is_never_cut(key) => Cut::Copy,
            Some(_) if len == self.instances => Cut::ByInstance,
            Some(_) if len == self.frames => Cut::ByFrame,
            _ => Cut::Copy,
        }
    }
}

impl RangePlace {
    pub(crate) fn of(in_optional: bool, at_top_level: bool) -> RangePlace {
        match (in_optional, at_top_level) {
            (true, false) => RangePlace::Optional,
            (false, true) => RangePlace::TopLevel,
            _ => RangePlace::Both,
        }
    }
}
