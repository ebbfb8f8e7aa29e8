//! A table whose columns stand for something else than before.

use std::rc::Rc;

use foldhash::HashMap;

use super::{Column, Table};
use crate::Result;
use crate::tree::{Form, Sense};

impl Table {
    /// The table in which a column has this sense, or none.
    pub(crate) fn with_sense(&self, column: &str, sense: Option<Sense>) -> Result<Table> {
        let column = self.resolve_whole(column)?;
        let value = column.array.form().inside(1).with_sense(sense)?;
        Ok(self.clone().with_senses(&[(column.name, value)]))
    }

    /// Gives some columns the senses of a form of one of their values.
    pub(crate) fn with_senses(self, values: &[(String, Form)]) -> Table {
        if values.is_empty() {
            return self;
        }
        let values: HashMap<&str, &Form> =
            values.iter().map(|(name, value)| (&**name, value)).collect();
        let changed = |column: &Column| match values.get(&*column.name) {
            Some(value) => {
                Column { array: column.array.clone().with_senses_of(value), ..column.clone() }
            }
            None => column.clone(),
        };
        Table {
            columns: Rc::new(self.columns.iter().map(changed).collect()),
            main: self.main.as_ref().map(changed),
            ..self
        }
    }
}
