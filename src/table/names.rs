//! What a name means in a table: a column, a label or a component within one, `size` or `file`.

use std::rc::Rc;

use foldhash::HashSet;

use super::Table;
use super::column::{Column, Derivation};
use crate::array::{Label, unknown_name};
use crate::tree::{Array, Content};
use crate::{Result, limits};

impl Table {
    /// The columns, each with all rows, chosen or not.
    pub(crate) fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Whether the columns of both have the same names and forms.
    pub(crate) fn has_forms_of(&self, other: &Table) -> bool {
        let is_alike = |(own, other): (&Column, &Column)| {
            let forms = (own.array.form(), other.array.form());
            own.name == other.name && (std::ptr::eq(forms.0, forms.1) || forms.0 == forms.1)
        };
        Rc::ptr_eq(&self.columns, &other.columns)
            || self.columns.len() == other.columns.len()
                && self.columns.iter().zip(other.columns.iter()).all(is_alike)
    }

    /// The name of the ragged column that `size` and `items` refer to, while it is in the table.
    pub fn main_column(&self) -> Option<&str> {
        self.main.as_ref().and_then(|main| self.find(&main.name)).map(|main| main.name.as_str())
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Column> {
        self.columns.named(name)
    }

    /// The column that a name stands for, if that is one of the table's and not a part of one.
    pub(super) fn whole_column(&self, name: &str) -> Option<&Column> {
        self.find(name).or_else(|| self.columns.ending_in(name))
    }

    /// The chosen rows of one of its columns.
    pub(crate) fn chosen(&self, column: &Column) -> Array {
        column.array.take(&self.rows)
    }

    /// The chosen rows of a column, a label, a component or `size`.
    pub(crate) fn array(&self, name: &str) -> Result<Array> {
        Ok(self.resolve(name)?.array.take(&self.rows))
    }

    /// The same for a question that scans them, after which the next one finds them decoded.
    pub(super) fn asked(&self, name: &str) -> Result<Array> {
        Ok(self.resolve(name)?.array.retaining().take(&self.rows))
    }

    /// As [`records`](Table::records), for such a question.
    pub(super) fn asked_records(&self) -> Array {
        let asked = |column: &Column| (column.name.clone(), column.array.clone().retaining());
        self.records_of(self.columns.iter().map(asked).collect())
    }

    /// The chosen rows of all columns, as one record array.
    pub(crate) fn records(&self) -> Array {
        let fields = self.columns.iter().map(|column| (column.name.clone(), column.array.clone()));
        self.records_of(fields.collect())
    }

    /// Arrays that have all rows, as a record of the chosen ones.
    pub(super) fn records_of(&self, arrays: Vec<(String, Array)>) -> Array {
        let len = arrays.first().map_or_else(|| self.rows.runs().end(), |(_, array)| array.len());
        Array::record(len, arrays).take(&self.rows)
    }

    /// A table of these columns or labels alone.
    pub fn extract(&self, names: &[String]) -> Result<Table> {
        let mut seen = HashSet::default();
        if let Some(repeated) = names.iter().find(|&name| !seen.insert(name)) {
            bail!(Argument, "The column \"{repeated}\" is asked for twice.");
        }
        let mut columns =
            names.iter().map(|name| self.resolve(name)).collect::<Result<Vec<_>>>()?;
        self.columns.iter().try_for_each(|column| column.share_reads(&mut columns))?;
        let kept = Table { columns: Rc::new(columns.into_iter().collect()), ..self.clone() };
        let first_ragged = kept
            .columns
            .iter()
            .find(|column| matches!(column.array.form().content, Content::Ragged(_)));
        let main = if kept.main_column().is_some() { None } else { first_ragged.cloned() };
        Ok(Table { main: main.or(kept.main), ..kept })
    }

    /// The named ragged column, or the main one.
    pub(super) fn ragged(&self, name: Option<&str>) -> Result<Column> {
        let column = name.map(|name| self.resolve(name)).transpose()?.or_else(|| self.main.clone());
        let column = column.ok_or_else(|| {
            error!(Argument, "This table has no ragged column, so its rows have no items.")
        })?;
        match column.array.form().content {
            Content::Ragged(_) => Ok(column),
            Content::Sparse(_) => Ok(Column { array: column.array.entries()?, ..column }),
            _ => {
                bail!(Argument, "The column \"{}\" is not ragged, so it has no items.", column.name)
            }
        }
    }

    /// The item count of each row of a ragged column, or of the main one.
    pub(crate) fn sizes(&self, name: Option<&str>) -> Result<Array> {
        Ok(self.ragged(name)?.array.take(&self.rows).sizes())
    }

    pub(super) fn resolve(&self, name: &str) -> Result<Column> {
        self.lookup(name).unwrap_or_else(|| {
            let names = self.columns.iter().map(|column| column.name.clone());
            let size = self.main.is_some().then(|| "size".to_owned());
            let unlisted = self.unlisted.iter().map(|(name, _)| name.to_string());
            Err(unknown_name(
                "column",
                name,
                &mut names
                    .chain(size)
                    .chain(unlisted)
                    .chain(self.columns.iter().flat_map(Column::inner_names)),
            ))
        })
    }

    /// The column of this name, which has to be one of the table's and not a part of one.
    pub(super) fn resolve_whole(&self, name: &str) -> Result<Column> {
        let column = self.resolve(name)?;
        ensure!(
            self.find(&column.name).is_some(),
            Argument,
            "\"{}\" is only part of a column. Extract it first.",
            column.name
        );
        Ok(column)
    }

    /// The name under which the table lists the column that a name means.
    pub(crate) fn whole_name(&self, name: &str) -> Result<String> {
        Ok(self.resolve_whole(name)?.name)
    }

    /// A real column wins over a label, and a label over `size` and the unlisted columns.
    pub(super) fn lookup(&self, name: &str) -> Option<Result<Column>> {
        let real = || self.whole_column(name).cloned().map(Ok);
        let implied = || {
            let array = match name {
                "size" => self.main.as_ref()?.array.sizes(),
                _ => self.unlisted.iter().find(|(own, _)| *own == name)?.1.clone(),
            };
            Some(Ok(Column { name: name.to_owned(), array, origin: Derivation::Computed }))
        };
        real().or_else(|| self.label(name)).or_else(implied).or_else(|| self.within(name))
    }

    fn label(&self, name: &str) -> Option<Result<Column>> {
        let spellings = [Some(Label::from(name)), name.parse().ok().map(Label::Int)];
        self.columns.labelled().find_map(|column| {
            spellings.iter().flatten().find_map(|label| column.labelled(name, label))
        })
    }

    /// `pos[2]`, `X[GENE17]`, and a record's field as `pose/yaw` or `pose.yaw`.
    fn within(&self, name: &str) -> Option<Result<Column>> {
        limits::nesting(name.matches(['[', '/', '.']).count()).ok()?;
        if let Some((outer, component)) =
            name.strip_suffix(']').and_then(|name| name.rsplit_once('['))
        {
            let component = component.parse().map_or_else(|_| component.into(), Label::Int);
            return Some(self.lookup(outer)?.and_then(|column| column.component(name, &component)));
        }
        let (outer, field) = name.rsplit_once(['/', '.'])?;
        self.lookup(outer)?.ok()?.field(name, field)
    }

    /// A column with one value in each row, such as a label. `purpose` completes "so it cannot".
    pub(super) fn key(&self, name: &str, purpose: &str) -> Result<Array> {
        let array = self.asked(name)?;
        let form = array.form();
        ensure!(
            form.dtype().is_some() && form.width() == 1,
            Argument,
            "The column \"{name}\" has several values in each row, so it cannot {purpose}. \
             Use a label or a component such as \"{name}[0]\", or the table's items."
        );
        Ok(array)
    }
}
