//! From a plan to the contents of a dataset.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::parts::Cost;
use super::plan::{Evidence, FolderLevel, Plan};
use super::planner::Planner;
use super::{Surroundings, saved};
use crate::dataset::contents::Contents;
use crate::format::file_names::base_name;
use crate::format::file_names::listed;
use crate::format::{self, Format, Inflater, Note, OpenOptions, Unwrapped};
use crate::layout::meanings::{self, Features};
use crate::layout::without_bodies;
use crate::source::task::{Pending, step};
use crate::source::{Source, Store, StoreKind, Subfolder};
use crate::tree::Path;
use crate::{Result, limits};

/// In a smaller file, a pickled member is inflated too soon for anyone to wait for it.
const LARGE_NPZ_BYTES: u64 = 8 << 20;

/// What opening a file or a folder goes by. Cloning is cheap.
#[derive(Clone)]
pub struct Opening {
    pub(super) options: Rc<OpenOptions>,
    /// Where it lies within what the caller opened.
    pub(super) place: Path,
    /// What may still be spent on parts that nobody has asked for.
    pub(super) allowance: Rc<Cell<Cost>>,
    /// All of the folder or the archive that it lies in.
    pub(super) folder: Option<Subfolder>,
}

impl Opening {
    pub fn new(options: &OpenOptions) -> Opening {
        let allowance = Rc::new(Cell::new(Cost::ALLOWED));
        Opening {
            options: Rc::new(options.clone()),
            place: Path::default(),
            allowance,
            folder: None,
        }
    }

    pub async fn store(&self, store: Rc<dyn Store>) -> Result<Contents> {
        match (store.kind(), &store.keys()[..]) {
            (StoreKind::File, [only]) => self.source(step(|| store.required(only)).await?).await,
            (StoreKind::Unlisted, _) => self.whole(store.clone()).await,
            _ => self.folder(store.clone()).await,
        }
    }

    pub async fn source(&self, source: Source) -> Result<Contents> {
        let is_hasty = self.options.first_rows.is_some() && source.size() >= LARGE_NPZ_BYTES;
        let mut unwrapped = format::unwrap(source, &self.options, Inflater::default()).await?;
        if let Unwrapped::File(opened) = &mut unwrapped
            && is_hasty
            && opened.format == Format::Npz
            && let Some((root, bodies)) = step(|| without_bodies(&opened.root)).await?
        {
            let names: Vec<&str> = bodies.iter().map(String::as_str).collect();
            let message = format!(
                "The columns of {} are left out, since all their rows would have to be inflated. Open the file to see them.",
                listed(&names)
            );
            opened.notes.push(Note::new("omitted-columns", &"/", message));
            opened.root = root;
        }
        self.unwrapped(unwrapped).await
    }

    /// One file of a folder. Its name is the hint for text, and stands in its errors.
    pub(super) async fn file(
        &self,
        files: &Subfolder,
        key: &str,
        inflater: Inflater,
    ) -> Result<Contents> {
        let source = step(|| files.required(key)).await?;
        let options = OpenOptions {
            name: Some(key.to_owned()),
            is_among_others: true,
            ..OpenOptions::clone(&self.options)
        };
        let open =
            async { self.unwrapped(format::unwrap(source, &options, inflater).await?).await };
        let mut contents = open.await.map_err(|error| error.in_named(&files.whole_key(key)))?;
        let around =
            self.folder.clone().map(|folder| Surroundings { folder, key: files.whole_key(key) });
        contents.surroundings = contents.surroundings.or(around);
        if contents.format == Format::Pickle
            && step(|| meanings::is_cifar_batch(&contents.root)).await?
        {
            contents.features_beside = self.cifar_classes(files, key).await?;
        }
        Ok(contents)
    }

    /// What the file beside one of CIFAR's batches calls its classes.
    async fn cifar_classes(&self, files: &Subfolder, batch: &str) -> Result<Features> {
        let folder = &batch[..batch.len() - base_name(batch).len()];
        let keys = ["batches.meta", "meta"].map(|name| [folder, name].concat());
        let Some(key) = keys.iter().find(|key| files.has(key)) else { return Ok(Features::new()) };
        let read = async {
            let meta = Box::pin(self.source(step(|| files.required(key)).await?)).await?;
            meanings::cifar_class_names(&meta.root).await
        };
        read.await.map_err(|error| error.in_named(&files.whole_key(key)))
    }

