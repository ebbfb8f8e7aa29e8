//! All that is known of an open file or folder.

use super::folder::{Part, Sharding};
use crate::Result;
use crate::budget::Budget;
use crate::format::{Format, Note, Opened};
use crate::layout::{Discovery, Found};
use crate::tree::{Node, Path};

/// Its own paths start at its own root, wherever it lies.
pub struct Contents {
    pub format: Format,
    pub root: Node,
    pub discovery: Discovery,
    /// Those of its parts too, the main one first.
    pub tables: Vec<FoundTable>,
    pub notes: Vec<Note>,
    /// Where it lies within what the caller opened.
    pub place: Path,
    /// A folder that has any has nothing in its `root`.
    pub parts: Vec<Part>,
    pub sharding: Option<Sharding>,
    pub budget: Budget,
}

pub struct FoundTable {
    pub path: Path,
    pub layout: &'static str,
    pub len: u64,
}

impl Contents {
    pub fn empty(format: Format, place: &Path) -> Contents {
        Contents {
            format,
            root: Node::group(Vec::new()),
            discovery: Discovery::default(),
            tables: Vec::new(),
            notes: Vec::new(),
            place: place.clone(),
            parts: Vec::new(),
            sharding: None,
            budget: Budget::current(),
        }
    }

    /// Finds a file's tables.
    pub async fn of(Opened { format, root, mut notes }: Opened, place: &Path) -> Result<Contents> {
        let discovery = Discovery::of(&root).await?;
        notes.extend(discovery.notes(&root).await?);
        let table = |Found { path, layout }: &Found| FoundTable {
            path: path.clone(),
            layout: layout.spec().name,
            len: layout.count(),
        };
        let tables = discovery.tables.iter().map(table).collect();
        Ok(Contents { root, discovery, tables, notes, ..Contents::empty(format, place) })
    }
}
