//! Ragged sets: `pointers` beside the arrays that they divide.

use std::rc::Rc;

use super::discover::readable;
use super::records::has_stored_columns;
use super::rewrite::{Rewrite, left_out, pointers_like};
use super::{Layout, checks};
use crate::array::{Rows, Runs};
use crate::format::Format;
use crate::source::task::{Pending, step};
use crate::table::Table;
use crate::tree::{Array, Node, Spans};
use crate::{Finding, Result};

const FLAGS: &str = "is_index_value";
const BATCH_SIZES: &str = "__sizes__";

pub fn recognise(root: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    let has = |name| Ok::<_, crate::Error>(node.find(name)?.is_some());
    if !node.is_group() || !has("pointers")? || !(has(FLAGS)? || has("0")? || has("value_0")?) {
        return Ok(None);
    }
    let set = RaggedSet::open(node)?;
    let is_per_group = |child: &Node| {
        let is_own = ["pointers", FLAGS, BATCH_SIZES].contains(&child.path.name())
            || set.columns.iter().any(|column| column.path == child.path);
        !is_own
            && child
                .as_array()
                .is_some_and(|array| array.form().shape.first() == Some(&set.spans.len()))
    };
    let per_group = readable(node)?.into_iter().filter(is_per_group).collect();
    Ok(Some(Rc::new(Lone { root: root.clone(), set, per_group })))
}

/// A group with `pointers` and value columns, alone or inside a hierarchy.
pub struct RaggedSet {
    pub node: Node,
    pub pointers: Node,
    pub spans: Spans,
    pub columns: Vec<Node>,
}

impl RaggedSet {
    /// With the columns `0`, `1`, ... or `value_0`, `value_1`, ...
    pub fn open(node: &Node) -> Result<RaggedSet> {
        let numbered = |prefix: &str| -> Result<Vec<Node>> {
            (0..).map_while(|number| node.find(&format!("{prefix}{number}")).transpose()).collect()
        };
        let columns = numbered("value_")?;
        RaggedSet::with_columns(node, if columns.is_empty() { numbered("")? } else { columns })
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
        let pointers = node.child("pointers")?;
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
        let offsets = cut_items(&self.spans, groups, &self.columns, rewrite).await?;
        rewrite.set(&self.pointers, pointers_like(&self.pointers, &offsets)?);
        self.unbatch(rewrite, warnings).await
    }

    pub async fn unbatch(&self, rewrite: &mut Rewrite, warnings: &mut Vec<Finding>) -> Result<()> {
        if let Some(sizes) =
            step(|| self.node.find(BATCH_SIZES)).await?.filter(|sizes| !rewrite.is_removed(sizes))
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

/// Replaces each column by the items of some groups, and gives the offsets that divide them.
pub async fn cut_items(
    spans: &Spans,
    groups: &Rows,
    columns: &[Node],
    rewrite: &mut Rewrite,
) -> Result<crate::array::Offsets> {
    // With no columns there are still pointers to cut, over items that nobody reads.
    let unread = || {
        Array::new(
            crate::tree::Form::dense(crate::array::DType::Bool, vec![crate::limits::ROWS]),
            |_: &Runs| bail!(Argument, "There are no values."),
        )
    };
    let lead = columns.first().map_or_else(|| Ok(unread()), Node::array)?;
    let (offsets, places) = Array::ragged(spans, lead)?.take(groups).locate_items().await?;
    for column in columns {
        rewrite.set(
            column,
            Array::ragged(spans, column.array()?)?.items_at(&offsets, places.as_ref())?,
        );
    }
    Ok(offsets)
}

/// Tells a rewrite that both the groups and their items are being cut.
pub fn note_grouped_cut(rewrite: &mut Rewrite, rows: &Rows, groups: u64, per_item: &[Node]) {
    if !rows.is_all(groups) {
        rewrite.warn_of_length(groups);
        per_item
            .iter()
            .filter_map(super::declared::rows_of)
            .for_each(|items| rewrite.warn_of_length(items));
    }
}

struct Lone {
    root: Node,
    set: RaggedSet,
    per_group: Vec<Node>,
}

impl Layout for Lone {
    fn name(&self) -> &'static str {
        "ragged"
    }

    fn count(&self) -> u64 {
        self.set.spans.len()
    }

    fn table(&self) -> Pending<'_, Table> {
        Box::pin(async {
            super::declared::grouped_table(
                &self.set.spans,
                &self.set.columns,
                &self.per_group,
                &self.set.node,
            )
        })
    }

    fn check<'a>(&'a self, findings: &'a mut Vec<Finding>) -> Pending<'a, ()> {
        Box::pin(async { self.set.check(findings).await.map(drop) })
    }

    fn export<'a>(
        &'a self,
        table: &'a Table,
        _: Format,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(async move {
            if !has_stored_columns(table) {
                return Ok(None);
            }
            let (set, rows) = (&self.set, table.rows());
            let mut rewrite = Rewrite::new(&self.root, &set.node);
            for column in &self.per_group {
                match table.find(column.path.name()) {
                    Some(_) => rewrite.set(column, column.array()?.take(rows)),
                    None => rewrite.remove(column),
                }
            }
            set.cut(rows, &mut rewrite, warnings).await?;
            note_grouped_cut(&mut rewrite, rows, set.spans.len(), &set.columns);
            let flags = step(|| set.node.find(FLAGS)).await?;
            flags.iter().for_each(|flags| rewrite.replace(flags, flags.clone()));

            // Columns are numbered without gaps, so those that an `extract` kept move up.
            let position =
                |name: &str| set.columns.iter().position(|column| column.path.name() == name);
            let kept: Vec<u64> = table
                .columns()
                .iter()
                .filter_map(|column| Some(position(&column.name)? as u64))
                .collect();
            if !kept.iter().copied().eq(0..set.columns.len() as u64) {
                set.columns.iter().for_each(|column| rewrite.remove(column));
                for (slot, &source) in set.columns.iter().zip(&kept) {
                    let items = set.column(source as usize)?.take(rows).flatten().await?.1;
                    rewrite.replace(slot, set.columns[source as usize].replaced(items));
                }
                if let Some(flags) = flags {
                    let array = flags.array()?;
                    rewrite.set(
                        &flags,
                        Array::from(step(|| array.read(&kept.iter().copied().collect())).await?),
                    );
                }
            }
            rewrite.finish(warnings).await.map(Some)
        })
    }
}
