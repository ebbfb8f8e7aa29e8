//! The plan of unlike files.

use foldhash::HashMap;

use super::files::{is_data, may_hold_table};
use super::plan::{FolderLevel, Plan, PlannedPart, Role};
use crate::array::{sort_by, sort_by_key};
use crate::format::file_names::{is_skipped, natural};
use crate::source::{Store, StoreKind, Subfolder};

/// Each file and each folder as a dataset of its own.
pub fn of(files: &Subfolder, level: FolderLevel) -> Plan {
    Plan::Parts(entries(files, level).into())
}

pub fn entries(files: &Subfolder, level: FolderLevel) -> Vec<PlannedPart> {
    let (mut folders, mut names) = (HashMap::<&str, Vec<usize>>::default(), Vec::new());
    for (position, key) in files.listed() {
        match key.split_once('/') {
            Some((folder, _)) => folders.entry(folder).or_default().push(position),
            None if is_skipped(key) => {}
            None => names.push((position, key, Plan::File(files.narrowed("", &[position])))),
        }
    }
    let keys = files.keys();
    for (name, positions) in folders {
        if positions.iter().any(|&position| is_data(files, keys[position])) {
            let files = files.narrowed(&format!("{name}/"), &positions);
            names.push((positions[0], name, Plan::Folder(files, level)));
        }
    }
    match files.kind() {
        StoreKind::List => sort_by_key(&mut names, |own| own.0),
        _ => sort_by(&mut names, |one, other| natural(one.1, other.1)),
    }
    let part = |(_, name, plan): (usize, &str, Plan)| {
        let is_document = matches!(plan, Plan::File(_)) && !may_hold_table(name);
        PlannedPart {
            name: name.to_owned(),
            plan,
            role: if is_document { Role::Document } else { Role::Other },
        }
    };
    names.into_iter().map(part).collect()
}
