//! Visiting a whole tree, in which shared groups may multiply or hold themselves.

use foldhash::HashSet;

use crate::source::task::step;
use crate::tree::{Item, Node};
use crate::{Result, limits};

/// How many children one step opens.
const STEP_CHILDREN: usize = 256;

#[derive(Default)]
pub struct Walk {
    seen: HashSet<u64>,
    repeats: u64,
}

impl Walk {
    /// Opens every child of a group, or every field of a record.
    pub async fn children(&mut self, node: &Node) -> Result<Vec<(String, Node)>> {
        let names = step(|| node.names()).await?;
        if let Item::Group(group) = &node.item
            && group.identity().is_some_and(|identity| !self.seen.insert(identity))
        {
            self.repeats += names.len() as u64;
        }
        if self.repeats > limits::REPEATED_NODES {
            return Err(error!(
                Limit,
                "Shared references repeat more than the limit of {} entries. Take a part of the file instead.",
                limits::REPEATED_NODES
            )
            .at(&node.path));
        }
        let mut children = Vec::new();
        while children.len() < names.len() {
            let end = names.len().min(children.len() + STEP_CHILDREN);
            step(|| {
                for name in &names[children.len()..end] {
                    children.push((name.clone(), node.child(name)?));
                }
                Ok(())
            })
            .await?;
        }
        Ok(children)
    }
}
