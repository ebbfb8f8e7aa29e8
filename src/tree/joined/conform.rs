//! One shard's values in the form that all shards share.

use foldhash::HashMap;

use crate::Result;
use crate::array::{Categorical, DType, Dense, Number, Record, Sparse, Values};
use crate::tree::{Content, Form};

/// `form` has as many rows as the values, and came from [`unify`](super::unify) with theirs.
pub fn conform(values: Values, form: &Form) -> Result<Values> {
    Ok(match (values, &form.content) {
        (Values::Dense(dense), &Content::Dense(dtype)) if is_within(&dense, dtype, form) => {
            widened(dense, dtype)?.into()
        }
        (Values::Categorical(values), &Content::Dense(dtype)) => {
            widened(values.decode()?, dtype)?.into()
        }
        (Values::Categorical(values), &Content::Categorical(dtype)) if values.dtype() != dtype => {
            let categories = widened(values.categories().clone(), dtype)?;
            Categorical::new(values.codes(), categories.into())?.into()
        }
        (Values::Sparse(matrix), &Content::Sparse(dtype)) if matrix.data().dtype() != dtype => {
            let data = widened(matrix.data().clone(), dtype)?;
            Sparse::new(matrix.offsets().clone(), matrix.indices().to_vec(), data, matrix.width())?
                .into()
        }
        (Values::Ragged(ragged), Content::Ragged(item)) => {
            let items = item.repeated(&[ragged.offsets().items()]);
            ragged.map_items(|own| conform(own, &items))?.into()
        }
        (Values::Record(record), Content::Record(fields)) => {
            let (shape, valid) = (record.shape().to_vec(), record.valid().map(<[u8]>::to_vec));
            let mut own: HashMap<String, Values> = record.into_fields().into_iter().collect();
            let field = |(name, field): &(String, Form)| {
                let field = field.repeated(&form.shape);
                let values = own.remove(name).map(|values| conform(values, &field));
                Ok((name.clone(), values.unwrap_or_else(|| missing(&field))?))
            };
            let fields = fields.iter().map(field).collect::<Result<_>>()?;
            Record::new(shape, fields)?.with_valid(valid)?.into()
        }
        // Its shard has no value here, and so had no type to unify.
        (Values::Dense(_), _) => missing(form)?,
        (same, _) => same,
    })
}

/// Rows of a form, in which every value is missing.
pub fn missing(form: &Form) -> Result<Values> {
    form.filler(form.rows())?.masked(&vec![0; form.rows() as usize])
}

/// Whether `dtype` and the form's shape can have come from these values' own.
fn is_within(dense: &Dense, dtype: DType, form: &Form) -> bool {
    let own = dense.dtype();
    let is_wider = own == dtype || own.is_time() || own.common(dtype) == Ok(dtype);
    is_wider && dense.shape().len() == form.shape.len()
}

/// The same values in a wider dtype. It fails rather than round one.
fn widened(dense: Dense, dtype: DType) -> Result<Dense> {
    let own = dense.dtype();
    if own == dtype {
        return Ok(dense);
    }
    if own.is_time() {
        return in_finer_unit(&dense, dtype);
    }
    let wide = dense.cast(dtype)?;
    if own.is_integer() && own.size() == 8 && dtype.is_float() {
        let pairs = dense.numbers().zip(wide.numbers()).zip(dense.present());
        let mut rounded = pairs.filter(|((own, wide), present)| *present != 0 && own != wide);
        if let Some(((Number::Int(integer), _), _)) = rounded.next() {
            bail!(
                Unsupported,
                "Another shard's values make this column {dtype}, which cannot hold the integer \
                 {integer} exactly. Save all shards with one type."
            );
        }
    }
    Ok(wide)
}

fn in_finer_unit(times: &Dense, dtype: DType) -> Result<Dense> {
    let nanoseconds = |dtype| match dtype {
        DType::Datetime(unit) | DType::Timedelta(unit) => unit.nanoseconds().unwrap_or(1),
        _ => 1,
    };
    let factor = (nanoseconds(times.dtype()) / nanoseconds(dtype)) as i64;
    let finer = |(count, present): (i64, u8)| match present {
        0 => Ok(count),
        _ => count.checked_mul(factor).ok_or_else(|| {
            error!(
                Unsupported,
                "Another shard's values make this column {dtype}, which cannot hold a time as far \
                 off as one here. Save all shards with one unit."
            )
        }),
    };
    let counts: Vec<i64> =
        times.to_i64s()?.into_iter().zip(times.present()).map(finer).collect::<Result<_>>()?;
    Dense::from_bytes(dtype, times.shape().to_vec(), Dense::from_numbers(&counts).bytes().to_vec())?
        .with_valid(times.valid().map(<[u8]>::to_vec))
}
