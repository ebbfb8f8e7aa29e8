//! Some cells as an h5ad file, in the current encodings whichever were read.

use super::choice::Choice;
use super::ten_x::TAG_KEYS;
use super::{Cells, Matrix};
use crate::array::Rows;
use crate::layout::columns::{are_alike, described_like};
use crate::layout::encoding::{Frame, decoded, encode, encoded_as, frame, frame_faults, stored_as};
use crate::layout::nodes::{find_below, members, set_aside, sifted};
use crate::layout::rewrite::{Rewrite, left_out, unreadable};
use crate::layout::{Layout, labels};
use crate::source::task::step;
use crate::tree::{Array, Node};
use crate::{Finding, Result};

/// What is written anew, under each name that it has had.
const REBUILT: [&str; 13] = [
    "X", "obs", "var", "obsm", "obsp", "varm", "varp", "layers", "raw", "raw.X", "raw.var",
    "raw.varm", "raw.cat",
];

/// Before 0.7 there was no `obsp`, and anndata moves these there when it reads a file.
const OLD_GRAPHS: [&str; 2] = ["uns/neighbors/connectivities", "uns/neighbors/distances"];

type Children = Vec<(String, Node)>;

pub async fn export(cells: &Cells, choice: &Choice, warnings: &mut Vec<Finding>) -> Result<Node> {
    let (rows, kept_genes) = (&kept(&choice.cells, &cells.obs), kept(&choice.genes, &cells.var));
    let mut cutter = Cutter { cells, choice, warnings };
    let obs = cutter.frame("obs", &cells.obs, rows).await?;
    let var = cutter.frame("var", &cells.var, &kept_genes).await?;
    let mut top = vec![("obs".to_owned(), obs), ("var".to_owned(), var)];

    let (mut layers, mut obsm) = (Children::new(), Children::new());
    let is_wanted =
        |matrix: &&Matrix| !choice.left_out.contains(&matrix.name) && cells.fits(&matrix.array);
    for matrix in cells.matrices.iter().filter(is_wanted) {
        let (group, name) = matrix.name.split_once('/').unwrap_or(("", &matrix.name));
        let genes = if group == "raw" { &choice.raw_genes } else { &choice.genes };
        let Some(node) = cutter.matrix(matrix, rows, genes.as_ref()).await? else { continue };
        match group {
            "layers" => layers.push((name.to_owned(), node)),
            "obsm" => obsm.push((name.to_owned(), node)),
            "raw" => top.extend(cutter.raw(matrix, node).await?.map(|raw| ("raw".into(), raw))),
            _ => top.push((name.to_owned(), node)),
        }
    }
    if let Some(x) = choice.changed("X").filter(|_| top.iter().all(|(name, _)| name != "X")) {
        top.push(("X".into(), changed("X", x, x.clone().into()).await?));
    }
    cutter.add_new("layers", &mut layers).await?;
    cutter.add_new("obsm", &mut obsm).await?;
    top.extend([("layers".into(), mapping(layers)), ("obsm".into(), mapping(obsm))]);

    let old_graphs = step(|| old_graphs(cells)).await?;
    let mut graphs = cutter.members(&["obsp"]).await?;
    graphs.retain(|graph| old_graphs.iter().all(|old| old.path.name() != graph.path.name()));
    graphs.extend(old_graphs.iter().cloned());
    let (by_cell, by_gene) = ((rows, &cells.obs), (&kept_genes, &cells.var));
    top.push(("obsp".into(), mapping(cutter.each(&graphs, &[by_cell, by_cell]).await?)));
    for (name, axes) in [("varm", &[by_gene][..]), ("varp", &[by_gene, by_gene])] {
        let stored = cutter.members(&[name]).await?;
        let mut members = cutter.each(&stored, axes).await?;
        members.retain(|(own, _)| choice.changed(&format!("{name}/{own}")).is_none());
        cutter.add_new(name, &mut members).await?;
        top.push((name.into(), mapping(members)));
    }

    let holder = if !cells.is_10x {
        top.extend(unsliced(cells, &old_graphs, warnings).await?);
        if !rows.is_all(cells.count()) {
            warnings.extend(step(|| uncut_graphs(cells)).await?);
        }
        &cells.node
    } else {
        warnings.extend(step(|| unused_by_10x(cells)).await?);
        &cells.root
    };
    let attributes = step(|| holder.attributes()).await?;
    Ok(encoded_as("anndata", "0.1.0", holder.replaced(Node::group(top)), attributes))
}

/// `model` tells how to encode the values. Labels of columns are kept only where they are no genes.
async fn changed(path: &str, values: &Array, model: Node) -> Result<Node> {
    let node = encode(values, Some(&model)).await?;
    Ok(if path.starts_with("obsm/") { labels::attributed(node, values.form()) } else { node })
}

