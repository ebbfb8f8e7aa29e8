//! The structure of values, without the values.

use std::rc::Rc;

use super::field_index::FieldIndex;
use super::{LogicalType, Meaning, Stored};
use crate::Result;
use crate::array::{
    Axis, Categorical, DType, Dense, Labels, Offsets, Ragged, Record, Runs, Sparse, Values, volume,
};

/// A shape, what fills it, and what the file says of its axes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Form {
    pub shape: Vec<u64>,
    pub content: Content,
    /// Empty, or one for each axis.
    pub axes: Vec<Axis>,
    pub(crate) logical_type: Option<LogicalType>,
    pub(crate) meaning: Option<Meaning>,
    pub(crate) stored: Stored,
    pub(crate) field_index: FieldIndex<Form>,
}

/// What stands at each position of a [`Form`]'s shape.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Content {
    Dense(DType),
    Sparse(DType),
    /// With the categories' dtype.
    Categorical(DType),
    /// With the form of one item: for rows of points, its shape is `[3]`.
    Ragged(Rc<Form>),
    /// With the form of each field within one record: for a plain column, its shape is `[]`.
    Record(Rc<[(String, Form)]>),
}

impl Form {
    pub(crate) fn new(shape: Vec<u64>, content: Content) -> Form {
        let fields = if let Content::Record(fields) = &content { Some(fields) } else { None };
        let (field_index, stored) = (FieldIndex::of(fields), Stored::default());
        Form {
            shape,
            content,
            axes: Vec::new(),
            logical_type: None,
            meaning: None,
            stored,
            field_index,
        }
    }

    pub(crate) fn dense(dtype: DType, shape: Vec<u64>) -> Form {
        Form::new(shape, Content::Dense(dtype))
    }

    pub(crate) fn of(values: &Values) -> Form {
        let content = match values {
            Values::Dense(dense) => Content::Dense(dense.dtype()),
            Values::Sparse(sparse) => Content::Sparse(sparse.data().dtype()),
            Values::Categorical(categorical) => Content::Categorical(categorical.dtype()),
            Values::Ragged(ragged) => Content::Ragged(Form::of(ragged.items()).inside(1).into()),
            Values::Record(record) => {
                let inner = |(name, field): &(String, Values)| {
                    (name.clone(), Form::of(field).inside(record.shape().len()))
                };
                Content::Record(record.fields().iter().map(inner).collect())
            }
        };
        Form::new(values.shape().into_iter().map(|len| len as u64).collect(), content)
    }

