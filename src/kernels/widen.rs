//! From little-endian elements to 64-bit numbers.

use half::{bf16, f16};

#[derive(Clone, Copy)]
pub enum Integer {
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
}

#[derive(Clone, Copy)]
pub enum Float {
    F16,
    BF16,
    F32,
    F64,
}

/// Appends each element of some bytes, changed. Chunks of a constant size make a tight loop.
macro_rules! convert {
    ($bytes:expr, $into:expr, |$element:ident: $type:ty| $changed:expr) => {{
        let elements = $bytes.as_chunks::<{ size_of::<$type>() }>().0.iter();
        $into.extend(elements.map(|bytes| {
            let $element = <$type>::from_le_bytes(*bytes);
            $changed
        }))
    }};
}

/// Appends integers, converted with `as`.
macro_rules! convert_integers {
    ($kind:expr, $bytes:expr, $into:expr, $target:ty) => {
        match $kind {
            Integer::U8 => convert!($bytes, $into, |int: u8| int as $target),
            Integer::U16 => convert!($bytes, $into, |int: u16| int as $target),
            Integer::U32 => convert!($bytes, $into, |int: u32| int as $target),
            Integer::U64 => convert!($bytes, $into, |int: u64| int as $target),
            Integer::I8 => convert!($bytes, $into, |int: i8| int as $target),
            Integer::I16 => convert!($bytes, $into, |int: i16| int as $target),
            Integer::I32 => convert!($bytes, $into, |int: i32| int as $target),
            Integer::I64 => convert!($bytes, $into, |int: i64| int as $target),
        }
    };
}

/// Appends each integer. One that is too large for int64 wraps.
pub fn integers(kind: Integer, bytes: &[u8], into: &mut Vec<i64>) {
    convert_integers!(kind, bytes, into, i64);
}

/// Appends the nearest float of each integer.
pub fn integers_to_floats(kind: Integer, bytes: &[u8], into: &mut Vec<f64>) {
    convert_integers!(kind, bytes, into, f64);
}

/// Appends each float.
pub fn floats(kind: Float, bytes: &[u8], into: &mut Vec<f64>) {
    match kind {
        Float::F16 => convert!(bytes, into, |float: f16| f64::from(float.to_f32())),
        Float::BF16 => convert!(bytes, into, |float: bf16| f64::from(float.to_f32())),
        Float::F32 => convert!(bytes, into, |float: f32| f64::from(float)),
        Float::F64 => convert!(bytes, into, |float: f64| float),
    }
}

/// Little-endian words.
pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// The first negative integer.
pub fn first_negative(integers: &[i64]) -> Option<i64> {
    // Unlike a search, this uses SIMD.
    Some(integers.iter().fold(0, |all, int| all | int)).filter(|&all| all < 0)?;
    integers.iter().copied().find(|&int| int < 0)
}
