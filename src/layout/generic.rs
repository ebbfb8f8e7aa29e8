//! Any table in a format that has no layout for it.

use std::iter::once;

use foldhash::HashSet;

use super::encoding::{COLUMN_ORDER, describes_encoding, encode};
use super::labels::{self, LABELS};
use crate::array::{Axis, Object, Values};
use crate::format::{MEANINGS_KEY, Structure};
use crate::table::{Column, Table};
use crate::tree::{Array, Content, Form, Node, Path, warn_of_logical_types};
use crate::{Finding, Result};

/// A table's columns as the tree that a format holds.
pub async fn generic_tree(
    table: &Table,
    structure: Structure,
    warnings: &mut Vec<Finding>,
) -> Result<Node> {
    let records = table.records();
    match structure {
        Structure::Records => Ok(records.into()),
        Structure::OneArray => {
            let mut columns = records.fields();
            columns.iter().for_each(|(name, array)| warn_of_axes(name, array.form(), 0, warnings));
            Ok(if columns.len() == 1 { columns.swap_remove(0).1.into() } else { records.into() })
        }
        Structure::Groups => nested(&records, warnings).await,
        Structure::Arrays => flat(&records, warnings).await,
    }
}

/// A warning for `node`, and for each of its table's columns, that has attributes of its author's.
pub fn lost_attributes(node: &Node, table: &Table) -> Result<Vec<Finding>> {
    let stored = |column: &Column| node.get(&column.name.as_str().into()).ok();
    let mut warnings = Vec::new();
    for node in once(node.clone()).chain(table.columns().iter().filter_map(stored)) {
        let names: Vec<String> = (node.attributes()?.into_iter())
            .filter(|(name, _)| name != LABELS && name != MEANINGS_KEY && !describes_encoding(name))
            .map(|(name, _)| format!("\"{name}\""))
            .collect();
        if !names.is_empty() {
            let message = format!("These attributes were left out: {}.", names.join(", "));
            warnings.push(Finding::new("dropped", &node.path, message));
        }
    }
    Ok(warnings)
}

/// For formats without groups or attributes: `tags/pointers`, `tags/values`, `X/shape`, `X/labels`.
async fn flat(records: &Array, warnings: &mut Vec<Finding>) -> Result<Node> {
    let mut members = Vec::new();
    for (name, mut array) in records.fields() {
        if let Content::Categorical(dtype) = array.form().content {
            array = array.cast(dtype);
        }
        flatten(&name, &column(&name, &array, warnings).await?, &mut members)?;
    }
    let mut taken = HashSet::default();
    if let Some((name, _)) = members.iter().find(|(name, _)| !taken.insert(name.clone())) {
        bail!(Unsupported, "Two arrays would both be named \"{name}\".");
    }
    Ok(Node::group(members))
}

fn flatten(name: &str, node: &Node, members: &mut Vec<(String, Node)>) -> Result<()> {
    members.extend(node.as_array().map(|array| (name.to_owned(), array.clone().into())));
    for (key, value) in node.attributes()?.iter().filter(|(key, _)| key == LABELS || key == "shape")
    {
        members.push((format!("{name}/{key}"), Array::from(Values::from_object(value)?).into()));
    }
    let children = if node.is_group() { node.children()? } else { Vec::new() };
    children.iter().try_for_each(|(key, child)| flatten(&format!("{name}/{key}"), child, members))
}

async fn nested(records: &Array, warnings: &mut Vec<Finding>) -> Result<Node> {
    let mut children: Vec<(String, Node)> = Vec::new();
    let names = records.form().fields().iter().map(|(name, _)| name.clone());
    let mut taken: HashSet<String> = names.chain(["".into(), ".".into()]).collect();
    for (name, array) in records.fields() {
        let mut safe = name.replace('/', "_");
        if safe != name || matches!(&*name, "" | ".") {
            while !taken.insert(safe.clone()) {
                safe.push('_');
            }
            warnings.push(Finding::new(
                "renamed",
                &name,
                format!("The format cannot hold this name, so the column is \"{safe}\"."),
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
    // Only rectangular arrays reach the writer as they are, for it to warn of.
    let mut encoded = array.form().nested();
    encoded.retain(|form| !matches!(form.content, Content::Dense(_)));
    warn_of_logical_types(&encoded, &Path::default().join(name), warnings);
    let leaf = leaf(array.form());
    let last = leaf.shape.len().saturating_sub(1);
    warn_of_axes(name, &leaf, last, warnings);
    let mut attributes = node.attributes()?;
    attributes.extend(leaf.labels(last).filter(|_| last > 0).map(labels::attribute));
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
            &Path::default().join(name),
            "The format cannot hold some names or labels of this column's axes.".into(),
        ));
    }
}
