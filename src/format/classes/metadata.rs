//! The table that `datasets` reads beside pictures, with a row for each `file_name`.

use foldhash::HashSet;

use super::survey::{ClassSurvey, folder_of};
use crate::Result;
use crate::array::DType;
use crate::format::{self, Inflater, Note, OpenOptions, Unwrapped};
use crate::source::Store;
use crate::source::task::step;
use crate::tree::Array;

pub const FILE_NAME: &str = "file_name";

/// The key of each row's file, and the other columns.
type Described = (Vec<String>, Vec<(String, Array)>);

/// The rows that the metadata gives, if there is one such file and it names pictures. Whatever
/// they leave out joins the survey's strays.
pub async fn read(
    store: &dyn Store,
    survey: &mut ClassSurvey<'_>,
    options: &OpenOptions,
    notes: &mut Vec<Note>,
) -> Result<Option<Described>> {
    let described = match survey.metadata[..] {
        [key] => table(store, key, options, notes).await.map_err(|error| error.in_named(key))?,
        _ => None,
    };
    let Some((keys, mut columns)) = described else {
        survey.strays.append(&mut survey.metadata);
        return Ok(None);
    };
    let named: HashSet<&str> = keys.iter().map(String::as_str).collect();
    survey.strays.extend(survey.media.iter().filter(|key| !named.contains(*key)));
    let names = columns.iter().map(|(name, _)| name.clone());
    let names =
        format::text::distinct([survey.column.to_owned()].into_iter().chain(names).collect());
    columns.iter_mut().zip(&names[1..]).for_each(|(column, name)| column.0.clone_from(name));
    Ok(Some((keys, columns)))
}

async fn table(
    store: &dyn Store,
    key: &str,
    options: &OpenOptions,
    notes: &mut Vec<Note>,
) -> Result<Option<Described>> {
    let options = OpenOptions { name: Some(key.to_owned()), first_rows: None, ..options.clone() };
    let source = step(|| store.required(key)).await?;
    let Unwrapped::File(opened) = format::unwrap(source, &options, Inflater::default()).await?
    else {
        return Ok(None);
    };
    let mut columns = opened.root.as_array().map(Array::fields).unwrap_or_default();
    let is_names = |(name, array): &(String, Array)| {
        name == FILE_NAME && array.form().dtype() == Some(DType::Str) && array.form().width() == 1
    };
    let Some(position) = columns.iter().position(is_names) else { return Ok(None) };
    let names = columns.remove(position).1.load_dense().await?.to_text()?;
    let key_of =
        |name: &String| [folder_of(key), name.replace('\\', "/").trim_start_matches("./")].concat();
    let keys: Vec<String> = names.iter().map(key_of).collect();
    // Where none is here, they are the names of something else.
    if !keys.iter().any(|key| store.has(key)) {
        return Ok(None);
    }
    if let Some(row) = keys.iter().position(|key| !store.has(key)) {
        let (name, count) = (&names[row], keys.iter().filter(|key| !store.has(key)).count());
        let message = format!(
            "\"{key}\" names files that are not here, and so cannot be read: {count} of them. The first is \"{name}\", in row {row}."
        );
        notes.push(Note::new("absent-files", &"/", message));
    }
    notes.extend(opened.notes);
    Ok(Some((keys, columns)))
}
