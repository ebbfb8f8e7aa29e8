//! Not written yet.

use super::FormatSpec;

pub const MTX: FormatSpec = FormatSpec { name: "mtx", title: "Mtx", ..super::folders::FOLDER };
