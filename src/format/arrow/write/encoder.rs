//! Values as Arrow arrays of a planned type.

use std::cell::Cell;
use std::rc::Rc;

use arrow_data::transform::MutableArrayData;
use arrow_data::{ArrayData, ArrayDataBuilder};
use arrow_schema::{DataType, Field};

use super::buffers::{self, nulls};
use super::refusal::refused;
use crate::Result;
use crate::array::{Categorical, Dense, Offsets, Ragged, Record, Runs, Sparse, Values};
use crate::format::arrow::types;

/// Parquet repeats the categories in every row group, so past this size it keeps only those in use.
const REPEATED_CATEGORY_BYTES: usize = 16 << 20;

/// A field on its way out, with those inside it.
pub struct Encoder {
    pub field: Field,
    pub children: Vec<Encoder>,
    /// How many of the field's outermost types are fixed-size lists that stand for axes.
    pub axes: usize,
    /// If those lists are the source's own, [its flag](crate::format::arrow::stored::StoredField).
    has_hollow_lists: Option<Rc<Cell<bool>>>,
    /// No rows, but the categories so far: a file may add to them, and never change them.
    /// Boxed, since few of a wide table's many columns have any.
    categories: Option<Box<Values>>,
    /// How many of them an Arrow file has been given.
    given_categories: usize,
}

impl Encoder {
    pub fn new(
        field: Field,
        children: Vec<Encoder>,
        axes: usize,
        has_hollow_lists: Option<Rc<Cell<bool>>>,
    ) -> Encoder {
        Encoder { field, children, axes, has_hollow_lists, categories: None, given_categories: 0 }
    }

    pub fn encode(&mut self, values: Values) -> Result<ArrayData> {
        self.encode_flat(values.rows(), values)
    }

    /// The encoders of the fields that have none inside them, depth first.
    pub fn leaves(&self) -> Vec<&Encoder> {
        if self.children.is_empty() {
            return vec![self];
        }
        self.children.iter().flat_map(Encoder::leaves).collect()
    }

    /// Adds, for each dictionary depth first, the categories that it has gained since the last call.
    pub fn give_new_categories(&mut self, added: &mut Vec<ArrayData>) -> Result<()> {
        if let Some(Values::Categorical(so_far)) = self.categories.as_deref() {
            let (given, count) = (self.given_categories, so_far.categories().count());
            let new = so_far.categories().take(&(given as u64..count as u64).into())?;
            let data_type = types::value_type(types::leaves(&self.field)[0].data_type());
            let category = Field::new_list_field(data_type.clone(), true);
            added.push(self.along(&category, 0, count - given, new.into())?);
            self.given_categories = count;
        }
        self.children.iter_mut().try_for_each(|child| child.give_new_categories(added))
    }

    /// The categories so far, if Parquet's dictionary is to list them all.
    pub fn parquet_categories(&self) -> Option<&Dense> {
        self.text_categories().filter(|categories| {
            categories.memory() <= REPEATED_CATEGORY_BYTES
                || self.field.dict_is_ordered() == Some(true)
        })
    }

    /// The code and message of each loss that only the values have shown, in a leaf.
    pub fn losses(&self, is_parquet: bool, is_empty: bool) -> Vec<(&'static str, &'static str)> {
        let mut losses = Vec::new();
        let is_categorical = |leaf: &&Field| matches!(leaf.data_type(), DataType::Dictionary(..));
        if is_empty && types::leaves(&self.field).iter().any(is_categorical) {
            losses.push((
                "dropped",
                "Categories are stored with the rows, so an export without rows has none.",
            ));
        }
        if is_parquet && self.text_categories().is_some() && self.parquet_categories().is_none() {
            losses.push(("dropped", "There are too many categories to repeat in every row group, so Parquet keeps those in use, in order of appearance. Arrow keeps them all."));
        }
        if self.has_hollow_lists.as_ref().is_some_and(|flag| flag.get()) {
            losses.push(("dtype-changed", "Some fixed-size lists have only missing elements, and any list that is itself missing is written like them."));
        }
        losses
    }

    fn text_categories(&self) -> Option<&Dense> {
        let Some(Values::Categorical(so_far)) = self.categories.as_deref() else { return None };
        types::is_string(types::value_type(types::leaves(&self.field)[0].data_type()))
            .then(|| so_far.categories())
    }

    /// `len` values, which may lie along several axes.
    fn encode_flat(&mut self, len: usize, values: Values) -> Result<ArrayData> {
        self.along(&self.field.clone(), self.axes, len, values)
    }

