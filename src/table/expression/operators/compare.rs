//! Comparisons, which are exact even between an integer and a float.

use deckle_kernels::compare::{self, Comparison};
use deckle_kernels::text;

use crate::table::expression::cells::Cells;

pub fn compare(comparison: Comparison, left: &Cells, right: &Cells) -> Vec<bool> {
    if let (Cells::Texts(left), Cells::Texts(right)) = (left, right) {
        match &right.cells()[..] {
            [one] if comparison == Comparison::Equal => {
                left.tests(&|bytes, pointers| text::equal(bytes, pointers, one))
            }
            one @ [_] => left.answers(&|left| compare::texts(comparison, left, one)),
            right => compare::texts(comparison, &left.cells(), right),
        }
    } else if let (Some(left), Some(right)) = (left.ints(), right.ints()) {
        compare::ints(comparison, &left, &right)
    } else if fit_floats(left) && fit_floats(right) {
        compare::floats(comparison, &left.floats(), &right.floats())
    } else {
        compare::ordered(comparison, &left.exact(), &right.exact())
    }
}

fn fit_floats(cells: &Cells) -> bool {
    match cells {
        Cells::Ints(ints) => compare::fit_floats(ints),
        other => !matches!(other, Cells::Exact(_)),
    }
}
