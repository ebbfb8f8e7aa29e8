//! Some cells as an h5ad file, in the current encodings whichever were read.

use super::{Cells, Frame, Matrix};
use crate::array::Rows;
use crate::layout::encoding::{column_order, decode, decoded, encode, encoded_as, frame};
use crate::layout::nodes::readable;
use crate::layout::rewrite::{Rewrite, left_out, unreadable};
use crate::source::task::step;
use crate::table::{Origin, Table};
use crate::tree::{Array, Node};
use crate::{Finding, Result};

const REBUILT: [&str; 12] = [
    "X", "obs", "var", "obsm", "obsp", "varm", "varp", "layers", "raw", "raw.X", "raw.var",
    "raw.varm",
];

type Children = Vec<(String, Node)>;

pub async fn export(
    cells: &Cells,
    table: &Table,
    warnings: &mut Vec<Finding>,
) -> Result<Option<Node>> {
    let Some(genes) = chosen_genes(cells, table) else { return Ok(None) };
    let (rows, kept_genes) = (table.rows(), genes.clone().unwrap_or_else(|| all(&cells.var)));
    let is_kept = |name: &str| table.find(name).is_some() || (name == "X" && genes.is_some());
    let obs = cut_frame(&cells.obs, rows, &|name| is_kept(&format!("obs/{name}"))).await?;
    let var = cut_frame(&cells.var, &kept_genes, &|_| true).await?;
    let mut top = vec![("obs".to_owned(), obs), ("var".to_owned(), var)];

    let (mut layers, mut obsm) = (Children::new(), Children::new());
    for matrix in &cells.matrices {
        let (group, name) = matrix.name.split_once('/').unwrap_or(("", &matrix.name));
        let genes = genes.as_ref().filter(|_| matches!(group, "" | "layers"));
        let stored = match checked(cells, matrix, genes.is_some()) {
            Ok(stored) if is_kept(&matrix.name) => stored.take(rows),
            Ok(_) => continue,
            Err(reason) => {
                warnings.extend(matrix.node.iter().map(|node| left_out(&node.path, reason)));
                continue;
            }
        };
        let array = genes.map_or_else(|| Ok(stored.clone()), |genes| stored.take_axis(1, genes))?;
        let node = (name.to_owned(), encode(&array, matrix.node.as_ref()).await?);
        match (group, &matrix.var) {
            ("layers", _) => layers.push(node),
            ("obsm", _) => obsm.push(node),
            ("raw", Some(var)) => {
                let var = cut_frame(var, &all(var), &|_| true).await?;
                let varm = cut_mapping(cells, &["raw/varm", "raw.varm"], &[], warnings).await?;
                let raw = Node::group(vec![node, ("var".into(), var), ("varm".into(), varm)]);
                top.push(("raw".into(), encoded_as("raw", "0.1.0", raw, Vec::new())));
            }
            _ => top.push(node),
        }
    }
    top.extend([("layers".into(), mapping(layers)), ("obsm".into(), mapping(obsm))]);

    let genes = &kept_genes;
    for (name, axes) in [("obsp", &[rows, rows][..]), ("varm", &[genes]), ("varp", &[genes, genes])]
    {
        top.push((name.into(), cut_mapping(cells, &[name], axes, warnings).await?));
    }
    if cells.name == "anndata" {
        top.extend(unsliced(cells, warnings).await?);
        warnings.extend(step(|| unread(cells)).await?);
    }
    let attributes = step(|| cells.root.attributes()).await?;
    Ok(Some(encoded_as("anndata", "0.1.0", Node::group(top), attributes)))
}

fn all(frame: &Frame) -> Rows {
    Rows::all(frame.index().len())
}

/// A matrix that can be cut, or else the reason to leave it out.
fn checked<'a>(
    cells: &Cells,
    matrix: &'a Matrix,
    cuts_genes: bool,
) -> std::result::Result<&'a Array, &'static str> {
    let has = |array: &Array, axis: usize, frame: &Frame| {
        array.form().shape.get(axis) == Some(&frame.index().len())
    };
    let array = matrix.array.as_ref().ok().filter(|array| has(array, 0, &cells.obs));
    match array {
        None => Err("it cannot be read as one row for each cell"),
        Some(array) if cuts_genes && !has(array, 1, &cells.var) => {
            Err("it does not have one column for each gene")
        }
        Some(_) if matrix.name == "raw/X" && matrix.var.is_none() => Err("its var cannot be read"),
        Some(array) => Ok(array),
    }
}

