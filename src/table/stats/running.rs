//! The figures of many whole arrays, each worked out when it is first read.

use std::cell::RefCell;
use std::rc::Rc;

use super::Summary;
use super::numbers::Numbers;
use crate::Result;
use crate::array::{DType, Dense, Number, Runs, Values};
use crate::budget::Share;
use crate::source::task;
use crate::tree::{Array, Content, Form};

/// The columns `min`, `max`, `mean`, `std` and `nans`, with a row for each array. They are missing
/// where there is no array, or it does not hold real numbers.
pub fn lazy_figures(arrays: Vec<Option<Array>>) -> Vec<(String, Array)> {
    let scans: Rc<[RefCell<Scan>]> =
        arrays.into_iter().map(|array| Scan::new(array).into()).collect();
    let column = |name: &str, dtype, figure: fn(&Summary) -> Option<Number>| {
        let (form, scans) = (Form::dense(dtype, vec![scans.len() as u64]), scans.clone());
        let read = move |rows: &Runs| -> Result<Values> {
            let summaries = summaries(&scans, rows)?;
            let figures = || summaries.iter().map(|summary| figure(summary.as_ref()?));
            let valid = figures().map(|own| own.is_some().into()).collect();
            let mut numbers = figures().map(|own| own.unwrap_or(Number::Int(0)));
            Ok(Dense::collect(dtype, &mut numbers)?.with_valid(Some(valid))?.into())
        };
        (name.to_owned(), Array::new(form, read))
    };
    vec![
        column("min", DType::Float64, |summary| summary.min),
        column("max", DType::Float64, |summary| summary.max),
        column("mean", DType::Float64, |summary| summary.mean.map(Number::Float)),
        column("std", DType::Float64, |summary| summary.std.map(Number::Float)),
        column("nans", DType::Int64, |summary| Some(Number::Int(summary.missing.into()))),
    ]
}

/// Reads about a block, and pauses if there is more to do. What was read stays done for every job.
fn summaries(scans: &[RefCell<Scan>], rows: &Runs) -> Result<Vec<Option<Summary>>> {
    let (mut summaries, mut left) = (Vec::new(), Share::Block.bytes());
    for row in rows.positions() {
        let scan = &mut *scans[row as usize].borrow_mut();
        summaries.push(loop {
            match scan {
                Scan::Done(summary) => break summary.as_deref().copied(),
                Scan::Running(_) if left == 0 => return Err(task::pause()),
                Scan::Running(running) => {
                    left = left.saturating_sub(running.advance()?);
                    if running.row == running.array.len() {
                        *scan = Scan::Done(Some(
                            running
                                .numbers
                                .as_ref()
                                .map_or_else(Summary::default, Numbers::overall)
                                .into(),
                        ));
                    }
                }
            }
        });
    }
    Ok(summaries)
}

enum Scan {
    Running(Box<Running>),
    Done(Option<Box<Summary>>),
}

struct Running {
    array: Array,
    numbers: Option<Numbers>,
    row: u64,
    /// The position on axis 1 within a row that is larger than a block.
    within: u64,
}

impl Scan {
    fn new(array: Option<Array>) -> Scan {
        let is_real = |array: &Array| matches!(array.form().content, Content::Dense(dtype) if dtype.is_real());
        match array.filter(is_real) {
            Some(array) if array.form().shape.contains(&0) => Scan::Done(Some(Box::default())),
            Some(array) => {
                Scan::Running(Running { array, numbers: None, row: 0, within: 0 }.into())
            }
            None => Scan::Done(None),
        }
    }
}

impl Running {
    /// Takes in the next block, and tells what it cost.
    fn advance(&mut self) -> Result<u64> {
        /// What it costs to get to an array's values at all.
        const LEAST_BYTES: u64 = 16 << 10;

        let Running { array, row, within, .. } = &*self;
        let (block, row_bytes) = (Share::Block.bytes(), array.row_bytes());
        let (part, next) = match array.form().shape.get(1) {
            Some(&width) if row_bytes > block || *within > 0 => {
                let end = width.min(within + (block / row_bytes.div_ceil(width)).max(1));
                let part = array
                    .take_axis(1, &(*within..end).into())?
                    .read_dense(&(*row..row + 1).into())?;
                (part, if end == width { (row + 1, 0) } else { (*row, end) })
            }
            _ => {
                let end = array.len().min(row + (block / row_bytes).max(1));
                (array.read_dense(&(*row..end).into())?, (end, 0))
            }
        };
        let numbers = match &mut self.numbers {
            Some(numbers) => numbers,
            none => none.insert(Numbers::new(part.dtype(), 1)?),
        };
        numbers.add(&part).map_err(|error| self.array.blame(error))?;
        (self.row, self.within) = next;
        Ok(LEAST_BYTES.max(part.memory() as u64))
    }
}
