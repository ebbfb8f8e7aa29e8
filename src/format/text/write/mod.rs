//! Writes records as text that reads back the same.

mod cells;
mod delimited;
mod json;

use crate::array::{DType, Record, Values};
use crate::format::{Format, Sink};
use crate::source::task::step;
use crate::tree::{Array, Form, Path, warn_of_meanings};
use crate::{Finding, Result};

/// How many cells one step spells out. A sparse part can stand for far more than it holds.
const STEP_CELLS: u64 = 1 << 18;

/// A way to spell rows.
trait Speller {
    /// Appends `rows` rows, of which `columns` are the fields.
    fn rows(&mut self, columns: &[(String, Values)], rows: usize, out: &mut Vec<u8>);

    /// Appends what follows the last row, and reports what the rows brought to light.
    fn finish(&mut self, out: &mut Vec<u8>, warnings: &mut Vec<Finding>);
}

pub async fn write(format: Format, records: &Array, sink: &mut Sink<'_>) -> Result<()> {
    let fields = records.form().fields();
    let mut out = Vec::new();
    let mut speller: Box<dyn Speller> = match format {
        Format::Csv => Box::new(delimited::Writer::begin(b',', fields, sink, &mut out)?),
        Format::Tsv => Box::new(delimited::Writer::begin(b'\t', fields, sink, &mut out)?),
        _ => Box::new(json::Writer::begin(format == Format::Json, fields, sink, &mut out)),
    };
    for (name, form) in fields {
        warn_of_meanings(&form.nested(), &Path::default().join(name), &mut sink.warnings);
        if let Some(change) = respelling(form) {
            warn(
                &mut sink.warnings,
                "dtype-changed",
                name,
                format!("Text has no such type, so {change}."),
            );
        }
    }
    let cells =
        fields.iter().fold(1u64, |sum, (_, form)| sum.saturating_add(form.repeated(&[1]).width()));
    let batch = (STEP_CELLS / cells).max(1);
    for part in records.parts() {
        let values = part.load().await?;
        for start in (0..part.len()).step_by(batch as usize) {
            let rows = start..part.len().min(start + batch);
            let Values::Record(record) = plain(values.take(&rows.into())?)? else {
                bail!(Argument, "Only a table can be written as {}.", format.name());
            };
            speller.rows(record.fields(), record.shape()[0], &mut out);
            sink.out.write_all(&out)?;
            out.clear();
            step(|| Ok(())).await?;
        }
    }
    speller.finish(&mut out, &mut sink.warnings);
    Ok(sink.out.write_all(&out)?)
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

fn warn_of_labels(warnings: &mut Vec<Finding>, name: &str, form: &Form) {
    if form.nested().iter().flat_map(|form| &form.axes).any(|axis| axis.labels.is_some()) {
        let message = "JSON lists have no labels, so these are left out. Parquet keeps them.";
        warn(warnings, "labels-dropped", name, message.into());
    }
}

fn warn(warnings: &mut Vec<Finding>, code: &'static str, column: &str, message: String) {
    warnings.push(Finding::new(code, &Path::default().join(column), message));
}
