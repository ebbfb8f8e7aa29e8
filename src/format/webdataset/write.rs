//! Writes a sample for each row.

use super::KEY;
use super::encode::encoders;
use super::samples::divide;
use crate::array::{DType, Dense, Rows, Values};
use crate::format::{Sink, tar, text};
use crate::source::pace::{HEAVY_ITEM, Pace};
use crate::source::stays_inside;
use crate::tree::Array;
use crate::{Finding, Result};

pub async fn write(records: &Array, sink: &mut Sink<'_>) -> Result<()> {
    let mut columns = records.fields();
    let is_key = |(name, array): &(String, Array)| {
        let is_word = |dtype: DType| dtype == DType::Str || dtype.is_integer();
        name == KEY && array.form().shape.len() == 1 && array.form().dtype().is_some_and(is_word)
    };
    let key_column = columns.iter().position(is_key).map(|position| columns.remove(position));
    ensure!(!columns.is_empty(), Unsupported, "WebDataset needs a named column beside \"{KEY}\".");
    let encoders = encoders(columns, sink)?;
    let fields = encoders.iter().map(|own| (own.suffix.clone(), own.values.clone()));
    let mut parts = Array::record(records.len(), fields.chain(key_column).collect()).parts();

    // The source's row numbers keep the keys of several shards apart.
    let numbers = sink.provenance.as_ref().and_then(|provenance| provenance.rows.clone());
    let mut keys = Keys::new(numbers.unwrap_or(Rows::all(records.len())));
    let (mut archive, mut pace, mut lost) = (tar::Writer(&mut *sink.out), Pace::default(), 0u64);
    while let Some(Values::Record(part)) = parts.next().await? {
        let (fields, given) = part.fields().split_at(encoders.len());
        let given = given.first().map(|(_, keys)| keys.clone().into_dense()).transpose()?;
        for row in 0..part.shape()[0] {
            let (key, mut has_file) = (keys.next(given.as_ref(), row), false);
            for (encoder, (suffix, values)) in encoders.iter().zip(fields) {
                if let Some(file) = encoder.file(values, row, &mut sink.warnings).await? {
                    archive.put(&format!("{key}.{suffix}"), &file)?;
                    has_file = true;
                }
                pace.after(HEAVY_ITEM / 4).await;
            }
            match has_file {
                true => keys.written = key,
                false => lost += 1,
            }
        }
    }
    if let Some((key, changed)) = keys.first_change {
        let message = format!(
            "A key has to name files, and to differ from the one before. The first that was changed is \"{key}\", to \"{changed}\"."
        );
        sink.warnings.push(Finding::new("renamed", &format_args!("/{KEY}"), message));
    }
    if lost > 0 {
        let message = format!("Rows whose values are all missing have no files: {lost} of them.");
        sink.warnings.push(Finding::new("dropped", &"/", message));
    }
    archive.finish()
}

/// Gives each row a key under which it reads back as a sample of its own.
struct Keys {
    numbers: Rows,
    done: u64,
    /// The key that the row before asked for, and the last one that has files.
    asked: String,
    written: String,
    first_change: Option<(String, String)>,
}

impl Keys {
    fn new(numbers: Rows) -> Keys {
        let (asked, written, first_change) = Default::default();
        Keys { numbers, done: 0, asked, written, first_change }
    }

    fn next(&mut self, given: Option<&Dense>, row: usize) -> String {
        let own = match given.filter(|keys| keys.is_valid(row)) {
            Some(keys) => text::spelled(keys, row),
            None => format!("{:09}", self.numbers.get(self.done)),
        };
        let name = format!("{own}.x");
        let is_sound = divide(&name) == Some((&own, "x"))
            && stays_inside(name.strip_prefix("./").unwrap_or(&name));
        let mut key = match is_sound {
            true => own.clone(),
            false => format!("key-{}", own.replace(['.', '/', '\\', '\0'], "_")),
        };
        if own == self.asked && self.done > 0 || key == self.written {
            key = format!("{key}-{}", self.done);
        }
        if key == self.written {
            key.push('_');
        }
        if key != own && given.is_some() {
            self.first_change.get_or_insert_with(|| (own.clone(), key.clone()));
        }
        (self.asked, self.done) = (own, self.done + 1);
        key
    }
}
