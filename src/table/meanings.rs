//! A table whose columns stand for something else than before.

use std::rc::Rc;

use foldhash::HashMap;

use super::{Column, Table};
use crate::Result;
use crate::tree::{Form, Meaning};

impl Table {
    /// The table in which a column has this meaning, or none.
    pub(crate) fn with_meaning(&self, column: &str, meaning: Option<Meaning>) -> Result<Table> {
        let column = self.resolve_whole(column)?;
        let value = column.array.form().inside(1).with_meaning(meaning)?;
        Ok(self.clone().with_meanings(&[(column.name, value)]))
    }

    /// Gives some columns the meanings of a form of one of their values.
    pub(crate) fn with_meanings(self, values: &[(String, Form)]) -> Table {
        if values.is_empty() {
            return self;
        }
        let values: HashMap<&str, &Form> =
            values.iter().map(|(name, value)| (&**name, value)).collect();
        let changed = |column: &Column| match values.get(&*column.name) {
            Some(value) => {
                Column { array: column.array.clone().with_meanings_of(value), ..column.clone() }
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
