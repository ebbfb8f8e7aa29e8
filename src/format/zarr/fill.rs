//! An array's fill value, in every spelling that it has.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use deckle_kernels::text::parse_float;

use super::element::Element;
use super::json::JsonField;
use crate::Result;
use crate::array::{DType, Number, Object};
use crate::format::packed::Packed;

/// One element as it is stored, or one string.
pub fn parse(fill: JsonField, element: &Element) -> Result<Vec<u8>> {
    let bytes = match (element, fill.value) {
        (Element::Fixed(packed), value) => fixed(value, packed),
        (_, Object::None) => Some(Vec::new()),
        (Element::Strings(DType::Str), value) => text(value).map(String::into_bytes),
        (_, value) => binary(value),
    };
    bytes.ok_or_else(|| fill.invalid())
}

fn fixed(fill: &Object, packed: &Packed) -> Option<Vec<u8>> {
    let mut slot = vec![0; packed.size() as usize];
    let bytes = match (packed, fill) {
        (&Packed::Number { dtype, big_endian }, _) => {
            match fill {
                Object::List(parts) if dtype.part() != dtype && parts.len() == 2 => {
                    let (real, imaginary) = slot.split_at_mut(dtype.size() / 2);
                    number(&parts[0], dtype.part(), real)?;
                    number(&parts[1], dtype.part(), imaginary)?;
                }
                _ => number(fill, dtype.part(), &mut slot[..dtype.part().size()])?,
            }
            if big_endian {
                dtype.swap_bytes(&mut slot);
            }
            return Some(slot);
        }
        (_, Object::None) => return Some(slot),
        (&Packed::Utf32 { big_endian, .. }, _) => {
            let unit = if big_endian { u32::to_be_bytes } else { u32::to_le_bytes };
            text(fill)?.chars().flat_map(|char| unit(char.into())).collect()
        }
        (Packed::Record { fields, .. }, Object::Dict(_)) => {
            for field in fields {
                let own = fixed(fill.get(&field.name)?, &field.packed)?;
                slot[field.offset as usize..][..own.len()].copy_from_slice(&own);
            }
            return Some(slot);
        }
        _ => binary(fill)?,
    };
    // NumPy cuts a string that is too long for its type.
    slot.iter_mut().zip(bytes).for_each(|(place, byte)| *place = byte);
    Some(slot)
}

/// Stores a real number, if it is one that the type holds.
fn number(fill: &Object, dtype: DType, slot: &mut [u8]) -> Option<()> {
    const NOT_A_TIME: Number = Number::Int(i64::MIN as i128);
    let number = match fill {
        Object::None if dtype.is_time() => NOT_A_TIME,
        Object::None => Number::Int(0),
        Object::Bool(flag) => Number::Int((*flag).into()),
        Object::Int(int) => Number::Int(*int),
        Object::Float(float) => Number::Float(*float),
        Object::Text(text) if text == "NaT" => NOT_A_TIME,
        Object::Text(text) => match (text.strip_prefix("0x"), text.parse()) {
            (Some(digits), _) if digits.len() == 2 * slot.len() => {
                let bits = u64::from_str_radix(digits, 16).ok()?;
                slot.copy_from_slice(&bits.to_le_bytes()[..slot.len()]);
                return Some(());
            }
            (_, Ok(int)) => Number::Int(int),
            _ => Number::Float(parse_float(text.as_bytes())?),
        },
        _ => return None,
    };
    dtype.store(number, slot);
    (dtype.is_float() || dtype.load(slot) == number).then_some(())
}

/// zarr-python 2 gave strings the fill value 0, which version 3 reads as its digits.
fn text(fill: &Object) -> Option<String> {
    match fill {
        Object::Int(int) => Some(int.to_string()),
        _ => fill.as_text().map(str::to_owned),
    }
}

fn binary(fill: &Object) -> Option<Vec<u8>> {
    let byte = |item| JsonField::new(item, "").integer()?.try_into().ok();
    match fill {
        Object::Int(0) => Some(Vec::new()),
        Object::List(items) => items.iter().map(byte).collect(),
        _ => STANDARD.decode(fill.as_text()?).ok(),
    }
}
