//! What a folder's files are to one another, as far as their names tell.

use foldhash::HashMap;

use super::card::Subset;
use super::files::{data, in_order, is_marker, may_be_sidecar, may_hold_table};
use super::plan::{Evidence, FolderLevel, Plan, PlannedPart, Role};
use super::series::is_series;
use super::{by_card, by_names, card, checkpoint, partitions, saved, splits, tree};
use crate::Result;
use crate::format::file_names::{is_set_aside, listed, suffix};
use crate::format::{self, Format, Note, OpenOptions};
use crate::source::pace::Pace;
use crate::source::{Store, StoreKind, Subfolder};

pub struct Planner<'a> {
    pub options: &'a OpenOptions,
    pub notes: &'a mut Vec<Note>,
}

impl Planner<'_> {
    /// Plans one level of a folder. Its parts are planned when they are opened.
    pub async fn plan(&mut self, mut files: Subfolder, level: FolderLevel) -> Result<Plan> {
        let may_join = self.options.shards != Some(false);
        let level = if may_join { level } else { FolderLevel::Split };
        let may_have_splits = level != FolderLevel::Split;
        let given = files.clone();
        loop {
            give_way_after(&files).await;
            if let Some(plan) = self.declared(&files, level).await? {
                return Ok(plan);
            }
            match only_folder(&files, may_have_splits) {
                Some(name) if may_join => files = files.below(&name),
                _ => break,
            }
        }
        ensure!(
            !data(&files).is_empty(),
            Empty,
            "This folder has no data: it is empty, or has only a README and hidden files. A folder whose name starts with `_` is hidden too."
        );
        self.note_table_log(&files);
        let has_markers = files.listed().any(|(_, key)| key.contains('/') && is_marker(key));
        // A Zarr store reads its groups whatever they are called.
        if !has_markers && self.note_set_aside(&given) {
            // Otherwise each split would repeat the note.
            let others = files.listed().filter(|(_, key)| !is_set_aside(key));
            files = files.narrowed("", &others.map(|(position, _)| position).collect::<Vec<_>>());
        }
        // Within a Zarr store, `train` is only a group's name.
        let depth = if has_markers { 1 } else { usize::MAX };
        if may_have_splits && let Some(plan) = by_names::plan(&files, depth) {
            return Ok(plan);
        }
        let shards = (may_join && !has_markers).then(|| self.as_shards(&files)).flatten();
        Ok(shards.unwrap_or_else(|| tree::of(&files, level)))
    }

    /// The plan of a folder that says itself what it is.
    async fn declared(&mut self, files: &Subfolder, level: FolderLevel) -> Result<Option<Plan>> {
        if files.has(saved::SPLITS) {
            let part = |name: String| {
                let plan = Plan::Saved(files.below(&name));
                PlannedPart { name, plan, role: Role::Split }
            };
            return Ok(Some(Plan::Parts(
                saved::splits(files).await?.into_iter().map(part).collect(),
            )));
        }
        if saved::is_split(files) {
            return Ok(Some(Plan::Saved(files.clone())));
        }
        if let Some(index) = checkpoint::index(files).filter(|_| self.options.shards != Some(false))
        {
            return Ok(Some(Plan::Checkpoint(files.clone(), index)));
        }
        let format = format::store_format(files);
        give_way_after(files).await;
        let may_have_splits =
            level != FolderLevel::Split && format.is_none_or(|own| own == Format::Classes);
        if may_have_splits
            && level == FolderLevel::Dataset
            && let Some(plan) = self.by_card(files).await?
        {
            return Ok(Some(plan));
        }
        let by_folders = || may_have_splits.then(|| by_names::in_folders(files)).flatten();
        let plan = format.map(|_| by_folders().unwrap_or_else(|| Plan::Whole(files.clone())));
        give_way_after(files).await;
        Ok(plan)
    }

    /// `None` unless the folder has a card with a subset of which any file is here.
    async fn by_card(&mut self, files: &Subfolder) -> Result<Option<Plan>> {
        let subsets = card::subsets(files).await?.unwrap_or_else(|fault| {
            let message = format!("The YAML of README.md cannot be read, so the splits are told from the files' names. {fault}");
            self.note("unread-card", message);
            Vec::new()
        });
        let is_wanted =
            |subset: &&Subset| self.options.subset.as_ref().is_none_or(|name| *name == subset.name);
        if let Some(subset) =
            subsets.iter().filter(is_wanted).find(|subset| !subset.settings.is_empty())
        {
            let settings = listed(&subset.settings.iter().map(String::as_str).collect::<Vec<_>>());
            let message = format!(
                "README.md gives \"{}\" settings that deckle does not follow, so `datasets` may read it otherwise: {settings}.",
                subset.name
            );
            self.note("unread-card", message);
        }
        let (parts, absent) = by_card::parts(files, subsets).await;
        if let Some(name) = self.options.subset.as_ref().filter(|name| absent.contains(name)) {
            bail!(NotFound, "No file of the subset \"{name}\" is here. Download it.");
        }
        let is_one_wanted = self.options.subset.is_some();
        if !absent.is_empty() && !is_one_wanted {
            let names = listed(&absent.iter().map(String::as_str).collect::<Vec<_>>());
            self.note(
                "absent-subsets",
                format!("README.md declares subsets of which no file is here: {names}."),
            );
        }
        Ok(match &parts[..] {
            [] => None,
            [only] if absent.is_empty() && !is_one_wanted => Some(only.plan.clone()),
            _ => Some(Plan::Parts(parts.into())),
        })
    }

    /// The files of the commonest suffix, unless the others are datasets too.
    fn as_shards(&mut self, files: &Subfolder) -> Option<Plan> {
        let (members, others) = of_commonest_suffix(files);
        let shards =
            files.narrowed("", &in_order(files, members.iter().map(|own| own.0).collect()));
        let keys: Vec<String> = shards.listed().map(|(_, key)| shards.whole_key(key)).collect();
        let is_named = is_series(&keys) || !partitions::of(&keys).is_empty();
        let evidence = match (files.kind(), is_named) {
            (StoreKind::List, _) => Evidence::Given,
            (_, true) => Evidence::Named,
            (_, false) => Evidence::Alike,
        };

        let left_out: Vec<&str> = others.iter().map(|own| own.1).collect();
        let may_leave_out =
            |key: &&str| !may_hold_table(key) || may_be_sidecar(key) && is_named && keys.len() > 1;
        // Folders of pictures beside their labels are no afterthought.
        let are_many = left_out.len() >= keys.len() && left_out.iter().any(|key| key.contains('/'));
        if keys.is_empty() || are_many || !left_out.iter().all(may_leave_out) {
            return None;
        }
        if !left_out.is_empty() {
            let message = format!("These files are not part of the table: {}.", listed(&left_out));
            let note = Note::new("skipped-files", &"/", message);
            let other_way = OpenOptions { shards: Some(false), ..self.options.clone() };
            self.notes.push(Note { options: Some(other_way), ..note });
        }
        self.note_synonyms(&shards);
        Some(Plan::Shards(shards, evidence))
    }

    /// People who keep `eval.csv` beside `test.csv` seldom mean one split.
    fn note_synonyms(&mut self, shards: &Subfolder) {
        if let Some([one, other]) = splits::named_differently(&shards.keys()) {
            let message = format!(
                "\"{one}\" and \"{other}\" name the same split in different words, so they are joined, as `datasets` would join them."
            );
            self.note("guessed-shards", message);
        }
    }

    /// Tells whether any file is left out for its folder's name.
    fn note_set_aside(&mut self, files: &Subfolder) -> bool {
        let keys: Vec<&str> = files.keys().into_iter().filter(|key| is_set_aside(key)).collect();
        // A file that the caller gave counts wherever it lies.
        if keys.is_empty() || files.kind() == StoreKind::List {
            return false;
        }
        let message = format!(
            "These files are left out, as pyarrow leaves out folders whose names start with `_`: {}.",
            listed(&keys)
        );
        self.note("skipped-files", message);
        true
    }

    fn note_table_log(&mut self, files: &Subfolder) {
        let has = |start: &str| files.listed().any(|(_, key)| key.starts_with(start));
        let logs =
            [("_delta_log/", "Delta Lake"), (".hoodie/", "Hudi"), ("metadata/snap-", "Iceberg")];
        if let Some((_, name)) = logs.iter().find(|(start, _)| has(start)) {
            let message = format!(
                "This is a table of {name}, whose log deckle does not read. All its files are \
                 read, so rows that were deleted or replaced may be among them."
            );
            self.note("unknown-convention", message);
        }
    }

    fn note(&mut self, code: &'static str, message: String) {
        self.notes.push(Note::new(code, &"/", message));
    }
}