    async fn unwrapped(&self, unwrapped: Unwrapped) -> Result<Contents> {
        match unwrapped {
            Unwrapped::File(opened) => Contents::of(opened, &self.place).await,
            Unwrapped::Folder(store) => self.folder(store).await,
        }
    }

    async fn whole(&self, store: Rc<dyn Store>) -> Result<Contents> {
        Contents::of(format::open_files(store, &self.options).await?, &self.place).await
    }

    async fn folder(&self, store: Rc<dyn Store>) -> Result<Contents> {
        let files = Subfolder::whole(store);
        limits::files(files.listed().count())?;
        if let Some((_, key)) =
            files.listed().find(|(_, key)| key.matches('/').count() > limits::FOLDER_DEPTH)
        {
            let depth = limits::FOLDER_DEPTH;
            bail!(Limit, "\"{key}\" lies deeper than the limit of {depth} folders.");
        }
        let mut contents = Opening { folder: Some(files.clone()), ..self.clone() }
            .plan(Plan::Folder(files, FolderLevel::Dataset))
            .await?;
        contents.notes.extend(self.unused_dtypes(&contents));
        Ok(contents)
    }

    /// No one file has to have each column that `dtypes` names, so a misspelt name would pass unseen.
    fn unused_dtypes(&self, contents: &Contents) -> Option<Note> {
        let names = self.options.dtypes.iter().flat_map(BTreeMap::keys).map(String::as_str);
        let unused: Vec<&str> = names.filter(|name| !contents.has_field(name)).collect();
        let message = format!(
            "The option `dtypes` names columns that no open file has: {}.",
            listed(&unused)
        );
        (!unused.is_empty()).then(|| Note::new("unused-dtypes", &"/", message))
    }

    pub(super) fn plan(&self, plan: Plan) -> Pending<'_, Contents> {
        Box::pin(async move {
            match plan {
                Plan::Folder(files, level) => self.planned(files, level).await,
                Plan::Whole(files) => self.whole(Rc::new(files)).await,
                Plan::File(file) => self.file(&file, file.keys()[0], Inflater::default()).await,
                Plan::Shards(files, evidence) => self.shards(&files, &files.keys(), evidence).await,
                Plan::Saved(files) => self.saved(&files).await,
                Plan::Checkpoint(files, index) => self.checkpoint(&files, &index).await,
                Plan::Parts(parts) => self.parts(&parts).await,
                Plan::Broken(fault) => Err(fault),
            }
        })
    }

    async fn planned(&self, files: Subfolder, level: FolderLevel) -> Result<Contents> {
        let mut notes = Vec::new();
        let mut plan =
            Planner { options: &self.options, notes: &mut notes }.plan(files, level).await?;
        let mut contents = match &self.options.subset {
            None => self.plan(plan).await?,
            Some(name) => {
                plan = subset(plan, name)?;
                let options = OpenOptions { subset: None, ..OpenOptions::clone(&self.options) };
                let mut contents =
                    Opening { options: options.into(), ..self.clone() }.plan(plan).await?;
                let offered = contents.notes.iter_mut().filter_map(|note| note.options.as_mut());
                offered.for_each(|options| options.subset = Some(name.clone()));
                contents
            }
        };
        contents.notes.splice(..0, notes);
        Ok(contents)
    }

    async fn saved(&self, files: &Subfolder) -> Result<Contents> {
        let names = saved::shards(files).await?;
        let keys: Vec<&str> = names.iter().map(String::as_str).collect();
        let mut contents = self.shards(files, &keys, Evidence::Declared).await?;
        contents.format = Format::Datasets;
        if let Some(sharding) = contents.sharding.as_mut().filter(|_| files.has(saved::INFO)) {
            sharding.saved_info = saved::read(files, saved::INFO).await?;
        }
        Ok(contents)
    }
}

/// The plan of one subset. The Hub calls a dataset that has none `default`.
fn subset(plan: Plan, name: &str) -> Result<Plan> {
    let parts = if let Plan::Parts(parts) = &plan { &parts[..] } else { &[] };
    match parts.iter().find(|part| part.name == name) {
        Some(part) => Ok(part.plan.clone()),
        None if name == "default" => Ok(plan),
        None if parts.is_empty() => {
            bail!(NotFound, "This dataset has no subsets, so none is called \"{name}\".")
        }
        None => {
            let names: Vec<&str> = parts.iter().map(|part| part.name.as_str()).collect();
            bail!(NotFound, "There is no subset \"{name}\". Choose from {}.", listed(&names))
        }
    }
}
