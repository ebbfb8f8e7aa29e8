//! The subsets and splits that a Hub dataset declares in the YAML at the top of its README.
//!
//! ```text
//! configs:
//! - config_name: en
//!   data_files:
//!   - split: train
//!     path: en/train-*
//! ```

use foldhash::HashMap;
use serde_json::Value;
use yaml_rust2::parser::{Event, Parser};

use crate::source::task::step;
use crate::source::{Store, Subfolder};
use crate::{Result, limits};

const NAME: &str = "README.md";
/// The Hub's largest, which declare over a thousand subsets, have under half of this.
const MOST_BYTES: u64 = 8 << 20;

/// The keys of a subset that are followed, or that change no value.
const UNDERSTOOD: &[&str] =
    &["config_name", "data_files", "data_dir", "default", "description", "version"];

pub struct Subset {
    pub name: String,
    pub is_default: bool,
    /// What its patterns are relative to. It is empty, or ends in `/`.
    pub folder: String,
    /// Each split's name and patterns. Without any, the names of the folder's files tell.
    pub splits: Vec<(String, Vec<String>)>,
    /// The names of what else it tells the reader of its files, such as `column_names`.
    pub settings: Vec<String>,
}

/// The subsets that a folder's card declares, or else why its YAML cannot be read.
pub async fn subsets(folder: &Subfolder) -> Result<Result<Vec<Subset>>> {
    if !folder.has(NAME) {
        return Ok(Ok(Vec::new()));
    }
    let bytes = step(|| folder.required(NAME)?.read_up_to(0, MOST_BYTES)).await?;
    let text = String::from_utf8_lossy(&bytes);
    let yaml = text.trim_start_matches('\u{feff}').trim_start().strip_prefix("---");
    let yaml = yaml.and_then(|rest| Some(rest.split_once("\n---")?.0));
    let Some(yaml) = yaml.filter(|yaml| yaml.contains("\nconfigs:")) else {
        return Ok(Ok(Vec::new()));
    };
    Ok(parse(yaml).map(|card| list(&card["configs"]).iter().filter_map(subset).collect()))
}

fn subset(config: &Value) -> Option<Subset> {
    let patterns = |value: &Value| -> Vec<String> {
        list(value).iter().filter_map(Value::as_str).map(relative).collect()
    };
    let split =
        |entry: &Value| Some((entry["split"].as_str()?.to_owned(), patterns(&entry["path"])));
    let splits = match &config["data_files"] {
        Value::Null => Vec::new(),
        Value::Object(by_split) => {
            by_split.iter().map(|(name, paths)| (name.clone(), patterns(paths))).collect()
        }
        Value::Array(entries) if entries.iter().any(Value::is_object) => {
            entries.iter().filter_map(split).collect()
        }
        paths => vec![("train".to_owned(), patterns(paths))],
    };
    let name = config["config_name"].as_str()?.to_owned();
    let folder = relative(config["data_dir"].as_str().unwrap_or_default());
    let is_marked =
        config["default"].as_str().is_some_and(|word| word.eq_ignore_ascii_case("true"));
    Some(Subset {
        is_default: is_marked || name == "default",
        folder: folder
            .split('/')
            .filter(|name| !matches!(*name, "" | "."))
            .flat_map(|name| [name, "/"])
            .collect(),
        settings: config
            .as_object()?
            .keys()
            .filter(|key| !UNDERSTOOD.contains(&key.as_str()))
            .cloned()
            .collect(),
        name,
        splits,
    })
}

fn relative(path: &str) -> String {
    path.trim_start_matches("./").to_owned()
}

/// One value stands for a list of itself.
fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// Whether a key matches a pattern as `fsspec` has them, in which only `*`, `?` and `[` are special.
pub fn matcher(pattern: &str) -> impl Fn(&str) -> bool {
    let start = pattern[..pattern.find(['*', '?', '[']).unwrap_or(pattern.len())].to_owned();
    let escaped = pattern.replace('\\', "\\\\").replace('{', "\\{");
    let glob = if escaped.starts_with('!') { format!("\\{escaped}") } else { escaped };
    move |key| key.starts_with(&start) && fast_glob::glob_match(&glob, key)
}

/// YAML with every scalar as text. The library's own loader would let aliases multiply without end.
fn parse(yaml: &str) -> Result<Value> {
    let mut reader =
        Reader { parser: Parser::new_from_str(yaml), anchors: HashMap::default(), count: 0 };
    loop {
        match reader.event()? {
            Event::StreamStart | Event::DocumentStart => {}
            first => return Ok(reader.value(first, 0)?.unwrap_or_default()),
        }
    }
}

struct Reader<'a> {
    parser: Parser<std::str::Chars<'a>>,
    /// Each with what it adds to the count.
    anchors: HashMap<usize, (Value, u64)>,
    /// About the bytes of the values so far.
    count: u64,
}

impl Reader<'_> {
    fn event(&mut self) -> Result<Event> {
        let token = self.parser.next_token();
        token.map(|(event, _)| event).map_err(|error| error!(Corrupt, "{error}."))
    }

    /// The value that starts with an event. `None` for an event that ends one.
    fn value(&mut self, event: Event, depth: usize) -> Result<Option<Value>> {
        limits::nesting(depth)?;
        let before = self.count;
        self.add(size_of::<Value>() as u64)?;
        let (anchor, value) = match event {
            Event::Scalar(text, _, anchor, _) => {
                self.add(text.len() as u64)?;
                (anchor, text.into())
            }
            Event::SequenceStart(anchor, _) => (anchor, self.items(depth)?.into()),
            Event::MappingStart(anchor, _) => {
                let mut items = self.items(depth)?.into_iter();
                let pairs = std::iter::from_fn(|| items.next().zip(items.next()));
                let named =
                    pairs.filter_map(|(key, value)| Some((key.as_str()?.to_owned(), value)));
                (anchor, Value::Object(named.collect()))
            }
            Event::Alias(anchor) => {
                let (value, count) = self.anchors.get(&anchor).cloned().unwrap_or_default();
                self.add(count)?;
                (0, value)
            }
            _ => return Ok(None),
        };
        if anchor != 0 {
            let count = self.count - before;
            self.add(count)?;
            self.anchors.insert(anchor, (value.clone(), count));
        }
        Ok(Some(value))
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        loop {
            let event = self.event()?;
            let Some(item) = self.value(event, depth + 1)? else { return Ok(items) };
            items.push(item);
        }
    }

    fn add(&mut self, bytes: u64) -> Result<()> {
        self.count += bytes;
        ensure!(self.count <= limits::HEADER_BYTES, Limit, "Its aliases repeat too much.");
        Ok(())
    }
}
