//! Which of a frame's columns a table has, and what it has changed of them and of the index.

use super::named::Named;
use crate::array::{DType, Dense, Dictionary, Rows, Values};
use crate::format::python::pandas::{Holder, Place, Series};
use crate::layout::changes::as_dataset;
use crate::layout::columns::are_alike;
use crate::layout::encoding::without_mask;
use crate::table::Table;
use crate::tree::{Array, Container, Content, Form, LogicalType, Node, Origin};
use crate::{Finding, Result};

pub struct Choice {
    /// Among the frame's.
    pub rows: Rows,
    /// In the table's order.
    pub columns: Vec<Chosen>,
    /// The levels of the index that were changed, by their numbers, each with its chosen rows.
    pub levels: Vec<(usize, Array)>,
}

pub struct Chosen {
    pub place: Place,
    /// Its chosen rows, unless they are the frame's own.
    pub changed: Option<Array>,
    /// Whether those have the type that the frame's column has.
    pub is_alike: bool,
}

impl Choice {
    pub fn of(named: &Named, table: &Table) -> Choice {
        let (mut columns, mut levels) = (Vec::new(), Vec::new());
        for column in table.columns() {
            let changed = column.is_changed().then(|| table.chosen(column));
            if let Some(&level) = named.levels.get(&column.name) {
                levels.extend(changed.map(|values| (level, values)));
                continue;
            }
            let stored = named.table.find(&column.name);
            let is_alike =
                stored.is_some_and(|own| are_alike(own.array.form(), column.array.form()));
            let place = named.positions.get(&column.name).map(|&at| Place::Stored(at));
            let place = place.unwrap_or_else(|| Place::Added(column.name.clone()));
            columns.push(Chosen { place, changed, is_alike });
        }
        Choice { rows: table.source_rows(), columns, levels }
    }

    pub fn has_added(&self) -> bool {
        self.columns.iter().any(|column| matches!(column.place, Place::Added(_)))
    }
}

/// Changed values as pandas would hold them: like the `stored` ones, as far as they are alike.
pub async fn series(
    values: &Array,
    stored: Option<&Series>,
    at: &Node,
    warnings: &mut Vec<Finding>,
) -> Result<Series> {
    let (form, array) = (values.form(), values.clone());
    if let Some(Holder::MultiIndexLevel(_)) = stored.map(|own| &own.holder) {
        let (all, mut distinct) = (values.load().await?, Dictionary::default());
        let codes = Dense::from_numbers(&distinct.encode(&all)?);
        let distinct = distinct.into_values(form.dtype().unwrap_or(DType::Str))?;
        return Series::level(codes.into(), categories(distinct, form));
    }
    let like = stored.filter(|own| are_alike(own.array.form(), form)).map(|own| &own.holder);
    let is_flat = form.shape.len() == 1;
    let holder = match (like, &form.content) {
        (_, Content::Categorical(_)) if is_flat => {
            let Values::Categorical(all) = values.load().await? else {
                bail!(Corrupt, "Expected categories.")
            };
            let mut own = categories(all.categories().clone(), form);
            if let Some(Holder::Categorical(coded)) = like
                && matches!(coded.categories.holder, Holder::Strings(_) | Holder::Intervals)
            {
                own.holder = coded.categories.holder.clone();
            }
            return Series::categorical(
                all.codes().clone().into(),
                own,
                form.logical_type == Some(LogicalType::Ordered),
            );
        }
        (Some(own @ Holder::Mixed(_)), _) => {
            let message =
                "A changed column held values of unlike types, and all are written as text.";
            warnings.push(Finding::new("dtype-changed", &at.path, message.into()));
            own.clone()
        }
        (Some(own @ (Holder::Objects(_) | Holder::Strings(_) | Holder::Intervals)), _) => {
            own.clone()
        }
        (Some(Holder::Masked(_)), _) => Holder::Masked(without_mask(values)),
        (_, Content::Dense(dtype)) if is_flat && !dtype.is_string() => {
            match as_dataset(values).await? {
                Some(plain) => return Ok(Series::plain(plain)),
                None if dtype.is_real() => Holder::Masked(without_mask(values)),
                None => objects(values),
            }
        }
        _ => objects(values),
    };
    Ok(Series { array, holder })
}

/// `of` is the form of the values that have these categories.
fn categories(all: Dense, of: &Form) -> Series {
    let plain = Series::plain(all.into());
    match &of.logical_type {
        Some(LogicalType::Zoned(zone)) => plain.zoned(zone),
        _ if of.dtype().is_some_and(DType::is_string) => {
            Series { holder: objects(&plain.array), ..plain }
        }
        _ => plain,
    }
}

pub fn objects(values: &Array) -> Holder {
    let each = Origin::of_value(&values.form().inside(1));
    let origin = Origin::Sequence(Container::Objects(1), each.into());
    Holder::Objects(Node::from(values.clone()).with_origin(origin).into())
}
