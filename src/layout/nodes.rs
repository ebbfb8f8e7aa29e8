//! Ways to look over a tree that may have damaged nodes and loops.

use foldhash::{HashMap, HashSet};

use crate::array::{DType, Object, Values, format_time};
use crate::tree::{Item, Node};
use crate::{Code, Error, Result};

/// One step opens this many nodes, whose bytes a slow source fetches together.
pub const BATCH: usize = 1000;

/// Hard links can lead back to a group that was met before.
pub fn is_new(node: &Node, seen: &mut HashSet<u64>) -> bool {
    match &node.item {
        Item::Group(group) => group.identity().is_none_or(|identity| seen.insert(identity)),
        _ => true,
    }
}

/// The value, or else nothing and one more fault. A failure of the host is no fault of the file's.
pub fn set_aside<T>(result: Result<T>, faults: &mut Vec<Error>) -> Result<Option<T>> {
    match result {
        Err(error) if error.code() != Code::Io => {
            faults.push(error);
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// The values among `results`, whose errors are [set aside](set_aside).
pub fn sifted<T>(
    results: impl Iterator<Item = Result<T>>,
    faults: &mut Vec<Error>,
) -> Result<Vec<T>> {
    // All are tried before any fails, so that a slow source learns of all their bytes at once.
    let results: Vec<_> = results.collect();
    results.into_iter().filter_map(|result| set_aside(result, faults).transpose()).collect()
}

/// The children that can be opened. `faults` is told why the others cannot.
pub fn readable(node: &Node, faults: &mut Vec<Error>) -> Result<Vec<Node>> {
    sifted(node.names()?.iter().map(|name| node.child(name)), faults)
}

/// The [`readable`] children of the group at a path below `node`, which need not exist.
pub fn members(node: &Node, path: &str, faults: &mut Vec<Error>) -> Result<Vec<Node>> {
    let Some(group) = set_aside(find_below(node, path), faults)?.flatten() else {
        return Ok(Vec::new());
    };
    let children = readable(&group, faults);
    Ok(set_aside(children, faults)?.unwrap_or_default())
}

/// Why some of a node's attributes cannot be read. Each of those reads as `{ error }`.
pub fn attribute_faults(node: &Node) -> Result<Vec<Error>> {
    let fault = |(name, value): &(String, Object)| {
        let reason = value.fault()?;
        Some(error!(Corrupt, "The attribute \"{name}\" cannot be read. {reason}").at(&node.path))
    };
    Ok(node.attributes()?.iter().filter_map(fault).collect())
}

/// The node at a path below `node`, if there is one.
pub fn find_below(node: &Node, path: &str) -> Result<Option<Node>> {
    let descend = |node: Option<Node>, name| node.map_or(Ok(None), |node| node.find(name));
    path.split('/').try_fold(Some(node.clone()), descend)
}

/// Whether a node is a group with all these children, damaged or not.
pub fn has_all(node: &Node, names: &[&str]) -> bool {
    node.is_group() && names.iter().all(|name| !matches!(find_below(node, name), Ok(None)))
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

/// A node in which one attribute has another value, or is left out.
pub fn with_attribute(node: &Node, name: &str, value: Option<Object>) -> Node {
    let (old, name) = (node.clone(), name.to_owned());
    node.clone().with_lazy_attributes(move || {
        let mut attributes = old.attributes()?;
        let position = attributes.iter().position(|(own, _)| *own == name);
        let place = position.map_or(attributes.len()..attributes.len(), |at| at..at + 1);
        attributes.splice(place, value.clone().map(|value| (name.clone(), value)));
        Ok(attributes)
    })
}

/// Gives each column a name that no earlier one has.
#[derive(Default)]
pub struct FreeNames {
    /// How often each name has been asked for.
    asked: HashMap<String, usize>,
}

impl FreeNames {
    /// The name itself the first time, and then `name.1`, `name.2` and so on.
    pub fn take(&mut self, name: &str) -> String {
        let mut name = name.to_owned();
        loop {
            let asked = self.asked.entry(name.clone()).or_default();
            *asked += 1;
            match *asked {
                1 => return name,
                times => name = format!("{name}.{}", times - 1),
            }
        }
    }
}

/// Each of some labels as text. A time is in ISO 8601, and a tuple has a slash between its parts.
pub fn printed_values(labels: &Values) -> Result<Vec<String>> {
    let dtype = crate::tree::Form::of(labels).dtype();
    let printed = |label: Object| match (label, dtype) {
        (Object::Int(count), Some(DType::Datetime(unit))) => {
            format_time(count as i64, unit).unwrap_or_else(|| count.to_string())
        }
        (Object::Float(float), Some(DType::Float32)) => format!("{:?}", float as f32),
        (Object::List(parts), _) => parts.iter().map(Object::printed).collect::<Vec<_>>().join("/"),
        (other, _) => other.printed(),
    };
    Ok(labels.to_list()?.into_list().into_iter().map(printed).collect())
}
