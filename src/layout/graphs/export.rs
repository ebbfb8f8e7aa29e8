//! The chosen graphs as PyG collates them, under the names of PyG's own classes.

use super::attributes::Attribute;
use super::changes::put;
use super::{Graphs, NODE_COUNT, class_of};
use crate::array::{Object, Rows};
use crate::format::python::instances::{class, dict, instance, owner};
use crate::layout::columns::{are_alike, changed};
use crate::layout::encoding::has_missing;
use crate::layout::nodes::find_below;
use crate::layout::rewrite::{Rewrite, like, pointers_like};
use crate::source::task::step;
use crate::table::Table;
use crate::tree::{Array, Node, Spans};
use crate::{Finding, Result};

/// The only classes of graphs that are named in an export. Any other is written as the first.
const CLASSES: [&str; 3] = [
    "torch_geometric.data.data.Data",
    "torch_geometric.data.hetero_data.HeteroData",
    "torch_geometric.data.temporal.TemporalData",
];

const STORE_CLASS: &str = "torch_geometric.data.storage.GlobalStorage";

/// The classes that an instance of `Data` names beside its store, in the later versions of PyG.
const HELPER_CLASSES: [(&str, &str); 2] = [
    ("_edge_attr_cls", "torch_geometric.data.data.DataEdgeAttr"),
    ("_tensor_attr_cls", "torch_geometric.data.data.DataTensorAttr"),
];

pub async fn export(
    graphs: &Graphs,
    table: &Table,
    warnings: &mut Vec<Finding>,
) -> Result<Option<Node>> {
    let Graphs { root, node, holder, data, attributes, .. } = graphs;
    let mut rewrite = Rewrite::new(root, node);
    attributes.unreadable.iter().for_each(|path| rewrite.remove_at(path));
    let rows = table.source_rows();
    for attribute in &attributes.all {
        let is_counts = attribute.pointers.is_none();
        let pointers = attribute.pointers.as_ref().filter(|_| graphs.slices.is_group());
        if !is_counts && table.find(&attribute.name).is_none() {
            rewrite.remove(&attribute.node);
            pointers.inspect(|pointers| rewrite.remove(pointers));
        } else if let Some(pointers) = pointers {
            cut(attribute, pointers, &rows, &mut rewrite).await?;
        } else if graphs.slices.is_group() {
            recount(graphs, attribute, attribute.items.take(&rows), &mut rewrite).await?;
        }
    }
    for column in changed(table) {
        let (values, stored) =
            (table.chosen(column), attributes.all.iter().find(|own| own.name == column.name));
        match stored.filter(|own| own.pointers.is_none()) {
            Some(counts)
                if are_alike(counts.items.form(), values.form())
                    && !has_missing(&values).await? =>
            {
                recount(graphs, counts, values, &mut rewrite).await?
            }
            None if put(graphs, table, column, stored, &mut rewrite).await? => {}
            _ => return Ok(None),
        }
    }
    if let Some(stored) = &graphs.class {
        rewrite.replace(stored, class(known_class(stored, warnings)));
    }
    if class_of(holder).is_none() {
        return rewrite.finish(warnings).await.map(Some);
    }
    // The instance is made anew, so that no class's name comes from the file.
    let store = holder.path.join("_store");
    let is_stored = data.path != holder.path;
    let names = step(|| holder.names()).await?;
    for name in names.iter().filter(|name| is_stored && *name != "_store") {
        rewrite.remove_at(&holder.path.join(name));
    }
    rewrite.remove_at(&store.join("_parent"));
    let copy = rewrite.finish(warnings).await?;
    let entries = Node::group(copy.get(&data.path)?.children()?);
    let counts = find_below(&copy.get(&holder.path)?, "_store/_num_nodes")?;
    let class = known_class(holder, warnings);
    let anew = match is_stored {
        true => with_store(class, &names, entries, counts),
        false => instance(class, entries),
    };
    let mut rewrite = Rewrite::new(&copy, node);
    rewrite.replace(holder, anew);
    rewrite.finish(warnings).await.map(Some)
}

/// An instance as PyG 2 pickles it, with the helper classes that are among the source's `names`.
fn with_store(name: &'static str, names: &[String], entries: Node, counts: Option<Node>) -> Node {
    owner(name, |parent| {
        let mut store = vec![("_mapping", entries), ("_parent", parent)];
        store.extend(counts.map(|counts| ("_num_nodes", counts)));
        let helpers =
            HELPER_CLASSES.into_iter().filter(|(key, _)| names.iter().any(|own| own == key));
        let mut state: Vec<_> = helpers.map(|(key, helper)| (key, class(helper))).collect();
        state.push(("_store", instance(STORE_CLASS, dict(store))));
        dict(state)
    })
}

async fn cut(
    attribute: &Attribute,
    pointers: &Node,
    rows: &Rows,
    rewrite: &mut Rewrite,
) -> Result<()> {
    let (stored, items) = (attribute.node.array()?, &attribute.items);
    if attribute.is_listed {
        rewrite.set(&attribute.node, stored.take(rows));
        rewrite.set(pointers, like(&pointers.array()?, &(0..=rows.count()).collect::<Vec<_>>())?);
        return Ok(());
    }
    let column = Array::ragged(&Spans::pointers(pointers.array()?)?, items.clone())?;
    let (offsets, places) = column.take(rows).locate_items().await?;
    let places = places.unwrap_or_else(|| Rows::all(0));
    rewrite.set(&attribute.node, stored.take_axis(usize::from(attribute.is_transposed), &places)?);
    rewrite.set(pointers, pointers_like(pointers, &offsets)?);
    Ok(())
}

/// Sets a list of the graphs' counts of nodes, and puts their sum where PyG keeps it.
async fn recount(
    graphs: &Graphs,
    counts: &Attribute,
    chosen: Array,
    rewrite: &mut Rewrite,
) -> Result<()> {
    let total = chosen.load_dense().await?.to_i64s()?.into_iter().map(i128::from).sum();
    rewrite.set(&counts.node, chosen);
    let beside = counts.node.path.parent();
    let group = if beside.name() == "_store" { graphs.data.path.clone() } else { beside };
    if let Some(stored) = step(|| graphs.root.get(&group)?.find(NODE_COUNT)).await? {
        rewrite.replace(&stored, Node::from_object(&Object::Int(total))?);
    }
    Ok(())
}

fn known_class(node: &Node, warnings: &mut Vec<Finding>) -> &'static str {
    let own = class_of(node).unwrap_or_default();
    CLASSES.into_iter().find(|known| *known == own).unwrap_or_else(|| {
        let message = format!("The class {own} is not one of PyG's own, so it is written as Data.");
        warnings.push(Finding::new("object", &node.path, message));
        CLASSES[0]
    })
}
