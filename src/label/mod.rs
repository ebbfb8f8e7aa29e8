//! Tensors with named axes and labelled positions, as in PINA's `LabelTensor`.

mod axis;
mod display;
mod join;

pub use axis::TensorAxis;

use std::collections::BinaryHeap;

use crate::array::{DType, Dense, Index, Label, Labels, Runs, unknown_name};
use crate::{Result, limits};

/// An array of numbers whose labels travel with it. Negative axis numbers count from the last.
///
/// ```
/// use deckle::array::Dense;
/// use deckle::label::LabelTensor;
///
/// let array = Dense::from_numbers(&[1, 2, 3, 4, 5, 6]).reshape(vec![2, 3])?;
/// let points = LabelTensor::new(array)?.with_labels(-1, ["x", "y", "u"].into_iter().collect())?;
/// let chosen = points.extract(&["u", "x"].into_iter().collect())?;
/// assert_eq!(chosen.array().to_i64s()?, [3, 1, 6, 4]);
/// # Ok::<(), deckle::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct LabelTensor {
    array: Dense,
    axes: Vec<TensorAxis>,
}

impl LabelTensor {
    /// A tensor whose axes are unnamed, and labelled from 0.
    pub fn new(array: Dense) -> Result<LabelTensor> {
        let axes = array.shape().iter().map(|&len| TensorAxis::plain(len as u64)).collect();
        LabelTensor::from_parts(array, axes)
    }

    /// With every axis described. Labels may repeat, as they do after selecting or joining.
    pub(crate) fn from_parts(array: Dense, axes: Vec<TensorAxis>) -> Result<LabelTensor> {
        ensure!(
            !array.dtype().is_string() && array.valid().is_none(),
            Argument,
            "A tensor holds numbers, with none missing."
        );
        ensure!(axes.len() == array.shape().len(), Argument, "Each axis needs a description.");
        for (position, (axis, &len)) in axes.iter().zip(array.shape()).enumerate() {
            let count = axis.labels.count();
            ensure!(
                count == len as u64,
                Argument,
                "There are {count} labels for axis {position}, whose length is {len}."
            );
        }
        Ok(LabelTensor { array, axes })
    }

    /// Labels an axis. Fails unless each position gets a label of its own.
    pub fn with_labels(mut self, axis: i64, labels: Labels) -> Result<LabelTensor> {
        if let Some(label) = labels.repeated() {
            bail!(Argument, "The label \"{label}\" is given twice. Labels must be unique.");
        }
        let axis = self.axis(axis)?;
        self.axes[axis].labels = labels;
        LabelTensor::from_parts(self.array, self.axes)
    }

    /// Names an axis.
    pub fn with_name(mut self, axis: i64, name: &str) -> Result<LabelTensor> {
        let axis = self.axis(axis)?;
        self.axes[axis].name = Some(name.to_owned());
        Ok(self)
    }

    /// The numbers.
    pub fn array(&self) -> &Dense {
        &self.array
    }

    /// Each axis's name and labels.
    pub fn axes(&self) -> &[TensorAxis] {
        &self.axes
    }

    /// The positions of the last axis that have these labels, in this order.
    pub fn extract(&self, labels: &Labels) -> Result<LabelTensor> {
        self.extract_at(self.axis(-1)?, labels)
    }

    /// As [`extract`](LabelTensor::extract), on the axis with this name or, if unnamed, number.
    pub fn extract_on(&self, axis: &Label, labels: &Labels) -> Result<LabelTensor> {
        let position = match axis {
            Label::Int(number) => {
                let position = self.axis(*number)?;
                if let Some(name) = &self.axes[position].name {
                    bail!(NotFound, "Axis {number} is named \"{name}\". Address it by that name.");
                }
                position
            }
            Label::Text(name) => {
                let found = self.axes.iter().position(|axis| axis.name.as_ref() == Some(name));
                let mut names = self.axes.iter().filter_map(|axis| axis.name.clone());
                found.ok_or_else(|| unknown_name("axis", name, &mut names))?
            }
        };
        self.extract_at(position, labels)
    }

