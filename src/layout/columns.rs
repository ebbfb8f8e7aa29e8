//! A table's own columns, in the places where their layout stores them.
//!
//! An export takes each changed column from the table and never from the file. What it does take
//! from the file, it cuts to the table's `source_rows`.

use super::encoding::describes_encoding;
use super::labels::{self, LABELS};
use crate::table::{Column, Derivation, Table};
use crate::tree::{Array, Form, Node};

/// Whether each of the table's columns is one that its layout made, edited or not, or a new one.
/// A label or a field that was extracted has no place of its own.
pub fn are_whole(table: &Table) -> bool {
    let is_whole = |column: &Column| {
        matches!(column.unedited().origin, Derivation::Stored | Derivation::Given)
    };
    table.columns().iter().all(is_whole)
}

/// The table's columns that have other values than the file, or that the file lacks.
pub fn changed(table: &Table) -> impl Iterator<Item = &Column> {
    table.columns().iter().filter(|column| column.is_changed())
}

/// Whether the rows of two forms have one type.
pub fn are_alike(one: &Form, other: &Form) -> bool {
    let type_of =
        |form: &Form| (form.kind(), form.inside(1).type_name(), form.logical_type.clone());
    !one.shape.is_empty() && !other.shape.is_empty() && type_of(one) == type_of(other)
}

/// The node that stores an unchanged column, or its items, with the labels that the table gives it.
pub fn holding(stored: &Node, column: &Column) -> Node {
    labels::noted(stored.clone(), column.array.form())
}

/// Other values in a node's place, or a new node. What its author said of it stays, and so does
/// the way in which it was stored, unless that was for values of another type.
pub fn refilled(stored: Option<&Node>, values: &Array) -> Node {
    let old = stored.and_then(Node::as_array).filter(|old| are_alike(old.form(), values.form()));
    let axes = old.map_or(Vec::new(), |old| old.form().outline(values.len()).axes);
    let bare = values.clone().with_form(Form { axes, ..values.form().clone() });
    let node = match stored {
        Some(stored) if old.is_some() => stored.replaced(bare),
        _ => described_like(stored, bare.into()),
    };
    labels::noted(node, values.form())
}

/// A node with what the author of another said of it, but for how that one was encoded.
pub fn described_like(stored: Option<&Node>, mut node: Node) -> Node {
    let Some(old) = stored.cloned() else { return node };
    node.path = old.path.clone();
    node.with_lazy_attributes(move || {
        let mut attributes = old.attributes()?;
        attributes.retain(|(name, _)| name != LABELS && !describes_encoding(name));
        Ok(attributes)
    })
}
