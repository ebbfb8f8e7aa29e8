//! From rows to groups of them, and from groups to their items.

use std::cell::OnceCell;
use std::rc::Rc;

use super::lineage::{Grouping, Items, Lineage, Places};
use super::{Column, Table};
use crate::Result;
use crate::array::{Offsets, Rows, Runs};
use crate::budget::Share;
use crate::tree::{Array, Content, Form, Spans};

impl Table {
    /// A row for each value of a column, in order of first appearance, with the other columns
    /// ragged. Rows whose value is missing make the last group.
    pub async fn group_by(&self, column: &str) -> Result<Table> {
        let _call = self.enter();
        let codes = self.codes(column).await?;
        let (count, label_bytes) = (codes.groups(), codes.label_bytes);
        let (offsets, order) = Offsets::group_in_steps(&codes.of_row, count).await;
        drop(codes);
        let firsts: Vec<u64> = offsets.spans().map(|span| order[span.start]).collect();
        let keys = self.take_listed(firsts).await.array(column)?;
        // Labels that would crowd memory are read from the file again.
        let labels = if label_bytes <= Share::Output.bytes() {
            let labels = Array::from(keys.load().await?);
            let Form { logical_type, meaning, stored, .. } = keys.form().clone();
            labels.map(Form { logical_type, meaning, stored, ..labels.form().clone() }, Ok)
        } else {
            keys.map(Form { axes: Vec::new(), ..keys.form().clone() }, Ok)
        };
        let (spans, members) = (Spans::known(offsets), self.rows.take_listed(order).await);
        let grouped = |column: &Column| {
            Ok((column.name.clone(), Array::ragged(&spans, column.array.take(&members))?))
        };

        let source = self.resolve(column)?;
        let is_key = |other: &Column| other.name == source.name && other.array.is(&source.array);
        let others = self.columns.iter().filter(|other| !is_key(other));
        let key = (column.to_owned(), labels);
        let arrays = [Ok(key.clone())].into_iter().chain(others.map(grouped));
        let table = Table::new(count as u64, arrays.collect::<Result<_>>()?);
        let main =
            table.main.clone().unwrap_or(Column::new(column.to_owned(), grouped(&source)?.1));
        let groups = Grouping {
            key: Column::new(key.0, key.1),
            members: Table { rows: members, ..self.clone() },
        };
        Ok(Table {
            main: Some(main),
            level: Lineage::Groups(groups.into()).within_limit()?,
            home: self.home.clone(),
            ..table
        })
    }

    /// A row for each item of a ragged column, or of the main one, with every column that shares
    /// its groups. `group` is the source row that owns the item.
    pub async fn items(&self, column: Option<&str>) -> Result<Table> {
        let _call = self.enter();
        let lead = self.ragged(column)?;
        let lead_rows = self.chosen(&lead);
        let located = lead_rows.locate_items().await?;
        let lead_items = lead_rows.items_at(&located.0, located.1.as_ref())?;

        let (mut arrays, mut joined) = (Vec::new(), vec![&lead]);
        for other in self.columns.iter() {
            if other.name == lead.name {
                arrays.push((other.name.clone(), lead_items.clone()));
            } else if let Some(items) = self.items_beside(other, &lead, &located).await? {
                arrays.push((other.name.clone(), items));
                joined.push(other);
            }
        }
        let (offsets, places) = located;
        let stored = match lead.uncut().0.is_changed() {
            true => self.stored_items(&joined, &offsets).await?,
            false => Some((&lead, places)),
        };
        if self.find(&lead.name).is_none() {
            arrays.push((lead.name.clone(), lead_items.clone()));
        }
        if let [(_, only)] = &arrays[..]
            && matches!(only.form().content, Content::Record(_))
            && only.form().shape.len() == 1
        {
            arrays = only.fields();
        }

        let (len, offsets) = (offsets.items(), Rc::new(offsets));
        let numbers = self.number_column().await?;
        if let Lineage::Groups(groups) = &self.level
            && let key = &groups.key
            && !arrays.iter().any(|(name, _)| *name == key.name)
        {
            let changed = self.find(&key.name).filter(|own| own.is_changed());
            let keys =
                changed.map_or_else(|| key.array.take(&self.source_rows()), |own| self.chosen(own));
            arrays.insert(0, (key.name.clone(), repeated(keys, offsets.clone())));
        }
        let mut name = "group".to_owned();
        while arrays.iter().any(|(taken, _)| *taken == name) {
            name.push('_');
        }
        arrays.insert(0, (name, repeated(numbers, offsets)));
        let items = |column: &Column, places| {
            Lineage::Items(
                Items { owners: self.clone(), column: column.name.clone(), places }.into(),
            )
        };
        let level = match (stored, &self.level) {
            (Some((_, Some(places))), Lineage::Groups(groups)) => {
                Lineage::members(places, &groups.members)
            }
            (Some((column, Some(places))), _) => {
                let all = column
                    .array
                    .groups()
                    .map_or(Rows::all(len), |own| own.items.selection().clone());
                items(column, Places::Stored(all.take(&places)))
            }
            (Some((column, None)), _) => {
                items(column, Places::Counted { len, found: OnceCell::new() })
            }
            // The file has none of these items, so they are numbered as they stand.
            (None, _) => items(&lead, Places::Stored(Rows::all(len))),
        };
        let (level, home) = (level.within_limit()?, self.home.clone());
        Ok(Table { level, home, ..Table::new(len, arrays) })
    }
}

/// Each row of `of_group`, once for each of its group's items.
fn repeated(of_group: Array, offsets: Rc<Offsets>) -> Array {
    let form = of_group.form().inside(1).repeated(&[offsets.items()]);
    // The groups of some items, each once, and the position among those of each item's.
    let owners = move |items: &Runs| {
        let (mut groups, mut copies) = (Runs::default(), Runs::default());
        let mut group_end = 0;
        for item in items.positions() {
            if item >= group_end {
                let group = offsets.owner(item);
                groups.push(group as u64..group as u64 + 1);
                group_end = offsets.pointers()[group + 1];
            }
            copies.push(groups.count() - 1..groups.count());
        }
        (groups, copies)
    };
    let (source, owners_to_weigh) = (of_group.clone(), owners.clone());
    let read = move |items: &Runs| {
        let (groups, copies) = owners(items);
        of_group.read(&groups)?.take(&copies)
    };
    if !source.is_uneven() {
        return Array::made_of(form, &source, 1, read);
    }
    Array::uneven(form, read, move |items, limit| {
        let (groups, copies) = owners_to_weigh(items);
        source.weigh(&Rows::from(groups).runs_at(&copies), limit)
    })
}
