//! Python's binary formats: npy, npz, pickle, `torch.save` and safetensors.
//!
//! A node read from one remembers its Python type as its [`Origin`](crate::tree::Origin), and the
//! writers give that type back. `node.replaced(array.take(..))` keeps it, and
//! `node.with_origin(Origin::list(Origin::Scalar))` makes any array a list of Python scalars.
//!
//! `Node::to_object` reads a tree whole with Python's distinctions (a list or an array, a scalar
//! or an array without axes, `None`), and `Node::from_object` is its inverse.
//!
//! PINA's LabelTensor is an array with `axes`, whose labels are `None` where they are `0..n`. Its
//! attribute `class` is [`pickle::LABEL_TENSOR`].
//! The torch writer writes such a node back as a LabelTensor.

mod dtype;
mod literal;
pub mod npy;
mod npz;
mod objects;
pub mod pickle;
pub mod safetensors;
mod strided;
mod torch;
mod walk;
mod write;

use super::Format;
use super::zip::Archive;
use crate::Result;
use crate::source::Source;
use crate::source::task::step;
use crate::tree::Node;
pub use write::write;

/// Opens a zip as torch's or as NumPy's, or says what else it is.
pub async fn open_zip(source: Source) -> Result<(Format, Node)> {
    let archive = step(|| Archive::open(&source)).await?;
    if let Some(stem) = torch::stem(&archive) {
        return Ok((Format::Torch, torch::open(archive, stem).await?));
    }
    let names: Vec<&str> = archive.names().collect();
    if names.is_empty() || names.iter().any(|name| name.ends_with(".npy")) {
        return Ok((Format::Npz, npz::open(archive)));
    }
    ensure!(
        !archive.has("xl/workbook.xml"),
        Format,
        "This is an Excel workbook. Save the sheet as CSV."
    );
    bail!(
        Format,
        "This is a zip of {} files, such as \"{}\", and neither an npz nor torch's. Unzip it, and open one of them.",
        names.len(),
        names[0]
    )
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
