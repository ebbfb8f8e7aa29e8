//! A set as the datasets of its file.

use super::{Column, CsrBatch, CsrData};
use crate::Result;
use crate::array::{DType, Dense, Number, Values};

pub const POINTERS: &str = "pointers";
pub const FLAGS: &str = "is_index_value";
pub const BATCH_SIZES: &str = "__sizes__";

/// How a file names its columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Naming {
    /// Layout 2.1: `0`, `1` and so on.
    #[default]
    Numbers,
    /// Layout 3: `value_0`, `value_1` and so on.
    Prefixed,
}

impl Naming {
    pub(crate) fn column(self, position: usize) -> String {
        match self {
            Naming::Numbers => position.to_string(),
            Naming::Prefixed => format!("value_{position}"),
        }
    }
}

impl CsrData {
    /// The datasets that a file holds: integers in the narrowest type, and floats in `float`.
    pub fn to_datasets(&self, naming: Naming, float: DType) -> Result<Vec<(String, Dense)>> {
        ensure!(
            matches!(float, DType::Float16 | DType::Float32 | DType::Float64),
            Argument,
            "Floats are saved as float16, float32 or float64, not as {float}."
        );
        let flags: Vec<u8> = self.is_index_value.iter().map(|&flag| flag.into()).collect();
        let mut datasets = vec![
            (POINTERS.to_owned(), narrowed(&Dense::from_numbers(self.offsets.pointers()))?),
            (FLAGS.to_owned(), Dense::from_numbers(&flags)),
        ];
        for (position, column) in self.columns.iter().enumerate() {
            let stored = match column {
                Column::Array(Values::Dense(dense))
                    if dense.dtype().is_real() && dense.valid().is_none() =>
                {
                    if dense.dtype().is_float() { dense.cast(float)? } else { narrowed(dense)? }
                }
                _ => bail!(
                    Unsupported,
                    "Column {position} cannot be saved: a file holds only arrays of numbers, with none nested or missing."
                ),
            };
            datasets.push((naming.column(position), stored));
        }
        Ok(datasets)
    }
}

impl CsrBatch {
    /// As [`CsrData::to_datasets`], with the members' sizes.
    pub fn to_datasets(&self, naming: Naming, float: DType) -> Result<Vec<(String, Dense)>> {
        let mut datasets = CsrData::to_datasets(self, naming, float)?;
        let sizes = Dense::from_numbers(&self.members().sizes().collect::<Vec<_>>());
        datasets.push((BATCH_SIZES.to_owned(), narrowed(&sizes)?));
        Ok(datasets)
    }
}

/// Integers in the first of torch's types that holds them.
fn narrowed(integers: &Dense) -> Result<Dense> {
    let all = integers.to_i64s()?;
    let (lowest, highest) =
        all.iter().fold((0, 0), |(low, high), &int| (int.min(low), int.max(high)));
    let holds = |dtype: &DType| {
        let ends = || [lowest, highest].into_iter().map(|end| Number::Int(end.into()));
        Dense::collect(*dtype, &mut ends()).is_ok_and(|stored| stored.numbers().eq(ends()))
    };
    let dtype = [DType::UInt8, DType::Int16, DType::Int32].into_iter().find(holds);
    integers.cast(dtype.unwrap_or(DType::Int64))
}

/// A stored column as it is loaded: integers and booleans become int64.
pub fn widened(stored: Values) -> Result<Values> {
    Ok(match stored {
        Values::Dense(dense) if dense.dtype().is_real() && !dense.dtype().is_float() => {
            let wide = Dense::from_numbers(&dense.to_i64s()?).reshape(dense.shape().to_vec())?;
            wide.with_valid(dense.valid().map(<[u8]>::to_vec))?.into()
        }
        other => other,
    })
}
