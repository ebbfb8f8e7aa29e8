//! A small array as an attribute.

use hdf5_pure::AttrValue;

use crate::array::{DType, Dense, Number};

/// The library has no attributes of booleans or of 16-bit floats.
pub fn written_as(dtype: DType) -> DType {
    match dtype {
        DType::Bool => DType::Int8,
        DType::Float16 | DType::BFloat16 => DType::Float32,
        other => other,
    }
}

/// The library has attributes of at most one axis.
pub fn attribute(dense: &Dense) -> Option<AttrValue> {
    if dense.shape().len() > 1 || dense.valid().is_some() {
        return None;
    }
    macro_rules! either {
        ($one:ident, $many:ident, $values:expr) => {{
            let mut values: Vec<_> = $values;
            if dense.shape().is_empty() {
                AttrValue::$one(values.pop()?)
            } else {
                AttrValue::$many(values)
            }
        }};
    }
    let integers =
        || dense.numbers().map(|number| if let Number::Int(int) = number { int } else { 0 });
    Some(match written_as(dense.dtype()) {
        DType::Str => either!(VarLenString, VarLenStringArray, dense.to_text().ok()?),
        DType::Int8 => {
            either!(I8, I8Array, integers().map(|int| int as i8).collect())
        }
        DType::Int16 => either!(I16, I16Array, integers().map(|int| int as i16).collect()),
        DType::Int32 => either!(I32, I32Array, integers().map(|int| int as i32).collect()),
        DType::Int64 => either!(I64, I64Array, integers().map(|int| int as i64).collect()),
        DType::UInt8 => either!(U8, U8Array, integers().map(|int| int as u8).collect()),
        DType::UInt16 => either!(U16, U16Array, integers().map(|int| int as u16).collect()),
        DType::UInt32 => either!(U32, U32Array, integers().map(|int| int as u32).collect()),
        DType::UInt64 => either!(U64, U64Array, integers().map(|int| int as u64).collect()),
        DType::Float64 => either!(F64, F64Array, dense.to_f64s().ok()?),
        DType::Float32 => {
            either!(F32, F32Array, dense.numbers().map(|float| float.to_f64() as f32).collect())
        }
        _ => return None,
    })
}
