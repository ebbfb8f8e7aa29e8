//! What each key means. Records in memory and lazy tables both go by these rules.

use foldhash::HashSet;

use crate::array::{DType, Dense, Object, Values};
use crate::{Error, Result};

pub const BOXES: &str = "bbox_xywh";
pub const FRAME_RANGE: &str = "frame_range";
/// The dictionary in which AiOS keeps its [`FRAME_RANGE`].
pub const OPTIONAL: &str = "optional";
/// The entry by which a body model's instances are counted.
const BETAS: &str = "betas";
pub const DEFAULT_CONVENTION: &str = "human_data";

/// What a known key holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    List,
    /// An array of one row an instance. Each further axis has this length, or any if it is 0.
    Rows(&'static [usize]),
    /// An array of one row an instance, with any further axes.
    AnyRows,
    /// A dictionary whose `betas` have one row an instance.
    Body,
    Mask,
    Text,
    Array,
    Dict,
}

/// In the order in which a missing count is looked for.
const KEYS: [(&str, Holds); 18] = [
    ("image_path", Holds::List),
    ("image_id", Holds::List),
    (BOXES, Holds::Rows(&[5])),
    ("keypoints2d", Holds::Rows(&[0, 3])),
    ("keypoints3d", Holds::Rows(&[0, 4])),
    ("smpl", Holds::Body),
    ("smplh", Holds::Body),
    ("smplx", Holds::Body),
    ("focal_length", Holds::AnyRows),
    ("principal_point", Holds::AnyRows),
    ("keypoints2d_mask", Holds::Mask),
    ("keypoints3d_mask", Holds::Mask),
    ("keypoints2d_convention", Holds::Text),
    ("keypoints3d_convention", Holds::Text),
    ("config", Holds::Text),
    ("vertices", Holds::Array),
    ("meta", Holds::Dict),
    ("misc", Holds::Dict),
];

pub fn holds(key: &str) -> Option<Holds> {
    KEYS.iter().find(|row| row.0 == key).map(|row| row.1)
}

pub fn known_keys() -> impl Iterator<Item = &'static str> {
    KEYS.iter().map(|row| row.0)
}

/// The keys that must have a row for each instance, and the entry that counts in a dictionary.
pub fn counted_keys() -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
    KEYS.iter().filter_map(|&(key, holds)| match holds {
        Holds::Rows(_) | Holds::AnyRows => Some((key, None)),
        Holds::Body => Some((key, Some(BETAS))),
        _ => None,
    })
}

/// Whether a key, and all that is under it, is copied whatever its length.
pub fn is_never_cut(key: &str) -> bool {
    matches!(key, "misc" | "vertices") || is_mask(key)
}

/// Whether an array under this key has joints on axis 1.
pub fn is_keypoints(key: &str) -> bool {
    key.contains("keypoints") && !key.contains("_mask") && !key.contains("has")
}

pub fn is_mask(key: &str) -> bool {
    key.contains("keypoints") && key.ends_with("_mask")
}

pub fn mask_key(key: &str) -> String {
    format!("{key}_mask")
}

/// The convention keys that a file with these keys lacks.
pub fn missing_conventions(keys: &[&str]) -> Vec<String> {
    let present: HashSet<&str> = keys.iter().copied().collect();
    let needs_one = |key: &&&str| {
        key.starts_with("keypoints") && !key.ends_with("_mask") && !key.ends_with("_convention")
    };
    let conventions = keys.iter().filter(needs_one).map(|key| format!("{key}_convention"));
    conventions.filter(|key| !present.contains(key.as_str())).collect()
}

/// Old files' boxes of four columns, with a score of 1 and therefore as float64.
pub fn with_scores(boxes: &Dense) -> Result<Dense> {
    let scores = Dense::from_numbers(&vec![1.0; boxes.rows()]).reshape(vec![boxes.rows(), 1])?;
    Dense::concatenate(&[&boxes.cast(DType::Float64)?, &scores], 1)
}

