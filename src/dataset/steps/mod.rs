//! Steps: each way to derive a table, as plain data that a link or a file can hold.

mod fields;
mod others;

use super::View;
use crate::array::{Label, Object};
use crate::layout::Toward;
use crate::source::task;
use crate::table::{RowList, SampleOptions, SplitOptions};
use crate::{Code, Error, Result};
use fields::Fields;
pub(crate) use others::Start;
use others::{Open, Other};

const OPS: &str = "select, pick, filter, sort, extract, keepLabels, labels, groupBy, items, \
                   children, parents, split, sample, withMeaning, withColumns, edit, \
                   aggregate, distinct, duplicates, within, without";

enum Step {
    /// Rows by the numbers that they have in the file.
    Select(RowList),
    /// Rows by position.
    Pick(RowList),
    Filter(String),
    Sort {
        column: String,
        descending: bool,
    },
    Extract(Vec<String>),
    KeepLabels {
        column: String,
        labels: Vec<Label>,
    },
    Labels(String),
    GroupBy(String),
    Items {
        column: Option<String>,
        with_labels: bool,
    },
    Relatives(Toward),
    Split {
        part: usize,
        options: SplitOptions,
    },
    Sample {
        column: String,
        options: SampleOptions,
    },
    WithMeaning {
        column: String,
        meaning: Object,
    },
    WithColumns(Vec<(String, Object)>),
    Edit {
        rows: RowList,
        values: Vec<(String, Object)>,
    },
    Aggregate {
        by: Vec<String>,
        figures: Vec<(String, String)>,
    },
    Distinct(Option<Vec<String>>),
    Duplicates(Option<Vec<String>>),
    Among {
        others: Vec<Other>,
        columns: Option<Vec<String>>,
        is_within: bool,
    },
}

impl Step {
    fn parse(step: Object) -> Result<Step> {
        let mut fields = Fields::of(step)?;
        let step = match fields.required::<String>("op")?.as_str() {
            "select" => Step::Select(RowList::parse(&fields.required::<String>("rows")?)?),
            "pick" => Step::Pick(RowList::parse(&fields.required::<String>("rows")?)?),
            "filter" => Step::Filter(fields.required("expression")?),
            "sort" => Step::Sort {
                column: fields.required("column")?,
                descending: fields.required("descending")?,
            },
            "extract" => Step::Extract(fields.required("columns")?),
            "keepLabels" => Step::KeepLabels {
                column: fields.required("column")?,
                labels: fields.required("labels")?,
            },
            "labels" => Step::Labels(fields.required("column")?),
            "groupBy" => Step::GroupBy(fields.required("column")?),
            "items" => Step::Items {
                column: fields.optional("column")?,
                with_labels: fields.optional("labels")?.unwrap_or(false),
            },
            "children" => Step::Relatives(Toward::Children),
            "parents" => Step::Relatives(Toward::Parents),
            "split" => Step::Split {
                part: match fields.required::<String>("side")?.as_str() {
                    "train" => 0,
                    "validation" => 1,
                    "test" => 2,
                    _ => bail!(
                        Argument,
                        "The field \"side\" must be \"train\", \"validation\" or \"test\"."
                    ),
                },
                options: SplitOptions {
                    validation: Some(fields.required("validation")?),
                    test: fields.optional("test")?,
                    shuffle: Some(fields.required("shuffle")?),
                    seed: Some(fields.required("seed")?),
                    stratify: fields.optional("stratify")?,
                    groups: fields.optional("groups")?,
                },
            },
            "sample" => Step::Sample {
                column: fields.required("column")?,
                options: SampleOptions {
                    samples_per_label: Some(fields.required("samplesPerLabel")?),
                    with_replacement: Some(fields.required("withReplacement")?),
                    size: fields.optional("size")?,
                    seed: Some(fields.required("seed")?),
                },
            },
            "withMeaning" => Step::WithMeaning {
                column: fields.required("column")?,
                meaning: fields.optional("meaning")?.unwrap_or(Object::None),
            },
            "withColumns" => Step::WithColumns(fields.required("columns")?),
            "edit" => Step::Edit {
                rows: RowList::parse(&fields.required::<String>("rows")?)?,
                values: fields.required("values")?,
            },
            "aggregate" => {
                Step::Aggregate { by: fields.required("by")?, figures: fields.required("columns")? }
            }
            "distinct" => Step::Distinct(fields.optional("columns")?),
            "duplicates" => Step::Duplicates(fields.optional("columns")?),
            op @ ("within" | "without") => {
                let tables: Vec<Object> = fields.required("tables")?;
                Step::Among {
                    others: tables.into_iter().map(Other::parse).collect::<Result<_>>()?,
                    columns: fields.optional("columns")?,
                    is_within: op == "within",
                }
            }
            other => bail!(Argument, "There is no op \"{other}\". There are: {OPS}."),
        };
        fields.finish()?;
        Ok(step)
    }

