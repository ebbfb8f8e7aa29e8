//! Layouts that the user declares, for conventions that we do not know.

use std::rc::Rc;

use super::encoding::decoded;
use super::nodes::{column_name, readable, rows_of};
use super::ragged::grouped_table;
use super::rewrite::{Rewrite, like};
use super::{Layout, has_stored_columns, labels, recognise};
use crate::array::{Labels, Offsets};
use crate::source::task::{Pending, step};
use crate::table::{Column, Table};
use crate::tree::{Array, Form, Node, Spans};
use crate::{Finding, Result};

/// A layout given by hand. Paths are relative to the table's, unless their first segment is empty.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Declaration {
    /// Row `r` owns items `pointers[r]..pointers[r + 1]`.
    pub pointers: Option<Vec<String>>,
    /// A `[start, end)` pair for each row.
    pub ranges: Option<Vec<String>>,
    /// The number of items in each row.
    pub sizes: Option<Vec<String>>,
    /// The arrays to show. The default is every sibling whose length fits.
    pub columns: Option<Vec<Vec<String>>>,
    /// Those that have a row for each group, where there are as many items as groups.
    pub per_group: Option<Vec<Vec<String>>>,
    /// Labels for the last axis of the named column, or of each that has as many positions.
    pub labels: Vec<(Option<String>, LabelSource)>,
}

/// Where declared labels come from.
#[derive(Clone, Debug)]
pub enum LabelSource {
    Listed(Labels),
    Stored(Vec<String>),
}

impl Declaration {
    pub(crate) fn is_empty(&self) -> bool {
        self.dividers().next().is_none()
            && self.columns.is_none()
            && self.per_group.is_none()
            && self.labels.is_empty()
    }

