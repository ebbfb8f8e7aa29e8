//! The splits, subsets or unlike files of a folder, each of which is a dataset of its own.

use std::cell::OnceCell;

use super::Opening;
use super::plan::{Plan, PlannedPart, Role};
use crate::array::unknown_name;
use crate::dataset::contents::{Contents, FoundTable};
use crate::dataset::{Dataset, Entry, EntryKind};
use crate::format::file_names::{is_compressed, is_skipped, listed, suffix};
use crate::format::{Format, Note, store_format};
use crate::source::task::{Pending, step};
use crate::source::{Store, Subfolder, side_by_side};
use crate::tree::Path;
use crate::{Code, Error, Finding, Result};

/// The suffixes of files of which opening reads only a header or a directory.
const INDEXED: &[&str] = &[
    "parquet",
    "pq",
    "arrow",
    "feather",
    "h5",
    "hdf5",
    "hdf",
    "h5ad",
    "nc",
    "npy",
    "npz",
    "safetensors",
    "pt",
    "pth",
    "ckpt",
];

/// What it takes to open some files.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    files: usize,
    /// Of the files that have to be read to their ends.
    scanned_bytes: u64,
}

impl Cost {
    /// What opening a folder spends on parts that nobody has asked for.
    pub const ALLOWED: Cost = Cost { files: 64, scanned_bytes: 32 << 20 };

    fn less(self, spent: Cost) -> Option<Cost> {
        Some(Cost {
            files: self.files.checked_sub(spent.files)?,
            scanned_bytes: self.scanned_bytes.checked_sub(spent.scanned_bytes)?,
        })
    }
}

pub struct Part {
    planned: PlannedPart,
    opening: Opening,
    opened: OnceCell<Dataset>,
    /// Why it could not be opened with its folder.
    fault: Option<Error>,
}

impl Opening {
    /// Opens the splits, and as many of the other parts as cost little. A fault hides no other part.
    pub(super) async fn parts(&self, planned: &[PlannedPart]) -> Result<Contents> {
        let mut parts = Vec::with_capacity(planned.len());
        let mut chosen = Vec::new();
        for planned in planned {
            let is_due = match planned.role {
                Role::Split => true,
                Role::Other => self.spend_on(&planned.plan).await?,
                Role::Document => false,
            };
            chosen.extend(is_due.then_some(parts.len()));
            let opening = Opening { place: self.place.join(&planned.name), ..self.clone() };
            parts.push(Part {
                planned: planned.clone(),
                opening,
                opened: OnceCell::new(),
                fault: None,
            });
        }
        let attempt = |&position: &usize| -> Pending<'_, Option<Error>> {
            let part = &parts[position];
            Box::pin(async move { Ok(part.dataset().await.err()) })
        };
        let faults = side_by_side(&mut chosen.iter().map(attempt)).await?;
        for (position, fault) in chosen.into_iter().zip(faults) {
            // A wrong option is no fault of one part.
            match fault {
                Some(fault) if fault.code() == Code::Argument && parts.len() == 1 => {
                    return Err(fault);
                }
                fault => parts[position].fault = fault,
            }
        }
        Ok(folder_of(parts, &self.place))
    }

    /// Takes what a plan costs from the allowance, if that much is left.
    async fn spend_on(&self, plan: &Plan) -> Result<bool> {
        let (mut keys, allowed) = (Vec::new(), self.allowance.get());
        plan.for_each_folder(&mut |files| keys.extend(files_to_open(files)));
        if keys.len() > allowed.files {
            return Ok(false);
        }
        let is_scanned = |key: &str| is_compressed(key) || !INDEXED.contains(&suffix(key).as_str());
        let scanned = || keys.iter().filter(|(_, key)| is_scanned(key));
        // A file that cannot be opened costs nothing, and says so when it is tried.
        let size = |(files, key): &(Subfolder, String)| {
            files.required(key).map_or(0, |source| source.size())
        };
        let scanned_bytes = step(|| Ok(scanned().map(size).fold(0, u64::saturating_add))).await?;
        let left = self.allowance.get().less(Cost { files: keys.len().max(1), scanned_bytes });
        left.into_iter().for_each(|left| self.allowance.set(left));
        Ok(left.is_some())
    }
}

