//! Arrays side by side.

use super::{Dense, Runs};
use crate::{Result, limits};

impl Dense {
    /// NumPy's `concatenate`, in the arrays' common dtype.
    pub(crate) fn concatenate(parts: &[&Dense], axis: usize) -> Result<Dense> {
        let Some(first) = parts.first().filter(|first| axis < first.shape().len()) else {
            bail!(Argument, "There are no arrays with an axis {axis} to join.");
        };
        let mut shape = first.shape().to_vec();
        let (mut dtype, mut len) = (first.dtype(), 0);
        for part in parts {
            shape[axis] = part.shape().get(axis).copied().unwrap_or(0);
            ensure!(
                part.shape() == shape,
                Argument,
                "Arrays of shapes {:?} and {:?} cannot be joined on axis {axis}.",
                first.shape(),
                part.shape()
            );
            dtype = dtype.common(part.dtype())?;
            len += shape[axis];
        }
        shape[axis] = len;
        let count = parts.iter().map(|part| part.count() as u64).sum();
        limits::allocation(count, dtype.size().max(1) as u64)?;

        // End to end first, and then dealt out: each block of the result has a piece of each part.
        let mut flat = Dense::zeros(dtype, vec![0])?;
        for &part in parts {
            flat.append(&part.clone().reshape(vec![part.count()])?)?;
        }
        let blocks = if count == 0 { 0 } else { shape[..axis].iter().product::<usize>() as u64 };
        limits::allocation(blocks, 16 * parts.len() as u64)?;
        let mut pieces = Runs::default();
        for block in 0..blocks {
            let mut base = 0;
            for part in parts {
                let size = part.count() as u64 / blocks;
                pieces.push(base + block * size..base + (block + 1) * size);
                base += part.count() as u64;
            }
        }
        if pieces.is_all(count) { flat } else { flat.take(&pieces)? }.reshape(shape)
    }
}
