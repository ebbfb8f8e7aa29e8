//! Ragged sets: `pointers` beside the arrays that they divide.

mod renumber;

use std::rc::Rc;

use foldhash::HashSet;

use super::changes::Change;
use super::columns::holding;
use super::nodes::{column_name, readable, rows_of};
use super::rewrite::{Rewrite, left_out, pointers_like};
use super::{Destination, Layout, LayoutSpec, checks};
use crate::array::Rows;
use crate::csr::{BATCH_SIZES, FLAGS, Naming, POINTERS};
use crate::source::task::{Pending, step};
use crate::table::Table;
use crate::tree::{Array, Node, Spans};
use crate::{Error, Finding, Result};

pub const RAGGED: LayoutSpec = LayoutSpec {
    row: "group",
    recognise: Some(recognise),
    ..LayoutSpec::new("ragged", "Ragged groups")
};

fn recognise(root: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    let has = |name| node.find(name).map(|child| child.is_some());
    if !node.is_group() || !has(POINTERS)? || !(has(FLAGS)? || has("0")? || has("value_0")?) {
        return Ok(None);
    }
    let set = RaggedSet::open(node)?;
    let per_item: HashSet<&[String]> =
        set.columns.iter().map(|column| column.path.segments()).collect();
    let is_per_group = |child: &Node| {
        let is_own = [POINTERS, FLAGS, BATCH_SIZES].contains(&child.path.name())
            || per_item.contains(child.path.segments());
        !is_own && rows_of(child) == Some(set.spans.len())
    };
    let mut faults = Vec::new();
    let per_group = readable(node, &mut faults)?.into_iter().filter(is_per_group).collect();
    Ok(Some(Rc::new(LoneSet { root: root.clone(), set, per_group, faults })))
}

/// A group with `pointers` and value columns, alone or inside a hierarchy.
#[derive(Clone)]
pub struct RaggedSet {
    pub node: Node,
    pub pointers: Node,
    pub spans: Spans,
    pub columns: Vec<Node>,
}

impl RaggedSet {
    /// With its numbered columns.
    fn open(node: &Node) -> Result<RaggedSet> {
        RaggedSet::with_columns(node, numbered_columns(node)?)
    }

    /// With the named columns if it has the first of them, and numbered ones otherwise.
    pub fn open_named(node: &Node, names: &[&str]) -> Result<RaggedSet> {
        match node.find(names[0])? {
            Some(_) => RaggedSet::with_columns(
                node,
                names.iter().map(|name| node.child(name)).collect::<Result<_>>()?,
            ),
            None => RaggedSet::open(node),
        }
    }

    fn with_columns(node: &Node, columns: Vec<Node>) -> Result<RaggedSet> {
        let pointers = node.child(POINTERS)?;
        Ok(RaggedSet {
            node: node.clone(),
            spans: Spans::pointers(pointers.array()?)?,
            pointers,
            columns,
        })
    }

    pub fn column(&self, position: usize) -> Result<Array> {
        let missing = || error!(Corrupt, "This ragged set has no values.").at(&self.node.path);
        Array::ragged(&self.spans, self.columns.get(position).ok_or_else(missing)?.array()?)
    }

    /// Replaces the pointers and the columns by those of some groups. A batch becomes a plain set.
    pub async fn cut(
        &self,
        groups: &Rows,
        rewrite: &mut Rewrite,
        warnings: &mut Vec<Finding>,
    ) -> Result<()> {
        if groups.is_all(self.spans.len()) {
            return Ok(());
        }
        let offsets = rewrite.cut_items(&self.spans, groups, &self.columns).await?;
        rewrite.set(&self.pointers, pointers_like(&self.pointers, &offsets)?);
        self.unbatch(rewrite, warnings).await
    }

    pub async fn unbatch(&self, rewrite: &mut Rewrite, warnings: &mut Vec<Finding>) -> Result<()> {
        if let Some(sizes) = step(|| self.node.find(BATCH_SIZES))
            .await?
            .filter(|sizes| !rewrite.is_removed(&sizes.path))
        {
            warnings.push(left_out(&sizes.path, "a selection from a batch is a plain set"));
            rewrite.remove(&sizes);
        }
        Ok(())
    }

