//! Writes a tree with `hdf5-pure`, which needs all of it in memory.

use hdf5_pure::{
    AttrValue, CharacterSet, CompoundTypeBuilder, DatasetBuilder, Datatype, DatatypeByteOrder,
    EnumTypeBuilder, FileBuilder, FinishedGroup, FixedPointLayout, FloatingPointLayout,
    GroupBuilder, StringPadding,
};

use super::datatype::FLOATS;
use crate::array::{DType, Dense, Object, Strings, Values};
use crate::format::Sink;
use crate::source::task::{Pending, step};
use crate::tree::{Item, Node};
use crate::{Error, Finding, Result, limits};

pub async fn write(root: &Node, sink: &mut Sink<'_>) -> Result<()> {
    let mut file = FileBuilder::new();
    let mut writer = Writer { warnings: &mut sink.warnings, bytes: 0 };
    writer.group(root, &mut file).await?;
    file.finish_to(&mut *sink.out).map_err(refused)
}

fn refused(error: impl std::fmt::Display) -> Error {
    error!(Unsupported, "This cannot be written as HDF5: {error}.")
}

/// What the library's builders of a file and of a group both do.
trait Container {
    fn dataset(&mut self, name: &str) -> &mut DatasetBuilder;
    fn begin(&mut self, name: &str) -> GroupBuilder;
    fn add(&mut self, group: FinishedGroup);
    fn attribute(&mut self, name: &str, value: AttrValue);
}

macro_rules! containers {
    ($($builder:ty),*) => {$(
        impl Container for $builder {
            fn dataset(&mut self, name: &str) -> &mut DatasetBuilder {
                self.create_dataset(name)
            }
            fn begin(&mut self, name: &str) -> GroupBuilder {
                self.create_group(name)
            }
            fn add(&mut self, group: FinishedGroup) {
                self.add_group(group);
            }
            fn attribute(&mut self, name: &str, value: AttrValue) {
                self.set_attr(name, value);
            }
        }
    )*};
}

containers!(FileBuilder, GroupBuilder);

struct Writer<'a> {
    warnings: &'a mut Vec<Finding>,
    bytes: u64,
}

impl Writer<'_> {
    fn group<'a>(
        &'a mut self,
        node: &'a Node,
        container: &'a mut dyn Container,
    ) -> Pending<'a, ()> {
        Box::pin(async move {
            for (name, value) in self.attributes(node).await? {
                container.attribute(&name, value);
            }
            for (name, child) in step(|| node.children()).await? {
                ensure!(
                    !matches!(&*name, "" | ".") && !name.contains('/'),
                    Unsupported,
                    "HDF5 cannot hold the name \"{name}\"."
                );
                match &child.item {
                    Item::Group(_) => {
                        let mut group = container.begin(&name);
                        self.group(&child, &mut group).await?;
                        container.add(group.finish());
                    }
                    Item::Array(array) => {
                        let values = array.load().await?;
                        self.bytes += values.memory() as u64;
                        limits::in_memory_export(self.bytes)?;
                        let dataset = container.dataset(&name);
                        fill(dataset, &values).map_err(|error| error.at(&child.path))?;
                        for (name, value) in self.attributes(&child).await? {
                            dataset.set_attr(&name, value);
                        }
                    }
                    Item::Other(what) => {
                        self.warn(&child, format!("It is {what}, and was left out."))
                    }
                }
            }
            Ok(())
        })
    }

    async fn attributes(&mut self, node: &Node) -> Result<Vec<(String, AttrValue)>> {
        let mut kept = Vec::new();
        for (name, value) in step(|| node.attributes()).await? {
            match attribute(&value) {
                Some(value) => kept.push((name, value)),
                None => self.warn(node, format!("The attribute \"{name}\" has a type or shape that cannot be written, and was left out.")),
            }
        }
        Ok(kept)
    }

    fn warn(&mut self, node: &Node, message: String) {
        self.warnings.push(Finding::new("dropped", &node.path, message));
    }
}

fn fill(dataset: &mut DatasetBuilder, values: &Values) -> Result<()> {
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

/// The library has attributes of at most one axis, and no boolean ones: those become int8.
fn attribute(value: &Object) -> Option<AttrValue> {
    let dense: Dense = Values::from_object(value).ok()?.into_dense().ok()?;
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
    let integers = || {
        dense
            .numbers()
            .map(|number| if let crate::array::Number::Int(int) = number { int } else { 0 })
    };
    Some(match dense.dtype() {
        DType::Str => either!(VarLenString, VarLenStringArray, dense.to_text().ok()?),
        DType::Bool | DType::Int8 => {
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
        dtype if dtype.is_float() => {
            either!(F32, F32Array, dense.numbers().map(|float| float.to_f64() as f32).collect())
        }
        _ => return None,
    })
}
