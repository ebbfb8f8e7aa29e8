//! A tensor's axis: its name, and labels that may be only a range.

use crate::array::{Index, Label, Labels, Rows, Runs, unknown_name};
use crate::{Result, limits};

/// An axis's name, and one label for each of its positions.
#[derive(Clone, Debug, PartialEq)]
pub struct TensorAxis {
    pub name: Option<String>,
    pub labels: AxisLabels,
}

/// The labels of one axis.
#[derive(Clone, Debug, PartialEq)]
pub enum AxisLabels {
    /// An arithmetic range, which takes no memory and is renumbered by `cat`.
    Implicit(LabelRange),
    /// Labels that are written out.
    Listed(Labels),
}

/// Python's `range`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LabelRange {
    start: i64,
    step: i64,
    len: u64,
}

impl LabelRange {
    /// Fails if `step` is zero, or a number is past those that JavaScript can count.
    pub fn new(start: i64, stop: i64, step: i64) -> Result<LabelRange> {
        ensure!(step != 0, Argument, "A range's step cannot be zero.");
        ensure!(
            [start, stop, step].iter().all(|number| number.unsigned_abs() <= limits::ROWS),
            Limit,
            "A range of labels must stay within 2^53."
        );
        let distance = ((stop - start) * step.signum()).max(0) as u64;
        Ok(LabelRange::counted(start, step, distance.div_ceil(step.unsigned_abs())))
    }

    fn counted(start: i64, step: i64, len: u64) -> LabelRange {
        LabelRange { start, step: if len > 1 { step } else { 1 }, len }
    }

    /// The start, stop and step that give this range.
    pub fn bounds(self) -> [i64; 3] {
        let stop =
            if self.len == 0 { self.start } else { self.get(self.len - 1) + self.step.signum() };
        [self.start, stop, self.step]
    }

    fn get(self, position: u64) -> i64 {
        self.start + position as i64 * self.step
    }

    fn position(self, label: i64) -> Option<u64> {
        let distance = label.checked_sub(self.start)?;
        let position = u64::try_from(distance.checked_div(self.step)?).ok()?;
        (distance % self.step == 0 && position < self.len).then_some(position)
    }
}

impl TensorAxis {
    /// An unnamed axis, labelled `0..len`.
    pub(crate) fn plain(len: u64) -> TensorAxis {
        TensorAxis { name: None, labels: AxisLabels::Implicit(LabelRange::counted(0, 1, len)) }
    }

    /// Whether the names and the labels agree, however the labels are kept.
    pub(super) fn matches(&self, other: &TensorAxis) -> bool {
        self.name == other.name
            && (self.labels == other.labels || self.labels.iter().eq(other.labels.iter()))
    }
}

impl AxisLabels {
    /// The number of labels.
    pub fn count(&self) -> u64 {
        match self {
            AxisLabels::Implicit(range) => range.len,
            AxisLabels::Listed(labels) => labels.as_slice().len() as u64,
        }
    }

    /// Each label in turn.
    pub fn iter(&self) -> impl Iterator<Item = Label> + '_ {
        (0..self.count()).map(|position| self.get(position))
    }

    pub(super) fn get(&self, position: u64) -> Label {
        match self {
            AxisLabels::Implicit(range) => Label::Int(range.get(position)),
            AxisLabels::Listed(labels) => labels.as_slice()[position as usize].clone(),
        }
    }

    /// The first position that has this label, found without a scan.
    pub fn position(&self, label: &Label) -> Result<u64> {
        let found = match (self, label) {
            (AxisLabels::Listed(labels), _) => labels.position(label).map(|at| at as u64),
            (AxisLabels::Implicit(range), Label::Int(int)) => range.position(*int),
            (AxisLabels::Implicit(_), Label::Text(_)) => None,
        };
        found.ok_or_else(|| match self {
            AxisLabels::Implicit(range) => {
                let [start, stop, step] = range.bounds();
                error!(
                    NotFound,
                    "There is no label \"{label}\". The labels are the numbers {start}:{stop}:{step}."
                )
            }
            AxisLabels::Listed(_) => {
                unknown_name("label", &label.to_string(), &mut self.iter().map(|own| own.to_string()))
            }
        })
    }

    /// The labels at an index, and their positions. Only a slice leaves them implicit.
    pub(super) fn select(&self, index: &Index) -> Result<(AxisLabels, Runs)> {
        let rows = index.resolve(self.count())?;
        Ok((self.take(&rows, matches!(index, Index::Slice(_)))?, rows.runs()))
    }

    /// The labels at some positions, which `is_slice` promises to be evenly spaced.
    pub(crate) fn take(&self, positions: &Rows, is_slice: bool) -> Result<AxisLabels> {
        let count = positions.count();
        if let (AxisLabels::Implicit(range), true) = (self, is_slice) {
            let label = |at| if at < count { range.get(positions.get(at)) } else { 0 };
            return Ok(AxisLabels::Implicit(LabelRange::counted(
                label(0),
                label(1) - label(0),
                count,
            )));
        }
        limits::allocation(count, size_of::<Label>() as u64)?;
        Ok(AxisLabels::Listed(positions.iter().map(|at| self.get(at)).collect()))
    }

    /// The first label that stands twice.
    pub(crate) fn repeated(&self) -> Option<&Label> {
        let AxisLabels::Listed(labels) = self else { return None };
        let mut all = labels.as_slice().iter().enumerate();
        all.find(|&(at, label)| labels.position(label) != Some(at)).map(|(_, label)| label)
    }
}

impl<L: Into<Label>> FromIterator<L> for AxisLabels {
    fn from_iter<I: IntoIterator<Item = L>>(labels: I) -> AxisLabels {
        AxisLabels::Listed(labels.into_iter().map(Into::into).collect())
    }
}
