//! Runs a typed expression over a block of rows, with one kernel for each operation.

use deckle_kernels::flags::{self, where_valid};
use deckle_kernels::{polygon, text};

use super::block::{Block, Extent, both_valid};
use super::cells::Cells;
use super::input::InputColumn;
use super::operators;
use super::syntax::{Checked, Comparison, Search};
use super::typed::{Binary, Operation, Typed, Unary};
use crate::Result;
use crate::array::DType;

pub fn evaluate(typed: &Typed, inputs: &[InputColumn]) -> Checked<Block> {
    let (here, dtype) = (|error| typed.fault(error), typed.type_.dtype());
    let of = |operand| evaluate(operand, inputs);
    match &typed.operation {
        Operation::Constant(value) => Ok(Block::constant(value, dtype)),
        Operation::Input(position) => inputs[*position].block().map_err(here),
        Operation::MissingRows(position) => Ok(inputs[*position].missing_rows()),
        Operation::Unary(unary, operand) => on_one(unary, dtype, of(operand)?).map_err(here),
        Operation::Inside(point, corners) => {
            inside(of(&point[0])?, of(&point[1])?, corners).map_err(here)
        }
        Operation::Where(operands) => {
            let [test, yes, no] = &**operands;
            choose(of(test)?, [of(yes)?, of(no)?], dtype).map_err(here)
        }
        Operation::Chain(binary, operands) => {
            operands[1..].iter().try_fold(of(&operands[0])?, |left, right| {
                on_two(*binary, dtype, left, of(right)?).map_err(here)
            })
        }
    }
}

fn inside(x: Block, y: Block, corners: &[[f64; 2]]) -> Result<Block> {
    let (x, y, extent) = x.align(y)?;
    let len = if matches!(x.extent, Extent::Constant) { y.cells.len() } else { x.cells.len() };
    let (x, y) = (x.for_rows(len), y.for_rows(len));
    let flags = polygon::inside(corners, &x.cells.floats(), &y.cells.floats());
    let valid = both_valid(x.valid, y.valid, len);
    Ok(Block::new(Cells::Flags(where_valid(flags, valid.as_deref(), false)), None, extent))
}

fn choose(test: Block, sides: [Block; 2], dtype: DType) -> Result<Block> {
    let extent = sides[0].extent.join(&sides[1].extent)?.join(&test.extent)?;
    let sides = sides.map(|side| side.spread(&extent));
    Ok(operators::choose(test.spread(&extent), sides, dtype, extent))
}

fn on_one(unary: &Unary, dtype: DType, block: Block) -> Result<Block> {
    let (extent, valid, len) = (block.extent.clone(), block.valid.clone(), block.cells.len());
    let test = |flags, if_missing| Cells::Flags(where_valid(flags, valid.as_deref(), if_missing));
    let (cells, valid) = match unary {
        Unary::Reduce(reduction) => return Ok(operators::reduce(*reduction, dtype, block)),
        Unary::CountItems => return Ok(operators::count_items(&block)),
        Unary::Math(function) => {
            let valid = block.not_null();
            return Ok(Block::new(operators::math(*function, dtype, block.cells), valid, extent));
        }
        Unary::Not => (Cells::Flags(flags::not(&block.into_truths())), valid),
        Unary::Abs => (operators::abs(&block.cells), valid),
        Unary::CountCharacters => {
            (Cells::Ints(block.cells.texts().answers(&text::count_characters)), valid)
        }
        Unary::Text(change) => {
            let texts = block.cells.texts().rewritten(&|text, out| change.apply(text, out))?;
            (Cells::Texts(texts), valid)
        }
        Unary::Matches(pattern) => {
            let search = |texts: &[&[u8]]| texts.iter().map(|text| pattern.is_in(text)).collect();
            (test(block.cells.texts().answers(&search), false), None)
        }
        Unary::IsNull => (test(vec![false; len], true), None),
        Unary::Among(set) => (Cells::Flags(set.holds(&block)), None),
    };
    Ok(Block { cells, valid, extent })
}

fn on_two(binary: Binary, dtype: DType, left: Block, right: Block) -> Result<Block> {
    let (left, right, extent) = left.align(right)?;
    let value = |cells: Cells| {
        let valid = both_valid(left.not_null(), right.not_null(), cells.len());
        Ok(Block::new(cells, valid, extent.clone()))
    };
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
            return value(operators::compute(operator, dtype, &left.cells, &right.cells));
        }
        Binary::Join => {
            return value(Cells::Texts(operators::join(left.cells.texts(), right.cells.texts())?));
        }
        // As in pandas, a missing value is unequal to everything, and neither less nor greater.
        Binary::Compare(comparison) => (
            operators::compare(comparison, &left.cells, &right.cells),
            comparison == Comparison::Unequal,
        ),
        Binary::Search(search) => {
            let (texts, parts) = (left.cells.texts(), right.cells.texts().cells());
            let flags = match (search, &parts[..]) {
                (Search::Contains, [part]) => {
                    texts.tests(&|bytes, pointers| text::contain(bytes, pointers, part))
                }
                (_, [_]) => texts.answers(&|texts| text::search(search, texts, &parts)),
                _ => text::search(search, &texts.cells(), &parts),
            };
            (flags, false)
        }
    };
    let valid = both_valid(left.valid, right.valid, flags.len());
    Ok(Block::new(Cells::Flags(where_valid(flags, valid.as_deref(), if_missing)), None, extent))
}
