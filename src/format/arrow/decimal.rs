//! Decimals, for which NumPy has no type.

use arrow_buffer::i256;
use deckle_kernels::text::parse_float;

use super::damage::damaged;
use crate::Result;
use crate::array::{DType, Dense, Strings};

/// The plainest type that keeps every digit.
pub fn dtype(precision: u8, scale: i8) -> DType {
    match (precision, scale) {
        (..=18, 0) => DType::Int64,
        (..=15, _) => DType::Float64,
        _ => DType::Str,
    }
}

/// Integers of any width, each standing for itself times 10 to the `-scale`.
pub fn values(
    dtype: DType,
    scale: i8,
    unscaled: &mut dyn Iterator<Item = &[u8]>,
    is_big_endian: bool,
) -> Result<Dense> {
    let mut texts = Strings::default();
    for stored in unscaled {
        let mut bytes = stored.to_vec();
        if is_big_endian {
            bytes.reverse();
        }
        let sign = if bytes.last().is_some_and(|&high| high >= 0x80) { 0xff } else { 0 };
        bytes.resize(bytes.len().max(32), sign);
        let wide = bytes.try_into().map_err(|_| damaged("a decimal has over 256 bits"))?;
        texts.push(spelt(i256::from_le_bytes(wide), scale).as_bytes());
    }
    let overflow = || damaged("a decimal has more digits than its type");
    let parsed = texts.iter().map(|text| String::from_utf8_lossy(text));
    Ok(match dtype {
        DType::Int64 => {
            let ints: Option<Vec<i64>> = parsed.map(|text| text.parse().ok()).collect();
            Dense::from_numbers(&ints.ok_or_else(overflow)?)
        }
        DType::Float64 => {
            let floats: Option<Vec<f64>> =
                parsed.map(|text| parse_float(text.as_bytes())).collect();
            Dense::from_numbers(&floats.ok_or_else(overflow)?)
        }
        _ => {
            drop(parsed);
            Dense::from_strings(texts)
        }
    })
}

/// The integers that [`values`] of this scale were made from, and 0 for each that is missing.
pub fn unscaled(values: &Dense, scale: i8) -> Option<Vec<i256>> {
    let mut integers: Vec<Option<i256>> = match values.strings() {
        Some(texts) => texts.iter().map(|text| unspelt(text, scale)).collect(),
        None if values.dtype().is_float() => {
            // With at most 15 digits, three roundings together stay under a half.
            let factor: f64 = format!("1e{scale}").parse().ok()?;
            let floats = values.to_f64s().ok()?.into_iter();
            floats.map(|float| Some(((float * factor).round() as i64).into())).collect()
        }
        None => values.to_i64s().ok()?.into_iter().map(|int| Some(int.into())).collect(),
    };
    let missing = integers.iter_mut().enumerate().filter(|(at, _)| !values.is_valid(*at));
    missing.for_each(|(_, integer)| *integer = Some(i256::ZERO));
    integers.into_iter().collect()
}

/// Whether each value is a decimal of this type, with no digit lost.
pub fn holds(values: &Dense, precision: u8, scale: i8) -> bool {
    let Some(integers) = unscaled(values, scale) else { return false };
    let is_short =
        |integer: &i256| integer.to_string().trim_start_matches('-').len() <= precision.into();
    let mut floats =
        values.numbers().zip(&integers).enumerate().filter(|(at, _)| values.is_valid(*at));
    let is_exact = !values.dtype().is_float()
        || floats.all(|(_, (float, integer))| {
            parse_float(spelt(*integer, scale).as_bytes()) == Some(float.to_f64())
        });
    is_exact && integers.iter().all(is_short)
}

fn unspelt(text: &[u8], scale: i8) -> Option<i256> {
    let text = str::from_utf8(text).ok()?;
    let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
    let (decimals, places) = (decimals.trim_end_matches('0'), usize::from(scale.unsigned_abs()));
    let digits = match scale {
        0.. if decimals.len() <= places => format!("{whole}{decimals:0<places$}"),
        ..0 if decimals.is_empty() => whole.strip_suffix(&"0".repeat(places))?.to_owned(),
        _ => return None,
    };
    i256::from_string(&digits).filter(|_| !whole.is_empty())
}

fn spelt(unscaled: i256, scale: i8) -> String {
    let text = unscaled.to_string();
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    let places = usize::from(scale.unsigned_abs());
    if scale <= 0 {
        return text + &"0".repeat(places);
    }
    let digits = format!("{digits:0>width$}", width = places + 1);
    let (whole, decimals) = digits.split_at(digits.len() - places);
    format!("{sign}{whole}.{decimals}")
}