    /// Python's `tensor[row]`: one position of axis 0, without that axis.
    pub fn row(&self, row: i64) -> Result<LabelTensor> {
        let LabelTensor { array, mut axes } = self.select(&[Index::At(row)], &[])?;
        axes.remove(0);
        let shape = array.shape()[1..].to_vec();
        Ok(LabelTensor { array: array.reshape(shape)?, axes })
    }

    /// Python's `tensor[*first, ..., *last]`. The axes are independent, and all are kept.
    pub fn select(&self, first: &[Index], last: &[Index]) -> Result<LabelTensor> {
        let (given, rank) = (first.len() + last.len(), self.axes.len());
        ensure!(given <= rank, Index, "There are {given} indices for a tensor of {rank} axes.");
        let mut chosen: Option<LabelTensor> = None;
        for (axis, index) in (0..).zip(first).chain((rank - last.len()..).zip(last)) {
            if *index != Index::ALL {
                let own = &self.axes[axis].labels;
                let positions = index.resolve(own.count())?;
                let labels = own.select(&positions, matches!(index, Index::Slice(_)))?;
                chosen =
                    Some(chosen.as_ref().unwrap_or(self).take(axis, &positions.runs(), labels)?);
            }
        }
        Ok(chosen.unwrap_or_else(|| self.clone()))
    }

    /// Orders an axis stably by its labels: text by code point, and integers by value.
    pub fn sort_labels(&self, axis: i64) -> Result<LabelTensor> {
        let axis = self.axis(axis)?;
        let labels = &self.axes[axis].labels;
        if labels.count() == 1 {
            return Ok(self.clone());
        }
        limits::allocation(labels.count(), size_of::<(Label, u64)>() as u64)?;
        // A heap is a fraction of the code of another `sort`, and the positions keep it stable.
        let heap: BinaryHeap<(Label, u64)> = labels.iter().zip(0..).collect();
        let sorted = heap.into_sorted_vec();
        ensure!(
            !matches!(sorted[..], [(Label::Int(_), _), .., (Label::Text(_), _)]),
            Argument,
            "Labels that mix text and integers have no order."
        );
        let order: Runs = sorted.iter().map(|&(_, position)| position).collect();
        self.take(axis, &order, labels.take(&order))
    }

    /// Axis `k` of the result is axis `order[k]` of this tensor.
    pub fn permute(&self, order: &[i64]) -> Result<LabelTensor> {
        let order: Vec<usize> = order.iter().map(|&axis| self.axis(axis)).collect::<Result<_>>()?;
        let axes = order.iter().map(|&axis| self.axes[axis].clone()).collect();
        Ok(LabelTensor { array: self.array.permute(&order)?, axes })
    }

    /// The same labels on numbers of another dtype.
    pub fn cast(&self, dtype: DType) -> Result<LabelTensor> {
        LabelTensor::from_parts(self.array.cast(dtype)?, self.axes.clone())
    }

    pub(crate) fn axis(&self, number: i64) -> Result<usize> {
        let rank = self.axes.len();
        match Index::At(number).resolve(rank as u64) {
            Ok(position) => Ok(position.get(0) as usize),
            Err(_) => bail!(Index, "A tensor of {rank} axes has no axis {number}."),
        }
    }

    fn extract_at(&self, axis: usize, labels: &Labels) -> Result<LabelTensor> {
        let own = &self.axes[axis];
        let positions = labels.iter().map(|label| own.position(&label)).collect::<Result<_>>()?;
        self.take(axis, &positions, labels.clone())
    }

    fn take(&self, axis: usize, positions: &Runs, labels: Labels) -> Result<LabelTensor> {
        let mut axes = self.axes.clone();
        axes[axis].labels = labels;
        Ok(LabelTensor { array: self.array.take_axis(axis, positions)?, axes })
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