/// One more than could be allowed, at most. Chunks and pictures are read only when they are asked for.
fn files_to_open(files: &Subfolder) -> Vec<(Subfolder, String)> {
    let is_lazy = matches!(store_format(files), Some(Format::Zarr | Format::Classes));
    let keys = files.listed().filter(|(_, key)| !is_lazy && !is_skipped(key));
    keys.take(Cost::ALLOWED.files + 1).map(|(_, key)| (files.clone(), key.to_owned())).collect()
}

fn folder_of(parts: Vec<Part>, place: &Path) -> Contents {
    let (mut tables, mut notes, mut checkpoints) = (Vec::new(), Vec::new(), Vec::new());
    for (part, Dataset(contents)) in
        parts.iter().filter_map(|part| Some((part, part.opened.get()?)))
    {
        let own = Path::default().join(part.name());
        let table =
            |table: &FoundTable| FoundTable { path: own.followed_by(&table.path), ..*table };
        checkpoints.extend(contents.checkpoints.iter().map(|path| own.followed_by(path)));
        tables.extend(contents.tables.iter().map(table));
        notes.extend(
            contents.notes.iter().map(|note| Note { path: own.around(&note.path), ..note.clone() }),
        );
    }
    let unopened: Vec<&str> =
        parts.iter().filter(|part| part.is_waiting()).map(Part::name).collect();
    if !unopened.is_empty() {
        let message = format!(
            "These are opened only when you ask for them, so their tables are neither listed nor checked yet: {}.",
            listed(&unopened)
        );
        notes.push(Note::new("unopened-files", &"/", message));
    }
    let splits = parts.iter().filter(|part| part.planned.role == Role::Split);
    let mut formats = splits.filter_map(|part| part.opened.get()).map(Dataset::format);
    let format = formats.next().filter(|first| formats.all(|other| other == *first));
    Contents {
        tables,
        notes,
        checkpoints,
        parts,
        ..Contents::empty(format.unwrap_or(Format::Folder), place)
    }
}

impl Part {
    fn name(&self) -> &str {
        &self.planned.name
    }

    fn path(&self) -> Path {
        Path::default().join(self.name())
    }

    /// Whether it may hold tables, and nobody has tried to open it.
    fn is_waiting(&self) -> bool {
        self.planned.role != Role::Document && self.fault.is_none() && self.opened.get().is_none()
    }

    /// It is opened on first use, and tried again after a failure.
    async fn dataset(&self) -> Result<Dataset> {
        if let Some(dataset) = self.opened.get() {
            return Ok(dataset.clone());
        }
        let contents = self.opening.plan(self.planned.plan.clone()).await?;
        Ok(self.opened.get_or_init(|| contents.into()).clone())
    }

    /// A file that is of no format that deckle reads is not damaged for that.
    fn damage(&self) -> Option<&Error> {
        let is_foreign =
            |fault: &&Error| fault.code() == Code::Format && self.planned.role == Role::Other;
        self.fault.as_ref().filter(|fault| !is_foreign(fault))
    }
}

impl Contents {
    /// Whether its root is records with such a field, or that of one of its open parts is.
    pub(super) fn has_field(&self, name: &str) -> bool {
        self.root.as_array().is_some_and(|array| array.form().field_position(name).is_some())
            || self
                .parts
                .iter()
                .filter_map(|part| part.opened.get())
                .any(|part| part.0.has_field(name))
    }
}

