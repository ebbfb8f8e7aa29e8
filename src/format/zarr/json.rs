//! Zarr's documents, which are JSON with Python's `NaN` and `Infinity`.

use deckle_kernels::text::parse_float;

use crate::array::Object;
use crate::format::text::json;
use crate::source::Store;
use crate::{Error, Result, limits};

/// Version 3 has one document for each node.
pub const NODE: &str = "zarr.json";
pub const ARRAY: &str = ".zarray";
pub const GROUP: &str = ".zgroup";
pub const ATTRIBUTES: &str = ".zattrs";
pub const CONSOLIDATED: &str = ".zmetadata";

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Two = 2,
    Three = 3,
}

/// The key of something in the node at a path. The root's path is empty.
pub fn key_in(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}/{name}") }
}

/// The document under a key, if there is one.
pub fn read(store: &dyn Store, key: &str) -> Result<Option<Object>> {
    let Some(source) = store.get(key)? else { return Ok(None) };
    ensure!(
        source.size() <= limits::HEADER_BYTES,
        Limit,
        "\"{key}\" is past the limit of {} MiB for metadata.",
        limits::HEADER_BYTES >> 20
    );
    let bytes = source.read(0, source.size())?;
    let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes).trim_ascii();
    ensure!(
        text.starts_with(b"{") && json::value_len(text) == Ok(text.len()),
        Corrupt,
        "\"{key}\" is truncated or damaged: it is not a JSON object."
    );
    // Each value but the first follows one of these.
    let values = text.iter().filter(|byte| b",[{".contains(byte)).count();
    ensure!(
        limits::allocation(values as u64, size_of::<(String, Object)>() as u64).is_ok(),
        Limit,
        "\"{key}\" has more values than fit in memory."
    );
    Ok(Some(parse(text)))
}

/// Of text that is known to be well formed.
fn parse(value: &[u8]) -> Object {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    match value {
        [b'{', ..] => {
            let mut entries = Vec::new();
            json::entries(value, &mut |key, value| entries.push((text(key), parse(value))));
            Object::Dict(entries)
        }
        [b'[', ..] => {
            let mut items = Vec::new();
            json::items(value, &mut |item| items.push(parse(item)));
            Object::List(items)
        }
        [b'"', ..] => Object::Text(text(&json::text(value))),
        b"null" => Object::None,
        b"true" | b"false" => Object::Bool(value == b"true"),
        _ => match text(value).parse() {
            Ok(int) => Object::Int(int),
            Err(_) => Object::Float(parse_float(value).unwrap_or(f64::NAN)),
        },
    }
}

/// Appends an object's JSON. Fails for what JSON cannot hold.
pub fn spell(object: &Object, out: &mut Vec<u8>) -> Result<()> {
    let separate = |out: &mut Vec<u8>, position: usize| out.extend((position > 0).then_some(b','));
    match object {
        Object::None => out.extend(b"null"),
        Object::Bool(flag) => out.extend(flag.to_string().as_bytes()),
        Object::Int(int) => out.extend(int.to_string().as_bytes()),
        Object::Float(float) => {
            out.extend(zmij::Buffer::new().format(*float).replace("inf", "Infinity").as_bytes())
        }
        Object::Text(text) => out.extend(json::string(text)),
        Object::Bytes(bytes) => {
            let refusal = |_| error!(Unsupported, "JSON cannot hold bytes that are not text.");
            out.extend(json::string(str::from_utf8(bytes).map_err(refusal)?))
        }
        Object::Array(values) => spell(&values.to_list()?, out)?,
        Object::List(items) => {
            out.push(b'[');
            for (position, item) in items.iter().enumerate() {
                separate(out, position);
                spell(item, out)?;
            }
            out.push(b']');
        }
        Object::Dict(entries) => {
            out.push(b'{');
            for (position, (name, value)) in entries.iter().enumerate() {
                separate(out, position);
                out.extend(json::string(name));
                out.push(b':');
                spell(value, out)?;
            }
            out.push(b'}');
        }
    }
    Ok(())
}

/// A place in a document, which may be absent, with the name that an error gives it.
#[derive(Clone, Copy)]
pub struct JsonField<'a> {
    pub value: &'a Object,
    name: &'a str,
}

impl<'a> JsonField<'a> {
    pub fn new(value: &'a Object, name: &'a str) -> JsonField<'a> {
        JsonField { value, name }
    }

    pub fn get(self, name: &'a str) -> JsonField<'a> {
        JsonField { value: self.value.get(name).unwrap_or(&Object::None), name }
    }

    pub fn is_null(self) -> bool {
        matches!(self.value, Object::None)
    }

    pub fn is(self, text: &str) -> bool {
        self.value.as_text() == Some(text)
    }

    pub fn text(self) -> Result<&'a str> {
        self.value.as_text().ok_or_else(|| self.invalid())
    }

    pub fn integer(self) -> Option<i128> {
        if let Object::Int(int) = self.value { Some(*int) } else { None }
    }

    pub fn count(self) -> Result<u64> {
        self.integer().and_then(|int| int.try_into().ok()).ok_or_else(|| self.invalid())
    }

    pub fn number(self) -> Result<f64> {
        match *self.value {
            Object::Int(int) => Ok(int as f64),
            Object::Float(float) => Ok(float),
            _ => Err(self.invalid()),
        }
    }

    pub fn items(self) -> Result<Vec<JsonField<'a>>> {
        let Object::List(items) = self.value else { return Err(self.invalid()) };
        Ok(items.iter().map(|value| JsonField { value, ..self }).collect())
    }

    /// As [`items`](Field::items), of a list that may be left out.
    pub fn any_items(self) -> Result<Vec<JsonField<'a>>> {
        if self.is_null() { Ok(Vec::new()) } else { self.items() }
    }

    /// The entries of a dictionary that may be left out.
    pub fn entries(self) -> Result<&'a [(String, Object)]> {
        match self.value {
            Object::Dict(entries) => Ok(entries),
            Object::None => Ok(&[]),
            _ => Err(self.invalid()),
        }
    }

    pub fn counts(self) -> Result<Vec<u64>> {
        self.items()?.into_iter().map(JsonField::count).collect()
    }

    /// The name and the settings of a codec, a type or a grid, as either version spells them.
    pub fn named(self) -> Result<(&'a str, JsonField<'a>)> {
        let names = [self, self.get("name"), self.get("id")];
        let name = names.into_iter().find_map(|name| name.value.as_text());
        let settings = if self.get("name").is_null() { self } else { self.get("configuration") };
        Ok((name.ok_or_else(|| self.invalid())?, settings))
    }

    pub fn invalid(self) -> Error {
        let fault = if self.is_null() { "missing" } else { "not valid" };
        error!(Corrupt, "The metadata is damaged: \"{}\" is {fault}.", self.name)
    }
}
