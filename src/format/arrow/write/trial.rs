//! Whether a changed column's values still fit the type that it was stored as.

use arrow_schema::Field;

use super::encoder::Encoder;
use crate::Result;
use crate::array::Values;
use crate::format::arrow::{decimal, types};
use crate::tree::Array;

/// The schema is written first, so this encodes the column once beforehand.
pub async fn fits(column: &Array, mut encoder: Encoder) -> Result<bool> {
    let mut parts = column.forward().parts();
    while let Some(part) = parts.next().await? {
        let is_whole = |data: arrow_data::ArrayData, field: &Field| {
            field.is_nullable() || data.null_count() == 0
        };
        if !has_its_digits(&part, &encoder)
            || !encoder.encode(part).is_ok_and(|data| is_whole(data, &encoder.field))
        {
            return Ok(false);
        }
    }
    Ok(true)
}

fn has_its_digits(values: &Values, encoder: &Encoder) -> bool {
    let dense = match values {
        Values::Ragged(rows) => return has_its_digits(rows.items(), &encoder.children[0]),
        Values::Record(record) => {
            let mut fields = record.fields().iter().zip(&encoder.children);
            return fields.all(|((_, field), encoder)| has_its_digits(field, encoder));
        }
        Values::Dense(dense) => dense,
        Values::Categorical(values) => values.categories(),
        Values::Sparse(_) => return true,
    };
    let stored = types::value_type(types::leaves(&encoder.field)[0].data_type());
    types::decimal_digits(stored)
        .is_none_or(|(precision, scale)| decimal::holds(dense, precision, scale))
}
