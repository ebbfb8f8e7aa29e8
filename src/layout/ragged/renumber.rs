//! The value columns of a lone set's export, which are known by their numbers.

use foldhash::HashMap;

use super::RaggedSet;
use crate::array::Dense;
use crate::csr::{FLAGS, Naming};
use crate::layout::changes::{Change, common_offsets};
use crate::layout::columns::refilled;
use crate::layout::rewrite::{Rewrite, pointers_like};
use crate::source::task::step;
use crate::table::{Column, Table};
use crate::{Finding, Result};

impl RaggedSet {
    /// Columns are numbered without gaps, so those that an `extract` kept move up, and new ones
    /// take the next numbers. Tells whether all have the same sizes, as they must.
    pub(super) async fn renumber(
        &self,
        table: &Table,
        changes: &[Change<'_>],
        rewrite: &mut Rewrite,
        warnings: &mut Vec<Finding>,
    ) -> Result<bool> {
        let flags = step(|| self.node.find(FLAGS)).await?;
        flags.iter().for_each(|flags| rewrite.replace(flags, flags.clone()));
        let positions: HashMap<&str, usize> =
            self.columns.iter().map(|own| own.path.name()).zip(0..).collect();
        let position = |column: &Column| positions.get(&*column.name).copied();
        let change = |column: &Column| {
            changes.iter().find(|own| own.name == column.name && own.offsets.is_some())
        };
        let kept: Vec<&Column> = table
            .columns()
            .iter()
            .filter(|own| position(own).is_some() || change(own).is_some())
            .collect();
        if kept.iter().any(|column| column.is_changed()) {
            let Some(offsets) = common_offsets(table, &kept).await? else { return Ok(false) };
            rewrite.set(&self.pointers, pointers_like(&self.pointers, &offsets)?);
        } else if kept.iter().copied().map(position).eq((0..self.columns.len()).map(Some)) {
            return Ok(true);
        }
        let is_prefixed = self.columns.first().is_some_and(|first| first.path.name() != "0");
        let naming = if is_prefixed { Naming::Prefixed } else { Naming::Numbers };
        self.columns.iter().for_each(|column| rewrite.remove(column));
        for (number, &column) in kept.iter().enumerate() {
            let (stored, name) =
                (position(column).map(|at| &self.columns[at]), naming.column(number));
            let node = match (change(column), stored) {
                (None, Some(stored)) => stored.replaced(
                    self.column(positions[&*column.name])?
                        .take(&table.source_rows())
                        .flatten()
                        .await?
                        .1,
                ),
                (change, _) => refilled(stored, change.map_or(&column.array, |own| &own.values)),
            };
            if !rewrite.put(self.columns.get(number), &self.node, &name, node).await? {
                return Ok(false);
            }
            if stored.is_none() {
                let message = format!("A ragged set numbers its columns, so this is \"{name}\".");
                warnings.push(Finding::new("renamed", &self.node.path.join(&column.name), message));
            }
        }
        if let Some(flags) = flags {
            // A new column holds no indices.
            let mut all = flags.array()?.load_dense().await?;
            let new = all.rows() as u64;
            all.append(&Dense::zeros(all.dtype(), vec![1])?)?;
            rewrite.set(
                &flags,
                all.take(
                    &kept.iter().map(|own| position(own).map_or(new, |at| at as u64)).collect(),
                )?,
            );
        }
        Ok(true)
    }
}
