//! Python's binary formats: npy, npz, pickle, `torch.save` and safetensors.
//!
//! A node read from one remembers its Python type as its [`Origin`](crate::tree::Origin), and the
//! writers give that type back. `node.replaced(array.take(..))` keeps it, and
//! `node.with_origin(Origin::list(Origin::Scalar))` makes any array a list of Python scalars.
//!
//! How a file held it is left as [`Stored`](crate::tree::Stored) details: an array's element and
//! order in [`ndarray::Ndarray`], and the very value of a pickle in [`pickle::Original`].
//!
//! `Node::to_object` reads a tree whole with Python's distinctions (a list or an array, a scalar
//! or an array without axes, `None`), and `Node::from_object` is its inverse.
//!
//! PINA's LabelTensor is an array with `axes`, whose labels are `None` where they are `0..n`. Its
//! attribute `class` is [`pickle::LABEL_TENSOR`].
//! The torch writer writes such a node back as a LabelTensor.

pub(super) mod dtype;
pub mod instances;
mod literal;
mod mask;
mod ndarray;
pub mod npy;
mod npz;
mod objects;
pub mod pandas;
pub mod pickle;
pub mod safetensors;
mod spec;
mod strided;
mod torch;
mod walk;
mod write;

use super::Note;
pub use spec::{NPY, NPZ, PICKLE, SAFETENSORS, TORCH};
pub(super) use write::{plan_elements, put_elements};

/// The note for `count` bytes at a file's end, which follow the last whole `thing`.
fn trailing_bytes(count: u64, thing: &str) -> Option<Note> {
    let message = format!(
        "The last {count} bytes of the file were not read, since they are no whole {thing}. It may have been cut off, or had something else appended."
    );
    (count > 0).then(|| Note::new("trailing-bytes", &"/", message))
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
