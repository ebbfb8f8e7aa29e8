//! The columns on which an audit compares rows: all but the label, and those that only name a row.

use foldhash::{HashMap, HashSet};

use crate::Result;
use crate::array::DType;
use crate::dataset::View;
use crate::format::{AttributeRole, pandas_index_columns};
use crate::table::{Column, Table};
use crate::tree::{Content, Meaning};

/// Names are matched in lower case, and by their last segment.
const IDENTIFIERS: &[&str] = &[
    "",
    "#",
    "id",
    "_id",
    "idx",
    "index",
    "_index",
    "uid",
    "uuid",
    "guid",
    "row",
    "row_id",
    "rowid",
    "row_number",
    "level_0",
    "__key__",
    "__url__",
];
const IDENTIFIER_STARTS: &[&str] = &["__index_level_", "unnamed: 0"];
/// `sample_id` names rows and `user_id` does not, which only their values tell.
const IDENTIFIER_ENDS: &[&str] = &["id", "ids", "idx", "index", "uid", "uuid", "key", "no"];
/// The share of different values from which such a column names its rows.
const NEARLY_UNIQUE: f64 = 0.9;
/// Beside a picture or a tensor these only name it. Elsewhere they may be all that there is of it.
const FILE_NAMES: &[&str] = &["file", "file_name", "filename", "filenames", "path", "batch_label"];
/// `label_text` is the label again.
const LABEL_ENDS: &[&str] = &["_text", "_name", "_str", "_id", "_idx"];
/// A column `split` with more values than this is about something else.
const MOST_SPLITS: u64 = 16;
/// Columns only sort rows into kinds if the first rows have no more kinds than this, of some rows each.
const MOST_KINDS: u64 = 256;
const ROWS_PER_KIND: u64 = 5;
const FIRST_ROWS: u64 = 10_000;

/// Positions are among `all`.
pub struct Compared {
    /// Each of the table's columns, or its field `bytes` if that is a picture or a sound.
    pub all: Vec<String>,
    pub features: Vec<usize>,
    pub label: Option<usize>,
    /// The column `split` of a table that holds all splits.
    pub split: Option<usize>,
}

impl Compared {
    /// The columns whose values are needed row by row: the label, and then the split.
    pub fn kept(&self) -> Vec<usize> {
        self.label.into_iter().chain(self.split).collect()
    }
}

/// The columns of each split of one family. Those in `by_path` are files that are compared whole.
pub async fn choose(
    family: &[View],
    label: Option<&str>,
    by_path: &[String],
) -> Result<Vec<Compared>> {
    // The first split that has a column decides for all, so that they are compared alike.
    let mut is_identifier: HashMap<String, bool> = HashMap::default();
    let (mut chosen, mut needs_names) = (Vec::new(), None);
    for view in family {
        let columns = view.table.columns();
        let label_name = label.and_then(|label| view.table.whole_name(label).ok());
        let label = columns.iter().position(|column| Some(&column.name) == label_name.as_ref());
        let split = split_column(view).await?.filter(|&own| Some(own) != label);
        let (index, has_content) = (index_columns(view)?, columns.iter().any(is_content));
        let (mut all, mut features, mut identifiers) = (Vec::new(), Vec::new(), Vec::new());
        for (position, column) in columns.iter().enumerate() {
            all.push(content_name(column, by_path));
            let end = label_name.as_ref().and_then(|label| column.name.strip_prefix(label));
            if Some(position) == split
                || end.is_some_and(|end| end.is_empty() || LABEL_ENDS.contains(&end))
            {
                continue;
            }
            if !is_identifier.contains_key(&column.name) {
                let only_names = index.contains(&column.name)
                    || has_content && FILE_NAMES.contains(&&*plain_name(column))
                    || names_rows(view, position).await?;
                is_identifier.insert(column.name.clone(), only_names);
            }
            if is_identifier[&column.name] { &mut identifiers } else { &mut features }
                .push(position);
        }
        // Rows that are nothing but a name and a label are equal where their names are.
        if features.is_empty() {
            features = identifiers;
        } else {
            // Unlike names, row numbers start over in each split.
            identifiers.retain(|&own| !is_row_number(&columns[own], &index));
            if needs_names.is_none() {
                needs_names = Some(!identifiers.is_empty() && are_kinds(view, &features).await?);
            }
            if needs_names == Some(true) {
                let is_compared = |own: &usize| features.contains(own) || identifiers.contains(own);
                features = (0..columns.len()).filter(is_compared).collect();
            }
        }
        chosen.push(Compared { all, features, label, split });
    }
    Ok(chosen)
}

