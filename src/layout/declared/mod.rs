//! Layouts that the user declares, for conventions that we do not know.

mod changes;
mod declaration;
mod divider;
mod suggest;

use std::rc::Rc;

use super::changes::Change;
use super::encoding::decoded;
use super::nodes::{column_name, readable, rows_of};
use super::ragged::grouped_table;
use super::rewrite::Rewrite;
use super::{Destination, Layout, LayoutSpec, labels, recognise};
use crate::array::Labels;
use crate::source::task::{Pending, step};
use crate::table::{Column, Derivation, Table};
use crate::tree::{Array, Node, Spans};
use crate::{Error, Finding, Result};
pub use declaration::{Declaration, LabelSource};
use divider::{Arrays, Divider};
pub use suggest::suggest;

pub const DECLARED: LayoutSpec = LayoutSpec::new("declared", "Declared layout");

struct Declared {
    root: Node,
    node: Node,
    divider: Option<Divider>,
    per_item: Vec<Node>,
    per_row: Vec<Node>,
    len: u64,
    /// Where the columns were not named, why some siblings could not be among them.
    faults: Vec<Error>,
    /// Whether the declaration gave labels that are nowhere in the file.
    has_listed_labels: bool,
}

/// The layout that a declaration describes, and its table.
pub async fn declared(
    root: &Node,
    node: &Node,
    declaration: &Declaration,
) -> Result<(Rc<dyn Layout>, Table)> {
    let find_all = |paths: &[Vec<String>]| {
        paths.iter().map(|path| find(root, node, path)).collect::<Result<Vec<_>>>()
    };
    let find_arrays = |paths: &Arrays<&[String]>| paths.try_map(|path| find(root, node, path));
    let arrays = step(|| declaration.divider()?.as_ref().map(find_arrays).transpose()).await?;
    let columns = step(|| declaration.columns.as_deref().map(find_all).transpose()).await?;
    let per_group = step(|| declaration.per_group.as_deref().map(find_all).transpose()).await?;
    let has_listed_labels =
        declaration.labels.iter().any(|(_, source)| matches!(source, LabelSource::Listed(_)));
    let shared = |layout: Declared| Rc::new(Declared { has_listed_labels, ..layout });
    let layout: Rc<dyn Layout> = match (arrays, columns) {
        (None, None) => recognise(root, node)
            .await?
            .ok_or_else(|| error!(Argument, "There is no table here to label.").at(&node.path))?,
        (None, Some(columns)) => shared(ungrouped(root, node, columns)?),
        (Some(arrays), columns) => {
            shared(grouped(root, node, arrays, declaration.base, columns, per_group).await?)
        }
    };

    let mut table = layout.table().await?;
    for (column, source) in &declaration.labels {
        let labels = match source {
            LabelSource::Listed(labels) => labels.clone(),
            LabelSource::Stored(path) => Labels::from_dense(
                &step(|| find(root, node, path)?.array()).await?.load_dense().await?,
            )?,
        };
        table = labels::declared(&table, column.as_deref(), &labels)?;
    }
    Ok((layout, table))
}

/// The array at a declared path, decoded.
fn find(root: &Node, node: &Node, path: &[String]) -> Result<Node> {
    let (base, path) = match path.split_first() {
        Some((first, rest)) if first.is_empty() => (root, rest),
        _ => (node, path),
    };
    let found = base.get(&path.iter().cloned().collect())?;
    Ok(found.replaced(decoded(root, &found)?))
}

fn ungrouped(root: &Node, node: &Node, columns: Vec<Node>) -> Result<Declared> {
    let len = columns
        .first()
        .ok_or_else(|| error!(Argument, "Name at least one column."))?
        .array()?
        .len();
    if let Some(odd) = columns.iter().find(|column| rows_of(column) != Some(len)) {
        return Err(error!(Argument, "This does not have the {len} rows of the first column.")
            .at(&odd.path));
    }
    Ok(Declared {
        root: root.clone(),
        node: node.clone(),
        divider: None,
        per_item: Vec::new(),
        per_row: columns,
        len,
        faults: Vec::new(),
        has_listed_labels: false,
    })
}

