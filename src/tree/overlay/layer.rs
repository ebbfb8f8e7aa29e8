//! Values in memory for some rows of an array.

use std::ops::Range;
use std::rc::Rc;

use crate::array::{Rows, Runs, Values};
use crate::{Result, limits};

#[derive(Clone)]
pub struct Layer {
    /// Ascending, and apart from each other.
    stretches: Rc<[Stretch]>,
    pub values: Rc<Values>,
}

/// Consecutive rows that all have the value at `first`, or that have the values from it on.
#[derive(Clone)]
struct Stretch {
    rows: Range<u64>,
    first: u32,
    is_constant: bool,
}

impl Stretch {
    fn values(&self) -> Range<u64> {
        let count = if self.is_constant { 1 } else { self.rows.end - self.rows.start };
        self.first.into()..u64::from(self.first) + count
    }

    fn clipped(&self, to: &Range<u64>) -> Stretch {
        let rows = self.rows.start.max(to.start)..self.rows.end.min(to.end);
        let skipped = if self.is_constant { 0 } else { (rows.start - self.rows.start) as u32 };
        Stretch { rows, first: self.first + skipped, ..*self }
    }
}

impl Layer {
    /// `rows` are ascending and distinct. There is a value for each of them, or one for all.
    pub fn new(rows: &Rows, values: Values) -> Result<Layer> {
        limits::allocation(rows.most_runs(), size_of::<Stretch>() as u64)?;
        let (is_constant, mut next) = (values.rows() == 1, 0);
        let stretch = |rows: &Range<u64>| {
            let stretch = Stretch { rows: rows.clone(), first: next, is_constant };
            next += if is_constant { 0 } else { (rows.end - rows.start) as u32 };
            stretch
        };
        let stretches = rows.runs().ranges().iter().map(stretch).collect();
        Ok(Layer { stretches, values: values.into() })
    }

    /// The work of copying it.
    pub fn size(&self) -> usize {
        self.stretches.len() + self.values.rows()
    }

    /// The same rows with as many other values.
    pub fn with_values(&self, values: Values) -> Layer {
        Layer { stretches: self.stretches.clone(), values: values.into() }
    }

    /// The positions among some rows of those that it has, and the positions of their values.
    pub fn find(&self, rows: &Runs) -> (Runs, Runs) {
        let (mut found, mut values, mut passed) = (Runs::default(), Runs::default(), 0);
        for run in rows.ranges() {
            for stretch in self.within(run.clone()) {
                let Range { start, end } = stretch.rows;
                found.push(passed + start - run.start..passed + end - run.start);
                let times = if stretch.is_constant { end - start } else { 1 };
                (0..times).for_each(|_| values.push(stretch.values()));
            }
            passed += run.end - run.start;
        }
        (found, values)
    }

    fn within(&self, rows: Range<u64>) -> impl Iterator<Item = Stretch> {
        let first = self.stretches.partition_point(|stretch| stretch.rows.end <= rows.start);
        let clipped = self.stretches[first..].iter().map(move |stretch| stretch.clipped(&rows));
        clipped.take_while(|stretch| !stretch.rows.is_empty())
    }

    /// One layer with the rows of both, and without the values of `older` that this one hides.
    pub fn over(&self, older: &Layer) -> Result<Layer> {
        let (mut stretches, mut reached) = (Vec::new(), 0);
        for own in self.stretches.iter() {
            stretches.extend(older.within(reached..own.rows.start));
            stretches
                .push(Stretch { first: own.first + older.values.rows() as u32, ..own.clone() });
            reached = own.rows.end;
        }
        stretches.extend(older.within(reached..u64::MAX));

        let mut values = Values::clone(&older.values);
        values.append(&self.values)?;
        limits::allocation(values.memory() as u64, 1)?;
        let (used, _) = stretches.iter().map(Stretch::values).collect::<Runs>().ascending();
        let (values, used) = (values.take(&used)?, Rows::from(used));
        for stretch in &mut stretches {
            stretch.first = used.position_of(stretch.first.into()) as u32;
        }
        Ok(Layer { stretches: stretches.into(), values: values.into() })
    }
}
