//! What a variable's attributes make of its stored values, in the steps that xarray takes.

use super::time::Clock;
use super::variables::{FILL, Variable, Variables};
use crate::Result;
use crate::array::{DType, Dense, Number, Strings};
use crate::format::was_one_character;
use crate::tree::{Array, Content, Form};

pub fn decoded(variable: &Variable, group: &Variables) -> Result<Array> {
    let len = variable.dimensions.first().map_or(0, |first| group.len_of(first));
    let stored = variable.padded(len)?;
    if stored.form().dtype().is_some_and(DType::is_string) && was_one_character(stored.form()) {
        return Ok(joined_characters(stored));
    }
    let Some(decoder) = CfDecoder::of(variable)? else { return Ok(stored) };
    let form = match decoder {
        CfDecoder::Flags => return Ok(stored.cast(DType::Bool)),
        _ => Form::dense(decoder.dtype(), stored.form().shape.clone()),
    };
    Ok(stored.map(form, move |values| Ok(decoder.decode(values.into_dense()?)?.into())))
}

/// The way from a variable's stored numbers to its values, and back.
pub enum CfDecoder {
    Flags,
    Numbers(Unpacking),
    Times(Unpacking, Clock),
}

impl CfDecoder {
    /// `None` if the values are what is stored.
    pub fn of(variable: &Variable) -> Result<Option<CfDecoder>> {
        let dtype = match variable.array.form().content {
            Content::Dense(dtype) if dtype.is_real() => dtype,
            _ => return Ok(None),
        };
        if variable.text("dtype") == Some("bool") {
            return Ok(Some(CfDecoder::Flags));
        }
        let unpacking = Unpacking::of(variable, dtype)?;
        Ok(match Clock::of(variable, unpacking.dtype).and_then(Result::ok) {
            Some(clock) => Some(CfDecoder::Times(unpacking, clock)),
            None => (!unpacking.changes_nothing(dtype)).then_some(CfDecoder::Numbers(unpacking)),
        })
    }

    pub fn dtype(&self) -> DType {
        match self {
            CfDecoder::Flags => DType::Bool,
            CfDecoder::Numbers(unpacking) => unpacking.dtype,
            CfDecoder::Times(_, clock) => clock.dtype,
        }
    }

    pub fn decode(&self, stored: Dense) -> Result<Dense> {
        match self {
            CfDecoder::Flags => stored.cast(DType::Bool),
            CfDecoder::Numbers(unpacking) => unpacking.apply(stored),
            CfDecoder::Times(unpacking, clock) => clock.times(&unpacking.apply(stored)?),
        }
    }

    /// The nearest numbers that can be stored. They need not decode to the same values.
    pub fn encode(&self, values: &Dense) -> Result<Dense> {
        let (unpacking, clock) = match self {
            CfDecoder::Flags => return values.clone().with_valid(None),
            CfDecoder::Numbers(unpacking) => (unpacking, None),
            CfDecoder::Times(unpacking, clock) => (unpacking, Some(clock)),
        };
        let packed = |(number, present): (Number, u8)| {
            unpacking
                .packed((present != 0).then(|| clock.map_or(number, |clock| clock.count(number))))
        };
        let mut numbers = values.numbers().zip(values.present()).map(packed);
        Dense::collect(unpacking.stored, &mut numbers)?.reshape(values.shape().to_vec())
    }
}

/// Fill values, and then a scale and an offset.
pub struct Unpacking {
    /// The stored integers' type, with the sign that `_Unsigned` gives it.
    stored: DType,
    fills: Vec<Number>,
    /// The scale and the offset.
    linear: Option<[f64; 2]>,
    dtype: DType,
}

