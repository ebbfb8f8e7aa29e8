//! Sets cells, and parts of them.

use super::cell::{self, typed_by};
use super::parts;
use crate::array::{FileOrder, Object, Rows, Values};
use crate::table::column::{LabelCut, Part};
use crate::table::{Column, Derivation, Table};
use crate::tree::Form;
use crate::{Code, Error, Result, limits};

impl Table {
    /// The table with one value for each of some columns in the rows at these positions.
    pub(crate) async fn edit(
        &self,
        positions: &Rows,
        values: &[(String, Object)],
    ) -> Result<Table> {
        let mut table = self.with_distinct_rows().await?;
        let rows = FileOrder::of(&table.rows.take(positions)).await?.rows;
        for (name, value) in values {
            let column = table.resolve(name)?;
            let edited = table.edited(column.clone(), &rows, value).await;
            let edited = edited.map_err(|error| about(&column.name, positions, error))?;
            if positions.count() > 0 {
                table = table.with(edited).await?;
            }
        }
        Ok(table)
    }

    /// The table's column that is or holds `column`, with a value in some rows of its array.
    async fn edited(&self, mut column: Column, rows: &Rows, value: &Object) -> Result<Column> {
        if let Some(fault) = column.array.fault() {
            return Err(fault);
        }
        if self.find(&column.name).is_some() {
            column.array = typed_by(&column.array, value)?;
        }
        let mut values = cell::of(value.clone(), &column.array.form().inside(1))?;
        while self.find(&column.name).is_none() {
            let (outer, part) = self.around(&column)?;
            values = within(&outer, rows, &part, values).await?;
            column = outer;
        }
        let Derivation::Cut(cut) = &column.origin else { return column.overlaid(rows, values) };
        // The labels that were left out keep their values, and the whole stays what others share.
        let LabelCut { whole, axis, positions } = &**cut;
        let values =
            within(whole, rows, &Part::Positions(*axis, positions.clone()), values).await?;
        let edited = whole.overlaid(rows, values)?.cut_to(*axis, positions)?;
        Ok(Column {
            array: edited.array.with_meanings_of(&column.array.form().inside(1)),
            ..edited
        })
    }

    /// The column of which this one is a part, and which part.
    fn around(&self, column: &Column) -> Result<(Column, Part)> {
        match &column.origin {
            Derivation::Part(part) => Ok((part.of.clone(), part.which.clone())),
            Derivation::Within { column: name, axis, position } => {
                let outer = self.resolve(name)?;
                Ok((outer, Part::Positions(*axis, (*position..position + 1).into())))
            }
            _ => bail!(Argument, "It is worked out, and not one of the table's columns."),
        }
    }
}

impl Column {
    fn overlaid(&self, rows: &Rows, values: Values) -> Result<Column> {
        let origin = match &self.origin {
            Derivation::Edited(_) | Derivation::Given => self.origin.clone(),
            _ => Derivation::Edited(self.clone().into()),
        };
        Ok(Column { name: self.name.clone(), array: self.array.overlaid(rows, values)?, origin })
    }
}

/// Some rows of a column, with other values in a part of each. There may be one value for all.
async fn within(outer: &Column, rows: &Rows, part: &Part, mut values: Values) -> Result<Values> {
    let old = outer.array.take(rows).load().await?;
    if values.rows() != old.rows() {
        let each = values.memory() as u64 + Form::of(&values).least_row_bytes() + 16;
        limits::allocation(rows.count(), each)?;
        values = values.take(&(0..rows.count()).map(|_| 0).collect())?;
    }
    parts::replaced(old, part, values)
}

fn about(column: &str, positions: &Rows, error: Error) -> Error {
    if !matches!(error.code(), Code::Argument | Code::Index) {
        return error;
    }
    let place = match positions.count() {
        0 => String::new(),
        1 => format!(" in row {}", positions.get(0)),
        count => format!(" in row {} and {} more", positions.get(0), count - 1),
    };
    error!(Argument, "The column \"{column}\" cannot be set{place}. {}", error.message())
}
