//! Writes records as text that reads back the same, in the plain spelling or in their source's.

mod cells;
mod dates;
mod delimited;
mod headings;
mod json;
mod plan;
mod speller;

use encoding_rs::UTF_8;

use super::encoding::encoded;
use super::original::BYTE_ORDER_MARK;
use crate::array::{DType, Record, Values};
use crate::format::{Format, Sink};
use crate::source::pace::after_heavy;
use crate::source::task::step;
use crate::tree::{Array, Form, Path, warn_of_logical_types};
use crate::{Finding, Result};
pub use cells::{bare, spelled};
use plan::SpellingPlan;
use speller::{Speller, warn};

/// How many cells one step spells out. A sparse part can stand for far more than it holds.
const STEP_CELLS: u64 = 1 << 18;

pub async fn write(format: Format, records: &Array, sink: &mut Sink<'_>) -> Result<()> {
    let Sink { provenance, as_source, escape_formulas, warnings, out: file, .. } = sink;
    let plan = SpellingPlan::new(format, records, provenance.as_ref(), *as_source, warnings);
    after_heavy(plan.fields.len()).await;
    let encoding = plan.original.map_or(UTF_8, |original| original.encoding);
    let mut out = Vec::new();
    if plan.original.is_some_and(|original| original.has_byte_order_mark) {
        out.extend_from_slice(BYTE_ORDER_MARK);
    }
    let mut speller: Box<dyn Speller> = match format {
        Format::Csv | Format::Tsv => Box::new(
            delimited::Writer::begin(format, &plan, *escape_formulas, warnings, &mut out).await?,
        ),
        _ => Box::new(json::Writer::begin(format, &plan, warnings, &mut out).await?),
    };
    after_heavy(plan.fields.len()).await;
    for (name, form) in plan.spelled_anew() {
        warn_of_logical_types(&form.nested(), &Path::default().join(name), warnings);
        warn_of_respelling(warnings, name, form);
    }
    let widths = plan.fields.iter().map(|(_, form)| form.repeated(&[1]).width());
    let batch = (STEP_CELLS / widths.fold(1, u64::saturating_add)).max(1);
    let mut parts = plan.to_load.parts();
    after_heavy(plan.fields.len()).await;
    while let Some(values) = parts.next().await? {
        let len = values.rows() as u64;
        for start in (0..len).step_by(batch as usize) {
            let rows = start..len.min(start + batch);
            let Values::Record(record) = plain(values.take(&rows.into())?)? else {
                bail!(Argument, "Only a table can be written as {}.", format.name());
            };
            after_heavy(plan.fields.len()).await;
            speller.rows(record.fields(), record.shape()[0], &mut out)?;
            file.write_all(&encoded(&out, encoding)?)?;
            out.clear();
            step(|| Ok(())).await?;
        }
    }
    speller.finish(&mut out, warnings);
    Ok(file.write_all(&encoded(&out, encoding)?)?)
}

/// The first row of some values as a JSON document.
pub fn first_as_json(values: Values) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    cells::JsonText { out: &mut out, is_beyond_json: false }.value(&plain(values)?, 1, 0);
    Ok(out)
}

/// The same values with zeros filled in and categories decoded.
fn plain(values: Values) -> Result<Values> {
    Ok(match values {
        Values::Ragged(ragged) => ragged.with_items(plain(ragged.items().clone())?)?.into(),
        Values::Record(record) => {
            let (shape, valid) = (record.shape().to_vec(), record.valid().map(<[u8]>::to_vec));
            let fields =
                record.into_fields().into_iter().map(|(name, field)| Ok((name, plain(field)?)));
            Record::new(shape, fields.collect::<Result<_>>()?)?.with_valid(valid)?.into()
        }
        other => other.into_dense()?.into(),
    })
}

/// Warns if a column has values of a type that text lacks.
pub fn warn_of_respelling(warnings: &mut Vec<Finding>, name: &str, form: &Form) {
    if let Some(change) = respelling(form) {
        warn(warnings, "dtype-changed", name, format!("Text has no such type, so {change}."));
    }
}

/// How values that will not read back as what they were are written.
fn respelling(form: &Form) -> Option<String> {
    form.nested().into_iter().find_map(|form| {
        let dtype = form.dtype()?;
        let spelling = match dtype {
            DType::Bytes => "hexadecimal digits",
            DType::Datetime(_) => "ISO 8601 text, with no time zone",
            DType::Timedelta(_) => "counts of their unit",
            DType::Complex64 | DType::Complex128 => "their two parts",
            _ => return None,
        };
        Some(format!("{dtype} values are written as {spelling}"))
    })
}
