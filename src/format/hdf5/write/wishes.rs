//! Types for new values, where a file's own library reads no others. PyTables is such a one.

use super::datatype::{bit_field, fixed_text, number, variable};
use crate::array::DType;
use crate::format::hdf5::datatype::Class;
use crate::format::hdf5::storage::Storage;
use crate::tree::{Array, Content, Form, Stored};

/// The array as PyTables holds it: flags as bit fields, strings of one width, and ragged rows of
/// bytes as sequences.
pub fn as_in_pytables(array: &Array) -> Array {
    let (array, datatype) = match array.form().content {
        Content::Dense(DType::Bool) => (array.cast(DType::UInt8), bit_field()),
        Content::Dense(dtype) if dtype.is_string() => (array.clone(), fixed_text(1, false)),
        Content::Ragged(_) => {
            (array.clone(), variable(Class::Sequence(number(DType::UInt8, false).into())))
        }
        _ => return array.clone(),
    };
    let form = Form { stored: Stored::new(Storage::only(&datatype)), ..array.form().clone() };
    array.with_form(form)
}