impl Dataset {
    /// The dataset that holds a path, and the rest of the path within it.
    pub(in crate::dataset) async fn locate(&self, path: &Path) -> Result<(Dataset, Path)> {
        let (mut dataset, mut rest) = (self.clone(), path.segments());
        while let (parts @ [_, ..], [name, after @ ..]) = (&dataset.0.parts[..], rest) {
            let here = dataset.0.place.join(name);
            let Some(part) = parts.iter().find(|part| part.name() == name) else {
                let mut names = parts.iter().map(|part| part.name().to_owned());
                return Err(unknown_name("entry", name, &mut names).at(&here));
            };
            let inner = part.dataset().await.map_err(|error| error.under(&here))?;
            (dataset, rest) = (inner, after);
        }
        Ok((dataset, rest.iter().cloned().collect()))
    }

    /// In a folder, the path of the main table, or else of the part that is most likely to have one.
    /// A main split that is damaged is still the main one.
    pub(in crate::dataset) fn main_part(&self) -> Option<Path> {
        let Contents { parts, tables, .. } = &*self.0;
        let main =
            Some(parts.first()?).filter(|part| part.planned.role == Role::Split).map(Part::path);
        let other = || parts.iter().find(|part| part.is_waiting() || part.damage().is_some());
        main.or_else(|| tables.first().map(|table| table.path.clone()))
            .or_else(|| other().map(Part::path))
    }

    /// The path of each part that is a split, at any depth, or why it cannot be opened.
    pub(in crate::dataset) fn split_parts(&self) -> Vec<Result<Path>> {
        let mut paths = Vec::new();
        for part in &self.0.parts {
            paths.extend(part.opened.get().map(Dataset::split_parts).unwrap_or_default());
            let path = self.0.place.join(part.name());
            match part.fault.as_ref().filter(|_| part.opened.get().is_none()) {
                _ if part.planned.role != Role::Split => {}
                Some(fault) => paths.push(Err(fault.clone().under(&path))),
                None => paths.push(Ok(path)),
            }
        }
        paths
    }

    /// A part that is not open yet is listed as a group, which it is or can be listed as.
    pub(in crate::dataset) fn part_entries(&self) -> Vec<Entry> {
        let entry = |part: &Part| {
            let kind = match (part.opened.get(), part.damage()) {
                (Some(opened), _) => match opened.root().as_array() {
                    Some(array) => EntryKind::Array(array.form().clone()),
                    None => EntryKind::Group,
                },
                (None, Some(fault)) => EntryKind::Unreadable(fault.clone()),
                (None, None) if part.is_waiting() => EntryKind::Group,
                (None, None) => EntryKind::Other,
            };
            Entry { path: self.0.place.join(part.name()), kind }
        };
        self.0.parts.iter().map(entry).collect()
    }

    /// Each part that is of a format that deckle reads, by its name, or why it cannot be opened.
    pub(in crate::dataset) async fn all_parts(&self) -> Vec<(&str, Result<Dataset>)> {
        let mut opened = Vec::new();
        for part in self.0.parts.iter().filter(|part| part.planned.role != Role::Document) {
            match part.dataset().await {
                Err(fault) if fault.code() == Code::Format => {}
                outcome => opened.push((part.name(), outcome)),
            }
        }
        opened
    }

    /// The findings of the parts that are open or, with `values`, of all.
    pub(in crate::dataset) async fn check_parts(&self, values: bool) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for part in &self.0.parts {
            let is_due = part.opened.get().is_some() || values && part.is_waiting();
            let own = match (is_due, part.damage()) {
                (true, _) => match part.dataset().await {
                    Ok(dataset) => Box::pin(dataset.check(values)).await?,
                    Err(fault) if fault.code() == Code::Format => Vec::new(),
                    Err(fault) => vec![fault.to_finding()],
                },
                (false, damage) => damage.map(Error::to_finding).into_iter().collect(),
            };
            let place = |own: Finding| Finding { path: part.path().around(&own.path), ..own };
            findings.extend(own.into_iter().map(place));
        }
        Ok(findings)
    }
}
