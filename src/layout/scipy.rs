//! SciPy's `save_npz`: one sparse matrix, as CSR, CSC or COO.

use std::rc::Rc;

use super::records::has_stored_columns;
use super::rewrite::{Rewrite, like, pointers_like};
use super::{Layout, checks};
use crate::array::{DType, Dense, Offsets, Values};
use crate::format::Format;
use crate::source::task::{Pending, step};
use crate::table::Table;
use crate::tree::{Array, Node, Spans};
use crate::{Finding, Result};

/// How a matrix's entries are ordered.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Rows,
    Columns,
    Any,
}

impl Order {
    /// From a name that starts with `csr`, `csc` or `coo`.
    pub fn named(name: &str) -> Option<Order> {
        [("csr", Order::Rows), ("csc", Order::Columns), ("coo", Order::Any)]
            .iter()
            .find(|row| name.starts_with(row.0))
            .map(|row| row.1)
    }
}

pub fn recognise(root: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    if !node.is_group()
        || !["format", "shape", "data"].iter().all(|name| matches!(node.find(name), Ok(Some(_))))
    {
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
    let order = Order::named(&name).ok_or_else(|| {
        error!(Unsupported, "SciPy's {name} format is not supported. Save the matrix's tocsr().")
    })?;
    let matrix = matrix(node, order, stored_shape(&node.child("shape")?.array()?)?)?;
    Ok(Some(Rc::new(Scipy { root: root.clone(), node: node.clone(), order, matrix })))
}

pub fn stored_shape(array: &Array) -> Result<[u64; 2]> {
    let shape = (array.form().shape == [2]).then(|| array.read_u64s(&(0..2).into())).transpose()?;
    shape
        .and_then(|shape| shape.try_into().ok())
        .ok_or_else(|| array.blame(error!(Unsupported, "A sparse matrix must have two axes.")))
}

/// The matrix whose parts a group holds under SciPy's names.
pub fn matrix(node: &Node, order: Order, [rows, columns]: [u64; 2]) -> Result<Array> {
    let part = |name| node.child(name)?.array();
    let compressed = |count: u64, width| {
        let spans = Spans::pointers(part("indptr")?)?;
        ensure!(
            spans.len() == count,
            Corrupt,
            "The matrix has pointers for {} rows or columns, but its shape says {count}.",
            spans.len()
        );
        Array::by_rows(&spans, part("indices")?, part("data")?, width)
    };
    let matrix = match order {
        Order::Rows => compressed(rows, columns),
        Order::Columns => Array::by_columns(compressed(columns, rows)?),
        Order::Any if node.find("row")?.is_some() => {
            Array::by_entries([rows, columns], part("row")?, part("col")?, part("data")?)
        }
        Order::Any => {
            bail!(Unsupported, "Sparse arrays that do not have two axes are not supported.")
        }
    };
    Ok(matrix.map_err(|error| error.at(&node.path))?.at(&node.path))
}

/// A matrix's offsets, indices and data, by columns or else by rows.
pub async fn parts(matrix: &Array, order: Order) -> Result<(Offsets, Array, Array)> {
    let matrix = match order {
        Order::Columns => Values::from(matrix.load_sparse().await?.transpose()?).into(),
        _ => matrix.clone(),
    };
    let (offsets, entries) = matrix.entries()?.flatten().await?;
    // Indices that were turned in memory are uint32, and SciPy's are signed.
    let dtype = if matrix.form().width() <= i32::MAX as u64 { DType::Int32 } else { DType::Int64 };
    let indices =
        if matrix.groups().is_some() { entries.field(0) } else { entries.field(0).cast(dtype) };
    Ok((offsets, indices, entries.field(1)))
}

struct Scipy {
    root: Node,
    node: Node,
    order: Order,
    matrix: Array,
}

impl Layout for Scipy {
    fn name(&self) -> &'static str {
        "sparse"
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
            if self.order != Order::Any {
                return checks::encoded(&self.node, &self.matrix, findings).await;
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
        _: Format,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(async move {
            if !has_stored_columns(table) || table.columns().is_empty() {
                return Ok(None);
            }
            let matrix = self.matrix.take(table.rows());
            let (offsets, indices, data) = parts(&matrix, self.order).await?;
            let names = if self.order == Order::Any {
                ["row", "col", "data", "shape"]
            } else {
                ["indptr", "indices", "data", "shape"]
            };
            let stored =
                step(|| names.iter().map(|name| self.node.child(name)).collect::<Result<Vec<_>>>())
                    .await?;
            let first: Dense = match self.order {
                Order::Any => like(&stored[0].array()?, &offsets.owners().collect::<Vec<_>>())?,
                _ => pointers_like(&stored[0], &offsets)?,
            };
            let mut rewrite = Rewrite::new(&self.root, &self.node);
            rewrite.set(&stored[0], first);
            rewrite.set(&stored[1], indices);
            rewrite.set(&stored[2], data);
            rewrite.set(&stored[3], like(&stored[3].array()?, &matrix.form().shape)?);
            rewrite.finish(warnings).await.map(Some)
        })
    }
}
