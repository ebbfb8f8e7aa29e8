//! The doubt about a table that is only arrays of equal length: other arrays may go with its rows.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::encoding::decode;
use super::foreign::Foreign;
use super::nodes::{is_new, readable, rows_of, set_aside};
use super::splits::SPLITS;
use super::{Found, suggest};
use crate::format::Note;
use crate::source::task::step;
use crate::tree::{Array, Container, Content, Form, Node, Origin, Path};
use crate::{Finding, Result};

/// No more nodes than this are searched below one table. Any of the rest may depend on it.
const SEARCHED: usize = 256;
/// About this many numbers are read of an array, to see whether they could be positions.
const SAMPLED: u64 = 256;
/// A warning names this many paths of each kind.
const NAMED: usize = 24;
/// A list of no more items than this may be of parts, such as three splits, rather than of rows.
pub const PARTS: usize = 3;

/// The note for a table inside one item of a list, whose items are more likely to be the rows.
pub async fn list_note(root: &Node, table: &Path) -> Result<Option<Note>> {
    let note = |(list, count): (Path, usize)| {
        let message = format!(
            "This table is a guess: it lies within one of the {count} items of the list {list}, \
             and has nothing of the others. They cannot be the rows of one table, because they \
             hold unlike things or objects of other classes. Save them as a dictionary of columns."
        );
        Note::new("guessed-table", table, message)
    };
    Ok(step(|| list_around(root, table)).await?.map(note))
}

/// The outermost long list that holds a path, with its length.
fn list_around(root: &Node, path: &Path) -> Result<Option<(Path, usize)>> {
    let mut node = root.clone();
    for name in path.segments() {
        if let Origin::Sequence(container, _) = node.origin
            && container != Container::Tuple
            && node.is_group()
            && let count = node.names()?.len()
            && count > PARTS
        {
            return Ok(Some((node.path, count)));
        }
        // The last name may be a split's, which is not stored.
        let Some(child) = node.find(name)? else { break };
        node = child;
    }
    Ok(None)
}

/// The note for a table beside an array that may depend on its rows.
pub async fn note(root: &Node, found: &Found) -> Result<Option<Note>> {
    let note = |other: Path| {
        let message = format!(
            "This table is a guess: it is the arrays here that have {} rows. {other} is not among \
             them, but may go with those rows. If it does, declare the layout.",
            found.layout.count()
        );
        Note::new("guessed-table", &found.path, message)
    };
    Ok(step(|| first_dependent(root, found)).await?.map(note))
}

/// The warning for an export of a guessed table. `keeps_rest` if it holds the table's neighbours.
pub async fn warning(
    root: &Node,
    found: &Found,
    foreign: Option<&Foreign>,
    keeps_rest: bool,
) -> Result<Option<Finding>> {
    let has_values = |node: &&Node| node.is_group() || rows_of(node).is_some();
    let neighbours: Vec<Path> =
        found.layout.neighbours().iter().filter(has_values).map(|node| node.path.clone()).collect();
    let mut message = match foreign {
        Some(Foreign { name, .. }) => format!(
            "This table was guessed within {name}, for which deckle has no layout, so that \
             format's own loader may refuse or misread the export."
        ),
        None if !neighbours.is_empty() && is_in_doubt(root, found).await? => {
            "This table was guessed from arrays of equal length, and others may go with its rows."
                .to_owned()
        }
        None => return Ok(None),
    };
    let outside = step(|| outside(root, &group_of(root, found)?.path)).await?;
    let (uncut, left_out) = if keeps_rest {
        (neighbours, outside)
    } else {
        (Vec::new(), [neighbours, outside].concat())
    };
    message.extend([listed("Left uncut", &uncut), listed("Left out", &left_out)]);
    Ok(Some(Finding::new("guessed", &found.path, message)))
}

/// An export can also afford to add up the columns that may be sizes, which opening a file cannot.
async fn is_in_doubt(root: &Node, found: &Found) -> Result<bool> {
    Ok(step(|| first_dependent(root, found)).await?.is_some()
        || !suggest(&step(|| group_of(root, found)).await?).await?.is_empty())
}

fn group_of(root: &Node, found: &Found) -> Result<Node> {
    found.layout.holder().cloned().map_or_else(|| root.get(&found.path), Ok)
}

