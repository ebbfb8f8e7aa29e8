//! The table of what another worker can do for a reader or a writer.

use super::{arrow, hdf5, zarr, zip};
use crate::source::errands::Chore;

pub const CHORES: [&Chore; 6] = [
    &hdf5::DECODE,
    &hdf5::ENCODE,
    &zarr::DECOMPRESS,
    &arrow::DECOMPRESS,
    &arrow::COMPRESS,
    &zip::DEFLATE,
];
