//! PINA's LabelTensor, whose state gives a `name` and labels (`dof`) for each axis.

use super::Pickle;
use super::heap::Value;
use crate::Result;
use crate::array::{Axis, Label, Labels, Object};
use crate::tree::{Array, Node};

/// The attribute `class` of a LabelTensor's node.
pub const LABEL_TENSOR: &str = "pina.label_tensor.LabelTensor";
/// The attribute that lists the axes whose labels are a Python range, other than the default one.
pub const RANGE_AXES: &str = "range_axes";

impl Pickle {
    pub(super) fn label_tensor(&self, array: Array, state: Value) -> Result<Node> {
        let mut attributes = vec![("class".to_owned(), LABEL_TENSOR.into())];
        // PINA itself loses track of labels, which should not keep the values from being seen.
        let Some((axes, ranges)) = self.axes(state, &array.form().shape) else {
            attributes
                .push(("warning".to_owned(), "The stored labels do not fit the shape.".into()));
            return Ok(Node::from(array).with_attributes(attributes));
        };
        attributes
            .extend((!ranges.is_empty()).then(|| (RANGE_AXES.to_owned(), Object::List(ranges))));
        Ok(Node::from(array.with_axes(axes)?).with_attributes(attributes))
    }

    /// The axes and which of them are ranges, unless the state does not fit the shape.
    fn axes(&self, state: Value, shape: &[u64]) -> Option<(Vec<Axis>, Vec<Object>)> {
        let heap = &self.heap;
        let (mut axes, mut ranges) = (vec![Axis::default(); shape.len()], Vec::new());
        let Some(described) = heap.get(state, "_labels") else { return Some((axes, ranges)) };
        let Some(entries) = heap.entries(described) else {
            // Older versions labelled only the last axis, with a list.
            axes.last_mut()?.labels = self.labels(described, *shape.last()?)?;
            return Some((axes, ranges));
        };
        self.spend(entries.len()).ok()?;
        for &[axis, description] in entries {
            let (axis, dof) = (usize::try_from(axis.count()?).ok()?, heap.get(description, "dof")?);
            let name = heap.get(description, "name").and_then(|name| self.name(name));
            let labels = self.labels(dof, *shape.get(axis)?)?;
            if labels.is_some() && heap.call(dof).is_some() {
                ranges.push(Object::Int(axis as i128));
            }
            axes[axis] = Axis { name: name.map(str::to_owned), labels };
        }
        Some((axes, ranges))
    }

    /// The `len` labels of an axis, of which the default range needs none.
    fn labels(&self, dof: Value, len: u64) -> Option<Option<Labels>> {
        if let Some((
            "builtins.xrange" | "builtins.range",
            &[Value::Int(start), Value::Int(stop), Value::Int(step)],
            _,
        )) = self.heap.call(dof)
        {
            let (span, stride) = (i128::from(stop) - i128::from(start), i128::from(step));
            let count = (span + stride - stride.signum()).checked_div(stride)?.max(0);
            if count != i128::from(len) || (start, step) == (0, 1) {
                return (count == i128::from(len)).then_some(None);
            }
            self.spend(usize::try_from(len).ok()?).ok()?;
            let label = |position: i64| Label::Int(start.wrapping_add(position.wrapping_mul(step)));
            return Some(Some((0..len as i64).map(label).collect()));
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
