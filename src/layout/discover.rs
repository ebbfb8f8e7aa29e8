//! Finds a file's tables.

use std::collections::VecDeque;
use std::rc::Rc;

use foldhash::HashSet;

use super::{Layout, convention, records};
use crate::source::task::step;
use crate::tree::{Item, Node, Path};
use crate::{Code, Result};

/// Opening a file looks at no more nodes than this. Tables beyond them still open by their path.
const NODES: usize = 2000;

/// A table and its place.
#[derive(Clone)]
pub struct Found {
    pub path: Path,
    pub layout: Rc<dyn Layout>,
}

/// The tables, with those of known conventions first, and the errors of those that are broken.
pub async fn discover(root: &Node) -> Result<(Vec<Found>, Vec<crate::Error>)> {
    let (mut known, mut others, mut broken) = (Vec::new(), Vec::new(), Vec::new());
    let mut queue = VecDeque::from([root.clone()]);
    let mut seen = HashSet::default();
    let mut budget = NODES;
    while let Some(node) = queue.pop_front() {
        if !is_new(&node, &mut seen) {
            continue;
        }
        let here = |layout| Found { path: node.path.clone(), layout };
        let mut is_broken = false;
        match step(|| convention(root, &node)).await {
            Ok(Some(layout)) => {
                known.push(here(layout));
                continue;
            }
            Ok(None) => {}
            Err(error) if error.code() == Code::Io => return Err(error),
            Err(error) => {
                broken.push(error.at(&node.path));
                is_broken = true;
            }
        }
        let look = || {
            if node.is_group() && node.names()?.len() > budget {
                return Ok((None, Vec::new(), 0));
            }
            records::survey(root, &node)
        };
        let (layout, rest, looked_at) = step(look).await.unwrap_or_default();
        budget = budget.saturating_sub(looked_at);
        // A broken convention must not pass for the loose arrays that it is made of.
        others.extend(layout.filter(|_| !is_broken).map(here));
        queue.extend(rest);
    }
    known.append(&mut others);
    Ok((known, broken))
}

/// Hard links can lead back to a group that was met before.
fn is_new(node: &Node, seen: &mut HashSet<u64>) -> bool {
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
        crate::limits::allocation((leaves.len() + stack.len()) as u64, 1 << 10)?;
    }
    Ok(leaves)
}
