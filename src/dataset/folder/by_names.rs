//! The plan of a folder whose names tell of splits and subsets.

use foldhash::{HashMap, HashSet};

use super::files::{data, may_be_sidecar, may_hold_table};
use super::plan::{FolderLevel, Plan, PlannedPart, Role};
use super::series::CountedName;
use super::splits::{self, Mention};
use super::{partitions, tree};
use crate::array::sort_by_key;
use crate::source::{Store, StoreKind, Subfolder};

/// Pictures or sounds in the folders of splits. One class may well be called `test`, so either all
/// lie in such folders, or one of those has classes of its own.
pub fn in_folders(files: &Subfolder) -> Option<Plan> {
    let is_in_split = |key: &str, above: usize| {
        splits::mention(key, key.matches('/').count().saturating_sub(above)).is_some()
    };
    let mut media = data(files);
    media.retain(|(_, key)| !may_hold_table(key));
    let has_splits = media.iter().all(|(_, key)| is_in_split(key, 0))
        || media.iter().any(|(_, key)| is_in_split(key, 1));
    has_splits.then(|| plan(files, usize::MAX))?
}

/// A part for each split that the first `depth` segments of the keys name, and one for each file or
/// folder that is in none. `None` if they name no split.
pub fn plan(files: &Subfolder, depth: usize) -> Option<Plan> {
    let data = data(files);
    let tables = data.iter().copied().filter(|(_, key)| may_hold_table(key));
    let positions: Vec<usize> = tables.clone().map(|(position, _)| position).collect();
    let is_in_split_folder = |key: &&str| splits::mention(key, key.matches('/').count()).is_some();
    let may_be_shard =
        |(_, key): &(usize, &str)| !may_be_sidecar(key) || CountedName::of(key).is_some();
    let (shards, names): (Vec<usize>, Vec<&str>) = tables.filter(may_be_shard).unzip();
    let counted =
        splits::of_counted_names(&names).filter(|_| !names.iter().any(is_in_split_folder));
    let mentions: Vec<(usize, Mention)> = match counted {
        Some(mentions) => shards.into_iter().zip(mentions).collect(),
        None => {
            // A picture or a hidden file is in a split only by its folder.
            let mention = |(position, key)| {
                let is_table = positions.binary_search(&position).is_ok();
                let depth =
                    if is_table { depth } else { depth.min(str::matches(key, '/').count()) };
                Some((position, splits::mention(key, depth)?))
            };
            files.listed().filter_map(mention).collect()
        }
    };
    let is_data = |position: &usize| data.binary_search_by_key(position, |own| own.0).is_ok();
    let subset = |mention: &Mention| {
        mention
            .before
            .split('/')
            .filter(|name| partitions::pair(name).is_none())
            .collect::<String>()
    };
    let of_data = || mentions.iter().filter(|(position, _)| is_data(position));
    let first = subset(&of_data().next()?.1);
    match files.kind() {
        // The files of a list may lie anywhere, so a word in some of their paths tells nothing.
        StoreKind::List if of_data().count() < positions.len() => return None,
        StoreKind::List => {}
        _ if of_data().any(|(_, mention)| subset(mention) != first) => {
            return Some(as_subsets(files));
        }
        _ => {}
    }

    let mut members: HashMap<&str, Vec<usize>> = HashMap::default();
    mentions
        .iter()
        .for_each(|(position, own)| members.entry(own.split).or_default().push(*position));
    let mut members: Vec<_> =
        members.into_iter().filter(|(_, own)| own.iter().any(is_data)).collect();
    sort_by_key(&mut members, |(split, _)| (splits::rank(split), *split));
    let mut parts: Vec<PlannedPart> =
        members.iter().map(|(name, own)| split(name, files.narrowed("", own))).collect();

    let in_split: HashSet<usize> = mentions.iter().map(|(position, _)| *position).collect();
    let rest: Vec<usize> =
        files.listed().map(|own| own.0).filter(|own| !in_split.contains(own)).collect();
    let is_free = |part: &PlannedPart| members.iter().all(|(name, _)| *name != part.name);
    let others = tree::entries(&files.narrowed("", &rest), FolderLevel::Split).into_iter();
    parts.extend(others.map(|part| match is_free(&part) {
        true => part,
        false => PlannedPart { name: format!("{} (rest)", part.name), ..part },
    }));
    Some(Plan::Parts(parts.into()))
}

fn split(name: &str, files: Subfolder) -> PlannedPart {
    let plan = Plan::Folder(files, FolderLevel::Split);
    PlannedPart { name: name.to_owned(), plan, role: Role::Split }
}

/// Folders that each have splits of their own. The first, or the one called `default`, is the main one.
fn as_subsets(files: &Subfolder) -> Plan {
    let mut parts = tree::entries(files, FolderLevel::Dataset);
    sort_by_key(&mut parts, |part| {
        (!matches!(part.plan, Plan::Folder(..)), part.name != "default")
    });
    parts.iter_mut().take(1).for_each(|main| main.role = Role::Split);
    Plan::Parts(parts.into())
}
