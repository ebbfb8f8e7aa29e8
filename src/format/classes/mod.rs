//! Not written yet.

use super::FormatSpec;

pub const CLASSES: FormatSpec =
    FormatSpec { name: "classes", title: "Classes", ..super::folders::FOLDER };
