//! The schema's metadata, with what other programs keep there brought up to date.

use std::collections::BTreeMap;

use arrow_schema::Metadata;
use foldhash::HashSet;
use serde_json::value::{RawValue, to_raw_value};

use super::refusal::refused;
use super::subset::Subset;
use crate::format::MEANINGS_KEY;
use crate::format::arrow::pandas::{self, FrameMetadata};
use crate::tree::{Array, Node};
use crate::{Finding, Result};

/// The `datasets` library's features.
const HUB_KEY: &str = "huggingface";
/// Spark's own schema, which it trusts above the file's.
const SPARK_KEY: &str = "org.apache.spark.sql.parquet.row.metadata";

/// A JSON object whose values stay as they are spelt, since the order of a struct's features matters.
type RawObject = BTreeMap<String, Box<RawValue>>;

/// The records to write, which differ from the root's by a pandas index, and their metadata.
pub fn carried(
    root: &Node,
    subset: Option<&Subset>,
    warnings: &mut Vec<Finding>,
) -> Result<(Array, Metadata)> {
    let (mut records, attributes) = (root.array()?, root.attributes()?);
    let texts = attributes.iter().filter_map(|(name, value)| Some((name, value.as_text()?)));
    let mut metadata: Metadata = texts.collect();

    let names = root.names()?;
    let is_described = |name: &&str| subset.is_some_and(|subset| subset.has_type_of(name));
    let kept: HashSet<&str> = names.iter().map(String::as_str).filter(is_described).collect();
    let has_others = kept.len() < names.len();
    let has_all =
        |subset: &Subset| subset.file.columns.iter().all(|(name, _)| kept.contains(&**name));
    let has_same_columns = !has_others && subset.is_some_and(has_all);

    if let Some(text) = metadata.remove(pandas::KEY) {
        if let Some(mut frame) = FrameMetadata::parse(&text) {
            frame.keep(&|name| kept.contains(name), has_others);
            records = with_index(records, &mut frame, subset, &kept);
            metadata.insert(pandas::KEY, serde_json::to_string(&frame).map_err(refused)?);
        } else {
            let message = "pandas' metadata was left out, because it is not JSON that deckle can keep up to date.";
            warnings.push(Finding::new("dropped", &"/", message.into()));
        }
    }
    if let Some(hub) = metadata.get(HUB_KEY).and_then(|text| hub_metadata(text, &kept)) {
        metadata.insert(HUB_KEY, hub);
    }
    if let Some(hub) = metadata
        .get(MEANINGS_KEY)
        .and_then(|own| with_classes(metadata.get(HUB_KEY).map_or("{}", |text| text), own))
    {
        metadata.insert(HUB_KEY, hub);
    }
    if !has_same_columns {
        metadata.remove(SPARK_KEY);
    }
    Ok((records, metadata))
}

/// A range can stay in the metadata only while all its rows do. Otherwise it needs a column.
fn with_index(
    records: Array,
    frame: &mut FrameMetadata,
    subset: Option<&Subset>,
    kept: &HashSet<&str>,
) -> Array {
    let index = subset.and_then(|subset| subset.file.index.as_ref());
    let index = index.filter(|index| !index.is_listed || kept.contains(&*index.column));
    let Some((subset, index)) = subset.zip(index) else {
        frame.renumber(records.len());
        return records;
    };
    let mut columns = records.fields();
    let is_range = subset.has_all_rows && (!index.is_listed || subset.is_intact(&index.column));
    if is_range && columns.len() > usize::from(index.is_listed) {
        columns.retain(|(name, _)| *name != index.column);
    } else {
        frame.write_out(index);
        if index.is_listed {
            return records;
        }
        columns.push((index.column.clone(), index.values(subset.rows.clone())));
    }
    Array::record(records.len(), columns)
}

/// With the features of the kept columns alone, and without the fingerprint, by which `datasets`
/// would take the source's cached results for the export's. `None` if there is nothing to change.
fn hub_metadata(text: &str, kept: &HashSet<&str>) -> Option<String> {
    let parse = |text: &str| serde_json::from_str::<RawObject>(text).ok();
    let mut hub = parse(text)?;
    let had_fingerprint = hub.remove("fingerprint").is_some();
    let mut info = parse(hub.get("info")?.get())?;
    let mut features = parse(info.get("features")?.get())?;
    let count = features.len();
    features.retain(|name, _| kept.contains(&**name));
    if features.len() < count {
        info.insert("features".into(), to_raw_value(&features).ok()?);
        hub.insert("info".into(), to_raw_value(&info).ok()?);
    }
    (had_fingerprint || features.len() < count).then(|| serde_json::to_string(&hub).ok())?
}

/// With the columns of classes that deckle's own metadata has, so that `datasets` sees their names.
fn with_classes(hub: &str, meanings: &str) -> Option<String> {
    let parse = |text: &str| serde_json::from_str::<RawObject>(text).ok();
    let within = |object: &RawObject, key| {
        object.get(key).map_or(Some(RawObject::new()), |own| parse(own.get()))
    };
    let mut hub = parse(hub)?;
    let mut info = within(&hub, "info")?;
    let mut features = within(&info, "features")?;
    for (name, feature) in parse(meanings)? {
        let mut innermost = parse(feature.get())?;
        while let Some(items) = innermost.get("feature").and_then(|own| parse(own.get())) {
            innermost = items;
        }
        match innermost.get("_type").map(|own| own.get()) {
            Some("\"ClassLabel\"") => features.insert(name, feature),
            Some("\"Plain\"") => features.remove(&name),
            _ => None,
        };
    }
    info.insert("features".into(), to_raw_value(&features).ok()?);
    hub.insert("info".into(), to_raw_value(&info).ok()?);
    serde_json::to_string(&hub).ok()
}
