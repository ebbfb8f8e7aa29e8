//! AnnData and 10x: a matrix of cells by genes, with columns that describe its rows.

mod annotations;
mod choice;
mod export;
mod ten_x;

use std::rc::Rc;

use super::encoding::{Frame, decoded, frame_faults, is_none};
use super::nodes::{find_below, has_all, members, set_aside, sifted};
use super::{Destination, Found, Layout, LayoutSpec, checks};
use crate::array::{Axis, Labels};
use crate::format::Format;
use crate::source::task::Pending;
use crate::table::Table;
use crate::tree::{Array, Node, Path};
use crate::{Error, Finding, Result};
pub use annotations::recognise as as_annotations;
use choice::Choice;

pub const ANNDATA: LayoutSpec = LayoutSpec {
    row: "observation",
    recognise: Some(recognise),
    formats: &[Format::Hdf5, Format::Zarr],
    suffix: Some((Format::Hdf5, "h5ad")),
    ..LayoutSpec::new("anndata", "AnnData")
};

/// It is exported as AnnData, unless the source's own spelling is asked for.
pub const TEN_X: LayoutSpec = LayoutSpec {
    row: "barcode",
    recognise: Some(recognise_10x),
    formats: &[Format::Hdf5, Format::Mtx, Format::Zarr],
    suffix: ANNDATA.suffix,
    ..LayoutSpec::new("10x", "10x matrix")
};

fn recognise(root: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    Ok(open_anndata(root, node)?.map(Cells::into_layout))
}

fn recognise_10x(root: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    Ok(ten_x::open(root, node)?.map(Cells::into_layout))
}

/// The cells of any group with `obs` and `var`. Those of MuData have no matrix of their own.
pub fn recognise_annotations(root: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    Ok(open_cells(root, node)?.map(Cells::into_layout))
}

fn open_anndata(root: &Node, node: &Node) -> Result<Option<Cells>> {
    // MuData has the same two frames, for the AnnData objects in `mod`.
    if has_all(node, &["mod"]) { Ok(None) } else { open_cells(root, node) }
}

fn open_cells(root: &Node, node: &Node) -> Result<Option<Cells>> {
    if !has_all(node, &["obs", "var"]) {
        return Ok(None);
    }
    let frame = |name| open_frame(root, &node.child(name)?);
    let (obs, var) = match (frame("obs").transpose(), frame("var").transpose()) {
        (Some(obs), Some(var)) => (obs?, var?),
        _ => return Ok(None),
    };
    let mut faults = [&obs.faults[..], &var.faults].concat();
    let mut stored = Vec::new();
    let x = set_aside(node.find("X"), &mut faults)?.flatten();
    stored.extend(x.filter(holds_values).map(|x| ("X".to_owned(), x, Some(var.clone()))));
    for (group, var) in [("layers", Some(&var)), ("obsm", None)] {
        for child in members(node, group, &mut faults)? {
            stored.push((format!("{group}/{}", child.path.name()), child, var.cloned()));
        }
    }
    if let Some((x, var)) = set_aside(open_raw(root, node), &mut faults)?.flatten() {
        faults.extend(var.iter().flat_map(|var| var.faults.clone()));
        stored.push(("raw/X".into(), x, var));
    }
    let mut matrices = Vec::new();
    for (name, node, var) in stored {
        let array = decoded(root, &node).map_err(|error| error.at(&node.path));
        if let Some(array) = set_aside(array, &mut faults)? {
            faults.extend(frame_faults(root, &node)?);
            matrices.push(Matrix { name, node, array, var });
        }
    }
    let modalities =
        sifted(["mod", "obsmap"].into_iter().map(|name| node.find(name)), &mut faults)?;
    let modalities = modalities.into_iter().flatten().collect();
    let (root, node) = (root.clone(), node.clone());
    Ok(Some(Cells { is_10x: false, root, node, obs, var, matrices, modalities, faults }))
}

/// AnnData writes `None` as a dataset without values, or in Zarr as a flag.
fn holds_values(node: &Node) -> bool {
    node.is_group() || node.as_array().is_some() && !is_none(node)
}

