//! What the compared columns of a table hold, and whether another table's can be compared with them.

use deckle_kernels::hash::{Atom, MISSING};
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::array::{DType, Label, empty_list};
use crate::table::{Column, Table};
use crate::tree::{Content, Form};

/// What a message calls two tables that have no names.
pub const THESE_TWO: [&str; 2] = ["this table", "the other table"];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Kinds(Vec<Kind>);

/// A column's name, what it holds, such as "lists of text", a row that shows it, and its [`legends`].
/// A column of nothing but missing values and empty lists has no such row, and can meet any other.
#[derive(Clone, Serialize, Deserialize)]
struct Kind(
    String,
    String,
    Option<u64>,
    #[serde(default, skip_serializing_if = "has_no_names")] Vec<Vec<String>>,
);

fn has_no_names(legends: &[Vec<String>]) -> bool {
    legends.iter().all(Vec::is_empty)
}

impl Kinds {
    /// The columns of a table, under the `names` by which they were extracted.
    pub fn of(table: &Table, names: &[String]) -> Kinds {
        let of_column = |(column, name): (&Column, &String)| {
            let value = column.array.form().inside(1);
            Kind(name.clone(), kind(&value), None, legends(&value))
        };
        Kinds(table.columns().iter().zip(names).map(of_column).collect())
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|Kind(name, ..)| name.as_str()).collect()
    }

    pub fn only(&self, names: &[String]) -> Kinds {
        let names: HashSet<&String> = names.iter().collect();
        Kinds(self.0.iter().filter(|Kind(name, ..)| names.contains(name)).cloned().collect())
    }

    /// Looks for telling rows in a block, which has the atoms of each column.
    pub fn meet(&mut self, block: &[Vec<Atom>], number_of: &dyn Fn(u64) -> u64) {
        let untelling = [MISSING, empty_list()];
        for (Kind(_, _, row, _), atoms) in self.0.iter_mut().zip(block) {
            let telling = || atoms.iter().position(|atom| !untelling.contains(atom));
            *row = row.or_else(|| telling().map(|position| number_of(position as u64)));
        }
    }

    /// Refuses columns of one name of which no two values could be equal, or equal ones would not
    /// mean the same.
    pub fn require_like(&self, other: &Kinds, [here, there]: [&str; 2]) -> Result<()> {
        for (Kind(name, own, row, _), Kind(_, theirs, their_row, _)) in self.beside(other) {
            let (Some(row), Some(their_row)) = (row, their_row) else { continue };
            ensure!(
                own == theirs,
                Argument,
                "The column \"{name}\" cannot be compared: it holds {own} in {here} (row {row}), \
                 but {theirs} in {there} (row {their_row}). Leave it out or, for a text file, set \
                 its type with the option `dtypes` or `dates`."
            );
        }
        self.require_like_legends(other, [here, there])
    }

    /// Values are compared as numbers and by position, so those have to stand for the same things.
    pub fn require_like_legends(&self, other: &Kinds, [here, there]: [&str; 2]) -> Result<()> {
        for (Kind(name, .., own), Kind(.., theirs)) in self.beside(other) {
            for (legend, (own, theirs)) in own.iter().zip(theirs).enumerate() {
                let differs = |(own, theirs): (&String, &String)| {
                    own != theirs && !own.is_empty() && !theirs.is_empty()
                };
                let Some(at) = own.iter().zip(theirs).position(differs) else { continue };
                let (what, remedy) = match legend {
                    0 => (
                        "class",
                        "Number the classes alike, or drop their names with `withMeaning`",
                    ),
                    _ => (
                        "position",
                        "Give both the same labels in the same order with `keepLabels`",
                    ),
                };
                bail!(
                    Argument,
                    "The column \"{name}\" cannot be compared: its {what} {at} is \"{}\" in {here}, \
                     but \"{}\" in {there}. {remedy}.",
                    own[at],
                    theirs[at]
                );
            }
        }
        Ok(())
    }

    /// Each column with the other table's of that name.
    fn beside<'a>(&'a self, other: &'a Kinds) -> Vec<(&'a Kind, &'a Kind)> {
        let theirs: HashMap<&String, &Kind> = other.0.iter().map(|own| (&own.0, own)).collect();
        self.0.iter().filter_map(|own| Some((own, *theirs.get(&own.0)?))).collect()
    }
}

fn kind(value: &Form) -> String {
    let innermost = match (&value.content, value.dtype()) {
        (Content::Ragged(item), _) => format!("lists of {}", kind(item)),
        (_, None) => "records".into(),
        (_, Some(DType::Str | DType::Bytes)) => "text".into(),
        (_, Some(DType::Datetime(_))) => "times".into(),
        (_, Some(DType::Timedelta(_))) => "durations".into(),
        _ => "numbers".into(),
    };
    "lists of ".repeat(value.shape.len()) + &innermost
}

/// The names of a value's classes, and then the labels of each of its axes. A list is an axis too.
fn legends(value: &Form) -> Vec<Vec<String>> {
    let mut legends = vec![value.classes().map_or(Vec::new(), |names| names.to_vec())];
    let mut level = value;
    loop {
        for axis in 0..level.shape.len() {
            let labels = level.labels(axis).map_or(&[][..], |labels| labels.as_slice());
            legends.push(labels.iter().map(Label::to_string).collect());
        }
        let Content::Ragged(item) = &level.content else { return legends };
        legends.push(Vec::new());
        level = item;
    }
}
