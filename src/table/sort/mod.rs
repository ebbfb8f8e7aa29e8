//! Stable sorting, with missing values last.

mod text;

use std::ops::Range;

use super::Table;
use crate::array::{DType, Dense, Keyed, Runs, Values, sort_keyed};
use crate::source::pace::{Pace, STEP_ITEMS};
use crate::tree::{Array, Content};
use crate::{Result, limits};

impl Table {
    /// The rows in order of a column. Categories sort in their own order, as in pandas.
    pub async fn sort(&self, column: &str, descending: bool) -> Result<Table> {
        let _call = self.enter();
        let keys = self.key(column, "be sorted by")?;
        Ok(self.take_listed(order(&keys, descending).await?).await)
    }
}

/// The positions of the keys, in sorted order.
async fn order(keys: &Array, descending: bool) -> Result<Vec<u64>> {
    limits::allocation(keys.len(), 16)?;
    let (flip, pace) = (if descending { u64::MAX } else { 0 }, &mut Pace::default());
    let (entries, missing) = match keys.form().content {
        Content::Dense(DType::Str | DType::Bytes) => (text::sort(keys, flip).await?, vec![]),
        _ => {
            let (mut entries, missing) = ranked(keys.load().await?, flip, pace).await?;
            sort_keyed(&mut entries, pace).await;
            (entries, missing)
        }
    };
    let mut positions = Vec::with_capacity(entries.len() + missing.len());
    let mut list = |piece: Range<usize>| {
        positions.extend(entries[piece].iter().map(|entry| u64::from(entry.position)))
    };
    pace.over(0..entries.len(), &mut list).await;
    positions.extend(missing.into_iter().map(u64::from));
    Ok(positions)
}

/// An entry for each number or category, and the positions of those that are missing.
async fn ranked(keys: Values, flip: u64, pace: &mut Pace) -> Result<(Vec<Keyed>, Vec<u32>)> {
    let len = keys.rows();
    let (mut entries, mut missing) = (Vec::with_capacity(len), Vec::new());
    for start in (0..len.max(1)).step_by(STEP_ITEMS) {
        let piece = Runs::from(start as u64..len.min(start + STEP_ITEMS) as u64);
        let numbers = as_numbers(keys.take(&piece)?)?;
        ensure!(
            numbers.dtype().kind() != 'c',
            Argument,
            "Complex numbers have no order to sort by."
        );
        let marked = numbers.ranks()?.into_iter().zip(numbers.present());
        for ((rank, present), position) in marked.zip(start as u32..) {
            match present {
                0 => missing.push(position),
                _ => entries.push(Keyed { key: (rank ^ i64::MIN) as u64 ^ flip, position }),
            }
        }
        pace.after(STEP_ITEMS).await;
    }
    Ok((entries, missing))
}

fn as_numbers(keys: Values) -> Result<Dense> {
    let Values::Categorical(values) = keys else { return keys.into_dense() };
    let valid = values.positions().map(|position| position.is_some().into()).collect();
    values.codes().clone().with_valid(Some(valid))
}
