//! One value for each row from its items.

use std::cmp::Ordering;
use std::ops::Range;
use std::rc::Rc;

use super::arithmetic::{compute, on_numbers};
use super::math::{Math, math};
use crate::array::{DType, Number, Offsets};
use crate::table::expression::block::{Block, Extent, Items, both_valid};
use crate::table::expression::cells::Cells;
use crate::table::expression::syntax::{Arithmetic, Reduction};

/// Missing items are skipped. Without any items, `sum` and `norm` are 0, `all` holds, `any` does
/// not, and the rest are missing.
pub fn reduce(reduction: Reduction, dtype: DType, block: Block) -> Block {
    if reduction == Reduction::ArgMax {
        return first_maximum(&block);
    }
    let block = without_missing(block);
    let items = items(&block).clone();
    let cells = match reduction {
        Reduction::Min => return extreme(block, Ordering::Less),
        Reduction::Max => return extreme(block, Ordering::Greater),
        Reduction::Sum => sums(&block.cells, &items),
        Reduction::Mean => {
            let sums = sums(&block.cells, &items);
            compute(Arithmetic::Divide, DType::Float64, &sums, &counts(&items))
        }
        Reduction::Norm => {
            let add = |sum, float: f64, copies| sum + float * float * copies as f64;
            math(Math::Sqrt, dtype, Cells::Floats(fold(&block.cells.floats(), &items, 0.0, add)))
        }
        _ => {
            let (truths, decisive) = (block.into_truths(), reduction == Reduction::Any);
            let holds = |span: Range<usize>| truths[span].contains(&decisive) == decisive;
            Cells::Flags(items.offsets.spans().map(holds).collect())
        }
    };
    Block::new(cells, items.valid.clone(), Extent::Rows)
}

/// Missing items count too.
pub fn count_items(block: &Block) -> Block {
    let items = items(block);
    Block::new(counts(items), items.valid.clone(), Extent::Rows)
}

fn items(block: &Block) -> &Rc<Items> {
    let Extent::Items(items) = &block.extent else { unreachable!("binding asks for items") };
    items
}

/// How many items a row's last cell stands for.
fn copies_of_last(items: &Items, row: usize) -> u64 {
    items.zeros.as_ref().map_or(1, |zeros| zeros[row].max(1))
}

fn without_missing(block: Block) -> Block {
    let Some(valid) = &block.valid else { return block };
    let old = items(&block);
    let count = |span: Range<usize>| valid[span].iter().filter(|&&flag| flag).count() as u64;
    let kept_zeros = |(span, &zeros): (Range<usize>, &u64)| {
        if valid[span].last() == Some(&true) { zeros } else { 0 }
    };
    let new = Items {
        offsets: Offsets::from_sizes(old.offsets.spans().map(count)),
        zeros: old
            .zeros
            .as_ref()
            .map(|zeros| old.offsets.spans().zip(zeros).map(kept_zeros).collect()),
        columns: Vec::new(),
        valid: old.valid.clone(),
    };
    let present: Vec<usize> = (0..valid.len()).filter(|&position| valid[position]).collect();
    Block { valid: None, ..block.gather(&present, Extent::Items(new.into())) }
}

fn counts(items: &Items) -> Cells {
    let count = |(row, size): (usize, u64)| (size + copies_of_last(items, row) - 1) as i64;
    Cells::Ints(items.offsets.sizes().enumerate().map(count).collect())
}

fn sums(cells: &Cells, items: &Items) -> Cells {
    match (cells, cells.ints()) {
        (Cells::Floats(floats), _) => {
            Cells::Floats(fold(floats, items, 0.0, |sum, float, copies| {
                sum + float * copies as f64
            }))
        }
        (_, Some(ints)) => {
            let add = |sum, int: i64, copies: u64| sum + i128::from(int) * i128::from(copies);
            Cells::narrowed(fold(&ints, items, 0, add).into_iter().map(Number::Int).collect())
        }
        _ => Cells::narrowed(fold(&cells.exact(), items, Number::Int(0), |sum, number, copies| {
            let term = on_numbers(Arithmetic::Multiply, number, Number::Int(copies.into()));
            on_numbers(Arithmetic::Add, sum, term)
        })),
    }
}

/// Folds each row's cells. `add` also learns how many items a cell stands for.
#[inline]
fn fold<T: Copy, S: Copy>(
    cells: &[T],
    items: &Items,
    zero: S,
    add: impl Fn(S, T, u64) -> S,
) -> Vec<S> {
    let total = |(row, span): (usize, Range<usize>)| {
        let Some((&last, others)) = cells[span].split_last() else { return zero };
        let sum = others.iter().fold(zero, |sum, &cell| add(sum, cell, 1));
        add(sum, last, copies_of_last(items, row))
    };
    items.offsets.spans().enumerate().map(total).collect()
}

/// Each row's first item that no other lies beyond, in the direction of `order`.
fn extreme(mut block: Block, order: Ordering) -> Block {
    let (items, missing) = (items(&block).clone(), block.push_missing());
    let positions = match &block.cells {
        Cells::Flags(cells) => extremes(cells, &items.offsets, order),
        Cells::Ints(cells) => extremes(cells, &items.offsets, order),
        Cells::Floats(cells) => extremes(cells, &items.offsets, order),
        Cells::Exact(cells) => extremes(cells, &items.offsets, order),
        Cells::Texts(texts) => extremes(&texts.cells(), &items.offsets, order),
    };
    let positions: Vec<usize> = positions.into_iter().map(|at| at.unwrap_or(missing)).collect();
    let best = block.gather(&positions, Extent::Rows);
    Block { valid: both_valid(best.valid, items.valid.clone(), positions.len()), ..best }
}

/// Missing items are never chosen, but they count among the positions.
fn first_maximum(block: &Block) -> Block {
    let items = items(block);
    let order: &dyn Fn(usize, usize) -> Option<Ordering> = match &block.cells {
        Cells::Flags(cells) => &|left, right| cells[left].partial_cmp(&cells[right]),
        Cells::Ints(cells) => &|left, right| cells[left].partial_cmp(&cells[right]),
        Cells::Floats(cells) => &|left, right| cells[left].partial_cmp(&cells[right]),
        Cells::Exact(cells) => &|left, right| cells[left].partial_cmp(&cells[right]),
        Cells::Texts(_) => unreachable!("binding asks for numbers"),
    };
    let of_row = |span: Range<usize>| {
        let start = span.start;
        let place = |cell: usize| items.columns.get(cell).map_or(cell - start, |&at| at as usize);
        let better = |best, cell| match order(cell, best) {
            Some(Ordering::Greater) => cell,
            Some(Ordering::Equal) if place(cell) < place(best) => cell,
            _ => best,
        };
        span.filter(|&cell| block.is_valid(cell)).reduce(better).map(place)
    };
    let (places, found): (Vec<i64>, Vec<bool>) =
        items.offsets.spans().map(of_row).map(|at| (at.unwrap_or(0) as i64, at.is_some())).unzip();
    let valid = both_valid(Some(found), items.valid.clone(), places.len());
    Block::new(Cells::Ints(places), valid, Extent::Rows)
}

fn extremes<T: PartialOrd>(cells: &[T], rows: &Offsets, order: Ordering) -> Vec<Option<usize>> {
    let better = |best: usize, at: usize| {
        if cells[at].partial_cmp(&cells[best]) == Some(order) { at } else { best }
    };
    rows.spans().map(|span| span.reduce(better)).collect()
}
