//! Edited and new columns among the arrays of a declared layout.

use super::Declared;
use crate::Result;
use crate::layout::changes::{Change, common_offsets};
use crate::layout::nodes::column_name;
use crate::layout::rewrite::Rewrite;
use crate::table::{Column, Table};
use crate::tree::Node;

impl Declared {
    /// Tells whether each change has a place. Ragged columns must all have the same sizes.
    pub(super) async fn put(
        &self,
        table: &Table,
        changes: &[Change<'_>],
        rewrite: &mut Rewrite,
    ) -> Result<bool> {
        let named = |stored: &[Node], name: &str| {
            stored.iter().find(|own| column_name(own, &self.node) == name).cloned()
        };
        for change in changes {
            let stored =
                named(&self.per_item, change.name).or_else(|| named(&self.per_row, change.name));
            let is_per_item = named(&self.per_item, change.name).is_some();
            let has_other_rows = stored.is_some() && is_per_item != change.offsets.is_some();
            if has_other_rows || !change.put(stored.as_ref(), &self.node, rewrite).await? {
                return Ok(false);
            }
        }
        if changes.iter().all(|change| change.offsets.is_none()) {
            return Ok(true);
        }
        let is_per_item =
            |column: &&Column| match changes.iter().find(|own| own.name == column.name) {
                Some(change) => change.offsets.is_some(),
                None => named(&self.per_item, &column.name).is_some(),
            };
        let per_item: Vec<&Column> = table.columns().iter().filter(is_per_item).collect();
        match (&self.divider, common_offsets(table, &per_item).await?) {
            (Some(divider), Some(offsets)) => divider.write(&offsets, rewrite).map(|()| true),
            _ => Ok(false),
        }
    }
}
