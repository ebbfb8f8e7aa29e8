//! Slicing and splitting, as in Keras's array adapter.

use crate::Result;

/// How many of `rows` go to training when the fraction `validation` is held out.
///
/// The rounding is Keras's own, so that splits match: 10 rows at 0.8 train on 1.
pub fn split_point(rows: u64, validation: f64) -> Result<u64> {
    ensure!(
        validation > 0.0 && validation < 1.0,
        Argument,
        "The validation fraction must lie between 0 and 1, not at {validation}."
    );
    let point = (rows as f64 * (1.0 - validation)).floor() as u64;
    ensure!(
        0 < point && point < rows,
        Argument,
        "Holding out {validation} of {rows} rows leaves one side empty. Use more rows or another fraction."
    );
    Ok(point)
}
