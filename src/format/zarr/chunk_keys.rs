//! The names of an array's files.

use super::element::unsupported;
use super::json::JsonField;
use crate::Result;

pub struct ChunkKeys {
    /// Whether each starts with `c`, as in version 3.
    has_prefix: bool,
    separator: &'static str,
}

impl ChunkKeys {
    /// Version 2's `dimension_separator`.
    pub fn of_separator(separator: JsonField) -> Result<ChunkKeys> {
        ChunkKeys::new(false, separator)
    }

    /// Version 3's `chunk_key_encoding`.
    pub fn of_encoding(encoding: JsonField) -> Result<ChunkKeys> {
        match encoding.named()? {
            ("default", settings) => ChunkKeys::new(true, settings.get("separator")),
            ("v2", settings) => ChunkKeys::new(false, settings.get("separator")),
            (name, _) => Err(unsupported("chunk key encoding", name)),
        }
    }

    fn new(has_prefix: bool, separator: JsonField) -> Result<ChunkKeys> {
        let usual = (separator.is_null()).then_some(if has_prefix { "/" } else { "." });
        let known = ["/", "."].into_iter().find(|known| separator.is(known)).or(usual);
        Ok(ChunkKeys { has_prefix, separator: known.ok_or_else(|| separator.invalid())? })
    }

    /// The name of the file at a position in the grid. An array without axes has one file.
    pub fn name(&self, position: &[u64]) -> String {
        let mut parts = Vec::from_iter(self.has_prefix.then(|| "c".to_owned()));
        parts.extend(position.iter().map(u64::to_string));
        if parts.is_empty() { "0".to_owned() } else { parts.join(self.separator) }
    }
}
