//! All that is known of an open file or folder.

use super::folder::{Part, Sharding, Surroundings};
use crate::Result;
use crate::budget::Budget;
use crate::format::{Format, Note, Opened};
use crate::layout::meanings::Features;
use crate::layout::{Discovery, Found, is_checkpoint};
use crate::tree::{Node, Path};

/// Its own paths start at its own root, wherever it lies.
pub struct Contents {
    pub format: Format,
    pub root: Node,
    pub discovery: Discovery,
    /// Those of its parts too, the main one first.
    pub tables: Vec<FoundTable>,
    pub notes: Vec<Note>,
    /// Those of its parts too.
    pub checkpoints: Vec<Path>,
    /// Where it lies within what the caller opened.
    pub place: Path,
    /// A folder that has any has nothing in its `root`.
    pub parts: Vec<Part>,
    pub sharding: Option<Sharding>,
    pub surroundings: Option<Surroundings>,
    /// What another file of its folder says of its columns.
    pub features_beside: Features,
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
            checkpoints: Vec::new(),
            surroundings: None,
            features_beside: Features::new(),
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
        let checkpoints = Vec::from_iter(is_checkpoint(&root).await?.then(Path::default));
        Ok(Contents {
            root,
            discovery,
            tables,
            notes,
            checkpoints,
            ..Contents::empty(format, place)
        })
    }
}
