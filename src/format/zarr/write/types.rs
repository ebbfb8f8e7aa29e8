//! Spells the type of elements, and a fill value that suits it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::document::{counts, named};
use crate::Result;
use crate::array::{DType, Object};
use crate::format::packed::{Field, Packed};
use crate::format::python::dtype;
use crate::format::zarr::element::Element;

/// Version 2's `dtype`.
pub fn numpy(packed: &Packed) -> Object {
    let field = |Field { name, packed, .. }: &Field| {
        Object::List(match packed {
            Packed::Array { shape, element } => {
                vec![name[..].into(), numpy(element), counts(shape)]
            }
            _ => vec![name[..].into(), numpy(packed)],
        })
    };
    if let Packed::Record { fields, .. } = packed {
        return Object::List(fields.iter().map(field).collect());
    }
    let unit = dtype::time_unit(packed).map_or(String::new(), |unit| format!("[{unit}]"));
    Object::Text([dtype::order(packed), &dtype::code(packed), &unit].concat())
}

/// Version 3's `data_type`.
pub fn data_type(packed: &Packed) -> Result<Object> {
    let sized = |name| named(name, &[("length_bytes", Object::Int(packed.size().into()))]);
    let time =
        |name, unit: &str| named(name, &[("unit", unit.into()), ("scale_factor", Object::Int(1))]);
    Ok(match packed {
        Packed::Number { dtype: DType::Datetime(unit), .. } => {
            time("numpy.datetime64", unit.name())
        }
        Packed::Number { dtype: DType::Timedelta(unit), .. } => {
            time("numpy.timedelta64", unit.name())
        }
        Packed::Number { dtype, .. } => Object::Text(dtype.to_string()),
        Packed::Utf32 { .. } => sized("fixed_length_utf32"),
        Packed::Bytes { .. } => sized("null_terminated_bytes"),
        Packed::Opaque { .. } => sized("raw_bytes"),
        Packed::Record { fields, .. } => {
            let field = |Field { name, packed, .. }: &Field| {
                Ok(Object::List(vec![name[..].into(), data_type(packed)?]))
            };
            let fields = fields.iter().map(field).collect::<Result<_>>()?;
            named("structured", &[("fields", Object::List(fields))])
        }
        _ => bail!(Unsupported, "Zarr 3 cannot hold a field that is an array. Export to HDF5."),
    })
}

/// Version 3's spelling of the element whose bytes are all zero.
pub fn zero(element: &Element) -> Object {
    match element {
        Element::Fixed(Packed::Number { dtype, .. }) => match dtype.kind() {
            'b' => Object::Bool(false),
            'c' => Object::List(vec![Object::Float(0.0); 2]),
            'f' => Object::Float(0.0),
            _ => Object::Int(0),
        },
        Element::Fixed(packed @ (Packed::Record { .. } | Packed::Opaque { .. })) => {
            Object::Text(STANDARD.encode(vec![0; packed.size() as usize]))
        }
        _ => "".into(),
    }
}
