//! SciPy's `save_npz`: one sparse matrix, as CSR, CSC or COO.

use std::rc::Rc;

use super::encoding::matrix::{self, Order, stored_shape};
use super::nodes::has_all;
use super::rewrite::{Rewrite, like, pointers_like};
use super::{Layout, checks, has_stored_columns};
use crate::source::task::{Pending, step};
use crate::table::Table;
use crate::tree::{Array, Node};
use crate::{Finding, Result};

pub fn recognise(root: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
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
    let order = Order::named(&name).ok_or_else(|| {
        error!(Unsupported, "SciPy's {name} format is not supported. Save the matrix's tocsr().")
    })?;
    let matrix = matrix::open(node, order, stored_shape(&node.child("shape")?.array()?)?)?;
    Ok(Some(Rc::new(Scipy { root: root.clone(), node: node.clone(), order, matrix })))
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
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(async move {
            if !has_stored_columns(table) || table.columns().is_empty() {
                return Ok(None);
            }
            let matrix = self.matrix.take(table.rows());
            let (offsets, indices, data) = matrix::parts(&matrix, self.order).await?;
            let [major, minor] =
                if self.order == Order::Any { ["row", "col"] } else { ["indptr", "indices"] };
            let part = async |name| step(|| self.node.child(name)).await;
            let (major, minor) = (part(major).await?, part(minor).await?);
            let (values, shape) = (part("data").await?, part("shape").await?);
            let rows = match self.order {
                Order::Any => like(&major.array()?, &offsets.owners().collect::<Vec<_>>())?,
                _ => pointers_like(&major, &offsets)?,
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
