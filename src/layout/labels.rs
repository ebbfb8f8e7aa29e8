//! Labels for the last axis of a column, which a user declares or an export stores beside it.

use super::encoding::{array_attribute, is_column};
use crate::Result;
use crate::array::{Axis, Label, Labels, Object};
use crate::table::Table;
use crate::tree::{Array, Content, Form, Node};

/// The attribute that holds them.
pub const LABELS: &str = "labels";

pub fn attribute(labels: &Labels) -> (String, Object) {
    let object = |label: Label| match label {
        Label::Int(int) => Object::Int(int.into()),
        Label::Text(text) => Object::Text(text),
    };
    (LABELS.into(), Object::List(labels.iter().map(object).collect()))
}

/// An array with the labels in its node's [`attribute`], if there are any that fit.
pub fn restored(node: &Node, array: &Array) -> Result<Array> {
    let labels = is_column(node).then(|| in_attribute(node)).flatten();
    labels.and_then(|labels| on_last_axis(array, &labels)).unwrap_or_else(|| Ok(array.clone()))
}

/// A node that tells the labels of its column's last axis. If it did not, an [`attribute`] does.
pub fn noted(node: Node, column: &Form) -> Node {
    let on_axis = node.as_array().and_then(|array| of_last_axis(array.form()));
    if on_axis == of_last_axis(column) { node } else { attributed(node, column) }
}

/// A node with the labels of its column's last axis as an [`attribute`], if that has any.
pub fn attributed(node: Node, column: &Form) -> Node {
    let Some(labels) = of_last_axis(column) else { return node };
    node.clone().with_lazy_attributes(move || {
        let mut attributes = node.attributes()?;
        if in_attribute(&node).as_ref() != Some(&labels) {
            attributes.retain(|(name, _)| name != LABELS);
            attributes.push(attribute(&labels));
        }
        Ok(attributes)
    })
}

fn in_attribute(node: &Node) -> Option<Labels> {
    Labels::from_dense(&array_attribute(node, LABELS)?).ok()
}

fn of_last_axis(form: &Form) -> Option<Labels> {
    match form.items(0) {
        Some(items) => of_last_axis(&items),
        None => form.labels(form.shape.len().checked_sub(1).filter(|&last| last > 0)?).cloned(),
    }
}

/// A table with labels on the named column, or on each that has as many positions.
pub fn declared(table: &Table, only: Option<&str>, labels: &Labels) -> Result<Table> {
    let mut is_used = false;
    let mut arrays = Vec::new();
    for column in table.columns() {
        let is_meant = only.is_none_or(|name| name == column.name);
        let labelled = is_meant.then(|| on_last_axis(&column.array, labels)).flatten();
        is_used |= labelled.is_some();
        arrays.push((column.name.clone(), labelled.unwrap_or_else(|| Ok(column.array.clone()))?));
    }
    let which = only.map_or(String::new(), |name| format!(" \"{name}\""));
    ensure!(
        is_used,
        Argument,
        "There are {} labels, but no column{which} has a last axis of that length.",
        labels.count()
    );
    Ok(Table::new(table.count(), arrays).with_main(table.main_column().unwrap_or_default()))
}

/// `None` unless the last axis, or that of a ragged array's items, has one position for each label.
fn on_last_axis(array: &Array, labels: &Labels) -> Option<Result<Array>> {
    if let (Content::Ragged(_), Some(groups)) = (&array.form().content, array.groups()) {
        let items = on_last_axis(&groups.items, labels)?;
        return Some(items.and_then(|items| Array::ragged(&groups.spans, items)));
    }
    let (rank, mut axes) = (array.form().shape.len(), array.form().axes.clone());
    (rank > 1 && array.form().shape[rank - 1] == labels.count()).then(|| {
        axes.resize(rank, Axis::default());
        axes[rank - 1].labels = Some(labels.clone());
        array.clone().with_axes(axes)
    })
}
