//! The values that an expression computes with.

use std::borrow::Cow;

use super::texts::Texts;
use crate::array::Number;

/// Values of one kind. Times are integers of nanoseconds.
pub enum Cells {
    Flags(Vec<bool>),
    Ints(Vec<i64>),
    Floats(Vec<f64>),
    /// The slow way, for a block in which some number fits neither of the above exactly.
    Exact(Vec<Number>),
    Texts(Texts),
}

impl Cells {
    /// Numbers in the quickest form that holds them all.
    pub fn narrowed(numbers: Vec<Number>) -> Cells {
        let narrow = |number: &Number| match *number {
            Number::Int(int) => i64::try_from(int).ok(),
            Number::Float(_) => None,
        };
        let ints: Option<Vec<i64>> = numbers.iter().map(narrow).collect();
        ints.map_or(Cells::Exact(numbers), Cells::Ints)
    }

    pub fn len(&self) -> usize {
        match self {
            Cells::Flags(cells) => cells.len(),
            Cells::Ints(cells) => cells.len(),
            Cells::Floats(cells) => cells.len(),
            Cells::Exact(cells) => cells.len(),
            Cells::Texts(cells) => cells.len(),
        }
    }

    /// The numbers as int64, if they are integers that fit.
    pub fn ints(&self) -> Option<Cow<'_, [i64]>> {
        match self {
            Cells::Flags(flags) => Some(flags.iter().map(|&flag| i64::from(flag)).collect()),
            Cells::Ints(ints) => Some(ints.into()),
            _ => None,
        }
    }

    /// The nearest float of each number.
    pub fn floats(&self) -> Cow<'_, [f64]> {
        match (self, self.ints()) {
            (Cells::Floats(floats), _) => floats.into(),
            (_, Some(ints)) => ints.iter().map(|&int| int as f64).collect(),
            _ => self.exact().iter().map(|number| number.to_f64()).collect(),
        }
    }

    pub fn exact(&self) -> Cow<'_, [Number]> {
        match (self, self.ints()) {
            (Cells::Exact(numbers), _) => numbers.into(),
            (Cells::Floats(floats), _) => floats.iter().copied().map(Number::Float).collect(),
            (_, Some(ints)) => ints.iter().map(|&int| Number::Int(int.into())).collect(),
            _ => unreachable!("binding keeps text from numbers"),
        }
    }

    #[inline]
    pub fn number(&self, cell: usize) -> Number {
        match self {
            Cells::Flags(flags) => Number::Int(flags[cell].into()),
            Cells::Ints(ints) => Number::Int(ints[cell].into()),
            Cells::Floats(floats) => Number::Float(floats[cell]),
            Cells::Exact(numbers) => numbers[cell],
            Cells::Texts(_) => unreachable!("binding keeps text from numbers"),
        }
    }

    pub fn texts(&self) -> &Texts {
        let Cells::Texts(texts) = self else { unreachable!("binding keeps numbers from text") };
        texts
    }

    pub fn gather(&self, positions: &[usize]) -> Cells {
        match self {
            Cells::Flags(cells) => Cells::Flags(gather(cells, positions)),
            Cells::Ints(cells) => Cells::Ints(gather(cells, positions)),
            Cells::Floats(cells) => Cells::Floats(gather(cells, positions)),
            Cells::Exact(cells) => Cells::Exact(gather(cells, positions)),
            Cells::Texts(cells) => Cells::Texts(cells.gather(positions)),
        }
    }
}

pub fn gather<T: Copy>(cells: &[T], positions: &[usize]) -> Vec<T> {
    positions.iter().map(|&position| cells[position]).collect()
}
