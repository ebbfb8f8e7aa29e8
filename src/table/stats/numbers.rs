//! The running figures of numbers, overall and for each label of the last axis.

use std::borrow::Cow;

use deckle_kernels::compare::extremes;
use deckle_kernels::flags::are_finite;
use wide::f64x4;

use super::histogram::{Bins, Histogram};
use super::moments::{Moments, Summary};
use crate::array::{DType, Dense, Number, Sparse};
use crate::{Result, limits};

/// Values are widened this many at a time, which keeps them in the processor's nearest cache.
const TILE: usize = 3072;
const LANES: usize = 4;

pub struct Numbers {
    dtype: DType,
    by_label: Vec<Moments>,
    /// Each label's range, for integers that a float may not hold.
    exact: Vec<Option<(i128, i128)>>,
    bins: Bins,
    /// Of a sparse matrix, how many cells each label has had, stored or not.
    sparse_cells: u64,
}

impl Numbers {
    pub fn new(dtype: DType, labels: usize) -> Result<Numbers> {
        limits::allocation(labels as u64, 128)?;
        let exact = vec![None; if dtype.size() == 8 && !dtype.is_float() { labels } else { 0 }];
        Ok(Numbers {
            dtype,
            by_label: vec![Moments::NONE; labels],
            exact,
            bins: Bins::new(dtype),
            sparse_cells: 0,
        })
    }

    pub fn add(&mut self, dense: &Dense) -> Result<()> {
        let labels = self.by_label.len();
        ensure!(
            dense.dtype() == self.dtype,
            Corrupt,
            "The column changes its type from {} to {}.",
            self.dtype,
            dense.dtype()
        );
        // A stripe starts at the first label, and divides into lanes.
        let stripe =
            (1..=LANES).map(|times| times * labels).find(|len| len % LANES == 0).unwrap_or(LANES);
        in_tiles(dense, stripe * (TILE / stripe).max(8), &mut |_, bytes, tile| {
            let (stripes, rest) = tile.split_at(tile.len() / stripe * stripe);
            self.add_stripes(stripes, stripe);
            self.add_singly(rest, &mut (0..labels).cycle());
            self.add_exact(bytes, tile, &mut (0..labels).cycle());
        });
        Ok(())
    }

    /// `matrix` has no repeated entries. Its zeros count only after [`add_zeros`](Numbers::add_zeros).
    pub fn add_sparse(&mut self, matrix: &Sparse) -> Result<()> {
        let (labels, rows) = (self.by_label.len(), matrix.offsets().groups() as u64);
        self.sparse_cells += rows * (matrix.width() / labels) as u64;
        if labels == 1 {
            self.add(matrix.data())?;
        } else {
            in_tiles(matrix.data(), TILE, &mut |start, bytes, tile| {
                let columns = || matrix.indices()[start..].iter().map(|&column| column as usize);
                self.add_singly(tile, &mut columns());
                self.add_exact(bytes, tile, &mut columns());
            });
        }
        Ok(())
    }

    /// Counts the cells that a sparse matrix does not store.
    pub fn add_zeros(&mut self) {
        let mut all_zeros = 0;
        for moments in &mut self.by_label {
            let zeros = self.sparse_cells.saturating_sub(moments.count() + moments.missing);
            moments.merge(&Moments::of(0.0, zeros));
            all_zeros += zeros;
        }
        if all_zeros > 0 {
            self.bins.add(0.0, all_zeros);
        }
    }

    /// Two passes over each lane, which is both quicker and more exact than a running update.
    fn add_stripes(&mut self, values: &[f64], stripe: usize) {
        let (count, labels) = (values.len() / stripe, self.by_label.len());
        let quads = values.as_chunks::<LANES>().0;
        let mut lanes = Vec::with_capacity(stripe);
        for start in 0..(stripe / LANES).min(quads.len()) {
            let column =
                || quads[start..].iter().step_by(stripe / LANES).map(|quad| f64x4::from(*quad));
            let origin = f64x4::from(quads[start]);
            let (mut sum, mut min, mut max) = (f64x4::ZERO, origin, origin);
            for quad in column() {
                (sum, min, max) = (sum + (quad - origin), min.fast_min(quad), max.fast_max(quad));
            }
            let mean = sum / count as f64;
            let mut squares = f64x4::ZERO;
            for quad in column() {
                let distance = quad - origin - mean;
                squares += distance * distance;
            }
            let [origin, sum, squares, min, max] =
                [origin, sum, squares, min, max].map(f64x4::to_array);
            lanes.extend((0..LANES).map(|at| Moments {
                sum: sum[at],
                squares: squares[at],
                min: min[at],
                max: max[at],
                ..Moments::of(origin[at], count as u64)
            }));
        }
        if !lanes.iter().all(|lane| lane.squares.is_finite()) {
            return self.add_singly(values, &mut (0..labels).cycle());
        }
        let mut all = Moments::NONE;
        for (lane, label) in lanes.iter().zip((0..labels).cycle()) {
            self.by_label[label].merge(lane);
            all.widen(lane.min, lane.max);
        }
        if count > 0 {
            self.bins.cover(all.min, all.max);
            self.bins.count(values);
        }
    }

