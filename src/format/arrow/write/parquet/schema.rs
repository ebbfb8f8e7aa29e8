//! The schema as the footer lists it: depth first, each group before its fields.

use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::schema::types::Type;

use super::thrift::{List, Struct};
use crate::Result;
use crate::format::arrow::write::refusal::refused;

pub fn append_elements(node: &Type, elements: &mut List) -> Result<()> {
    let (info, mut element) = (node.get_basic_info(), Struct::default());
    if let Type::PrimitiveType { physical_type, type_length, .. } = *node {
        element.int(1, physical_type as i32);
        if type_length >= 0 {
            element.int(2, type_length);
        }
    }
    if info.has_repetition() {
        element.int(3, info.repetition() as i32);
    }
    element.binary(4, info.name().as_bytes());
    let fields = if node.is_group() { node.get_fields() } else { &[] };
    if node.is_group() {
        element.int(5, fields.len() as i32);
    }
    if info.converted_type() != ConvertedType::NONE {
        element.int(6, info.converted_type() as i32);
    }
    if let Some(LogicalType::Decimal(decimal)) = info.logical_type_ref() {
        element.int(7, decimal.scale).int(8, decimal.precision);
    }
    if info.has_id() {
        element.int(9, info.id());
    }
    if let Some(logical) = info.logical_type_ref() {
        element.nested(10, &logical_type(logical)?);
    }
    elements.nested(&element);
    fields.iter().try_for_each(|field| append_elements(field, elements))
}

fn logical_type(logical: &LogicalType) -> Result<Struct> {
    let mut details = Struct::default();
    let id = match logical {
        LogicalType::String => 1,
        LogicalType::Map => 2,
        LogicalType::List => 3,
        LogicalType::Decimal(decimal) => {
            details.int(1, decimal.scale).int(2, decimal.precision);
            5
        }
        LogicalType::Date => 6,
        LogicalType::Time(time) => {
            details.boolean(1, time.is_adjusted_to_u_t_c).nested(2, &time_unit(&time.unit));
            7
        }
        LogicalType::Timestamp(time) => {
            details.boolean(1, time.is_adjusted_to_u_t_c).nested(2, &time_unit(&time.unit));
            8
        }
        LogicalType::Integer(integer) => {
            details.byte(1, integer.bit_width).boolean(2, integer.is_signed);
            10
        }
        LogicalType::Unknown => 11,
        LogicalType::Json => 12,
        LogicalType::Uuid => 14,
        LogicalType::Float16 => 15,
        _ => return Err(refused("a column has a logical type that deckle does not know")),
    };
    Ok(variant(id, &details))
}

fn time_unit(unit: &TimeUnit) -> Struct {
    let id = match unit {
        TimeUnit::MILLIS => 1,
        TimeUnit::MICROS => 2,
        TimeUnit::NANOS => 3,
    };
    variant(id, &Struct::default())
}

/// A union is a struct with one field.
pub fn variant(id: u8, details: &Struct) -> Struct {
    let mut union = Struct::default();
    union.nested(id, details);
    union
}
