//! Each row of some values as one atom: 128 bits that are equal where the rows are equal by value.

mod elements;

use std::ops::Range;

use deckle_kernels::hash::{self, Atom, Elements, MISSING, Whole};

use super::{Offsets, Record, Sparse, Values};
use crate::{Result, limits};

/// The size of a list that is missing.
const NO_LIST: u64 = u64::MAX;

impl Values {
    pub(crate) fn atoms(&self) -> Result<Vec<Atom>> {
        Level::of(self, 1)?.into_atoms(self.rows())
    }

    /// The atom of each single number, string or category.
    pub(crate) fn element_atoms(&self) -> Result<Vec<Atom>> {
        let elements = match self {
            Values::Dense(dense) => elements::of_dense(dense),
            Values::Categorical(values) => elements::of_categorical(values),
            Values::Sparse(sparse) => elements::of_dense(&sparse.to_dense()?),
            _ => bail!(Argument, "Labels must be numbers or text, not {} values.", self.kind()),
        };
        Ok(elements?.into_atoms())
    }
}

/// The atom of a list without items, whatever they would have been.
pub fn empty_list() -> Atom {
    hash::of_parts(Whole::List, &[sizes(0, 1)])
}

/// Values as nested lists, each level of which lies end to end. A tensor has a level for each axis.
enum Level {
    Elements(Elements),
    Even { size: usize, items: Box<Level> },
    Ragged { offsets: Offsets, valid: Option<Vec<u8>>, items: Box<Level> },
    Sparse { matrix: Sparse, entries: Elements },
}

impl Level {
    /// The level that has a value for each position on the first `axes` axes.
    fn of(values: &Values, axes: usize) -> Result<Level> {
        let innermost = match values {
            Values::Dense(dense) => Level::Elements(elements::of_dense(dense)?),
            Values::Categorical(values) => Level::Elements(elements::of_categorical(values)?),
            Values::Record(record) => Level::Elements(Elements::Atoms(of_records(record)?)),
            Values::Sparse(sparse) => {
                let matrix = sparse.clone().canonical()?;
                return Ok(Level::Sparse { entries: elements::of_dense(matrix.data())?, matrix });
            }
            Values::Ragged(ragged) => {
                let ragged = ragged.without_hidden_items()?;
                Level::Ragged {
                    offsets: ragged.offsets().clone(),
                    valid: ragged.valid().map(<[u8]>::to_vec),
                    items: Level::of(ragged.items(), 1)?.into(),
                }
            }
        };
        let sizes = values.shape().into_iter().skip(axes).rev();
        Ok(sizes.fold(innermost, |items, size| Level::Even { size, items: items.into() }))
    }

    fn into_atoms(self, count: usize) -> Result<Vec<Atom>> {
        limits::allocation(count as u64, size_of::<Atom>() as u64)?;
        if let Level::Elements(elements) = self {
            return Ok(elements.into_atoms());
        }
        let mut parts = Vec::new();
        let atom = |position: usize| {
            parts.clear();
            self.spell(position..position + 1, &mut parts);
            if parts[0] == sizes(NO_LIST, 1) {
                MISSING
            } else {
                hash::of_parts(Whole::List, &parts)
            }
        };
        Ok((0..count).map(atom).collect())
    }

    /// Adds the sizes of some lists, then those of the lists in them, and last their elements' hash.
    fn spell(&self, range: Range<usize>, parts: &mut Vec<Atom>) {
        match self {
            _ if range.is_empty() => {}
            Level::Elements(elements) => parts.push(hash::of_run(elements, range)),
            Level::Even { size, items } => {
                parts.push(sizes(*size as u64, range.len()));
                items.spell(range.start * size..range.end * size, parts);
            }
            Level::Ragged { offsets, valid, items } => {
                let size = |list: usize| match valid {
                    Some(valid) if valid[list] == 0 => NO_LIST,
                    _ => offsets.span(list).len() as u64,
                };
                let mut start = range.start;
                while start < range.end {
                    let alike = (start..range.end).take_while(|&own| size(own) == size(start));
                    let count = alike.count();
                    parts.push(sizes(size(start), count));
                    start += count;
                }
                items
                    .spell(offsets.span(range.start).start..offsets.span(range.end - 1).end, parts);
            }
            Level::Sparse { matrix, entries } => {
                let (offsets, width) = (matrix.offsets(), matrix.width() as u64);
                parts.push(sizes(width, range.len()));
                let (first, len) = (offsets.span(range.start).start, range.len() as u64 * width);
                let mut positions = Vec::new();
                for (before, row) in (0..).zip(range) {
                    let columns = matrix.indices()[offsets.span(row)].iter();
                    positions.extend(columns.map(|&column| before * width + u64::from(column)));
                }
                parts.extend(
                    (len > 0).then(|| hash::of_sparse_run(entries, first, &positions, len)),
                );
            }
        }
    }
}

/// Says that `count` lists in a row have one size. No hash looks like it.
fn sizes(size: u64, count: usize) -> Atom {
    (count as Atom) << 64 | Atom::from(size)
}

/// Fields count by name, and one that is missing is as good as absent.
fn of_records(record: &Record) -> Result<Vec<Atom>> {
    let (axes, count) = (record.shape().len(), record.shape().iter().product());
    let field = |(name, values): &(String, Values)| {
        Ok((hash::of_string(name.as_bytes()), Level::of(values, axes)?.into_atoms(count)?))
    };
    let mut fields = record.fields().iter().map(field).collect::<Result<Vec<_>>>()?;
    super::sort_by(&mut fields, |left, right| left.0.cmp(&right.0));
    let (per_row, mut parts) = (record.shape().iter().skip(1).product::<usize>(), Vec::new());
    let atom = |position: usize| {
        if record.valid().is_some_and(|valid| valid[position / per_row] == 0) {
            return MISSING;
        }
        parts.clear();
        let present = fields.iter().filter(|(_, atoms)| atoms[position] != MISSING);
        parts.extend(present.flat_map(|(name, atoms)| [*name, atoms[position]]));
        hash::of_parts(Whole::Record, &parts)
    };
    Ok((0..count).map(atom).collect())
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
