//! Finds a file's tables.

use std::collections::VecDeque;
use std::rc::Rc;

use foldhash::HashSet;

use super::nodes::is_new;
use super::records::Survey;
use super::{Layout, convention};
use crate::source::task::step;
use crate::tree::{Node, Path};
use crate::{Code, Error, Result};

/// Opening a file looks at no more nodes than this. Tables beyond them still open by their path.
const NODES: usize = 2000;

/// A table and its place.
#[derive(Clone)]
pub struct Found {
    pub path: Path,
    pub layout: Rc<dyn Layout>,
}

/// The tables, with those of known conventions first, and the errors of those that are broken.
pub async fn discover(root: &Node) -> Result<(Vec<Found>, Vec<Error>)> {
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
                return Ok(Survey::default());
            }
            Survey::of(root, &node)
        };
        let Survey { layout, rest, opened } = step(look).await.unwrap_or_default();
        budget = budget.saturating_sub(opened);
        // A broken convention must not pass for the loose arrays that it is made of.
        others.extend(layout.filter(|_| !is_broken).map(here));
        queue.extend(rest);
    }
    known.append(&mut others);
    Ok((known, broken))
}
