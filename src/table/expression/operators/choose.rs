//! `where`: each cell from one of two sides.

use crate::array::DType;
use crate::table::expression::block::{Block, Extent};
use crate::table::expression::cells::Cells;

/// All three have a cell for each of `extent`'s, or are constants.
pub fn choose(test: Block, sides: [Block; 2], dtype: DType, extent: Extent) -> Block {
    let varies = |block: &Block| !matches!(block.extent, Extent::Constant);
    let varying = [&test, &sides[0], &sides[1]].into_iter().find(|block| varies(block));
    let len = varying.map_or(1, |block| block.cells.len());
    let (test_varies, truths) = (varies(&test), test.into_truths());
    // A constant comes last, so that a new category follows the old ones.
    let is_swapped = !varies(&sides[0]);
    let [first, second] = if is_swapped { [&sides[1], &sides[0]] } else { [&sides[0], &sides[1]] };
    let position = |cell: usize| {
        let is_first = truths[if test_varies { cell } else { 0 }] != is_swapped;
        let (side, start) = if is_first { (first, 0) } else { (second, first.cells.len()) };
        start + if varies(side) { cell } else { 0 }
    };
    let valid = (first.valid.is_some() || second.valid.is_some()).then(|| {
        let all = |side: &Block| side.not_null().unwrap_or_else(|| vec![true; side.cells.len()]);
        [all(first), all(second)].concat()
    });
    let both = Block::new(end_to_end(&first.cells, &second.cells, dtype), valid, Extent::Rows);
    both.gather(&(0..len).map(position).collect::<Vec<_>>(), extent)
}

fn end_to_end(first: &Cells, second: &Cells, dtype: DType) -> Cells {
    match (first, second) {
        (Cells::Texts(first), Cells::Texts(second)) => Cells::Texts(first.followed_by(second)),
        _ if dtype.is_float() => Cells::Floats([&*first.floats(), &*second.floats()].concat()),
        (Cells::Flags(first), Cells::Flags(second)) => Cells::Flags([&first[..], second].concat()),
        _ => match first.ints().zip(second.ints()) {
            Some((first, second)) => Cells::Ints([&*first, &*second].concat()),
            None => Cells::Exact([&*first.exact(), &*second.exact()].concat()),
        },
    }
}
