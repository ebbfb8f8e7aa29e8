//! Makes a tree one that HDF5's writer can hold.

use super::encode::{encode, has_missing};
use crate::Finding;
use crate::source::task::{Pending, step};
use crate::tree::{Content, Meaning, Node};

/// The same tree, in which each array that no plain dataset can hold is a group that encodes it.
pub fn as_datasets<'a>(node: &'a Node, warnings: &'a mut Vec<Finding>) -> Pending<'a, Node> {
    Box::pin(async move {
        if node.is_group() {
            let mut children = step(|| node.children()).await?;
            for (_, child) in &mut children {
                *child = as_datasets(child, warnings).await?;
            }
            return Ok(node.replaced(Node::group(children)));
        }
        let Some(array) = node.as_array() else { return Ok(node.clone()) };
        let form = array.form();
        let message = if form.nested().iter().any(|form| matches!(form.content, Content::Ragged(_)))
        {
            "Variable-length rows are written as a group of pointers and values."
        } else if form.meaning == Some(Meaning::Reference) && has_missing(array).await? {
            "Some of these refer to nothing, so they are written as a group of values and a mask."
        } else {
            return Ok(node.clone());
        };
        warnings.push(Finding::new("dtype-changed", &node.path, message.into()));
        encode(array, Some(node)).await
    })
}
