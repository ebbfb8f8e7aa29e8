//! PyTorch Geometric's `InMemoryDataset`: all graphs' attributes end to end in `data`, and in
//! `slices` the pointers that divide each.

mod attributes;
mod changes;
mod check;
mod export;

use std::rc::Rc;

use super::columns::are_whole;
use super::encoding::text_attribute;
use super::nodes::{find_below, has_all};
use super::{Destination, Layout, LayoutSpec};
use crate::array::{DType, Dense, Values};
use crate::source::task::Pending;
use crate::table::Table;
use crate::tree::{Array, Container, Form, Item, Node, Origin, Spans};
use crate::{Error, Finding, Result};
use attributes::Attributes;

pub const GRAPHS: LayoutSpec = LayoutSpec {
    row: "graph",
    item: "node",
    recognise: Some(recognise),
    ..LayoutSpec::new("graphs", "Graphs")
};

const PACKAGE: &str = "torch_geometric.";
const EDGES: &str = "edge_index";
const NODE_COUNT: &str = "num_nodes";
/// The attributes by which PyG counts a graph's nodes, unless it is told their number.
const PER_NODE: [&str; 6] = ["x", "feat", "pos", "batch", "node_type", "n_id"];

fn recognise(root: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    let is_tuple = matches!(node.origin, Origin::Sequence(Container::Tuple, _));
    if !is_tuple || !node.is_group() || !(2..=3).contains(&node.names()?.len()) {
        return Ok(None);
    }
    let (holder, slices, class) = (node.child("0")?, node.child("1")?, node.find("2")?);
    let is_own = |node: &Node| class_of(node).is_some_and(|class| class.starts_with(PACKAGE));
    // Two graphs side by side have their edges in two rows each, and pointers are one.
    let has_pointers = || {
        let pointers = find_below(&slices, EDGES).ok().flatten();
        pointers.is_some_and(|own| own.as_array().is_some_and(|own| own.form().shape.len() == 1))
    };
    let is_marked = is_own(&holder) || class.as_ref().is_some_and(is_own);
    let is_slices =
        slices.is_group() && class_of(&slices).is_none() || slices.origin == Origin::None;
    // Before PyG 2.4 a heterogeneous graph was saved as its stores, which stay as they are.
    if !holder.is_group() || !is_slices || has_all(&holder, &["_node_store_dict"]) {
        return Ok(None);
    }
    let data = find_below(&holder, "_store/_mapping")?.unwrap_or_else(|| holder.clone());
    if !(is_marked || has_all(&data, &[EDGES]) && has_pointers()) {
        return Ok(None);
    }
    let attributes = Attributes::of(&holder, &data, &slices)?;
    let (root, node) = (root.clone(), node.clone());
    Ok(Some(Rc::new(Graphs { root, node, holder, data, slices, class, attributes })))
}

/// The class that a node is, or is an instance of.
fn class_of(node: &Node) -> Option<String> {
    match &node.item {
        Item::Other(what) if node.origin != Origin::None => {
            what.rsplit(' ').next().map(str::to_owned)
        }
        _ => text_attribute(node, "class"),
    }
}

struct Graphs {
    root: Node,
    node: Node,
    /// A dictionary, or before PyG 2.4 an instance of `Data`.
    holder: Node,
    /// The attributes within that.
    data: Node,
    /// `None` if there is one graph.
    slices: Node,
    class: Option<Node>,
    attributes: Attributes,
}

impl Graphs {
    async fn columns(&self) -> Result<Table> {
        let (mut columns, mut known) = (Vec::new(), Vec::<(Dense, Spans)>::new());
        for attribute in &self.attributes.all {
            let Some(pointers) = attribute.pointers.as_ref().filter(|_| !attribute.is_listed)
            else {
                columns.push((attribute.name.clone(), attribute.items.clone()));
                continue;
            };
            // Attributes with equal pointers share their spans, and so their items.
            let own = pointers.array()?.load_dense().await?;
            let position = known.iter().position(|(other, _)| *other == own).unwrap_or(known.len());
            if position == known.len() {
                known.push((own, Spans::pointers(pointers.array()?)?));
            }
            let column = Array::ragged(&known[position].1, attribute.items.clone())?;
            columns.push((attribute.name.clone(), column));
        }
        let named =
            |name: &str| columns.iter().find(|(own, _)| own == name).map(|(_, own)| own.clone());
        let is_per_node =
            |name: &&String| PER_NODE.contains(&name.rsplit('/').next().unwrap_or(name));
        let main = columns.iter().map(|(name, _)| name).find(is_per_node).cloned();
        // Without an attribute of the nodes, `size` would count something else.
        if main.is_none() && named("size").is_none() {
            let sizes =
                named(NODE_COUNT).or_else(|| named("z").filter(is_ragged).map(|z| z.sizes()));
            let sizes = sizes.or_else(|| named(EDGES).filter(is_ragged).map(nodes_reached));
            columns.extend(sizes.map(|sizes| ("size".to_owned(), sizes)));
        }
        Ok(Table::new(self.count(), columns).with_main(&main.unwrap_or_default()))
    }
}

fn is_ragged(array: &Array) -> bool {
    array.form().items(0).is_some()
}

/// One more than the highest node that each graph's edges name.
fn nodes_reached(edges: Array) -> Array {
    edges.map(Form::dense(DType::Int64, vec![edges.len()]), |values| {
        let Values::Ragged(graphs) = values else { bail!(Corrupt, "The edges are not ragged.") };
        let offsets = graphs.offsets().clone();
        let ends = graphs.into_items().into_dense()?;
        let (width, nodes) = (ends.width(), ends.to_i64s()?);
        let highest =
            offsets.spans().map(|own| nodes[own.start * width..own.end * width].iter().max());
        let counts: Vec<i64> =
            highest.map(|node| node.map_or(0, |node| node.saturating_add(1))).collect();
        Ok(Dense::from_numbers(&counts).into())
    })
}

impl Layout for Graphs {
    fn spec(&self) -> &'static LayoutSpec {
        &GRAPHS
    }

    fn count(&self) -> u64 {
        self.attributes.count
    }

    fn table(&self) -> Pending<'_, Table> {
        Box::pin(self.columns())
    }

    fn faults(&self) -> Pending<'_, Vec<Error>> {
        Box::pin(async { Ok(self.attributes.faults.clone()) })
    }

    fn check<'a>(&'a self, findings: &'a mut Vec<Finding>) -> Pending<'a, ()> {
        Box::pin(check::check(self, findings))
    }

    fn export<'a>(
        &'a self,
        table: &'a Table,
        _: Destination,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(async move {
            // A lone graph has no slices to divide several by.
            match are_whole(table) && (self.slices.is_group() || table.count() == 1) {
                true => export::export(self, table, warnings).await,
                false => Ok(None),
            }
        })
    }
}
