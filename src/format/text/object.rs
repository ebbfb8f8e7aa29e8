//! A file that is one JSON object of several lists, for a layout that joins those into one table.

use super::json;
use super::original::{Framing, Original};
use super::spec::OPEN;
use crate::Result;
use crate::array::{DType, Dense, Values};
use crate::budget::Share;
use crate::format::{OpenOptions, Sink};
use crate::source::Source;
use crate::source::task::step;
use crate::tree::{Array, Node, Stored};

/// The object's text, which is well formed.
pub struct JsonObject {
    source: Source,
    text: Vec<u8>,
}

/// Is given an entry's key and value, and the text to append to.
type PutValue<'a> = dyn FnMut(&str, &[u8], &mut Vec<u8>) -> bool + 'a;

/// Marks a node whose bytes are the very file to write.
struct Verbatim;

impl JsonObject {
    /// Whether a node is the root of such a file, and so has the object as its one row.
    pub fn is_root(node: &Node) -> bool {
        let original = node.stored.get::<Original>();
        original.is_some_and(|own| matches!(own.frame, Framing::Lines) && own.table.scan.rows == 1)
    }

    pub async fn read(root: &Node) -> Result<JsonObject> {
        let Some(Original { text: source, .. }) = root.stored.get() else {
            bail!(Argument, "This is not a JSON object.");
        };
        let mut text = Vec::with_capacity(crate::limits::allocation(source.size(), 1)?);
        while (text.len() as u64) < source.size() {
            let at = text.len() as u64;
            text.extend(step(|| source.read_up_to(at, Share::Block.bytes())).await?);
        }
        let is_whole =
            json::value_len(text.trim_ascii()).is_ok() && text.trim_ascii().starts_with(b"{");
        ensure!(is_whole, Corrupt, "The file changed while it was being read.");
        Ok(JsonObject { source: source.clone(), text })
    }

    pub fn text(&self) -> &[u8] {
        self.text.trim_ascii()
    }

    /// The list under a key as lazy records, if there is one. Of equal keys the last counts.
    pub async fn records(&self, key: &str) -> Result<Option<Array>> {
        let mut found = None;
        json::entries(self.text(), &mut |own, value| {
            found = if own == key.as_bytes() { Some(value) } else { found };
        });
        let Some(list) = found.filter(|list| list.starts_with(b"[")) else { return Ok(None) };
        let start = list.as_ptr().addr() - self.text.as_ptr().addr();
        let source = self.source.slice(start as u64, list.len() as u64)?;
        let options = OpenOptions { encoding: Some("utf-8".to_owned()), ..OpenOptions::default() };
        OPEN(source, &options).await?.root.array().map(Some)
    }

    /// Appends an object. `value` appends each entry's value, or tells that the entry is left out.
    pub fn rewrite(object: &[u8], out: &mut Vec<u8>, value: &mut PutValue) {
        out.push(b'{');
        let first = out.len();
        json::entries(object, &mut |key, own| {
            let (key, start) = (String::from_utf8_lossy(key), out.len());
            out.extend((start > first).then_some(b','));
            out.extend(json::string(&key).into_iter().chain(*b":"));
            if !value(&key, own, out) {
                out.truncate(start);
            }
        });
        out.push(b'}');
    }

    /// Adds an entry to the object that ends some text.
    pub fn add(object: &mut Vec<u8>, key: &str, value: &[u8]) {
        object.pop();
        object.extend((object.last() != Some(&b'{')).then_some(b','));
        object.extend([&json::string(key)[..], b":", value, b"}"].concat());
    }

    /// The key and the text of each entry of an object. Anything else has none.
    pub fn entries(object: &[u8]) -> Vec<(String, &[u8])> {
        let mut entries = Vec::new();
        if object.starts_with(b"{") {
            json::entries(object, &mut |key, value| {
                entries.push((String::from_utf8_lossy(key).into_owned(), value))
            });
        }
        entries
    }

    /// One row of some values as JSON.
    pub fn spelled(values: &Values, row: usize) -> Result<Vec<u8>> {
        super::first_as_json(values.take(&(row as u64..row as u64 + 1).into())?)
    }

    /// The text of each item of a list. Anything else has none.
    pub fn items(list: &[u8]) -> Vec<&[u8]> {
        let mut items = Vec::new();
        if list.starts_with(b"[") {
            json::items(list, &mut |item| items.push(item));
        }
        items
    }

    /// The tree that is written as just this text.
    pub fn verbatim(text: Vec<u8>) -> Result<Node> {
        let mut node = Node::from(Dense::from_bytes(DType::UInt8, vec![text.len()], text)?);
        node.stored = Stored::new(Verbatim);
        Ok(node)
    }
}

/// Writes a [`verbatim`](JsonObject::verbatim) tree, and tells whether it was one.
pub async fn write_verbatim(root: &Node, sink: &mut Sink<'_>) -> Result<bool> {
    if root.stored.get::<Verbatim>().is_none() {
        return Ok(false);
    }
    let mut parts = root.array()?.parts();
    while let Some(part) = parts.next_dense().await? {
        sink.out.write_all(part.bytes())?;
    }
    Ok(true)
}
