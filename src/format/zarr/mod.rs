//! Not written yet.

use super::FormatSpec;

pub const ZARR: FormatSpec = FormatSpec { name: "zarr", title: "Zarr", ..super::folders::FOLDER };
