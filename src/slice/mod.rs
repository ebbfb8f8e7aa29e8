//! Slicing and splitting, as in Keras's array adapter.

mod coordinates;
mod leaf;

pub use coordinates::Coordinates;
pub use leaf::{Frame, Leaf};

use crate::Result;
use crate::array::{Dense, Index, Slice};

/// Arrays in lists and dictionaries, such as a model's inputs and targets.
///
/// Every operation normalises its result, and keeps the nesting.
///
/// ```
/// use deckle::array::Dense;
/// use deckle::slice::Nest;
///
/// let targets = |numbers: &[f32]| Nest::List(vec![Dense::from_numbers(numbers).into(), Nest::Null]);
/// let (train, validation) = targets(&[1.0, 2.0, 3.0, 4.0]).split(0.25)?;
/// assert_eq!((train, validation), (targets(&[1.0, 2.0, 3.0]), targets(&[4.0])));
/// # Ok::<(), deckle::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub enum Nest {
    Null,
    Leaf(Leaf),
    List(Vec<Nest>),
    Dict(Vec<(String, Nest)>),
}

impl Nest {
    /// Narrows float16 and float64 to float32, and turns each COO matrix into a CSR one.
    pub fn normalise(&self) -> Result<Nest> {
        self.map(&mut |leaf| leaf.clone().normalise())
    }

    /// The rows of each leaf at an index.
    pub fn take(&self, index: &Index) -> Result<Nest> {
        self.map(&mut |leaf| leaf.take(index))
    }

    /// As [`take`](Nest::take), with each leaf made a rectangular array.
    pub fn take_dense(&self, index: &Index) -> Result<Nest> {
        self.map(&mut |leaf| Ok(Leaf::Array(leaf.take(index)?.into_dense()?.into())))
    }

    /// The first rows to train on and the last to validate on, cut at [`split_point`].
    pub fn split(&self, validation: f64) -> Result<(Nest, Nest)> {
        let mut all_rows = None;
        let train = self.map(&mut |leaf| {
            let rows = leaf.rows()?;
            let first = *all_rows.get_or_insert(rows);
            ensure!(
                rows == first,
                Argument,
                "Arrays of {first} and {rows} rows cannot be split together."
            );
            let stop = Some(split_point(rows, validation)? as i64);
            leaf.take(&Index::Slice(Slice { stop, ..Slice::default() }))
        })?;
        let start = all_rows.map(|rows| split_point(rows, validation)).transpose()?;
        let rest = Slice { start: start.map(|start| start as i64), ..Slice::default() };
        Ok((train, self.take(&Index::Slice(rest))?))
    }

    fn map(&self, change: &mut dyn FnMut(&Leaf) -> Result<Leaf>) -> Result<Nest> {
        Ok(match self {
            Nest::Null => Nest::Null,
            Nest::Leaf(leaf) => Nest::Leaf(change(leaf)?),
            Nest::List(items) => {
                Nest::List(items.iter().map(|item| item.map(change)).collect::<Result<_>>()?)
            }
            Nest::Dict(entries) => {
                let entry = |(name, item): &(String, Nest)| Ok((name.clone(), item.map(change)?));
                Nest::Dict(entries.iter().map(entry).collect::<Result<_>>()?)
            }
        })
    }
}

impl From<Dense> for Nest {
    fn from(dense: Dense) -> Nest {
        Nest::Leaf(Leaf::Array(dense.into()))
    }
}

/// How many of `rows` go to training when the fraction `validation` is held out.
///
/// The rounding is Keras's own, so that splits match: 10 rows at 0.8 train on 1.
pub fn split_point(rows: u64, validation: f64) -> Result<u64> {
    ensure!(
        validation > 0.0 && validation < 1.0,
        Argument,
        "The validation fraction must lie between 0 and 1, not at {validation}."
    );
    let point = (rows as f64 * (1.0 - validation)).floor() as u64;
    ensure!(
        0 < point && point < rows,
        Argument,
        "Holding out {validation} of {rows} rows leaves one side empty. Use more rows or another fraction."
    );
    Ok(point)
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
