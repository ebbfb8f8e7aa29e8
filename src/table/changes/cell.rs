//! A plain value as one row of a column, if the column can hold it.

use super::{element, parts};
use crate::array::{Categorical, Dense, Dictionary, Object, Offsets, Ragged, Record, Values};
use crate::tree::{Array, Content, Form, conform};
use crate::{Result, limits};

/// `form` is that of one value.
pub fn of(value: Object, form: &Form) -> Result<Values> {
    fill(vec![value], vec![1], form)
}

/// Values of `form` at each position of `shape`, from a cell for each position.
fn fill(mut cells: Vec<Object>, mut shape: Vec<usize>, form: &Form) -> Result<Values> {
    for &len in &form.shape {
        limits::allocation(len.saturating_mul(cells.len() as u64), size_of::<Object>() as u64)?;
        let mut inner = Vec::new();
        for cell in cells {
            let items = items_of(cell, form)?.unwrap_or_else(|| vec![Object::None; len as usize]);
            let (given, wanted) = (items.len(), &form.shape);
            ensure!(
                given as u64 == len,
                Argument,
                "A value has the shape {wanted:?}, and this has {given} entries where {len} belong."
            );
            inner.extend(items);
        }
        cells = inner;
        shape.push(len as usize);
    }
    let valid = Some(cells.iter().map(|cell| u8::from(*cell != Object::None)).collect());
    let dense = |dtype| element::all(&cells, dtype, form)?.reshape(shape.clone());
    Ok(match &form.content {
        Content::Dense(dtype) => dense(*dtype)?.into(),
        Content::Sparse(dtype) => parts::sparse(dense(*dtype)?)?.into(),
        Content::Categorical(dtype) => {
            let mut categories = Dictionary::default();
            let codes = categories.encode_categories(&dense(*dtype)?)?;
            let codes = Dense::from_numbers(&codes).reshape(shape)?;
            Categorical::new(&codes, categories.into_values(*dtype)?.into())?.into()
        }
        Content::Ragged(item) => {
            let (mut offsets, mut items) = (Offsets::default(), Vec::new());
            for cell in cells {
                let own = items_of(cell, form)?.unwrap_or_default();
                offsets.push(own.len() as u64);
                items.extend(own);
            }
            let count = items.len();
            Ragged::new(offsets, fill(items, vec![count], item)?)?.with_valid(valid)?.into()
        }
        // Only records of one axis can be missing as a whole. In others, their fields are.
        Content::Record(_) => {
            let valid = valid.filter(|_| shape.len() == 1);
            Record::new(shape.clone(), fields(cells, &shape, form)?)?.with_valid(valid)?.into()
        }
    })
}

/// `None` for a missing cell.
fn items_of(cell: Object, form: &Form) -> Result<Option<Vec<Object>>> {
    Ok(Some(match cell {
        Object::None => return Ok(None),
        Object::List(items) => items,
        Object::Array(values) if !values.shape().is_empty() => values.to_list()?.into_list(),
        other => return Err(element::unfit(&other, &form.type_name())),
    }))
}

fn fields(cells: Vec<Object>, shape: &[usize], form: &Form) -> Result<Vec<(String, Values)>> {
    let mut columns = vec![Vec::new(); form.fields().len()];
    for (done, cell) in cells.into_iter().enumerate() {
        let entries = match cell {
            Object::None => {
                form.fields().iter().map(|(name, _)| (name.clone(), Object::None)).collect()
            }
            Object::Dict(entries) => entries,
            other => return Err(element::unfit(&other, &form.type_name())),
        };
        for (name, value) in entries {
            let unknown = || error!(Argument, "Its records have no field \"{name}\".");
            columns[form.field_position(&name).ok_or_else(unknown)?].push(value);
        }
        if let Some(absent) = columns.iter().position(|column| column.len() == done) {
            let name = &form.fields()[absent].0;
            bail!(Argument, "The value lacks the field \"{name}\". Give null to make it missing.");
        }
    }
    let field = |((name, form), cells): (&(String, Form), Vec<Object>)| {
        Ok((name.clone(), fill(cells, shape.to_vec(), form)?))
    };
    form.fields().iter().zip(columns).map(field).collect()
}

/// Wherever a column has had no value, and so has no type yet, it takes the type of this one.
pub fn typed_by(column: &Array, value: &Object) -> Result<Array> {
    let old = column.form().inside(1);
    if !old.nested().into_iter().any(Form::is_untyped) {
        return Ok(column.clone());
    }
    let new = typed(&old, &[value])?;
    if new
        .nested()
        .into_iter()
        .map(Form::is_untyped)
        .eq(old.nested().into_iter().map(Form::is_untyped))
    {
        return Ok(column.clone());
    }
    Ok(column.map(new.repeated(&[column.len()]), move |values| {
        let form = new.repeated(&[values.rows() as u64]);
        conform(values, &form)
    }))
}

fn typed(form: &Form, values: &[&Object]) -> Result<Form> {
    let values: Vec<&Object> = values.iter().copied().filter(|own| **own != Object::None).collect();
    if values.is_empty() || !form.shape.is_empty() {
        return Ok(form.clone());
    }
    if form.is_untyped() {
        // Beside a missing value, a list is ragged rather than of a fixed shape.
        let all = values.into_iter().cloned().chain([Object::None]).collect();
        return Ok(Form::of(&Values::from_object(&Object::List(all))?).inside(1));
    }
    let mut outcome = Ok(());
    let form = form.with_inner(&mut |name, inner| {
        let mut within = Vec::new();
        for value in &values {
            match (name, value) {
                (Some(name), _) => within.extend(value.get(name)),
                (None, Object::List(items)) => within.extend(items),
                _ => {}
            }
        }
        typed(inner, &within).unwrap_or_else(|error| {
            outcome = Err(error);
            inner.clone()
        })
    });
    outcome.map(|()| form)
}