    /// Wraps `len` values in the fixed-size lists that stand for their further axes.
    fn along(
        &mut self,
        field: &Field,
        axes: usize,
        len: usize,
        values: Values,
    ) -> Result<ArrayData> {
        let data = ArrayData::builder(field.data_type().clone()).len(len);
        let data = match (field.data_type(), values) {
            (DataType::FixedSizeList(item, size), values) if axes > 0 => {
                let present =
                    self.present_lists(&values, len, item).filter(|_| field.is_nullable());
                let items = self.along(item, axes - 1, len * *size as usize, values)?;
                data.nulls(nulls(present.as_deref(), len)).add_child_data(items)
            }
            (DataType::Null, _) => data,
            (data_type, Values::Dense(dense)) => {
                let present = dense.dtype().is_time().then(|| dense.present());
                let valid = present.as_deref().or(dense.valid());
                data.buffers(buffers::plain(data_type, &dense)?).nulls(nulls(valid, len))
            }
            (data_type, Values::Ragged(ragged)) => {
                let (data, offsets) =
                    (data.nulls(nulls(ragged.valid(), len)), ragged.offsets().clone());
                let items = self.children[0].encode(ragged.into_items())?;
                match *data_type {
                    DataType::FixedSizeList(_, size) => {
                        data.add_child_data(padded(items, &offsets, size as usize)?)
                    }
                    _ => data.buffers(buffers::list(data_type, &offsets)?).add_child_data(items),
                }
            }
            (_, Values::Record(record)) => {
                let data = data.nulls(nulls(record.valid(), len));
                let fields = self.children.iter_mut().zip(record.into_fields());
                let fields = fields.map(|(child, (_, values))| child.encode_flat(len, values));
                data.child_data(fields.collect::<Result<_>>()?)
            }
            (_, Values::Sparse(sparse)) => {
                return self.along(field, axes, len, sparse_as_record(&sparse)?);
            }
            (DataType::Dictionary(index, category), Values::Categorical(values)) => {
                self.dictionary(data, index, category, values)?
            }
            (other, Values::Categorical(_)) => {
                return Err(refused(format_args!("categories are not {other}")));
            }
        };
        data.build().map_err(refused)
    }

    /// Which of `len` fixed-size lists the source had, as far as their elements tell.
    fn present_lists(&self, values: &Values, len: usize, item: &Field) -> Option<Vec<u8>> {
        let Values::Dense(dense) = values else { return None };
        let may_be_hollow = self.has_hollow_lists.as_ref()?.get() && item.is_nullable();
        let valid = dense.valid().filter(|_| !may_be_hollow)?;
        Some(valid.chunks(valid.len() / len).map(|list| list.contains(&1).into()).collect())
    }

    fn dictionary(
        &mut self,
        data: ArrayDataBuilder,
        index: &DataType,
        category: &DataType,
        values: Categorical,
    ) -> Result<ArrayDataBuilder> {
        let values = Values::from(values);
        let mut all =
            self.categories.take().map_or_else(|| values.take(&Runs::default()), |all| Ok(*all))?;
        all.append(&values)?;
        self.categories = Some(all.take(&Runs::default())?.into());
        let Values::Categorical(all) = all else { unreachable!("appending keeps the kind") };
        let index = types::dtype(index)?;
        let bits = 8 * index.size() - usize::from(index.kind() == 'i');
        if all.categories().count() as u128 > 1 << bits {
            return Err(refused(format_args!("there are more categories than {index} can number")));
        }
        let category = Field::new_list_field(category.clone(), true);
        let categories =
            self.along(&category, 0, all.categories().count(), all.categories().clone().into())?;
        let codes: Vec<i32> = all.positions().map(|at| at.unwrap_or(0) as i32).collect();
        let valid: Vec<u8> = all.positions().map(|at| u8::from(at.is_some())).collect();
        Ok(data
            .add_buffer(Dense::from_numbers(&codes).cast(index)?.bytes().into())
            .nulls(nulls(Some(&valid), valid.len()))
            .add_child_data(categories))
    }
}

/// A sparse matrix as it is written: a record of two lists for each row.
pub fn sparse_as_record(sparse: &Sparse) -> Result<Values> {
    let lists = |items: Dense| Ragged::new(sparse.offsets().clone(), items.into());
    let fields = vec![
        ("indices".to_owned(), lists(Dense::from_numbers(sparse.indices()))?.into()),
        ("data".to_owned(), lists(sparse.data().clone())?.into()),
    ];
    Ok(Record::new(vec![sparse.offsets().groups()], fields)?.into())
}

/// A missing list of fixed size needs its items in Arrow, and has none in Parquet.
fn padded(items: ArrayData, offsets: &Offsets, size: usize) -> Result<ArrayData> {
    if offsets.spans().all(|span| span.len() == size) {
        return Ok(items);
    }
    let mut padded = MutableArrayData::new(vec![&items], true, offsets.groups() * size);
    for span in offsets.spans() {
        match span.len() {
            0 => padded.try_extend_nulls(size).map_err(refused)?,
            len if len == size => padded.try_extend(0, span.start, span.end).map_err(refused)?,
            _ => return Err(refused("a list does not have its column's fixed size")),
        }
    }
    Ok(padded.freeze())
}
