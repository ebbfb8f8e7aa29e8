//! A table's rows in batches of one size, as a model is fed.

use serde::Deserialize;

use super::Table;
use crate::array::Values;
use crate::source::pace::{HEAVY_ITEM, Pace};
use crate::{Result, limits};

const USUAL_SIZE: u64 = 32;

#[derive(Default, Deserialize)]
pub(crate) struct BatchOptions {
    size: Option<u64>,
    /// On by default when a seed is given.
    shuffle: Option<bool>,
    seed: Option<u64>,
}

impl Table {
    /// Gives `take` each batch, as records. A shuffle is of all rows, whatever the memory.
    pub(crate) async fn batches(
        &self,
        options: &BatchOptions,
        take: &mut dyn FnMut(Values),
    ) -> Result<()> {
        let size = options.size.unwrap_or(USUAL_SIZE);
        ensure!(size > 0, Argument, "The option \"size\" must be at least 1.");
        let records = match options.shuffle.unwrap_or(options.seed.is_some()) {
            true => {
                let order = self.shuffled_positions(options.seed.unwrap_or(0)).await?;
                self.take_listed(order).await.records()
            }
            false => self.records(),
        };
        records.check_size(size.min(records.len()))?;
        let (mut parts, mut pace) = (records.parts(), Pace::default());
        let mut begun: Option<Values> = None;
        while let Some(part) = parts.next().await? {
            let (mut start, end) = (0, part.rows() as u64);
            while start < end {
                let wanted = size - begun.as_ref().map_or(0, |batch| batch.rows() as u64);
                let more = part.take(&(start..end.min(start + wanted)).into())?;
                start += more.rows() as u64;
                match &mut begun {
                    Some(batch) => batch.append(&more)?,
                    None => begun = Some(more),
                }
                limits::allocation(begun.as_ref().map_or(0, Values::memory) as u64, 1)?;
                begun.take_if(|batch| batch.rows() as u64 == size).map(&mut *take);
                pace.after(HEAVY_ITEM * self.columns.len().max(1)).await;
            }
        }
        begun.map(take);
        Ok(())
    }
}
