//! How a file held some values: what the reader leaves on a form, for the writer.

use std::rc::Rc;

use hdf5_reader::messages::filter_pipeline::FilterDescription;

use super::datatype::{Atom, Class, Datatype, class};
use crate::tree::{Array, Content, Form, Stored};

/// A dataset's settings. A member of a compound, or the items of a sequence, have only a datatype.
#[derive(Clone)]
pub struct Storage {
    pub datatype: Datatype,
    /// The dataspace's, which lacks the axes of an array type.
    pub shape: Option<Vec<u64>>,
    pub placement: Placement,
    pub fill: Fill,
    pub backing: Backing,
}

#[derive(Clone)]
pub enum Placement {
    /// In the object's header.
    Compact,
    Contiguous,
    Chunked {
        chunk_shape: Vec<u64>,
        max_shape: Vec<u64>,
        pipeline: Vec<FilterDescription>,
    },
}

/// How many of a dataset's values are in the file. The others read as its fill value.
#[derive(Clone, Copy, PartialEq)]
pub enum Backing {
    All,
    None,
    /// The chunks that were written, in a file of this size.
    Chunks {
        file_bytes: u64,
    },
}

#[derive(Clone)]
pub struct Fill {
    /// HDF5's number for when the value is written: on allocation, never, or if it was set.
    pub time: u8,
    /// Whether there is no value at all, not even the default of zeros.
    pub is_undefined: bool,
    pub value: Option<Inline>,
}

impl Default for Fill {
    fn default() -> Fill {
        const IF_SET: u8 = 2;
        Fill { time: IF_SET, is_undefined: false, value: None }
    }
}

/// Values that a header holds: an attribute's, or a fill value.
#[derive(Clone)]
pub struct Inline {
    pub datatype: Datatype,
    /// `None` for HDF5's null dataspace.
    pub shape: Option<Vec<u64>>,
    pub bytes: Rc<[u8]>,
    /// The same values, unless there are none or their type cannot be read.
    pub array: Option<Array>,
}

impl Storage {
    pub fn of(form: &Form) -> Option<&Storage> {
        form.stored.get()
    }

    pub fn only(datatype: &Datatype) -> Storage {
        Storage {
            datatype: datatype.clone(),
            shape: None,
            placement: Placement::Contiguous,
            fill: Fill::default(),
            backing: Backing::All,
        }
    }

    /// Leaves this on an array, and their own types on its fields, which may be exported alone.
    pub fn describe(self, array: Array) -> Array {
        let mut leaves = self.datatype.nested().into_iter().filter(|datatype| datatype.is_leaf());
        let form = with_leaves(array.form(), &mut leaves);
        array.with_form(Form { stored: Stored::new(self), ..form })
    }
}

fn with_leaves(form: &Form, leaves: &mut dyn Iterator<Item = &Datatype>) -> Form {
    let mut form = form.clone();
    match &mut form.content {
        Content::Ragged(item) => *item = with_leaves(item, leaves).into(),
        Content::Record(fields) => {
            let field = |(name, form): &(String, Form)| (name.clone(), with_leaves(form, leaves));
            *fields = fields.iter().map(field).collect();
        }
        _ => form.stored = leaves.next().map(Storage::only).map(Stored::new).unwrap_or_default(),
    }
    form
}

/// Whether an HDF5 file held these values as variable-length sequences, as its writer then does.
pub fn was_variable_length(form: &Form) -> bool {
    Storage::of(form).is_some_and(|storage| storage.datatype.has_sequences())
}

/// If some of these values may never have been written, the most bytes that hold the others.
pub fn backing_bytes(form: &Form) -> Option<u64> {
    match Storage::of(form)?.backing {
        Backing::All => None,
        Backing::None => Some(0),
        Backing::Chunks { file_bytes } => Some(file_bytes),
    }
}

/// Whether an HDF5 file held these values as bit fields, as PyTables holds booleans.
pub fn was_bit_field(form: &Form) -> bool {
    let stored = Storage::of(form).map(|storage| &storage.datatype.class);
    matches!(stored, Some(Class::Atom { message, .. }) if message[0] & 0xf == class::BITFIELD)
}

/// Whether an HDF5 file held these values as strings of one byte, as netCDF holds characters.
pub fn was_one_character(form: &Form) -> bool {
    let stored = Storage::of(form).map(|storage| &storage.datatype);
    stored.is_some_and(|own| own.size == 1 && matches!(own.atom(), Some(Atom::FixedText(_))))
}
