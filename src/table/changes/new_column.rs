//! Columns from an expression, or from a value for each row.

use crate::array::{DType, Dense, Object, Offsets, Ragged, Values};
use crate::table::expression::Formula;
use crate::table::{Column, Derivation, Table};
use crate::tree::{Array, Content, Form, LogicalType, Stored, Untyped};
use crate::{Code, Error, Result};

impl Table {
    /// The table with these columns added or replaced. Each sees those before it.
    pub(crate) async fn with_columns(&self, columns: &[(String, Object)]) -> Result<Table> {
        let mut table = self.with_distinct_rows().await?;
        for (name, value) in columns {
            let old = table.whole_column(name);
            let name = old.map_or(name, |old| &old.name).clone();
            let old = old.map(|old| old.array.form());
            let array = match value {
                Object::Text(text) => Formula::new(&table, text).await?.into_array()?,
                data => table.given(data, old).await.map_err(|error| about(&name, error))?,
            };
            let array = array.clone().with_stages(array.stages() + 1);
            let array = old.map_or(array.clone(), |old| described_like(array, old));
            table = table.with(Column { name, array, origin: Derivation::Given }).await?;
        }
        Ok(table)
    }

    async fn given(&self, data: &Object, replaced: Option<&Form>) -> Result<Array> {
        let is_plain = matches!(data, Object::List(_));
        let values = match data {
            Object::Array(values) if !values.shape().is_empty() => values.clone(),
            Object::List(_) => {
                let values = Values::from_object(&with_bytes(data)?)?;
                if let Some(old) = replaced { as_ragged_as(values, old)? } else { values }
            }
            _ => bail!(Argument, "Give an expression, or an array with a value for each row."),
        };
        let (given, rows) = (values.rows(), self.count());
        ensure!(
            given as u64 == rows,
            Argument,
            "There are {given} values, but the table has {rows} rows."
        );
        let is_untyped = is_plain
            && matches!(&values, Values::Dense(own) if own.shape().len() == 1
                && own.valid().is_some_and(|valid| !valid.contains(&1)));
        let array = self.spread(values).await?;
        let stored = if is_untyped { Stored::new(Untyped) } else { Stored::default() };
        Ok(array.clone().with_form(Form { stored, ..array.form().clone() }))
    }
}

fn about(column: &str, error: Error) -> Error {
    match error.code() {
        Code::Argument | Code::Unsupported => {
            error!(Argument, "The column \"{column}\" cannot be made. {}", error.message())
        }
        _ => error,
    }
}

/// Among plain values an array of uint8 is one string of bytes, as it is where they are read.
fn with_bytes(value: &Object) -> Result<Object> {
    let field = |(name, field): &(String, Object)| Ok((name.clone(), with_bytes(field)?));
    Ok(match value {
        Object::Array(Values::Dense(own))
            if own.dtype() == DType::UInt8 && own.shape().len() == 1 =>
        {
            let one = Dense::from_binary([own.bytes()].into_iter().collect());
            Object::Array(one.reshape(Vec::new())?.into())
        }
        Object::List(items) => Object::List(items.iter().map(with_bytes).collect::<Result<_>>()?),
        Object::Dict(fields) => Object::Dict(fields.iter().map(field).collect::<Result<_>>()?),
        other => other.clone(),
    })
}

/// Lists that happen to be equally long stay lists, where they replace some.
fn as_ragged_as(values: Values, old: &Form) -> Result<Values> {
    let Some(old_items) = old.items(0) else { return Ok(values) };
    let ragged = match values {
        Values::Dense(dense) if dense.shape().len() > 1 => {
            let (rows, size) = (dense.shape()[0], dense.shape()[1]);
            let shape = [&[rows * size], &dense.shape()[2..]].concat();
            let offsets = Offsets::from_sizes((0..rows).map(|_| size as u64));
            Ragged::new(offsets, dense.reshape(shape)?.into())?
        }
        Values::Ragged(ragged) => ragged,
        other => return Ok(other),
    };
    Ok(ragged.map_items(|items| as_ragged_as(items, &old_items))?.into())
}

/// What was said of a column stays true of its new values, as far as they are of the same kind.
fn described_like(array: Array, old: &Form) -> Array {
    let form = array.form();
    let value = value_like(&form.inside(1), &old.inside(1));
    let axes = if value.axes.is_empty() || !form.axes.is_empty() {
        form.axes.clone()
    } else {
        old.outline(array.len()).axes
    };
    let form = Form { axes, ..value.repeated(&[array.len()]) };
    array.with_form(form)
}

fn value_like(new: &Form, old: &Form) -> Form {
    let mut value = new.with_inner(&mut |name, inner| {
        let before = match (&old.content, name) {
            (Content::Ragged(item), None) => Some(&**item),
            _ => name.and_then(|name| old.field_position(name)).map(|at| &old.fields()[at].1),
        };
        before.map_or_else(|| inner.clone(), |before| value_like(inner, before))
    });
    if value.shape != old.shape {
        return value;
    }
    if value.axes.is_empty() {
        value.axes.clone_from(&old.axes);
    }
    if matches!(
        (&old.logical_type, value.dtype()),
        (Some(LogicalType::Zoned(_)), Some(DType::Datetime(_)))
    ) {
        value.logical_type = value.logical_type.or(old.logical_type.clone());
    }
    match old.meaning.clone().filter(|_| value.meaning.is_none()) {
        // A meaning that the values cannot have was one of the old values alone.
        Some(meaning) => value.with_meaning(Some(meaning)).unwrap_or(value),
        None => value,
    }
}
