//! What a format's writer may know of where a table's rows and columns were read from.

use super::{Dataset, View};
use crate::Result;
use crate::format::{Format, Medium, Provenance};
use crate::layout::are_alike;
use crate::source::task::step;
use crate::table::{Column, Derivation};

impl View {
    pub(super) async fn provenance(&self) -> Result<Provenance> {
        // Shards of text are spelled as the first one is, but their rows are not its rows.
        let is_text = |first: &&Dataset| first.format().spec().abilities.medium != Medium::Binary;
        if let Some(first) = self.first_shard().filter(is_text) {
            return Ok(Provenance {
                node: first.root().clone(),
                shards: Vec::new(),
                rows: None,
                stored_columns: Vec::new(),
                edited_columns: Vec::new(),
            });
        }
        let sharding = self.dataset.sharding_of(&self.found);
        let shards = sharding.iter().flat_map(|sharding| &sharding.members);
        // A tar's members are copied from their own shard, whatever types the other shards have.
        let follows_first = self.dataset.format() != Format::WebDataset;
        let changed = sharding.filter(|_| follows_first).map(|sharding| &sharding.changed);
        let is_as_in_first =
            |column: &&Column| changed.is_none_or(|names| !names.contains(&column.name));
        let columns = || self.table.columns().iter().filter(is_as_in_first);
        let stored = columns().filter(|column| column.origin == Derivation::Stored);
        let mut edited_columns = Vec::new();
        if self.table.has_source_rows() && columns().any(Column::is_changed) {
            let (own, rows) = (self.found.layout.table().await?, self.table.source_rows());
            for column in columns().filter(|column| column.is_changed()) {
                let before = own
                    .find(&column.name)
                    .filter(|own| are_alike(own.array.form(), column.array.form()));
                edited_columns.extend(before.map(|own| (own.name.clone(), own.array.take(&rows))));
            }
        }
        Ok(Provenance {
            node: step(|| self.dataset.node_and_place(&self.found.path)).await?.0,
            shards: shards.map(|shard| shard.root().clone()).collect(),
            rows: self.table.has_source_rows().then(|| self.table.source_rows()),
            stored_columns: stored.map(|column| column.name.clone()).collect(),
            edited_columns,
        })
    }
}
