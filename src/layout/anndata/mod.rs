//! AnnData and 10x: a matrix of cells by genes, with columns that describe its rows.

mod export;
mod ten_x;

use std::rc::Rc;

use super::encoding::{decoded, frame_columns};
use super::nodes::readable;
use super::{Layout, checks};
use crate::array::{Axis, Labels};
use crate::format::Format;
use crate::source::task::Pending;
use crate::table::Table;
use crate::tree::{Array, Node};
use crate::{Finding, Result};
pub use ten_x::recognise as recognise_10x;

pub fn recognise(root: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    if !node.is_group() {
        return Ok(None);
    }
    let (Ok(Some(obs)), Ok(Some(var))) = (node.find("obs"), node.find("var")) else {
        return Ok(None);
    };
    let (Some(obs), Some(var)) = (Frame::open(root, &obs)?, Frame::open(root, &var)?) else {
        return Ok(None);
    };
    let mut matrices = Vec::new();
    let mut add = |name: String, node: Node, var: Option<&Frame>| {
        // One that cannot be read fails alone, where the tree shows it, and `check` reports it.
        let array = decoded(root, &node);
        matrices.push(Matrix { name, node: Some(node), array, var: var.cloned() });
    };
    if let Some(x) = node.find("X")?.filter(|x| x.is_group() || x.as_array().is_some()) {
        add("X".into(), x, Some(&var));
    }
    for (group, var) in [("layers", Some(&var)), ("obsm", None)] {
        for child in node.find(group)?.map_or(Ok(Vec::new()), |group| readable(&group))? {
            add(format!("{group}/{}", child.path.name()), child, var);
        }
    }
    let raw = |name: &str| {
        node.get(&format!("raw/{name}").as_str().into())
            .or_else(|_| node.child(&format!("raw.{name}")))
            .ok()
    };
    if let (Some(x), Some(var)) = (raw("X"), raw("var")) {
        add("raw/X".into(), x, Frame::open(root, &var)?.as_ref());
    }
    Ok(Some(Rc::new(Cells {
        name: "anndata",
        root: root.clone(),
        node: node.clone(),
        obs,
        var,
        matrices,
    })))
}

/// `obs` or `var`. The first column is the index.
#[derive(Clone)]
struct Frame {
    columns: Vec<(String, Node, Array)>,
}

impl Frame {
    fn open(root: &Node, node: &Node) -> Result<Option<Frame>> {
        Ok(frame_columns(root, node)?
            .filter(|columns| !columns.is_empty())
            .map(|columns| Frame { columns }))
    }

    fn index(&self) -> &Array {
        &self.columns[0].2
    }
}

/// Anything but `obs` that has a row for each cell.
struct Matrix {
    name: String,
    node: Option<Node>,
    array: Result<Array>,
    /// What labels its columns.
    var: Option<Frame>,
}

struct Cells {
    name: &'static str,
    root: Node,
    node: Node,
    obs: Frame,
    var: Frame,
    matrices: Vec<Matrix>,
}

impl Layout for Cells {
    fn name(&self) -> &'static str {
        self.name
    }

    fn count(&self) -> u64 {
        self.obs.index().len()
    }

    fn table(&self) -> Pending<'_, Table> {
        Box::pin(async {
            let mut columns = Vec::new();
            let mut known: Option<(&Array, Labels)> = None;
            for matrix in &self.matrices {
                let Ok(mut array) = matrix.array.clone() else { continue };
                if let Some(names) = matrix
                    .var
                    .as_ref()
                    .map(Frame::index)
                    .filter(|names| array.form().shape.get(1..) == Some(&[names.len()]))
                {
                    let labels = match known.take().filter(|(of, _)| of.is(names)) {
                        Some((_, labels)) => labels,
                        None => Labels::from_dense(&names.load_dense().await?)
                            .map_err(|error| names.corrupt(error))?,
                    };
                    known = Some((names, labels.clone()));
                    array = array.with_axes(vec![
                        Axis::default(),
                        Axis { name: None, labels: Some(labels) },
                    ])?;
                }
                columns.push((matrix.name.clone(), array));
            }
            let obs = self
                .obs
                .columns
                .iter()
                .map(|(name, _, array)| (format!("obs/{name}"), array.clone()));
            let after_x = usize::from(columns.first().is_some_and(|(name, _)| name == "X"));
            columns.splice(after_x..after_x, obs);
            columns.retain(|(_, array)| array.form().shape.first() == Some(&self.count()));
            Ok(Table::new(self.count(), columns))
        })
    }

    fn check<'a>(&'a self, findings: &'a mut Vec<Finding>) -> Pending<'a, ()> {
        Box::pin(async move {
            for frame in [&self.obs, &self.var] {
                checks::distinct(frame.index(), findings).await?;
                for (_, node, array) in &frame.columns {
                    checks::length(array, frame.index().len(), "names", findings);
                    checks::encoded(node, array, findings).await?;
                }
            }
            for matrix in &self.matrices {
                let array = match &matrix.array {
                    Ok(array) => array,
                    Err(error) => {
                        findings.push(error.to_finding());
                        continue;
                    }
                };
                checks::length(array, self.count(), "cells", findings);
                if let Some(var) = matrix
                    .var
                    .as_ref()
                    .filter(|var| array.form().shape.get(1..) != Some(&[var.index().len()]))
                {
                    let message = format!(
                        "This has {} columns, but there are {} names for them.",
                        array.form().width(),
                        var.index().len()
                    );
                    findings.push(Finding::new(checks::LENGTH, &array.path(), message));
                }
                checks::encoded(matrix.node.as_ref().unwrap_or(&self.node), array, findings)
                    .await?;
            }
            Ok(())
        })
    }

    fn suffix(&self, format: Format) -> Option<&'static str> {
        (format == Format::Hdf5).then_some("h5ad")
    }

    fn export<'a>(
        &'a self,
        table: &'a Table,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(export::export(self, table, warnings))
    }
}
