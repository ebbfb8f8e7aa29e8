//! The schema metadata in which pandas describes a data frame's index and columns.

use arrow_schema::Metadata;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::array::{DType, Dense, Rows, Runs};
use crate::tree::{Array, Form};

pub const KEY: &str = "pandas";
/// Where pandas stores an index that has no name, or that of a column.
const UNNAMED_INDEX: &str = "__index_level_0__";

#[derive(Serialize, Deserialize)]
pub struct FrameMetadata {
    /// The name of each column that is a level of the index, or else a [`Span`].
    index_columns: Vec<Value>,
    /// The dtypes of the columns' names, which are stored as text.
    #[serde(default)]
    column_indexes: Vec<Value>,
    columns: Vec<Value>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

/// Python's `range`.
#[derive(Deserialize)]
struct Span {
    name: Value,
    start: i64,
    stop: i64,
    step: i64,
}

/// An index of evenly spaced numbers, such as years, which is stored in the metadata alone.
pub struct RangeIndex {
    span: Span,
    /// The column that holds its values, once they are written out.
    pub column: String,
    /// Whether the file's table has that column too.
    pub is_listed: bool,
}

impl RangeIndex {
    /// `None` for pandas' default index, which only counts the rows, and for one of another
    /// length than the file's, which pandas ignores.
    pub fn of(metadata: &Metadata, rows: u64, columns: &[String]) -> Option<RangeIndex> {
        let frame = FrameMetadata::parse(metadata.get(KEY)?)?;
        let [level] = &frame.index_columns[..] else { return None };
        let span = Span::deserialize(level).ok().filter(|span| span.count() == Some(rows))?;
        if span.name.is_null() && (span.start, span.step) == (0, 1) {
            return None;
        }
        let is_free = |name: &&str| !columns.iter().any(|column| column == name);
        let own_name = span.name.as_str().filter(is_free);
        let column = own_name.or(Some(UNNAMED_INDEX).filter(is_free))?.to_owned();
        Some(RangeIndex { is_listed: own_name.is_some(), column, span })
    }

    pub fn as_column(&self, rows: u64) -> Option<(String, Array)> {
        self.is_listed.then(|| (self.column.clone(), self.values(Rows::all(rows))))
    }

    /// The index values of some of the file's rows.
    pub fn values(&self, rows: Rows) -> Array {
        let Span { start, step, .. } = self.span;
        Array::new(Form::dense(DType::Int64, vec![rows.count()]), move |positions: &Runs| {
            let value = |row: u64| start.wrapping_add(step.wrapping_mul(row as i64));
            let values: Vec<i64> = rows.runs_at(positions).positions().map(value).collect();
            Ok(Dense::from_numbers(&values).into())
        })
    }
}

/// The columns that are levels of the index, by the text of the metadata.
pub fn index_columns(metadata: &str) -> Vec<String> {
    let levels =
        FrameMetadata::parse(metadata).map(|frame| frame.index_columns).unwrap_or_default();
    let name = |level: &Value| level.as_str().or(level["name"].as_str()).map(str::to_owned);
    levels.iter().filter_map(name).collect()
}

impl Span {
    fn count(&self) -> Option<u64> {
        let reach = i128::from(self.stop) - i128::from(self.start);
        let step = i128::from(self.step);
        (reach + step - step.signum()).checked_div(step)?.max(0).try_into().ok()
    }
}

impl FrameMetadata {
    pub fn parse(text: &str) -> Option<FrameMetadata> {
        serde_json::from_str(text).ok()
    }

    /// Says that the index's values are now in its column.
    pub fn write_out(&mut self, index: &RangeIndex) {
        self.index_columns = vec![index.column.as_str().into()];
        self.columns.push(json!({
            "name": index.span.name,
            "field_name": index.column,
            "pandas_type": "int64",
            "numpy_type": "int64",
            "metadata": null,
        }));
    }

    /// Replaces a range by the default one of `rows` rows.
    pub fn renumber(&mut self, rows: u64) {
        for level in self.index_columns.iter_mut().filter(|level| level.is_object()) {
            *level = json!({ "kind": "range", "name": null, "start": 0, "stop": rows, "step": 1 });
        }
    }

    /// Forgets the columns that are not kept. There may be others, of which pandas knows nothing.
    pub fn keep(&mut self, is_kept: &dyn Fn(&str) -> bool, has_others: bool) {
        self.index_columns.retain(|level| level.as_str().is_none_or(is_kept));
        self.columns.retain(|column| {
            let name = column.get("field_name").or(column.get("name"));
            name.and_then(Value::as_str).is_some_and(is_kept)
        });
        // A new name need not parse as the number or the tuple that the old ones were.
        if has_others {
            self.column_indexes.clear();
        }
    }
}
