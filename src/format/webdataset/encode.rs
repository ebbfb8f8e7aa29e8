//! A table's columns as the files of samples.

use foldhash::HashSet;

use super::KEY;
use super::column::Coding;
use super::open::Members;
use crate::array::{DType, Dense, Strings, Values};
use crate::format::{self, Format, JsonObject, Provenance, Sink, text};
use crate::tree::{Array, Content, Form, Node, Path, Shards, warn_of_logical_types};
use crate::{Finding, Result};

/// A column, and how each of its values becomes a file.
pub struct Encoder {
    pub suffix: String,
    pub values: Array,
    coding: Coding,
}

/// An encoder for each column. One whose name does not say how it is decoded gets a further suffix.
pub fn encoders(columns: Vec<(String, Array)>, sink: &mut Sink<'_>) -> Result<Vec<Encoder>> {
    let (mut encoders, mut taken) = (Vec::new(), HashSet::default());
    for (name, array) in columns {
        let files = sink.provenance.as_ref().and_then(|own| source_files(own, &name));
        let before = sink.provenance.as_ref().and_then(|own| own.before_edits(&name));
        let copied = |values| Encoder { suffix: name.clone(), values, coding: Coding::Bytes };
        let encoder = match (files, before) {
            (Some(files), None) => copied(files),
            (Some(files), Some(before)) if Coding::of(&name) == Coding::Json => {
                copied(edited_json(array, before.clone(), files))
            }
            _ => Encoder::new(&name, array, &mut sink.warnings),
        };
        ensure!(
            taken.insert(encoder.suffix.clone()) && encoder.suffix != KEY,
            Unsupported,
            "The column \"{name}\" would have the suffix \"{}\", which is taken. Leave it out.",
            encoder.suffix
        );
        encoders.push(encoder);
    }
    Ok(encoders)
}

/// Each row's own file where it has the value from `before`, since that may hold more than it reads as.
fn edited_json(values: Array, before: Array, files: Array) -> Array {
    let (len, all) = (values.len(), [values, before, files].map(|own| (String::new(), own)));
    Array::record(len, all.into()).map(Form::dense(DType::Bytes, vec![len]), |part| {
        let Values::Record(part) = part else { unreachable!("the three are a record") };
        let [(_, new), (_, old), (_, Values::Dense(own))] = part.fields() else {
            unreachable!("files are bytes")
        };
        let (mut files, mut valid) = (Strings::default(), Vec::new());
        for (row, file) in own.strings().into_iter().flat_map(Strings::iter).enumerate() {
            let json = JsonObject::spelled(new, row)?;
            let is_same = json == JsonObject::spelled(old, row)?;
            files.push(if is_same { file } else { &json });
            valid.push(u8::from(if is_same { own.is_valid(row) } else { json != b"null" }));
        }
        Ok(Dense::from_binary(files).with_valid(Some(valid))?.into())
    })
}

/// The files that a column was read from, if it is unchanged or has only other values.
fn source_files(provenance: &Provenance, name: &str) -> Option<Array> {
    let Provenance { node, shards, rows, stored_columns, .. } = provenance;
    let is_edited = provenance.before_edits(name).is_some();
    let rows =
        rows.as_ref().filter(|_| is_edited || stored_columns.iter().any(|own| own == name))?;
    let roots = if shards.is_empty() { std::slice::from_ref(node) } else { shards };
    let (mut lens, mut pieces) = (Vec::new(), Vec::new());
    for root in roots {
        lens.push(root.as_array()?.len());
        pieces.push(root.stored.get::<Members>()?.0.get(name).cloned());
    }
    pieces.iter().flatten().next()?;
    let names = (1..=roots.len()).map(|number| format!("shard {number}")).collect();
    let shards = std::rc::Rc::new(Shards::new(names, lens.into_iter()).ok()?);
    Some(shards.column(&Form::dense(DType::Bytes, vec![]), pieces).take(rows))
}

impl Encoder {
    fn new(name: &str, mut values: Array, warnings: &mut Vec<Finding>) -> Encoder {
        let path = Path::default().join(name);
        warn_of_logical_types(&values.form().nested(), &path, warnings);
        if let Content::Categorical(dtype) = values.form().content {
            values = values.cast(dtype);
        }
        let form = values.form();
        let mut suffix = name.to_lowercase().replace(['/', '\\', '\0'], "_");
        let named = Coding::of(&suffix);
        let (coding, ending) = match (form.dtype(), form.shape.len()) {
            (Some(DType::Bytes), 1) => (Coding::Bytes, "bin"),
            _ if named == Coding::Json => (Coding::Json, "json"),
            (Some(DType::Str), 1) => (Coding::Text, "txt"),
            (Some(dtype), 1) if dtype.is_integer() && named != Coding::Npy => {
                (Coding::Integer, "cls")
            }
            (Some(dtype), axes) if !dtype.is_string() && (axes > 1 || named == Coding::Npy) => {
                (Coding::Npy, "npy")
            }
            _ => (Coding::Json, "json"),
        };
        if coding != named || suffix.starts_with("__") && suffix.ends_with("__") {
            suffix = format!("{suffix}.{ending}");
        }
        if suffix != name {
            let message = format!("A file's suffix tells its type, so this is \"{suffix}\".");
            warnings.push(Finding::new("renamed", &path, message));
        }
        if coding == Coding::Json {
            text::warn_of_respelling(warnings, name, form);
        }
        if form.axes.iter().any(|axis| axis.name.is_some() || axis.labels.is_some()) {
            let message = "A sample's files have no place for the names and labels of axes.";
            warnings.push(Finding::new("labels-dropped", &path, message.into()));
        }
        Encoder { suffix, values, coding }
    }

    /// The file for one row of some values. A missing value has none.
    pub async fn file(
        &self,
        values: &Values,
        row: usize,
        warnings: &mut Vec<Finding>,
    ) -> Result<Option<Vec<u8>>> {
        let one = || values.take(&(row as u64..row as u64 + 1).into());
        let mut file = Vec::new();
        match (self.coding, values) {
            (Coding::Json, _) => {
                return Ok(Some(text::first_as_json(one()?)?).filter(|json| json != b"null"));
            }
            (Coding::Npy, _) => {
                let dense = one()?.into_dense()?;
                if dense.valid().is_some_and(|valid| !valid.contains(&1)) {
                    return Ok(None);
                }
                let (shape, mut sink) = (dense.shape()[1..].to_vec(), Sink::new(&mut file));
                let mut array = Node::from(dense.reshape(shape)?);
                array.path = Path::default().join(&self.suffix);
                format::write(Format::Npy, &array, &mut sink).await?;
                sink.warnings.retain(|warning| !warnings.contains(warning));
                warnings.append(&mut sink.warnings);
            }
            (_, Values::Dense(dense)) if dense.is_valid(row) => match dense.strings() {
                Some(strings) => file.extend_from_slice(strings.get(row)),
                None => text::bare(dense, row, &mut file),
            },
            _ => return Ok(None),
        }
        Ok(Some(file))
    }
}
