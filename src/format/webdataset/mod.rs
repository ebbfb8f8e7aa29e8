//! Not written yet.

use super::FormatSpec;

pub const WEBDATASET: FormatSpec =
    FormatSpec { name: "webdataset", title: "WebDataset", ..super::folders::FOLDER };
