//! What a table's columns stand for, from all that its file and its folder say.

use super::{Dataset, View};
use crate::array::Object;
use crate::format::{AttributeRole, Format};
use crate::layout::meanings::{self, Features};
use crate::source::task::step;
use crate::table::Table;
use crate::tree::Node;
use crate::{Finding, Result};

impl Dataset {
    pub(super) async fn with_meanings(&self, table: Table) -> Result<Table> {
        meanings::with_meanings(table, &self.features().await?).await
    }

    /// Shards are described by the first of them.
    async fn features(&self) -> Result<Features> {
        let file = self.0.sharding.as_ref().and_then(|own| own.members.first()).unwrap_or(self);
        let mut features = step(|| meanings::stated(file.root())).await?;
        features.extend(file.0.features_beside.clone());
        Ok(features)
    }
}

impl View {
    /// The table in which a column has a meaning, as JavaScript gives one.
    pub(crate) fn with_meaning(&self, column: &str, meaning: &Object) -> Result<View> {
        Ok(self.with(self.table.with_meaning(column, meanings::parse_meaning(meaning)?)?))
    }

    /// An export's root, with what the columns stand for. `keeps_layout` if it is the source's own.
    pub(super) async fn with_meanings_kept(
        &self,
        root: Node,
        format: Format,
        keeps_layout: bool,
        warnings: &mut Vec<Finding>,
    ) -> Result<Node> {
        let has_schema =
            |format: Format| format.spec().abilities.attributes == AttributeRole::Schema;
        let source = self.dataset.format();
        // A JSON document of one line is read as JSON Lines, and written as JSON.
        let is_json = |format| matches!(format, Format::Json | Format::Jsonl);
        let is_alike = format == source || is_json(format) && is_json(source);
        let is_carried = self.table.has_source_rows()
            && (keeps_layout && is_alike || has_schema(source) && has_schema(format));
        let has_any = meanings::has_stated_meanings(&self.table)
            || is_carried && !self.dataset.features().await?.is_empty();
        if !has_any {
            return Ok(root);
        }
        let carried = match is_carried {
            true => Some(self.dataset.with_meanings(self.found.layout.table().await?).await?),
            false => None,
        };
        step(|| {
            let mut more = Vec::new();
            Ok((
                meanings::kept(root.clone(), &self.table, carried.as_ref(), format, &mut more)?,
                more,
            ))
        })
        .await
        .map(|(root, more)| {
            warnings.extend(more);
            root
        })
    }
}
