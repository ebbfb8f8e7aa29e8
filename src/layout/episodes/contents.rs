//! All that one episode holds, to any depth.

use crate::layout::nodes::{column_name, readable};
use crate::tree::{Array, Item, Node};
use crate::{Error, Result};

/// The groups and arrays of one episode. It also ends a walk through links that multiply.
const NODES: usize = 2000;

pub struct Contents {
    /// Each under its path from the episode.
    pub arrays: Vec<(String, Array)>,
    /// The episode with just those arrays, and without what cannot be read.
    pub copy: Node,
    pub faults: Vec<Error>,
}

impl Contents {
    pub fn of(episode: &Node, is_wanted: &dyn Fn(&str) -> bool) -> Result<Contents> {
        let (arrays, faults, open_groups) = Default::default();
        let mut walk = Walk { episode, is_wanted, arrays, faults, open_groups, met: 0 };
        let copy = walk.group(episode)?;
        Ok(Contents { arrays: walk.arrays, copy, faults: walk.faults })
    }
}

struct Walk<'a> {
    episode: &'a Node,
    is_wanted: &'a dyn Fn(&str) -> bool,
    arrays: Vec<(String, Array)>,
    faults: Vec<Error>,
    open_groups: Vec<Option<u64>>,
    met: usize,
}

impl Walk<'_> {
    fn group(&mut self, group: &Node) -> Result<Node> {
        self.met += group.names()?.len();
        if self.met > NODES {
            let fault = error!(Limit, "An episode may have at most {NODES} groups and arrays.");
            return Err(fault.at(&self.episode.path));
        }
        self.open_groups.push(identity(group));
        let mut children = Vec::new();
        for child in readable(group, &mut self.faults)? {
            let name = child.path.name().to_owned();
            children.extend(self.child(child)?.map(|copy| (name, copy)));
        }
        self.open_groups.pop();
        Ok(group.replaced(Node::group(children)))
    }

    fn child(&mut self, child: Node) -> Result<Option<Node>> {
        let name = column_name(&child, self.episode);
        Ok(match &child.item {
            Item::Array(_) if !(self.is_wanted)(&name) => None,
            Item::Array(array) => {
                self.arrays.push((name, array.clone()));
                Some(child)
            }
            Item::Group(group) if group.identity().is_some_and(|own| self.is_open(own)) => {
                let fault = error!(Unsupported, "This links back to a group that holds it.");
                self.faults.push(fault.at(&child.path));
                None
            }
            Item::Group(_) => Some(self.group(&child)?),
            Item::Other(_) => Some(child),
        })
    }

    fn is_open(&self, identity: u64) -> bool {
        self.open_groups.contains(&Some(identity))
    }
}

fn identity(node: &Node) -> Option<u64> {
    if let Item::Group(group) = &node.item { group.identity() } else { None }
}
