//! Runs a typed expression over a block of rows, with one kernel for each operation.

use deckle_kernels::flags::{self, where_valid};
use deckle_kernels::{polygon, text};

use super::block::{Block, Cells, Extent, both_valid};
use super::input::InputColumn;
use super::operators;
use super::syntax::{Checked, Comparison};
use super::typed::{Binary, Operation, Type, Typed, Unary};
use crate::Result;

pub fn evaluate<'a>(typed: &'a Typed, inputs: &'a [InputColumn]) -> Checked<Block<'a>> {
    let here = |error| typed.fault(error);
    match &typed.operation {
        Operation::Constant(value) => Ok(Block::constant(value)),
        Operation::Input(position) => inputs[*position].block().map_err(here),
        Operation::MissingRows(position) => Ok(inputs[*position].missing_rows()),
        Operation::Unary(unary, operand) => Ok(on_one(unary, evaluate(operand, inputs)?)),
        Operation::Inside(point, corners) => {
            let [x, y] = &**point;
            inside(evaluate(x, inputs)?, evaluate(y, inputs)?, corners).map_err(here)
        }
        Operation::Chain(binary, operands) => {
            operands[1..].iter().try_fold(evaluate(&operands[0], inputs)?, |left, right| {
                on_two(*binary, &typed.type_, left, evaluate(right, inputs)?).map_err(here)
            })
        }
    }
}

fn inside<'a>(x: Block<'a>, y: Block<'a>, corners: &[[f64; 2]]) -> Result<Block<'a>> {
    let (x, y, extent) = x.align(y)?;
    let len = if matches!(x.extent, Extent::Constant) { y.cells.len() } else { x.cells.len() };
    let (x, y) = (x.for_rows(len), y.for_rows(len));
    let flags = polygon::inside(corners, &x.cells.floats(), &y.cells.floats());
    let valid = both_valid(x.valid, y.valid, len);
    Ok(Block::new(Cells::Flags(where_valid(flags, valid.as_deref(), false)), None, extent))
}

fn on_one<'a>(unary: &Unary, block: Block<'a>) -> Block<'a> {
    let (extent, valid, len) = (block.extent.clone(), block.valid.clone(), block.cells.len());
    let (cells, valid) = match unary {
        Unary::Reduce(reduction) => return operators::reduce(*reduction, block),
        Unary::CountItems => return operators::count_items(&block),
        Unary::Not => (Cells::Flags(flags::not(&block.into_truths())), valid),
        Unary::Abs => (operators::abs(&block.cells), valid),
        Unary::CountCharacters => (Cells::Ints(text::count_characters(block.cells.texts())), valid),
        Unary::IsNull => {
            (Cells::Flags(where_valid(vec![false; len], valid.as_deref(), true)), None)
        }
        Unary::Among(set) => (Cells::Flags(set.holds(&block)), None),
    };
    Block { cells, valid, extent }
}

fn on_two<'a>(
    binary: Binary,
    type_: &Type,
    left: Block<'a>,
    right: Block<'a>,
) -> Result<Block<'a>> {
    let (left, right, extent) = left.align(right)?;
    let (flags, if_missing) = match binary {
        Binary::And | Binary::Or => {
            let (left, right) = (left.into_truths(), right.into_truths());
            let flags = match binary {
                Binary::And => flags::and(&left, &right),
                _ => flags::or(&left, &right),
            };
            return Ok(Block::new(Cells::Flags(flags), None, extent));
        }
        Binary::Compute(operator) => {
            let cells = operators::compute(operator, type_.dtype(), &left.cells, &right.cells);
            let valid = both_valid(left.not_null(), right.not_null(), cells.len());
            return Ok(Block::new(cells, valid, extent));
        }
        // As in pandas, a missing value is unequal to everything, and neither less nor greater.
        Binary::Compare(comparison) => (
            operators::compare(comparison, &left.cells, &right.cells),
            comparison == Comparison::Unequal,
        ),
        Binary::Search(search) => {
            (text::search(search, left.cells.texts(), right.cells.texts()), false)
        }
    };
    let valid = both_valid(left.valid, right.valid, flags.len());
    Ok(Block::new(Cells::Flags(where_valid(flags, valid.as_deref(), if_missing)), None, extent))
}
