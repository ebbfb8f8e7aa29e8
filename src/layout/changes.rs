//! Changed columns for the layouts whose loaders read nothing but plain datasets.

use super::columns::{are_whole, changed, refilled};
use super::encoding::has_missing;
use super::rewrite::Rewrite;
use crate::Result;
use crate::array::{DType, Dense, Number, Offsets, Record, Values};
use crate::format::was_variable_length;
use crate::table::{Column, Table};
use crate::tree::{Array, Content, Form, Node};

/// The chosen rows of an edited, replaced or added column, as one dataset.
pub struct Change<'a> {
    pub name: &'a str,
    /// Of a ragged column, its items.
    pub values: Array,
    /// What divides those.
    pub offsets: Option<Offsets>,
}

impl<'a> Change<'a> {
    /// `None` unless plain datasets can hold all of a table's columns.
    pub async fn all(table: &'a Table) -> Result<Option<Vec<Change<'a>>>> {
        if !are_whole(table) {
            return Ok(None);
        }
        let mut changes = Vec::new();
        for column in changed(table) {
            let Some(change) = Change::of(table, column).await? else { return Ok(None) };
            changes.push(change);
        }
        Ok(Some(changes))
    }

    pub async fn of(table: &Table, column: &'a Column) -> Result<Option<Change<'a>>> {
        let (mut values, mut offsets) = (table.chosen(column), None);
        if let Content::Ragged(_) = values.form().content {
            if has_missing(&values.sizes()).await? {
                return Ok(None);
            }
            let (own, items) = values.flatten().await?;
            (values, offsets) = (items, Some(own));
        }
        Ok(as_dataset(&values).await?.map(|values| Change { name: &column.name, values, offsets }))
    }

    /// Puts it in the place of a stored array, or else beside the others in a group. Fails if the
    /// group cannot have a child of its name.
    pub async fn put(
        &self,
        stored: Option<&Node>,
        group: &Node,
        rewrite: &mut Rewrite,
    ) -> Result<bool> {
        rewrite.put(stored, group, self.name, refilled(stored, &self.values)).await
    }
}

/// The offsets of some of a table's ragged columns, if there are any and all have the same.
pub async fn common_offsets(table: &Table, columns: &[&Column]) -> Result<Option<Offsets>> {
    let mut common = None;
    for column in columns {
        let (own, _) = table.chosen(column).locate_items().await?;
        if *common.get_or_insert_with(|| own.clone()) != own {
            return Ok(None);
        }
    }
    Ok(common)
}

/// The values as NumPy holds them: categories spelled out, and NaN or NaT where one is missing.
/// `None` if it has no such array.
pub async fn as_dataset(values: &Array) -> Result<Option<Array>> {
    let is_nested = |form: &&Form| match form.content {
        Content::Ragged(_) => !was_variable_length(values.form()),
        _ => form.kind() == "sparse",
    };
    if values.form().nested().iter().any(is_nested) {
        return Ok(None);
    }
    let mut parts = values.forward().parts();
    while let Some(part) = parts.next().await? {
        if filled(part)?.is_none() {
            return Ok(None);
        }
    }
    Ok(Some(values.map(decoded(values.form()), |part| {
        filled(part)?.ok_or_else(|| error!(Corrupt, "The rows changed while they were being read."))
    })))
}

/// The values in another dtype, if that holds each of them exactly.
pub async fn exactly_as(values: &Array, dtype: DType) -> Result<Option<Array>> {
    let is_same = |(own, cast): (Number, Number)| {
        own == cast || own.to_f64().is_nan() && cast.to_f64().is_nan()
    };
    let Some(own) =
        values.form().dtype().filter(|own| *own == dtype || own.is_real() && dtype.is_real())
    else {
        return Ok(None);
    };
    let mut parts = values.forward().parts();
    while own != dtype
        && let Some(part) = parts.next_dense().await?
    {
        if !part.numbers().zip(part.cast(dtype)?.numbers()).all(is_same) {
            return Ok(None);
        }
    }
    Ok(Some(values.cast(dtype)))
}

fn decoded(form: &Form) -> Form {
    match form.content {
        Content::Categorical(dtype) => Form::dense(dtype, form.shape.clone()),
        _ => form.with_inner(&mut |_, inner| decoded(inner)),
    }
}

fn filled(values: Values) -> Result<Option<Values>> {
    Ok(match values {
        Values::Record(record) if record.valid().is_none() => {
            let shape = record.shape().to_vec();
            let field = |(name, field)| Ok(filled(field)?.map(|field| (name, field)));
            let fields: Option<_> =
                record.into_fields().into_iter().map(field).collect::<Result<_>>()?;
            fields.map(|fields| Record::new(shape, fields)).transpose()?.map(Values::from)
        }
        Values::Ragged(rows) if rows.valid().is_none() => filled(rows.items().clone())?
            .map(|items| rows.with_items(items))
            .transpose()?
            .map(Values::from),
        Values::Record(_) | Values::Ragged(_) => None,
        other => with_blanks(other.into_dense()?)?.map(Values::from),
    })
}

fn with_blanks(dense: Dense) -> Result<Option<Dense>> {
    let (Some(valid), dtype) = (dense.valid(), dense.dtype()) else { return Ok(Some(dense)) };
    let blank = match dtype {
        _ if dtype.is_time() => Number::Int(i64::MIN.into()),
        _ if dtype.is_float() => Number::Float(f64::NAN),
        _ => return Ok(None),
    };
    let mut numbers =
        dense.numbers().zip(valid).map(|(own, flag)| if *flag == 0 { blank } else { own });
    Dense::collect(dtype, &mut numbers)?.reshape(dense.shape().to_vec()).map(Some)
}
