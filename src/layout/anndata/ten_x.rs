//! Cell Ranger's matrices. They are genes by cells and stored by columns, so cells by rows.

use std::rc::Rc;

use super::{Cells, Frame, Matrix};
use crate::Result;
use crate::layout::Layout;
use crate::layout::encoding::matrix::{self, Order, stored_shape};
use crate::layout::nodes::{has_all, readable};
use crate::tree::Node;

/// The names that Scanpy gives to what Cell Ranger stores.
const RENAMED: [(&str, &str); 3] =
    [("id", "gene_ids"), ("genes", "gene_ids"), ("feature_type", "feature_types")];

pub fn recognise(root: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    if !has_all(node, &["barcodes", "indptr", "indices", "data", "shape"]) {
        return Ok(None);
    }
    let [genes, cells] = stored_shape(&node.child("shape")?.array()?)?;
    let column = |name: &str, node: &Node| Ok((name.to_owned(), node.clone(), node.array()?));

    let mut features = match node.find("features")? {
        Some(features) => readable(&features)?,
        None => ["gene_names", "genes"]
            .iter()
            .filter_map(|name| node.find(name).transpose())
            .collect::<Result<_>>()?,
    };
    features.retain(|feature| {
        feature.path.name() != "_all_tag_keys"
            && feature.as_array().is_some_and(|array| array.form().shape == [genes])
    });
    let named = |name: &&str| features.iter().position(|feature| feature.path.name() == *name);
    let Some(index) = ["name", "gene_names", "id", "genes"].iter().find_map(named) else {
        return Ok(None);
    };
    let mut var = vec![column("_index", &features.remove(index))];
    var.extend(features.iter().map(|feature| {
        let name = feature.path.name();
        column(RENAMED.iter().find(|row| row.0 == name).map_or(name, |row| row.1), feature)
    }));

    let var = Frame { columns: var.into_iter().collect::<Result<_>>()? };
    let obs = Frame { columns: vec![column("_index", &node.child("barcodes")?)?] };
    let x = Matrix {
        name: "X".into(),
        node: None,
        array: matrix::open(node, Order::Rows, [cells, genes]),
        var: Some(var.clone()),
    };
    Ok(Some(Rc::new(Cells {
        name: "10x",
        root: root.clone(),
        node: node.clone(),
        obs,
        var,
        matrices: vec![x],
    })))
}
