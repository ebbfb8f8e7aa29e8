//! Any table in a format that has no layout for it.

use super::anndata::{encode, text_attribute};
use crate::array::{Axis, Label, Labels, Object, Values};
use crate::format::Format;
use crate::table::Table;
use crate::tree::{Array, Content, Form, Node};
use crate::{Finding, Result};

const LABELS: &str = "labels";
const COLUMN_ORDER: &str = "column-order";

/// A table's columns as the tree that `format`'s writer takes.
pub async fn generic_tree(
    table: &Table,
    format: Format,
    warnings: &mut Vec<Finding>,
) -> Result<Node> {
    let records = table.records();
    match format {
        Format::Csv
        | Format::Tsv
        | Format::Jsonl
        | Format::Json
        | Format::Parquet
        | Format::Arrow => Ok(records.into()),
        Format::Npy => {
            let mut columns = records.fields();
            columns.iter().for_each(|(name, array)| warn_of_axes(name, array.form(), 0, warnings));
            Ok(if columns.len() == 1 { columns.swap_remove(0).1.into() } else { records.into() })
        }
        Format::Hdf5 => nested(&records, warnings).await,
        _ => {
            let mut members = Vec::new();
            for (name, mut array) in records.fields() {
                if let Content::Categorical(dtype) = array.form().content {
                    array = array.cast(dtype);
                }
                flatten(name.clone(), &column(&name, &array, warnings).await?, &mut members)?;
            }
            Ok(Node::group(members))
        }
    }
}

async fn nested(records: &Array, warnings: &mut Vec<Finding>) -> Result<Node> {
    let mut children: Vec<(String, Node)> = Vec::new();
    for (name, array) in records.fields() {
        let mut safe = name.replace('/', "_");
        while matches!(&*safe, "" | ".")
            || (safe != name && records.form().fields().iter().any(|field| field.0 == safe))
            || children.iter().any(|child| child.0 == safe)
        {
            safe.push('_');
        }
        if safe != name {
            warnings.push(Finding::new(
                "renamed",
                &name,
                format!("HDF5 cannot hold this name, so the column is \"{safe}\"."),
            ));
        }
        children.push((safe, column(&name, &array, warnings).await?));
    }
    let order = Object::List(children.iter().map(|(name, _)| name.as_str().into()).collect());
    Ok(Node::group(children).with_attributes(vec![(COLUMN_ORDER.into(), order)]))
}

/// An encoded column, with the labels of its last axis as an attribute.
async fn column(name: &str, array: &Array, warnings: &mut Vec<Finding>) -> Result<Node> {
    let node = encode(array, None).await?;
    let leaf = leaf(array.form());
    let last = leaf.shape.len().saturating_sub(1);
    warn_of_axes(name, &leaf, last, warnings);
    let mut attributes = node.attributes()?;
    if let Some(labels) = leaf.labels(last).filter(|_| last > 0) {
        let object = |label: &Label| match label {
            Label::Int(int) => Object::Int((*int).into()),
            Label::Text(text) => text.as_str().into(),
        };
        attributes
            .push((LABELS.into(), Object::List(labels.as_slice().iter().map(object).collect())));
    }
    Ok(node.with_attributes(attributes))
}

fn leaf(form: &Form) -> Form {
    form.items(0).map_or_else(|| form.clone(), |items| leaf(&items))
}

/// Warns of axis names, and of labels on any axis but `kept`, which is none if it is 0.
fn warn_of_axes(name: &str, form: &Form, kept: usize, warnings: &mut Vec<Finding>) {
    let is_lost = |(axis, own): (usize, &Axis)| {
        own.name.is_some() || (own.labels.is_some() && (axis != kept || kept == 0))
    };
    if form.axes.iter().enumerate().any(is_lost) {
        warnings.push(Finding::new(
            "labels-dropped",
            &name,
            "The format cannot hold some names or labels of this column's axes.".into(),
        ));
    }
}

/// For formats without groups or attributes: `tags/pointers`, `tags/values`, `X/shape`, `X/labels`.
fn flatten(name: String, node: &Node, members: &mut Vec<(String, Node)>) -> Result<()> {
    let mut add = |name: String, array: Array| {
        ensure!(
            !members.iter().any(|member| member.0 == name),
            Unsupported,
            "Two arrays would both be named \"{name}\"."
        );
        members.push((name, array.into()));
        Ok(())
    };
    if let Some(array) = node.as_array() {
        add(name.clone(), array.clone())?;
    }
    for (key, value) in node.attributes()?.iter().filter(|(key, _)| key == LABELS || key == "shape")
    {
        add(format!("{name}/{key}"), Values::from_object(value)?.into())?;
    }
    let children = if node.is_group() { node.children()? } else { Vec::new() };
    children.iter().try_for_each(|(key, child)| flatten(format!("{name}/{key}"), child, members))
}

/// The order that a group's attribute gives to its columns.
pub fn column_order(node: &Node) -> Vec<String> {
    let order = || {
        Values::from_object(&node.attribute(COLUMN_ORDER).ok()??)
            .ok()?
            .into_dense()
            .ok()?
            .to_text()
            .ok()
    };
    order().unwrap_or_default()
}

/// Whether a node of records is one that this module wrote as a column.
pub fn is_column(node: &Node) -> bool {
    text_attribute(node, "encoding-type").is_some() && text_attribute(node, "_index").is_none()
}

/// An array with the labels that this module stored beside it, if any.
pub fn with_labels(node: &Node, array: &Array) -> Result<Array> {
    let stored = || {
        Labels::from_dense(
            &Values::from_object(&node.attribute(LABELS).ok()??).ok()?.into_dense().ok()?,
        )
        .ok()
    };
    match is_column(node).then(stored).flatten() {
        Some(labels) => {
            super::declared::with_last_labels(array, &labels).unwrap_or_else(|| Ok(array.clone()))
        }
        None => Ok(array.clone()),
    }
}
