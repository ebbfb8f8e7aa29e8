//! The timestamps of Spark, Hive and Impala: the nanoseconds of the day, and then the Julian day.

use super::file::ParquetFile;
use super::leaves::read_leaves;
use super::picked::Scale;
use crate::array::{DType, Dense, TimeUnit};
use crate::format::arrow::damage::damaged;
use crate::source::task::{Stage, step};
use crate::{Code, Result};

const EPOCH_DAY: i128 = 2_440_588;
const DAY_NANOSECONDS: i128 = 86_400_000_000_000;
/// The rows that one step surveys.
const STEP_ROWS: u64 = 1 << 18;

/// What it takes to hold a column's times.
#[derive(Default)]
pub struct Int96Survey {
    /// Whether any is outside the years 1678 to 2261, which 64 bits of nanoseconds span.
    pub has_far_times: bool,
    /// Whether any is not a whole microsecond.
    pub has_nanoseconds: bool,
}

/// Reads the whole leaf, since writers keep no statistics of this type.
pub async fn survey(file: &ParquetFile, leaf: usize) -> Result<Int96Survey> {
    let (mut survey, stage) = (Int96Survey::default(), Stage::begin());
    for start in (0..file.rows()).step_by(STEP_ROWS as usize) {
        let rows = (start..file.rows().min(start + STEP_ROWS)).into();
        let leaves =
            match step(|| read_leaves(file, leaf..leaf + 1, &rows, &mut Scale::new(None))).await {
                Err(error) if error.code() == Code::Io => return Err(error),
                // Reading the column will report this, and the other columns still open.
                Err(_) => break,
                Ok(leaves) => leaves,
            };
        for time in nanoseconds(&leaves[0].values.bytes) {
            survey.has_far_times |= i64::try_from(time).is_err();
            survey.has_nanoseconds |= time % 1000 != 0;
        }
        stage.report(start, file.rows());
    }
    Ok(survey)
}

pub fn times(dtype: DType, bytes: &[u8]) -> Result<Dense> {
    let DType::Datetime(unit) = dtype else { return Err(damaged("an INT96 is not a time")) };
    let counts = nanoseconds(bytes).map(|time| {
        let count = time.div_euclid(unit.nanoseconds()?);
        // Spark counts microseconds in 64 bits, which wrap when it adds the Julian epoch.
        if unit == TimeUnit::Micro { Some(count as i64) } else { count.try_into().ok() }
    });
    let counts: Vec<i64> = counts.collect::<Option<_>>().ok_or_else(|| {
        error!(Unsupported, "An INT96 timestamp is outside the years that {dtype} holds.")
    })?;
    Dense::from_bytes(
        dtype,
        vec![counts.len()],
        counts.into_iter().flat_map(i64::to_le_bytes).collect(),
    )
}

/// Each time in nanoseconds since 1970.
fn nanoseconds(bytes: &[u8]) -> impl Iterator<Item = i128> {
    bytes.as_chunks::<12>().0.iter().map(|&[within @ .., a, b, c, d]| {
        let day = i128::from(i32::from_le_bytes([a, b, c, d]));
        (day - EPOCH_DAY) * DAY_NANOSECONDS + i128::from(i64::from_le_bytes(within))
    })
}
