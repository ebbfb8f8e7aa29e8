//! Pairs each attribute in `data` with its pointers in `slices`.

use super::NODE_COUNT;
use crate::array::{Dense, Runs};
use crate::layout::nodes::{column_name, commonest, find_below, readable, set_aside};
use crate::tree::{Array, Form, Node, Origin, Path};
use crate::{Error, Result, limits};

/// The lists of each graph's count of nodes, in PyG 2 and in PyG 1.
const NODE_COUNTS: [&str; 2] = ["_num_nodes", "__num_nodes__"];
/// A heterogeneous graph's own attributes, whose pointers are at the top of `slices`.
pub const GLOBAL: &str = "_global_store";

const MOST_GROUPS: usize = 10_000;

pub struct Attribute {
    pub name: String,
    pub node: Node,
    /// The stored array, or its transpose if the graphs follow one another on its last axis.
    pub items: Array,
    pub is_transposed: bool,
    /// Whether it is a Python list with one value for each graph.
    pub is_listed: bool,
    pub pointers: Option<Node>,
}

#[derive(Default)]
pub struct Attributes {
    pub count: u64,
    pub all: Vec<Attribute>,
    /// The attributes that cannot be divided, with their pointers.
    pub unreadable: Vec<Path>,
    pub faults: Vec<Error>,
    /// The groups that have been entered, since shared references can multiply them.
    groups: usize,
}

impl Attributes {
    pub fn of(holder: &Node, data: &Node, slices: &Node) -> Result<Attributes> {
        let mut own = Attributes::default();
        own.add_group(data, data, Some(slices).filter(|slices| slices.is_group()))?;
        if let Some(counts) = find_below(holder, "_store/_num_nodes")? {
            own.add_counts(NODE_COUNT.to_owned(), counts);
        }
        let graphs = |one: &Attribute| match &one.pointers {
            Some(pointers) => pointers.as_array().map_or(0, Array::len).saturating_sub(1),
            None => one.items.len(),
        };
        own.count = commonest(own.all.iter().map(graphs)).unwrap_or(0);
        let fits = |one: &Attribute| {
            graphs(one) == own.count && (!one.is_listed || one.items.len() == own.count)
        };
        let (all, odd): (Vec<_>, Vec<_>) = std::mem::take(&mut own.all).into_iter().partition(fits);
        own.all = all;
        for one in odd {
            let fault = error!(Corrupt, "This is not divided into the {} graphs.", own.count);
            own.set_aside(&one.node, one.pointers.as_ref(), fault);
        }
        Ok(own)
    }

    /// Without `slices`, all is one graph's.
    fn add_group(&mut self, data: &Node, group: &Node, slices: Option<&Node>) -> Result<()> {
        self.groups += 1;
        ensure!(
            self.groups <= MOST_GROUPS,
            Limit,
            "Graphs may have at most {MOST_GROUPS} kinds of nodes and edges."
        );
        for child in readable(group, &mut self.faults)? {
            let key = child.path.name();
            let name = column_name(&child, data).replace(&format!("{GLOBAL}/"), "");
            if NODE_COUNTS.contains(&key) {
                self.add_counts(name.replace(key, NODE_COUNT), child);
                continue;
            }
            let pointers = match slices {
                Some(slices) if key == GLOBAL => Some(slices.clone()),
                Some(slices) => match set_aside(slices.find(key), &mut self.faults)?.flatten() {
                    // PyG gives no graph an attribute that has no pointers.
                    None => continue,
                    pointers => pointers,
                },
                None => None,
            };
            let is_dictionary = |node: &Node| node.is_group() && node.origin == Origin::Plain;
            if is_dictionary(&child)
                && pointers.as_ref().is_none_or(is_dictionary)
                && super::class_of(&child).is_none()
            {
                self.add_group(data, &child, pointers.as_ref())?;
            } else if child.origin != Origin::None {
                match Attribute::new(name, &child, pointers.clone()) {
                    Ok(attribute) => self.all.push(attribute),
                    Err(fault) => self.set_aside(&child, pointers.as_ref(), fault),
                }
            }
        }
        Ok(())
    }

    fn add_counts(&mut self, name: String, node: Node) {
        if let Some(items) =
            node.as_array().filter(|counts| counts.form().shape.len() == 1).cloned()
        {
            self.all.push(Attribute {
                name,
                node,
                items,
                is_transposed: false,
                is_listed: true,
                pointers: None,
            });
        }
    }

    fn set_aside(&mut self, node: &Node, pointers: Option<&Node>, fault: Error) {
        self.faults.push(fault.at(&node.path));
        self.unreadable
            .extend([Some(node), pointers].into_iter().flatten().map(|own| own.path.clone()));
    }
}

impl Attribute {
    fn new(name: String, node: &Node, pointers: Option<Node>) -> Result<Attribute> {
        let Some(stored) = node.as_array().cloned() else {
            bail!(
                Unsupported,
                "This is no dense tensor and no list of like values, so it is no column."
            );
        };
        let (key, node) = (node.path.name(), node.clone());
        if stored.form().shape.is_empty() && pointers.is_none() {
            let row = stored.map(stored.form().repeated(&[1]), |one| {
                Ok(one.into_dense()?.reshape(vec![1])?.into())
            });
            return Ok(Attribute {
                name,
                node,
                items: row,
                is_transposed: false,
                is_listed: true,
                pointers,
            });
        }
        ensure!(
            !stored.form().shape.is_empty(),
            Corrupt,
            "One value cannot be divided among graphs."
        );
        let is_listed = pointers.is_some() && matches!(node.origin, Origin::Sequence(..));
        let is_transposed = is_by_columns(key) && !is_listed && stored.form().shape.len() == 2;
        let items = if is_transposed { transposed(stored) } else { stored };
        let pointers = match pointers {
            Some(pointers) => pointers,
            None => Dense::from_numbers(&[0, items.len()]).into(),
        };
        crate::tree::Spans::pointers(pointers.array()?)?;
        Ok(Attribute { name, node, items, is_transposed, is_listed, pointers: Some(pointers) })
    }
}

/// Whether PyG joins the graphs on the last axis of an attribute of this name.
pub fn is_by_columns(key: &str) -> bool {
    key.contains("index") || key == "face"
}

/// `[2, edges]` as `[edges, 2]`.
pub fn transposed(stored: Array) -> Array {
    let (height, len, path) = (stored.form().shape[0], stored.form().shape[1], stored.path());
    let form = Form::new(vec![len, height], stored.form().content.clone());
    let read = move |rows: &Runs| {
        let count = rows.count();
        limits::allocation(count, 16 * height)?;
        let block = stored.take_axis(1, &rows.clone().into())?.read_all()?.into_dense()?;
        let places = (0..count).flat_map(|row| (0..height).map(move |at| at * count + row));
        let cells = block.reshape(vec![(count * height) as usize])?.take(&places.collect())?;
        Ok(cells.reshape(vec![count as usize, height as usize])?.into())
    };
    Array::new(form, read).at(&path)
}
