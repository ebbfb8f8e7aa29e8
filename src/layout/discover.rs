//! Finds a file's tables, and what is doubtful about them.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::foreign::Foreign;
use super::nodes::{is_new, set_aside};
use super::records::NodeSurvey;
use super::{Found, convention, guess};
use crate::format::Note;
use crate::source::task::step;
use crate::tree::{Node, Path};
use crate::{Error, Result};

/// Opening a file looks at no more nodes than this. Tables beyond them still open by their path.
const NODES: usize = 2000;
/// Only this many tables are examined for a note. Each one is examined when it is exported.
const NOTED: usize = 4;

/// What a look over a file comes to.
#[derive(Default)]
pub struct Discovery {
    /// Those of known conventions come first.
    pub tables: Vec<Found>,
    /// The nodes that look like tables but cannot be read as such, each with the reason.
    pub broken: Vec<(Path, Error)>,
    foreign: Vec<Foreign>,
}

impl Discovery {
    pub async fn of(root: &Node) -> Result<Discovery> {
        let (mut discovery, mut others) = (Discovery::default(), Vec::new());
        let mut queue = VecDeque::from([root.clone()]);
        let mut seen = HashSet::default();
        let mut budget = NODES;
        while let Some(node) = queue.pop_front() {
            if !is_new(&node, &mut seen) {
                continue;
            }
            let here = |layout| Found { path: node.path.clone(), layout };
            let mut faults = Vec::new();
            if let Some(Some(layout)) =
                set_aside(step(|| convention(root, &node)).await, &mut faults)?
            {
                queue.extend(layout.unsearched().iter().cloned());
                discovery.tables.push(here(layout));
                continue;
            }
            if node.is_group() && discovery.foreign_around(&node.path).is_none() {
                // Damaged attributes hide no table, and `check` reports them.
                let foreign = set_aside(step(|| Foreign::of(&node)).await, &mut Vec::new())?;
                discovery.foreign.extend(foreign.flatten());
            }
            let look = async {
                if node.is_group() && step(|| node.names()).await?.len() > budget {
                    return Ok(NodeSurvey::default());
                }
                NodeSurvey::of(root, &node).await
            };
            let NodeSurvey { layout, splits, rest, opened } =
                set_aside(look.await, &mut faults)?.unwrap_or_default();
            budget = budget.saturating_sub(opened);
            queue.extend(rest);
            // A broken convention must not pass for the loose arrays that it is made of.
            match faults.into_iter().next() {
                Some(fault) => discovery.broken.push((node.path.clone(), fault.at(&node.path))),
                None if splits.is_empty() => others.extend(layout.map(here)),
                None => others.extend(splits),
            }
        }
        discovery.tables.append(&mut others);
        Ok(discovery)
    }

    /// The convention without a layout that a path is part of, if any.
    pub fn foreign_around(&self, path: &Path) -> Option<&Foreign> {
        self.foreign.iter().find(|foreign| foreign.holds(path))
    }

    /// One note for each such convention, and one for each of the first tables that are guesses.
    pub async fn notes(&self, root: &Node) -> Result<Vec<Note>> {
        let mut named = HashSet::default();
        let first = self.foreign.iter().filter(|foreign| named.insert(foreign.name));
        let mut notes: Vec<Note> = first.map(Foreign::note).collect();
        if let Some(main) = self.tables.first().filter(|_| notes.is_empty())
            && let Some(note) = guess::list_note(root, &main.path).await?
        {
            return Ok(vec![note]);
        }
        for found in self.tables.iter().take(NOTED) {
            // A table that cannot be read is a finding of `check`.
            notes.extend(
                set_aside(found.layout.notes().await, &mut Vec::new())?.unwrap_or_default(),
            );
        }
        // Within such a convention all tables are guesses, and only the main one is worth a note.
        let is_news = |found: &&Found| self.foreign_around(&found.path).is_none();
        let tables = self.tables.iter().take(1).chain(self.tables.iter().skip(1).filter(is_news));
        let doubtful = tables.filter(|found| !found.layout.neighbours().is_empty());
        for found in doubtful.take(NOTED) {
            notes.extend(guess::note(root, found).await?);
        }
        Ok(notes)
    }
}
