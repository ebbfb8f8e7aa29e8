//! What both formats of an HDFStore share: PyTables' attributes, and pandas' names for types.

use crate::Result;
use crate::array::{DType, Object, TimeUnit};
use crate::format::python::pandas::{Series, dates};
use crate::format::python::pickle::unpickled;
use crate::tree::{Array, Node};

/// Python counts its days from the year 1.
const ORDINAL_OF_1970: i64 = 719_163;

/// Whether a child of a frame's group is part of that frame.
pub fn is_own(name: &str) -> bool {
    matches!(name, "table" | "_i_table" | "meta" | "index" | "values")
        || ["axis0", "axis1", "index_l"].iter().any(|start| name.starts_with(start))
        || name.strip_prefix("block").is_some_and(|rest| rest.starts_with(char::is_numeric))
}

/// An attribute, or `None` if there is none. PyTables pickles whatever is no text or number.
pub fn attribute(node: &Node, name: &str) -> Result<Object> {
    decoded(name, node.attribute(name)?)
}

pub fn decoded(name: &str, stored: Option<Object>) -> Result<Object> {
    let value = match stored {
        Some(Object::Array(one)) if one.shape().is_empty() => one.to_list()?,
        other => other.unwrap_or(Object::None),
    };
    if let Some(reason) = value.fault() {
        bail!(Corrupt, "The attribute \"{name}\" cannot be read. {reason}");
    }
    let bytes = match &value {
        Object::Text(text) => text.as_bytes(),
        Object::Bytes(bytes) => bytes,
        _ => return Ok(value),
    };
    // As for PyTables, text that ends as a pickle does but is none stays text.
    let pickled = bytes.ends_with(b".").then(|| unpickled(bytes.to_vec()).ok()).flatten();
    Ok(pickled.unwrap_or(value))
}

pub fn text(node: &Node, name: &str) -> Result<String> {
    Ok(attribute(node, name)?.as_text().unwrap_or_default().to_owned())
}

pub fn count(node: &Node, name: &str) -> Result<u64> {
    match attribute(node, name)? {
        Object::Int(count @ 0..=0xffff_ffff_ffff) => Ok(count as u64),
        _ => Err(error!(Corrupt, "This lacks its count \"{name}\".").at(&node.path)),
    }
}

/// Stored numbers as the type that pandas has named, in the zone that it has noted, if any.
pub fn typed(stored: Array, kind: &str, zone: &Object) -> Result<Series> {
    let dtype = match kind {
        "bool" => DType::Bool,
        "date" => return Ok(Series::plain(dates(&stored, -ORDINAL_OF_1970))),
        "period" => bail!(Unsupported, "Periods cannot be read. Convert them with `to_timestamp`."),
        "datetime64" => DType::Datetime(TimeUnit::Nano),
        "timedelta64" => DType::Timedelta(TimeUnit::Nano),
        _ if kind.contains("64[") => match kind.split_once(',') {
            Some((without_zone, _)) => format!("{without_zone}]").parse()?,
            None => kind.parse()?,
        },
        _ => return Ok(Series::plain(stored)),
    };
    let series = Series::plain(stored.cast(dtype));
    match zone.as_text() {
        Some(class) if class.starts_with('<') => {
            bail!(Unsupported, "The time zone {class} cannot be read. Use `tz_convert`.")
        }
        Some(zone) => Ok(series.zoned(zone.rsplit("zoneinfo/").next().unwrap_or(zone))),
        None => Ok(series),
    }
}

/// One column of a block, which has a row for each of the frame's.
pub fn column_of(block: &Array, position: u64) -> Result<Array> {
    match block.form().shape[..] {
        [_] if position == 0 => Ok(block.clone()),
        [_, width] if position < width => block.pick(1, position),
        _ => bail!(Corrupt, "This column is not in the block that should hold it."),
    }
}

/// Some columns of a block.
pub fn narrowed(block: &Array, positions: &[u64]) -> Result<Array> {
    match block.form().shape[..] {
        [_, width] if !positions.iter().copied().eq(0..width) => {
            block.take_axis(1, &positions.to_vec().into())
        }
        _ => Ok(block.clone()),
    }
}

/// Labels as a pickle of protocol 0, the only one that is text. Lists deeper than `lists` are tuples.
pub fn pickled(labels: &Object, lists: usize) -> Object {
    fn put(object: &Object, lists: usize, out: &mut Vec<u8>) {
        match object {
            Object::List(items) => {
                out.push(b'(');
                items.iter().for_each(|item| put(item, lists.saturating_sub(1), out));
                out.push(if lists > 0 { b'l' } else { b't' });
            }
            Object::Text(text) => {
                out.push(b'V');
                for letter in text.chars() {
                    match u8::try_from(letter) {
                        Ok(byte) if !b"\\\n\r\0\x1a".contains(&byte) => out.push(byte),
                        _ if letter <= '\u{ffff}' => {
                            out.extend(format!("\\u{:04x}", letter as u32).bytes())
                        }
                        _ => out.extend(format!("\\U{:08x}", letter as u32).bytes()),
                    }
                }
                out.push(b'\n');
            }
            Object::Int(int) => out.extend(format!("I{int}\n").bytes()),
            Object::Bool(flag) => out.extend(format!("I0{}\n", u8::from(*flag)).bytes()),
            Object::Float(float) => out.extend(format!("F{float:?}\n").bytes()),
            _ => out.push(b'N'),
        }
    }
    let mut out = Vec::new();
    put(labels, lists, &mut out);
    out.push(b'.');
    Object::Bytes(out)
}