    /// The kind's name, as JavaScript sees it.
    pub fn kind(&self) -> &'static str {
        match self.content {
            Content::Dense(_) => "dense",
            Content::Sparse(_) => "sparse",
            Content::Categorical(_) => "categorical",
            Content::Ragged(_) => "ragged",
            Content::Record(_) => "record",
        }
    }

    /// The type of the elements. Ragged values and records have none.
    pub fn dtype(&self) -> Option<DType> {
        match self.content {
            Content::Dense(dtype) | Content::Sparse(dtype) | Content::Categorical(dtype) => {
                Some(dtype)
            }
            Content::Ragged(_) | Content::Record(_) => None,
        }
    }

    /// The type of one value of this form, for a message: `list of float32[3]`.
    pub(crate) fn type_name(&self) -> String {
        let field = |(name, form): &(String, Form)| format!("{name}: {}", form.type_name());
        let element = match &self.content {
            Content::Dense(dtype) | Content::Categorical(dtype) => dtype.to_string(),
            Content::Sparse(dtype) => format!("sparse {dtype}"),
            Content::Ragged(item) => format!("list of {}", item.type_name()),
            Content::Record(fields) => {
                format!("{{{}}}", fields.iter().map(field).collect::<Vec<_>>().join(", "))
            }
        };
        let shape = if self.shape.is_empty() { String::new() } else { format!("{:?}", self.shape) };
        let zone = if let Some(LogicalType::Zoned(zone)) = &self.logical_type {
            format!(" of {zone}")
        } else {
            String::new()
        };
        [element, shape, zone].concat()
    }

    /// The length of axis 0. A form without axes counts as one row.
    pub(crate) fn rows(&self) -> u64 {
        self.shape.first().copied().unwrap_or(1)
    }

    /// The number of elements in a row.
    pub(crate) fn width(&self) -> u64 {
        volume(self.shape.get(1..).unwrap_or_default())
    }

    /// The shape that `rows` rows have in memory.
    pub(crate) fn shape_of(&self, rows: u64) -> Vec<usize> {
        let lens =
            self.shape.iter().enumerate().map(|(axis, &len)| if axis == 0 { rows } else { len });
        lens.map(|len| usize::try_from(len).unwrap_or(usize::MAX)).collect()
    }

    /// The form of `rows` rows, whichever they are: so it has no row labels.
    pub(crate) fn outline(&self, rows: u64) -> Form {
        let mut form = self.clone();
        form.shape[0] = rows;
        form.axes.iter_mut().take(1).for_each(|axis| axis.labels = None);
        form
    }

    /// The form of one position on the first `axes` axes.
    pub(crate) fn inside(&self, axes: usize) -> Form {
        Form {
            shape: self.shape[axes..].to_vec(),
            content: self.content.clone(),
            axes: self.axes.get(axes..).unwrap_or_default().to_vec(),
            logical_type: self.logical_type.clone(),
            meaning: self.meaning.clone(),
            stored: self.stored.clone(),
            field_index: self.field_index.clone(),
        }
    }

    /// This form at each position of `outer`.
    pub(crate) fn repeated(&self, outer: &[u64]) -> Form {
        let unnamed = vec![Axis::default(); if self.axes.is_empty() { 0 } else { outer.len() }];
        Form {
            shape: [outer, &self.shape].concat(),
            content: self.content.clone(),
            axes: [&unnamed[..], &self.axes].concat(),
            logical_type: self.logical_type.clone(),
            meaning: self.meaning.clone(),
            stored: self.stored.clone(),
            field_index: self.field_index.clone(),
        }
    }

    /// The form of a ragged array's items, were there `count` of them.
    pub(crate) fn items(&self, count: u64) -> Option<Form> {
        match &self.content {
            Content::Ragged(item) => Some(item.repeated(&[count])),
            _ => None,
        }
    }

    /// A record's fields, each within one record.
    pub(crate) fn fields(&self) -> &[(String, Form)] {
        match &self.content {
            Content::Record(fields) => fields,
            _ => &[],
        }
    }

    /// The position among a record's [`fields`](Form::fields) of the first with a name.
    pub(crate) fn field_position(&self, name: &str) -> Option<usize> {
        self.field_index.position(self.fields(), name)
    }

    /// This form, and those of its items and fields at any depth.
    pub(crate) fn nested(&self) -> Vec<&Form> {
        let mut forms = vec![self];
        match &self.content {
            Content::Ragged(item) => forms.extend(item.nested()),
            _ => self.fields().iter().for_each(|(_, field)| forms.extend(field.nested())),
        }
        forms
    }

    pub(crate) fn labels(&self, axis: usize) -> Option<&Labels> {
        self.axes.get(axis)?.labels.as_ref()
    }

    /// The form after choosing `count` positions on an axis. `positions` is called if it has labels.
    pub(super) fn taken(&self, axis: usize, count: u64, positions: &dyn Fn() -> Runs) -> Form {
        let mut form = self.clone();
        match (&self.content, axis) {
            (Content::Ragged(item), 2..) => {
                form.content = Content::Ragged(item.taken(axis - 2, count, positions).into())
            }
            _ => form.shape[axis] = count,
        }
        if axis > 0 {
            form.meaning.take_if(|meaning| matches!(meaning, Meaning::Image(_)));
        }
        if let Some(labels) = self.labels(axis) {
            form.axes[axis].labels = Some(labels.take(&positions()));
        }
        form
    }

    /// The form of one position on an axis after the first.
    pub(super) fn without_axis(&self, axis: usize) -> Form {
        let mut form = self.clone();
        if let Some(items) = self.items(0) {
            form.content = Content::Ragged(items.without_axis(axis - 1).inside(1).into());
            return form;
        }
        form.content = self.dtype().map_or(form.content, Content::Dense);
        form.shape.remove(axis);
        if !form.axes.is_empty() {
            form.axes.remove(axis);
        }
        form
    }

    /// The length of an axis. Past a ragged one, axes are those of the items.
    pub(crate) fn axis_len(&self, axis: usize) -> Option<u64> {
        match &self.content {
            Content::Ragged(item) if axis >= 2 => item.repeated(&[0]).axis_len(axis - 1),
            _ => self.shape.get(axis).copied(),
        }
    }

    /// The fewest bytes that a row can take in memory.
    pub(crate) fn least_row_bytes(&self) -> u64 {
        self.row_bytes(0, 0)
    }

    /// The bytes that a row takes in memory, if a string has `text` and a list has `items`.
    pub(super) fn row_bytes(&self, text: u64, items: u64) -> u64 {
        let within = |form: &Form| form.repeated(&[1]).row_bytes(text, items);
        let cell = match &self.content {
            Content::Dense(dtype) if dtype.is_string() => 8 + text,
            Content::Dense(dtype) => dtype.size() as u64,
            Content::Categorical(_) => 4,
            Content::Sparse(dtype) => return 8 + items * (4 + dtype.size() as u64),
            Content::Ragged(item) => within(item).saturating_mul(items).saturating_add(8),
            Content::Record(fields) => {
                fields.iter().fold(0u64, |sum, field| sum.saturating_add(within(&field.1)))
            }
        };
        cell.saturating_mul(self.width()).max(1)
    }

    /// Values of this form, but with no rows.
    pub(crate) fn empty(&self) -> Result<Values> {
        self.filler(0)
    }

    /// One row of this form that holds nothing.
    pub(crate) fn blank(&self) -> Result<Values> {
        self.filler(1)
    }

    pub(super) fn filler(&self, rows: u64) -> Result<Values> {
        let shape = self.shape_of(rows);
        let nothing = |dtype| Dense::zeros(dtype, vec![0]);
        let offsets = Offsets::from_sizes((0..rows).map(|_| 0));
        Ok(match &self.content {
            Content::Dense(dtype) => Dense::zeros(*dtype, shape)?.into(),
            Content::Sparse(dtype) => {
                Sparse::new(offsets, vec![], nothing(*dtype)?, shape[1])?.into()
            }
            Content::Categorical(dtype) => {
                let codes = Dense::zeros(DType::Int32, shape)?;
                let missing = Some(vec![0; codes.count()]);
                Categorical::new(&codes.with_valid(missing)?, nothing(*dtype)?.into())?.into()
            }
            Content::Ragged(item) => Ragged::new(offsets, item.repeated(&[0]).empty()?)?.into(),
            Content::Record(fields) => {
                let filler = |(name, field): &(String, Form)| {
                    Ok((name.clone(), field.repeated(&self.shape).filler(rows)?))
                };
                Record::new(shape, fields.iter().map(filler).collect::<Result<_>>()?)?.into()
            }
        })
    }
}
