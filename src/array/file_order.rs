//! Chosen rows in the order of their file, and the way back to the order that was chosen.

use std::ops::Range;

use super::row_set::RowSet;
use super::{Rows, Runs, Values};
use crate::source::pace::{Pace, STEP_ITEMS};
use crate::{Result, limits};

/// What one step puts back in order.
const STEP_BYTES: usize = 32 << 20;

/// Some rows, ascending and each once. A *place* is a position among these.
pub struct FileOrder {
    pub rows: Rows,
    places: Places,
}

/// The place of each chosen row.
enum Places {
    Same,
    Listed(Rows),
    Ranked(RowSet, Rows),
}

impl FileOrder {
    pub async fn of(chosen: &Rows) -> Result<FileOrder> {
        let (len, pace) = (chosen.count(), &mut Pace::default());
        if chosen.is_slice() && !chosen.is_forward() {
            let backward = Rows::stride(len - 1, -1, len);
            return Ok(FileOrder {
                rows: chosen.take(&backward),
                places: Places::Listed(backward),
            });
        }
        if chosen.is_ascending() {
            return Ok(FileOrder { rows: chosen.clone(), places: Places::Same });
        }
        if let Some(list) = chosen.as_list()
            && let Some(set) = RowSet::of(list, pace).await
        {
            let rows = set.runs(pace).await.into();
            return Ok(FileOrder { rows, places: Places::Ranked(set, chosen.clone()) });
        }
        limits::allocation(chosen.most_runs(), 32)?;
        let (rows, places) = chosen.runs().sorted(pace).await;
        Ok(FileOrder { rows: rows.into(), places: Places::Listed(places.into()) })
    }

    /// Whether each row's place is its position.
    pub fn is_same(&self) -> bool {
        matches!(self.places, Places::Same)
    }

    /// The place of the row that was chosen at a position.
    #[inline]
    pub fn place(&self, position: usize) -> usize {
        match &self.places {
            Places::Same => position,
            Places::Listed(places) => places.get(position as u64) as usize,
            Places::Ranked(set, chosen) => set.rank(chosen.get(position as u64)),
        }
    }

    /// From a value for each place, to one for each row as it was chosen.
    pub async fn restore(&self, values: &Values) -> Result<Values> {
        let (Places::Listed(chosen) | Places::Ranked(_, chosen)) = &self.places else {
            return Ok(values.clone());
        };
        let (len, pace) = (chosen.count() as usize, &mut Pace::default());
        let row_bytes = (values.memory() / values.rows().max(1)).max(1);
        let size = (STEP_BYTES / row_bytes).clamp(1, STEP_ITEMS);
        let piece = |start: usize| values.take(&self.places(start..len.min(start + size)));
        let mut restored = piece(0)?;
        if let Values::Dense(dense) = &mut restored {
            dense.reserve(len - dense.rows());
        }
        for start in (size..len).step_by(size) {
            pace.after(STEP_ITEMS).await;
            restored.append(&piece(start)?)?;
            limits::allocation(restored.memory() as u64, 1)?;
        }
        Ok(restored)
    }

    /// From a value for each row as it was chosen, which was once, to one for each place.
    pub async fn arrange(&self, values: Values) -> Result<Values> {
        if self.is_same() {
            return Ok(values);
        }
        let mut positions = vec![0; values.rows()];
        let mut invert =
            |piece: Range<usize>| piece.for_each(|at| positions[self.place(at)] = at as u64);
        Pace::default().over(0..values.rows(), &mut invert).await;
        let inverse =
            FileOrder { rows: self.rows.clone(), places: Places::Listed(positions.into()) };
        inverse.restore(&values).await
    }

    fn places(&self, positions: Range<usize>) -> Runs {
        match &self.places {
            Places::Listed(places) => {
                places.runs_at(&(positions.start as u64..positions.end as u64).into())
            }
            _ => positions.map(|position| self.place(position) as u64).collect(),
        }
    }
}
