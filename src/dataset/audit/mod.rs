//! What is wrong with a dataset's rows: repeats, leaks between splits, labels and columns.

mod compared;
mod faults;
mod leakage;
mod spelling;
mod subjects;

use super::{Dataset, View};
use crate::array::{Object, Offsets};
use crate::source::task::Stage;
use crate::table::{Survey, Table};
use crate::tree::Path;
use crate::{Finding, Result};
use compared::Compared;

/// One kind of fault in one table.
pub(crate) struct AuditFinding {
    pub finding: Finding,
    pub rows: View,
    /// The steps that lead from the table to `rows`.
    pub steps: Vec<Object>,
    /// The steps that take the fault out of the table. They work after those of its other faults too.
    pub fix: Vec<Object>,
    pub columns: Vec<String>,
    /// Divides `rows` into sets of equal ones.
    pub sets: Option<Offsets>,
    pub sources: Vec<LeakSource>,
}

/// The row at each of `positions` in a finding equals the row at the same place of `rows`.
pub(crate) struct LeakSource {
    pub path: Path,
    pub positions: Vec<u64>,
    pub rows: Vec<u64>,
}

/// A table, with what one pass has found in it.
struct Surveyed {
    view: View,
    compared: Compared,
    /// The view's table, with the columns of `compared.all`.
    table: Table,
    survey: Survey,
}

impl Dataset {
    /// Audits the table at a path, or else every split, or else the main table.
    pub(crate) async fn audit(
        &self,
        label: Option<&str>,
        path: Option<&Path>,
    ) -> Result<Vec<AuditFinding>> {
        let families = self.subjects(path).await?;
        let views = || families.iter().flatten();
        if let Some(label) = label {
            // A test split may lack the label, but not all tables.
            let mut names = views().map(|view| view.table.whole_name(label));
            names.clone().find(Result::is_ok).or_else(|| names.next()).transpose()?;
        }
        let mut findings = Vec::new();
        for family in &families {
            let splits = survey(family, label).await?;
            // What follows reads little, and would start the progress over for each finding.
            let _silence = Stage::begin();
            findings.append(&mut faults::of_splits(&splits).await?);
        }
        Ok(findings)
    }
}

/// Pictures and sounds are compared by their bytes, unless it turns out that some have only a path.
async fn survey(family: &[View], label: Option<&str>) -> Result<Vec<Surveyed>> {
    let mut by_path = Vec::new();
    'family: loop {
        let mut splits = Vec::new();
        for (view, compared) in family.iter().zip(compared::choose(family, label, &by_path).await?)
        {
            let table = view.table.extract(&compared.all)?;
            let survey = table.survey(&compared.features, &compared.kept()).await?;
            let split = Surveyed { view: view.clone(), compared, table, survey };
            if let Some(column) = split.known_by_path().await? {
                by_path.push(column);
                continue 'family;
            }
            splits.push(split);
        }
        return Ok(splits);
    }
}

impl Surveyed {
    /// A column that was compared by its bytes, although one of its files has only a path.
    async fn known_by_path(&self) -> Result<Option<String>> {
        let columns = self.view.table.columns().iter().zip(&self.compared.all);
        for (position, (column, bytes)) in columns.enumerate() {
            let has_paths = column.array.form().field_position("path").is_some();
            if column.name != *bytes && has_paths && self.survey.missing.has(position) {
                let [bytes, path] =
                    [bytes, &format!("{}.path", column.name)].map(|own| spelling::name(own));
                let test = format!("isnull({bytes}) and notnull({path})");
                if self.view.table.filter(&test).await?.count() > 0 {
                    return Ok(Some(column.name.clone()));
                }
            }
        }
        Ok(None)
    }

    /// A finding about the rows at some positions, to which steps and a fix have yet to be given.
    async fn finding(&self, code: &'static str, message: String, rows: Vec<u64>) -> AuditFinding {
        AuditFinding {
            finding: Finding::new(code, self.view.path(), message),
            rows: self.view.with(self.view.table.take_listed(rows).await),
            steps: Vec::new(),
            fix: Vec::new(),
            columns: Vec::new(),
            sets: None,
            sources: Vec::new(),
        }
    }

    fn names(&self, columns: impl IntoIterator<Item = usize>) -> Vec<String> {
        columns.into_iter().map(|column| self.compared.all[column].clone()).collect()
    }
}
