//! Where a node is in its tree.

use std::fmt;
use std::rc::Rc;

/// The names that lead from the root to a node. A name may itself hold a `/`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path(Rc<Vec<String>>);

impl Path {
    /// The names, from the root down.
    pub fn segments(&self) -> &[String] {
        &self.0
    }

    /// The last name. The root's is empty.
    pub(crate) fn name(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    pub(crate) fn join(&self, name: &str) -> Path {
        self.0.iter().cloned().chain([name.to_owned()]).collect()
    }

    pub(crate) fn followed_by(&self, rest: &Path) -> Path {
        self.0.iter().chain(rest.segments()).cloned().collect()
    }

    /// The text of a path below this one, which is not the root, from its text within it.
    pub(crate) fn around(&self, within: &str) -> String {
        format!("{self}{}", within.trim_end_matches('/'))
    }

    pub(crate) fn parent(&self) -> Path {
        self.0[..self.0.len().saturating_sub(1)].iter().cloned().collect()
    }
}

/// Splits at each `/`.
impl From<&str> for Path {
    fn from(text: &str) -> Path {
        text.split('/').filter(|name| !name.is_empty()).map(str::to_owned).collect()
    }
}

impl FromIterator<String> for Path {
    fn from_iter<I: IntoIterator<Item = String>>(names: I) -> Path {
        Path(Rc::new(names.into_iter().collect()))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "/{}", self.0.join("/"))
    }
}
