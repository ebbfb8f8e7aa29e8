//! NumPy's `.npy`: a header that is a Python literal, then the elements or a pickle.

use super::{dtype, literal, pickle, strided};
use crate::array::Object;
use crate::format::packed::{Field, Packed};
use crate::source::Source;
use crate::source::task::step;
use crate::tree::Node;
use crate::{Error, Result, limits};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// What follows a header.
pub enum Body {
    Array(Node),
    Pickle(Source),
}

pub async fn open(source: Source) -> Result<Node> {
    match step(|| body(&source)).await? {
        Body::Array(node) => Ok(node),
        Body::Pickle(source) => pickle::root(source, None).await,
    }
}

/// Reads the header, and no more.
pub fn body(source: &Source) -> Result<Body> {
    let (start, len, is_utf8) = match source.read(0, 12)?[MAGIC.len()..] {
        [1, 0, low, high, _, _] => (10, u16::from_le_bytes([low, high]).into(), false),
        [version @ (2 | 3), 0, a, b, c, d] => {
            (12, u32::from_le_bytes([a, b, c, d]).into(), version == 3)
        }
        _ => bail!(Unsupported, "This npy file is damaged, or of a version after 3.0."),
    };
    ensure!(
        len <= limits::NPY_HEADER_BYTES,
        Limit,
        "The npy header claims {len} bytes, and the limit is {}.",
        limits::NPY_HEADER_BYTES
    );
    let text = source.read(start, len)?;
    let text = if is_utf8 {
        String::from_utf8(text).map_err(|_| damaged())?
    } else {
        literal::from_latin1(&text)
    };
    let header = literal::parse(&text).ok_or_else(damaged)?;
    let (Some(descr), Some(&Object::Bool(fortran)), Some(shape)) =
        (header.get("descr"), header.get("fortran_order"), header.get("shape").and_then(counts))
    else {
        return Err(damaged());
    };
    let data = source.slice(start + len, source.size() - start - len)?;
    if has_objects(descr) {
        return Ok(Body::Pickle(data));
    }
    let packed = element(descr)?;
    let origin = dtype::origin(&packed);
    Ok(Body::Array(Node::from(strided::ordered(data, packed, shape, fortran)?).with_origin(origin)))
}

fn damaged() -> Error {
    error!(
        Corrupt,
        "The npy header is damaged, or nested past the limit. Copy or download the file again."
    )
}

fn counts(shape: &Object) -> Option<Vec<u64>> {
    let count =
        |len: &Object| if let Object::Int(len) = len { u64::try_from(*len).ok() } else { None };
    match shape {
        Object::List(lens) => lens.iter().map(count).collect(),
        len => Some(vec![count(len)?]),
    }
}

/// The three things that a `descr` can be.
enum Descr<'a> {
    Plain(&'a str),
    Subarray(&'a Object, Vec<u64>),
    Fields(&'a [Object]),
}

impl Descr<'_> {
    fn of(descr: &Object) -> Descr<'_> {
        match descr {
            Object::List(items) => match (&items[..], items.get(1).and_then(counts)) {
                ([element, _], Some(shape)) => Descr::Subarray(element, shape),
                _ => Descr::Fields(items),
            },
            other => Descr::Plain(other.as_text().unwrap_or_default()),
        }
    }
}

fn has_objects(descr: &Object) -> bool {
    match Descr::of(descr) {
        Descr::Plain(spelling) => spelling.starts_with("|O"),
        Descr::Subarray(element, _) => has_objects(element),
        Descr::Fields(fields) => fields.iter().any(
            |field| matches!(field, Object::List(parts) if parts.get(1).is_some_and(has_objects)),
        ),
    }
}

fn element(descr: &Object) -> Result<Packed> {
    let described = match Descr::of(descr) {
        Descr::Plain(spelling) => return dtype::parse(spelling),
        Descr::Subarray(inner, shape) => return dtype::subarray(element(inner)?, shape),
        Descr::Fields(fields) => fields,
    };
    let (mut fields, mut offset) = (Vec::new(), 0u64);
    for field in described {
        let Object::List(parts) = field else { return Err(damaged()) };
        let (name, packed) = match &parts[..] {
            [name, descr] => (name, element(descr)?),
            [name, descr, shape] => {
                (name, dtype::subarray(element(descr)?, counts(shape).ok_or_else(damaged)?)?)
            }
            _ => return Err(damaged()),
        };
        // A name may come after a title.
        let name = if let Object::List(both) = name { both.last() } else { Some(name) };
        let name = name.and_then(Object::as_text).ok_or_else(damaged)?.to_owned();
        let (size, is_padding) =
            (packed.size(), name.is_empty() && matches!(packed, Packed::Opaque { .. }));
        fields.extend((!is_padding).then_some(Field { name, offset, packed }));
        offset = offset.saturating_add(size);
    }
    dtype::record(offset, fields)
}
