//! SciPy's `save_npz`: one sparse matrix, in any of its five formats.

mod structured;

use std::rc::Rc;

use super::encoding::matrix::{self, EntryOrder, stored_shape};
use super::nodes::has_all;
use super::rewrite::{Rewrite, like, pointers_like};
use super::{Destination, Layout, LayoutSpec, checks, columns};
use crate::array::{Dense, Offsets, Runs};
use crate::source::task::{Pending, step};
use crate::table::Table;
use crate::tree::{Array, Form, Node};
use crate::{Finding, Result};

pub const SPARSE: LayoutSpec =
    LayoutSpec { recognise: Some(recognise), ..LayoutSpec::new("sparse", "Sparse matrix") };

fn recognise(root: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    if !has_all(node, &["format", "shape", "data"]) {
        return Ok(None);
    }
    let format = node
        .child("format")?
        .as_array()
        .filter(|array| array.form().shape.is_empty())
        .map(Array::read_all);
    let Some(name) =
        format.transpose()?.and_then(|values| values.into_dense().ok()?.to_text().ok()?.pop())
    else {
        return Ok(None);
    };
    let (order, shape) =
        (EntryOrder::named(&name), || stored_shape(&node.child("shape")?.array()?));
    let matrix = match (order, name.as_str()) {
        (Some(order), _) => matrix::open(node, order, shape()?)?,
        (_, "bsr") => structured::blocks(node, shape()?)?,
        (_, "dia") => structured::diagonals(node, shape()?)?,
        _ => {
            bail!(Unsupported, "SciPy's {name} format is not supported. Save the matrix's tocsr().")
        }
    };
    Ok(Some(Rc::new(Scipy { root: root.clone(), node: node.clone(), order, matrix })))
}

struct Scipy {
    root: Node,
    node: Node,
    /// Absent for blocks and diagonals.
    order: Option<EntryOrder>,
    matrix: Array,
}

impl Scipy {
    /// Diagonals have no pointers, and any offsets are valid.
    async fn check_blocks(&self, findings: &mut Vec<Finding>) -> Result<()> {
        let part = |name| self.node.child(name)?.array();
        let data = step(|| part("data")).await?;
        let [_, _, width] = data.form().shape[..] else { return Ok(()) };
        let (indptr, indices) = step(|| Ok((part("indptr")?, part("indices")?))).await?;
        let count = self.matrix.form().width() / width;
        checks::range(&indices, 0.0, count, "columns of blocks", findings).await?;
        checks::pointers(&indptr, &[indices, data], findings).await.map(drop)
    }

    /// Some rows of a matrix no longer fall into its blocks, or onto a few diagonals.
    async fn export_as_csr(&self, matrix: &Array, warnings: &mut Vec<Finding>) -> Result<Node> {
        let message = "SciPy selects no rows of BSR and DIA matrices either, so this one is CSR.";
        warnings.push(Finding::new("layout", &self.node.path, message.into()));
        let (offsets, indices, data) = matrix::parts(matrix, EntryOrder::Rows).await?;
        let part = async |name| step(|| self.node.child(name)).await;
        let (format, shape) = (part("format").await?, part("shape").await?);
        let mut rewrite = Rewrite::new(&self.root, &self.node);
        rewrite.set(&format, Dense::from_text(&["csr"]).reshape(Vec::new())?);
        rewrite.set(&shape, like(&shape.array()?, &matrix.form().shape)?);
        rewrite.set(&part("data").await?, data);
        rewrite.remove_at(&self.node.path.join("offsets"));
        let indptr = like(&indices, offsets.pointers())?;
        for (name, part) in [("indptr", indptr.into()), ("indices", indices.into())] {
            rewrite.remove_at(&self.node.path.join(name));
            rewrite.add(self.node.path.join(name), part);
        }
        rewrite.finish(warnings).await
    }
}

impl Layout for Scipy {
    fn spec(&self) -> &'static LayoutSpec {
        &SPARSE
    }

    fn count(&self) -> u64 {
        self.matrix.len()
    }

    fn table(&self) -> Pending<'_, Table> {
        Box::pin(async {
            Ok(Table::new(self.count(), vec![("X".to_owned(), self.matrix.clone())]))
        })
    }

    fn check<'a>(&'a self, findings: &'a mut Vec<Finding>) -> Pending<'a, ()> {
        Box::pin(async move {
            match self.order {
                None => return self.check_blocks(findings).await,
                Some(EntryOrder::Any) => {}
                Some(_) => return checks::encoded(&self.node, &self.matrix, findings).await,
            }
            let data = step(|| self.node.child("data")?.array()).await?;
            for (name, &count) in ["row", "col"].iter().zip(&self.matrix.form().shape) {
                let positions = step(|| self.node.child(name)?.array()).await?;
                checks::length(&positions, data.len(), "entries", findings);
                checks::range(&positions, 0.0, count, "positions", findings).await?;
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
            let matrix = match table.columns() {
                [x] if x.name == "X"
                    && x.array.form().kind() == "sparse"
                    && columns::are_whole(table) =>
                {
                    table.chosen(x)
                }
                _ => return Ok(None),
            };
            let Some(order) = self.order else {
                return self.export_as_csr(&matrix, warnings).await.map(Some);
            };
            let (offsets, indices, data) = matrix::parts(&matrix, order).await?;
            let [major, minor] =
                if order == EntryOrder::Any { ["row", "col"] } else { ["indptr", "indices"] };
            let part = async |name| step(|| self.node.child(name)).await;
            let (major, minor) = (part(major).await?, part(minor).await?);
            let (values, shape) = (part("data").await?, part("shape").await?);
            let rows = match order {
                EntryOrder::Any => owners_like(&major.array()?, offsets)?,
                _ => pointers_like(&major, &offsets)?.into(),
            };
            let mut rewrite = Rewrite::new(&self.root, &self.node);
            rewrite.set(&major, rows);
            rewrite.set(&minor, indices);
            rewrite.set(&values, data);
            rewrite.set(&shape, like(&shape.array()?, &matrix.form().shape)?);
            rewrite.finish(warnings).await.map(Some)
        })
    }
}

/// The row of each entry, in the dtype that `stored` has if that is wide enough.
fn owners_like(stored: &Array, offsets: Offsets) -> Result<Array> {
    let last_row = offsets.items().checked_sub(1).map_or(0, |last| offsets.owner(last));
    let dtype = like(stored, &[last_row as u64])?.dtype();
    let form = Form::dense(dtype, vec![offsets.items()]);
    Ok(Array::new(form, move |entries: &Runs| {
        let mut rows = Vec::with_capacity(entries.count() as usize);
        for run in entries.ranges() {
            let mut row = offsets.owner(run.start);
            for entry in run.clone() {
                while offsets.pointers()[row + 1] <= entry {
                    row += 1;
                }
                rows.push(row as u64);
            }
        }
        Ok(Dense::from_numbers(&rows).cast(dtype)?.into())
    }))
}
