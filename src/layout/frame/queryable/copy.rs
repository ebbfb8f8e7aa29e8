//! Some rows and columns of a frame in the table format, in that format again.

use foldhash::HashSet;

use super::records::Records;
use super::{INDEX, Queryable, ROWS, Slot};
use crate::array::{DType, Dense, Object, Strings, Values};
use crate::format::python::pandas::Place;
use crate::layout::columns::are_alike;
use crate::layout::frame::choice::Choice;
use crate::layout::frame::hdf_store::{narrowed, pickled};
use crate::layout::frame::named::name_of;
use crate::layout::frame::stored_values::{StoredValues, as_block};
use crate::layout::nodes::{find_below, with_attribute};
use crate::layout::rewrite::{Rewrite, integers_like};
use crate::source::task::step;
use crate::tree::{Array, Attributes, LogicalType, Node, warn_of_logical_types};
use crate::{Finding, Result};

/// The records that are written, with the fields that changed columns have.
struct Draft<'a> {
    stored: &'a Records,
    /// The fields in order, each with all its rows if it is the file's, and else with the chosen ones.
    fields: Vec<(String, Array)>,
    changed: Vec<(String, Array)>,
    /// What is said of new fields.
    attributes: Attributes,
    /// The index's levels, and then the columns.
    slots: Vec<Slot>,
}

impl Queryable {
    /// Tells whether the format can hold the columns.
    pub async fn cut(
        &self,
        choice: &Choice,
        rewrite: &mut Rewrite,
        warnings: &mut Vec<Finding>,
    ) -> Result<bool> {
        let Records { group, table, .. } = &self.stored;
        // PyTables' indexes only make a query faster, and would point at other rows.
        rewrite.remove_at(&group.path.join("_i_table"));
        let places =
            choice.columns.iter().map(|own| own.changed.is_none().then_some(own.place.clone()));
        if choice.levels.is_empty()
            && places.eq((0..self.columns.len() as u64).map(|at| Some(Place::Stored(at))))
        {
            put_rows(table, table.replaced(table.array()?.take(&choice.rows)), rewrite);
            return Ok(true);
        }
        // Any other choice takes the labels to be pickled again.
        if self.columns.iter().any(|slot| name_of(&slot.label).starts_with('<')) {
            return Ok(false);
        }
        let (changed, attributes, slots) = Default::default();
        let mut draft = Draft {
            stored: &self.stored,
            fields: table.array()?.fields(),
            changed,
            attributes,
            slots,
        };
        let level =
            |number| choice.levels.iter().find(|(own, _)| *own == number).map(|(_, values)| values);
        if let Some(index) = level(0).filter(|_| self.levels.is_empty()) {
            let is_alike = self.index.levels[0]
                .series
                .as_ref()
                .is_ok_and(|old| are_alike(old.array.form(), index.form()));
            let Some(own) = StoredValues::in_place(index).await?.filter(|_| is_alike) else {
                return Ok(false);
            };
            draft.changed.push((INDEX.to_owned(), own.array));
        }
        let mut wanted: Vec<_> = (0..)
            .zip(&self.levels)
            .map(|(number, slot)| (Some(slot), slot.label.clone(), level(number), false))
            .collect();
        for column in &choice.columns {
            let (slot, label) = match &column.place {
                Place::Stored(at) => {
                    (Some(&self.columns[*at as usize]), self.columns[*at as usize].label.clone())
                }
                Place::Added(name) if self.takes_columns() => (None, name.as_str().into()),
                Place::Added(_) => return Ok(false),
            };
            wanted.push((slot, label, column.changed.as_ref(), column.is_alike));
        }
        for (slot, label, changed, is_alike) in wanted {
            let field = match (changed, slot) {
                (Some(values), _) => {
                    draft.field(values, slot.filter(|_| is_alike), rewrite, warnings).await?
                }
                (None, slot) => {
                    draft.slots.extend(slot.cloned());
                    continue;
                }
            };
            let Some(field) = field else { return Ok(false) };
            draft.slots.push(Slot { label, field, position: 0 });
        }
        draft.finish(choice, rewrite).map(|()| true)
    }

    /// A series has one column, and where labels are tuples a new one would need more than its name.
    fn takes_columns(&self) -> bool {
        !self.is_series && self.columns.iter().all(|slot| !matches!(slot.label, Object::List(_)))
    }
}

