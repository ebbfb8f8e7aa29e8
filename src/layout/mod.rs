//! Trees to tables and back, one module a convention, each with its checks and its export.

mod anndata;
mod byte_strings;
mod changes;
mod checks;
mod coco;
mod columns;
mod declared;
mod discover;
mod encoding;
mod episodes;
mod foreign;
mod frame;
mod generic;
mod graphs;
mod guess;
mod humandata;
mod inventory;
pub mod label_tensor;
mod labels;
pub mod meanings;
mod netcdf;
mod nodes;
mod ragged;
mod records;
mod rewrite;
mod scipy;
mod spec;
mod splits;
mod superpoint;
mod tuples;
mod walk;

use std::rc::Rc;

use crate::array::Rows;
use crate::format::{Format, Note};
use crate::source::task::{Pending, step};
use crate::table::Table;
use crate::tree::{Node, Path};
use crate::{Error, Finding, Result};
pub use byte_strings::with_bytes_declared;
pub use checks::non_finite;
pub use columns::are_alike;
pub use declared::{Declaration, LabelSource, declared, suggest};
pub use discover::Discovery;
pub use encoding::{as_datasets, decode, decoded};
pub use generic::{generic_tree, lost_attributes};
pub use guess::warning as guess_warning;
pub use humandata::without_bodies;
pub use inventory::{Inventory, is_checkpoint};
pub use ragged::numbered_columns;
pub use rewrite::unreadable;
pub use spec::LayoutSpec;
pub use superpoint::levels;
pub use walk::walk;

/// The table of layouts. A node follows the first one that recognises it.
pub const LAYOUTS: &[&LayoutSpec] = &[
    &superpoint::SUPERPOINT,
    &ragged::RAGGED,
    &anndata::ANNDATA,
    &anndata::TEN_X,
    &scipy::SPARSE,
    &humandata::HUMANDATA,
    &label_tensor::LABELLED,
    &frame::FRAME,
    &coco::COCO,
    &netcdf::NETCDF,
    &graphs::GRAPHS,
    &episodes::EPISODES,
    &records::RECORDS,
    &records::ARRAY,
    &declared::DECLARED,
    &ITEMS,
    &GROUPS,
    &AGGREGATE,
    &LABELS,
    &inventory::INVENTORY,
];

/// No file stores these, which a table's `items`, `group_by`, `aggregate` and `labels` make.
const ITEMS: LayoutSpec = LayoutSpec { row: "item", ..LayoutSpec::new("items", "Items") };
const GROUPS: LayoutSpec = LayoutSpec { row: "group", ..LayoutSpec::new("groups", "Groups") };
const AGGREGATE: LayoutSpec =
    LayoutSpec { row: "group", ..LayoutSpec::new("aggregate", "Aggregate") };
const LABELS: LayoutSpec = LayoutSpec { row: "label", ..LayoutSpec::new("labels", "Labels") };

/// A convention, as found at one place in a file.
pub trait Layout {
    /// Its row in [`LAYOUTS`].
    fn spec(&self) -> &'static LayoutSpec;

    /// The number of rows.
    fn count(&self) -> u64;

    /// All rows and columns.
    fn table(&self) -> Pending<'_, Table>;

    /// Why some nodes that may have been columns could not be read, and so are not in the table.
    fn faults(&self) -> Pending<'_, Vec<Error>> {
        Box::pin(async { Ok(Vec::new()) })
    }

    /// The doubts about how the table's values are read.
    fn notes(&self) -> Pending<'_, Vec<Note>> {
        Box::pin(async { Ok(Vec::new()) })
    }

    /// Where no convention says which arrays belong to the table, the other nodes of its group.
    fn neighbours(&self) -> &[Node] {
        &[]
    }

    /// The columns of its table that its convention uses to name the rows, as pandas does an index.
    fn index_columns(&self) -> Vec<String> {
        Vec::new()
    }

    /// The group that holds the columns, which is not at the table's path if that names a split.
    fn holder(&self) -> Option<&Node> {
        None
    }

    /// The nodes within a convention's group that are no part of it, and may hold other tables.
    fn unsearched(&self) -> &[Node] {
        &[]
    }

    /// Adds each broken invariant.
    fn check<'a>(&'a self, _findings: &'a mut Vec<Finding>) -> Pending<'a, ()> {
        Box::pin(async { Ok(()) })
    }

    /// The tree of a file in this layout that holds `table`, whose `source_rows` are some of this
    /// layout's. A column that is [changed](columns::changed) has to come from the table.
    /// `None` if the layout cannot hold the table's columns, which are then exported without it.
    fn export<'a>(
        &'a self,
        table: &'a Table,
        to: Destination,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>>;

    /// In a hierarchy, the level next to this one, and the relatives that `table`'s rows have there.
    fn relatives<'a>(&'a self, _table: &'a Table, _toward: Toward) -> Pending<'a, (Found, Table)> {
        Box::pin(async { bail!(Argument, "This table is not a level of a hierarchy.") })
    }

    /// In a hierarchy, the node of a higher level that each of some rows belongs to.
    fn ancestors<'a>(&'a self, _rows: &'a Rows, _level: &'a Path) -> Pending<'a, Vec<u64>> {
        Box::pin(async { bail!(Argument, "This table is not a level of a hierarchy.") })
    }

    /// What the convention keeps beside some of its columns, and a plain export leaves out.
    fn beside_table(&self, _table: &Table) -> Result<Vec<Path>> {
        Ok(Vec::new())
    }

    /// The table that describes the labels of one of this layout's columns, the labels first.
    fn label_table(&self, _column: &str) -> Option<Found> {
        None
    }
}

/// What an export is written as.
#[derive(Clone, Copy)]
pub struct Destination {
    pub format: Format,
    /// Whether to keep the source's own convention, where that is not the one that the layout writes.
    pub as_source: bool,
}

/// A table and its place.
#[derive(Clone)]
pub struct Found {
    pub path: Path,
    pub layout: Rc<dyn Layout>,
}

/// A direction in a hierarchy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Toward {
    Children,
    Parents,
}

/// The known convention that a node follows, if any.
fn convention(root: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    let mut recognisers = LAYOUTS.iter().filter_map(|spec| spec.recognise);
    recognisers.find_map(|recognise| recognise(root, node).transpose()).transpose()
}

/// The table at a node: by a known convention, or else as its arrays are.
pub async fn recognise(root: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    // MuData's own annotations are not listed among the tables, but open by their path.
    let known = || match convention(root, node)? {
        None => anndata::recognise_annotations(root, node),
        known => Ok(known),
    };
    if let Some(known) = step(known).await? {
        return Ok(Some(known));
    }
    let Some(stored) = records::NodeSurvey::of(root, node).await?.layout else { return Ok(None) };
    step(|| anndata::as_annotations(root, node, stored.clone())).await.map(Some)
}
