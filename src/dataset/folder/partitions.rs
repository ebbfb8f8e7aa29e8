//! Folders named `key=value`, as Hive, Spark and pyarrow write them. Each key is a column.

use foldhash::HashMap;
use percent_encoding::percent_decode_str;

use crate::Result;
use crate::array::{Categorical, DType, Dense, Dictionary, Values};
use crate::format::{Note, OpenOptions};
use crate::tree::Path;

/// What those writers put for a missing value.
const MISSING: &str = "__HIVE_DEFAULT_PARTITION__";

/// A key, with its value in each shard.
pub struct Partition {
    pub name: String,
    values: Vec<Option<String>>,
}

/// The key and the value of a folder that has both in its name.
pub fn pair(folder: &str) -> Option<(&str, &str)> {
    folder.split_once('=').filter(|(key, _)| !key.is_empty())
}

/// The keys in the folders of some files, in the order in which they are met.
pub fn of(files: &[String]) -> Vec<Partition> {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let (mut partitions, mut positions) = (Vec::new(), HashMap::default());
    for (shard, file) in files.iter().enumerate() {
        let folders = file.rsplit_once('/').map_or("", |(folders, _)| folders);
        for (key, value) in folders.split('/').filter_map(pair) {
            let position = *positions.entry(key).or_insert_with(|| {
                partitions.push(Partition { name: decoded(key), values: Vec::new() });
                partitions.len() - 1
            });
            let values = &mut partitions[position].values;
            values.resize(shard, None);
            values.push((value != MISSING).then(|| decoded(value)));
        }
    }
    partitions
}

impl Partition {
    /// One for each of `count` shards: integers if all are, as in pyarrow, and otherwise categories.
    pub fn values(&self, count: usize, options: &OpenOptions) -> Result<Values> {
        let text = |shard| self.values.get(shard).and_then(Option::as_deref);
        let valid = Some((0..count).map(|shard| text(shard).is_some().into()).collect());
        if self.has_integers(options)? {
            let integer = |shard| text(shard).and_then(|text| text.parse().ok()).unwrap_or(0);
            let integers: Vec<i64> = (0..count).map(integer).collect();
            let is_narrow = integers.iter().all(|&integer| i32::try_from(integer).is_ok());
            let dtype = if is_narrow { DType::Int32 } else { DType::Int64 };
            return Ok(Dense::from_numbers(&integers).cast(dtype)?.with_valid(valid)?.into());
        }
        let texts: Vec<&str> = (0..count).map(|shard| text(shard).unwrap_or_default()).collect();
        categories(Dense::from_text(&texts).with_valid(valid)?)
    }

    /// The doubt about a value such as `007`, which is read as 7.
    pub fn note(&self, options: &OpenOptions) -> Result<Option<Note>> {
        let loses_digits =
            |text: &&String| text.parse::<i64>().is_ok_and(|own| own.to_string() != **text);
        let first = self.values.iter().flatten().find(loses_digits);
        let Some(value) = first.filter(|_| self.has_integers(options).is_ok_and(|has| has)) else {
            return Ok(None);
        };
        let name = &self.name;
        let message = format!(
            "The folders' values of \"{name}\" are read as integers, as pyarrow reads them, so \
             \"{value}\" is no longer spelled so. If they are codes, read them as text."
        );
        let mut other_way = options.clone();
        other_way.dtypes.get_or_insert_default().insert(name.clone(), "str".into());
        let note = Note::new("partition-numbers", &Path::default().join(name), message);
        Ok(Some(Note { options: Some(other_way), ..note }))
    }

    fn has_integers(&self, options: &OpenOptions) -> Result<bool> {
        let asked = options.dtypes.as_ref().and_then(|dtypes| dtypes.get(&self.name));
        ensure!(
            asked.is_none_or(|dtype| dtype == "str"),
            Argument,
            "The column \"{}\" comes from the names of folders, so its dtype can only be set to \"str\".",
            self.name
        );
        let mut present = self.values.iter().flatten().peekable();
        let has_any = present.peek().is_some();
        Ok(asked.is_none() && has_any && present.all(|text| text.parse::<i64>().is_ok()))
    }
}

/// Text as categories, in order of first appearance.
pub fn categories(texts: Dense) -> Result<Values> {
    let mut dictionary = Dictionary::default();
    let codes = Dense::from_numbers(&dictionary.encode(&texts.into())?);
    Ok(Categorical::new(&codes, dictionary.into_values(DType::Str)?.into())?.into())
}
