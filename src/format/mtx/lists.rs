//! The lists of features and of barcodes: lines of text with tabs, and no header.

use crate::Result;
use crate::array::{DType, Dense};
use crate::format::{Header, Note, OpenOptions, text};
use crate::source::Source;
use crate::source::task::step;
use crate::tree::Array;

/// A list's columns, of which there is at least one. Each is text, even a gene called `NA` or `7`.
pub async fn columns(list: Source, options: &OpenOptions) -> Result<Vec<Array>> {
    if list.size() == 0 {
        return Ok(vec![Dense::zeros(DType::Str, vec![0])?.into()]);
    }
    let mut options = OpenOptions {
        separator: options.separator.clone().or(Some("\t".into())),
        header: options.header.or(Some(Header::Present(false))),
        missing: Some(Vec::new()),
        encoding: options.encoding.clone(),
        quote: options.quote,
        ..OpenOptions::default()
    };
    let read = async |options: &OpenOptions| -> Result<_> {
        Ok(text::OPEN(list.clone(), options).await?.root.array()?.fields())
    };
    let mut fields = read(&options).await?;
    ensure!(!fields.is_empty(), Corrupt, "This is no list of names.");
    if fields.iter().any(|(_, column)| column.form().dtype() != Some(DType::Str)) {
        let dtypes = options.dtypes.insert(Default::default());
        fields.into_iter().for_each(|(name, _)| _ = dtypes.insert(name, DType::Str.to_string()));
        fields = read(&options).await?;
    }
    Ok(fields.into_iter().map(|(_, column)| column).collect())
}

/// The doubt about a list without tabs, whose first line has another separator.
pub async fn separator_note(
    key: &str,
    columns: &[Array],
    options: &OpenOptions,
) -> Result<Option<Note>> {
    let ([only], None) = (columns, &options.separator) else { return Ok(None) };
    let first = step(|| only.read_dense(&(0..only.len().min(1)).into())?.to_text()).await?.concat();
    Ok([";", ",", " "].into_iter().find(|own| first.contains(own)).map(|separator| {
        let message = format!(
            "\"{key}\" has no tabs, so each line is one name. Its columns may be separated by \"{separator}\"."
        );
        let options = OpenOptions { separator: Some(separator.into()), ..options.clone() };
        Note { options: Some(options), ..Note::new("ambiguous-dialect", &"/", message) }
    }))
}
