//! A column's labels, such as genes: keeping some of them, and seeing them as rows.

use std::rc::Rc;

use foldhash::HashSet;

use super::Table;
use super::column::{Column, Derivation, LabelCut};
use super::lineage::Lineage;
use crate::array::{Dense, Label, Labels, Rows, Runs, unknown_name};
use crate::tree::{Array, Content, Form};
use crate::{Result, limits};

impl Column {
    /// The column before any labels were left out, and the positions that are kept of it.
    pub(crate) fn uncut(&self) -> (&Column, Option<&Rows>) {
        match &self.origin {
            Derivation::Cut(cut) => (&cut.whole, Some(&cut.positions)),
            _ => (self, None),
        }
    }

    /// The last axis that has labels, and those.
    fn last_labels(&self) -> Result<(usize, Labels)> {
        let none = || error!(Argument, "The column \"{}\" has no labels.", self.name);
        self.labels().into_iter().next().ok_or_else(none)
    }

    /// Some of the stored positions of the axis that has these very labels, if one has.
    fn cut(&self, labels: &Labels, positions: &Rows) -> Result<Column> {
        let (whole, _) = self.uncut();
        let Some((axis, _)) = whole.labels().into_iter().find(|(_, own)| own.is(labels)) else {
            return Ok(self.clone());
        };
        whole.cut_to(axis, positions)
    }

    /// Some positions on an axis of a column that is not cut.
    pub(super) fn cut_to(&self, axis: usize, positions: &Rows) -> Result<Column> {
        let array = take_axis(&self.array, axis, positions)?;
        let cut = LabelCut { whole: self.clone(), axis, positions: positions.clone() };
        Ok(Column { name: self.name.clone(), array, origin: Derivation::Cut(cut.into()) })
    }
}

/// Ragged rows keep their spans, and so go on sharing their items with other columns.
fn take_axis(array: &Array, axis: usize, positions: &Rows) -> Result<Array> {
    let (Content::Ragged(_), Some(groups)) = (&array.form().content, array.groups()) else {
        return array.take_axis(axis, positions);
    };
    let items = take_axis(&groups.items, axis - 1, positions)?;
    Ok(Array::ragged(&groups.spans, items)?.take(array.selection()))
}

impl Table {
    /// The table with only these labels of a column, and of each column that shares its labels.
    pub(crate) fn keep_labels(&self, column: &str, wanted: &[Label]) -> Result<Table> {
        let column = self.resolve_whole(column)?;
        let positions = positions_of(&column.last_labels()?.1, wanted)?;
        let (whole, kept) = column.uncut();
        let positions = kept.map_or(positions.clone(), |kept| kept.take(&positions));
        let (_, labels) = whole.last_labels()?;
        let cut = |column: &Column| column.cut(&labels, &positions);
        Ok(Table {
            columns: Rc::new(self.columns.iter().map(cut).collect::<Result<_>>()?),
            main: self.main.as_ref().map(cut).transpose()?,
            ..self.clone()
        })
    }

    /// A column that has labels.
    pub(crate) fn labelled(&self, name: &str) -> Result<Column> {
        let column = self.resolve(name)?;
        column.last_labels().and(Ok(column))
    }

    /// A row for each label of a column, with the one column `label`.
    pub(crate) fn label_rows(&self, column: &Column) -> Result<Table> {
        let (whole, kept) = column.uncut();
        let (_, labels) = whole.last_labels()?;
        let table = Table::new(labels.count(), vec![("label".into(), as_dense(&labels)?.into())]);
        let rows = kept.unwrap_or(&table.rows).clone();
        Ok(Table { rows, level: Lineage::Labels, home: self.home.clone(), ..table })
    }

    /// The [`items`](Table::items) of a column. Those of a labelled sparse matrix gain `label`.
    pub(crate) async fn labelled_items(&self, column: Option<&str>) -> Result<Table> {
        let items = self.items(column).await?;
        let matrix = column.map(|name| self.resolve(name)).transpose()?;
        let form = matrix.as_ref().map(|matrix| matrix.array.form());
        let sparse = form.filter(|form| matches!(form.content, Content::Sparse(_)));
        let (Some(labels), Some(indices)) =
            (sparse.and_then(|form| form.labels(1)), items.find("indices"))
        else {
            return Ok(items);
        };
        let array = labels_at(&indices.array, as_dense(labels)?);
        let mut columns = items.columns.to_vec();
        columns.insert(1, Column { name: "label".into(), array, origin: Derivation::Computed });
        Ok(Table { columns: Rc::new(columns.into_iter().collect()), ..items })
    }
}

/// Where some labels stand, in their own order. One that stands several times is kept each time.
fn positions_of(labels: &Labels, wanted: &[Label]) -> Result<Rows> {
    let (mut positions, mut seen) = (Vec::new(), HashSet::default());
    let repeats = labels.repeats();
    for label in wanted {
        ensure!(seen.insert(label), Argument, "The label \"{label}\" is asked for twice.");
        let Some(first) = labels.position(label) else {
            let mut known = labels.iter().map(|label| label.to_string());
            return Err(unknown_name("label", &label.to_string(), &mut known));
        };
        positions.push(first as u64);
        positions.extend(repeats.get(&first).into_iter().flatten());
    }
    Ok(positions.into())
}

/// Integers if all are, and otherwise text.
fn as_dense(labels: &Labels) -> Result<Dense> {
    limits::allocation(labels.count(), size_of::<Label>() as u64)?;
    let integer = |label| if let Label::Int(int) = label { Some(int) } else { None };
    Ok(match labels.iter().map(integer).collect::<Option<Vec<i64>>>() {
        Some(integers) if !integers.is_empty() => Dense::from_numbers(&integers),
        _ => Dense::from_text(&labels.iter().map(|label| label.to_string()).collect::<Vec<_>>()),
    })
}

fn labels_at(indices: &Array, labels: Dense) -> Array {
    indices.map(Form::dense(labels.dtype(), vec![indices.len()]), move |indices| {
        let positions: Runs = indices.into_dense()?.to_u64s()?.into_iter().collect();
        ensure!(
            positions.end() <= labels.count() as u64,
            Corrupt,
            "An entry is in column {}, but the matrix has {} columns.",
            positions.end() - 1,
            labels.count()
        );
        Ok(labels.take(&positions)?.into())
    })
}
