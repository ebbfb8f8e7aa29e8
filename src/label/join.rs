//! One tensor out of several.

use super::{LabelTensor, TensorAxis};
use crate::array::{Dense, Label, Labels, Runs};
use crate::{Result, limits};

impl LabelTensor {
    /// Joins tensors along an axis. Their other axes must have equal names and labels.
    ///
    /// The joined axis is renumbered from 0 if it is implicit in every tensor.
    pub fn cat(tensors: &[LabelTensor], axis: i64) -> Result<LabelTensor> {
        let first = first_of(tensors)?;
        if tensors.len() == 1 {
            return Ok(first.clone());
        }
        let axis = first.axis(axis)?;
        let arrays: Vec<&Dense> = tensors.iter().map(|tensor| &tensor.array).collect();
        let array = Dense::concatenate(&arrays, axis)?;
        check_axes(tensors, Some(axis))?;

        let len = array.shape()[axis] as u64;
        let labels = tensors.iter().map(|tensor| &tensor.axes[axis].labels);
        let mut axes = first.axes.clone();
        axes[axis].labels = if labels.clone().all(|own| own.range().is_some()) {
            TensorAxis::plain(len).labels
        } else {
            limits::allocation(len, size_of::<Label>() as u64)?;
            labels.flat_map(Labels::iter).collect()
        };
        Ok(LabelTensor { array, axes })
    }

    /// Puts tensors with identical axes along a new, implicit axis 0.
    pub fn stack(tensors: &[LabelTensor]) -> Result<LabelTensor> {
        let first = first_of(tensors)?;
        check_shapes(tensors)?;
        check_axes(tensors, None)?;
        let flat = tensors.iter().map(|own| own.array.clone().reshape(vec![own.array.count()]));
        let flat: Vec<Dense> = flat.collect::<Result<_>>()?;
        let array = Dense::concatenate(&flat.iter().collect::<Vec<_>>(), 0)?;
        Ok(LabelTensor {
            array: array.reshape([&[tensors.len()], first.array.shape()].concat())?,
            axes: [&[TensorAxis::plain(tensors.len() as u64)], &first.axes[..]].concat(),
        })
    }

    /// Adds tensors that differ only in the last axis's labels, which are joined with `+`.
    pub fn summation(tensors: &[LabelTensor]) -> Result<LabelTensor> {
        let first = first_of(tensors)?;
        if tensors.len() == 1 {
            return Ok(first.clone());
        }
        let last = first.axis(-1)?;
        check_shapes(tensors)?;
        check_axes(tensors, Some(last))?;

        let mut terms = vec![Vec::new(); first.array.shape()[last]];
        let mut dtype = first.array.dtype();
        for tensor in tensors {
            dtype = dtype.common(tensor.array.dtype())?;
            for (terms, label) in terms.iter_mut().zip(tensor.axes[last].labels.iter()) {
                let Label::Text(text) = label else {
                    bail!(Argument, "To be summed, tensors need text labels on their last axis.");
                };
                terms.push(text);
            }
        }
        let mut sum = first.array.cast(dtype)?;
        for tensor in &tensors[1..] {
            let more = tensor.array.cast(dtype)?;
            let next =
                Dense::collect(dtype, &mut sum.numbers().zip(more.numbers()).map(|(a, b)| a + b));
            sum = next?;
        }
        let mut axes = first.axes.clone();
        axes[last].labels = terms.iter().map(|terms| Label::Text(terms.join("+"))).collect();
        Ok(LabelTensor { array: sum.reshape(first.array.shape().to_vec())?, axes })
    }

    /// Every row of this table beside every row of `other`, with this table's varying fastest.
    ///
    /// Only the columns' labels survive. This is PINA's `append` in mode `cross`.
    pub fn cross(&self, other: &LabelTensor) -> Result<LabelTensor> {
        let (&[own_rows, _], &[other_rows, _]) = (self.array.shape(), other.array.shape()) else {
            bail!(Argument, "Only tensors of two axes can be crossed.");
        };
        let (own_rows, other_rows) = (own_rows as u64, other_rows as u64);
        limits::allocation(own_rows * other_rows, 16)?;
        let repeated = |table: &LabelTensor, rows: Runs| {
            let columns = TensorAxis { name: None, labels: table.axes[1].labels.clone() };
            let axes = vec![TensorAxis::plain(rows.count()), columns];
            table.array.take(&rows).map(|array| LabelTensor { array, axes })
        };
        let left = repeated(self, (0..other_rows).map(|_| 0..own_rows).collect())?;
        let right =
            repeated(other, (0..own_rows * other_rows).map(|row| row / own_rows).collect())?;
        LabelTensor::cat(&[left, right], 1)
    }
}

fn first_of(tensors: &[LabelTensor]) -> Result<&LabelTensor> {
    tensors.first().ok_or_else(|| error!(Argument, "The list of tensors is empty."))
}

fn check_shapes(tensors: &[LabelTensor]) -> Result<()> {
    for (position, tensor) in tensors.iter().enumerate() {
        let (own, first) = (tensor.array.shape(), tensors[0].array.shape());
        ensure!(
            own == first,
            Argument,
            "Tensor {position} has the shape {own:?}, but tensor 0 has {first:?}."
        );
    }
    Ok(())
}

/// Fails unless the tensors agree in the names and labels of all axes but the `free` one.
fn check_axes(tensors: &[LabelTensor], free: Option<usize>) -> Result<()> {
    for (position, tensor) in tensors.iter().enumerate() {
        for (axis, (own, first)) in tensor.axes.iter().zip(&tensors[0].axes).enumerate() {
            ensure!(
                Some(axis) == free || own == first,
                Argument,
                "Tensor {position} differs from tensor 0 in the name or the labels of axis {axis}."
            );
        }
    }
    Ok(())
}
