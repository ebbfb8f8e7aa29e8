//! The front door: open a file, look at its tree, find and check its tables.

mod audit;
mod check;
mod contents;
mod export;
mod folder;
mod inventory;
mod meanings;
mod provenance;
mod steps;
mod systems;
mod view;

use std::rc::Rc;

use crate::array::{Index, Object, Values};
use crate::budget::{Budget, Call};
use crate::format::{self, Format, Note, OpenOptions};
use crate::layout::{self, Declaration, Discovery, Found};
use crate::source::task::step;
use crate::source::{Source, Store};
use crate::tree::{Array, Attributes, Form, Item, Node, Path};
use crate::{Error, Result};
pub(crate) use audit::{AuditFinding, LeakSource};
use contents::Contents;
pub(crate) use export::Target;
pub use export::{ExportOptions, Exported};
use folder::{Opening, Sharding};
pub(crate) use steps::Start;
pub(crate) use systems::save_datasets;
pub use view::View;

/// An open file or folder. Cloning is cheap.
#[derive(Clone)]
pub struct Dataset(Rc<Contents>);

impl From<Contents> for Dataset {
    fn from(contents: Contents) -> Dataset {
        Dataset(Rc::new(contents))
    }
}

/// A child in a file's tree.
#[non_exhaustive]
pub struct Entry {
    pub path: Path,
    pub kind: EntryKind,
}

/// What an [`Entry`] is.
#[non_exhaustive]
pub enum EntryKind {
    Group,
    Array(Form),
    /// Something without values.
    Other,
    Unreadable(Error),
}

impl Dataset {
    /// Tells the format from the content, and finds the tables.
    pub async fn open(source: Source, options: &OpenOptions) -> Result<Dataset> {
        let _call = Budget::new(options.memory)?.enter();
        Opening::new(options).source(source).await.map(Dataset::from)
    }

    pub(crate) async fn open_store(store: Rc<dyn Store>, options: &OpenOptions) -> Result<Dataset> {
        let _call = Budget::new(options.memory)?.enter();
        Opening::new(options).store(store).await.map(Dataset::from)
    }

    /// Starts a call on the file's budget.
    pub(crate) fn enter(&self) -> Call {
        self.0.budget.enter()
    }

    /// The file's format.
    pub fn format(&self) -> Format {
        self.0.format
    }

    /// The doubts about how the file was read. A clean file has none.
    pub fn notes(&self) -> &[Note] {
        &self.0.notes
    }

    /// The path, layout and length of each table found, the main one first.
    pub fn tables(&self) -> impl Iterator<Item = (&Path, &'static str, u64)> {
        self.0.tables.iter().map(|table| (&table.path, table.layout, table.len))
    }

    fn discovery(&self) -> &Discovery {
        &self.0.discovery
    }

    fn sharding_of(&self, found: &Found) -> Option<&Sharding> {
        self.0.sharding.as_ref().filter(|sharding| sharding.path == found.path)
    }

    pub(crate) fn root(&self) -> &Node {
        &self.0.root
    }

    pub(crate) async fn node(&self, path: &Path) -> Result<Node> {
        self.within(path, async |file, path| step(|| file.root().get(&path)).await).await
    }

    /// Runs `work` on the file that holds a path, with the rest of the path.
    async fn within<T>(
        &self,
        path: &Path,
        work: impl AsyncFnOnce(&Dataset, Path) -> Result<T>,
    ) -> Result<T> {
        let _call = self.enter();
        let (file, rest) = self.locate(path).await?;
        work(&file, rest).await.map_err(|error| error.under(&file.0.place))
    }

