//! Arrow's types: what lies inside each, and which of our dtypes holds it.

use std::sync::Arc;

use arrow_schema::{DataType, Field, FieldRef, TimeUnit as Unit};

use super::decimal;
use crate::Result;
use crate::array::{DType, TimeUnit};
use crate::tree::LogicalType;

/// The fields inside a type. A dictionary's values are stored apart.
pub fn inner(data_type: &DataType) -> Vec<&Field> {
    use DataType::*;
    match data_type {
        List(item) | LargeList(item) | FixedSizeList(item, _) | Map(item, _) => vec![item],
        ListView(item) | LargeListView(item) => vec![item],
        Struct(fields) => fields.iter().map(|field| &**field).collect(),
        Union(fields, _) => fields.iter().map(|(_, field)| &**field).collect(),
        RunEndEncoded(ends, values) => vec![ends, values],
        _ => Vec::new(),
    }
}

/// A struct, list or map with each field directly inside it changed, in order.
pub fn with_inner(field: &Field, change: &mut dyn FnMut(&Field) -> Field) -> Field {
    use DataType::*;
    let mut change = |inner: &FieldRef| Arc::new(change(inner));
    field.clone().with_data_type(match field.data_type() {
        List(item) => List(change(item)),
        LargeList(item) => LargeList(change(item)),
        ListView(item) => ListView(change(item)),
        LargeListView(item) => LargeListView(change(item)),
        FixedSizeList(item, len) => FixedSizeList(change(item), *len),
        Map(entries, is_sorted) => Map(change(entries), *is_sorted),
        Struct(fields) => Struct(fields.iter().map(change).collect()),
        other => other.clone(),
    })
}

/// The fields that have none inside them, depth first. Parquet has a column for each.
pub fn leaves(field: &Field) -> Vec<&Field> {
    match inner(field.data_type()) {
        none if none.is_empty() => vec![field],
        fields => fields.into_iter().flat_map(leaves).collect(),
    }
}

/// The type of a dictionary's values. Any other type is its own.
pub fn value_type(data_type: &DataType) -> &DataType {
    match data_type {
        DataType::Dictionary(_, values) => values,
        plain => plain,
    }
}

/// Whether it is text or bytes of any length.
pub fn is_string(data_type: &DataType) -> bool {
    use DataType::*;
    matches!(data_type, Utf8 | LargeUtf8 | Utf8View | Binary | LargeBinary | BinaryView)
}

/// Our type for one of Arrow's that has no fields inside it.
pub fn dtype(data_type: &DataType) -> Result<DType> {
    use DataType::*;
    let unit = |unit: &Unit| match unit {
        Unit::Second => TimeUnit::Second,
        Unit::Millisecond => TimeUnit::Milli,
        Unit::Microsecond => TimeUnit::Micro,
        Unit::Nanosecond => TimeUnit::Nano,
    };
    Ok(match data_type {
        Boolean => DType::Bool,
        Int8 => DType::Int8,
        Int16 => DType::Int16,
        Int32 => DType::Int32,
        Int64 => DType::Int64,
        UInt8 => DType::UInt8,
        UInt16 => DType::UInt16,
        UInt32 => DType::UInt32,
        UInt64 => DType::UInt64,
        Float16 => DType::Float16,
        Float32 => DType::Float32,
        Float64 | Null => DType::Float64,
        Timestamp(own, _) => DType::Datetime(unit(own)),
        Date32 => DType::Datetime(TimeUnit::Day),
        Date64 => DType::Datetime(TimeUnit::Milli),
        Time32(own) | Time64(own) | Duration(own) => DType::Timedelta(unit(own)),
        Utf8 | LargeUtf8 | Utf8View => DType::Str,
        Binary | LargeBinary | BinaryView | FixedSizeBinary(0..) => DType::Bytes,
        _ => match decimal_digits(data_type) {
            Some((precision, scale)) => decimal::dtype(precision, scale),
            None => bail!(
                Unsupported,
                "This column has the type {data_type}, which deckle cannot hold. Leave it out, or cast it in Python."
            ),
        },
    })
}

/// What a field's type says that its form cannot.
pub fn logical_type(field: &Field) -> Option<LogicalType> {
    use DataType::*;
    let data_type = value_type(field.data_type());
    Some(match data_type {
        _ if field.extension_type_name().is_some() => LogicalType::Extension,
        _ if field.dict_is_ordered() == Some(true) => LogicalType::Ordered,
        Date64 => LogicalType::Date,
        Time32(_) | Time64(_) => LogicalType::TimeOfDay,
        Timestamp(_, Some(zone)) if !zone.is_empty() => LogicalType::Zoned((**zone).into()),
        Map(..) => LogicalType::Map,
        Null => LogicalType::Null,
        _ => decimal_digits(data_type).map(|_| LogicalType::Decimal)?,
    })
}

/// A decimal type's precision and scale.
pub fn decimal_digits(data_type: &DataType) -> Option<(u8, i8)> {
    use DataType::*;
    match *data_type {
        Decimal32(precision, scale) | Decimal64(precision, scale) => Some((precision, scale)),
        Decimal128(precision, scale) | Decimal256(precision, scale) => Some((precision, scale)),
        _ => None,
    }
}
