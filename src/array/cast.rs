//! From stored bytes to numbers, and from one dtype to another.

use std::cmp::Ordering;
use std::ops::Range;

use deckle_kernels::widen::{self, Float, Integer};
use deckle_kernels::{flags, sort};
use half::{bf16, f16};

use super::{DType, Dense};
use crate::{Result, limits};

/// So many values are widened at a time, where they need not all be held.
const TILE: usize = 4096;

/// Any real element, without loss.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Int(i128),
    Float(f64),
}

impl Number {
    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        match self {
            Number::Int(int) => int as f64,
            Number::Float(float) => float,
        }
    }
}

impl std::ops::Add for Number {
    type Output = Number;

    fn add(self, other: Number) -> Number {
        match (self, other) {
            (Number::Int(left), Number::Int(right)) => Number::Int(left.wrapping_add(right)),
            _ => Number::Float(self.to_f64() + other.to_f64()),
        }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Number) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

/// Exact, even between a float and an integer that no float equals.
impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Number) -> Option<Ordering> {
        match (*self, *other) {
            (Number::Int(left), Number::Int(right)) => Some(left.cmp(&right)),
            (Number::Float(left), Number::Float(right)) => left.partial_cmp(&right),
            (Number::Int(int), Number::Float(float)) => {
                Some((int as f64).partial_cmp(&float)?.then_with(|| int.cmp(&(float as i128))))
            }
            (Number::Float(_), Number::Int(_)) => other.partial_cmp(self).map(Ordering::reverse),
        }
    }
}

/// A Rust number that is the element of some dtype.
pub trait Element: Copy {
    /// That dtype.
    const DTYPE: DType;
    /// Reads little-endian bytes of the right length.
    fn load(bytes: &[u8]) -> Self;
    /// Writes little-endian bytes of the right length.
    fn store(self, bytes: &mut [u8]);
}

