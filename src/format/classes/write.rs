//! Writes each row's picture or sound into the folder of its class.

use std::io::Write;

use super::LABEL;
use super::media::{AUDIO, IMAGE};
use super::metadata::FILE_NAME;
use super::names::{Namer, name_for};
use super::open::Original;
use crate::array::{DType, Dense, Runs, Values};
use crate::format::file_names::is_picture_or_sound;
use crate::format::{self, FolderWriter, Format, Sink, text};
use crate::source::pace::{HEAVY_ITEM, Pace};
use crate::tree::{Array, Form, Path};
use crate::{Finding, Result};

type Columns = Vec<(String, Array)>;

pub async fn write(records: &Array, sink: &mut Sink<'_>) -> Result<()> {
    let mut others = records.fields();
    let (files, mut names) = take_files(&mut others)?;
    let provenance = sink.provenance.as_ref();
    let original = provenance.and_then(|own| own.node.stored.get::<Original>());
    let is_own = |name: &String| {
        provenance.is_some_and(|own| {
            own.stored_columns.contains(name) || own.before_edits(name).is_some()
        })
    };
    if let Some((original, rows)) = original.zip(provenance.and_then(|own| own.rows.as_ref()))
        && is_own(&files.0)
    {
        let keys: Vec<&str> = rows.iter().map(|row| &*original.keys[row as usize]).collect();
        names = Some(Dense::from_text(&keys).into());
    }
    let labels = take_labels(&mut others, original.is_some_and(|own| own.has_metadata));
    let labels = labels.map(|(name, labels)| by_class_names(&name, labels, &mut sink.warnings));
    // `datasets` takes no label from the folders once there is metadata, so that has it too.
    let has_new = others.iter().any(|(_, values)| values.is_changed());
    if let Some(labels) = labels.clone().filter(|_| has_new) {
        others.insert(0, (LABEL.to_owned(), labels));
    } else if labels.is_some() {
        let message = "This was left out, because class folders hold only a file and its label.";
        let lost = others.drain(..).map(|(name, _)| Path::default().join(&name));
        sink.warnings.extend(lost.map(|path| Finding::new("dropped", &path, message.into())));
    }

    let absent = || all_missing(records.len());
    let fields =
        [Some(files.1), names, labels].map(|own| (String::new(), own.unwrap_or_else(absent)));
    let mut parts = Array::record(records.len(), fields.into()).parts();
    let (mut folder, mut namer, mut pace) =
        (FolderWriter::new(sink), Namer::default(), Pace::default());
    let (mut done, mut written, mut keys) = (0, Runs::default(), Vec::new());
    while let Some(Values::Record(part)) = parts.next().await? {
        let fields = part.into_fields().into_iter().map(|(_, field)| field.into_dense());
        let fields: Vec<Dense> = fields.collect::<Result<_>>()?;
        let [files, names, labels] = &fields[..] else { break };
        for (row, bytes) in files.strings().iter().flat_map(|all| all.iter()).enumerate() {
            if files.is_valid(row) {
                let cell = |own: &Dense| own.is_valid(row).then(|| text::spelled(own, row));
                let key = namer.key(cell(labels), name_for(cell(names), bytes, done)?);
                folder.put(&key, bytes)?;
                written.push(done..done + 1);
                keys.extend((!others.is_empty()).then_some(key));
            }
            done += 1;
            pace.after(HEAVY_ITEM).await;
        }
    }
    folder.warnings().extend(namer.warning);
    if written.count() < done {
        let message =
            format!("Rows without a file were left out: {} of them.", done - written.count());
        folder.warnings().push(Finding::new("dropped", &Path::default().join(&files.0), message));
    }
    if !others.is_empty() {
        write_metadata(&keys, others, written, &mut folder).await?;
    }
    folder.finish()
}

