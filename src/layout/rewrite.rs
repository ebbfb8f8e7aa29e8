//! Builds an export's tree from the file's own, with some nodes replaced and the rest kept.

use std::fmt::Display;

use foldhash::{HashMap, HashSet};

use super::columns::holding;
use super::nodes::rows_of;
use crate::array::{DType, Dense, Number, Offsets, Rows, Runs};
use crate::source::task::step;
use crate::table::Table;
use crate::tree::{Array, Form, Item, Node, Path, Spans};
use crate::{Code, Error, Finding, Result, limits};

/// Hard links could make a small file's tree endless to copy.
const COPIED_NODES: usize = 1 << 20;

/// A copy of the part of a file that holds one table.
pub struct Rewrite {
    root: Node,
    scope: Path,
    changes: HashMap<Vec<String>, Option<Node>>,
    additions: Vec<(Path, Node)>,
    /// Groups with other attributes.
    frames: Vec<Node>,
    cut_lengths: Vec<u64>,
}

impl Rewrite {
    /// What lies outside `scope`, and is not replaced, is left out with a warning.
    pub fn new(root: &Node, scope: &Node) -> Rewrite {
        Rewrite {
            root: root.clone(),
            scope: scope.path.clone(),
            changes: HashMap::default(),
            additions: Vec::new(),
            frames: Vec::new(),
            cut_lengths: Vec::new(),
        }
    }

    pub fn replace(&mut self, stored: &Node, replacement: Node) {
        self.changes.insert(stored.path.segments().to_vec(), Some(replacement));
    }

    /// Replaces a node's values, and keeps its attributes.
    pub fn set(&mut self, stored: &Node, values: impl Into<Node>) {
        self.replace(stored, stored.replaced(values));
    }

    /// Replaces an array by the table's rows of its column `name`, or removes it if there is none.
    /// A changed column is left for its [`Change`](super::changes::Change) to put there.
    pub fn set_column(&mut self, stored: &Node, table: &Table, name: &str) -> Result<()> {
        match table.find(name).filter(|column| !column.is_changed()) {
            Some(column) => {
                self.set(&holding(stored, column), stored.array()?.take(&table.source_rows()))
            }
            None => self.remove(stored),
        }
        Ok(())
    }

    /// Puts a node in the place of a stored one, or else in a group under a name. Tells whether it
    /// could, since the name may be taken, or be none that a group's child can have.
    pub async fn put(
        &mut self,
        stored: Option<&Node>,
        group: &Node,
        name: &str,
        mut node: Node,
    ) -> Result<bool> {
        if let Some(stored) = stored {
            node.path = stored.path.clone();
            self.replace(stored, node);
            return Ok(true);
        }
        node.path = group.path.join(name);
        let is_valid = !matches!(name, "" | ".") && !name.contains(['/', '\0']);
        let is_free = is_valid && !step(|| group.names()).await?.iter().any(|own| own == name);
        if is_free {
            self.add(node.path.clone(), node);
        }
        Ok(is_free)
    }

    /// Adds a node that the file lacks, to a group that is kept.
    pub fn add(&mut self, path: Path, node: Node) {
        self.additions.push((path, node));
    }

    /// Gives the group at this one's path its attributes. The children are copied as usual.
    pub fn reframe(&mut self, group: Node) {
        self.frames.push(group);
    }

    pub fn remove(&mut self, stored: &Node) {
        self.remove_at(&stored.path);
    }

    /// Leaves out whatever is at a path, without opening it.
    pub fn remove_at(&mut self, path: &Path) {
        self.changes.insert(path.segments().to_vec(), None);
    }

    /// Replaces each column by the items of some groups, and gives the offsets that divide them.
    pub async fn cut_items(
        &mut self,
        spans: &Spans,
        groups: &Rows,
        columns: &[Node],
    ) -> Result<Offsets> {
        // With no columns there are still pointers to cut, over items that nobody reads.
        let unread = || {
            let form = Form::dense(DType::Bool, vec![limits::ROWS]);
            Array::new(form, |_: &Runs| bail!(Argument, "There are no values."))
        };
        let lead = columns.first().map_or_else(|| Ok(unread()), Node::array)?;
        let (offsets, places) = Array::ragged(spans, lead)?.take(groups).locate_items().await?;
        for column in columns {
            let ragged = Array::ragged(spans, column.array()?)?;
            self.set(column, ragged.items_at(&offsets, places.as_ref())?);
        }
        Ok(offsets)
    }

    /// Notes that only `rows` of `len` are kept, and only their part of `per_item`. An array of any
    /// of those lengths that is kept whole may no longer match them, and is warned of.
    pub fn note_cut(&mut self, rows: &Rows, len: u64, per_item: &[Node]) {
        if !rows.is_all(len) {
            self.cut_lengths.extend(per_item.iter().filter_map(rows_of).chain([len]));
        }
    }