/// The length of a list or of an array with axes.
pub fn length(value: &Object) -> Option<u64> {
    match value {
        Object::List(items) => Some(items.len() as u64),
        Object::Array(values) => values.shape().first().map(|&rows| rows as u64),
        _ => None,
    }
}

impl Holds {
    /// Checks a value's type and shape, and gives its instance count if it has to have one.
    pub fn check(self, key: &str, value: &Object) -> Result<Option<u64>> {
        let rows_of = |value: &Object| length(value).filter(|_| matches!(value, Object::Array(_)));
        let (fits, rows) = match (self, value) {
            (Holds::Rows(further), Object::Array(values)) => {
                let shape = values.shape();
                let fits = |(&wanted, &len)| wanted == 0 || wanted == len;
                let fits =
                    shape.len() == further.len() + 1 && further.iter().zip(&shape[1..]).all(fits);
                (fits, rows_of(value))
            }
            (Holds::AnyRows, _) => (rows_of(value).is_some(), rows_of(value)),
            (Holds::Body, _) => {
                let rows = value.get(BETAS).and_then(rows_of);
                (rows.is_some(), rows)
            }
            (Holds::Mask, Object::Array(Values::Dense(mask))) => (joints(mask).is_some(), None),
            (Holds::List, Object::List(_))
            | (Holds::Text, Object::Text(_))
            | (Holds::Array, Object::Array(_))
            | (Holds::Dict, Object::Dict(_)) => (true, None),
            _ => (false, None),
        };
        ensure!(fits, Argument, "\"{key}\" must be {}, not {}.", self.describe(), describe(value));
        Ok(rows)
    }

    fn describe(self) -> String {
        match self {
            Holds::List => "a list",
            Holds::Rows([width]) => return format!("an array of shape [instances, {width}]"),
            Holds::Rows([.., width]) => {
                return format!("an array of shape [instances, joints, {width}]");
            }
            Holds::Rows([]) | Holds::AnyRows => "an array with a row for each instance",
            Holds::Body => "a dictionary that holds an array \"betas\"",
            Holds::Mask => "an array with a 0 or a 1 for each joint",
            Holds::Text => "text",
            Holds::Array => "an array",
            Holds::Dict => "a dictionary",
        }
        .to_owned()
    }
}

fn describe(value: &Object) -> String {
    match value {
        Object::Array(values) => return format!("this one of shape {:?}", values.shape()),
        Object::List(_) => "a list",
        Object::Dict(_) => "this dictionary",
        Object::Text(_) => "text",
        _ => "a lone value",
    }
    .to_owned()
}

/// Whether each joint is kept, unless the mask is anything but zeros and ones on one axis.
fn joints(mask: &Dense) -> Option<Vec<bool>> {
    let flags = mask.to_f64s().ok().filter(|_| mask.shape().len() == 1)?;
    flags.into_iter().map(|flag| (flag == 0.0 || flag == 1.0).then_some(flag == 1.0)).collect()
}

/// Whether each joint is kept. Fails unless keypoints of `shape` have their mask's joints.
pub fn kept_joints(
    key: &str,
    shape: &[usize],
    mask: &Dense,
    compressed: bool,
) -> Result<Vec<bool>> {
    let Some(kept) = joints(mask) else {
        bail!(Argument, "\"{}\" must have a 0 or a 1 for each joint.", mask_key(key));
    };
    let wanted = kept.iter().filter(|&&kept| kept || !compressed).count();
    let verb = if compressed { "keeps" } else { "has" };
    ensure!(
        shape.get(1) == Some(&wanted),
        Argument,
        "\"{key}\" has the shape {shape:?}, but its mask {verb} {wanted} joints."
    );
    Ok(kept)
}

pub fn missing_mask(key: &str) -> Error {
    error!(NotFound, "\"{key}\" needs the mask \"{}\", which is missing.", mask_key(key))
}