    #[inline]
    fn add_singly(&mut self, values: &[f64], labels: &mut impl Iterator<Item = usize>) {
        let by_label = &mut self.by_label[..];
        for (&value, label) in values.iter().zip(labels) {
            by_label[label].push(value);
        }
        let finite: Cow<[f64]> = match are_finite(values) {
            true => values.into(),
            false => values.iter().copied().filter(|value| value.is_finite()).collect(),
        };
        if let Some((min, max)) = extremes(&finite) {
            self.bins.cover(min, max);
            self.bins.count(&finite);
        }
    }

    /// Notes the integers that were rounded on their way to `values`.
    fn add_exact(&mut self, bytes: &[u8], values: &[f64], labels: &mut dyn Iterator<Item = usize>) {
        let is_large = |value: &f64| value.abs() >= limits::ROWS as f64;
        if self.exact.is_empty() || !values.iter().any(is_large) {
            return;
        }
        for ((bytes, value), label) in bytes.chunks_exact(8).zip(values).zip(labels) {
            if let (true, Number::Int(int)) = (is_large(value), self.dtype.load(bytes)) {
                if int < *value as i128 {
                    self.bins.round_down(*value);
                }
                self.exact[label] = Some(
                    self.exact[label].map_or((int, int), |(min, max)| (min.min(int), max.max(int))),
                );
            }
        }
    }

    fn summary(&self, moments: &Moments, exact: Option<(i128, i128)>) -> Summary {
        let summary = moments.summary();
        let bound = |rounded: Option<Number>, exact: Option<i128>| match (rounded?.to_f64(), exact)
        {
            _ if self.dtype.is_float() => rounded,
            (float, Some(int)) if int as f64 == float => Some(Number::Int(int)),
            (float, _) => Some(Number::Int(float as i128)),
        };
        Summary {
            min: bound(summary.min, exact.map(|range| range.0)),
            max: bound(summary.max, exact.map(|range| range.1)),
            ..summary
        }
    }

    pub fn by_label(&self) -> impl Iterator<Item = Summary> + '_ {
        self.by_label
            .iter()
            .enumerate()
            .map(|(label, moments)| self.summary(moments, self.exact.get(label).copied().flatten()))
    }

    pub fn overall(&self) -> Summary {
        let mut all = Moments::NONE;
        self.by_label.iter().for_each(|moments| all.merge(moments));
        let exact = self
            .exact
            .iter()
            .flatten()
            .copied()
            .reduce(|left, right| (left.0.min(right.0), left.1.max(right.1)));
        self.summary(&all, exact)
    }

    pub fn histogram(&self) -> Option<Histogram> {
        self.bins.histogram()
    }

    /// The different values and their counts, for booleans and for integers in a short range.
    pub fn whole_values(&self) -> Option<(Dense, Vec<u64>)> {
        let counted =
            self.bins.whole_values().filter(|_| !self.dtype.is_float() && !self.dtype.is_time())?;
        let values =
            Dense::collect(self.dtype, &mut counted.iter().map(|&(value, _)| Number::Float(value)))
                .ok()?;
        Some((values, counted.into_iter().map(|(_, count)| count).collect()))
    }
}

type TileReader<'a> = dyn FnMut(usize, &[u8], &[f64]) + 'a;

/// Gives each tile's first position, its bytes, and its values as floats with NaN for missing ones.
fn in_tiles(dense: &Dense, len: usize, read: &mut TileReader) {
    let dtype = dense.dtype();
    let present = (dense.valid().is_some() || dtype.is_time()).then(|| dense.present());
    let mut tile = Vec::new();
    for (bytes, start) in dense.bytes().chunks(len * dtype.size()).zip((0..).step_by(len)) {
        tile.clear();
        dtype.widen(bytes, &mut tile);
        if let Some(present) = &present {
            let absent = tile.iter_mut().zip(&present[start..]).filter(|pair| *pair.1 == 0);
            absent.for_each(|(value, _)| *value = f64::NAN);
        }
        read(start, bytes, &tile);
    }
}