/// Takes the column of files, with their names if it is records of `bytes` and `path`, as on the Hub.
fn take_files(columns: &mut Columns) -> Result<((String, Array), Option<Array>)> {
    let field = |array: &Array, name| Some(array.field(array.form().field_position(name)?));
    let bytes_of = |array: &Array| {
        let bytes = field(array, "bytes").unwrap_or(array.clone());
        (bytes.form().dtype() == Some(DType::Bytes) && bytes.form().shape.len() == 1)
            .then_some(bytes)
    };
    let candidates = columns.iter().enumerate().filter_map(|(position, (name, array))| {
        let is_usual =
            [IMAGE, AUDIO].contains(&&**name) || is_picture_or_sound(&format!(".{name}"));
        Some((!is_usual, position, bytes_of(array)?))
    });
    let Some((_, position, bytes)) = candidates.min_by_key(|own| (own.0, own.1)) else {
        bail!(Unsupported, "Class folders need a column with the bytes of pictures or sounds.");
    };
    let (name, array) = columns.remove(position);
    Ok(((name, bytes), field(&array, "path").filter(is_plain)))
}

/// Takes the column that names the folders. Metadata keeps a label among its other columns.
fn take_labels(columns: &mut Columns, has_metadata: bool) -> Option<(String, Array)> {
    let named = |wanted| columns.iter().position(|(name, array)| name == wanted && is_plain(array));
    let position = named(LABEL).or(named("cls")).filter(|_| !has_metadata)?;
    Some(columns.remove(position))
}

/// Numbered classes as their names. The number -1 is no class, as in `datasets`.
fn by_class_names(column: &str, labels: Array, warnings: &mut [Finding]) -> Array {
    let Some(names) = labels.form().classes().cloned() else { return labels };
    let path = Path::default().join(column).to_string();
    for lost in warnings.iter_mut().filter(|own| own.code == "labels-dropped" && own.path == path) {
        lost.message = "The folders keep the names of the classes, but not their numbers. A loader numbers them in sorted order.".into();
    }
    let name = move |number: i64| {
        let name = usize::try_from(number).ok().and_then(|at| names.get(at));
        name.filter(|name| !name.is_empty()).cloned().unwrap_or_else(|| number.to_string())
    };
    Array::new(Form::dense(DType::Str, vec![labels.len()]), move |rows: &Runs| {
        let stored = labels.read(rows)?.into_dense()?;
        let numbers = stored.to_i64s()?;
        let has_class = (0..numbers.len()).map(|row| stored.is_valid(row) && numbers[row] != -1);
        let named = Dense::from_text(&numbers.iter().copied().map(&name).collect::<Vec<_>>());
        Ok(named.with_valid(Some(has_class.map(u8::from).collect()))?.into())
    })
}

fn all_missing(len: u64) -> Array {
    Array::new(Form::dense(DType::Bool, vec![len]), |rows: &Runs| {
        let count = rows.count() as usize;
        Ok(Dense::zeros(DType::Bool, vec![count])?.with_valid(Some(vec![0; count]))?.into())
    })
}

fn is_plain(array: &Array) -> bool {
    array.form().dtype().is_some() && array.form().shape.len() == 1
}

/// Writes the other columns of the rows that have files, as `datasets` reads them.
async fn write_metadata(
    keys: &[String],
    mut columns: Columns,
    rows: Runs,
    folder: &mut FolderWriter<'_>,
) -> Result<()> {
    let rows = rows.into();
    columns.iter_mut().for_each(|(_, array)| *array = array.take(&rows));
    columns.insert(0, (FILE_NAME.to_owned(), Dense::from_text(keys).into()));
    let names = text::distinct(columns.iter().map(|(name, _)| name.clone()).collect());
    let columns = names.into_iter().zip(columns.into_iter().map(|(_, array)| array));
    let records = Array::record(keys.len() as u64, columns.collect()).into();
    let write = async |out: &mut (dyn Write + Send)| {
        let mut sink = Sink::new(out);
        format::write(Format::Jsonl, &records, &mut sink).await.map(|()| sink.warnings)
    };
    let warnings = folder.file("metadata.jsonl", write).await?;
    folder.warnings().extend(warnings);
    Ok(())
}