    pub fn is_removed(&self, path: &Path) -> bool {
        matches!(self.changes.get(path.segments()), Some(None))
    }

    pub async fn finish(self, warnings: &mut Vec<Finding>) -> Result<Node> {
        let copy = || {
            let mut copier = Copier::new(&self);
            Ok((copier.copy(&self.root)?, copier.warnings))
        };
        let (root, mut more) = step(copy).await?;
        warnings.append(&mut more);
        Ok(root.unwrap_or_else(|| Node::group(Vec::new())))
    }
}

struct Copier<'a> {
    rewrite: &'a Rewrite,
    /// The paths of the changed nodes, and of the groups that hold them.
    touched: HashSet<&'a [String]>,
    open_groups: Vec<Option<u64>>,
    copied: usize,
    warnings: Vec<Finding>,
}

impl<'a> Copier<'a> {
    fn new(rewrite: &'a Rewrite) -> Copier<'a> {
        let paths = rewrite.changes.keys();
        let touched = paths.flat_map(|path| (1..=path.len()).map(|len| &path[..len])).collect();
        Copier { rewrite, touched, open_groups: Vec::new(), copied: 0, warnings: Vec::new() }
    }

    fn is_wanted(&self, path: &[String]) -> bool {
        let scope = self.rewrite.scope.segments();
        path.starts_with(scope) || scope.starts_with(path) || self.touched.contains(path)
    }

    fn count_node(&mut self) -> Result<()> {
        self.copied += 1;
        ensure!(
            self.copied <= COPIED_NODES,
            Limit,
            "An export may have at most {COPIED_NODES} groups and arrays."
        );
        Ok(())
    }

    fn copy(&mut self, node: &Node) -> Result<Option<Node>> {
        self.count_node()?;
        if let Some(change) = self.rewrite.changes.get(node.path.segments()) {
            return Ok(change.clone());
        }
        if let Some(len) = rows_of(node).filter(|len| self.rewrite.cut_lengths.contains(len)) {
            let message = format!(
                "This is not a column of the table, so all its {len} rows were kept. If they go with the table's, declare it as a column."
            );
            self.warnings.push(Finding::new("uncut", &node.path, message));
        }
        let Item::Group(group) = &node.item else { return Ok(Some(node.clone())) };
        if group.identity().is_some() && self.open_groups.contains(&group.identity()) {
            self.leave_out(&node.path, "it links back to a group that holds it");
            return Ok(None);
        }
        self.open_groups.push(group.identity());
        let mut children = Vec::new();
        for name in node.names()? {
            let path = node.path.join(&name);
            if let Some(change) = self.rewrite.changes.get(path.segments()) {
                self.count_node()?;
                children.extend(change.clone().map(|replacement| (name, replacement)));
                continue;
            }
            if !self.is_wanted(path.segments()) {
                self.leave_out(&path, "it is not part of the table");
                continue;
            }
            match node.child(&name) {
                Ok(child) => children.extend(self.copy(&child)?.map(|copy| (name, copy))),
                Err(error) if error.code() == Code::Io => return Err(error),
                Err(error) => self.warnings.push(unreadable(&error)),
            }
        }
        self.open_groups.pop();
        let added = self.rewrite.additions.iter().filter(|(path, _)| path.parent() == node.path);
        children.extend(added.map(|(path, child)| (path.name().to_owned(), child.clone())));
        let frame = self.rewrite.frames.iter().find(|frame| frame.path == node.path);
        Ok(Some(frame.unwrap_or(node).replaced(Node::group(children))))
    }

    fn leave_out(&mut self, path: &Path, reason: &str) {
        self.warnings.push(left_out(path, reason));
    }
}

pub fn left_out(path: &dyn Display, reason: &str) -> Finding {
    Finding::new("dropped", path, format!("This was left out, because {reason}."))
}

/// The warning for a node that is left out because of `fault`.
pub fn unreadable(fault: &Error) -> Finding {
    let reason = format!("it cannot be read: {}", fault.message().trim_end_matches('.'));
    left_out(&fault.path().unwrap_or("/"), &reason)
}

/// Positions in the dtype that `stored` has, or in int64 if that is too narrow for them.
pub fn like(stored: &Array, positions: &[u64]) -> Result<Dense> {
    integers_like(stored, &Dense::from_numbers(positions))
}

/// As [`like`], for any integers.
pub fn integers_like(stored: &Array, integers: &Dense) -> Result<Dense> {
    let is_exact = |narrow: &Dense| {
        narrow.numbers().map(Number::to_f64).eq(integers.numbers().map(Number::to_f64))
    };
    match stored.form().dtype().map(|dtype| integers.cast(dtype)) {
        Some(Ok(narrow)) if is_exact(&narrow) => Ok(narrow),
        _ => integers.cast(DType::Int64),
    }
}

pub fn pointers_like(stored: &Node, offsets: &Offsets) -> Result<Dense> {
    like(&stored.array()?, offsets.pointers())
}
