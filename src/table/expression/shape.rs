//! The form of an expression's values, which follows that of the columns that it reads.

use super::evaluate::evaluate;
use super::input::InputColumn;
use super::typed::{Operation, Reach, Typed};
use crate::Result;
use crate::array::{Dense, Number, Object, Offsets, Sparse, Values};
use crate::tree::{Array, Content, Form, Growth, Meaning};

/// What a number takes while it is computed.
const CELL_BYTES: u64 = 8;

pub struct Shape {
    pub form: Form,
    /// The input whose rows and items the result has, unless that is one value for each row.
    pub model: Option<usize>,
    /// The sparse inputs whose zeros have to be filled in.
    pub filled: Vec<usize>,
    pub growth: Growth,
}

impl Shape {
    pub fn of(root: &Typed, inputs: &[Array], len: u64) -> Result<Shape> {
        let forms: Vec<&Form> = inputs.iter().map(Array::form).collect();
        let (model, mut filled) = (model(root, &forms)?, sparse_among_others(root, &forms));
        let mut form = match model {
            Some(model) => holding(forms[model], root),
            None => root.form(vec![len]),
        };
        let mut growth = Growth::NONE;
        if let Some(dtype) = model.and_then(|model| innermost(forms[model]).dtype()) {
            growth.factor = CELL_BYTES.checked_div(dtype.size() as u64).unwrap_or(1);
        }
        if let Some(model) = model.filter(|&model| is_sparse(forms[model])) {
            if filled.contains(&model) || !keeps_zeros(root, &forms) {
                filled.push(model);
            } else {
                form.content = Content::Sparse(root.type_.dtype());
                // Where a row's own values have a say, its zeros may become something else.
                if !root.is_item_by_item() {
                    growth.row_bytes = form.width().saturating_mul(CELL_BYTES);
                }
            }
        }
        for &input in &filled {
            let bytes = forms[input].width().saturating_mul(CELL_BYTES);
            growth.row_bytes = growth.row_bytes.saturating_add(bytes);
        }
        Ok(Shape { form, model, filled, growth })
    }
}

fn model(root: &Typed, forms: &[&Form]) -> Result<Option<usize>> {
    let sources = root.sources();
    let is_ragged = |source: &usize| forms[*source].dtype().is_none();
    if let Some(ragged) = sources.iter().copied().find(is_ragged) {
        return Ok(Some(ragged));
    }
    let Some(&first) = sources.first() else { return Ok(None) };
    let shape = |source: usize| &forms[source].shape[1..];
    match sources.iter().find(|&&source| shape(source) != shape(first)) {
        Some(&other) if root.reach == Reach::Items => {
            let (first, other) = (shape(first), shape(other));
            bail!(
                Argument,
                "One side has the shape {first:?} in each row, and the other {other:?}."
            )
        }
        Some(_) => Ok(None),
        None => Ok((!shape(first).is_empty()).then_some(first)),
    }
}

fn is_sparse(form: &Form) -> bool {
    matches!(form.content, Content::Sparse(_))
}

fn innermost(form: &Form) -> &Form {
    if let Content::Ragged(item) = &form.content { innermost(item) } else { form }
}

/// The sparse inputs that meet another's items, which do not have their zeros in the same places.
fn sparse_among_others(root: &Typed, forms: &[&Form]) -> Vec<usize> {
    let parts = root.parts().into_iter().filter(|part| part.reach == Reach::Items);
    let meetings = parts.map(Typed::sources).filter(|sources| sources.len() > 1);
    let mut inputs: Vec<usize> = meetings.flatten().filter(|&at| is_sparse(forms[at])).collect();
    inputs.sort_unstable();
    inputs.dedup();
    inputs
}

/// A form with other values in it. Its axes keep their labels, and a picture stays one.
fn holding(model: &Form, root: &Typed) -> Form {
    let mut form = match &model.content {
        Content::Ragged(item) => {
            Form::new(model.shape.clone(), Content::Ragged(holding(item, root).into()))
        }
        _ => root.form(model.shape.clone()),
    };
    form.axes = model.axes.clone();
    if matches!(model.meaning, Some(Meaning::Image(Some(_)))) && root.type_.dtype().is_real() {
        form.meaning = model.meaning.clone();
    }
    form
}

/// Whether a sparse matrix suits the result, going by what a zero becomes in a trial row. That only
/// chooses how it is held: a row whose zeros become something else stores them all.
fn keeps_zeros(root: &Typed, forms: &[&Form]) -> bool {
    let is_none = |part: &&Typed| matches!(part.operation, Operation::Constant(Object::None));
    let may_be_null = forms.len() > 1 || root.parts().iter().any(is_none);
    let dtype = root.type_.dtype();
    if root.reach != Reach::Items || !(dtype.is_float() || dtype.is_real() && !may_be_null) {
        return false;
    }
    let inputs = forms.iter().map(|form| InputColumn::new(trial_row(form)?));
    inputs.collect::<Result<Vec<_>>>().is_ok_and(|inputs| {
        evaluate(root, &inputs).is_ok_and(|block| {
            block.is_valid(1) && block.cells.floats().get(1).is_some_and(|&zero| zero == 0.0)
        })
    })
}

/// Ones, so that they can be divided by. A sparse row has a single one, and then its zeros.
fn trial_row(form: &Form) -> Result<Values> {
    let ones = |dtype, count| Dense::collect(dtype, &mut (0..count).map(|_| Number::Int(1)));
    Ok(match form.content {
        Content::Sparse(dtype) => {
            let width = form.shape_of(1)[1];
            Sparse::new(Offsets::from_sizes([1]), vec![0], ones(dtype, 1)?, width)?.into()
        }
        Content::Dense(dtype) if dtype.is_real() => {
            ones(dtype, form.width())?.reshape(form.shape_of(1))?.into()
        }
        _ => form.blank()?,
    })
}
