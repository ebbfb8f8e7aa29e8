//! Ways to look over a tree that may have damaged nodes and loops.

use foldhash::HashSet;

use crate::source::task::step;
use crate::tree::{Item, Node};
use crate::{Result, limits};

/// Hard links can lead back to a group that was met before.
pub fn is_new(node: &Node, seen: &mut HashSet<u64>) -> bool {
    match &node.item {
        Item::Group(group) => group.identity().is_none_or(|identity| seen.insert(identity)),
        _ => true,
    }
}

/// The children that can be opened.
pub fn readable(node: &Node) -> Result<Vec<Node>> {
    Ok(node.names()?.iter().filter_map(|name| node.find(name).ok()?).collect())
}

/// Every readable node that has no children, with each group entered once.
pub async fn walk(root: &Node) -> Result<Vec<Node>> {
    let (mut leaves, mut stack, mut seen) = (Vec::new(), vec![root.clone()], HashSet::default());
    while let Some(node) = stack.pop() {
        if !is_new(&node, &mut seen) {
            continue;
        }
        let children = step(|| readable(&node)).await?;
        leaves.extend(children.is_empty().then_some(node));
        stack.extend(children.into_iter().rev());
        limits::allocation((leaves.len() + stack.len()) as u64, 1 << 10)?;
    }
    Ok(leaves)
}

/// Whether a node is a group in which all these children can be opened.
pub fn has_all(node: &Node, names: &[&str]) -> bool {
    node.is_group() && names.iter().all(|name| matches!(node.find(name), Ok(Some(_))))
}

/// The length of an array that has axes.
pub fn rows_of(node: &Node) -> Option<u64> {
    node.as_array()?.form().shape.first().copied()
}

/// The length that most arrays have, and of those the greatest.
pub fn commonest(lens: impl Iterator<Item = u64>) -> Option<u64> {
    let mut lens: Vec<u64> = lens.collect();
    lens.sort_unstable();
    lens.chunk_by(u64::eq).max_by_key(|equal| equal.len()).map(|equal| equal[0])
}

/// A column's name: its path from the table's node.
pub fn column_name(column: &Node, base: &Node) -> String {
    let path = column.path.segments();
    path.strip_prefix(base.path.segments())
        .filter(|rest| !rest.is_empty())
        .unwrap_or(path)
        .join("/")
}