    /// The children of a group, or the fields of a record.
    pub async fn list(&self, path: &Path) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        self.list_to(path, &mut |batch| entries.extend(batch)).await?;
        Ok(entries)
    }

    /// Gives `take` the entries of a [`list`](Dataset::list), some in each step.
    pub(crate) async fn list_to(
        &self,
        path: &Path,
        take: &mut dyn FnMut(Vec<Entry>),
    ) -> Result<()> {
        self.within(path, async |file, path| file.list_own(&path, take).await).await
    }

    async fn list_own(&self, path: &Path, take: &mut dyn FnMut(Vec<Entry>)) -> Result<()> {
        take(self.part_entries());
        let node = step(|| self.root().get(path)).await?;
        let names = step(|| node.names()).await?;
        let entry = |name: &String| {
            let kind = node.child(name).map(|child| {
                match (layout::decode(self.root(), &child), &child.item) {
                    // A data frame's columns are worth a look of their own.
                    (Ok(Some(array)), Item::Group(_)) if array.form().kind() == "record" => {
                        EntryKind::Group
                    }
                    (Ok(Some(array)), _) => EntryKind::Array(array.form().clone()),
                    (_, Item::Group(_)) => EntryKind::Group,
                    (Err(error), _) => EntryKind::Unreadable(error),
                    _ => EntryKind::Other,
                }
            });
            let path = self.0.place.followed_by(&node.path).join(name);
            Entry { path, kind: kind.unwrap_or_else(EntryKind::Unreadable) }
        };
        for batch in names.chunks(1000) {
            take(step(|| Ok(batch.iter().map(entry).collect())).await?);
        }
        Ok(())
    }

    /// A node's attributes.
    pub async fn attributes(&self, path: &Path) -> Result<Attributes> {
        self.within(path, async |file, path| step(|| file.root().get(&path)?.attributes()).await)
            .await
    }

    /// The form of each attribute that is stored as an array, even of one value.
    pub(crate) async fn attribute_forms(&self, path: &Path) -> Result<Vec<(String, Form)>> {
        let node = self.node(path).await?;
        let form = |(name, value)| match value {
            Object::Array(values) => Some((name, Form::of(&values))),
            _ => None,
        };
        step(|| match format::attribute_forms(&node)? {
            Some(forms) => Ok(forms),
            None => Ok(node.attributes()?.into_iter().filter_map(form).collect()),
        })
        .await
    }

    /// An array's values, with an index for each of its first axes.
    pub async fn read(&self, path: &Path, indices: &[Index]) -> Result<(Values, Form)> {
        self.within(path, async |file, path| {
            let open = || layout::decoded(file.root(), &file.root().get(&path)?);
            read(step(open).await?, indices).await
        })
        .await
    }

    /// The table at a path, or the main one, as its layout or a declaration has it.
    pub async fn table(&self, path: Option<&Path>, declaration: &Declaration) -> Result<View> {
        let _call = self.enter();
        let (mut file, mut rest) = self.locate(&path.cloned().unwrap_or_default()).await?;
        while let Some(main) = file.main_part() {
            (file, rest) = file.locate(&main).await?;
        }
        let own = Some(&rest).filter(|_| path.is_some());
        file.own_table(own, declaration).await.map_err(|error| error.under(&file.0.place))
    }

    async fn own_table(&self, path: Option<&Path>, declaration: &Declaration) -> Result<View> {
        let is_root = path.is_none_or(|path| path.segments().is_empty());
        let wanted = path.cloned().unwrap_or_default();
        let (node, place) = step(|| self.node_and_place(&wanted)).await?;
        if !declaration.is_empty() {
            let (layout, table) = layout::declared(self.root(), &node, declaration).await?;
            return Ok(View::new(
                self,
                Found { path: node.path, layout },
                self.with_meanings(table).await?,
            ));
        }
        let Discovery { tables, broken, .. } = self.discovery();
        let takes_first = path.is_none() && broken.iter().all(|(path, _)| *path != node.path);
        let known = tables.iter().find(|found| takes_first || found.path == place);
        let found = match known {
            Some(found) => Some(found.clone()),
            None => layout::recognise(self.root(), &node)
                .await?
                .map(|layout| Found { path: node.path.clone(), layout }),
        };
        let Some(found) = found.or_else(|| tables.first().filter(|_| is_root).cloned()) else {
            return Err(error!(
                NotFound,
                "There is no table here. List the file to find its arrays."
            )
            .at(&node.path));
        };
        let mut table = self.with_meanings(found.layout.table().await?).await?;
        let names = table.find("file_name").filter(|_| found.layout.spec().name == "coco");
        if let Some((around, names)) = self.0.surroundings.as_ref().zip(names.cloned()) {
            table = table.with_unlisted("image", around.pictures(names.array));
        }
        if let Some(sharding) = self.sharding_of(&found) {
            table = sharding.complete(table)?;
        }
        Ok(View::new(self, found, table))
    }

    /// A table's node, and the table's path. A listed table that is not stored under its own name,
    /// as `/train` is not where it stands for `x_train` and `y_train`, has its parent's node.
    fn node_and_place(&self, table: &Path) -> Result<(Node, Path)> {
        let is_listed = || self.discovery().tables.iter().any(|found| found.path == *table);
        match self.root().get(table) {
            Err(error) if error.code() == crate::Code::NotFound && is_listed() => {
                Ok((self.root().get(&table.parent())?, table.clone()))
            }
            node => node.map(|node| (node.clone(), node.path)),
        }
    }

    /// Likely layouts of a group that follows no known convention.
    pub async fn suggest(&self, path: &Path) -> Result<Vec<Declaration>> {
        let _call = self.enter();
        layout::suggest(&self.node(path).await?).await
    }
}

async fn read(mut array: Array, indices: &[Index]) -> Result<(Values, Form)> {
    for (axis, index) in indices.iter().enumerate() {
        array = array.select_axis(axis, index)?;
    }
    Ok((array.load().await?, array.form().clone()))
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
