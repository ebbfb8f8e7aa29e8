//! Streams an array's values into its files.

use super::tile::Tile;
use crate::Result;
use crate::array::volume;
use crate::budget::Share;
use crate::format::FolderWriter;
use crate::format::chunked::{Recut, chunk_start, chunks_along};
use crate::format::filled::check_filled;
use crate::format::zarr::metadata::Metadata;
use crate::source::pace::{HEAVY_ITEM, Pace};
use crate::source::task::Stage;
use crate::tree::Array;

pub async fn write(
    array: &Array,
    metadata: &Metadata,
    path: &str,
    folder: &mut FolderWriter<'_>,
) -> Result<()> {
    let (shape, file_shape) = (metadata.extent(), &metadata.pipeline.shape);
    check_filled(array.form(), volume(&shape).saturating_mul(metadata.element.size()))?;
    if volume(&shape) == 0 {
        return Ok(());
    }
    let mut files = Files { metadata, path, folder, pace: Pace::default() };
    let (rows, height) = (shape[0], file_shape[0]);
    let row_bytes =
        array.row_bytes().max(volume(&shape[1..]).saturating_mul(metadata.element.size()));
    let band_bytes = row_bytes.saturating_mul(height.min(rows));
    let room = Share::Output.bytes();

    if band_bytes <= room || shape.len() == 1 || file_shape[1] >= shape[1] {
        if metadata.shape.is_empty() {
            return files.add(Tile::new(array.load().await?, metadata)?, [0, 0]).await;
        }
        let tile_rows = (Share::Block.bytes() / band_bytes).max(1).saturating_mul(height);
        let (mut parts, mut row) = (Recut::new(array.parts()), 0);
        while let Some(values) = parts.next(Some(tile_rows)).await? {
            files.add(Tile::new(values, metadata)?, [row, 0]).await?;
            row = row.saturating_add(tile_rows);
        }
        return Ok(());
    }

    // The files that hold the same rows hold too much, so they are made some columns at a time.
    let (columns, stage) = (shape[1], Stage::begin());
    let width =
        (columns.saturating_mul(room / 2) / band_bytes / file_shape[1]).max(1) * file_shape[1];
    let count = volume(&chunks_along(&[rows, columns], &[height, width]));
    for number in 0..count {
        stage.report(number, count);
        let start = chunk_start(&[rows, columns], &[height, width], number);
        let band = array.take(&(start[0]..rows.min(start[0] + height)).into());
        let tile = band.take_axis(1, &(start[1]..columns.min(start[1] + width)).into())?;
        files.add(Tile::new(tile.load().await?, metadata)?, [start[0], start[1]]).await?;
    }
    Ok(())
}

struct Files<'w, 'a> {
    metadata: &'w Metadata,
    path: &'w str,
    folder: &'w mut FolderWriter<'a>,
    pace: Pace,
}

impl Files<'_, '_> {
    /// Writes the files of a tile that starts at a row and a column.
    async fn add(&mut self, tile: Tile, corner: [u64; 2]) -> Result<()> {
        let pipeline = &self.metadata.pipeline;
        for number in 0..volume(&chunks_along(&tile.shape, &pipeline.shape)) {
            let mut start = chunk_start(&tile.shape, &pipeline.shape, number);
            if let Some(bytes) = tile.encode(pipeline, &start, &mut self.pace).await? {
                start.iter_mut().zip(corner).for_each(|(start, corner)| *start += corner);
                self.folder.put(&self.metadata.key(self.path, &start), &bytes)?;
            }
            self.pace.after(HEAVY_ITEM).await;
        }
        Ok(())
    }
}
