//! The rows for which an expression holds.

use super::Table;
use super::expression::Formula;
use crate::array::{FileOrder, Runs};
use crate::{Result, limits};

/// Narrow values grow eightfold as cells, so a filter reads less at a time than a scan.
const PARTS_PER_BLOCK: u64 = 4;

impl Table {
    /// The rows for which an expression holds. `docs/filter.md` gives the language.
    pub async fn filter(&self, text: &str) -> Result<Table> {
        let _call = self.enter();
        let order = FileOrder::of(&self.rows).await?;
        let holds = Formula::new(self, text).await?.condition()?.into_array()?.take(&order.rows);
        let (mut kept, mut done) = (Runs::default(), 0);
        let mut parts = holds.parts().smaller(PARTS_PER_BLOCK);
        while let Some(flags) = parts.next_dense().await? {
            for run in flags.bytes().chunk_by(|left, right| left == right) {
                let end = done + run.len() as u64;
                if run[0] != 0 {
                    kept.push(done..end);
                }
                done = end;
            }
            limits::allocation(kept.ranges().len() as u64, 24)?;
        }
        if order.is_same() {
            return Ok(self.take(&kept.into()));
        }
        limits::allocation(done + 8 * (kept.count() + self.count() - done), 1)?;
        let mut holds = vec![false; done as usize];
        kept.slices().for_each(|places| holds[places].fill(true));
        Ok(self.take_flagged(&holds, &order).await)
    }
}
