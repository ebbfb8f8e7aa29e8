//! A ragged set is `{ pointers, values, isIndexValue, batchSizes? }`.

use wasm_bindgen::prelude::*;

use super::{each, optional_count, unknown};
use crate::array::{DType, Dense, Offsets, Runs};
use crate::csr::{Column, CsrBatch, CsrData, Naming};
use crate::tree::Spans;
use crate::wasm::from_js::{self, optional, property};
use crate::wasm::to_js;
use crate::{Result, limits};

pub fn operate(
    operation: &str,
    subject: &JsValue,
    first: &JsValue,
    second: &JsValue,
) -> Result<JsValue> {
    let groups = || optional_count(second, "numGroups").map(Option::unwrap_or_default);
    let own = || set(subject, 0);
    let result = match operation {
        "check" => return Ok(column_to_js(&column(subject, 0)?)),
        "fromDense" => {
            let (columns, flags) = columns(subject, 0)?;
            CsrData::from_dense(&from_js::positions(first)?, columns, flags)?
        }
        "fromHistogram" => CsrData::from_histogram(&from_js::dense(subject)?)?,
        "sizes" => return Ok(to_js::positions(offsets(subject)?.sizes())),
        "batchPointers" => return Ok(pointers(&Offsets::from_sizes(from_js::positions(subject)?))),
        "indices" => {
            let offsets = offsets(subject)?;
            limits::allocation(offsets.items(), 8)?;
            return Ok(to_js::positions(offsets.owners()));
        }
        "select" => take(subject, &chosen(subject, first)?, 0)?,
        "selectPointers" => {
            let (offsets, items) = spans(subject)?.read(&chosen(subject, first)?)?;
            limits::allocation(items.count(), 8)?;
            let items = to_js::positions(items.positions());
            return Ok(to_js::object(&[("pointers", pointers(&offsets)), ("items", items)]));
        }
        "insertEmptyGroups" => {
            own()?.insert_empty_groups(&from_js::positions(first)?, groups()?)?
        }
        "reindexGroups" => own()?.reindex_groups(&from_js::positions(first)?, groups()?)?,
        "equals" => return Ok(own()?.equals(&set(first, 0)?).into()),
        "fromList" => {
            let sets = each(subject, "The sets", &|member| set(member, 0))?;
            let batch = CsrBatch::from_list(&sets.iter().collect::<Vec<_>>())?;
            return Ok(set_to_js(&batch, Some(batch.members())));
        }
        "toList" => {
            let members = batch(subject, 0)?.to_list()?;
            return Ok(to_js::list(members.iter().map(|member| set_to_js(member, None))));
        }
        "toSuperIndex" => return Ok(to_js::positions(own()?.to_super_index()?)),
        "clusterSelect" => {
            let selection = own()?.cluster_select(&from_js::index(first)?)?;
            return Ok(to_js::object(&[
                ("cluster", set_to_js(&selection.cluster, None)),
                ("keptPoints", to_js::positions(selection.kept_points)),
            ]));
        }
        _ => return unknown(operation),
    };
    Ok(set_to_js(&result, None))
}

/// The datasets that `save` writes.
pub fn datasets(subject: &JsValue, options: &JsValue) -> Result<Vec<(String, Dense)>> {
    let (layout, float) = (property(options, "layout"), property(options, "fpDtype"));
    let naming = match optional(&layout).map(JsValue::as_string).as_ref().map(Option::as_deref) {
        None | Some(Some("2.1")) => Naming::Numbers,
        Some(Some("3")) => Naming::Prefixed,
        _ => bail!(Argument, "The layout must be \"2.1\" or \"3\"."),
    };
    let float = optional(&float)
        .map_or(Ok(DType::Float32), |name| from_js::text(name, "fpDtype")?.parse())?;
    match is_batch(subject) {
        true => batch(subject, 0)?.to_datasets(naming, float),
        false => set(subject, 0)?.to_datasets(naming, float),
    }
}

