//! An expression's cells as values of its dtype and shape.

use deckle_kernels::flags;

use super::block::{Block, Extent, Items};
use super::cells::Cells;
use super::typed::Type;
use crate::array::{DType, Dense, Number, Offsets, Ragged, Sparse, Values};
use crate::tree::Form;
use crate::{Result, limits};

/// Where the cells of some values stand.
pub enum Outline {
    /// In an array of this shape.
    Cells(Vec<usize>),
    Ragged {
        offsets: Offsets,
        valid: Option<Vec<u8>>,
        items: Box<Outline>,
    },
}

impl Outline {
    pub fn of(values: &Values) -> Outline {
        let Values::Ragged(ragged) = values else { return Outline::Cells(values.shape()) };
        Outline::Ragged {
            offsets: ragged.offsets().clone(),
            valid: ragged.valid().map(<[u8]>::to_vec),
            items: Outline::of(ragged.items()).into(),
        }
    }
}

pub fn shaped(block: Block, type_: &Type, outline: Outline) -> Result<Values> {
    let valid_rows = match (&block.extent, &outline) {
        (Extent::Items(items), Outline::Ragged { .. }) => items.valid.as_deref().map(flags::bytes),
        _ => None,
    };
    let values = fill(outline, block, type_)?;
    if let Some(valid) = valid_rows { values.masked(&valid) } else { Ok(values) }
}

fn fill(outline: Outline, block: Block, type_: &Type) -> Result<Values> {
    Ok(match outline {
        Outline::Cells(shape) if matches!(type_, Type::Category(_)) => {
            let valid = block.valid.as_deref().map(flags::bytes);
            block.cells.texts().to_categorical(type_.dtype(), valid, shape)?.into()
        }
        Outline::Cells(shape) => dense(block, type_.dtype())?.reshape(shape)?.into(),
        Outline::Ragged { offsets, valid, items } => {
            Ragged::new(offsets, fill(*items, block, type_)?)?.with_valid(valid)?.into()
        }
    })
}

/// The cells that are not zero. What stands for a row's zeros is stored for each of them.
pub fn sparse(block: &Block, items: &Items, form: &Form) -> Result<Values> {
    let (dtype, width) = (form.dtype().expect("a matrix"), form.shape_of(0)[1]);
    let (zeros, numbers) = (items.zeros.as_deref().unwrap_or_default(), block.cells.floats());
    let is_stored = |&(_, cell): &(u32, usize)| numbers[cell] != 0.0 || !block.is_valid(cell);
    let (mut offsets, mut entries) = (Offsets::default(), Vec::new());
    for (span, &zeros) in items.offsets.spans().zip(zeros) {
        let mut row: Vec<(u32, usize)> = span.map(|cell| (items.columns[cell], cell)).collect();
        if let Some((_, zero)) = row.pop_if(|_| zeros > 0).filter(is_stored) {
            limits::allocation((entries.len() + width) as u64, 24)?;
            let stored = std::mem::take(&mut row);
            row.extend((0..width as u32).map(|column| (column, zero)));
            stored.into_iter().for_each(|entry| row[entry.0 as usize] = entry);
        }
        row.retain(is_stored);
        offsets.push(row.len() as u64);
        entries.append(&mut row);
    }
    let (columns, cells): (Vec<u32>, Vec<usize>) = entries.into_iter().unzip();
    let data = dense(block.gather(&cells, Extent::Rows), dtype)?;
    ensure!(
        dtype.is_float() || data.valid().is_none(),
        Argument,
        "One value is missing, which a sparse matrix of {dtype} cannot hold. Multiply by 1.0."
    );
    Ok(Sparse::new(offsets, columns, data.with_valid(None)?, width)?.into())
}

/// NaN stays NaN among floats, and is null among the rest. A null holds what a format without masks
/// should store for it: NaN, `NaT`, zero or empty text.
fn dense(block: Block, dtype: DType) -> Result<Dense> {
    let valid = if dtype.is_float() { block.not_null() } else { block.valid.clone() };
    let dense = match (&block.cells, dtype) {
        (Cells::Texts(texts), _) => texts.to_dense(dtype, valid.as_deref())?,
        (_, DType::Bool) => {
            let flags = flags::bytes(&block.into_truths());
            Dense::from_bytes(dtype, vec![flags.len()], flags)?
        }
        (Cells::Ints(ints), DType::Int64) if valid.is_none() => Dense::from_numbers(ints),
        (_, DType::Datetime(unit)) => counts(&block, unit.nanoseconds().unwrap_or(1), dtype)?,
        _ if !dtype.is_float() => counts(&block, 1, dtype)?,
        (cells, _) => {
            let mut floats = cells.floats().into_owned();
            flags::fill_invalid(&mut floats, valid.as_deref(), f64::NAN);
            match dtype {
                DType::Float64 => Dense::from_numbers(&floats),
                DType::Float32 => {
                    Dense::from_numbers(&floats.iter().map(|&x| x as f32).collect::<Vec<_>>())
                }
                _ => Dense::from_numbers(&floats).cast(dtype)?,
            }
        }
    };
    dense.with_valid(valid.as_deref().map(flags::bytes))
}

/// Each integer in units of `unit`. Integers are computed exactly, so some may not fit.
fn counts(block: &Block, unit: i128, dtype: DType) -> Result<Dense> {
    let (len, size, range) = (block.cells.len(), dtype.size(), dtype.integers());
    let filler = if dtype.is_time() { i64::MIN.into() } else { 0 };
    let mut bytes = Vec::with_capacity(len * size);
    for cell in 0..len {
        let count = match block.cells.number(cell) {
            _ if !block.is_valid(cell) => Some(filler),
            Number::Int(int) => Some(if unit == 1 { int } else { int / unit }),
            Number::Float(_) => None,
        };
        let Some(count) = count.filter(|count| range.contains(count)) else {
            ensure!(!dtype.is_time(), Argument, "One value is beyond the range of {dtype}.");
            let number = match block.cells.number(cell) {
                Number::Int(int) => int.to_string(),
                Number::Float(float) => float.to_string(),
            };
            bail!(Argument, "One value is {number}, which {dtype} cannot hold. Multiply by 1.0.");
        };
        bytes.extend_from_slice(&count.to_le_bytes()[..size]);
    }
    Dense::from_bytes(dtype, vec![len], bytes)
}
