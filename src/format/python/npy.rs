//! NumPy's `.npy`: a header that is a Python literal, then the elements or a pickle.
//!
//! A file may hold several, from as many calls of `numpy.save`.

use super::ndarray::Ndarray;
use super::{dtype, literal, pickle, trailing_bytes};
use crate::array::{Object, volume};
use crate::format::Note;
use crate::format::packed::{Field, Packed};
use crate::source::Source;
use crate::source::task::{Stage, step};
use crate::tree::{Container, Node, Origin};
use crate::{Code, Error, Result, limits};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// What follows a header.
pub enum NpyBody {
    /// With the number of bytes after it.
    Array(Node, u64),
    Pickle(Source),
}

/// A lone array is the root. Several are a group, with the keys `0`, `1`, ...
pub async fn open(source: Source, notes: &mut Vec<Note>) -> Result<Node> {
    let (first, mut left) = next(&source).await?;
    let (mut arrays, stage) = (vec![first], Stage::begin());
    while left > 0 {
        let rest = source.slice(source.size() - left, left)?;
        if step(|| rest.read_up_to(0, MAGIC.len() as u64)).await? != MAGIC {
            break;
        }
        match next(&rest).await {
            Err(error) if error.code() == Code::Truncated => break,
            Err(error) => return Err(error.at(&format_args!("/{}", arrays.len()))),
            Ok((array, after)) => {
                arrays.push(array);
                left = after;
            }
        }
        limits::allocation(arrays.len() as u64, 1 << 10)?;
        stage.report(source.size() - left, source.size());
    }
    notes.extend(trailing_bytes(left, "array"));
    if let [only] = &arrays[..] {
        return Ok(only.clone());
    }
    let children = arrays.into_iter().enumerate().map(|(at, array)| (at.to_string(), array));
    let origin = Origin::Sequence(Container::File, Default::default());
    Ok(Node::group(children.collect()).with_origin(origin))
}

/// The array that a source starts with, and the number of bytes after it.
async fn next(source: &Source) -> Result<(Node, u64)> {
    match step(|| body(source)).await? {
        NpyBody::Array(node, left) => Ok((node, left)),
        NpyBody::Pickle(source) => pickle::first(source, None).await,
    }
}

/// Reads the header, and no more.
pub fn body(source: &Source) -> Result<NpyBody> {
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
    let (Some(descr), Some(&Object::Bool(is_fortran)), Some(shape)) =
        (header.get("descr"), header.get("fortran_order"), header.get("shape").and_then(counts))
    else {
        return Err(damaged());
    };
    let data = source.slice(start + len, source.size() - start - len)?;
    if has_objects(descr) {
        return Ok(NpyBody::Pickle(data));
    }
    let packed = element(descr)?;
    let left = data.size().saturating_sub(volume(&shape).saturating_mul(packed.size()));
    let origin = dtype::origin(&packed);
    let stored = Ndarray { is_fortran, has_titles: has_titles(descr), ..Ndarray::new(packed) };
    let array = stored.open(data, shape)?;
    Ok(NpyBody::Array(Node::from(array).with_origin(origin), left))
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

fn has_titles(descr: &Object) -> bool {
    let has_title = |field: &Object| matches!(field, Object::List(parts) if matches!(parts[..], [Object::List(_), ..]));
    matches!(Descr::of(descr), Descr::Fields(fields) if fields.iter().any(has_title))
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
