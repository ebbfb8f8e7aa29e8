//! Arrays made of other arrays.

use std::ops::Range;
use std::rc::Rc;

use super::array::Change;
use super::retained::Keeping;
use super::{Array, Content, Form, Lazy};
use crate::array::{DType, Dense, Index, Ragged, Record, Rows, Runs, Values};
use crate::{Result, limits};

impl From<Values> for Array {
    fn from(values: Values) -> Array {
        Array::new(Form::of(&values), InMemory(Rc::new(values)))
    }
}

impl From<Dense> for Array {
    fn from(dense: Dense) -> Array {
        Values::from(dense).into()
    }
}

struct InMemory(Rc<Values>);

impl Lazy for InMemory {
    fn read(&self, rows: &Runs) -> Result<Values> {
        if rows.is_all(self.0.rows() as u64) {
            Ok(Values::clone(&self.0))
        } else {
            self.0.take(rows)
        }
    }

    fn row_bytes(&self) -> Option<u64> {
        Some((self.0.memory() / self.0.rows().max(1)) as u64)
    }

    fn is_uneven(&self) -> bool {
        self.0.is_uneven()
    }

    fn weigh(&self, rows: &Runs, _: u64) -> Result<u64> {
        Ok(self.0.weigh(rows))
    }

    fn is_in_memory(&self) -> bool {
        true
    }

    fn field(&self, position: usize) -> Option<Array> {
        let Values::Record(record) = &*self.0 else { return None };
        record.valid().is_none().then(|| record.fields()[position].1.clone().into())
    }
}

impl Array {
    /// A record of `len` rows, which every field must have.
    pub(crate) fn record(len: u64, fields: Vec<(String, Array)>) -> Array {
        let forms = fields.iter().map(|(name, field)| (name.clone(), field.form().inside(1)));
        let stages = fields.iter().map(|(_, field)| field.stages()).sum();
        Array::new(Form::new(vec![len], Content::Record(forms.collect())), Fields(fields))
            .with_stages(stages)
    }

    /// A record's field, by its position among the form's.
    pub(crate) fn field(&self, position: usize) -> Array {
        let form = self.form().fields()[position].1.repeated(&self.form().shape);
        if let Some(field) = self.lazy.field(position) {
            let field = field.take(&self.rows);
            return if form.has_meaning() { field.with_meanings_of(&form) } else { field };
        }
        self.map(form, move |values| field_of(values, position))
    }

    /// One field of the records that are a ragged array's items.
    pub(crate) fn item_field(&self, position: usize) -> Array {
        let field = self.form().items(0).map(|items| items.fields()[position].1.clone());
        let form = Form::new(vec![self.len()], Content::Ragged(field.expect("ragged rows").into()));
        self.map(form, move |values| {
            let ragged = into_ragged(values)?;
            Ok(ragged.with_items(field_of(ragged.items().clone(), position)?)?.into())
        })
    }

    /// One item of each row of a ragged array. It is missing where a row is too short.
    pub(crate) fn item(&self, index: i64) -> Array {
        self.map(self.form().items(self.len()).expect("ragged rows"), move |values| {
            let ragged = into_ragged(values)?;
            let place = |span: Range<usize>| {
                Index::At(index)
                    .resolve(span.len() as u64)
                    .ok()
                    .map(|within| span.start as u64 + within.get(0))
            };
            let places: Vec<Option<u64>> = ragged.offsets().spans().map(place).collect();
            let valid: Vec<u8> = places.iter().map(|place| place.is_some().into()).collect();
            let mut items = ragged.into_items();
            let spare = items.rows() as u64;
            items.append(&Form::of(&items).blank()?)?;
            items
                .take(&places.into_iter().map(|place| place.unwrap_or(spare)).collect())?
                .masked(&valid)
        })
    }

    /// A record's fields.
    pub(crate) fn fields(&self) -> Vec<(String, Array)> {
        let names = self.form().fields().iter().map(|(name, _)| name.clone());
        names.enumerate().map(|(position, name)| (name, self.field(position))).collect()
    }

    /// Changes each block of rows, as it is read, into as many rows of `form`.
    pub(crate) fn map(
        &self,
        form: Form,
        change: impl Fn(Values) -> Result<Values> + 'static,
    ) -> Array {
        self.map_growing(form, Growth::NONE, change)
    }

