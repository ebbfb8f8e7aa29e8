//! One level's datasets, sorted by what their rows are.

use crate::array::{DType, Values, sort_by_key};
use crate::layout::changes::Change;
use crate::layout::encoding::matrix::stored_shape;
use crate::layout::nodes::{commonest, members, readable, rows_of};
use crate::layout::ragged::RaggedSet;
use crate::table::Table;
use crate::tree::{Array, Node};
use crate::{Error, Result};

/// What a batch of scenes stores to be taken apart again.
pub const BATCH_KEYS: [&str; 4] = ["ptr", "_slice_dict", "_inc_dict", "_num_graphs"];
/// The geometry comes before the features, which are in the file's order.
const LEADING: [&str; 2] = ["pos", "normal"];
const OVERLAP_FIELDS: [&str; 3] = ["obj", "count", "y"];

pub struct Level {
    pub node: Node,
    pub count: u64,
    /// Datasets that should have a row for each node.
    pub fields: Vec<Node>,
    /// Datasets with a row for each edge, but for `edge_index`, which has a column.
    pub edge_fields: Vec<Node>,
    pub edge_index: Option<Node>,
    pub sub: Option<RaggedSet>,
    pub overlaps: Vec<RaggedSet>,
    /// Histograms, each with its stored shape.
    pub sparse: Vec<(RaggedSet, [u64; 2])>,
    /// Why the level's other members cannot be read.
    pub faults: Vec<Error>,
}

impl Level {
    pub fn open(node: &Node) -> Result<Level> {
        let mut faults = Vec::new();
        let children = readable(node, &mut faults)?;
        let mut members = |group: &str| members(node, group, &mut faults);
        let sub = members("_cluster_")?
            .iter()
            .find(|set| set.path.name() == "sub")
            .map(|set| RaggedSet::open_named(set, &["points"]))
            .transpose()?;
        let overlaps = [members("_obj_")?, members("_instance_data_")?].concat();
        let histogram = |set: &Node| {
            Ok((
                RaggedSet::open_named(set, &["columns", "values"])?,
                stored_shape(&set.child("shape")?.array()?)?,
            ))
        };

        let unindexed = unindexed(node)?;
        let (mut fields, mut edge_fields, mut edge_index) = (Vec::new(), Vec::new(), None);
        for child in children.into_iter().filter(|child| rows_of(child).is_some()) {
            match child.path.name() {
                "edge_index" => edge_index = Some(child),
                name if name.starts_with("edge_") => edge_fields.push(child),
                name if name.starts_with('_')
                    || name == "pos_offset"
                    || BATCH_KEYS.contains(&name) => {}
                name if unindexed.iter().any(|listed| listed == name) => {}
                _ => fields.push(child),
            }
        }
        let leading = |field: &Node| LEADING.iter().position(|name| *name == field.path.name());
        sort_by_key(&mut fields, |field| leading(field).unwrap_or(LEADING.len()));
        let sparse: Vec<_> = members("_csr_")?.iter().map(histogram).collect::<Result<_>>()?;
        let count = (fields.first().filter(|field| field.path.name() == "pos").and_then(rows_of))
            .or(sub.as_ref().map(|sub| sub.spans.len()))
            .or_else(|| {
                commonest(
                    fields
                        .iter()
                        .filter_map(rows_of)
                        .chain(sparse.iter().map(|(set, _)| set.spans.len())),
                )
            });
        Ok(Level {
            node: node.clone(),
            count: count.unwrap_or(0),
            overlaps: overlaps
                .iter()
                .map(|set| RaggedSet::open_named(set, &OVERLAP_FIELDS))
                .collect::<Result<_>>()?,
            fields,
            edge_fields,
            edge_index,
            sub,
            sparse,
            faults,
        })
    }

    /// Every ragged set.
    pub fn sets(&self) -> impl Iterator<Item = &RaggedSet> {
        self.sub.iter().chain(&self.overlaps).chain(self.sparse.iter().map(|(set, _)| set))
    }

    pub fn field(&self, name: &str) -> Result<Array> {
        let field = self.fields.iter().find(|field| field.path.name() == name);
        let field = field
            .ok_or_else(|| error!(NotFound, "This level has no {name}.").at(&self.node.path))?;
        self.require_rows(field.array()?.len(), field).and(field.array())
    }

    /// Only features can be changed or added. The rest ties the level to others, and to its edges.
    pub fn can_hold(&self, change: &Change, stored: &Table) -> bool {
        let name = change.name;
        let is_field = match stored.find(name) {
            Some(_) => self.fields.iter().any(|field| field.path.name() == name),
            None => {
                !name.starts_with('_') && !name.starts_with("edge_") && !BATCH_KEYS.contains(&name)
            }
        };
        let is_numbers = change.values.form().dtype().is_some_and(DType::is_real);
        is_field
            && is_numbers
            && change.offsets.is_none()
            && !["super_index", "batch", "pos_offset"].contains(&name)
    }

    pub fn require_rows(&self, rows: u64, of: &Node) -> Result<()> {
        match rows == self.count {
            true => Ok(()),
            false => Err(error!(
                Corrupt,
                "This has {rows} rows, but its level has {} nodes.", self.count
            )
            .at(&of.path)),
        }
    }

    /// Reads numbers that have to be nodes of this level.
    pub async fn within(&self, numbers: &Array) -> Result<Vec<u64>> {
        let nodes = numbers.load_u64s().await?;
        match nodes.iter().find(|&&node| node >= self.count) {
            None => Ok(nodes),
            Some(node) => Err(numbers.blame(error!(
                Corrupt,
                "Index {node} is out of range for the {} nodes of {}.", self.count, self.node.path
            ))),
        }
    }

    /// What does not have a row for each node is left to `check` and to the raw tree.
    pub fn table(&self) -> Result<Table> {
        let name = |node: &Node| node.path.name().to_owned();
        let mut columns = Vec::new();
        if let Some(sub) = &self.sub {
            columns.push((name(&sub.node), sub.column(0)?));
        }
        for field in &self.fields {
            columns.push((name(field), field.array()?));
        }
        for (set, [_, width]) in &self.sparse {
            let [indices, data] = &set.columns[..] else { continue };
            columns.push((
                name(&set.node),
                Array::by_rows(&set.spans, indices.array()?, data.array()?, *width)?,
            ));
        }
        for set in &self.overlaps {
            let arrays = set.columns.iter().map(Node::array).collect::<Result<Vec<_>>>()?;
            let len = arrays.iter().map(Array::len).min().unwrap_or(0);
            let field = |(at, array): (usize, Array)| {
                (
                    OVERLAP_FIELDS.get(at).map_or(at.to_string(), |&name| name.to_owned()),
                    array.take(&(0..len).into()),
                )
            };
            let items = Array::record(len, arrays.into_iter().enumerate().map(field).collect())
                .at(&set.node.path);
            columns.push((name(&set.node), Array::ragged(&set.spans, items)?));
        }
        columns.retain(|(_, array)| array.len() == self.count);
        Ok(Table::new(self.count, columns))
    }
}

/// The keys that a level lists as not having a row for each node. An empty list is stored as floats.
fn unindexed(node: &Node) -> Result<Vec<String>> {
    let list = node.find("_not_indexable_")?;
    Ok(match list.as_ref().and_then(Node::as_array).map(Array::read_all).transpose()? {
        Some(Values::Dense(names)) if names.dtype().is_string() => names.to_text()?,
        _ => Vec::new(),
    })
}
