//! A changed column as the numbers or strings that an HDFStore keeps of it.

use crate::Result;
use crate::array::{DType, Dense, TimeUnit};
use crate::format::as_in_pytables;
use crate::layout::changes::{as_dataset, exactly_as};
use crate::tree::{Array, Content, Form, LogicalType};

pub struct StoredValues {
    pub array: Array,
    /// The type that they stand for.
    pub dtype: DType,
}

impl StoredValues {
    /// For a new array. pandas 2 reads any time there as nanoseconds.
    pub async fn new(values: &Array) -> Result<Option<StoredValues>> {
        let Some(own) = StoredValues::of(values).await? else { return Ok(None) };
        let (unit, dtype) = match own.dtype {
            DType::Datetime(unit) => (unit, DType::Datetime(TimeUnit::Nano)),
            DType::Timedelta(unit) => (unit, DType::Timedelta(TimeUnit::Nano)),
            _ => return Ok(Some(own)),
        };
        let Some(factor) = unit.nanoseconds() else { return Ok(None) };
        let finer = move |count: i64| {
            match count {
            i64::MIN => Ok(count),
            _ => count.checked_mul(factor as i64).ok_or_else(|| {
                error!(Unsupported, "An HDFStore holds new times in nanoseconds, which cannot count as far as one here. Export to Parquet.")
            }),
        }
        };
        let array = own.array.map(own.array.form().clone(), move |counts| {
            let counts = counts.into_dense()?.to_i64s()?.into_iter().map(finer);
            Ok(Dense::from_numbers(&counts.collect::<Result<Vec<i64>>>()?).into())
        });
        Ok(Some(StoredValues { array, dtype }))
    }

    /// For the place of values of the same type. Dates are stored as something else than they read as.
    pub async fn in_place(values: &Array) -> Result<Option<StoredValues>> {
        let form = values.form();
        let is_as_stored = |own: &StoredValues| {
            form.content == Content::Dense(own.dtype)
                && form.logical_type != Some(LogicalType::Date)
        };
        Ok(StoredValues::of(values).await?.filter(is_as_stored))
    }

    /// `None` for what pandas would hold as objects, but for strings that are all there.
    async fn of(values: &Array) -> Result<Option<StoredValues>> {
        let Some(dtype) = values.form().dtype().filter(|_| values.form().shape.len() == 1) else {
            return Ok(None);
        };
        let plain = match as_dataset(values).await? {
            // As in pandas, integers that have missing values become floats.
            None if dtype.is_integer() => match exactly_as(values, DType::Float64).await? {
                Some(floats) => as_dataset(&floats).await?,
                None => None,
            },
            plain => plain,
        };
        let Some((plain, dtype)) =
            plain.and_then(|plain| Some((plain.clone(), plain.form().dtype()?)))
        else {
            return Ok(None);
        };
        let bare = plain.clone().with_form(Form::dense(dtype, vec![plain.len()]));
        let array = match dtype {
            _ if dtype.is_time() => bare.cast(DType::Int64),
            _ if dtype.is_beyond_numpy() || dtype == DType::Bytes => return Ok(None),
            _ => as_in_pytables(&bare),
        };
        Ok(Some(StoredValues { array, dtype }))
    }

    /// As pandas names the type.
    pub fn type_name(&self) -> String {
        match self.dtype {
            DType::Str => "string".to_owned(),
            DType::Timedelta(TimeUnit::Nano) => "timedelta64".to_owned(),
            other => other.to_string(),
        }
    }
}

/// Values of one axis as a block of one column.
pub fn as_block(values: &Array) -> Array {
    let form = Form { shape: vec![values.len(), 1], axes: Vec::new(), ..values.form().clone() };
    values.map(form, |part| {
        let rows = part.rows();
        Ok(part.into_dense()?.reshape(vec![rows, 1])?.into())
    })
}
