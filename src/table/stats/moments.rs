//! Count, range, mean and spread, accumulated stably in float64.

use crate::array::Number;

/// Figures over some values. NaN and nulls count as `missing` and nowhere else.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    pub count: u64,
    pub missing: u64,
    pub infinities: u64,
    /// Exact, also for 64-bit integers.
    pub min: Option<Number>,
    pub max: Option<Number>,
    pub mean: Option<f64>,
    /// Divides by `count`.
    pub std: Option<f64>,
}

/// Infinities count towards the range, but are kept out of the sum and the squares.
#[derive(Clone, Copy)]
pub struct Moments {
    pub finite: u64,
    /// One of the values. Measuring from it keeps the digits of values that are far from zero.
    pub origin: f64,
    /// The sum of distances from the origin.
    pub sum: f64,
    /// The sum of squared distances from the mean.
    pub squares: f64,
    pub min: f64,
    pub max: f64,
    pub missing: u64,
    pub infinities: u64,
}

impl Moments {
    pub const NONE: Moments =
        Moments { min: f64::INFINITY, max: f64::NEG_INFINITY, ..Moments::of(0.0, 0) };

    /// `count` times one finite value.
    pub const fn of(value: f64, count: u64) -> Moments {
        Moments {
            finite: count,
            origin: value,
            sum: 0.0,
            squares: 0.0,
            min: value,
            max: value,
            missing: 0,
            infinities: 0,
        }
    }

    pub fn count(&self) -> u64 {
        self.finite + self.infinities
    }

    /// Welford's update.
    #[inline(always)]
    pub fn push(&mut self, value: f64) {
        if value.is_finite() {
            if self.finite == 0 {
                self.origin = value;
            } else {
                // Processors convert a signed integer much faster.
                let (count, offset) = (self.finite as i64 as f64, value - self.origin);
                let excess = offset * count - self.sum;
                self.squares += excess * (excess / (count * (count + 1.0)));
                self.sum += offset;
            }
            self.finite += 1;
        } else if value.is_nan() {
            self.missing += 1;
        } else {
            self.infinities += 1;
        }
        self.widen(value, value);
    }

    /// Chan's update.
    pub fn merge(&mut self, other: &Moments) {
        let (own, theirs) = (self.finite as f64, other.finite as f64);
        if self.finite == 0 {
            (self.origin, self.sum, self.squares) = (other.origin, other.sum, other.squares);
        } else if other.finite > 0 {
            let shift = other.origin - self.origin;
            let distance = shift + other.sum / theirs - self.sum / own;
            self.squares += other.squares + distance * (own * theirs / (own + theirs)) * distance;
            self.sum += other.sum + shift * theirs;
        }
        self.finite += other.finite;
        if other.count() > 0 {
            self.widen(other.min, other.max);
        }
        self.missing += other.missing;
        self.infinities += other.infinities;
    }

    #[inline(always)]
    pub fn widen(&mut self, min: f64, max: f64) {
        if min < self.min {
            self.min = min;
        }
        if max > self.max {
            self.max = max;
        }
    }

    /// With infinities, the mean and the spread are what NumPy's would be.
    pub fn summary(&self) -> Summary {
        let some = |float: f64| (self.count() > 0).then_some(float);
        let infinite = [self.min, self.max].into_iter().filter(|bound| bound.is_infinite());
        let finite = self.finite as f64;
        let (mean, std) = match self.infinities {
            0 => (self.origin + self.sum / finite, (self.squares / finite).sqrt()),
            _ => (infinite.sum(), f64::NAN),
        };
        Summary {
            count: self.count(),
            missing: self.missing,
            infinities: self.infinities,
            min: some(self.min).map(Number::Float),
            max: some(self.max).map(Number::Float),
            mean: some(mean),
            std: some(std),
        }
    }
}
