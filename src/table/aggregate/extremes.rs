//! The least or the greatest element of each group, in the type that it has.

use super::leaves::Argument;
use super::tally::Tally;
use crate::Result;
use crate::array::{DType, Dense, Number, Strings, Values};
use crate::tree::{Array, Form, LogicalType};

pub struct Extremes {
    best: Vec<Option<Best>>,
    leaf: Form,
    dtype: DType,
    is_max: bool,
}

/// An element, which is ordered by its rank and then, if it is a string, by its bytes.
#[derive(Clone)]
struct Best {
    rank: i64,
    bytes: Vec<u8>,
}

impl Extremes {
    pub fn new(leaf: &Form, dtype: DType, is_max: bool) -> Extremes {
        Extremes { best: Vec::new(), leaf: leaf.clone(), dtype, is_max }
    }

    #[inline]
    fn meet(&mut self, group: u32, rank: i64, bytes: &[u8]) {
        let best = &mut self.best[group as usize];
        let beats = |best: &Best| {
            let order = rank.cmp(&best.rank).then_with(|| bytes.cmp(&best.bytes));
            if self.is_max { order.is_gt() } else { order.is_lt() }
        };
        if best.as_ref().is_none_or(beats) {
            *best = Some(Best { rank, bytes: bytes.to_vec() });
        }
    }
}

impl Tally for Extremes {
    fn add(&mut self, argument: &Argument, count: usize) -> Result<()> {
        self.best.resize(count, None);
        let leaves = argument.leaves()?;
        let dense = leaves.dense()?;
        let ranks = match &*leaves.elements {
            Values::Categorical(values) if self.leaf.logical_type == Some(LogicalType::Ordered) => {
                values.codes().to_bits()
            }
            _ if dense.dtype().is_string() => vec![0; dense.count()],
            _ => dense.ranks()?,
        };
        let size = dense.dtype().size();
        for (at, (&group, present)) in leaves.groups.iter().zip(dense.present()).enumerate() {
            // Most numbers fall short by their rank alone.
            let falls_short = match &self.best[group as usize] {
                Some(best) if self.is_max => ranks[at] < best.rank,
                Some(best) => ranks[at] > best.rank,
                None => false,
            };
            if present != 0 && !falls_short {
                let bytes = match dense.strings() {
                    Some(strings) => strings.get(at),
                    None => &dense.bytes()[at * size..][..size],
                };
                self.meet(group, ranks[at], bytes);
            }
        }
        if !leaves.zeros.is_empty() {
            let zero = Dense::collect(self.dtype, &mut [Number::Int(0)].into_iter())?;
            let rank = zero.ranks()?[0];
            leaves.zeros.iter().for_each(|&(group, _)| self.meet(group, rank, zero.bytes()));
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, count: usize) -> Result<Array> {
        self.best.resize(count, None);
        let Extremes { best, leaf, dtype, .. } = *self;
        let blank = vec![0; dtype.size()];
        let all: Strings =
            best.iter().map(|own| own.as_ref().map_or(&blank, |own| &own.bytes)).collect();
        let dense = match dtype {
            DType::Str => Dense::from_strings(all),
            DType::Bytes => Dense::from_binary(all),
            _ => Dense::from_bytes(dtype, vec![count], all.bytes().to_vec())?,
        };
        let valid = best.iter().map(|own| own.is_some().into()).collect();
        let form = Form {
            logical_type: leaf
                .logical_type
                .clone()
                .filter(|logical_type| *logical_type != LogicalType::Ordered),
            meaning: leaf.meaning.clone().filter(|_| leaf.classes().is_some()),
            ..Form::dense(dense.dtype(), vec![count as u64])
        };
        Ok(Array::from(dense.with_valid(Some(valid))?).with_form(form))
    }
}
