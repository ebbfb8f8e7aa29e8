//! Cell Ranger's matrices. They are genes by cells and stored by columns, so cells by rows.
//!
//! A Matrix Market file may list its entries in any order, and then has SciPy's `row` and `col`.

use super::{Cells, Frame, Matrix};
use crate::layout::encoding::has_missing;
use crate::layout::encoding::matrix::{self, EntryOrder, stored_shape};
use crate::layout::nodes::{has_all, members, set_aside};
use crate::layout::rewrite::{Rewrite, like, pointers_like};
use crate::source::task::step;
use crate::table::{Derivation, Table};
use crate::tree::Node;
use crate::{Finding, Result};

/// Lists the features' other columns, and is none of them.
pub const TAG_KEYS: &str = "_all_tag_keys";

/// The attribute that the reader of Matrix Market files leaves on a matrix.
const BANNER: &str = "matrix_market";

/// The names that Scanpy gives to what Cell Ranger stores.
const RENAMED: [(&str, &str); 4] = [
    ("id", "gene_ids"),
    ("genes", "gene_ids"),
    ("gene_id", "gene_ids"),
    ("feature_type", "feature_types"),
];

pub fn open(root: &Node, node: &Node) -> Result<Option<Cells>> {
    let order = match has_all(node, &["barcodes", "data", "shape"]) {
        true if has_all(node, &["indptr", "indices"]) => EntryOrder::Rows,
        true if has_all(node, &["row", "col", "features"]) => EntryOrder::Any,
        _ => return Ok(None),
    };
    let [genes, cells] = stored_shape(&node.child("shape")?.array()?)?;
    let column = |name: &str, node: &Node| Ok((name.to_owned(), node.clone(), node.array()?));

    let mut faults = Vec::new();
    let mut features = members(node, "features", &mut faults)?;
    for name in ["gene_names", "genes"] {
        features.extend(set_aside(node.find(name), &mut faults)?.flatten());
    }
    features.retain(|feature| {
        feature.path.name() != TAG_KEYS
            && feature.as_array().is_some_and(|array| array.form().shape == [genes])
    });
    let named = |name: &&str| features.iter().position(|feature| feature.path.name() == *name);
    let has_probes = named(&"gene_id").is_some();
    let Some(index) = ["name", "gene_names", "id", "genes"].iter().find_map(named) else {
        return faults.into_iter().next().map_or(Ok(None), Err);
    };
    let mut var = vec![column("_index", &features.remove(index))];
    var.extend(features.iter().map(|feature| match feature.path.name() {
        "id" if has_probes => column("probe_ids", feature),
        name => column(RENAMED.iter().find(|row| row.0 == name).map_or(name, |row| row.1), feature),
    }));
    let mut obs = vec![column("_index", &node.child("barcodes")?)];
    let filtered = set_aside(node.find("filtered_barcodes"), &mut faults)?.flatten();
    obs.extend(filtered.map(|filtered| column("filtered_barcodes", &filtered)));

    let frame = |columns: Vec<Result<_>>| -> Result<_> {
        Ok(Frame { columns: columns.into_iter().collect::<Result<_>>()?, faults: Vec::new() })
    };
    let (obs, var) = (frame(obs)?, frame(var)?);
    let x = matrix::open(node, order, [cells, genes]).map_err(|error| error.at(&node.path));
    // A matrix's group is checked for its pointers, which entries in any order lack.
    let holder = if order == EntryOrder::Rows { node.clone() } else { node.child("data")? };
    let matrix = |array| Matrix { name: "X".into(), node: holder, array, var: Some(var.clone()) };
    let matrices = set_aside(x, &mut faults)?.map(matrix).into_iter().collect();
    let (root, node) = (root.clone(), node.clone());
    Ok(Some(Cells { is_10x: true, root, node, obs, var, matrices, modalities: Vec::new(), faults }))
}

/// Whether Cell Ranger's own file can hold a table. It has no place for a column that it lacks.
pub async fn can_hold(cells: &Cells, table: &Table) -> Result<bool> {
    // The three files are written from the tree of an h5ad file.
    let is_text = step(|| cells.node.attribute(BANNER)).await?.is_some();
    for column in table.columns() {
        let has_missing = column.is_changed() && has_missing(&table.chosen(column)).await?;
        if column.unedited().origin != Derivation::Stored || has_missing {
            return Ok(false);
        }
    }
    Ok(!is_text && step(|| Ok(has_all(&cells.node, &["indptr"]))).await?)
}

/// Some cells with all their genes, as Cell Ranger would have stored them.
pub async fn export(
    cells: &Cells,
    table: &Table,
    warnings: &mut Vec<Finding>,
) -> Result<Option<Node>> {
    let Some(x) = table.find("X").map(|x| table.chosen(x)) else { return Ok(None) };
    let (offsets, indices, data) = matrix::parts(&x, EntryOrder::Rows).await?;
    let part = async |name| step(|| cells.node.child(name)).await;
    let (indptr, shape) = (part("indptr").await?, part("shape").await?);

    let mut rewrite = Rewrite::new(&cells.root, &cells.node);
    rewrite.set(&indptr, pointers_like(&indptr, &offsets)?);
    rewrite.set(&part("indices").await?, indices);
    rewrite.set(&part("data").await?, data);
    rewrite.set(&shape, like(&shape.array()?, &[x.form().width(), x.len()])?);
    for (name, node, array) in cells.obs.columns.iter().filter(|(.., array)| cells.fits(array)) {
        let own = table.find(&format!("obs/{name}")).map(|column| table.chosen(column));
        rewrite.set(node, own.unwrap_or_else(|| array.take(&table.source_rows())));
    }
    rewrite.finish(warnings).await.map(Some)
}
