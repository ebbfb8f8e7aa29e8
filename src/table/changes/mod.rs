//! Tables with other values than their file has: new columns, and edited cells.

mod cell;
mod copies;
mod edit;
mod element;
mod items;
mod new_column;
mod parts;

use std::rc::Rc;

use super::{Column, Table};
use crate::Result;
use crate::array::{FileOrder, Values};
use crate::tree::{Array, Content};
pub(super) use copies::Copies;

/// A column that is made in more stages is worked out and kept, so that no chain of them is deep.
const MOST_STAGES: u32 = 32;

impl Table {
    /// The table with a column in the place of the one of its name, or else at the end.
    async fn with(&self, mut column: Column) -> Result<Table> {
        if column.array.stages() > MOST_STAGES {
            let kept = self.spread(column.array.take(&self.rows).load().await?).await?;
            let form = column.array.form().outline(kept.len());
            column.array = kept.with_form(form).with_stages(1);
        }
        let is_ragged =
            |column: &&Column| matches!(column.array.form().content, Content::Ragged(_));
        let mut columns = self.columns.to_vec();
        match columns.iter_mut().find(|own| own.name == column.name) {
            Some(own) => own.clone_from(&column),
            None => columns.push(column.clone()),
        }
        let main =
            self.main.as_ref().map(|main| if main.name == column.name { &column } else { main });
        let main = main.filter(is_ragged).or_else(|| columns.iter().find(is_ragged)).cloned();
        Ok(Table { columns: Rc::new(columns.into_iter().collect()), main, ..self.clone() })
    }

    /// From a value for each chosen row, which must be distinct, to an array with all rows.
    async fn spread(&self, values: Values) -> Result<Array> {
        let order = FileOrder::of(&self.rows).await?;
        let len =
            self.columns.first().map_or_else(|| self.rows.runs().end(), |any| any.array.len());
        Array::scattered(len, &order.rows, order.arrange(values).await?)
    }
}
