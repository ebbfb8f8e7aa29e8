//! Sparse arrays of any rank, as a list of entries.

use crate::array::{Dense, Offsets, Runs, Sparse, volume};
use crate::{Result, limits};

/// Entries in any order, each with a position on every axis. Repeated ones add up.
#[derive(Clone, Debug, PartialEq)]
pub struct Coordinates {
    shape: Vec<u64>,
    coordinates: Vec<u64>,
    pub(super) values: Dense,
}

impl Coordinates {
    /// `coordinates` holds the positions of one entry after another, which must be within `shape`.
    pub fn new(shape: Vec<u64>, coordinates: Vec<u64>, values: Dense) -> Result<Coordinates> {
        let (rank, count) = (shape.len(), values.count());
        ensure!(
            rank > 0
                && values.shape() == [count]
                && count.checked_mul(rank) == Some(coordinates.len()),
            Argument,
            "A sparse array of shape {shape:?} needs {rank} coordinates for each of its values."
        );
        ensure!(
            !values.dtype().is_string() && values.valid().is_none(),
            Argument,
            "A sparse array holds numbers, with none missing."
        );
        let is_outside = |entry: &&[u64]| entry.iter().zip(&shape).any(|(at, len)| at >= len);
        if let Some(entry) = coordinates.chunks(rank).find(is_outside) {
            bail!(Argument, "The entry at {entry:?} is outside the shape {shape:?}.");
        }
        Ok(Coordinates { shape, coordinates, values })
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[u64] {
        &self.shape
    }

    /// The positions of one entry after another.
    pub fn coordinates(&self) -> &[u64] {
        &self.coordinates
    }

    /// The value of each entry.
    pub fn values(&self) -> &Dense {
        &self.values
    }

    /// The entries of the chosen rows, which are renumbered.
    pub(super) fn take(&self, rows: &Runs) -> Result<Coordinates> {
        limits::allocation(rows.count(), 8)?;
        let (offsets, by_row) = Offsets::group(&self.rows()?, self.shape[0] as usize);
        let (offsets, places) = offsets.take(rows);
        let rank = self.shape.len();
        limits::allocation(places.count(), 8 * rank as u64)?;
        let entries: Runs = places.gather(&by_row, 1).into_iter().collect();
        let mut coordinates = entries.gather(&self.coordinates, rank);
        coordinates.chunks_mut(rank).zip(offsets.owners()).for_each(|(entry, row)| entry[0] = row);
        let shape = [&[rows.count()], &self.shape[1..]].concat();
        Ok(Coordinates { shape, coordinates, values: self.values.take(&entries)? })
    }

    /// A matrix whose columns are all the further axes, in C order.
    pub(super) fn to_matrix(&self) -> Result<Sparse> {
        let further = &self.shape[1..];
        let Ok(width) = u32::try_from(volume(further)) else {
            bail!(Limit, "A sparse matrix can have at most {} columns.", u32::MAX);
        };
        let column = |entry: &[u64]| {
            entry[1..].iter().zip(further).fold(0, |column, (at, len)| column * len + at) as u32
        };
        let columns: Vec<u32> = self.coordinates.chunks(self.shape.len()).map(column).collect();
        let shape = [self.shape[0] as usize, width as usize];
        Sparse::from_coordinates(shape, &self.rows()?, &columns, &self.values)
    }

    fn rows(&self) -> Result<Vec<u32>> {
        limits::allocation(self.shape[0], 24)?;
        Ok(self.coordinates.chunks(self.shape.len()).map(|entry| entry[0] as u32).collect())
    }
}
