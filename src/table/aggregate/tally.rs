//! What is kept of each group for one figure, and the figures that only count.

use deckle_kernels::hash::{self, Atom, MISSING, Numbering};

use super::extremes::Extremes;
use super::figure::Figure;
use super::leaves::Argument;
use super::sums::{FloatSums, Spreads, WholeSums};
use crate::array::{DType, Dense, Values};
use crate::tree::{Array, Form};
use crate::{Result, limits};

pub trait Tally {
    /// Takes in a block, after which there are `count` groups.
    fn add(&mut self, argument: &Argument, count: usize) -> Result<()>;

    fn finish(self: Box<Self>, count: usize) -> Result<Array>;
}

pub fn of_rows() -> Box<dyn Tally> {
    Box::new(RowCounts::default())
}

/// The tally of a figure over a column of some form.
pub fn of(figure: Figure, column: &Form) -> Result<Box<dyn Tally>> {
    let leaf = std::iter::successors(Some(column.clone()), |form| form.items(0)).last();
    let leaf = leaf.expect("there is the column itself");
    let is_whole = |dtype: DType| dtype.is_real() && !dtype.is_float();
    Ok(match (figure, leaf.dtype()) {
        (Figure::Count, _) => Box::new(Counts::default()),
        (Figure::Distinct, _) => Box::new(DistinctCounts::default()),
        (Figure::Min | Figure::Max, Some(dtype)) if dtype == dtype.part() => {
            Box::new(Extremes::new(&leaf, dtype, figure == Figure::Max))
        }
        (Figure::Sum | Figure::Mean, Some(dtype)) if dtype.is_float() => {
            Box::new(FloatSums::new(figure == Figure::Mean))
        }
        (Figure::Sum, Some(dtype)) if is_whole(dtype) || matches!(dtype, DType::Timedelta(_)) => {
            Box::new(WholeSums::new(&leaf, dtype, false))
        }
        (Figure::Mean, Some(dtype)) if is_whole(dtype) || dtype.is_time() => {
            Box::new(WholeSums::new(&leaf, dtype, true))
        }
        (Figure::Std { ddof }, Some(dtype)) if dtype.is_real() => Box::new(Spreads::new(ddof)),
        _ => bail!(
            Argument,
            "This figure cannot be taken of values of the type {}.",
            column.inside(1).type_name()
        ),
    })
}

#[derive(Default)]
struct RowCounts(Counts);

impl Tally for RowCounts {
    fn add(&mut self, argument: &Argument, count: usize) -> Result<()> {
        let Counts(counts) = &mut self.0;
        counts.resize(count, 0);
        argument.groups.iter().for_each(|&group| counts[group as usize] += 1);
        Ok(())
    }

    fn finish(self: Box<Self>, count: usize) -> Result<Array> {
        Box::new(self.0).finish(count)
    }
}

/// Of the elements that are not missing.
#[derive(Default)]
struct Counts(Vec<i64>);

impl Tally for Counts {
    fn add(&mut self, argument: &Argument, count: usize) -> Result<()> {
        self.0.resize(count, 0);
        let leaves = argument.leaves()?;
        let present = match &*leaves.elements {
            Values::Record(record) => {
                let each = leaves.groups.len() / record.shape()[0].max(1);
                let is_valid = |at: usize| record.valid().map_or(1, |valid| valid[at / each]);
                (0..leaves.groups.len()).map(is_valid).collect()
            }
            _ => leaves.dense()?.present(),
        };
        for (&group, present) in leaves.groups.iter().zip(present) {
            self.0[group as usize] += i64::from(present != 0);
        }
        leaves.zeros.iter().for_each(|&(group, zeros)| self.0[group as usize] += zeros as i64);
        Ok(())
    }

    fn finish(mut self: Box<Self>, count: usize) -> Result<Array> {
        self.0.resize(count, 0);
        Ok(Dense::from_numbers(&self.0).into())
    }
}

/// Of the different whole values that are not missing.
#[derive(Default)]
struct DistinctCounts {
    /// Each pair of a group and a value.
    met: Numbering,
    counts: Counts,
}

impl Tally for DistinctCounts {
    fn add(&mut self, argument: &Argument, count: usize) -> Result<()> {
        let (atoms, groups) = (argument.values.atoms()?, argument.groups);
        let owners: Vec<Atom> = groups.iter().map(|&group| group.into()).collect();
        let mut next = self.met.atoms().len() as u32;
        limits::allocation(next.into(), 32)?;
        let numbers = self.met.number(&hash::of_rows(&[&owners, &atoms], groups.len()));
        self.counts.0.resize(count, 0);
        for ((&group, atom), number) in groups.iter().zip(atoms).zip(numbers) {
            if number == next {
                self.counts.0[group as usize] += i64::from(atom != MISSING);
                next += 1;
            }
        }
        Ok(())
    }

    fn finish(self: Box<Self>, count: usize) -> Result<Array> {
        Box::new(self.counts).finish(count)
    }
}
