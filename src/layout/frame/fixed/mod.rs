//! HDFStore's fixed format: an array for each axis, and for each block its labels and its values.

mod changed;
mod copy;
mod objects;

use std::cell::OnceCell;

use foldhash::HashMap;

use super::hdf_store::{attribute, column_of, count, text, typed};
use super::named::{names, names_on};
use crate::Result;
use crate::array::{DType, Dense, Object, Values};
use crate::format::python::pandas::{Axis, Labels, Level, Series};
use crate::format::python::pickle::object_columns;
use crate::format::was_bit_field;
use crate::layout::nodes::{FreeNames, set_aside};
use crate::source::task::step;
use crate::tree::Node;

pub struct Fixed {
    group: Node,
    is_series: bool,
    pub index: Axis,
    blocks: OnceCell<Vec<Block>>,
}

struct Block {
    number: u64,
    /// Each with its place among the frame's, if its label is one of the frame's.
    columns: Vec<(Option<u64>, Result<Series>)>,
}

impl Fixed {
    pub fn open(group: &Node, is_series: bool) -> Result<Fixed> {
        let index = axis(group, if is_series { "index" } else { "axis1" })?;
        Ok(Fixed { group: group.clone(), is_series, index, blocks: OnceCell::new() })
    }

    /// Reads the blocks of objects, each of which is one pickle.
    pub async fn columns(&self) -> Result<Vec<(String, Result<Series>)>> {
        let group = &self.group;
        if self.is_series {
            let name = step(|| names(&Labels::Name(attribute(group, "name")?))).await?;
            let values = step(|| values(group, "values", 1)).await?;
            return Ok(name.into_iter().zip(values).collect());
        }
        let (labels, count) =
            step(|| Ok((names_on(&axis(group, "axis0")?)?, count(group, "nblocks")?))).await?;
        // The labels 1 and "1" have one name, and are told apart by their order.
        let (mut in_frame, mut in_blocks) = (FreeNames::default(), FreeNames::default());
        let places: HashMap<String, u64> =
            labels.iter().map(|label| in_frame.take(label)).zip(0..).collect();
        let mut blocks = Vec::new();
        for number in 0..count {
            let own = step(|| names_on(&axis(group, &format!("block{number}_items"))?)).await?;
            let values =
                step(|| values(group, &format!("block{number}_values"), own.len())).await?;
            let place = |name: &String| places.get(&in_blocks.take(name)).copied();
            blocks.push(Block { number, columns: own.iter().map(place).zip(values).collect() });
        }
        let absent = |name| (name, Err(error!(Corrupt, "No block holds this column.")));
        let mut columns: Vec<_> = labels.into_iter().map(absent).collect();
        for (place, series) in
            self.blocks.get_or_init(|| blocks).iter().flat_map(|all| &all.columns)
        {
            place.inspect(|&place| columns[place as usize].1 = series.clone());
        }
        Ok(columns)
    }
}

/// The number of levels, if an axis is a `MultiIndex`.
fn levels(group: &Node, key: &str) -> Result<Option<u64>> {
    let is_multi = text(group, &format!("{key}_variety"))? == "multi";
    is_multi.then(|| count(group, &format!("{key}_nlevels"))).transpose()
}

fn axis(group: &Node, key: &str) -> Result<Axis> {
    let level = |key: &str| -> Result<Level> {
        let name = attribute(&group.child(key)?, "name")?;
        Ok(Level { name, series: values(group, key, 1)?.swap_remove(0) })
    };
    let Some(count) = levels(group, key)? else {
        let only = level(key)?;
        let stored = group.child(key)?.array()?.len();
        let len = only.series.as_ref().map_or(stored, |series| series.array.len());
        return Ok(Axis { len, levels: vec![only] });
    };
    let mut axis = Axis { len: 0, levels: Vec::new() };
    for number in 0..count {
        let Level { name, series } = level(&format!("{key}_level{number}"))?;
        let codes = values(group, &format!("{key}_label{number}"), 1)?.swap_remove(0)?.array;
        axis.len = codes.len();
        let series = match series {
            Ok(series) => Ok(Series::level(codes, series)?),
            unreadable => unreadable,
        };
        axis.levels.push(Level { name, series });
    }
    Ok(axis)
}

/// The `width` columns of one stored array.
fn values(group: &Node, name: &str, width: usize) -> Result<Vec<Result<Series>>> {
    let mut faults = Vec::new();
    let mut columns = set_aside(stored(group, name, width), &mut faults)?.unwrap_or_default();
    let short = || error!(Corrupt, "This column is not in the block that should hold it.");
    columns.resize(width, Err(faults.pop().unwrap_or_else(short)));
    Ok(columns)
}

fn stored(group: &Node, name: &str, width: usize) -> Result<Vec<Result<Series>>> {
    let node = group.child(name)?;
    let array = node.array()?;
    if holds_objects(&node)? {
        let Values::Ragged(pickles) = array.read(&(0..1).into())? else {
            bail!(Corrupt, "This block of objects is no pickle.");
        };
        return object_columns(pickles.into_items().into_dense()?.bytes().to_vec(), width);
    }
    let (own, of_index) = (text(&node, "value_type")?, text(&node, "kind")?);
    let kind = match text(&node, "index_class")?.as_str() {
        "period" => "period",
        _ if was_bit_field(array.form()) => "bool",
        _ if of_index.is_empty() => &own,
        _ => &of_index,
    };
    let zone = attribute(&node, "tz")?;
    if is_placeholder(&node)? {
        let dtype = own.parse().unwrap_or(if own == "object" { DType::Str } else { DType::Int64 });
        let empty = Dense::zeros(if dtype.is_time() { DType::Int64 } else { dtype }, vec![0])?;
        return Ok(vec![typed(empty.into(), kind, &zone); width]);
    }
    let is_transposed =
        matches!(attribute(&node, "transposed")?, Object::Int(1) | Object::Bool(true));
    ensure!(
        is_transposed || array.form().shape.len() == 1,
        Unsupported,
        "This block has a row for each column, as in pandas before 0.10. Save the frame again."
    );
    Ok((0..width as u64).map(|at| typed(column_of(&array, at)?, kind, &zone)).collect())
}

fn holds_objects(node: &Node) -> Result<bool> {
    Ok(text(node, "PSEUDOATOM")? == "object")
}

/// For an array without values, pandas stores one number and notes the true shape.
fn is_placeholder(node: &Node) -> Result<bool> {
    Ok(attribute(node, "shape")?.into_list().contains(&Object::Int(0)))
}
