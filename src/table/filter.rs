//! The rows for which an expression holds.

use deckle_kernels::flags::nonzero;

use super::Table;
use super::expression::Formula;
use crate::array::{FileOrder, Flagged};
use crate::{Result, limits};

/// Narrow values grow eightfold as cells, so a filter reads less at a time than a scan.
const PARTS_PER_BLOCK: u64 = 4;

impl Table {
    /// The rows for which an expression holds. `docs/filter.md` gives the language.
    pub async fn filter(&self, text: &str) -> Result<Table> {
        let _call = self.enter();
        let order = FileOrder::of(&self.rows).await?;
        let holds = Formula::new(self, text).await?.condition()?.into_array()?.take(&order.rows);
        let (mut kept, mut by_place) = (Flagged::default(), Vec::new());
        let mut parts = holds.parts().smaller(PARTS_PER_BLOCK);
        while let Some(flags) = parts.next_dense().await? {
            match order.is_same() {
                true => kept.push(flags.bytes())?,
                false => by_place.append(&mut nonzero(flags.bytes())),
            }
            limits::allocation(by_place.len() as u64, 1)?;
        }
        match order.is_same() {
            true => Ok(self.take(&kept.into_rows().await)),
            false => self.take_flagged(&by_place, &order).await,
        }
    }
}
