//! HDFStore's table format: one array of records, whose fields are the index and the blocks.

mod copy;
mod records;

use foldhash::HashMap;

use super::hdf_store::{attribute, text};
use super::named::name_of;
use crate::array::Object;
use crate::format::python::pandas::{Axis, Level, Series};
use crate::layout::checks::LENGTH;
use crate::layout::nodes::set_aside;
use crate::tree::Node;
use crate::{Finding, Result};
use records::Records;

const INDEX: &str = "index";
/// PyTables' count of the records.
const ROWS: &str = "NROWS";

pub struct Queryable {
    stored: Records,
    is_series: bool,
    pub index: Axis,
    /// The levels of a `MultiIndex`, which are stored as columns.
    levels: Vec<Slot>,
    columns: Vec<Slot>,
}

/// Where a column is.
#[derive(Clone)]
struct Slot {
    label: Object,
    field: String,
    position: u64,
}

impl Queryable {
    pub fn open(group: &Node) -> Result<Queryable> {
        let stored = Records::open(group)?;
        let mut slots = HashMap::default();
        for field in attribute(group, "values_cols")?.into_list().iter().map(name_of) {
            for (label, position) in
                stored.described(&field, "kind")?.into_list().into_iter().zip(0..)
            {
                let slot = Slot { label: label.clone(), field: field.clone(), position };
                slots.entry(name_of(&label)).or_insert_with(Vec::new).insert(0, slot);
            }
        }
        let mut find = |label: Object| {
            let slot = slots.get_mut(&name_of(&label)).and_then(Vec::pop);
            slot.ok_or_else(|| {
                error!(Corrupt, "No field holds the column \"{}\".", name_of(&label))
            })
        };
        let level_labels = attribute(group, "levels")?.into_list();
        let levels = level_labels.iter().cloned().map(&mut find).collect::<Result<Vec<_>>>()?;
        let axis = attribute(group, "non_index_axes")?.into_list().pop().unwrap_or(Object::None);
        let labels = match axis.into_list().as_mut_slice() {
            [Object::Int(1), labels] => std::mem::replace(labels, Object::None).into_list(),
            _ => bail!(Unsupported, "This table is stored by columns. Save it without `axes`."),
        };
        let own = labels.into_iter().filter(|label| !level_labels.contains(label));
        let columns = own.map(find).collect::<Result<_>>()?;
        let level = |slot: &Slot| {
            Ok(Level {
                name: slot.label.clone(),
                series: kept(stored.column(&slot.field, slot.position))?,
            })
        };
        let index = match levels.is_empty() {
            true => vec![Level {
                name: stored.info(INDEX, "index_name"),
                series: kept(stored.index())?,
            }],
            false => levels.iter().map(level).collect::<Result<_>>()?,
        };
        let index = Axis { len: stored.table.array()?.len(), levels: index };
        let is_series = text(group, "pandas_type")? == "series_table";
        Ok(Queryable { stored, is_series, index, levels, columns })
    }

    pub fn columns(&self) -> Result<Vec<(String, Result<Series>)>> {
        let column = |slot: &Slot| {
            Ok((name_of(&slot.label), kept(self.stored.column(&slot.field, slot.position))?))
        };
        self.columns.iter().map(column).collect()
    }

    pub fn miscount(&self) -> Result<Option<Finding>> {
        let (table, len) = (&self.stored.table, self.index.len);
        Ok(match attribute(table, ROWS)? {
            Object::Int(stated) if stated != i128::from(len) => {
                let message =
                    format!("The attribute \"{ROWS}\" is {stated}, but there are {len} rows.");
                Some(Finding::new(LENGTH, &table.path, message))
            }
            _ => None,
        })
    }
}

/// A column that cannot be read hides no other.
fn kept(series: Result<Series>) -> Result<Result<Series>> {
    let mut faults = Vec::new();
    Ok(set_aside(series, &mut faults)?.ok_or_else(|| faults.swap_remove(0)))
}