fn is_set(value: &JsValue) -> bool {
    js_sys::Array::is_array(&property(value, "values"))
}

fn is_batch(value: &JsValue) -> bool {
    !property(value, "batchSizes").is_undefined()
}

fn offsets(value: &JsValue) -> Result<Offsets> {
    let pointers = property(value, "pointers");
    ensure!(optional(&pointers).is_some(), Argument, "Expected a CSRData, which has pointers.");
    Offsets::new(from_js::positions(&pointers)?)
}

fn flags(value: &JsValue, columns: usize) -> Result<Vec<bool>> {
    let flags = property(value, "isIndexValue");
    let Some(flags) = optional(&flags) else { return Ok(vec![false; columns]) };
    Ok(from_js::dense(flags)?.cast(DType::Bool)?.bytes().iter().map(|&flag| flag != 0).collect())
}

fn columns(value: &JsValue, depth: usize) -> Result<(Vec<Column>, Vec<bool>)> {
    let columns =
        each(&property(value, "values"), "The list of columns", &|own| column(own, depth + 1))?;
    let flags = flags(value, columns.len())?;
    Ok((columns, flags))
}

fn column(value: &JsValue, depth: usize) -> Result<Column> {
    match depth == 0 || is_set(value) {
        true if is_batch(value) => batch(value, depth).map(Column::Batch),
        true => set(value, depth).map(Column::Set),
        false => from_js::values(value).map(Column::Array),
    }
}

fn set(value: &JsValue, depth: usize) -> Result<CsrData> {
    limits::nesting(depth)?;
    let offsets = offsets(value)?;
    let (columns, flags) = columns(value, depth)?;
    CsrData::new(offsets, columns, flags)
}

fn batch(value: &JsValue, depth: usize) -> Result<CsrBatch> {
    let sizes = from_js::positions(&property(value, "batchSizes"))?;
    CsrBatch::new(set(value, depth)?, Offsets::from_sizes(sizes))
}

fn spans(value: &JsValue) -> Result<Spans> {
    Spans::pointers(from_js::borrowed(&property(value, "pointers"))?)
}

fn chosen(value: &JsValue, index: &JsValue) -> Result<Runs> {
    Ok(from_js::index(index)?.resolve(spans(value)?.len())?.runs())
}

/// Copies only the chosen groups out of JavaScript, so that a small selection is quick.
fn take(value: &JsValue, groups: &Runs, depth: usize) -> Result<CsrData> {
    limits::nesting(depth)?;
    let spans = spans(value)?;
    ensure!(groups.end() <= spans.len(), Argument, "A nested column has too few groups.");
    let (offsets, items) = spans.read(groups)?;
    let columns =
        each(&property(value, "values"), "The list of columns", &|own| match is_set(own) {
            true => take(own, &items, depth + 1).map(Column::Set),
            false => from_js::borrowed(own)?.read(&items).map(Column::Array),
        })?;
    let flags = flags(value, columns.len())?;
    CsrData::new(offsets, columns, flags)
}

fn pointers(offsets: &Offsets) -> JsValue {
    to_js::positions(offsets.pointers().iter().copied())
}

pub fn column_to_js(column: &Column) -> JsValue {
    match column {
        Column::Array(values) => to_js::values(values),
        Column::Set(set) => set_to_js(set, None),
        Column::Batch(batch) => set_to_js(batch, Some(batch.members())),
    }
}

fn set_to_js(set: &CsrData, members: Option<&Offsets>) -> JsValue {
    to_js::object(&[
        ("pointers", pointers(set.offsets())),
        ("values", to_js::list(set.columns().iter().map(column_to_js))),
        ("isIndexValue", to_js::list(set.is_index_value().iter().map(|&flag| flag.into()))),
        ("batchSizes", members.map(|members| to_js::positions(members.sizes())).into()),
    ])
}
