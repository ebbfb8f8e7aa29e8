//! The types of elements, as each version spells them.

use super::json::JsonField;
use crate::array::{DType, Object};
use crate::format::packed::Packed;
use crate::format::python::dtype;
use crate::{Error, Result};

#[derive(Clone)]
pub enum Element {
    Fixed(Packed),
    /// Text or bytes of any length.
    Strings(DType),
}

impl Element {
    /// Strings count as the four bytes that tell each one's length.
    pub fn size(&self) -> u64 {
        match self {
            Element::Fixed(packed) => packed.size(),
            Element::Strings(_) => 4,
        }
    }

    /// The strings that a codec of this name stores, if it is one that does.
    pub fn of_codec(name: &str) -> Option<Element> {
        match name {
            "vlen-utf8" => Some(Element::Strings(DType::Str)),
            "vlen-bytes" => Some(Element::Strings(DType::Bytes)),
            _ => None,
        }
    }

    /// Version 3's `data_type`, whose byte order a codec tells.
    pub fn of_data_type(data_type: JsonField, big_endian: bool) -> Result<Element> {
        Ok(match data_type.named()?.0 {
            "string" => Element::Strings(DType::Str),
            "bytes" | "variable_length_bytes" => Element::Strings(DType::Bytes),
            _ => Element::Fixed(fixed(data_type, if big_endian { '>' } else { '<' })?),
        })
    }
}

/// Version 2's `dtype`: a NumPy type string, or a list of fields.
pub fn numpy(spelling: JsonField) -> Result<Packed> {
    if let Object::Text(text) = spelling.value {
        return dtype::parse(text);
    }
    let field = |field: JsonField| match field.items()?[..] {
        [name, own] => Ok((name.text()?.to_owned(), numpy(own)?)),
        [name, own, shape] => {
            Ok((name.text()?.to_owned(), dtype::subarray(numpy(own)?, shape.counts()?)?))
        }
        _ => Err(field.invalid()),
    };
    record(spelling.items()?.into_iter().map(field).collect::<Result<_>>()?)
}

fn fixed(data_type: JsonField, order: char) -> Result<Packed> {
    let (name, settings) = data_type.named()?;
    let length = || settings.get("length_bytes").count();
    let raw_bits = name.strip_prefix('r').and_then(|bits| bits.parse::<u64>().ok());
    let spelling = match name {
        "fixed_length_utf32" => format!("{order}U{}", length()? / 4),
        "null_terminated_bytes" => format!("S{}", length()?),
        "raw_bytes" => format!("V{}", length()?),
        "numpy.datetime64" | "numpy.timedelta64" => {
            let kind = if name == "numpy.datetime64" { 'M' } else { 'm' };
            let unit = settings.get("unit").text()?.replace('μ', "u");
            match settings.get("scale_factor").integer() {
                None | Some(1) => format!("{order}{kind}8[{unit}]"),
                Some(scale) => format!("{order}{kind}8[{scale}{unit}]"),
            }
        }
        "structured" | "struct" => {
            let field = |field: JsonField| {
                let (name, own) = match field.items().as_deref() {
                    Ok(&[name, own]) => (name, own),
                    _ => (field.get("name"), field.get("data_type")),
                };
                Ok((name.text()?.to_owned(), fixed(own, order)?))
            };
            let fields = settings.get("fields").items()?;
            return record(fields.into_iter().map(field).collect::<Result<_>>()?);
        }
        _ => match (raw_bits, name.parse::<DType>()) {
            (Some(bits), _) if bits.is_multiple_of(8) => format!("V{}", bits / 8),
            (_, Ok(dtype)) if !dtype.is_string() => {
                return Ok(Packed::Number { dtype, big_endian: order == '>' });
            }
            _ => return Err(unsupported("data type", name)),
        },
    };
    dtype::parse(&spelling)
}

/// Fields without a name are only padding.
fn record(fields: Vec<(String, Packed)>) -> Result<Packed> {
    match dtype::dense_record(fields.into_iter()) {
        Packed::Record { size, mut fields } => {
            fields.retain(|field| !field.name.is_empty());
            dtype::record(size, fields)
        }
        other => Ok(other),
    }
}

/// For some `kind` of thing, such as a codec.
pub fn unsupported(kind: &str, name: &str) -> Error {
    error!(
        Unsupported,
        "The {kind} \"{name}\" is not supported. Save the array again with zarr's defaults."
    )
}