/// `obs` or `var`, which have an index at the least.
fn open_frame(root: &Node, node: &Node) -> Result<Option<Frame>> {
    Ok(Frame::open(root, node)?.filter(|frame| !frame.columns.is_empty()))
}

/// The raw matrix and its genes. Before 0.7 they were `raw.X` and `raw.var`.
fn open_raw(root: &Node, node: &Node) -> Result<Option<(Node, Option<Frame>)>> {
    let prefix = if has_all(node, &["raw.X"]) { "raw." } else { "raw/" };
    let part = |name| find_below(node, &format!("{prefix}{name}"));
    let Some(x) = part("X")?.filter(holds_values) else { return Ok(None) };
    Ok(Some((x, part("var")?.map_or(Ok(None), |var| open_frame(root, &var))?)))
}

/// Anything but `obs` that has a row for each cell.
#[derive(Clone)]
struct Matrix {
    name: String,
    node: Node,
    array: Array,
    /// What labels its columns.
    var: Option<Frame>,
}

#[derive(Clone)]
struct Cells {
    is_10x: bool,
    root: Node,
    node: Node,
    obs: Frame,
    var: Frame,
    matrices: Vec<Matrix>,
    /// What MuData keeps for the same cells, and an export does not cut.
    modalities: Vec<Node>,
    faults: Vec<Error>,
}

impl Cells {
    fn into_layout(self) -> Rc<dyn Layout> {
        Rc::new(self)
    }

    /// All that should have a row for each cell.
    fn cell_arrays(&self) -> impl Iterator<Item = &Array> {
        let obs = self.obs.columns.iter().map(|(.., array)| array);
        obs.chain(self.matrices.iter().map(|matrix| &matrix.array))
    }

    fn fits(&self, array: &Array) -> bool {
        array.form().shape.first() == Some(&self.count())
    }
}

impl Layout for Cells {
    fn spec(&self) -> &'static LayoutSpec {
        if self.is_10x { &TEN_X } else { &ANNDATA }
    }

    fn count(&self) -> u64 {
        self.obs.index().len()
    }

    fn index_columns(&self) -> Vec<String> {
        vec![format!("obs/{}", self.obs.columns[0].0)]
    }

    fn table(&self) -> Pending<'_, Table> {
        Box::pin(async {
            let mut columns = Vec::new();
            let mut known: Option<(&Array, Labels)> = None;
            for matrix in &self.matrices {
                let mut array = matrix.array.clone();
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
            columns.retain(|(_, array)| self.fits(array));
            Ok(Table::new(self.count(), columns))
        })
    }

    fn faults(&self) -> Pending<'_, Vec<Error>> {
        let misfits = self.cell_arrays().filter(|array| !self.fits(array)).map(|array| {
            array.blame(error!(
                Corrupt,
                "It does not have a row for each of the {} cells.",
                self.count()
            ))
        });
        Box::pin(async { Ok(self.faults.iter().cloned().chain(misfits).collect()) })
    }

    fn neighbours(&self) -> &[Node] {
        &self.modalities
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
                let array = &matrix.array;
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
                checks::encoded(&matrix.node, array, findings).await?;
            }
            Ok(())
        })
    }

    fn export<'a>(
        &'a self,
        table: &'a Table,
        to: Destination,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(async move {
            if self.is_10x && to.as_source && ten_x::can_hold(self, table).await? {
                return ten_x::export(self, table, warnings).await;
            }
            let Some(choice) = Choice::of(self, table, &self.table().await?) else {
                return Ok(None);
            };
            export::export(self, &choice, warnings).await.map(Some)
        })
    }

    fn beside_table(&self, table: &Table) -> Result<Vec<Path>> {
        // Whoever leaves out the matrix does not expect what describes it.
        if table.find("X").is_none() {
            return Ok(Vec::new());
        }
        let mut nodes: Vec<Node> = self.var.columns[1..].iter().map(|own| own.1.clone()).collect();
        for group in ["varm", "varp", "obsp", "uns"] {
            nodes.append(&mut members(&self.node, group, &mut Vec::new())?);
        }
        Ok(nodes.into_iter().map(|node| node.path).collect())
    }

    fn label_table(&self, column: &str) -> Option<Found> {
        annotations::genes_of(self, column)
    }
}
