//! Sums, means and spreads for each group.

use super::leaves::Argument;
use super::tally::Tally;
use crate::Result;
use crate::array::{DType, Dense, Number};
use crate::table::stats::Moments;
use crate::tree::{Array, Form};

/// `None` is missing.
fn floats(values: Vec<Option<f64>>) -> Result<Array> {
    let valid = values.iter().map(|value| value.is_some().into()).collect();
    let floats: Vec<f64> = values.into_iter().map(|value| value.unwrap_or(f64::NAN)).collect();
    Ok(Dense::from_numbers(&floats).with_valid(Some(valid))?.into())
}

pub struct FloatSums {
    sums: Vec<FloatSum>,
    is_mean: bool,
}

#[derive(Clone, Copy, Default)]
struct FloatSum {
    sum: f64,
    /// What rounding has taken from `sum`.
    lost: f64,
    count: u64,
}

impl FloatSums {
    pub fn new(is_mean: bool) -> FloatSums {
        FloatSums { sums: Vec::new(), is_mean }
    }
}

impl Tally for FloatSums {
    fn add(&mut self, argument: &Argument, count: usize) -> Result<()> {
        self.sums.resize(count, FloatSum::default());
        let leaves = argument.leaves()?;
        for (&group, value) in leaves.groups.iter().zip(leaves.dense()?.to_f64s()?) {
            if !value.is_nan() {
                // Knuth's two-sum.
                let own = &mut self.sums[group as usize];
                let sum = own.sum + value;
                let added = sum - own.sum;
                own.lost += (own.sum - (sum - added)) + (value - added);
                (own.sum, own.count) = (sum, own.count + 1);
            }
        }
        leaves.zeros.iter().for_each(|&(group, zeros)| self.sums[group as usize].count += zeros);
        Ok(())
    }

    fn finish(mut self: Box<Self>, count: usize) -> Result<Array> {
        self.sums.resize(count, FloatSum::default());
        let figure = |own: &FloatSum| {
            let sum = if own.sum.is_finite() { own.sum + own.lost } else { own.sum };
            if self.is_mean { (own.count > 0).then(|| sum / own.count as f64) } else { Some(sum) }
        };
        floats(self.sums.iter().map(figure).collect())
    }
}

/// Exact, for booleans, integers and times.
pub struct WholeSums {
    /// Each with its count.
    sums: Vec<(i128, u64)>,
    leaf: Form,
    dtype: DType,
    is_mean: bool,
}

impl WholeSums {
    pub fn new(leaf: &Form, dtype: DType, is_mean: bool) -> WholeSums {
        WholeSums { sums: Vec::new(), leaf: leaf.clone(), dtype, is_mean }
    }
}

impl Tally for WholeSums {
    fn add(&mut self, argument: &Argument, count: usize) -> Result<()> {
        self.sums.resize(count, (0, 0));
        let leaves = argument.leaves()?;
        let dense = leaves.dense()?;
        let is_unsigned = dense.dtype() == DType::UInt64;
        for ((&group, bits), present) in
            leaves.groups.iter().zip(dense.to_bits()).zip(dense.present())
        {
            if present != 0 {
                let (sum, count) = &mut self.sums[group as usize];
                *sum += if is_unsigned { i128::from(bits as u64) } else { i128::from(bits) };
                *count += 1;
            }
        }
        leaves.zeros.iter().for_each(|&(group, zeros)| self.sums[group as usize].1 += zeros);
        Ok(())
    }

    fn finish(mut self: Box<Self>, count: usize) -> Result<Array> {
        self.sums.resize(count, (0, 0));
        let WholeSums { sums, leaf, dtype, is_mean } = *self;
        if is_mean && !dtype.is_time() {
            let mean = |&(sum, count): &(i128, u64)| (count > 0).then(|| sum as f64 / count as f64);
            return floats(sums.iter().map(mean).collect());
        }
        let dtype = if dtype.is_time() || dtype == DType::UInt64 { dtype } else { DType::Int64 };
        let figure = |&(sum, count): &(i128, u64)| match is_mean {
            true => Number::Int(sum.checked_div(count.into()).unwrap_or(i64::MIN.into())),
            false => Number::Int(sum),
        };
        let stored = Dense::collect(dtype, &mut sums.iter().map(figure))?;
        if let Some(row) = stored.numbers().zip(&sums).position(|(own, sum)| own != figure(sum)) {
            bail!(Argument, "The sum in row {row} is too large for {dtype}. Multiply by 1.0.");
        }
        let logical_type = leaf.logical_type.filter(|_| dtype.is_time());
        Ok(Array::from(stored)
            .with_form(Form { logical_type, ..Form::dense(dtype, vec![count as u64]) }))
    }
}

pub struct Spreads {
    moments: Vec<Moments>,
    ddof: u64,
}

impl Spreads {
    pub fn new(ddof: u64) -> Spreads {
        Spreads { moments: Vec::new(), ddof }
    }
}

impl Tally for Spreads {
    fn add(&mut self, argument: &Argument, count: usize) -> Result<()> {
        self.moments.resize(count, Moments::NONE);
        let leaves = argument.leaves()?;
        for (&group, value) in leaves.groups.iter().zip(leaves.dense()?.to_f64s()?) {
            self.moments[group as usize].push(value);
        }
        for &(group, zeros) in &leaves.zeros {
            self.moments[group as usize].merge(&Moments::of(0.0, zeros));
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, count: usize) -> Result<Array> {
        self.moments.resize(count, Moments::NONE);
        let spread = |own: &Moments| {
            let freedom = own.count().checked_sub(self.ddof).filter(|&left| left > 0)?;
            Some(if own.infinities > 0 { f64::NAN } else { (own.squares / freedom as f64).sqrt() })
        };
        floats(self.moments.iter().map(spread).collect())
    }
}