    /// As [`map`](Array::map), where the rows become larger, so that a block must have fewer.
    pub(crate) fn map_growing(
        &self,
        form: Form,
        growth: Growth,
        change: impl Fn(Values) -> Result<Values> + 'static,
    ) -> Array {
        let (source, row_bytes) = (self.clone(), growth.of(self.row_bytes(), 1));
        self.through(form, Rc::new(Mapped { source, row_bytes, growth, change: Rc::new(change) }))
    }

    /// A rectangular array as another dtype.
    pub(crate) fn cast(&self, dtype: DType) -> Array {
        let form = Form { content: Content::Dense(dtype), ..self.form().clone() };
        self.map(form, move |values| Ok(values.into_dense()?.cast(dtype)?.into()))
    }

    /// A view of some positions on any axis. On ragged rows, axis 1 counts within each row.
    pub(crate) fn select_axis(&self, axis: usize, index: &Index) -> Result<Array> {
        if *index == Index::ALL {
            return Ok(self.clone());
        }
        if let (Content::Ragged(_), 1) = (&self.form().content, axis) {
            return Ok(self.select_within(index));
        }
        let Some(len) = self.form().axis_len(axis) else {
            let shape = &self.form().shape;
            return Err(
                self.blame(error!(Index, "There are too many indices for the shape {shape:?}."))
            );
        };
        self.take_axis(axis, &index.resolve(len).map_err(|error| self.blame(error))?)
    }

    /// One position of a fixed axis after the first, without that axis.
    pub(crate) fn pick(&self, axis: usize, position: u64) -> Result<Array> {
        if let (Content::Ragged(_), Some(groups)) = (&self.form().content, self.groups()) {
            return Ok(Array::ragged(&groups.spans, groups.items.pick(axis - 1, position)?)?
                .take(&self.rows));
        }
        let kept = self.take_axis(axis, &(position..position + 1).into())?;
        Ok(kept.map(kept.form().without_axis(axis), move |values| without_axis(values, axis)))
    }

    /// A view of some positions on a fixed axis, which must exist.
    pub(crate) fn take_axis(&self, axis: usize, positions: &Rows) -> Result<Array> {
        if axis == 0 {
            return Ok(self.take(positions));
        }
        limits::allocation(positions.count(), 16)?;
        let positions = positions.runs();
        let form = self.form().taken(axis, positions.count(), &|| positions.clone());
        if axis > 1 {
            return Ok(self.map(form, move |values| values.take_axis(axis, &positions)));
        }
        if let Some(transpose) = self.lazy.transposed() {
            let narrower = Array::by_columns(transpose.take(&positions.into()))?;
            return Ok(self.through(form, narrower.lazy));
        }
        let (ascending, restore) = positions.ascending();
        let row_bytes = self.lazy.column_bytes(&ascending).unwrap_or_else(|| self.row_bytes());
        let (inner, keeping) = (self.lazy.clone(), Keeping::of(self));
        let columns = Columns { inner, ascending, restore, row_bytes, keeping };
        Ok(self.through(form, Rc::new(columns)))
    }
}

fn field_of(values: Values, position: usize) -> Result<Values> {
    let Values::Record(record) = values else {
        bail!(Corrupt, "Expected records, not {} values.", values.kind());
    };
    let valid = record.valid().map(<[u8]>::to_vec);
    let field = record.into_fields().swap_remove(position).1;
    if let Some(valid) = valid { field.masked(&valid) } else { Ok(field) }
}

fn into_ragged(values: Values) -> Result<Ragged> {
    match values {
        Values::Ragged(ragged) => Ok(ragged),
        other => bail!(Corrupt, "Expected ragged rows, not {} values.", other.kind()),
    }
}

/// Drops an axis of length 1.
fn without_axis(values: Values, axis: usize) -> Result<Values> {
    if let Values::Ragged(ragged) = &values {
        return Ok(ragged.with_items(without_axis(ragged.items().clone(), axis - 1)?)?.into());
    }
    let mut shape = values.shape();
    shape.remove(axis);
    Ok(values.into_dense()?.reshape(shape)?.into())
}

struct Fields(Vec<(String, Array)>);

impl Lazy for Fields {
    fn read(&self, rows: &Runs) -> Result<Values> {
        // All are tried before any fails, so that a slow source learns of every field's bytes at once.
        let fields: Vec<_> =
            self.0.iter().map(|(name, field)| Ok((name.clone(), field.read(rows)?))).collect();
        Ok(Record::new(vec![rows.count() as usize], fields.into_iter().collect::<Result<_>>()?)?
            .into())
    }

