//! The bytes that chosen rows of a lazy array really have, which size every block.

use super::{Array, Form, Lazy};
use crate::Result;
use crate::array::{Runs, Values};

/// What is guessed of a string's bytes and of a list's items, before any has been weighed.
const USUAL_TEXT: u64 = 48;
const USUAL_ITEMS: u64 = 16;

impl Array {
    /// Rows that differ in size. `weigh` does what [`Lazy::weigh`] describes.
    pub(crate) fn uneven(
        form: Form,
        read: impl Lazy + 'static,
        weigh: impl Fn(&Runs, u64) -> Result<u64> + 'static,
    ) -> Array {
        Array::new(form, Weighed::new(read, weigh))
    }

    /// Rows that are each made of the next `each` rows of `source`, and weigh what those do.
    pub(crate) fn made_of(
        form: Form,
        source: &Array,
        each: u64,
        read: impl Lazy + 'static,
    ) -> Array {
        let (source, row_bytes) = (source.clone(), source.row_bytes().saturating_mul(each));
        let page_bytes = source.page_bytes();
        let weigh = source.is_uneven().then(|| -> Box<Weigh> {
            Box::new(move |rows, limit| source.weigh(&rows.scaled(each, 0), limit))
        });
        let (read, row_bytes) = (Box::new(read), Some(row_bytes));
        Array::new(form, Weighed { read, weigh, row_bytes, page_bytes })
    }

    /// Whether some rows may cost far more than others.
    pub(crate) fn is_uneven(&self) -> bool {
        self.lazy.is_uneven()
    }

    /// What each row costs or, if the rows are uneven, a first guess at that.
    pub(crate) fn row_bytes(&self) -> u64 {
        let usual = || self.form().row_bytes(USUAL_TEXT, USUAL_ITEMS);
        self.lazy.row_bytes().unwrap_or_else(usual).max(1)
    }

    /// What [`read`](Array::read) of these rows holds, or some number past `limit`.
    pub(crate) fn weigh(&self, rows: &Runs, limit: u64) -> Result<u64> {
        if !self.is_uneven() {
            return Ok(rows.count().saturating_mul(self.row_bytes()));
        }
        // So no reader is asked about more rows than it can afford to look at.
        let least = rows.count().saturating_mul(self.form().least_row_bytes());
        if least == 0 || least > limit {
            return Ok(least);
        }
        let weigh = || {
            self.check_bounds(rows)?;
            weigh_any(&self.retained(), &self.rows.runs_at(rows), limit)
        };
        Ok(weigh().map_err(|error| self.blame(error))?.max(least))
    }

    /// The same for some rows of each of several arrays.
    pub(crate) fn weigh_all(
        arrays: &mut dyn Iterator<Item = (&Array, &Runs)>,
        limit: u64,
    ) -> Result<u64> {
        let (mut bytes, mut outcome) = (0u64, Ok(()));
        // All are tried before any fails, so that a slow source learns of all their bytes at once.
        for (array, rows) in arrays {
            let Some(left) = limit.checked_sub(bytes) else { break };
            let weighed = array.weigh(rows, left).map(|own| bytes = bytes.saturating_add(own));
            outcome = outcome.and(weighed);
        }
        outcome.map(|()| bytes)
    }
}

/// Weighs rows in any order. Those that repeat count as often, or up to twice that.
fn weigh_any(lazy: &dyn Lazy, rows: &Runs, limit: u64) -> Result<u64> {
    if rows.is_ascending() {
        return lazy.weigh(rows, limit);
    }
    let (distinct, places) = rows.ascending();
    let mut bytes = lazy.weigh(&distinct, limit)?;
    if distinct.count() == rows.count() {
        return Ok(bytes);
    }
    let mut times = vec![0u64; distinct.count() as usize];
    places.unwrap_or_default().positions().for_each(|place| times[place as usize] += 1);
    // Each round doubles the count of the rows that have not been counted often enough.
    let mut counted = 1;
    while bytes <= limit {
        let often = distinct.positions().zip(&times).filter(|(_, times)| **times > counted);
        let often: Runs = often.map(|(row, _)| row).collect();
        if often.count() == 0 {
            break;
        }
        bytes = bytes.saturating_add(lazy.weigh(&often, limit / counted)?.saturating_mul(counted));
        counted *= 2;
    }
    Ok(bytes)
}

type Weigh = dyn Fn(&Runs, u64) -> Result<u64>;

/// A way to read, with what its rows weigh.
pub(super) struct Weighed {
    read: Box<dyn Lazy>,
    weigh: Option<Box<Weigh>>,
    row_bytes: Option<u64>,
    page_bytes: u64,
}

impl Weighed {
    pub fn new(
        read: impl Lazy + 'static,
        weigh: impl Fn(&Runs, u64) -> Result<u64> + 'static,
    ) -> Weighed {
        Weighed {
            read: Box::new(read),
            weigh: Some(Box::new(weigh)),
            row_bytes: None,
            page_bytes: 0,
        }
    }
}

impl Lazy for Weighed {
    fn read(&self, rows: &Runs) -> Result<Values> {
        self.read.read(rows)
    }

    fn row_bytes(&self) -> Option<u64> {
        self.row_bytes
    }

    fn is_uneven(&self) -> bool {
        self.weigh.is_some()
    }

    fn weigh(&self, rows: &Runs, limit: u64) -> Result<u64> {
        self.weigh.as_ref().map_or(Ok(0), |weigh| weigh(rows, limit))
    }

    fn page_bytes(&self) -> u64 {
        self.page_bytes
    }
}
