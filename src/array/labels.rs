//! Names for axes and for the positions on them.

use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

use foldhash::HashMap;

use super::{Dense, Runs};
use crate::Result;

/// The name of one position. The number 1 and the text "1" differ.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Label {
    Int(i64),
    Text(String),
}

impl fmt::Display for Label {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Label::Int(int) => int.fmt(out),
            Label::Text(text) => text.fmt(out),
        }
    }
}

impl From<&str> for Label {
    fn from(text: &str) -> Label {
        Label::Text(text.to_owned())
    }
}

/// One label for each position, found by hash. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Labels(Rc<(Vec<Label>, OnceCell<HashMap<Label, usize>>)>);

impl Labels {
    /// The elements of an array of text or integers.
    pub(crate) fn from_dense(dense: &Dense) -> Result<Labels> {
        Ok(match dense.dtype().is_string() {
            true => dense.to_text()?.into_iter().map(Label::Text).collect(),
            false => dense.to_i64s()?.into_iter().map(Label::Int).collect(),
        })
    }

    /// The labels, in order.
    pub fn as_slice(&self) -> &[Label] {
        &self.0.0
    }

    /// The first position that has this label.
    pub fn position(&self, label: &Label) -> Option<usize> {
        let last_first = || self.as_slice().iter().cloned().enumerate().rev();
        let positions =
            self.0.1.get_or_init(|| last_first().map(|(at, label)| (label, at)).collect());
        positions.get(label).copied()
    }

    pub(crate) fn take(&self, positions: &Runs) -> Labels {
        positions.slices().flat_map(|run| &self.as_slice()[run]).cloned().collect()
    }
}

impl PartialEq for Labels {
    fn eq(&self, other: &Labels) -> bool {
        self.as_slice() == other.as_slice()
    }
}

impl FromIterator<Label> for Labels {
    fn from_iter<I: IntoIterator<Item = Label>>(labels: I) -> Labels {
        Labels(Rc::new((labels.into_iter().collect(), OnceCell::new())))
    }
}

/// What a file says of an axis.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    pub name: Option<String>,
    pub labels: Option<Labels>,
}
