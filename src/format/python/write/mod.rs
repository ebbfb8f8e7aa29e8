//! Writing Python's formats. Arrays are streamed, and equal trees give equal bytes.

mod copy;
mod elements;
mod fortran;
mod instructions;
mod named;
mod numpy;
mod pickler;
mod safetensors;
mod torch;

use super::walk::Walk;
use crate::format::packed::Packed;
use crate::format::{Format, Sink};
use crate::source::task::step;
use crate::tree::{Array, Node, Path, warn_of_logical_types};
use crate::{Finding, Result};
pub use elements::put as put_elements;
use pickler::Pickler;

/// What a lone array is called where it needs a name.
const LONE: &str = "values";

pub async fn write(format: Format, root: &Node, sink: &mut Sink<'_>) -> Result<()> {
    let mut notes =
        Notes { warnings: &mut sink.warnings, path: root.path.clone(), walk: Walk::default() };
    let (out, notes) = (&mut *sink.out, &mut notes);
    let written = match format {
        Format::Npy => numpy::npy(root, out, notes).await,
        Format::Npz => numpy::npz(root, out, notes).await,
        Format::Torch => torch::write(root, out, notes).await,
        Format::Safetensors => safetensors::write(root, out, notes).await,
        _ => {
            let mut pickler = Pickler::new(out, notes, false);
            pickler.node(root).await.and_then(|()| pickler.finish().map(drop))
        }
    };
    written.map_err(|error| error.at(&notes.path))
}

/// The NumPy element that holds every value of a node's array, for another format that has NumPy's.
pub async fn plan_elements(node: &Node, warnings: &mut Vec<Finding>) -> Result<Packed> {
    let mut notes = Notes { warnings, path: node.path.clone(), walk: Walk::default() };
    elements::plan(&node.array()?, &node.origin, &mut notes).await
}

/// Where in the tree the writing is, and what it has had to leave out.
struct Notes<'a> {
    warnings: &'a mut Vec<Finding>,
    path: Path,
    walk: Walk,
}

impl Notes<'_> {
    /// Warns of the node that is being written, once however many of its rows are concerned.
    fn warn(&mut self, code: &'static str, message: &str) {
        let finding = Finding::new(code, &self.path, message.to_owned());
        if !self.warnings.iter().rev().take(4).any(|earlier| *earlier == finding) {
            self.warnings.push(finding);
        }
    }

    /// Moves to a node, whose attributes and labels have no place in the file.
    async fn enter(&mut self, node: &Node) -> Result<()> {
        self.path = node.path.clone();
        let attributes = step(|| node.attributes()).await?;
        self.drop_attributes(attributes.iter().map(|(name, _)| name.as_str()).collect());
        let Some(form) = node.as_array().map(Array::form) else { return Ok(()) };
        warn_of_logical_types(&form.nested(), &self.path, self.warnings);
        if form.axes.iter().any(|axis| axis.name.is_some() || axis.labels.is_some()) {
            self.warn(
                "labels-dropped",
                "This format has no place for the names and labels of axes.",
            );
        }
        Ok(())
    }

    fn drop_attributes(&mut self, names: Vec<&str>) {
        if !names.is_empty() {
            let message =
                format!("This format has no place for the attributes: {}.", names.join(", "));
            self.warn("dropped", &message);
        }
    }
}