fn kept(chosen: &Option<Rows>, frame: &Frame) -> Rows {
    chosen.clone().unwrap_or_else(|| Rows::all(frame.index().len()))
}

fn mapping(children: Children) -> Node {
    encoded_as("dict", "0.1.0", Node::group(children), Vec::new())
}

/// The positions that are kept of an axis, and the frame that describes all of them.
type KeptAxis<'a> = (&'a Rows, &'a Frame);

/// Cuts and encodes the parts of a file, and warns of those that it has to leave out.
struct Cutter<'a> {
    cells: &'a Cells,
    choice: &'a Choice,
    warnings: &'a mut Vec<Finding>,
}

impl Cutter<'_> {
    async fn frame(&mut self, path: &str, stored: &Frame, rows: &Rows) -> Result<Node> {
        let (index, mut columns) = (&stored.columns[0].0, Vec::new());
        for (name, node, array) in &stored.columns {
            let full_name = format!("{path}/{name}");
            if name == index || !self.choice.left_out.contains(&full_name) {
                let column = self.held(&full_name, node, array, &[(rows, stored)]).await?;
                columns.extend(column.map(|column| (name.clone(), column)));
            }
        }
        self.add_new(path, &mut columns).await?;
        let group = step(|| find_below(&self.cells.node, path)).await?.filter(Node::is_group);
        let attributes = step(|| group.as_ref().map_or(Ok(Vec::new()), Node::attributes)).await?;
        Ok(stored_as(frame(columns, Some(index.clone()), attributes)?, group.as_ref()))
    }

    async fn matrix(
        &mut self,
        matrix: &Matrix,
        rows: &Rows,
        genes: Option<&Rows>,
    ) -> Result<Option<Node>> {
        let mut axes = vec![(rows, &self.cells.obs)];
        axes.extend(genes.zip(matrix.var.as_ref()));
        self.held(&matrix.name, &matrix.node, &matrix.array, &axes).await
    }

    /// A column or a matrix as the table has it.
    async fn held(
        &mut self,
        name: &str,
        node: &Node,
        stored: &Array,
        axes: &[KeptAxis<'_>],
    ) -> Result<Option<Node>> {
        let Some(values) = self.choice.changed(name) else {
            return self.cut(node, stored, axes).await;
        };
        // A matrix is stored alike however many of its genes are kept.
        let is_alike = values.form().content == stored.form().content
            || are_alike(values.form(), stored.form());
        changed(
            name,
            values,
            if is_alike { node.clone() } else { described_like(Some(node), values.clone().into()) },
        )
        .await
        .map(Some)
    }

    /// Appends the table's new members of a group.
    async fn add_new(&self, group: &str, members: &mut Children) -> Result<()> {
        for (path, values) in &self.choice.changed {
            let Some(name) = path.strip_prefix(group).and_then(|rest| rest.strip_prefix('/'))
            else {
                continue;
            };
            if members.iter().all(|(own, _)| own != name) {
                members
                    .push((name.to_owned(), changed(path, values, values.clone().into()).await?));
            }
        }
        Ok(())
    }

    /// The group around `x`, which is the raw matrix's rows. It has genes of its own.
    async fn raw(&mut self, matrix: &Matrix, x: Node) -> Result<Option<Node>> {
        let Some(var) = &matrix.var else {
            self.warnings.push(left_out(&matrix.node.path, "its var cannot be read"));
            return Ok(None);
        };
        let genes = kept(&self.choice.raw_genes, var);
        let varm = self.members(&["raw/varm", "raw.varm"]).await?;
        let parts = vec![
            ("X".into(), x),
            ("var".into(), self.frame("raw/var", var, &genes).await?),
            ("varm".into(), mapping(self.each(&varm, &[(&genes, var)]).await?)),
        ];
        Ok(Some(encoded_as("raw", "0.1.0", Node::group(parts), Vec::new())))
    }

    /// The members of the groups at `paths` that exist.
    async fn members(&mut self, paths: &[&str]) -> Result<Vec<Node>> {
        let open = || {
            let (mut nodes, mut faults) = (Vec::new(), Vec::new());
            for path in paths {
                nodes.extend(members(&self.cells.node, path, &mut faults)?);
            }
            Ok((nodes, faults))
        };
        let (nodes, faults) = step(open).await?;
        self.warnings.extend(faults.iter().map(unreadable));
        Ok(nodes)
    }

    /// Some arrays by their names, each with its leading axes cut.
    async fn each(&mut self, stored: &[Node], axes: &[KeptAxis<'_>]) -> Result<Children> {
        let (root, mut children) = (&self.cells.root, Children::new());
        for node in stored {
            let open = || {
                let mut faults = Vec::new();
                let array = decoded(root, node).map_err(|error| error.at(&node.path));
                let array = set_aside(array, &mut faults)?;
                Ok((
                    array.clone(),
                    if array.is_some() { frame_faults(root, node)? } else { faults },
                ))
            };
            let (array, faults) = step(open).await?;
            self.warnings.extend(faults.iter().map(unreadable));
            let Some(array) = array else { continue };
            let child = self.cut(node, &array, axes).await?;
            children.extend(child.map(|child| (node.path.name().to_owned(), child)));
        }
        Ok(children)
    }

    async fn cut(
        &mut self,
        node: &Node,
        array: &Array,
        axes: &[KeptAxis<'_>],
    ) -> Result<Option<Node>> {
        let mut array = array.clone();
        for (axis, (kept, frame)) in axes.iter().enumerate() {
            let len = frame.index().len();
            if array.form().shape.get(axis) != Some(&len) {
                let reason = format!("its axis {axis} does not have the length {len}");
                self.warnings.push(left_out(&node.path, &reason));
                return Ok(None);
            }
            if !kept.is_all(len) {
                array = array.take_axis(axis, kept)?;
            }
        }
        encode(&array, Some(node)).await.map(Some)
    }
}

/// Those of [`OLD_GRAPHS`] that are matrices. One that cannot be opened is left to `uns`.
fn old_graphs(cells: &Cells) -> Result<Vec<Node>> {
    let matrix = |path| {
        let Some(node) = find_below(&cells.node, path)? else { return Ok(None) };
        Ok((decoded(&cells.root, &node)?.form().shape.len() == 2).then_some(node))
    };
    Ok(sifted(OLD_GRAPHS.into_iter().map(matrix), &mut Vec::new())?.into_iter().flatten().collect())
}

/// Warnings for the matrices of cells by cells in `uns`, such as scVelo's, which anndata never cuts.
fn uncut_graphs(cells: &Cells) -> Result<Vec<Finding>> {
    // What cannot be read has its warning from the copy of `uns`.
    let (count, faults) = (cells.count(), &mut Vec::new());
    let members = members(&cells.node, "uns", faults)?;
    let arrays = sifted(members.iter().map(|member| decoded(&cells.root, member)), faults)?;
    let message = format!("This is in uns, so it keeps a row and a column for all {count} cells.");
    let graphs = arrays
        .iter()
        .filter(|array| array.form().kind() == "sparse" && array.form().shape == [count; 2]);
    Ok(graphs.map(|graph| Finding::new("uncut", &graph.path(), message.clone())).collect())
}

/// `uns`, and whatever else the file has, without what has moved to its current place.
async fn unsliced(cells: &Cells, moved: &[Node], warnings: &mut Vec<Finding>) -> Result<Children> {
    let mut rewrite = Rewrite::new(&cells.root, &cells.node);
    REBUILT.iter().for_each(|name| rewrite.remove_at(&cells.node.path.join(name)));
    moved.iter().for_each(|node| rewrite.remove(node));
    for (name, node, array) in cells.obs.columns.iter().chain(&cells.var.columns) {
        if array.form().kind() == "categorical" && step(|| is_field(cells, node)).await? {
            rewrite.remove_at(&cells.node.path.join("uns").join(&format!("{name}_categories")));
        }
    }
    let copy = rewrite.finish(warnings).await?;
    step(|| copy.get(&cells.node.path)?.children()).await
}

/// Whether a column is part of a frame from before 0.7, which kept its categories in `uns`.
fn is_field(cells: &Cells, column: &Node) -> Result<bool> {
    Ok(!cells.root.get(&column.path.parent())?.is_group())
}

/// Warnings for all in a Cell Ranger file that has no place in h5ad, such as another genome.
fn unused_by_10x(cells: &Cells) -> Result<Vec<Finding>> {
    let columns = cells.obs.columns.iter().chain(&cells.var.columns);
    let own = ["data", "indices", "indptr", "row", "col", "shape", "features"]
        .map(|name| cells.node.path.join(name));
    let used: Vec<_> =
        columns.map(|(_, node, _)| &node.path).chain(&own).chain([&cells.node.path]).collect();
    let mut groups = vec![cells.node.clone()];
    groups.extend(cells.node.find("features")?);
    if cells.node.path != cells.root.path {
        groups.push(cells.root.get(&cells.node.path.parent())?);
    }
    let mut warnings = Vec::new();
    for group in groups {
        let paths = group.names()?.into_iter().map(|name| group.path.join(&name));
        let unused = paths.filter(|path| path.name() != TAG_KEYS && !used.contains(&path));
        warnings.extend(unused.map(|path| left_out(&path, "it is not part of the table")));
    }
    Ok(warnings)
}
