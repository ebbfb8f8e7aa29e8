//! The limit on exporting values that their file never held.

use super::{hdf5, zarr};
use crate::tree::Form;
use crate::{Result, limits};

/// Refuses to write `bytes` of an array that is nearly all its fill value.
pub fn check_filled(form: &Form, bytes: u64) -> Result<()> {
    if bytes <= limits::RESULT_BYTES {
        return Ok(());
    }
    let backing = hdf5::backing_bytes(form).or_else(|| zarr::backing_bytes(form));
    backing.map_or(Ok(()), |backing| limits::filled_export(bytes, backing))
}