    /// Tells whether the pointers can be relied on.
    pub async fn check(&self, findings: &mut Vec<Finding>) -> Result<bool> {
        let columns = self.columns.iter().map(Node::array).collect::<Result<Vec<_>>>()?;
        if let Some(flags) = step(|| self.node.find(FLAGS)).await? {
            checks::length(&flags.array()?, columns.len() as u64, "value columns", findings);
        }
        if let Some(sizes) = step(|| self.node.find(BATCH_SIZES)).await? {
            let total = sizes.array()?.load_dense().await?.to_f64s()?.iter().sum::<f64>();
            if total != self.spans.len() as f64 {
                let message = format!(
                    "The batch's members have {total} groups, but the pointers have {}.",
                    self.spans.len()
                );
                findings.push(Finding::new(checks::LENGTH, &sizes.path, message));
            }
        }
        checks::pointers(&self.pointers.array()?, &columns, findings).await
    }
}

/// The children `0`, `1`, ... or `value_0`, `value_1`, ...
pub fn numbered_columns(node: &Node) -> Result<Vec<Node>> {
    let is_prefixed = node.find(&Naming::Prefixed.column(0))?.is_some();
    let naming = if is_prefixed { Naming::Prefixed } else { Naming::Numbers };
    (0..).map_while(|position| node.find(&naming.column(position)).transpose()).collect()
}

/// A table of ragged columns that share their spans, and of columns with one row for each group.
pub fn grouped_table(
    spans: &Spans,
    per_item: &[Node],
    per_row: &[Node],
    base: &Node,
) -> Result<Table> {
    let ragged = per_item
        .iter()
        .map(|column| Ok((column_name(column, base), Array::ragged(spans, column.array()?)?)));
    let plain = per_row.iter().map(|column| Ok((column_name(column, base), column.array()?)));
    Ok(Table::new(spans.len(), ragged.chain(plain).collect::<Result<_>>()?))
}

struct LoneSet {
    root: Node,
    set: RaggedSet,
    per_group: Vec<Node>,
    faults: Vec<Error>,
}

impl Layout for LoneSet {
    fn spec(&self) -> &'static LayoutSpec {
        &RAGGED
    }

    fn count(&self) -> u64 {
        self.set.spans.len()
    }

    fn table(&self) -> Pending<'_, Table> {
        Box::pin(async {
            grouped_table(&self.set.spans, &self.set.columns, &self.per_group, &self.set.node)
        })
    }

    fn faults(&self) -> Pending<'_, Vec<Error>> {
        Box::pin(async { Ok(self.faults.clone()) })
    }

    fn check<'a>(&'a self, findings: &'a mut Vec<Finding>) -> Pending<'a, ()> {
        Box::pin(async { self.set.check(findings).await.map(drop) })
    }

    fn export<'a>(
        &'a self,
        table: &'a Table,
        _: Destination,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(async move {
            let Some(changes) = Change::all(table).await? else { return Ok(None) };
            let (mut set, rows) = (self.set.clone(), &table.source_rows());
            let mut rewrite = Rewrite::new(&self.root, &set.node);
            for stored in &self.per_group {
                rewrite.set_column(stored, table, stored.path.name())?;
            }
            for stored in &mut set.columns {
                if let Some(column) = table.find(stored.path.name()) {
                    *stored = holding(stored, column);
                    rewrite.replace(stored, stored.clone());
                }
            }
            set.cut(rows, &mut rewrite, warnings).await?;
            rewrite.note_cut(rows, set.spans.len(), &set.columns);
            for change in changes.iter().filter(|change| change.offsets.is_none()) {
                let stored = self.per_group.iter().find(|own| own.path.name() == change.name);
                let is_number = change.name.trim_start_matches("value_").parse::<u64>().is_ok();
                if is_number || !change.put(stored, &set.node, &mut rewrite).await? {
                    return Ok(None);
                }
            }
            match set.renumber(table, &changes, &mut rewrite, warnings).await? {
                true => rewrite.finish(warnings).await.map(Some),
                false => Ok(None),
            }
        })
    }
}