fn first_dependent(root: &Node, found: &Found) -> Result<Option<Path>> {
    let group = group_of(root, found)?;
    let mut queue = without_other_splits(&group, found.layout.neighbours())?;
    let (mut seen, mut budget) = (HashSet::default(), SEARCHED);
    is_new(&group, &mut seen);
    // What cannot be read is a finding of `check`, and no cause for doubt.
    let faults = &mut Vec::new();
    while let Some(node) = queue.pop_front() {
        let depends = match set_aside(decode(root, &node), faults)? {
            Some(Some(array)) => set_aside(may_depend(&array, found.layout.count()), faults)?,
            Some(None) if is_new(&node, &mut seen) => {
                let count = set_aside(node.names(), faults)?.map_or(0, |names| names.len());
                // A Python list of unlike things is a group, and may have one for each row.
                let is_list = matches!(node.origin, Origin::Sequence(..));
                let is_like_column = is_list && count as u64 == found.layout.count();
                if !is_like_column && (1..=budget).contains(&count) {
                    budget -= count;
                    queue.extend(readable(&node, faults)?);
                    continue;
                }
                Some(count > 0)
            }
            _ => None,
        };
        if depends == Some(true) {
            return Ok(Some(node.path));
        }
    }
    Ok(None)
}

/// The neighbours but for those that are a column's counterpart, as `y_test` is that of `y_train`.
fn without_other_splits(group: &Node, neighbours: &[Node]) -> Result<VecDeque<Node>> {
    let outside: HashSet<&str> = neighbours.iter().map(|node| node.path.name()).collect();
    let columns = group.names()?.into_iter().filter(|name| !outside.contains(name.as_str()));
    let stems: HashSet<String> = columns.filter_map(|name| without_split(&name)).collect();
    let is_counterpart =
        |node: &Node| without_split(node.path.name()).is_some_and(|stem| stems.contains(&stem));
    Ok(neighbours.iter().filter(|node| !is_counterpart(node)).cloned().collect())
}

/// What is left of a name without the split that it mentions, if it mentions one.
fn without_split(name: &str) -> Option<String> {
    let name = name.to_ascii_lowercase();
    let split = SPLITS.iter().find(|split| name.contains(split.word))?;
    Some(name.replacen(split.word, "", 1))
}

/// An array as long as the table on some axis may describe its rows, and a longer one their items.
/// A shorter one can only hold positions among them, or counts of them.
fn may_depend(array: &Array, rows: u64) -> Result<bool> {
    let form = array.form();
    let is_plain_integer = |form: &Form| {
        form.logical_type.is_none()
            && matches!(form.content, Content::Dense(dtype) if dtype.is_integer())
    };
    if form.shape.is_empty() || form.shape.contains(&0) {
        return Ok(false);
    }
    if form.shape.iter().any(|&len| len >= rows) {
        return Ok(true);
    }
    if !is_plain_integer(form) || form.shape.len() > 2 {
        return Ok(form.shape.len() == 1 && form.nested().into_iter().any(is_plain_integer));
    }
    let first = (SAMPLED / form.width()).clamp(1, array.len());
    let numbers = array.read_dense(&(0..first).into())?.to_f64s()?;
    Ok(numbers.iter().all(|number| (-1.0..=rows as f64 + 1.0).contains(number)))
}

/// The other children of each group that holds `table`, the nearest first.
fn outside(root: &Node, table: &Path) -> Result<Vec<Path>> {
    let (mut paths, mut inner) = (Vec::new(), table.clone());
    while !inner.segments().is_empty() {
        let group = inner.parent();
        let others = root.get(&group)?.names()?.into_iter().filter(|name| name != inner.name());
        paths.extend(others.map(|name| group.join(&name)));
        inner = group;
    }
    Ok(paths)
}

/// One more sentence, unless there are no paths.
fn listed(heading: &str, paths: &[Path]) -> String {
    let names: Vec<String> = paths.iter().take(NAMED).map(Path::to_string).collect();
    match paths.len() {
        0 => String::new(),
        1..=NAMED => format!(" {heading}: {}.", names.join(", ")),
        count => format!(" {heading}: {} and {} more.", names.join(", "), count - NAMED),
    }
}
