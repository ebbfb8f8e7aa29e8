//! The rows for which an expression holds.

use deckle_kernels::flags::nonzero;

use super::Table;
use super::expression::Formula;
use crate::array::{FileOrder, Flagged, Runs};
use crate::tree::Array;
use crate::{Result, limits};

/// Narrow values grow eightfold as cells, so a filter reads less at a time than a scan.
const PARTS_PER_BLOCK: u64 = 4;

impl Table {
    /// The rows for which an expression holds. `docs/filter.md` gives the language.
    pub async fn filter(&self, text: &str) -> Result<Table> {
        let _call = self.enter();
        let condition = Formula::new(self, text).await?.condition()?;
        self.skipping(&condition.ruled_out()?).holding(condition.into_array()?).await
    }

    /// Leaves out some ascending rows of the columns, if it goes through them in that order too.
    fn skipping(&self, rows: &Runs) -> Table {
        if rows.count() == 0 || !self.rows.is_ascending() {
            return self.clone();
        }
        let (mut kept, mut next) = (Runs::default(), 0);
        for skipped in rows.ranges() {
            kept.push(next..self.rows.position_of(skipped.start));
            next = self.rows.position_of(skipped.end);
        }
        kept.push(next..self.count());
        self.take(&kept.into())
    }

    /// `holds` has a flag for each of the columns' rows.
    async fn holding(&self, holds: Array) -> Result<Table> {
        let order = FileOrder::of(&self.rows).await?;
        let (mut kept, mut by_place) = (Flagged::default(), Vec::new());
        let mut parts = holds.take(&order.rows).parts().smaller(PARTS_PER_BLOCK);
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
