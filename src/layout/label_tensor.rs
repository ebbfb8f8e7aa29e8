//! PINA's LabelTensor: one array column, whose further axes carry labels.

use std::rc::Rc;

use super::changes::{as_dataset, exactly_as};
use super::checks::LENGTH;
use super::columns::changed;
use super::rewrite::Rewrite;
use super::{Destination, Layout, LayoutSpec};
use crate::array::{Axis, Dense, Label, Labels, Rows, Values};
use crate::format::Format;
use crate::format::python::pickle::LABEL_TENSOR;
use crate::label::TensorAxis;
use crate::source::task::{Pending, step};
use crate::table::{Column, Derivation, Table};
use crate::tree::{Array, Content, Form, Node};
use crate::{Finding, Result};

const CLASS: &str = "class";
const VALUES: &str = "values";

pub const LABELLED: LayoutSpec = LayoutSpec {
    recognise: Some(recognise),
    formats: &[Format::Torch],
    ..LayoutSpec::new("label-tensor", "LabelTensor")
};

fn recognise(root: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    let Some(array) = node.as_array().filter(|array| !array.form().shape.is_empty()) else {
        return Ok(None);
    };
    let tensor =
        || Rc::new(Tensor { root: root.clone(), node: node.clone(), array: array.clone() });
    Ok(is_labelled(node).then(|| tensor() as Rc<dyn Layout>))
}

/// The node that is written as a LabelTensor.
pub fn node(array: Array) -> Node {
    Node::from(array).with_attributes(vec![(CLASS.to_owned(), LABEL_TENSOR.into())])
}

/// Why the labels that a LabelTensor stores could not be put on its axes.
pub fn label_fault(node: &Node) -> Result<Option<String>> {
    let warning = if is_labelled(node) { node.attribute("warning")? } else { None };
    Ok(warning.and_then(|warning| warning.as_text().map(str::to_owned)))
}

fn is_labelled(node: &Node) -> bool {
    node.attribute(CLASS).is_ok_and(|class| class == Some(LABEL_TENSOR.into()))
}

struct Tensor {
    root: Node,
    node: Node,
    array: Array,
}

impl Tensor {
    /// The chosen rows of the tensor with just the table's columns, unless they make no tensor.
    async fn extracted(&self, table: &Table) -> Result<Option<Array>> {
        let rows = table.source_rows();
        if let Some((axis, positions)) = stored_labels(table) {
            return select(&select(&self.array, axis, &positions)?, 0, &rows).map(Some);
        }
        let tensor = match table.columns() {
            [only] if only.name == VALUES => self.whole(table, only).await?,
            _ => self.side_by_side(table).await?,
        };
        let Some(tensor) = tensor else { return Ok(None) };
        let mut axes = tensor.form().axes.clone();
        axes.resize(tensor.form().shape.len(), Default::default());
        axes[0] = select(&self.array, 0, &rows)?.form().axes[0].clone();
        tensor.with_axes(axes).map(Some)
    }

    async fn whole(&self, table: &Table, column: &Column) -> Result<Option<Array>> {
        let values = match &column.origin {
            Derivation::Cut(cut) => select(&table.chosen(&cut.whole), cut.axis, &cut.positions)?,
            _ => table.chosen(column),
        };
        let form = values.form();
        let is_tensor = form.shape.len() == self.array.form().shape.len()
            && matches!(form.content, Content::Dense(dtype) if !dtype.is_string() && !dtype.is_time());
        match column.uncut().0.is_changed() {
            _ if !is_tensor => Ok(None),
            true => as_dataset(&values).await,
            false => Ok(Some(values)),
        }
    }