fn plain_name(column: &Column) -> String {
    column.name.rsplit('/').next().unwrap_or_default().trim().to_lowercase()
}

fn is_single(column: &Column) -> bool {
    column.array.form().dtype().is_some() && column.array.form().width() == 1
}

async fn split_column(view: &View) -> Result<Option<usize>> {
    let is_split = |column: &Column| {
        let fits = |dtype: DType| dtype == DType::Str || dtype.is_integer();
        plain_name(column) == "split"
            && is_single(column)
            && column.array.form().dtype().is_some_and(fits)
    };
    let Some(split) = view.table.columns().iter().position(is_split) else { return Ok(None) };
    Ok((different(&view.table, &[split]).await? <= MOST_SPLITS).then_some(split))
}

async fn different(table: &Table, columns: &[usize]) -> Result<u64> {
    let names: Vec<String> = columns.iter().map(|&own| table.columns()[own].name.clone()).collect();
    Ok(table.distinct(Some(&names)).await?.count())
}

/// Whether some columns are like a manifest's `camera` and `site`, in which rows are equal by chance.
async fn are_kinds(view: &View, columns: &[usize]) -> Result<bool> {
    if !columns.iter().all(|&own| is_single(&view.table.columns()[own])) {
        return Ok(false);
    }
    let first = view.table.take(&(0..view.table.count().min(FIRST_ROWS)).into());
    Ok(different(&first, columns).await? <= MOST_KINDS.min(first.count() / ROWS_PER_KIND))
}

fn is_row_number(column: &Column, index: &HashSet<String>) -> bool {
    column.array.form().dtype() != Some(DType::Str)
        && (index.contains(&column.name) || has_usual_name(column))
}

fn has_usual_name(column: &Column) -> bool {
    let name = plain_name(column);
    IDENTIFIERS.contains(&&*name) || IDENTIFIER_STARTS.iter().any(|own| name.starts_with(own))
}

fn is_content(column: &Column) -> bool {
    let form = column.array.form();
    matches!(form.meaning, Some(Meaning::Image(_) | Meaning::Audio)) || form.width() > 1
}

async fn names_rows(view: &View, position: usize) -> Result<bool> {
    let column = &view.table.columns()[position];
    let (name, dtype) = (plain_name(column), column.array.form().dtype());
    if !is_single(column) {
        return Ok(false);
    }
    if has_usual_name(column) {
        return Ok(true);
    }
    let last_word = name.rsplit_once(['_', ' ', '-', '.']).map(|(_, last)| last);
    let is_candidate = last_word.is_some_and(|word| IDENTIFIER_ENDS.contains(&word))
        || column.name.ends_with("Id")
        || column.name.ends_with("ID");
    // A `heat_index` is a measurement.
    if !is_candidate || dtype.is_some_and(DType::is_float) {
        return Ok(false);
    }
    Ok(different(&view.table, &[position]).await? as f64
        >= NEARLY_UNIQUE * view.table.count() as f64)
}

/// Those of the layout, and those that pandas lists in a Parquet or Arrow file.
fn index_columns(view: &View) -> Result<HashSet<String>> {
    let mut names: HashSet<String> = view.found.layout.index_columns().into_iter().collect();
    if view.dataset.format().spec().abilities.attributes == AttributeRole::Schema {
        let attributes = view.dataset.root().attributes()?;
        let pandas = attributes.iter().find(|(name, _)| name == "pandas");
        let text = pandas.and_then(|(_, value)| value.as_text());
        names.extend(text.map(pandas_index_columns).unwrap_or_default());
    }
    Ok(names)
}

/// `datasets` keeps a picture or a sound as its bytes beside its path, which differs among copies.
fn content_name(column: &Column, by_path: &[String]) -> String {
    let form = column.array.form();
    let is_file = matches!(form.meaning, Some(Meaning::Image(_) | Meaning::Audio))
        && matches!(form.content, Content::Record(_))
        && form.field_position("bytes").is_some();
    if is_file && !by_path.contains(&column.name) {
        format!("{}.bytes", column.name)
    } else {
        column.name.clone()
    }
}