/// Lets the host in after a look at each file's name, if they are many.
async fn give_way_after(files: &Subfolder) {
    Pace::default().after(8 * files.listed().count()).await;
}

/// The position and key of each of some files.
type Listed<'f> = Vec<(usize, &'f str)>;

/// The files of the suffix that most tables have, and the others.
fn of_commonest_suffix(files: &Subfolder) -> (Listed<'_>, Listed<'_>) {
    let all = data(files);
    // In a list, an input without a name goes with the first that has one.
    let first = all.iter().map(|(_, key)| suffix(key)).find(|own| !own.is_empty());
    let unnamed = first.filter(|_| files.kind() == StoreKind::List).unwrap_or_default();
    let kind =
        |key| Some(suffix(key)).filter(|own| !own.is_empty()).unwrap_or_else(|| unnamed.clone());

    let mut counts: HashMap<(bool, String), usize> = HashMap::default();
    for (_, key) in all.iter().filter(|(_, key)| may_hold_table(key)) {
        *counts.entry((!may_be_sidecar(key), kind(key))).or_default() += 1;
    }
    let ranks = counts.into_iter().map(|((is_table, suffix), count)| (is_table, count, suffix));
    let commonest = ranks.max().map(|(.., suffix)| suffix);
    all.into_iter().partition(|(_, key)| commonest == Some(kind(key)))
}

/// The folder that holds all the data, unless its name is what tells their split.
fn only_folder(files: &Subfolder, may_have_splits: bool) -> Option<String> {
    let data = data(files);
    let (name, _) = data.first()?.1.split_once('/')?;
    let within =
        |(_, key): &(usize, &'_ str)| key.strip_prefix(name)?.strip_prefix('/').map(str::to_owned);
    let inner: Vec<String> = data.iter().map(within).collect::<Option<_>>()?;
    let tells_split = may_have_splits
        && splits::named_in(name).is_some()
        && inner.iter().all(|key| splits::mention(key, usize::MAX).is_none());
    (!tells_split).then(|| name.to_owned())
}