    /// As PINA appends to a matrix: each column of single values is one more label, in its dtype.
    async fn side_by_side(&self, table: &Table) -> Result<Option<Array>> {
        let form = self.array.form();
        let (Some(dtype), [_, _], true) =
            (form.dtype(), &form.shape[..], changed(table).next().is_some())
        else {
            return Ok(None);
        };
        let (mut parts, mut labels) = (Vec::new(), Vec::new());
        for column in table.columns() {
            let Some(values) = as_dataset(&table.chosen(column)).await? else { return Ok(None) };
            match (&values.form().shape[..], values.form().labels(1)) {
                ([_], _) => labels.push(Label::from(&*column.name)),
                ([_, _], Some(own)) => labels.extend(own.iter()),
                _ => return Ok(None),
            }
            let Some(values) = exactly_as(&values, dtype).await? else { return Ok(None) };
            parts.push((column.name.clone(), values));
        }
        let labels: Labels = labels.into_iter().collect();
        if labels.repeated().is_some() {
            return Ok(None);
        }
        let joined = Array::record(table.count(), parts).map(
            Form::dense(dtype, vec![table.count(), labels.count()]),
            |part| {
                let (rows, Values::Record(record)) = (part.rows(), part) else {
                    unreachable!("the parts are a record")
                };
                let matrix = |(_, own): (String, Values)| {
                    let own = own.into_dense()?;
                    let width = own.width();
                    own.reshape(vec![rows, width])
                };
                let parts =
                    record.into_fields().into_iter().map(matrix).collect::<Result<Vec<_>>>()?;
                Ok(Dense::concatenate(&parts.iter().collect::<Vec<_>>(), 1)?.into())
            },
        );
        let name = form.axes.get(1).and_then(|axis| axis.name.clone());
        joined.with_axes(vec![Axis::default(), Axis { name, labels: Some(labels) }]).map(Some)
    }
}

/// The axis of which each of a table's columns is one position, and those positions.
fn stored_labels(table: &Table) -> Option<(usize, Rows)> {
    let (mut common_axis, mut positions) = (None, Vec::new());
    for column in table.columns() {
        match column.origin {
            Derivation::Within { axis, position, .. }
                if *common_axis.get_or_insert(axis) == axis =>
            {
                positions.push(position)
            }
            _ => return None,
        }
    }
    Some((common_axis?, positions.into()))
}

/// Labels travel with the data, even those that the file leaves to be counted from 0.
fn select(array: &Array, axis: usize, positions: &Rows) -> Result<Array> {
    let form = array.form();
    let mut axes = form.axes.clone();
    axes.resize(form.shape.len(), Default::default());
    let stored = TensorAxis::stored(axes.get(axis), form.shape[axis]);
    axes[axis].labels = Some(stored.labels.select(positions, positions.is_slice())?);
    array.take_axis(axis, positions)?.with_axes(axes)
}

impl Layout for Tensor {
    fn spec(&self) -> &'static LayoutSpec {
        &LABELLED
    }

    fn count(&self) -> u64 {
        self.array.len()
    }

    fn table(&self) -> Pending<'_, Table> {
        Box::pin(async { Ok(Table::new(self.count(), vec![(VALUES.into(), self.array.clone())])) })
    }

    fn check<'a>(&'a self, findings: &'a mut Vec<Finding>) -> Pending<'a, ()> {
        Box::pin(async move {
            let path = &self.node.path;
            let fault = step(|| label_fault(&self.node)).await?;
            findings.extend(fault.map(|fault| Finding::new(LENGTH, path, fault)));
            for (position, axis) in self.array.form().axes.iter().enumerate() {
                if let Some(label) = axis.labels.as_ref().and_then(|labels| labels.repeated()) {
                    let message = format!("The label \"{label}\" repeats on axis {position}.");
                    findings.push(Finding::new("repeated-names", path, message));
                }
            }
            Ok(())
        })
    }

    fn export<'a>(
        &'a self,
        table: &'a Table,
        _: Destination,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(async move {
            let Some(tensor) = self.extracted(table).await? else { return Ok(None) };
            if let Some(fault) = step(|| label_fault(&self.node)).await? {
                warnings.push(Finding::new(
                    "dropped",
                    &self.node.path,
                    format!("{fault} They were left out."),
                ));
            }
            let mut rewrite = Rewrite::new(&self.root, &self.node);
            rewrite.set(&self.node, tensor);
            rewrite.finish(warnings).await.map(Some)
        })
    }
}
