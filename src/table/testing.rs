//! A short way for tests to change a table.

use super::Table;
use crate::Result;

impl Table {
    /// This table with the values of an expression as its column `name`, replaced or added.
    pub(crate) fn with_column(&self, name: &str, expression: &str) -> Result<Table> {
        crate::block_on(self.with_columns(&[(name.to_owned(), expression.into())]))
    }
}
