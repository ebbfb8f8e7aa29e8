//! Values as a dataset's type and bytes.

use hdf5_pure::{
    CharacterSet, CompoundTypeBuilder, DatasetBuilder, Datatype, DatatypeByteOrder,
    EnumTypeBuilder, FixedPointLayout, FloatingPointLayout, StringPadding,
};

use super::refused;
use crate::array::{DType, Strings, Values};
use crate::format::hdf5::datatype::FLOATS;
use crate::{Result, limits};

pub fn fill(dataset: &mut DatasetBuilder, values: &Values) -> Result<()> {
    let shape: Vec<u64> = values.shape().iter().map(|&len| len as u64).collect();
    match values {
        Values::Dense(dense)
            if dense.dtype() == DType::Str
                && dense.valid().is_none()
                && !dense.bytes().contains(&0) =>
        {
            dataset
                .with_vlen_strings(&dense.to_text()?.iter().map(String::as_str).collect::<Vec<_>>())
        }
        _ => {
            let (datatype, _, bytes) = pack(values)?;
            dataset.with_raw_data(datatype, bytes, shape.iter().product())
        }
    }
    .with_shape(&shape);
    Ok(())
}

/// An element's type and size, and all the elements' bytes.
fn pack(values: &Values) -> Result<(Datatype, usize, Vec<u8>)> {
    match values {
        Values::Dense(dense) if dense.valid().is_none() => Ok(match dense.strings() {
            Some(strings) => pack_strings(strings, dense.dtype())?,
            None => (number(dense.dtype())?, dense.dtype().size(), dense.bytes().to_vec()),
        }),
        Values::Record(record) if record.valid().is_none() => {
            let mut compound = CompoundTypeBuilder::new();
            let mut fields = Vec::new();
            for (name, field) in record.fields() {
                let (mut datatype, size, bytes) = pack(field)?;
                let inner = &field.shape()[record.shape().len()..];
                if !inner.is_empty() {
                    datatype = Datatype::Array {
                        base_type: datatype.into(),
                        dimensions: inner.iter().map(|&len| len as u32).collect(),
                    };
                }
                compound = compound.field(name, datatype);
                fields.push((size * inner.iter().product::<usize>(), bytes));
            }
            let count: usize = record.shape().iter().product();
            let records = (0..count).flat_map(|at| {
                fields.iter().flat_map(move |(size, bytes)| &bytes[at * size..][..*size])
            });
            Ok((
                compound.build().map_err(refused)?,
                fields.iter().map(|field| field.0).sum(),
                records.copied().collect(),
            ))
        }
        Values::Dense(_) | Values::Record(_) => Err(refused("a dataset has no missing values")),
        other => Err(refused(format_args!("a dataset has no {} values", other.kind()))),
    }
}

fn pack_strings(strings: &Strings, dtype: DType) -> Result<(Datatype, usize, Vec<u8>)> {
    let size = strings.iter().map(<[u8]>::len).max().unwrap_or(0).max(1);
    let mut bytes = vec![0; limits::allocation(strings.count() as u64, size as u64)?];
    bytes
        .chunks_exact_mut(size)
        .zip(strings.iter())
        .for_each(|(slot, string)| slot[..string.len()].copy_from_slice(string));
    if dtype == DType::Bytes && strings.iter().all(|string| string.len() == size) {
        return Ok((Datatype::Opaque { size: size as u32, tag: Vec::new() }, size, bytes));
    }
    if strings.iter().any(|string| string.last() == Some(&0)) {
        return Err(refused("strings of unequal length cannot end in a zero byte"));
    }
    let charset = if dtype == DType::Str { CharacterSet::Utf8 } else { CharacterSet::Ascii };
    Ok((
        Datatype::String { size: size as u32, padding: StringPadding::NullPad, charset },
        size,
        bytes,
    ))
}

/// The type that h5py reads as `dtype`.
fn number(dtype: DType) -> Result<Datatype> {
    let (size, byte_order) = (dtype.size() as u32, DatatypeByteOrder::LittleEndian);
    let (bit_offset, bit_precision) = (0, 8 * size as u16);
    if let Some(&(_, exponent_size, mantissa_size)) = FLOATS.iter().find(|float| float.0 == dtype) {
        let layout = FloatingPointLayout {
            bit_offset,
            bit_precision,
            exponent_location: mantissa_size,
            exponent_size,
            mantissa_location: 0,
            mantissa_size,
            exponent_bias: (1 << (exponent_size - 1)) - 1,
        };
        return Ok(Datatype::FloatingPoint { size, byte_order, layout });
    }
    match dtype {
        DType::Bool => EnumTypeBuilder::with_base(number(DType::Int8)?)
            .value("FALSE", 0)
            .value("TRUE", 1)
            .build()
            .map_err(refused),
        DType::Complex64 | DType::Complex128 => CompoundTypeBuilder::new()
            .field("r", number(dtype.part())?)
            .field("i", number(dtype.part())?)
            .build()
            .map_err(refused),
        DType::Datetime(unit) | DType::Timedelta(unit) => Ok(Datatype::Opaque {
            size,
            tag: format!("NUMPY:<{}8[{}]\0", dtype.kind(), unit.name()).into_bytes(),
        }),
        _ => {
            let layout =
                FixedPointLayout { signed: dtype.kind() == 'i', bit_offset, bit_precision };
            Ok(Datatype::FixedPoint { size, byte_order, layout })
        }
    }
}
