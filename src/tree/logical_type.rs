//! What a file's own type says of its values, where their dtype does not.

use std::rc::Rc;

use super::{Form, Path};
use crate::Finding;

pub type Members = Rc<[(String, i128)]>;

/// A type that reads as a plainer one, and so is exported as that.
#[derive(Clone, Debug, PartialEq)]
pub enum LogicalType {
    /// With the name and the number of each member.
    Enum(Members),
    Reference,
    Ordered,
    Decimal,
    Date,
    TimeOfDay,
    /// With the zone as Arrow spells it: a name such as `Europe/Oslo`, or an offset such as `+01:00`.
    Zoned(Rc<str>),
    Map,
    Null,
    Extension,
}

impl LogicalType {
    /// What becomes of such values in an export.
    pub fn loss(&self) -> &'static str {
        match self {
            LogicalType::Enum(_) => "An enum is written as its numbers, without their names.",
            LogicalType::Reference => "References are written as the paths of their objects.",
            LogicalType::Ordered => "These categories are written without their order.",
            LogicalType::Decimal => {
                "Decimals are written as the numbers or text that they read as."
            }
            LogicalType::Date => "Dates are written as datetimes.",
            LogicalType::TimeOfDay => "Times of day are written as durations.",
            LogicalType::Zoned(_) => "Times are written in UTC, without their zone.",
            LogicalType::Map => "A map is written as a list of its keys and values.",
            LogicalType::Null => "The null type is written as missing floats.",
            LogicalType::Extension => "An extension type is written as the type that stores it.",
        }
    }
}

/// Warns, once for each, of the logical types that some forms lose in an export.
pub fn warn_of_logical_types(forms: &[&Form], path: &Path, warnings: &mut Vec<Finding>) {
    let mut seen = Vec::new();
    for loss in forms.iter().filter_map(|form| form.logical_type.as_ref()).map(LogicalType::loss) {
        if !seen.contains(&loss) {
            seen.push(loss);
            warnings.push(Finding::new("dtype-changed", path, loss.to_owned()));
        }
    }
}
