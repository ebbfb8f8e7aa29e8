//! The tables of formats and of layouts, from which the build writes the package's own.

use wasm_bindgen::prelude::*;

use super::to_js::{list, object};
use crate::format::{Format, Medium};
use crate::layout::{LAYOUTS, LayoutSpec};

/// `{ formats, layouts }`, each by name, in the shapes that `src/js/catalogue.ts` gives them.
#[wasm_bindgen]
pub fn catalogue() -> JsValue {
    let formats: Vec<_> = Format::all().map(|own| (own.name(), format(own))).collect();
    let layouts: Vec<_> = LAYOUTS.iter().map(|spec| (spec.name, layout(spec))).collect();
    object(&[("formats", object(&formats)), ("layouts", object(&layouts))])
}

fn format(format: Format) -> JsValue {
    let spec = format.spec();
    let texts = |texts: &[&str]| list(texts.iter().copied().map(JsValue::from));
    object(&[
        ("title", spec.title.into()),
        ("suffixes", texts(spec.suffixes)),
        ("keptSuffixes", texts(spec.abilities.kept_suffixes)),
        ("isFolder", spec.abilities.is_folder.into()),
        ("isText", (spec.abilities.medium != Medium::Binary).into()),
        ("isDelimited", (spec.abilities.medium == Medium::Delimited).into()),
    ])
}

fn layout(spec: &LayoutSpec) -> JsValue {
    object(&[("title", spec.title.into()), ("row", spec.row.into()), ("item", spec.item.into())])
}