async fn grouped(
    root: &Node,
    node: &Node,
    arrays: Arrays<Node>,
    base: u64,
    columns: Option<Vec<Node>>,
    per_group: Option<Vec<Node>>,
) -> Result<Declared> {
    let is_named = columns.is_some();
    let siblings = || {
        let mut faults = Vec::new();
        let mut siblings = readable(node, &mut faults)?;
        siblings.retain(|sibling| arrays.all().iter().all(|stored| stored.path != sibling.path));
        Ok((siblings, faults))
    };
    let (mut candidates, faults) = match columns {
        Some(columns) => (columns, Vec::new()),
        None => step(siblings).await?,
    };
    let lens: Vec<u64> = candidates.iter().filter_map(rows_of).collect();
    let divider = Divider::open(arrays, base, &lens).await?;
    let (len, items) = (divider.spans.len(), divider.items);
    let is_told = per_group.is_some();
    let (mut per_item, mut per_row) = (Vec::new(), per_group.unwrap_or_default());
    if let Some(odd) = per_row.iter().find(|column| rows_of(column) != Some(len)) {
        return Err(error!(Argument, "This does not have a row for each of the {len} groups.")
            .at(&odd.path));
    }
    candidates.retain(|column| per_row.iter().all(|told| told.path != column.path));
    for column in candidates {
        match rows_of(&column) {
            Some(rows) if rows == items => per_item.push(column),
            Some(rows) if rows == len => per_row.push(column),
            Some(rows) if rows > items && divider.may_skip_items() && is_named => {
                per_item.push(column)
            }
            _ if is_named => {
                let rows = column.array()?.len();
                return Err(error!(
                    Argument,
                    "This has {rows} rows, but there are {len} groups of {items} items in all."
                )
                .at(&column.path));
            }
            _ => {}
        }
    }
    if per_item.is_empty() && !is_named {
        return Err(divider.blame(error!(
            Argument,
            "This divides {items} items, but no array beside it has that many rows. Name the columns."
        )));
    }
    if items == len && !is_told && is_ambiguous(&divider.spans, &per_item).await? {
        return Err(divider.blame(error!(
            Argument,
            "There are {len} groups and as many items, so a column's length cannot tell which it describes. \
             List those with a row for each group as perGroup, which may be empty."
        )));
    }
    Ok(Declared {
        root: root.clone(),
        node: node.clone(),
        divider: Some(divider),
        per_item,
        per_row,
        len,
        faults,
        has_listed_labels: false,
    })
}

/// Whether any of these columns could have a row for each group, and would then read differently.
/// A lone one has to be the items, and it is all the same if group `k` owns just item `k`.
async fn is_ambiguous(spans: &Spans, columns: &[Node]) -> Result<bool> {
    let either = columns.iter().find(|column| rows_of(column) == Some(spans.len()));
    let Some(column) = either.filter(|_| columns.len() > 1) else { return Ok(false) };
    let (offsets, places) = Array::ragged(spans, column.array()?)?.locate_items().await?;
    let is_in_order = places.is_some_and(|places| places.runs().is_all(spans.len()));
    Ok(!is_in_order || offsets.sizes().any(|size| size != 1))
}

impl Layout for Declared {
    fn spec(&self) -> &'static LayoutSpec {
        &DECLARED
    }

    fn count(&self) -> u64 {
        self.len
    }

    fn table(&self) -> Pending<'_, Table> {
        Box::pin(async {
            let plain = |column: &Node| Ok((column_name(column, &self.node), column.array()?));
            match &self.divider {
                Some(Divider { spans, .. }) => {
                    grouped_table(spans, &self.per_item, &self.per_row, &self.node)
                }
                None => {
                    Ok(Table::new(self.len, self.per_row.iter().map(plain).collect::<Result<_>>()?))
                }
            }
        })
    }

    fn faults(&self) -> Pending<'_, Vec<Error>> {
        Box::pin(async { Ok(self.faults.clone()) })
    }

    fn export<'a>(
        &'a self,
        table: &'a Table,
        _: Destination,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(async move {
            let is_encoded = |column: &Column| {
                let forms = column.array.form().nested();
                column.origin != Derivation::Given
                    && forms.iter().any(|form| matches!(form.kind(), "categorical" | "sparse"))
            };
            // With no offsets to keep, plain columns lose nothing, and they carry their labels.
            let is_better_plain = self.divider.is_none()
                && table.columns().iter().any(|column| !column.array.form().axes.is_empty());
            if is_better_plain || !self.node.is_group() || table.columns().iter().any(is_encoded) {
                return Ok(None);
            }
            let Some(changes) = Change::all(table).await? else { return Ok(None) };
            if self.has_listed_labels {
                let message = "The labels were declared, not stored, so declare them again.";
                warnings.push(Finding::new("labels-dropped", &self.node.path, message.into()));
            }
            let (mut rewrite, rows) = (Rewrite::new(&self.root, &self.node), table.source_rows());
            rewrite.note_cut(&rows, self.len, &self.per_item);
            for stored in &self.per_row {
                rewrite.set_column(stored, table, &column_name(stored, &self.node))?;
            }
            if let Some(divider) = &self.divider {
                let offsets = rewrite.cut_items(&divider.spans, &rows, &self.per_item).await?;
                divider.write(&offsets, &mut rewrite)?;
            }
            let dropped = self
                .per_item
                .iter()
                .filter(|column| table.find(&column_name(column, &self.node)).is_none());
            dropped.for_each(|column| rewrite.remove(column));
            match self.put(table, &changes, &mut rewrite).await? {
                true => rewrite.finish(warnings).await.map(Some),
                false => Ok(None),
            }
        })
    }
}
