//! A table that knows where in its file it came from.

use super::Dataset;
use crate::Result;
use crate::array::{Index, Slice, Values};
use crate::layout::{self, Found, Toward};
use crate::table::{Column, Derivation, Table};
use crate::tree::{Form, Path, Shards};

/// A [`Table`] with its file and its layout, which is what an export needs. Cloning is cheap.
#[derive(Clone)]
pub struct View {
    pub(super) dataset: Dataset,
    pub(super) found: Found,
    pub(super) table: Table,
    /// The table's path, after that of its file within a folder.
    pub(super) path: Path,
}

impl View {
    pub(super) fn new(dataset: &Dataset, found: Found, table: Table) -> View {
        let table = table.with_home((dataset.clone(), found.clone()));
        View {
            path: dataset.0.place.followed_by(&found.path),
            dataset: dataset.clone(),
            found,
            table,
        }
    }

    /// The rows and columns.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The same place with a table that was derived from this one's.
    ///
    /// A table that was derived from another view's brings its own file and place.
    pub fn with(&self, table: Table) -> View {
        match table.home::<(Dataset, Found)>().cloned() {
            Some((dataset, found)) => View::new(&dataset, found, table),
            None => View { table, ..self.clone() },
        }
    }

    /// Where in the file the rows come from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The files that the table was opened from, if it was opened from a folder or a list of them.
    pub(crate) fn shards(&self) -> Option<&Shards> {
        Some(&self.dataset.sharding_of(&self.found)?.shards)
    }

    /// The layout's name.
    pub fn layout(&self) -> &'static str {
        self.table.derived_layout().unwrap_or_else(|| self.found.layout.spec().name)
    }

    /// Each column's name and form.
    pub fn columns(&self) -> impl Iterator<Item = (&str, Form)> {
        self.table
            .columns()
            .iter()
            .map(|column| (column.name.as_str(), column.array.form().outline(self.table.count())))
    }

    /// A column's values, with an index for each axis after the first.
    pub async fn read(&self, column: &str, axes: &[Index]) -> Result<(Values, Form)> {
        let _call = self.table.enter();
        super::read(self.table.array(column)?, &[&[Index::ALL], axes].concat()).await
    }

    /// Some rows of all columns, as records.
    pub async fn rows(&self, rows: Slice) -> Result<Values> {
        let _call = self.table.enter();
        self.table.select(&Index::Slice(rows))?.records().load().await
    }

    /// The item count of each row of a ragged column, or of the main one.
    pub async fn sizes(&self, column: Option<&str>) -> Result<Vec<u64>> {
        let _call = self.table.enter();
        self.table.sizes(column)?.load_dense().await?.with_valid(None)?.to_u64s()
    }

    /// A row for each label of a column, with all that the layout knows about it.
    pub(crate) async fn labels(&self, column: &str) -> Result<View> {
        let column = self.table.labelled(column)?;
        let (whole, kept) = column.uncut();
        let labels_of = |column: &Column| column.array.form().labels(1).cloned();
        let has_stored_labels = match whole.unedited().origin {
            _ if !self.table.has_source_rows() => false,
            Derivation::Given => {
                let stored = self.found.layout.table().await?;
                stored.find(&whole.name).is_some_and(|own| labels_of(own) == labels_of(whole))
            }
            ref origin => *origin == Derivation::Stored,
        };
        let Some(found) = self.found.layout.label_table(&whole.name).filter(|_| has_stored_labels)
        else {
            return Ok(self.with(self.table.label_rows(&column)?));
        };
        let all = found.layout.table().await?;
        Ok(View::new(&self.dataset, found, kept.map_or(all.clone(), |kept| all.take(kept))))
    }

    /// The levels of this table's hierarchy, finest first. Other tables have none.
    pub(crate) fn levels(&self) -> Vec<Path> {
        if !self.table.has_source_rows() {
            return Vec::new();
        }
        let levels = layout::levels(&self.dataset.discovery().tables, &self.found);
        levels.iter().map(|level| self.dataset.0.place.followed_by(level)).collect()
    }

    /// In a hierarchy, the node of a higher level that each of these nodes belongs to.
    pub(crate) async fn ancestors(&self, level: &Path) -> Result<Vec<u64>> {
        self.require_nodes()?;
        let within = level.segments().strip_prefix(self.dataset.0.place.segments());
        let level = within.map_or_else(|| level.clone(), |rest| rest.iter().cloned().collect());
        self.found.layout.ancestors(&self.table.source_rows(), &level).await
    }

    fn require_nodes(&self) -> Result<()> {
        ensure!(
            self.table.has_source_rows(),
            Argument,
            "Only the nodes of a hierarchy have children and parents."
        );
        Ok(())
    }

    /// In a hierarchy, these nodes' children or parents.
    pub async fn relatives(&self, toward: Toward) -> Result<View> {
        let _call = self.table.enter();
        self.require_nodes()?;
        let (found, table) = self.found.layout.relatives(&self.table, toward).await?;
        Ok(View::new(&self.dataset, found, table))
    }
}
