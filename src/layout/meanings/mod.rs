//! Tells what a table's columns stand for, and keeps that through an export.
//!
//! A file's own word comes first, then what a column's form shows, and then a cell's first bytes.

mod cifar;
mod features;
mod signature;

use serde_json::{Map, Value};

use crate::array::{DType, Object};
use crate::format::{AttributeRole, Format, MEANINGS_KEY, Structure};
use crate::source::pace::{HEAVY_ITEM, Pace};
use crate::table::{Derivation, Table};
use crate::tree::{Content, Form, LogicalType, Meaning, Node, Path, Pixels};
use crate::{Finding, Result};
pub use cifar::{class_names as cifar_class_names, is_batch as is_cifar_batch};
pub use features::parse as parse_meaning;

/// Bytes of a smaller side are more likely a board or a small matrix than a picture.
const LEAST_SIDE: u64 = 8;
/// Only this many columns of bytes are looked into, since each costs a read.
const EXAMINED: usize = 16;

/// By column, a feature as `datasets` describes one.
pub type Features = Map<String, Value>;

/// What a file says of its columns. It reads the root's attributes, so it belongs within a step.
pub fn stated(root: &Node) -> Result<Features> {
    // Damaged attributes hide no table, and `check` reports them.
    let attributes =
        super::nodes::set_aside(root.attributes(), &mut Vec::new())?.unwrap_or_default();
    let mut features = cifar::features(root)?;
    features.extend(features_in(&attributes, "huggingface", "/info/features"));
    features.extend(features_in(&attributes, MEANINGS_KEY, ""));
    Ok(features)
}

fn features_in(attributes: &[(String, Object)], key: &str, pointer: &str) -> Features {
    let find = || {
        let text = attributes.iter().find(|(name, _)| name == key)?.1.as_text()?;
        let mut json: Value = serde_json::from_str(text).ok()?;
        Some(std::mem::take(json.pointer_mut(pointer)?.as_object_mut()?))
    };
    find().unwrap_or_default()
}

/// The table with the meaning of each column that has one.
pub async fn with_meanings(table: Table, features: &Features) -> Result<Table> {
    let (mut found, mut pace, mut examined) = (Vec::new(), Pace::default(), 0);
    for column in table.columns() {
        pace.after(HEAVY_ITEM / 8).await;
        let feature = features.get(&column.name);
        let mut value = described(&column.array.form().inside(1), feature);
        let may_be_file = value.holds_file() && value.dtype() != Some(DType::Str);
        if may_be_file
            && !value.has_meaning()
            && !features::is_plain(feature)
            && examined < EXAMINED
        {
            examined += 1;
            value.meaning = signature::of_first_cell(&column.array).await?;
        }
        if value.has_meaning() || feature.is_some() {
            found.push((column.name.clone(), value));
        }
    }
    Ok(table.with_meanings(&found))
}

/// The form of one value with the meanings that it shows, and those that a feature states.
fn described(value: &Form, feature: Option<&Value>) -> Form {
    let inner =
        value.with_inner(&mut |name, form| described(form, features::within(feature, name)));
    match feature.and_then(features::meaning) {
        // What does not fit was said of other values, such as a column before it was changed.
        Some(meaning) => inner.with_meaning(meaning).unwrap_or(inner),
        None => Form { meaning: inner.meaning.clone().or_else(|| shown_by(value)), ..inner },
    }
}

/// The meaning that the form of one value shows by itself.
fn shown_by(value: &Form) -> Option<Meaning> {
    let has = |form: &Form, names: [&str; 2]| {
        names.iter().all(|name| form.field_position(name).is_some())
    };
    match (&value.logical_type, &value.content) {
        (Some(LogicalType::Enum(members)), Content::Dense(dtype)) if dtype.is_integer() => {
            Meaning::of_numbered(members)
        }
        (_, Content::Dense(DType::UInt8)) => {
            let is_large = |pixels: &Pixels| pixels.sides().iter().all(|&side| side >= LEAST_SIDE);
            Pixels::of(&value.shape).filter(is_large).map(|pixels| Meaning::Image(Some(pixels)))
        }
        (_, Content::Ragged(turn)) => (has(turn, ["role", "content"])
            || has(turn, ["from", "value"]))
        .then_some(Meaning::Chat),
        _ => has(value, ["array", "sampling_rate"]).then_some(Meaning::Audio),
    }
}

/// Whether any column has a meaning that opening an export would not find again by itself.
pub fn has_stated_meanings(table: &Table) -> bool {
    table
        .columns()
        .iter()
        .any(|column| column.array.form().has_meaning() && to_state(column.array.form()).is_some())
}

fn to_state(column: &Form) -> Option<Value> {
    let is_found_again = |form: &Form| match form.meaning {
        Some(Meaning::Image(None) | Meaning::Audio) if form.holds_file() => true,
        _ => form.meaning == shown_by(form),
    };
    features::of(&column.inside(1), &is_found_again)
}

/// An export's root, with the meanings that it would lose as an attribute. `carried` is a table whose
/// meanings the export has already, because it keeps what the source says of them.
pub fn kept(
    root: Node,
    table: &Table,
    carried: Option<&Table>,
    format: Format,
    warnings: &mut Vec<Finding>,
) -> Result<Node> {
    let (mut added, abilities) = (Features::new(), &format.spec().abilities);
    for column in table.columns() {
        let before = carried
            .and_then(|own| own.find(&column.name))
            .and_then(|own| to_state(own.array.form()));
        let now = to_state(column.array.form());
        // What a schema says of a column is not carried over to one that has replaced it.
        let is_restated = column.origin == Derivation::Given
            && now.is_some()
            && abilities.attributes == AttributeRole::Schema;
        if now != before || is_restated {
            added.insert(column.name.clone(), now.unwrap_or_else(features::plain));
        }
    }
    if abilities.attributes != AttributeRole::Schema && abilities.structure != Structure::Groups {
        let message = "The format cannot hold what this column's values stand for, such as the names of its classes.";
        let lost = added.keys().map(|name| Path::default().join(name));
        warnings.extend(lost.map(|path| Finding::new("labels-dropped", &path, message.into())));
        return Ok(root);
    }
    if added.is_empty() {
        return Ok(root);
    }
    let mut attributes = root.attributes()?;
    let mut all = features_in(&attributes, MEANINGS_KEY, "");
    all.append(&mut added);
    attributes.retain(|(name, _)| name != MEANINGS_KEY);
    attributes.push((MEANINGS_KEY.to_owned(), Object::Text(Value::from(all).to_string())));
    Ok(root.with_attributes(attributes))
}
