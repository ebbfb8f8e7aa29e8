//! NumPy's spelling of element types, such as `<f4`.

use foldhash::HashSet;

use crate::Result;
use crate::array::{DType, TimeUnit};
use crate::format::packed::{Field, Packed, Padding, check_shape};
use crate::tree::Origin;

/// The element that a type string describes. `O` is not one, since objects have no fixed bytes.
pub fn parse(spelling: &str) -> Result<Packed> {
    let unknown = || {
        error!(
            Unsupported,
            "NumPy's type \"{spelling}\" cannot be read. Convert it with `astype`, and save it again."
        )
    };
    let big_endian = spelling.starts_with('>');
    let mut chars = spelling.trim_start_matches(['<', '>', '|', '=']).chars();
    let (kind, rest) = (chars.next().ok_or_else(unknown)?, chars.as_str());
    let unit = || TimeUnit::named(rest.strip_prefix("8[")?.strip_suffix(']')?);
    let dtype = match (kind, rest.parse::<u32>()) {
        ('M', _) => unit().map(DType::Datetime),
        ('m', _) => unit().map(DType::Timedelta),
        ('S', Ok(size)) => return Ok(Packed::Bytes { size: size.into(), padding: Padding::Zeros }),
        ('U', Ok(chars)) => return Ok(Packed::Utf32 { chars: chars.into(), big_endian }),
        ('V', Ok(size)) => return Ok(Packed::Opaque { size: size.into() }),
        (_, size) => size.ok().and_then(|size| DType::number(kind, size as usize)),
    };
    Ok(Packed::Number { dtype: dtype.ok_or_else(unknown)?, big_endian })
}

/// The type string of a little-endian element, without the byte order or a unit of time.
pub fn code(packed: &Packed) -> String {
    match packed {
        Packed::Number { dtype, .. } => format!("{}{}", dtype.kind(), dtype.size()),
        Packed::Utf32 { chars, .. } => format!("U{chars}"),
        Packed::Bytes { size, .. } => format!("S{size}"),
        other => format!("V{}", other.size()),
    }
}

/// `<`, or `|` where there is no byte order.
pub fn order(packed: &Packed) -> &'static str {
    match packed {
        Packed::Number { dtype, .. } if dtype.size() > 1 => "<",
        Packed::Utf32 { .. } => "<",
        _ => "|",
    }
}

pub fn time_unit(packed: &Packed) -> Option<&'static str> {
    match packed {
        Packed::Number { dtype: DType::Datetime(unit) | DType::Timedelta(unit), .. } => {
            Some(unit.name())
        }
        _ => None,
    }
}

/// A record, if its fields lie within it and take no more than it has.
pub fn record(size: u64, fields: Vec<Field>) -> Result<Packed> {
    let mut names = HashSet::default();
    let mut total = 0u64;
    for Field { name, offset, packed } in &fields {
        total = total.saturating_add(packed.size());
        ensure!(
            offset.saturating_add(packed.size()).max(total) <= size && names.insert(name.clone()),
            Corrupt,
            "The field \"{name}\" is repeated, overlaps another or reaches outside its record."
        );
    }
    Ok(Packed::Record { size, fields })
}

/// `element` at each position of `shape`.
pub fn subarray(element: Packed, shape: Vec<u64>) -> Result<Packed> {
    let (element, shape) = element.peeled(shape);
    check_shape(&shape)?;
    // Otherwise a few bytes could claim any number of elements.
    ensure!(element.size() > 0, Unsupported, "A field cannot be an array of empty elements.");
    Ok(Packed::Array { shape, element: Box::new(element) })
}

/// Remembers an array whose strings are all bytes, since those read as text.
pub fn origin(packed: &Packed) -> Origin {
    fn has(packed: &Packed, kind: char) -> bool {
        match packed {
            Packed::Array { element, .. } => has(element, kind),
            Packed::Record { fields, .. } => fields.iter().any(|field| has(&field.packed, kind)),
            Packed::Bytes { .. } => kind == 'S',
            Packed::Utf32 { .. } => kind == 'U',
            _ => false,
        }
    }
    if has(packed, 'S') && !has(packed, 'U') { Origin::NumpyBytes } else { Origin::Plain }
}
