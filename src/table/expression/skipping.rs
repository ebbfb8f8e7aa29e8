//! The rows that a condition cannot hold for, to go by the bounds that their file states.

use std::ops::Range;

use super::block::Block;
use super::input::InputColumn;
use super::operators::compare;
use super::syntax::Comparison;
use super::typed::{Binary, Operation, Typed};
use crate::Result;
use crate::tree::{Array, Bounds};

/// Adds some such rows, in no order. Only comparisons with a constant that all have to hold count.
pub fn rule_out(test: &Typed, inputs: &[Array], rows: &mut Vec<Range<u64>>) -> Result<()> {
    match &test.operation {
        Operation::Chain(Binary::And, tests) => {
            tests.iter().try_for_each(|test| rule_out(test, inputs, rows))
        }
        &Operation::Chain(Binary::Compare(comparison), ref sides) => {
            let (input, constant, comparison) = match &sides[..] {
                [left, right] if matches!(left.operation, Operation::Input(_)) => {
                    (left, right, comparison)
                }
                [left, right] => (right, left, mirrored(comparison)),
                _ => return Ok(()),
            };
            if let (&Operation::Input(position), Operation::Constant(value)) =
                (&input.operation, &constant.operation)
                && let Some(bounds) = inputs[position].bounds()
            {
                let constant = Block::constant(value, constant.type_.dtype());
                rows.extend(outside(bounds, comparison, &constant)?);
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::AtMost => Comparison::AtLeast,
        Comparison::Greater => Comparison::Less,
        Comparison::AtLeast => Comparison::AtMost,
        either_way => either_way,
    }
}

/// The bounds are compared just as the rows would be, so that both round alike.
fn outside(bounds: Bounds, comparison: Comparison, constant: &Block) -> Result<Vec<Range<u64>>> {
    let Bounds { rows, least, greatest } = bounds;
    let least = InputColumn::new(least.into())?.block()?;
    let greatest = InputColumn::new(greatest.into())?.block()?;
    let is_stated = |side: &Block, at: usize| side.valid.as_ref().is_none_or(|valid| valid[at]);
    let tests = match comparison {
        _ if !is_stated(constant, 0) => return Ok(Vec::new()),
        Comparison::Unequal => return Ok(Vec::new()),
        Comparison::Less | Comparison::AtMost => vec![(comparison, &least)],
        Comparison::Greater | Comparison::AtLeast => vec![(comparison, &greatest)],
        Comparison::Equal => vec![(Comparison::AtMost, &least), (Comparison::AtLeast, &greatest)],
    };
    let holds = |(test, side): (Comparison, &Block)| compare(test, &side.cells, &constant.cells);
    let answers: Vec<Vec<bool>> = tests.into_iter().map(holds).collect();
    // Old writers give NaN as a bound, which fails this and says nothing of the other values.
    let is_ordered = compare(Comparison::AtMost, &least.cells, &greatest.cells);
    let is_outside = |at: usize| {
        let is_sound = is_stated(&least, at) && is_stated(&greatest, at) && is_ordered[at];
        is_sound && answers.iter().any(|holds| !holds[at])
    };
    Ok((0..rows.len()).filter(|&at| is_outside(at)).map(|at| rows[at].clone()).collect())
}
