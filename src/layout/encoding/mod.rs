//! Arrays that a group of plain datasets stands for, in the encodings of AnnData and SciPy.

mod datasets;
mod decode;
mod encode;
pub mod matrix;

use crate::array::{Dense, Object, Values};
use crate::tree::Node;
pub use datasets::as_datasets;
pub use decode::{Frame, decode, decoded, frame_faults};
pub use encode::{encode, encoded_as, frame, has_missing, stored_as, without_mask};

pub const COLUMN_ORDER: &str = "column-order";
const ENCODING: &str = "encoding-type";
const ORDERED: &str = "ordered";
const VERSION: &str = "encoding-version";
/// The attribute that names a data frame's index.
const INDEX: &str = "_index";
/// Attributes that describe an encoding, and so do not carry over to another.
const OWN: [&str; 8] = [
    ENCODING,
    VERSION,
    "shape",
    "h5sparse_format",
    "h5sparse_shape",
    "categories",
    INDEX,
    COLUMN_ORDER,
];

/// Whether an attribute only says how its node is stored.
pub fn describes_encoding(attribute: &str) -> bool {
    attribute == ORDERED || OWN.contains(&attribute)
}

/// Damaged attributes name no encoding and hide no values. `check` reports them.
pub fn text_attribute(node: &Node, name: &str) -> Option<String> {
    Some(node.attribute(name).ok()??.as_text()?.to_owned())
}

/// An attribute as an array, if it can be read as one.
pub fn array_attribute(node: &Node, name: &str) -> Option<Dense> {
    Values::from_object(&node.attribute(name).ok()??).ok()?.into_dense().ok()
}

/// The name of a node's encoding, new or old.
fn encoding_of(node: &Node) -> Option<String> {
    text_attribute(node, ENCODING).or_else(|| text_attribute(node, "h5sparse_format"))
}

/// Whether a node stands for Python's `None`.
pub fn is_none(node: &Node) -> bool {
    encoding_of(node).is_some_and(|encoding| encoding == "null")
}

fn is_ordered(categorical: &Node) -> bool {
    array_attribute(categorical, ORDERED).is_some_and(|flag| flag.to_f64s() == Ok(vec![1.0]))
}

/// The order that a group's attribute gives to its columns.
pub fn column_order(node: &Node) -> Vec<String> {
    node.attribute(COLUMN_ORDER).ok().flatten().map_or(Vec::new(), |names| texts(&names))
}

/// A list of names. h5py stores an empty one as floats.
fn texts(names: &Object) -> Vec<String> {
    Values::from_object(names).and_then(|names| names.into_dense()?.to_text()).unwrap_or_default()
}

/// Whether a node is an encoded column, rather than a data frame with an index of its own.
pub fn is_column(node: &Node) -> bool {
    text_attribute(node, ENCODING).is_some() && text_attribute(node, INDEX).is_none()
}
