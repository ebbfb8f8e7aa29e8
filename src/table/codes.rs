//! A column as a number for each row, for grouping, splitting and sampling.

use std::ops::Range;

use super::Table;
use super::census::{Census, Equality};
use crate::array::FileOrder;
use crate::source::pace::Pace;
use crate::tree::Array;
use crate::{Result, limits};

const MISSING: u32 = u32::MAX;

/// Labels are numbered in order of first appearance. Missing values come after them, as one more.
pub struct Codes {
    pub of_row: Vec<u32>,
    pub labels: usize,
    has_missing: bool,
    /// At least the bytes of the labels' values.
    pub label_bytes: u64,
}

impl Codes {
    /// One label for all of `len` rows.
    pub fn uniform(len: u64) -> Result<Codes> {
        limits::allocation(len, 8)?;
        Ok(Codes { of_row: vec![0; len as usize], labels: 1, has_missing: false, label_bytes: 0 })
    }

    pub async fn of(keys: &Array) -> Result<Codes> {
        limits::allocation(keys.len(), 16)?;
        let (ascending, order) = keys.in_file_order().await?;
        let (firsts, label_bytes) = first_equals(&ascending).await?;
        Ok(Codes { label_bytes, ..Codes::from_firsts(firsts, &order, keys.len()).await })
    }

    /// For `len` rows, given for each of their places in `order` the first one with its value.
    pub async fn from_firsts(firsts: Vec<u32>, order: &FileOrder, len: u64) -> Codes {
        let (mut of_row, len, pace) = (firsts, len as usize, &mut Pace::default());
        if !order.is_same() {
            of_row = firsts_as_chosen(&of_row, order, len, pace).await;
        }
        let (mut labels, mut has_missing) = (0, false);
        let mut number = |rows: Range<usize>| {
            for row in rows {
                match of_row[row] {
                    MISSING => has_missing = true,
                    first if first as usize == row => (of_row[row], labels) = (labels, labels + 1),
                    first => of_row[row] = of_row[first as usize],
                }
            }
        };
        pace.over(0..len, &mut number).await;
        if has_missing {
            of_row.iter_mut().for_each(|code| *code = labels.min(*code));
        }
        Codes { of_row, labels: labels as usize, has_missing, label_bytes: 0 }
    }

    /// The labels, and the missing value if any row has it.
    pub fn groups(&self) -> usize {
        self.labels + usize::from(self.has_missing)
    }
}

/// For each row, the first one that has its value. Also bounds the bytes of the different values.
async fn first_equals(keys: &Array) -> Result<(Vec<u32>, u64)> {
    let (mut firsts, mut bytes) = (vec![MISSING; keys.len() as usize], 0);
    let mut pass = Some(Census::new(keys.len()));
    while let Some(mut census) = pass {
        let mut parts = keys.parts();
        while let Some(part) = parts.next().await? {
            let (start, met) = (census.elements, census.met);
            let found = census.add(&part)?;
            note_firsts(&found, &mut firsts[start as usize..]);
            if census.met > met {
                let new = (0..).zip(&found).filter(|(at, own)| **own == Equality::Like(start + at));
                bytes += part.weigh(&new.map(|(at, _)| at).collect());
            }
        }
        pass = census.next_pass();
    }
    Ok((firsts, bytes))
}

/// Leaves the rows alone that another pass tells of.
pub fn note_firsts(found: &[Equality], firsts: &mut [u32]) {
    for (first, found) in firsts.iter_mut().zip(found) {
        if let Equality::Like(row) = found {
            *first = *row as u32;
        }
    }
}

/// The same for `len` rows in the order that they were chosen, given the `firsts` of their places.
async fn firsts_as_chosen(
    firsts: &[u32],
    order: &FileOrder,
    len: usize,
    pace: &mut Pace,
) -> Vec<u32> {
    let (mut earliest, mut chosen) = (vec![MISSING; firsts.len()], Vec::with_capacity(len));
    let mut follow = |rows: Range<usize>| {
        for row in rows {
            let earliest = earliest.get_mut(firsts[order.place(row)] as usize);
            chosen.push(earliest.map_or(MISSING, |earliest| {
                *earliest = (row as u32).min(*earliest);
                *earliest
            }));
        }
    };
    pace.over(0..len, &mut follow).await;
    chosen
}

impl Table {
    pub(super) async fn codes(&self, column: &str) -> Result<Codes> {
        Codes::of(&self.key(column, "serve as a label")?).await
    }
}
