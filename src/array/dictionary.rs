//! Numbers distinct values in order of first appearance, for grouping and counting.

use deckle_kernels::text::StringCodes;
use foldhash::HashMap;

use super::{DType, Dense, Number, Runs, Values};
use crate::{Result, limits};

/// The distinct values met so far. It is fed a block at a time.
#[derive(Default)]
pub struct Dictionary {
    numbers: HashMap<u64, i32>,
    strings: StringCodes,
    distinct: Option<Dense>,
}

impl Dictionary {
    /// The code of each element, or -1 for a null or a NaN.
    pub fn encode(&mut self, values: &Values) -> Result<Vec<i32>> {
        match values {
            Values::Dense(dense) => self.encode_categories(dense),
            Values::Categorical(categorical) => {
                // Only categories in use get a code, in the order that the rows bring them.
                let mut is_used = vec![false; categorical.categories().count()];
                let positions = categorical.positions().flatten();
                let used: Runs = (positions
                    .filter(|&at| !std::mem::replace(&mut is_used[at], true)))
                .map(|at| at as u64)
                .collect();
                let mut codes = vec![-1; is_used.len()];
                let encoded = self.encode_categories(&categorical.categories().take(&used)?)?;
                used.positions().zip(encoded).for_each(|(at, code)| codes[at as usize] = code);
                Ok(categorical.positions().map(|at| at.map_or(-1, |at| codes[at])).collect())
            }
            Values::Sparse(sparse) => self.encode_categories(&sparse.to_dense()?),
            other => {
                bail!(Argument, "Labels must be numbers or text, not {} values.", other.kind())
            }
        }
    }

    pub fn encode_categories(&mut self, dense: &Dense) -> Result<Vec<i32>> {
        let (dtype, known) = (dense.dtype(), self.count());
        let mut fresh = Runs::default();
        let mut codes = Vec::with_capacity(dense.count());
        let (size, strings) = (dtype.size(), dense.strings());
        for (at, present) in dense.present().into_iter().enumerate() {
            let next = (known as u64 + fresh.count()) as i32;
            let bytes = match strings {
                Some(strings) => strings.get(at),
                None => &dense.bytes()[at * size..][..size],
            };
            let code = if present == 0 {
                -1
            } else if (1..=8).contains(&size) {
                *self.numbers.entry(number_key(dtype, bytes)).or_insert(next)
            } else {
                self.strings.of(bytes, next)
            };
            if code == next {
                fresh.push(at as u64..at as u64 + 1);
            }
            codes.push(code);
        }
        let fresh = match dense.shape() {
            [_] => dense.take(&fresh)?,
            _ => dense.clone().reshape(vec![dense.count()])?.take(&fresh)?,
        };
        match &mut self.distinct {
            Some(distinct) => distinct.append(&fresh)?,
            None => self.distinct = Some(fresh),
        }
        let memory = self.distinct.as_ref().map_or(0, Dense::memory) + 16 * self.count();
        limits::allocation(memory as u64, 2)?;
        Ok(codes)
    }

    pub fn count(&self) -> usize {
        self.distinct.as_ref().map_or(0, Dense::count)
    }

    /// The value of each code. `dtype` serves if nothing was encoded.
    pub fn into_values(self, dtype: DType) -> Result<Dense> {
        self.distinct.map_or_else(|| Dense::zeros(dtype, vec![0]), Ok)
    }
}

#[inline]
fn number_key(dtype: DType, bytes: &[u8]) -> u64 {
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    let is_minus_zero = bits == 1 << (8 * bytes.len() - 1) && dtype.load(bytes) == Number::Int(0);
    if is_minus_zero { 0 } else { bits }
}
