//! The tables that an audit looks at.

use crate::Result;
use crate::array::sort_by_key;
use crate::dataset::folder::{split_named_in, split_rank};
use crate::dataset::{Dataset, View};
use crate::layout::Declaration;
use crate::tree::Path;

/// A table whose path names a split, as `/en/train` does.
struct Split<'a> {
    path: &'a Path,
    /// What comes before the name, and so tells one subset from another.
    subset: &'a [String],
    name: &'a str,
}

impl Dataset {
    /// The splits of each subset, the training split first. Any other table is a family of its own.
    pub(super) async fn subjects(&self, path: Option<&Path>) -> Result<Vec<Vec<View>>> {
        let plain = Declaration::default();
        if let Some(fault) =
            self.split_parts().into_iter().find_map(Result::err).filter(|_| path.is_none())
        {
            return Err(fault);
        }
        let families = if path.is_some() { Vec::new() } else { self.split_families() };
        if families.is_empty() {
            return Ok(vec![vec![self.table(path, &plain).await?]]);
        }
        let mut subjects = Vec::new();
        for family in families {
            let mut views = Vec::new();
            for split in family {
                views.push(self.table(Some(split.path), &plain).await?);
            }
            subjects.push(views);
        }
        Ok(subjects)
    }

    /// The paths of the tables that are splits: those of each subset, the training split first.
    pub(crate) fn splits(&self) -> Vec<&Path> {
        self.split_families().iter().flatten().map(|split| split.path).collect()
    }

    /// Of the tables within one split, only the first, which is its main one.
    fn split_families(&self) -> Vec<Vec<Split<'_>>> {
        let (declared, mut families) = (self.split_parts(), Vec::<Vec<Split>>::new());
        for (path, ..) in self.tables() {
            let segments = path.segments();
            let is_declared = |&at: &usize| {
                declared.iter().flatten().any(|part| *part.segments() == segments[..=at])
            };
            let named = |at: usize| split_named_in(&segments[at]);
            let names_split = |at: &usize| named(*at).is_some() || is_declared(at);
            let Some(at) = (0..segments.len()).rfind(names_split) else { continue };
            // The files of one split, such as `X_train.npy` and `y_train.npy`, only name it again.
            let is_same = |outer: &usize| {
                is_declared(outer) && named(at).is_some() && named(*outer) == named(at)
            };
            let at = (0..at).rfind(is_same).unwrap_or(at);
            let split = Split { path, subset: &segments[..at], name: &segments[at] };
            match families.iter_mut().find(|family| family[0].subset == split.subset) {
                Some(family) if family.iter().any(|other| other.name == split.name) => {}
                Some(family) => family.push(split),
                None => families.push(vec![split]),
            }
        }
        families.iter_mut().for_each(|family| sort_by_key(family, |split| split_rank(split.name)));
        families
    }
}
