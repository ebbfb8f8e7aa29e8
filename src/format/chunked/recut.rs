//! An array's values in parts of given lengths, however they are read.

use crate::Result;
use crate::array::Values;
use crate::tree::Parts;

pub struct Recut {
    parts: Parts,
    /// What is left of the last part read.
    rest: Option<Values>,
}

impl Recut {
    pub fn new(parts: Parts) -> Recut {
        Recut { parts, rest: None }
    }

    /// The next `rows` rows or, without a count, as many as are read at once.
    pub async fn next(&mut self, rows: Option<u64>) -> Result<Option<Values>> {
        let first = match self.rest.take() {
            Some(rest) => Some(rest),
            None => self.parts.next().await?,
        };
        let Some(mut values) = first else { return Ok(None) };
        let rows = rows.unwrap_or(values.rows() as u64);
        while (values.rows() as u64) < rows
            && let Some(more) = self.parts.next().await?
        {
            values.append(&more)?;
        }
        let len = values.rows() as u64;
        if len <= rows {
            return Ok(Some(values));
        }
        self.rest = Some(values.take(&(rows..len).into())?);
        values.take(&(0..rows).into()).map(Some)
    }
}
