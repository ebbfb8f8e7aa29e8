//! A group's variables and their dimensions, however the format names those.

use std::rc::Rc;

use foldhash::HashMap;

use crate::array::{Dense, Object, Runs, Values, volume};
use crate::format::xarrays_fill;
use crate::layout::nodes::{readable, sifted};
use crate::tree::{Array, Attributes, Form, Node, Origin, Shards};
use crate::{Error, Result, limits};

/// How many of the root's children are searched for a mark. The formats put one on all of them.
const SAMPLED: usize = 8;
pub const FILL: &str = "_FillValue";
pub const SCALES: &str = "DIMENSION_LIST";
const FILE_MARKS: [&str; 2] = ["_NCProperties", "_nc3_strict"];
const VARIABLE_MARKS: [&str; 2] = ["_Netcdf4Dimid", "_Netcdf4Coordinates"];
/// How netCDF-4 starts the `NAME` of a dataset that only stands for a dimension.
const BARE_DIMENSION: &str = "This is a netCDF dimension but not a netCDF variable";
/// Before the name of a variable that is named as a dimension, but is not its coordinate.
const NO_COORDINATE: &str = "_nc4_non_coord_";

pub fn names_dimensions(root: &Node, group: &Node) -> Result<bool> {
    // Damage bears no mark, and is a finding of `check`.
    let has = |node: &Node, marks: &[&str]| {
        node.attributes()
            .is_ok_and(|all| all.iter().any(|(name, _)| marks.contains(&name.as_str())))
    };
    if has(root, &FILE_MARKS) || !group.path.segments().is_empty() {
        return Ok(has(root, &FILE_MARKS));
    }
    let names = group.names()?;
    let first = sifted(names.iter().take(SAMPLED).map(|name| group.child(name)), &mut Vec::new())?;
    // xarray's Zarr has no mark but the names of its axes, which a tensor may have too.
    let names_axes = |child: &Node| {
        let axes = child.as_array().map_or(&[][..], |array| &array.form().axes);
        child.origin == Origin::Plain
            && !axes.is_empty()
            && axes.iter().all(|axis| axis.name.is_some())
    };
    let is_marked = first.iter().any(|child| has(child, &VARIABLE_MARKS));
    if is_marked || !first.iter().any(names_axes) {
        return Ok(is_marked);
    }
    // xarray refuses an array without them, and the layout would have no place for it.
    let has_axes = |child: &&Node| child.as_array().is_some_and(|own| !own.form().shape.is_empty());
    Ok(readable(group, &mut Vec::new())?.iter().filter(has_axes).all(names_axes))
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub node: Node,
    pub array: Array,
    pub attributes: Attributes,
    /// The path of each axis's dimension, which is also where its coordinate is.
    pub dimensions: Vec<String>,
    /// netCDF-4 stores a dimension without a coordinate as a dataset, which has none.
    pub has_values: bool,
}

impl Variable {
    pub fn of(node: Node) -> Result<Option<Variable>> {
        let Some(array) = node.as_array().cloned() else { return Ok(None) };
        let (attributes, name) = (node.attributes()?, node.path.name());
        let name = name.strip_prefix(NO_COORDINATE).unwrap_or(name).to_owned();
        let mut own =
            Variable { name, node, array, attributes, dimensions: Vec::new(), has_values: true };
        own.has_values = !own.text("NAME").is_some_and(|name| name.starts_with(BARE_DIMENSION));
        if let Some(fill) = xarrays_fill(own.array.form(), own.attribute(FILL)) {
            own.attributes.insert(0, (FILL.to_owned(), fill));
        }
        own.dimensions = own.named_dimensions()?;
        // An axis without a name is a dimension of its own.
        let rank = own.array.form().shape.len();
        own.dimensions.truncate(rank);
        let unnamed = (own.dimensions.len()..rank).map(|axis| format!("{}/{axis}", own.node.path));
        own.dimensions.extend(unnamed.collect::<Vec<_>>());
        Ok(Some(own))
    }

    fn named_dimensions(&self) -> Result<Vec<String>> {
        let text = |name: &Object| name.as_text().map(str::to_owned);
        if let Some(scales) = self.attribute(SCALES) {
            let first = |scales: Object| scales.into_list().first().and_then(text);
            return Ok(listed(scales)?.into_iter().map_while(first).collect());
        }
        if self.is_scale() {
            return Ok(vec![self.node.path.to_string()]);
        }
        // A format that names its axes has the dimensions in the variable's own group.
        let names = self.array.form().axes.iter().map_while(|axis| axis.name.as_ref());
        Ok(names.map(|name| self.node.path.parent().join(name).to_string()).collect())
    }

    fn is_scale(&self) -> bool {
        self.text("CLASS") == Some("DIMENSION_SCALE")
    }

    pub fn is_coordinate(&self) -> bool {
        self.dimensions.first() == Some(&self.node.path.to_string())
    }

