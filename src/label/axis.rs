//! A tensor's axis, which unlike a file's always has labels.

use crate::Result;
use crate::array::{Axis, Label, LabelRange, Labels, unknown_name};

/// An axis's name, and one label for each of its positions.
#[derive(Clone, Debug, PartialEq)]
pub struct TensorAxis {
    pub name: Option<String>,
    pub labels: Labels,
}

impl TensorAxis {
    /// An unnamed axis, labelled `0..len`.
    pub(crate) fn plain(len: u64) -> TensorAxis {
        TensorAxis::stored(None, len)
    }

    /// What a file says of an axis of `len`, filled in.
    pub(crate) fn stored(axis: Option<&Axis>, len: u64) -> TensorAxis {
        let Axis { name, labels } = axis.cloned().unwrap_or_default();
        TensorAxis { name, labels: labels.unwrap_or_else(|| LabelRange::all(len).into()) }
    }

    /// The first position that has this label.
    pub(super) fn position(&self, label: &Label) -> Result<u64> {
        let unknown = || match self.labels.range().map(LabelRange::bounds) {
            Some([start, stop, step]) => error!(
                NotFound,
                "There is no label \"{label}\". The labels are the numbers {start}:{stop}:{step}."
            ),
            None => {
                let mut known = self.labels.iter().map(|own| own.to_string());
                unknown_name("label", &label.to_string(), &mut known)
            }
        };
        self.labels.position(label).map(|at| at as u64).ok_or_else(unknown)
    }
}

impl From<TensorAxis> for Axis {
    fn from(TensorAxis { name, labels }: TensorAxis) -> Axis {
        Axis { name, labels: Some(labels) }
    }
}
