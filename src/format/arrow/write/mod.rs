//! Records as Parquet or as Arrow IPC.

mod buffers;
mod encoder;
mod ipc;
mod message;
mod metadata;
mod parquet;
mod plan;
mod refusal;
mod segment;
mod strands;
mod subset;
mod trial;

use std::sync::Arc;

use arrow_schema::Schema;

use super::stored::{Container, StoredFile};
use crate::format::{Format, Sink};
use crate::source::pace::{HEAVY_ITEM, Pace};
use crate::tree::{Node, Path};
use crate::{Finding, Result};
use encoder::Encoder;
use ipc::IpcWriter;
use parquet::ParquetWriter;
use plan::ColumnPlan;
use subset::Subset;

pub async fn write(format: Format, root: &Node, sink: &mut Sink<'_>) -> Result<()> {
    let Sink { out, as_source, as_stream, provenance, warnings, .. } = sink;
    let is_parquet = format == Format::Parquet;
    let source = provenance.as_ref().and_then(|from| from.node.stored.get::<StoredFile>());
    let source = source.filter(|file| (file.container == Container::Parquet) == is_parquet);
    let subset = provenance.as_ref().and_then(Subset::of);
    let (records, metadata) = metadata::carried(root, subset.as_ref(), warnings)?;

    let columns = records.fields();
    let (mut encoders, mut pace) = (Vec::with_capacity(columns.len()), Pace::default());
    for (name, column) in columns {
        let path = Path::default().join(&name);
        let is_intact = subset.as_ref().is_some_and(|subset| subset.has_type_of(&name));
        let mut plan = ColumnPlan::new(is_parquet, source.is_some(), &path, warnings);
        let encoder = plan.column(&name, &column, is_intact).await;
        encoders.push(encoder.map_err(|error| error.at(&path))?);
        pace.after(HEAVY_ITEM).await;
    }
    let fields: Vec<_> = encoders.iter().map(|encoder| encoder.field.clone()).collect();
    let schema = Arc::new(Schema::new_with_metadata(fields, metadata));

    // For each column, the encoders of its strands.
    let columns: Vec<Vec<Encoder>> = if is_parquet {
        let mut columns: Vec<_> = encoders.into_iter().map(strands::of_encoder).collect();
        let writer = ParquetWriter::new(out, &schema, source, warnings).await?;
        writer.write(&records, &mut columns).await?;
        columns
    } else {
        let was_stream = source.is_some_and(|file| file.container == Container::IpcStream);
        let is_stream = *as_stream || was_stream && *as_source;
        let writer = IpcWriter::new(out, source, is_stream, warnings);
        writer.write(&records, &schema, &mut encoders).await?;
        encoders.into_iter().map(|encoder| vec![encoder]).collect()
    };
    for (field, strands) in schema.fields().iter().zip(&columns) {
        pace.after(HEAVY_ITEM).await;
        let leaves = strands.iter().flat_map(Encoder::leaves);
        let mut losses = Vec::new();
        for loss in leaves.flat_map(|leaf| leaf.losses(is_parquet, records.len() == 0)) {
            if !losses.contains(&loss) {
                losses.push(loss);
                let (code, message) = loss;
                warnings.push(Finding::new(
                    code,
                    &Path::default().join(field.name()),
                    message.into(),
                ));
            }
        }
    }
    Ok(())
}