    pub fn attribute(&self, name: &str) -> Option<&Object> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.attribute(name)?.as_text()
    }

    pub fn numbers(&self, name: &str) -> Option<Dense> {
        let numbers = Values::from_object(self.attribute(name)?).ok()?.into_dense().ok()?;
        Some(numbers).filter(|numbers| numbers.dtype().is_real() && numbers.count() > 0)
    }

    /// The stored values, with fill values where less was written than an unlimited dimension has.
    pub fn padded(&self, len: u64) -> Result<Array> {
        let (form, own) = (self.array.form(), self.array.len());
        let (true, Some(dtype)) = (own < len && !form.shape.is_empty(), form.dtype()) else {
            return Ok(self.array.clone());
        };
        let fill = match self.numbers(FILL).or_else(|| super::decode::default_fill(dtype)) {
            Some(fill) => fill.cast(dtype)?.reshape(vec![fill.count()])?,
            None => Dense::zeros(dtype, vec![1])?,
        };
        let rest = form.outline(len - own);
        let shaped = rest.clone();
        let read = move |rows: &Runs| {
            let cells = rows.count().saturating_mul(shaped.width());
            limits::allocation(cells, 16)?;
            let filled = fill.take(&(0..cells).map(|_| 0).collect())?;
            Ok(filled.reshape(shaped.shape_of(rows.count()))?.into())
        };
        let parts = Shards::new(vec![self.name.clone(); 2], [own, len - own].into_iter())?;
        let pieces = vec![Some(self.array.clone()), Some(Array::new(rest, read))];
        Ok(Rc::new(parts).column(&form.inside(1), pieces))
    }
}

fn listed(value: &Object) -> Result<Vec<Object>> {
    Ok(match value {
        Object::Array(values) => values.to_list()?.into_list(),
        other => other.clone().into_list(),
    })
}

#[derive(Default)]
pub struct Variables {
    pub all: Vec<Variable>,
    pub groups: Vec<Node>,
    pub faults: Vec<Error>,
    lens: HashMap<String, u64>,
}

impl Variables {
    pub fn of(group: &Node) -> Result<Variables> {
        let mut own = Variables::default();
        let children = readable(group, &mut own.faults)?;
        own.groups = children.iter().filter(|child| child.is_group()).cloned().collect();
        let variables = sifted(children.into_iter().map(Variable::of), &mut own.faults)?;
        own.all = variables.into_iter().flatten().collect();
        for variable in &own.all {
            for (dimension, &len) in variable.dimensions.iter().zip(&variable.array.form().shape) {
                let longest = own.lens.entry(dimension.clone()).or_default();
                *longest = len.max(*longest);
            }
        }
        own.inherit_units();
        Ok(own)
    }

    /// The bounds of a coordinate need not repeat its units and its calendar.
    fn inherit_units(&mut self) {
        let mut inherited: HashMap<String, Attributes> = HashMap::default();
        for variable in &self.all {
            let Some(bounds) = variable.text("bounds") else { continue };
            let own = variable
                .attributes
                .iter()
                .filter(|(name, _)| name == "units" || name == "calendar");
            inherited.insert(bounds.to_owned(), own.cloned().collect());
        }
        for variable in &mut self.all {
            variable.attributes.extend(inherited.remove(&variable.name).unwrap_or_default());
        }
    }

    pub fn with_values(&self) -> impl Iterator<Item = &Variable> {
        self.all.iter().filter(|variable| variable.has_values)
    }

    /// An unlimited dimension is as long as the longest of its variables.
    pub fn len_of(&self, dimension: &str) -> u64 {
        self.lens.get(dimension).copied().unwrap_or(0)
    }

    /// The dimension that an attribute names.
    pub fn dimension_named(&self, name: &str) -> Option<String> {
        let mut all = self.all.iter().flat_map(|variable| &variable.dimensions);
        all.find(|path| path.rsplit('/').next() == Some(name)).cloned()
    }

    /// That of a data variable: time if one starts with it, and else that of the one with most axes.
    pub fn first_dimension(&self) -> Option<String> {
        let bounds: Vec<&str> = self.all.iter().filter_map(|own| own.text("bounds")).collect();
        let is_time = |own: &&Variable| {
            own.is_coordinate() && own.text("units").is_some_and(|units| units.contains(" since "))
        };
        let times: Vec<&String> =
            self.all.iter().filter(is_time).map(|own| &own.dimensions[0]).collect();
        let weight = |own: &&Variable| {
            let Form { shape, .. } = own.array.form();
            let is_data = !own.is_coordinate() && !bounds.contains(&own.name.as_str());
            let is_number = own.array.form().dtype().is_some_and(|dtype| !dtype.is_string());
            // Rows count last, so that an export of a few has the same table.
            (
                is_data,
                times.contains(&&own.dimensions[0]),
                is_number,
                shape.len(),
                volume(&shape[1..]),
                shape[0],
            )
        };
        let candidates: Vec<_> =
            self.with_values().filter(|own| !own.dimensions.is_empty()).collect();
        candidates.into_iter().rev().max_by_key(weight).map(|own| own.dimensions[0].clone())
    }
}
