//! The nulls and the bounds of a chunk and of each of its pages, by which readers skip them.

use deckle_kernels::parquet::plain::push_string;
use deckle_kernels::parquet::{SortOrder, bounds};

use super::physical::Physical;
use super::thrift::{List, Struct};

/// The most bytes of a value that go into a bound.
const BOUND_BYTES: usize = 64;
const UNORDERED: i32 = 0;

pub struct Statistics {
    physical: Physical,
    nulls: u64,
    /// Whether all pages have bounds. Readers disagree on where NaN lies, so one with NaN has none.
    is_bounded: bool,
    /// The plain extremes of each page. Of a long string there is enough to tell that it is long.
    extremes: Vec<u8>,
    index: ColumnIndex,
}

/// Each list has an item for each page.
#[derive(Default)]
struct ColumnIndex {
    is_all_null: List,
    lower: List,
    upper: List,
    nulls: List,
    nans: List,
}

impl Statistics {
    pub fn new(physical: Physical) -> Statistics {
        // A bound of a fixed width cannot be cut short.
        let is_bounded = physical.width.is_none_or(|width| width <= BOUND_BYTES);
        let index = ColumnIndex::default();
        Statistics { physical, nulls: 0, is_bounded, extremes: Vec::new(), index }
    }

    pub fn add_page(&mut self, plain: &[u8], nulls: usize) {
        self.nulls += nulls as u64;
        if !self.is_bounded {
            return;
        }
        let extremes = bounds(plain, self.physical.width, self.physical.order);
        let Some([lower, upper]) = extremes.map_or(Some([vec![], vec![]]), |of| self.around(of))
        else {
            self.is_bounded = false;
            return;
        };
        self.index.is_all_null.boolean(extremes.is_none());
        self.index.lower.binary(&lower);
        self.index.upper.binary(&upper);
        self.index.nulls.long(nulls as u64);
        self.index.nans.long(0);
        for extreme in extremes.into_iter().flatten() {
            let start = &extreme[..extreme.len().min(BOUND_BYTES + 1)];
            match self.physical.width {
                Some(_) => self.extremes.extend_from_slice(start),
                None => push_string(start, &mut self.extremes),
            }
        }
    }

    pub fn of_chunk(&self) -> Struct {
        let mut statistics = Struct::default();
        statistics.long(3, self.nulls);
        if self.is_bounded
            && let Some(extremes) = bounds(&self.extremes, self.physical.width, self.physical.order)
            && let Some([lower, upper]) = self.around(extremes)
        {
            let [is_lower_exact, is_upper_exact] = extremes.map(|of| of.len() <= BOUND_BYTES);
            statistics.binary(5, &upper).binary(6, &lower);
            statistics.boolean(7, is_upper_exact).boolean(8, is_lower_exact);
            if self.physical.order == SortOrder::Float {
                statistics.long(9, 0); // nan_count
            }
        }
        statistics
    }

    pub fn column_index(&self) -> Option<Vec<u8>> {
        let ColumnIndex { is_all_null, lower, upper, nulls, nans } = &self.index;
        let mut index = Struct::default();
        index.list(1, is_all_null).list(2, lower).list(3, upper).int(4, UNORDERED).list(5, nulls);
        if self.physical.order == SortOrder::Float {
            index.list(8, nans);
        }
        self.is_bounded.then(|| index.finish())
    }

    /// The bounds that are written for a least and a greatest value.
    fn around(&self, [least, greatest]: [&[u8]; 2]) -> Option<[Vec<u8>; 2]> {
        if self.physical.order == SortOrder::Float {
            return Some([float_bound(least, true)?, float_bound(greatest, false)?]);
        }
        let upper = match self.start(greatest) {
            whole if whole.len() == greatest.len() => whole.to_vec(),
            start if self.physical.is_text => next_text(str::from_utf8(start).ok()?)?,
            start => next_bytes(start)?,
        };
        Some([self.start(least).to_vec(), upper])
    }

    /// As much of a value as a bound holds. Text is cut between characters.
    fn start<'a>(&self, value: &'a [u8]) -> &'a [u8] {
        let start = &value[..value.len().min(BOUND_BYTES)];
        match str::from_utf8(start) {
            Err(cut) if self.physical.is_text => &start[..cut.valid_up_to()],
            _ => start,
        }
    }
}

/// `None` for NaN. A zero gets the sign with which the bounds hold both zeros.
fn float_bound(float: &[u8], is_lower: bool) -> Option<Vec<u8>> {
    let number = match *float {
        [low, high] => half::f16::from_le_bytes([low, high]).to_f64(),
        [a, b, c, d] => f32::from_le_bytes([a, b, c, d]).into(),
        _ => f64::from_le_bytes(*float.first_chunk()?),
    };
    let mut bound = float.to_vec();
    if number == 0.0 {
        *bound.last_mut()? = if is_lower { 0x80 } else { 0 };
    }
    (!number.is_nan()).then_some(bound)
}

/// A text that is greater than all that begin with `start`.
fn next_text(start: &str) -> Option<Vec<u8>> {
    let next = |(at, last): (usize, char)| Some((at, char::from_u32(u32::from(last) + 1)?));
    let (at, next) = start.char_indices().rev().find_map(next)?;
    Some(format!("{}{next}", &start[..at]).into_bytes())
}

/// Bytes that are greater than all that begin with `start`.
fn next_bytes(start: &[u8]) -> Option<Vec<u8>> {
    let at = start.iter().rposition(|&byte| byte < u8::MAX)?;
    let mut next = start[..=at].to_vec();
    next[at] += 1;
    Some(next)
}