/// Warnings for the members of the rebuilt groups that could not be read, and so are in no table.
fn unread(cells: &Cells) -> Result<Vec<Finding>> {
    let mut warnings = Vec::new();
    for path in ["obs", "var", "raw/var", "obsm", "obsp", "varm", "varp", "layers", "raw/varm"] {
        let Some(group) = cells.node.get(&path.into()).ok().filter(Node::is_group) else {
            continue;
        };
        let is_frame = matches!(group.path.name(), "obs" | "var");
        for name in if is_frame { column_order(&group) } else { group.names()? } {
            let member = group.get(&name.as_str().into());
            let read = if is_frame {
                member.and_then(|member| decoded(&cells.root, &member)).err()
            } else {
                member.err()
            };
            warnings.extend(read.map(|error| unreadable(&group.path.join(&name), &error)));
        }
    }
    Ok(warnings)
}

/// The genes that an `extract` chose: `Some(None)` for all, and `None` if h5ad cannot hold the columns.
fn chosen_genes(cells: &Cells, table: &Table) -> Option<Option<Rows>> {
    let mut genes = Vec::new();
    for column in table.columns() {
        match &column.origin {
            Origin::Stored => {}
            Origin::Within { column, axis: 1, position }
                if column == "X" && table.find("X").is_none() =>
            {
                genes.push(*position)
            }
            _ => return None,
        }
    }
    genes
        .iter()
        .all(|&gene| gene < cells.var.index().len())
        .then(|| (!genes.is_empty()).then(|| genes.into()))
}

async fn cut_frame(stored: &Frame, rows: &Rows, is_kept: &dyn Fn(&str) -> bool) -> Result<Node> {
    let (index, len) = (&stored.columns[0].0, stored.index().len());
    let mut columns = Vec::new();
    for (name, node, array) in
        stored.columns.iter().filter(|(name, ..)| name == index || is_kept(name))
    {
        if array.len() != len {
            return Err(array
                .blame(error!(Corrupt, "This column does not have the {len} rows of its frame.")));
        }
        columns.push((name.clone(), encode(&array.take(rows), Some(node)).await?));
    }
    Ok(frame(columns, Some(index.clone()), Vec::new()))
}

/// The first of `paths` that exists, with the leading axes of each of its arrays cut.
async fn cut_mapping(
    cells: &Cells,
    paths: &[&str],
    axes: &[&Rows],
    warnings: &mut Vec<Finding>,
) -> Result<Node> {
    let open = || {
        let stored = paths.iter().find_map(|path| cells.node.get(&(*path).into()).ok());
        let children = stored.map_or(Ok(Vec::new()), |stored| readable(&stored))?;
        Ok(children
            .into_iter()
            .map(|child| (decode(&cells.root, &child).ok().flatten(), child))
            .collect::<Vec<_>>())
    };
    let mut children = Vec::new();
    for (array, child) in step(open).await? {
        let fits = |array: &Array| {
            axes.iter().enumerate().all(|(axis, rows)| {
                array.form().axis_len(axis).is_some_and(|len| rows.runs().end() <= len)
            })
        };
        let Some(mut array) = array.filter(fits) else {
            warnings.push(left_out(
                &child.path,
                "its encoding or its shape is not one that can be cut",
            ));
            continue;
        };
        for (axis, rows) in axes.iter().enumerate() {
            array = array.take_axis(axis, rows)?;
        }
        children.push((child.path.name().to_owned(), encode(&array, Some(&child)).await?));
    }
    Ok(mapping(children))
}

fn mapping(children: Children) -> Node {
    encoded_as("dict", "0.1.0", Node::group(children), Vec::new())
}

/// `uns`, and whatever else the file has.
async fn unsliced(cells: &Cells, warnings: &mut Vec<Finding>) -> Result<Children> {
    let mut rewrite = Rewrite::new(&cells.root, &cells.node);
    let children = step(|| readable(&cells.node)).await?;
    children
        .iter()
        .filter(|child| REBUILT.contains(&child.path.name()))
        .for_each(|child| rewrite.remove(child));
    let copy = rewrite.finish(warnings).await?;
    step(|| copy.get(&cells.node.path)?.children()).await
}
