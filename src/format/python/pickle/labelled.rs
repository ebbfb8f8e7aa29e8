//! PINA's LabelTensor, whose state gives a `name` and labels (`dof`) for each axis.

use super::Pickle;
use super::heap::Value;
use crate::Result;
use crate::array::{Axis, Label, LabelRange, Labels};
use crate::tree::{Array, Node};

/// The attribute `class` of a LabelTensor's node.
pub const LABEL_TENSOR: &str = "pina.label_tensor.LabelTensor";

impl Pickle {
    pub(super) fn label_tensor(&self, array: Array, state: Value) -> Result<Node> {
        let mut attributes = vec![("class".to_owned(), LABEL_TENSOR.into())];
        // PINA itself loses track of labels, which should not keep the values from being seen.
        let Some(axes) = self.axes(state, &array.form().shape) else {
            attributes
                .push(("warning".to_owned(), "The stored labels do not fit the shape.".into()));
            return Ok(Node::from(array).with_attributes(attributes));
        };
        Ok(Node::from(array.with_axes(axes)?).with_attributes(attributes))
    }

    /// The axes, unless the state does not fit the shape.
    fn axes(&self, state: Value, shape: &[u64]) -> Option<Vec<Axis>> {
        let heap = &self.heap;
        let mut axes = vec![Axis::default(); shape.len()];
        let Some(described) = heap.get(state, "_labels") else { return Some(axes) };
        let Some(entries) = heap.entries(described) else {
            // Older versions labelled only the last axis, with a list.
            axes.last_mut()?.labels = self.labels(described, *shape.last()?)?;
            return Some(axes);
        };
        self.spend(entries.len()).ok()?;
        for &[axis, description] in entries {
            let (axis, dof) = (usize::try_from(axis.count()?).ok()?, heap.get(description, "dof")?);
            let name = heap.get(description, "name").and_then(|name| self.name(name));
            let labels = self.labels(dof, *shape.get(axis)?)?;
            axes[axis] = Axis { name: name.map(str::to_owned), labels };
        }
        Some(axes)
    }

    /// The `len` labels of an axis, of which the default range needs none.
    fn labels(&self, dof: Value, len: u64) -> Option<Option<Labels>> {
        if let Some((
            "builtins.xrange" | "builtins.range",
            &[Value::Int(start), Value::Int(stop), Value::Int(step)],
            _,
        )) = self.heap.call(dof)
        {
            let range = LabelRange::new(start, stop, step).ok()?;
            if range == LabelRange::all(len) {
                return Some(None);
            }
            self.spend(usize::try_from(len).ok()?).ok()?;
            return Some(Labels::from(range)).filter(|labels| labels.count() == len).map(Some);
        }
        let labels = self.heap.items(dof).filter(|labels| labels.len() as u64 == len)?;
        self.spend(labels.len()).ok()?;
        let label = |&label: &Value| match label {
            Value::Int(int) => Some(Label::Int(int)),
            text => self.name(text).map(Label::from),
        };
        labels.iter().map(label).collect::<Option<_>>().map(Some)
    }
}
