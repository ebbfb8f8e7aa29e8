//! Arrays whose names tell their split, as `x_train` and `y_test` do: a table for each split.

use std::rc::Rc;

use foldhash::HashSet;

use super::Found;
use super::nodes::commonest;
use super::records::Siblings;
use crate::tree::{Array, Node};
use crate::{Error, Result};

pub struct Split {
    /// What names it in a file.
    pub word: &'static str,
    table: &'static str,
}

/// A word stands before any that it starts with.
pub const SPLITS: [Split; 9] = [
    Split { word: "training", table: "train" },
    Split { word: "train", table: "train" },
    Split { word: "validation", table: "validation" },
    Split { word: "valid", table: "validation" },
    Split { word: "eval", table: "validation" },
    Split { word: "val", table: "validation" },
    Split { word: "dev", table: "validation" },
    Split { word: "testing", table: "test" },
    Split { word: "test", table: "test" },
];

const TABLES: [&str; 3] = ["train", "validation", "test"];
const SEPARATORS: [char; 5] = ['_', '-', '.', ' ', '/'];
/// Splits of one length are told from curves, such as `train_loss` and `val_loss`, by these.
const INPUTS: [&str; 6] = ["x", "data", "images", "features", "inputs", "labels"];

/// An array of one split, and its name without that.
struct Member<'a> {
    table: &'static str,
    column: String,
    node: &'a Node,
    array: &'a Array,
}

/// The tables of a group's splits. There are none unless each of `own`, which are the columns of the
/// group's own table, is in one of them. `rest` are its other children.
pub fn tables(
    root: &Node,
    group: &Node,
    own: &[(Node, Array)],
    rest: &[Node],
    faults: &[Error],
) -> Result<Vec<Found>> {
    if own.iter().any(|(node, _)| member(node).is_none()) {
        return Ok(Vec::new());
    }
    let children = || own.iter().map(|(node, _)| node).chain(rest);
    let mut splits: Vec<Vec<Member>> = Vec::new();
    for table in TABLES {
        let mut members: Vec<Member> =
            children().filter_map(member).filter(|member| member.table == table).collect();
        let len = commonest(members.iter().map(|member| member.array.len()));
        members.retain(|member| Some(member.array.len()) == len);
        splits.extend((!members.is_empty()).then_some(members));
    }
    let [first, others @ ..] = &splits[..] else { return Ok(Vec::new()) };
    let all = || splits.iter().flatten();
    let names: HashSet<&str> = all().map(|member| member.node.path.name()).collect();
    let columns: HashSet<(&str, &str)> =
        all().map(|member| (member.table, member.column.as_str())).collect();
    let is_counterpart = |member: &Member| columns.contains(&(first[0].table, &member.column));
    let is_input = |member: &Member| INPUTS.contains(&member.column.to_ascii_lowercase().as_str());
    let are_splits = !others.is_empty()
        && others.iter().all(|split| split.iter().any(is_counterpart))
        && own.iter().all(|(node, _)| names.contains(node.path.name()))
        // `x_val` and `x_dev` would both be `x` of one table.
        && columns.len() == names.len()
        && (all().any(|member| member.array.len() != first[0].array.len()) || all().any(is_input))
        && !group.names()?.iter().any(|name| TABLES.contains(&name.as_str()));
    if !are_splits {
        return Ok(Vec::new());
    }
    let is_outside = |child: &&Node| !names.contains(child.path.name());
    let neighbours: Vec<Node> = children().filter(is_outside).cloned().collect();
    let table = |members: &Vec<Member>| {
        let column = |own: &Member| (own.column.clone(), own.node.clone(), own.array.clone());
        let layout = Siblings {
            root: root.clone(),
            node: group.clone(),
            len: members[0].array.len(),
            columns: members.iter().map(column).collect(),
            neighbours: neighbours.clone(),
            faults: faults.to_vec(),
            split: Some(members[0].table),
        };
        Found { path: group.path.join(members[0].table), layout: Rc::new(layout) }
    };
    Ok(splits.iter().map(table).collect())
}

fn member(node: &Node) -> Option<Member<'_>> {
    let array = node.as_array().filter(|array| !array.form().shape.is_empty())?;
    let (table, column) = divided(node.path.name())?;
    Some(Member { table, column, node, array })
}

/// The split that a name has as a word of its own, and the rest of the name.
fn divided(name: &str) -> Option<(&'static str, String)> {
    let lower = name.to_ascii_lowercase();
    SPLITS.iter().find_map(|split| {
        let (before, after) = lower.match_indices(split.word).find_map(|(start, word)| {
            let end = start + word.len();
            let is_word = is_border(name, start) && is_border(name, end);
            // `xtrain` and `ytest` have no border.
            let is_letter = matches!(lower.replacen(word, "", 1).as_str(), "x" | "y");
            (is_word || is_letter).then(|| (&name[..start], &name[end..]))
        })?;
        let rest = match after.trim_start_matches(SEPARATORS) {
            "" => before.trim_end_matches(SEPARATORS).to_owned(),
            after => [before, after].concat(),
        };
        (!rest.is_empty()).then_some((split.table, rest))
    })
}

/// Whether words meet at a position: at an end, at a separator, or before a capital as in `trainX`.
fn is_border(name: &str, position: usize) -> bool {
    match (name[..position].chars().next_back(), name[position..].chars().next()) {
        (Some(before), Some(after)) => {
            SEPARATORS.contains(&before)
                || SEPARATORS.contains(&after)
                || before.is_lowercase() && after.is_uppercase()
        }
        _ => true,
    }
}
