//! HDFStore's table format: one array of records, whose fields are the index and the blocks.

mod records;

use foldhash::{HashMap, HashSet};

use super::hdf_store::{attribute, narrowed, pickled};
use super::named::name_of;
use crate::array::{Object, Rows};
use crate::format::python::pandas::{Axis, Level, Series};
use crate::layout::checks::LENGTH;
use crate::layout::nodes::{set_aside, with_attribute};
use crate::layout::rewrite::Rewrite;
use crate::tree::{Array, Node};
use crate::{Finding, Result};
use records::Records;

const INDEX: &str = "index";
/// PyTables' count of the records.
const ROWS: &str = "NROWS";

pub struct Queryable {
    stored: Records,
    pub index: Axis,
    /// The levels of a `MultiIndex`, which are stored as columns.
    levels: Vec<Slot>,
    columns: Vec<Slot>,
}

/// Where a column is.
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
        Ok(Queryable { stored, index, levels, columns })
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

    fn is_all(&self, kept: &[u64]) -> bool {
        kept.iter().copied().eq(0..self.columns.len() as u64)
    }

    /// Leaving a column out takes the others' labels to be pickled again.
    pub fn can_keep(&self, kept: &[u64]) -> bool {
        let is_known = |slot: &Slot| !name_of(&slot.label).starts_with('<');
        self.is_all(kept) || self.columns.iter().all(is_known)
    }

    pub fn cut(&self, rows: &Rows, kept: &[u64], rewrite: &mut Rewrite) -> Result<()> {
        let Records { group, table, .. } = &self.stored;
        let table = match self.is_all(kept) {
            true => table.clone(),
            false => self.narrowed(kept, rewrite)?,
        };
        let cut = table.replaced(table.array()?.take(rows));
        rewrite.replace(&table, with_attribute(&cut, ROWS, Some(Object::Int(rows.count().into()))));
        // PyTables' indexes only make a query faster, and would point at other rows.
        rewrite.remove_at(&group.path.join("_i_table"));
        Ok(())
    }

    /// The records with only some columns, to which the group's attributes are then made to fit.
    fn narrowed(&self, kept: &[u64], rewrite: &mut Rewrite) -> Result<Node> {
        let Records { group, table, attributes, .. } = &self.stored;
        let slots: Vec<&Slot> =
            self.levels.iter().chain(kept.iter().map(|&at| &self.columns[at as usize])).collect();
        let labels =
            |slots: &[&Slot]| Object::List(slots.iter().map(|slot| slot.label.clone()).collect());
        let (mut fields, mut described) = (Vec::new(), HashMap::default());
        for (name, field) in table.array()?.fields() {
            let own: Vec<&Slot> = slots.iter().copied().filter(|slot| slot.field == name).collect();
            let positions: Vec<u64> = own.iter().map(|slot| slot.position).collect();
            if !own.is_empty() {
                described.insert(format!("{name}_kind"), pickled(&labels(&own), 1));
                fields.push((name, narrowed(&field, &positions)?));
            } else if name == INDEX {
                fields.push((name, field));
            }
        }
        let names: HashSet<&str> = fields.iter().map(|(name, _)| name.as_str()).collect();
        let axes = Object::List(vec![Object::List(vec![Object::Int(1), labels(&slots)])]);
        let mut frame = with_attribute(group, "non_index_axes", Some(pickled(&axes, 3)));
        for (list, all) in &self.stored.field_lists {
            let left = all.iter().filter(|field| names.contains(name_of(field).as_str()));
            let left = Object::List(left.cloned().collect());
            frame = with_attribute(&frame, list, Some(pickled(&left, 1)));
        }
        rewrite.reframe(frame);
        // PyTables numbers its notes on the fields, and does without them.
        let own = attributes.iter().filter(|(name, _)| !name.starts_with("FIELD_"));
        let own =
            own.map(|(name, old)| (name.clone(), described.remove(name).unwrap_or(old.clone())));
        let records = Array::record(self.index.len, fields);
        Ok(table.replaced(records).with_attributes(own.collect()))
    }
}

/// A column that cannot be read hides no other.
fn kept(series: Result<Series>) -> Result<Result<Series>> {
    let mut faults = Vec::new();
    Ok(set_aside(series, &mut faults)?.ok_or_else(|| faults.swap_remove(0)))
}