impl Draft<'_> {
    /// Gives a changed column a field, and tells its name. `alike` is where it was, with this type.
    async fn field(
        &mut self,
        values: &Array,
        alike: Option<&Slot>,
        rewrite: &mut Rewrite,
        warnings: &mut Vec<Finding>,
    ) -> Result<Option<String>> {
        let old = alike.and_then(|slot| self.fields.iter().find(|(name, _)| *name == slot.field));
        let old = old.filter(|(_, block)| block.form().width() == 1).cloned();
        let shaped =
            |own: Array, old: &Array| if old.form().shape.len() > 1 { as_block(&own) } else { own };
        if let Some((name, block)) = &old
            && values.form().kind() == "categorical"
            && let Some(codes) = self.codes(values, name, block, rewrite).await?
        {
            self.changed.push((name.clone(), shaped(codes, block)));
            return Ok(Some(name.clone()));
        }
        let worded = with_word(values, self.stored.missing.clone());
        if let Some((name, block)) = old.filter(|_| values.form().kind() == "dense")
            && let Some(own) = StoredValues::in_place(&worded).await?
        {
            self.changed.push((name.clone(), shaped(own.array, &block)));
            return Ok(Some(name));
        }
        let Some(own) = StoredValues::new(&worded).await? else { return Ok(None) };
        if matches!(
            values.form().logical_type,
            Some(LogicalType::Zoned(_) | LogicalType::Ordered | LogicalType::Date)
        ) {
            warn_of_logical_types(&[values.form()], &self.stored.group.path, warnings);
        }
        let is_free = |name: &String| self.fields.iter().all(|(own, _)| own != name);
        let name = (self.fields.len()..)
            .map(|number| format!("values_block_{number}"))
            .find(is_free)
            .unwrap_or_default();
        self.attributes.push((format!("{name}_dtype"), own.type_name().as_str().into()));
        self.fields.push((name.clone(), own.array.clone()));
        self.changed.push((name.clone(), as_block(&own.array)));
        Ok(Some(name))
    }

    /// The codes of a categorical column, whose categories it puts in their own series.
    async fn codes(
        &self,
        values: &Array,
        field: &str,
        block: &Array,
        rewrite: &mut Rewrite,
    ) -> Result<Option<Array>> {
        let path = format!("meta/{field}/meta");
        let (Values::Categorical(all), Some(series)) =
            (values.load().await?, step(|| find_below(&self.stored.group, &path)).await?)
        else {
            return Ok(None);
        };
        let Some(categories) = StoredValues::in_place(&all.categories().clone().into()).await?
        else {
            return Ok(None);
        };
        let (count, table) = (categories.array.len(), step(|| series.child("table")).await?);
        if count > 0 {
            let index = Dense::from_numbers(&(0..count as i64).collect::<Vec<_>>());
            let fields =
                vec![(INDEX.to_owned(), index.into()), ("values".to_owned(), categories.array)];
            put_rows(&table, table.replaced(Array::record(count, fields)), rewrite);
            rewrite.remove_at(&series.path.join("_i_table"));
        }
        let codes = integers_like(block, all.codes())?;
        Ok((Some(codes.dtype()) == block.form().dtype()).then(|| codes.into()))
    }

    /// Makes the records, and the attributes fit them.
    fn finish(mut self, choice: &Choice, rewrite: &mut Rewrite) -> Result<()> {
        let Records { group, table, attributes, .. } = self.stored;
        let labels =
            |slots: &[&Slot]| Object::List(slots.iter().map(|slot| slot.label.clone()).collect());
        let mut fields = Vec::new();
        for (name, field) in self.fields {
            let own: Vec<&Slot> = self.slots.iter().filter(|slot| slot.field == name).collect();
            let positions: Vec<u64> = own.iter().map(|slot| slot.position).collect();
            let values = match self.changed.iter().find(|(changed, _)| *changed == name) {
                Some((_, values)) => values.clone(),
                None if name == INDEX => field.take(&choice.rows),
                None if own.is_empty() => continue,
                None => narrowed(&field, &positions)?.take(&choice.rows),
            };
            self.attributes.extend(
                (!own.is_empty()).then(|| (format!("{name}_kind"), pickled(&labels(&own), 1))),
            );
            fields.push((name, values));
        }
        let names: HashSet<&str> = fields.iter().map(|(name, _)| name.as_str()).collect();
        let all = labels(&self.slots.iter().collect::<Vec<_>>());
        let axes = Object::List(vec![Object::List(vec![Object::Int(1), all])]);
        let with_values =
            fields.iter().filter(|(name, _)| name != INDEX).map(|(name, _)| name.as_str().into());
        let queryable =
            self.stored.data_columns.iter().filter(|field| names.contains(name_of(field).as_str()));
        let lists = [
            ("non_index_axes", pickled(&axes, 3)),
            ("values_cols", pickled(&Object::List(with_values.collect()), 1)),
            ("data_columns", pickled(&Object::List(queryable.cloned().collect()), 1)),
        ];
        rewrite.reframe(
            lists.into_iter().fold(group.clone(), |frame, (name, list)| {
                with_attribute(&frame, name, Some(list))
            }),
        );

        // PyTables numbers its notes on the fields, and does without them.
        let is_current = |name: &String| {
            !name.starts_with("FIELD_") && self.attributes.iter().all(|(new, _)| new != name)
        };
        let kept: Attributes =
            attributes.iter().filter(|(name, _)| is_current(name)).cloned().collect();
        let records = table.replaced(Array::record(choice.rows.count(), fields));
        put_rows(table, records.with_attributes([kept, self.attributes].concat()), rewrite);
        Ok(())
    }
}

fn put_rows(stored: &Node, records: Node, rewrite: &mut Rewrite) {
    let rows = records.as_array().map_or(0, Array::len);
    rewrite.replace(stored, with_attribute(&records, ROWS, Some(Object::Int(rows.into()))));
}

/// Text, in which a word stands for each missing value. Other values stay as they are.
fn with_word(values: &Array, word: String) -> Array {
    if values.form().dtype() != Some(DType::Str) || values.form().shape.len() > 1 {
        return values.clone();
    }
    let texts = values.cast(DType::Str);
    texts.map(texts.form().clone(), move |part| {
        let part = part.into_dense()?;
        let all = part.strings().into_iter().flat_map(Strings::iter).enumerate();
        let all = all.map(|(at, text)| if part.is_valid(at) { text } else { word.as_bytes() });
        Ok(Dense::from_strings(all.collect()).into())
    })
}