    fn row_bytes(&self) -> Option<u64> {
        Some(self.0.iter().fold(0, |sum, (_, field)| sum.saturating_add(field.row_bytes())))
    }

    fn is_uneven(&self) -> bool {
        self.0.iter().any(|(_, field)| field.is_uneven())
    }

    fn weigh(&self, rows: &Runs, limit: u64) -> Result<u64> {
        Array::weigh_all(&mut self.0.iter().map(|(_, field)| (field, rows)), limit)
    }

    fn page_bytes(&self) -> u64 {
        self.0.iter().fold(0, |sum, (_, field)| sum.saturating_add(field.page_bytes()))
    }

    fn reach(&self, row: u64, bytes: u64) -> u64 {
        self.0.iter().map(|(_, field)| field.reach(row, bytes)).min().unwrap_or(u64::MAX)
    }

    fn guide(&self) -> Option<&Array> {
        self.0.iter().map(|(_, field)| field).find(|field| field.is_scattered())
    }

    fn is_scattered(&self) -> bool {
        self.0.iter().any(|(_, field)| field.is_scattered())
    }

    fn field(&self, position: usize) -> Option<Array> {
        Some(self.0[position].1.clone())
    }
}

/// How much larger rows become: by a factor, and then each by some bytes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Growth {
    pub factor: u64,
    pub row_bytes: u64,
}

impl Growth {
    pub const NONE: Growth = Growth { factor: 1, row_bytes: 0 };

    fn of(self, bytes: u64, rows: u64) -> u64 {
        bytes.saturating_mul(self.factor).saturating_add(self.row_bytes.saturating_mul(rows))
    }
}

struct Mapped {
    /// Only its reader counts, not its selection.
    source: Array,
    row_bytes: u64,
    growth: Growth,
    change: Rc<Change>,
}

impl Lazy for Mapped {
    fn read(&self, rows: &Runs) -> Result<Values> {
        check_size(&*self.source.lazy, rows, self.row_bytes)?;
        (self.change)(self.source.lazy.read(rows)?)
    }

    fn is_scattered(&self) -> bool {
        self.source.lazy.is_scattered()
    }

    fn row_bytes(&self) -> Option<u64> {
        Some(self.row_bytes)
    }

    fn is_uneven(&self) -> bool {
        self.source.lazy.is_uneven()
    }

    fn weigh(&self, rows: &Runs, limit: u64) -> Result<u64> {
        Ok(self.growth.of(self.source.lazy.weigh(rows, limit)?, rows.count()))
    }

    fn page_bytes(&self) -> u64 {
        self.source.page_bytes()
    }

    fn mapping(&self) -> Option<(&Array, Rc<Change>)> {
        (self.growth == Growth::NONE).then(|| (&self.source, self.change.clone()))
    }

    fn reach(&self, row: u64, bytes: u64) -> u64 {
        self.source.lazy.reach(row, bytes)
    }

    fn guide(&self) -> Option<&Array> {
        self.source.lazy.guide()
    }
}

struct Columns {
    inner: Rc<dyn Lazy>,
    ascending: Runs,
    restore: Option<Runs>,
    row_bytes: u64,
    keeping: Option<Keeping>,
}

impl Lazy for Columns {
    fn read(&self, rows: &Runs) -> Result<Values> {
        check_size(&*self.inner, rows, self.row_bytes)?;
        let values = match self.keeping {
            Some(keeping) => keeping.read_columns(&self.inner, rows, &self.ascending)?,
            None => self.inner.read_columns(rows, &self.ascending)?,
        };
        match &self.restore {
            Some(restore) => values.take_axis(1, restore),
            None => Ok(values),
        }
    }

    fn row_bytes(&self) -> Option<u64> {
        Some(self.row_bytes)
    }

    fn is_uneven(&self) -> bool {
        self.inner.is_uneven()
    }

    fn weigh(&self, rows: &Runs, limit: u64) -> Result<u64> {
        self.inner.weigh(rows, limit)
    }

    fn page_bytes(&self) -> u64 {
        self.inner.page_bytes()
    }
}

/// Refuses rows that a view would make small, but that `inner` could not hold first.
fn check_size(inner: &dyn Lazy, rows: &Runs, row_bytes: u64) -> Result<()> {
    limits::allocation(rows.count(), if inner.is_uneven() { 8 } else { row_bytes }).map(drop)
}