macro_rules! elements {
    ($($number:ty => $dtype:ident),*) => {$(
        impl Element for $number {
            const DTYPE: DType = DType::$dtype;

            #[inline(always)]
            fn load(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.try_into().expect("one element's bytes"))
            }

            #[inline(always)]
            fn store(self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}

elements!(i8 => Int8, i16 => Int16, i32 => Int32, i64 => Int64);
elements!(u8 => UInt8, u16 => UInt16, u32 => UInt32, u64 => UInt64);
elements!(f16 => Float16, bf16 => BFloat16, f32 => Float32, f64 => Float64);

impl DType {
    /// Appends the nearest float of each element in `bytes`, or of each part of a complex one.
    pub(crate) fn widen(self, bytes: &[u8], into: &mut Vec<f64>) {
        match self.part() {
            DType::Float8(kind) => into.extend(bytes.iter().map(|&bits| kind.decode(bits))),
            DType::Float16 => widen::floats(Float::F16, bytes, into),
            DType::BFloat16 => widen::floats(Float::BF16, bytes, into),
            DType::Float32 => widen::floats(Float::F32, bytes, into),
            DType::Float64 => widen::floats(Float::F64, bytes, into),
            whole => widen::integers_to_floats(whole.integer(), bytes, into),
        }
    }

    /// The integer that stores a boolean, a time or an integer.
    fn integer(self) -> Integer {
        match self {
            DType::Bool | DType::UInt8 => Integer::U8,
            DType::UInt16 => Integer::U16,
            DType::UInt32 => Integer::U32,
            DType::UInt64 => Integer::U64,
            DType::Int8 => Integer::I8,
            DType::Int16 => Integer::I16,
            DType::Int32 => Integer::I32,
            _ => Integer::I64,
        }
    }

    /// One element, or one part of a complex one.
    #[inline]
    pub(crate) fn load(self, bytes: &[u8]) -> Number {
        match self.part() {
            DType::Float8(kind) => Number::Float(kind.decode(bytes[0])),
            DType::Float16 => Number::Float(f16::load(bytes).to_f64()),
            DType::BFloat16 => Number::Float(bf16::load(bytes).to_f64()),
            DType::Float32 => Number::Float(f32::load(bytes).into()),
            DType::Float64 => Number::Float(f64::load(bytes)),
            DType::Bool | DType::UInt8 => Number::Int(bytes[0].into()),
            DType::UInt16 => Number::Int(u16::load(bytes).into()),
            DType::UInt32 => Number::Int(u32::load(bytes).into()),
            DType::UInt64 => Number::Int(u64::load(bytes).into()),
            DType::Int8 => Number::Int(i8::load(bytes).into()),
            DType::Int16 => Number::Int(i16::load(bytes).into()),
            DType::Int32 => Number::Int(i32::load(bytes).into()),
            _ => Number::Int(i64::load(bytes).into()),
        }
    }

    /// Writes a number as NumPy's `astype` would: floats round to even, and integers wrap.
    pub(crate) fn store(self, number: Number, slot: &mut [u8]) {
        match (self.part(), number) {
            (DType::Bool, _) => slot[0] = u8::from(number != Number::Int(0)),
            (DType::Float8(kind), _) => slot[0] = kind.encode(number.to_f64()),
            (DType::Float16, _) => f16::from_f32(round_to_odd(number.to_f64())).store(slot),
            (DType::BFloat16, _) => bf16::from_f32(round_to_odd(number.to_f64())).store(slot),
            (DType::Float32, Number::Int(int)) => (int as f32).store(slot),
            (DType::Float32, Number::Float(float)) => (float as f32).store(slot),
            (DType::Float64, _) => number.to_f64().store(slot),
            (_, Number::Int(int)) => slot.copy_from_slice(&int.to_le_bytes()[..slot.len()]),
            (_, Number::Float(float)) => self.store(Number::Int(float as i128), slot),
        }
    }

    /// The integers that this type of integers or times holds.
    pub(crate) fn integers(self) -> Range<i128> {
        let count = 1i128 << (8 * self.size());
        if self.kind() == 'u' { 0..count } else { -count / 2..count / 2 }
    }

    /// Turns big-endian elements into little-endian ones.
    pub(crate) fn swap_bytes(self, bytes: &mut [u8]) {
        fn reverse<const SIZE: usize>(bytes: &mut [u8]) {
            bytes.as_chunks_mut::<SIZE>().0.iter_mut().for_each(|element| element.reverse());
        }
        match self.part().size() {
            2 => reverse::<2>(bytes),
            4 => reverse::<4>(bytes),
            8 => reverse::<8>(bytes),
            _ => {}
        }
    }
}

/// Narrows so that rounding again, to 16 bits, gives what one direct rounding would.
fn round_to_odd(float: f64) -> f32 {
    let nearest = float as f32;
    if f64::from(nearest) == float || !nearest.is_finite() || nearest.to_bits() & 1 == 1 {
        nearest
    } else if f64::from(nearest) < float {
        nearest.next_up()
    } else {
        nearest.next_down()
    }
}

impl Dense {
    /// Each element as a float. Missing ones and `NaT` become NaN.
    pub fn to_f64s(&self) -> Result<Vec<f64>> {
        let dtype = self.dtype();
        ensure!(dtype.is_real() || dtype.is_time(), Argument, "Expected numbers, not {dtype}.");
        limits::allocation(self.count() as u64, 8)?;
        let mut floats = Vec::new();
        dtype.widen(self.bytes(), &mut floats);
        if self.valid().is_some() || dtype.is_time() {
            let present = self.present();
            floats
                .iter_mut()
                .zip(present)
                .filter(|pair| pair.1 == 0)
                .for_each(|pair| *pair.0 = f64::NAN);
        }
        Ok(floats)
    }

    /// The elements of an integer array. Floats are accepted if they are all whole.
    pub fn to_i64s(&self) -> Result<Vec<i64>> {
        let dtype = self.dtype();
        if dtype.is_float() {
            let whole = |float: f64| {
                let fits = float.fract() == 0.0 && float.abs() <= limits::ROWS as f64;
                ensure!(fits, Argument, "Expected integers, but found {float}.");
                Ok(float as i64)
            };
            return self.to_f64s()?.into_iter().map(whole).collect();
        }
        ensure!(dtype.is_real() || dtype.is_time(), Argument, "Expected integers, not {dtype}.");
        limits::allocation(self.count() as u64, 8)?;
        let integers = self.to_bits();
        let wrapped = dtype == DType::UInt64 && widen::first_negative(&integers).is_some();
        ensure!(!wrapped, Argument, "An integer is too large for int64.");
        Ok(integers)
    }

    /// The elements of booleans, integers or times in 64 bits. A uint64 may read as negative.
    pub(crate) fn to_bits(&self) -> Vec<i64> {
        let mut integers = Vec::new();
        widen::integers(self.dtype().integer(), self.bytes(), &mut integers);
        integers
    }

    /// The elements of an array of positions or counts, which can be neither negative nor missing.
    pub fn to_u64s(&self) -> Result<Vec<u64>> {
        ensure!(self.valid().is_none(), Argument, "A position or count is missing.");
        let integers = self.to_i64s()?;
        if let Some(negative) = widen::first_negative(&integers) {
            bail!(Argument, "A position or count cannot be negative, but one is {negative}.");
        }
        Ok(integers.into_iter().map(|int| int as u64).collect())
    }

    /// Each element of a real array, or each part of a complex one. The mask is not applied.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = Number> + '_ {
        let dtype = self.dtype();
        self.bytes().chunks_exact(dtype.part().size().max(1)).map(move |bytes| dtype.load(bytes))
    }

    /// A one-axis array of `numbers`, stored as `dtype`.
    pub(crate) fn collect(
        dtype: DType,
        numbers: &mut dyn Iterator<Item = Number>,
    ) -> Result<Dense> {
        let size = dtype.part().size();
        ensure!(size > 0, Argument, "Numbers cannot be stored as {dtype}.");
        let mut bytes =
            Vec::with_capacity(limits::allocation(numbers.size_hint().0 as u64, size as u64)?);
        for number in numbers {
            let start = bytes.len();
            bytes.resize(start + size, 0);
            dtype.store(number, &mut bytes[start..]);
        }
        Dense::from_bytes(dtype, vec![bytes.len() / dtype.size()], bytes)
    }

    /// One byte for each element: 0 where it is null, NaN or `NaT`.
    pub(crate) fn present(&self) -> Vec<u8> {
        let mut present = self.valid().map_or_else(|| vec![1; self.count()], <[u8]>::to_vec);
        let dtype = self.dtype();
        if dtype.is_float() {
            let mut floats = Vec::new();
            for (flags, bytes) in
                present.chunks_mut(TILE).zip(self.bytes().chunks(TILE * dtype.size()))
            {
                floats.clear();
                dtype.widen(bytes, &mut floats);
                flags::clear_nans(flags, &floats);
            }
        } else if dtype.is_time() {
            let counts = present.iter_mut().zip(self.bytes().as_chunks().0);
            counts
                .filter(|(_, own)| **own == i64::MIN.to_le_bytes())
                .for_each(|(flag, _)| *flag = 0);
        }
        present
    }

    /// Integers that are in the order of its real numbers or times.
    pub(crate) fn ranks(&self) -> Result<Vec<i64>> {
        Ok(match self.dtype() {
            DType::UInt64 => self.to_bits().into_iter().map(|bits| bits ^ i64::MIN).collect(),
            dtype if dtype.is_float() => sort::ranks(self.to_f64s()?),
            _ => self.to_bits(),
        })
    }

    /// NumPy's `astype`.
    pub fn cast(&self, dtype: DType) -> Result<Dense> {
        let own = self.dtype();
        let is_complex = |dtype: DType| dtype.part() != dtype;
        let flat = match self.strings() {
            _ if own == dtype => return Ok(self.clone()),
            Some(strings) if dtype == DType::Bytes => Dense::from_binary(strings.clone()),
            _ if own.is_string()
                || (own.is_time() && dtype.is_time())
                || (is_complex(own) && !is_complex(dtype)) =>
            {
                bail!(Argument, "Values of type {own} cannot be cast to {dtype}.")
            }
            _ if is_complex(dtype) && !is_complex(own) => {
                Dense::collect(dtype, &mut self.numbers().flat_map(|real| [real, Number::Int(0)]))?
            }
            _ => Dense::collect(dtype, &mut self.numbers())?,
        };
        flat.reshape(self.shape().to_vec())?.with_valid(self.valid().map(<[u8]>::to_vec))
    }
}
