//! Files, tables and figures, in the shapes that `src/js/types.ts` gives them.

use wasm_bindgen::JsValue;

use super::to_js::{self, form_entries, list, object};
use crate::Result;
use crate::array::{Number, Object};
use crate::dataset::{Dataset, Entry, EntryKind, View};
use crate::format::Format;
use crate::layout::Declaration;
use crate::table::{Stats, Summary};
use crate::tree::{Attributes, Form};

type Entries = Vec<(&'static str, JsValue)>;

fn count(count: u64) -> JsValue {
    (count as f64).into()
}

pub fn file(dataset: &Dataset) -> JsValue {
    let table = |(path, layout, length): (_, &str, _)| {
        object(&[("path", to_js::path(path)), ("layout", layout.into()), ("length", count(length))])
    };
    object(&[
        ("format", dataset.format().name().into()),
        ("tables", list(dataset.tables().map(table))),
        ("splits", list(dataset.splits().into_iter().map(to_js::path))),
        ("checkpoints", list(dataset.checkpoints().iter().map(to_js::path))),
        ("notes", to_js::plain(&dataset.notes())),
    ])
}

pub fn entry(entry: &Entry) -> JsValue {
    let mut entries = vec![("name", entry.path.name().into()), ("path", to_js::path(&entry.path))];
    entries.extend(match &entry.kind {
        EntryKind::Group => vec![("kind", "group".into())],
        EntryKind::Other => vec![("kind", "other".into())],
        EntryKind::Unreadable(error) => {
            vec![("kind", "error".into()), ("error", error.message().into())]
        }
        EntryKind::Array(form) => {
            let bare = form_entries(&Form::new(form.shape.clone(), form.content.clone()));
            [&bare[..3], &to_js::logical_type_entries(form)].concat()
        }
    });
    object(&entries)
}

pub fn attributes(attributes: Attributes) -> Result<JsValue> {
    let plain = |(name, value)| match value {
        Object::Array(values) => Ok((name, values.to_list()?)),
        other => Ok((name, other)),
    };
    to_js::loose(&Object::Dict(attributes.into_iter().map(plain).collect::<Result<_>>()?))
}

pub fn declaration(declaration: &Declaration) -> JsValue {
    let path = |segments: &Vec<String>| match &segments[..] {
        [name] if !name.contains('/') => name.into(),
        _ => list(segments.iter().map(JsValue::from)),
    };
    object(&[
        ("pointers", declaration.pointers.as_ref().map(path).into()),
        ("ranges", declaration.ranges.as_ref().map(path).into()),
        ("sizes", declaration.sizes.as_ref().map(path).into()),
        ("starts", declaration.starts.as_ref().map(path).into()),
        ("ends", declaration.ends.as_ref().map(path).into()),
        ("base", (declaration.base > 0).then(|| count(declaration.base)).into()),
        (
            "columns",
            declaration.columns.as_ref().map(|columns| list(columns.iter().map(path))).into(),
        ),
    ])
}

/// A column or an attribute.
pub fn named(name: &str, form: &Form) -> JsValue {
    object(&[vec![("name", name.into())], form_entries(form)].concat())
}

/// Leaves out columns that are those of the table `before`, since they may have many labels, and
/// the shards, which are the same.
pub async fn table(id: u32, view: &View, before: Option<&View>) -> JsValue {
    let has_new_columns = before.is_none_or(|before| !view.table().has_forms_of(before.table()));
    let column = |(name, form)| named(name, &form);
    let columns = match has_new_columns {
        true => to_js::long_list(&mut view.columns().map(column)).await,
        false => JsValue::UNDEFINED,
    };
    let format = |(format, suffix): (Format, &str)| {
        let suffix = match (format.spec().abilities.is_folder, suffix) {
            (false, own) => own.to_owned(),
            (true, "") => "zip".to_owned(),
            (true, own) => format!("{own}.zip"),
        };
        object(&[("format", format.name().into()), ("suffix", suffix.into())])
    };
    let shards = match (before, view.shards()) {
        (None, Some(shards)) => {
            let shard = |(position, name): (usize, &String)| {
                object(&[("name", name.into()), ("length", count(shards.len_of(position)))])
            };
            to_js::long_list(&mut shards.names().iter().enumerate().map(shard)).await
        }
        _ => JsValue::UNDEFINED,
    };
    object(&[
        ("id", id.into()),
        ("path", to_js::path(view.path())),
        ("layout", view.layout().into()),
        ("length", count(view.table().count())),
        ("columns", columns),
        ("shards", shards),
        ("mainColumn", view.table().main_column().into()),
        ("levels", list(view.levels().iter().map(to_js::path))),
        ("formats", list(view.formats().into_iter().map(format))),
    ])
}

fn summary(summary: &Summary) -> Entries {
    let number = |number: Option<Number>| match number {
        None => JsValue::NULL,
        Some(Number::Int(int)) => to_js::integer(int),
        Some(Number::Float(float)) => float.into(),
    };
    vec![
        ("count", count(summary.count)),
        ("missing", count(summary.missing)),
        ("infinities", count(summary.infinities)),
        ("min", number(summary.min)),
        ("max", number(summary.max)),
        ("mean", number(summary.mean.map(Number::Float))),
        ("std", number(summary.std.map(Number::Float))),
    ]
}

pub fn stats(stats: &Stats) -> Result<JsValue> {
    Ok(object(&stats_entries(stats)?))
}

fn stats_entries(stats: &Stats) -> Result<Entries> {
    let mut entries = summary(&stats.summary);
    let labels = stats
        .labels
        .iter()
        .map(|(label, own)| object(&[vec![("label", to_js::label(label))], summary(own)].concat()));
    entries.extend((!stats.labels.is_empty()).then(|| ("labels", list(labels))));
    entries
        .extend(stats.histogram.as_ref().map(|histogram| ("histogram", to_js::plain(histogram))));
    if let Some((top, distinct)) = &stats.top {
        let top = top.iter().map(|(value, times)| {
            Ok(object(&[("value", to_js::loose(value)?), ("count", count(*times))]))
        });
        entries.extend([
            ("top", list(top.collect::<Result<Vec<_>>>()?)),
            ("distinct", count(*distinct)),
        ]);
    }
    if let Some(lengths) = &stats.lengths {
        entries.push(("lengths", object(&stats_entries(lengths)?)));
    }
    if let Some(sizes) = &stats.sizes {
        let own = vec![("empty", count(sizes.empty)), ("total", count(sizes.total))];
        entries.push(("sizes", object(&[stats_entries(&sizes.stats)?, own].concat())));
    }
    Ok(entries)
}