impl Unpacking {
    fn of(variable: &Variable, dtype: DType) -> Result<Unpacking> {
        let stored = match (variable.text("_Unsigned"), dtype.kind()) {
            (Some("true"), 'i') => DType::number('u', dtype.size()).unwrap_or(dtype),
            (Some("false"), 'u') => DType::number('i', dtype.size()).unwrap_or(dtype),
            _ => dtype,
        };
        let mut fills = Vec::new();
        for own in [FILL, "missing_value"].iter().filter_map(|name| variable.numbers(name)) {
            // A float is compared as it was rounded for storage, and an integer with its sign.
            let is_alike = dtype.is_float() || own.dtype() == dtype;
            let own = if is_alike { own.cast(stored)? } else { own };
            fills.extend(own.numbers().filter(|fill| !fill.to_f64().is_nan()));
        }
        let (scale, offset) = (variable.numbers("scale_factor"), variable.numbers("add_offset"));
        let [scale_type, offset_type] = [&scale, &offset].map(|own| own.as_ref().map(Dense::dtype));
        let dtype = match (scale_type, offset_type) {
            (None, None) => stored,
            (Some(DType::Float32), Some(DType::Float32))
                if stored.is_integer() && stored.size() == 4 =>
            {
                DType::Float64
            }
            (Some(DType::Float32), Some(DType::Float32) | None) => DType::Float32,
            _ => DType::Float64,
        };
        let first = |own: &Option<Dense>, default| {
            own.as_ref().and_then(|own| own.numbers().next()).map_or(default, Number::to_f64)
        };
        let linear = scale_type.or(offset_type).map(|_| [first(&scale, 1.0), first(&offset, -0.0)]);
        Ok(Unpacking { stored, fills, linear, dtype })
    }

    fn changes_nothing(&self, stored: DType) -> bool {
        self.stored == stored && self.fills.is_empty() && self.linear.is_none()
    }

    fn packed(&self, value: Option<Number>) -> Number {
        let number = match (value, self.linear) {
            (None, _) => return self.fills.first().copied().unwrap_or(Number::Float(f64::NAN)),
            (Some(value), Some([scale, offset])) => (value.to_f64() - offset) / scale,
            (Some(value), None) => return value,
        };
        Number::Float(if self.stored.is_integer() { number.round() } else { number })
    }

    /// A fill value becomes NaN among floats, and is missing among integers.
    fn apply(&self, values: Dense) -> Result<Dense> {
        let values =
            if values.dtype() == self.stored { values } else { values.cast(self.stored)? };
        let is_fill = |number: Number| self.fills.contains(&number);
        if !self.dtype.is_float() {
            let valid = values.numbers().map(|number| u8::from(!is_fill(number))).collect();
            return values.with_valid(Some(valid));
        }
        let unpacked = |number: Number| match (number.to_f64(), self.linear) {
            _ if is_fill(number) => f64::NAN,
            (float, Some([scale, offset])) if self.dtype == DType::Float32 => {
                (float as f32 * scale as f32 + offset as f32).into()
            }
            (float, Some([scale, offset])) => float * scale + offset,
            (float, None) => float,
        };
        let floats =
            Dense::collect(self.dtype, &mut values.numbers().map(unpacked).map(Number::Float));
        floats?.reshape(values.shape().to_vec())
    }
}

/// netCDF's `char` arrays have a character at each position of their last axis.
fn joined_characters(characters: Array) -> Array {
    let (&[ref outer @ .., width], true) =
        (&characters.form().shape[..], characters.form().shape.len() > 1)
    else {
        return characters;
    };
    let form = Form::dense(DType::Str, outer.to_vec());
    characters.map(form, move |values| {
        let (values, mut words) = (values.into_dense()?, Strings::default());
        let shape = values.shape()[..values.shape().len() - 1].to_vec();
        let mut all = values.strings().into_iter().flat_map(Strings::iter);
        for _ in 0..shape.iter().product() {
            words.push(&all.by_ref().take(width as usize).collect::<Vec<_>>().concat());
        }
        Ok(Dense::from_strings(words).reshape(shape)?.into())
    })
}

/// What netCDF reads where nothing was written, unless a variable has its own `_FillValue`.
pub fn default_fill(dtype: DType) -> Option<Dense> {
    let bits = 8 * dtype.size() as u32;
    let fill = match (dtype.kind(), bits) {
        ('f', _) => Number::Float(9.969_209_968_386_869e36),
        ('i', _) => Number::Int(1 + i128::from(bits == 64) - (1 << (bits - 1))),
        ('u', _) => Number::Int((1 << bits) - 1 - i128::from(bits == 64)),
        _ => return None,
    };
    Dense::collect(dtype, &mut std::iter::once(fill)).ok()
}