    fn dividers(&self) -> impl Iterator<Item = (Divider, &[String])> {
        [
            (Divider::Pointers, &self.pointers),
            (Divider::Ranges, &self.ranges),
            (Divider::Sizes, &self.sizes),
        ]
        .into_iter()
        .filter_map(|(kind, path)| Some((kind, path.as_deref()?)))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Divider {
    Pointers,
    Ranges,
    Sizes,
}

struct Declared {
    root: Node,
    node: Node,
    divider: Option<(Divider, Node, Spans)>,
    per_item: Vec<Node>,
    per_row: Vec<Node>,
    len: u64,
}

/// The layout that a declaration describes, and its table.
pub async fn declared(
    root: &Node,
    node: &Node,
    declaration: &Declaration,
) -> Result<(Rc<dyn Layout>, Table)> {
    let mut dividers = declaration.dividers();
    let (divider, columns) = (dividers.next(), declaration.columns.as_deref());
    ensure!(dividers.next().is_none(), Argument, "Give only one of pointers, ranges and sizes.");
    let find_all = |paths: &[Vec<String>]| {
        paths.iter().map(|path| find(root, node, path)).collect::<Result<Vec<_>>>()
    };
    let stored = step(|| divider.map(|(_, path)| find(root, node, path)).transpose()).await?;
    let columns = step(|| columns.map(find_all).transpose()).await?;
    let per_group = step(|| declaration.per_group.as_deref().map(find_all).transpose()).await?;
    ensure!(
        per_group.is_none() || divider.is_some(),
        Argument,
        "perGroup needs pointers, ranges or sizes."
    );
    let layout: Rc<dyn Layout> = match (divider.zip(stored), columns) {
        (None, None) => step(|| recognise(root, node))
            .await?
            .ok_or_else(|| error!(Argument, "There is no table here to label.").at(&node.path))?,
        (None, Some(columns)) => Rc::new(ungrouped(root, node, columns)?),
        (Some(((kind, _), stored)), columns) => {
            Rc::new(grouped(root, node, kind, stored, columns, per_group).await?)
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
    })
}

async fn grouped(
    root: &Node,
    node: &Node,
    kind: Divider,
    stored: Node,
    columns: Option<Vec<Node>>,
    per_group: Option<Vec<Node>>,
) -> Result<Declared> {
    let array = stored.array()?;
    let spans = match kind {
        Divider::Pointers => Spans::pointers(array.clone())?,
        Divider::Ranges => Spans::ranges(array.clone())?,
        Divider::Sizes if array.form().width() == 1 => {
            Spans::known(Offsets::from_sizes(array.load_u64s().await?))
        }
        Divider::Sizes => {
            return Err(array.blame(error!(Argument, "Sizes must be one integer for each row.")));
        }
    };
    let (len, items) = (spans.len(), item_count(kind, &array, &spans).await?);
    let is_named = columns.is_some();
    let mut candidates = match columns {
        Some(columns) => columns,
        None => step(|| readable(node))
            .await?
            .into_iter()
            .filter(|sibling| sibling.path != stored.path)
            .collect(),
    };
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
            // Ranges need not use every item.
            Some(rows) if rows > items && kind == Divider::Ranges && is_named => {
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
        return Err(array.blame(error!(Argument, "This divides {items} items, but no array beside it has that many rows. Name the columns.")));
    }
    if items == len && !is_told && is_ambiguous(&spans, &per_item).await? {
        return Err(array.blame(error!(
            Argument,
            "There are {len} groups and as many items, so a column's length cannot tell which it describes. \
             List those with a row for each group as perGroup, which may be empty."
        )));
    }
    Ok(Declared {
        root: root.clone(),
        node: node.clone(),
        divider: Some((kind, stored, spans)),
        per_item,
        per_row,
        len,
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

/// One past the last item that any row owns.
async fn item_count(kind: Divider, array: &Array, spans: &Spans) -> Result<u64> {
    match kind {
        Divider::Pointers => {
            step(|| {
                spans.read(&(0..spans.len().min(1)).into())?;
                Ok(array.read_u64s(&(spans.len()..array.len()).into())?[0])
            })
            .await
        }
        Divider::Ranges => Ok(array.load_u64s().await?.into_iter().max().unwrap_or(0)),
        Divider::Sizes => Ok(spans.read(&(0..spans.len()).into())?.0.items()),
    }
}

impl Layout for Declared {
    fn name(&self) -> &'static str {
        "declared"
    }

    fn count(&self) -> u64 {
        self.len
    }

    fn table(&self) -> Pending<'_, Table> {
        Box::pin(async {
            let plain = |column: &Node| Ok((column_name(column, &self.node), column.array()?));
            match &self.divider {
                Some((.., spans)) => {
                    grouped_table(spans, &self.per_item, &self.per_row, &self.node)
                }
                None => {
                    Ok(Table::new(self.len, self.per_row.iter().map(plain).collect::<Result<_>>()?))
                }
            }
        })
    }

    fn export<'a>(
        &'a self,
        table: &'a Table,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(async move {
            let is_plain = |form: &Form| form.kind() == "dense" && form.axes.is_empty();
            let is_as_stored = |column: &Column| {
                is_plain(
                    &column.array.form().items(0).unwrap_or_else(|| column.array.form().clone()),
                )
            };
            if !has_stored_columns(table)
                || !self.node.is_group()
                || !table.columns().iter().all(is_as_stored)
            {
                return Ok(None);
            }
            let mut rewrite = Rewrite::new(&self.root, &self.node);
            rewrite.note_cut(table.rows(), self.len, &self.per_item);
            for column in &self.per_row {
                rewrite.set(column, column.array()?.take(table.rows()));
            }
            if let Some((kind, stored, spans)) = &self.divider {
                let offsets = rewrite.cut_items(spans, table.rows(), &self.per_item).await?;
                let numbers: Vec<u64> = match kind {
                    Divider::Pointers => offsets.pointers().to_vec(),
                    Divider::Ranges => offsets.pointers().windows(2).flatten().copied().collect(),
                    Divider::Sizes => offsets.sizes().collect(),
                };
                let shape = stored
                    .array()?
                    .form()
                    .shape_of(offsets.groups() as u64 + u64::from(*kind == Divider::Pointers));
                rewrite.set(stored, like(&stored.array()?, &numbers)?.reshape(shape)?);
            }
            let dropped = self
                .per_item
                .iter()
                .chain(&self.per_row)
                .filter(|column| table.find(&column_name(column, &self.node)).is_none());
            dropped.for_each(|column| rewrite.remove(column));
            rewrite.finish(warnings).await.map(Some)
        })
    }
}