    async fn apply(&self, view: &View, open: Open<'_>) -> Result<View> {
        let table = view.table();
        let derived = match self {
            Step::Select(rows) => table.with_numbers(rows).await?,
            Step::Pick(rows) => table.at_positions(rows).await?,
            Step::Filter(expression) => table.filter(expression).await?,
            Step::Sort { column, descending } => table.sort(column, *descending).await?,
            Step::Extract(columns) => table.extract(columns)?,
            Step::KeepLabels { column, labels } => table.keep_labels(column, labels)?,
            Step::Labels(column) => return view.labels(column).await,
            Step::WithMeaning { column, meaning } => return view.with_meaning(column, meaning),
            Step::WithColumns(columns) => table.with_columns(columns).await?,
            Step::Edit { rows, values } => {
                table.edit(&rows.positions(table.count()).await?, values).await?
            }
            Step::GroupBy(column) => table.group_by(column).await?,
            Step::Items { column, with_labels: false } => table.items(column.as_deref()).await?,
            Step::Items { column, .. } => table.labelled_items(column.as_deref()).await?,
            Step::Relatives(toward) => return view.relatives(*toward).await,
            Step::Split { part, options } => {
                let none = || error!(Argument, "The side \"test\" needs the field \"test\".");
                table.parts(options).await?.into_iter().nth(*part).ok_or_else(none)?
            }
            Step::Sample { column, options } => table.sample_by_label(column, options).await?,
            Step::Aggregate { by, figures } => table.aggregate(by, figures).await?,
            Step::Distinct(columns) => table.distinct(columns.as_deref()).await?,
            Step::Duplicates(columns) => table.duplicates(columns.as_deref()).await?,
            Step::Among { others, columns, is_within } => {
                let (columns, mut fingerprints) = (table.named_or_all(columns.as_deref())?, vec![]);
                for other in others {
                    fingerprints.push(other.fingerprint(&columns, open).await?);
                }
                table.among(&fingerprints, &columns, *is_within).await?
            }
        };
        Ok(view.with(derived))
    }
}

/// Which of some steps an error is about.
struct Place {
    number: usize,
    total: usize,
    op: Option<String>,
}

impl Place {
    /// A step that does not fit its table is a bad argument. A file's own faults stay as they are.
    fn blame(&self, error: Error) -> Error {
        if !matches!(error.code(), Code::Argument | Code::Index | Code::NotFound | Code::Syntax) {
            return error;
        }
        let Place { number, total, op } = self;
        match op {
            Some(op) if *total == 1 => error!(Argument, "The {op} step failed. {error}"),
            Some(op) => error!(Argument, "Step {number} of {total} ({op}) failed. {error}"),
            None => error!(Argument, "Step {number} of {total} failed. {error}"),
        }
    }
}

impl View {
    /// The table that some steps lead to. All are checked before the first is taken, and one that
    /// could not even be made an [`Object`] comes as its error.
    pub(crate) async fn apply(&self, steps: Vec<Result<Object>>, open: Open<'_>) -> Result<View> {
        let (total, mut checked) = (steps.len(), Vec::new());
        for (step, number) in steps.into_iter().zip(1..) {
            let op = step.as_ref().ok().and_then(|step| step.get("op")?.as_text());
            let place = Place { number, total, op: op.map(str::to_owned) };
            checked.push((step.and_then(Step::parse).map_err(|error| place.blame(error))?, place));
        }
        let mut view = self.clone();
        for (step, place) in checked {
            view = step.apply(&view, open).await.map_err(|error| place.blame(error))?;
            // Some steps read nothing, and a long row of them could not be cancelled.
            task::step(|| Ok(())).await?;
        }
        Ok(view)
    }
}
