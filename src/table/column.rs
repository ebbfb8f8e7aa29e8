//! A column, and the labels, components and fields within it.

use std::mem::discriminant;
use std::rc::Rc;

use crate::Result;
use crate::array::{Index, Label, Labels, Rows, unknown_name};
use crate::tree::{Array, Content, Form};

/// A named array with all of its table's rows.
#[derive(Clone)]
pub struct Column {
    pub name: String,
    pub array: Array,
    pub origin: Derivation,
}

/// How a column came about, which tells a layout whether it can still export it.
#[derive(Clone)]
pub enum Derivation {
    /// The layout made it, under this name.
    Stored,
    /// It is one position on an axis of such a column.
    Within {
        column: String,
        axis: usize,
        position: u64,
    },
    /// It is another column with only some of its labels.
    Cut(Rc<LabelCut>),
    /// It is any other part of a column.
    Part(Rc<ColumnPart>),
    /// It is this column, which is itself not edited, with other values in some rows.
    Edited(Rc<Column>),
    /// A user added it, or put it in the place of another.
    Given,
    Computed,
}

pub struct ColumnPart {
    pub of: Column,
    pub which: Part,
}

/// A part of each row of a column.
#[derive(Clone)]
pub enum Part {
    /// Some positions on an axis.
    Positions(usize, Rows),
    Field(String),
    /// One of a ragged row's items.
    Item(i64),
}

/// Some positions on an axis of a column, which is itself not cut.
pub struct LabelCut {
    pub whole: Column,
    pub axis: usize,
    pub positions: Rows,
}

/// Only the kinds are compared.
impl PartialEq for Derivation {
    fn eq(&self, other: &Derivation) -> bool {
        discriminant(self) == discriminant(other)
    }
}

impl Column {
    pub(super) fn new(name: String, array: Array) -> Column {
        Column { name, array, origin: Derivation::Stored }
    }

    /// Whether a user has given it some or all of its values.
    pub(crate) fn is_changed(&self) -> bool {
        matches!(self.origin, Derivation::Edited(_) | Derivation::Given)
    }

    /// The column as it was before any edit.
    pub(crate) fn unedited(&self) -> &Column {
        if let Derivation::Edited(before) = &self.origin { before } else { self }
    }

    fn part(&self, which: Part) -> Derivation {
        Derivation::Part(ColumnPart { of: self.clone(), which }.into())
    }

    fn pick(&self, name: &str, axis: usize, position: u64) -> Result<Column> {
        let origin = match self.origin {
            Derivation::Stored => Derivation::Within { column: self.name.clone(), axis, position },
            _ => self.part(Part::Positions(axis, (position..position + 1).into())),
        };
        Ok(Column { name: name.to_owned(), array: self.array.pick(axis, position)?, origin })
    }

    /// Lets those of `picked` that are columns of this sparse matrix share one pass through it.
    pub(super) fn share_reads(&self, picked: &mut [Column]) -> Result<()> {
        if self.origin != Derivation::Stored
            || !matches!(self.array.form().content, Content::Sparse(_))
        {
            return Ok(());
        }
        let position_in_this = |origin: &Derivation| match origin {
            Derivation::Within { column, axis: 1, position } if *column == self.name => {
                Some(*position)
            }
            _ => None,
        };
        let (positions, arrays): (Vec<_>, Vec<_>) = picked
            .iter_mut()
            .filter_map(|column| Some((position_in_this(&column.origin)?, &mut column.array)))
            .unzip();
        if positions.len() > 1 {
            let together = self.array.take_axis(1, &positions.into())?.remembered();
            for (array, position) in arrays.into_iter().zip(0..) {
                *array = together.pick(1, position)?;
            }
        }
        Ok(())
    }

    /// The labels of each axis after the first, the last axis first.
    pub(super) fn labels(&self) -> Vec<(usize, Labels)> {
        fn collect(form: &Form, shift: usize) -> Vec<(usize, Labels)> {
            match form.items(0) {
                Some(items) => collect(&items, shift + 1),
                None => (1..form.shape.len())
                    .rev()
                    .filter_map(|axis| Some((axis + shift, form.labels(axis)?.clone())))
                    .collect(),
            }
        }
        collect(self.array.form(), 0)
    }

    /// What stands at a label, if an axis has it. A label that stands twice names nothing.
    pub(super) fn labelled(&self, name: &str, label: &Label) -> Option<Result<Column>> {
        self.labels().into_iter().find_map(|(axis, labels)| match labels.positions(label)[..] {
            [] => None,
            [position] => Some(self.pick(name, axis, position as u64)),
            ref several @ [first, second, ..] => Some(Err(error!(
                Argument,
                "The label \"{label}\" stands {count} times in the column \"{column}\". \
                 Choose by position, as in {column}[{first}] or {column}[{second}].",
                count = several.len(),
                column = self.name,
            ))),
        })
    }

    /// `column[component]`, on the first fixed axis after the rows, or else among each row's items.
    pub(super) fn component(&self, name: &str, component: &Label) -> Result<Column> {
        if let Label::Text(text) = component {
            let found = self.labelled(name, component).or_else(|| self.field(name, text));
            let what = if self.field_names().is_empty() { "label" } else { "field" };
            let unknown = || unknown_name(what, text, &mut self.inner_names().into_iter());
            return found.unwrap_or_else(|| Err(unknown()));
        }
        let axis =
            1 + std::iter::successors(self.array.form().items(0), |form| form.items(0)).count();
        match (self.array.form().axis_len(axis), component) {
            (Some(len), Label::Int(index)) => {
                self.pick(name, axis, Index::At(*index).resolve(len)?.get(0))
            }
            (None, &Label::Int(index)) if axis > 1 => Ok(Column {
                name: name.to_owned(),
                array: self.array.item(index),
                origin: self.part(Part::Item(index)),
            }),
            _ => bail!(Argument, "The column \"{}\" has no components.", self.name),
        }
    }

    /// A field of a column of records, or of ragged rows of them.
    pub(super) fn field(&self, name: &str, field: &str) -> Option<Result<Column>> {
        let named = |array: &Array| array.form().field_position(field).map(|at| array.field(at));
        let array = match (&self.array.form().content, self.array.groups()) {
            (Content::Ragged(_), Some(groups)) => {
                Array::ragged(&groups.spans, named(&groups.items)?)
                    .map(|ragged| ragged.take(self.array.selection()))
            }
            (Content::Ragged(item), None) => Ok(self.array.item_field(item.field_position(field)?)),
            _ => Ok(named(&self.array)?),
        };
        Some(array.map(|array| Column {
            name: name.to_owned(),
            array,
            origin: self.part(Part::Field(field.to_owned())),
        }))
    }

    pub(super) fn inner_names(&self) -> Vec<String> {
        let labels = self.labels();
        let labels = labels.iter().flat_map(|(_, labels)| labels.as_slice()).map(Label::to_string);
        labels.chain(self.field_names()).collect()
    }

    fn field_names(&self) -> Vec<String> {
        let form = self.array.form();
        let record = if let Content::Ragged(item) = &form.content { item } else { form };
        record.fields().iter().map(|(name, _)| name.clone()).collect()
    }
}
