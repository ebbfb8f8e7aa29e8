//! A block of objects, which PyTables keeps as one pickle.

use crate::Result;
use crate::array::{DType, Dense, Offsets, Ragged, Rows, Values};
use crate::format::python::pandas::{Holder, Series};
use crate::format::{self, Format, Sink};
use crate::tree::{Array, Node};

pub fn objects_of(series: &Series, rows: &Rows) -> Node {
    match &series.holder {
        Holder::Objects(node) | Holder::Mixed(node) => node.replaced(series.array.take(rows)),
        _ => series.array.take(rows).into(),
    }
}

/// Some objects as the one pickle that PyTables keeps of them.
pub async fn pickled(stored: &Node, objects: &Node) -> Result<Node> {
    let mut bytes = Vec::new();
    format::write(Format::Pickle, objects, &mut Sink::new(&mut bytes)).await?;
    let offsets = Offsets::from_sizes([bytes.len() as u64]);
    let items = Dense::from_bytes(DType::UInt8, vec![bytes.len()], bytes)?;
    let pickle = Array::from(Values::from(Ragged::new(offsets, items.into())?));
    let is_new = stored.as_array().is_none_or(|old| !format::was_variable_length(old.form()));
    Ok(stored.replaced(if is_new { format::as_in_pytables(&pickle) } else { pickle }))
}
