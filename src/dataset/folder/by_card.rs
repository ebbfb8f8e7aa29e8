//! The plan of a folder whose card declares subsets and splits.

use foldhash::HashSet;

use super::card::{self, Subset};
use super::files::{data, in_order};
use super::plan::{Evidence, FolderLevel, Plan, PlannedPart, Role};
use crate::array::sort_by_key;
use crate::format::file_names::{base_name, is_skipped, suffix};
use crate::format::store_format;
use crate::source::pace::Pace;
use crate::source::{Store, Subfolder};

/// A part for each subset of which any file is here, the main one first, and the others' names.
pub async fn parts(files: &Subfolder, mut subsets: Vec<Subset>) -> (Vec<PlannedPart>, Vec<String>) {
    sort_by_key(&mut subsets, |subset| !subset.is_default);
    let (mut parts, mut absent, mut pace) = (Vec::new(), Vec::new(), Pace::default());
    let mut seen = HashSet::default();
    for subset in subsets.iter().filter(|subset| seen.insert(&subset.name)) {
        pace.after(files.listed().count() * subset.splits.len().max(1)).await;
        let role = if parts.is_empty() { Role::Split } else { Role::Other };
        match of_subset(files, subset) {
            Some(plan) => parts.push(PlannedPart { name: subset.name.clone(), plan, role }),
            None => absent.push(subset.name.clone()),
        }
    }
    (parts, absent)
}

fn of_subset(files: &Subfolder, subset: &Subset) -> Option<Plan> {
    let folder =
        subset.folder.strip_suffix('/').map_or_else(|| files.clone(), |name| files.below(name));
    if subset.splits.is_empty() {
        return (!data(&folder).is_empty()).then_some(Plan::Folder(folder, FolderLevel::Subset));
    }
    let (mut parts, mut has_files) = (Vec::new(), false);
    for (name, patterns) in &subset.splits {
        let found: Vec<Vec<usize>> =
            patterns.iter().map(|pattern| matching(&folder, pattern)).collect();
        has_files |= found.iter().any(|positions| !positions.is_empty());
        let plan = match found.iter().position(Vec::is_empty) {
            None => {
                // A pattern with a number in its name may well mean only some of a series.
                let chooses = |pattern: &String| {
                    base_name(pattern).contains(|own: char| own.is_ascii_digit())
                };
                let evidence =
                    if patterns.iter().any(chooses) { Evidence::Declared } else { Evidence::Named };
                of_split(&folder, found.concat(), evidence)
            }
            Some(unmatched) => Plan::Broken(error!(
                NotFound,
                "README.md gives \"{}\" for this split, and there is no such file. Download it.",
                patterns[unmatched]
            )),
        };
        parts.push(PlannedPart { name: name.clone(), plan, role: Role::Split });
    }
    has_files.then(|| Plan::Parts(parts.into()))
}

/// The positions of the files that match a pattern, in the order of their names.
fn matching(folder: &Subfolder, pattern: &str) -> Vec<usize> {
    let matches = card::matcher(pattern);
    let found =
        folder.listed().filter(|(_, key)| matches(key) && (*key == pattern || !is_skipped(key)));
    in_order(folder, found.map(|(position, _)| position).collect())
}

fn of_split(folder: &Subfolder, mut positions: Vec<usize>, evidence: Evidence) -> Plan {
    let mut seen = HashSet::default();
    positions.retain(|&position| seen.insert(position));
    let files = folder.narrowed("", &positions);
    let suffixes: HashSet<String> = files.keys().into_iter().map(suffix).collect();
    match suffixes.len() == 1 && store_format(&files).is_none() {
        true => Plan::Shards(files, evidence),
        false => Plan::Folder(files, FolderLevel::Split),
    }
}
