//! Some rows and columns of a pickled frame, with what a table has changed.

use super::choice::{Choice, series};
use crate::format::python::pandas::{Frame, Place};
use crate::tree::Node;
use crate::{Finding, Result};

/// `None` if the frame cannot take the table's new columns.
pub async fn copy(
    frame: &Frame,
    choice: &Choice,
    at: &Node,
    warnings: &mut Vec<Finding>,
) -> Result<Option<Node>> {
    if choice.has_added() && !frame.takes_columns() {
        return Ok(None);
    }
    let mut index = frame.index.take(&choice.rows);
    for (number, values) in &choice.levels {
        if values.form().shape.len() > 1 || values.form().dtype().is_none() {
            return Ok(None);
        }
        let level = &mut index.levels[*number];
        level.series = Ok(series(values, level.series.as_ref().ok(), at, warnings).await?);
    }
    let mut columns = Vec::new();
    for column in &choice.columns {
        let stored = match column.place {
            Place::Stored(position) => Some(&frame.columns[position as usize]),
            Place::Added(_) => None,
        };
        let own = match (&column.changed, stored) {
            (Some(values), _) => {
                series(values, stored.and_then(|own| own.as_ref().ok()), at, warnings).await?
            }
            (None, Some(stored)) => stored.clone()?.take(&choice.rows),
            (None, None) => return Ok(None),
        };
        columns.push((column.place.clone(), own));
    }
    frame.pickled(&index, &columns, at, warnings).map(Some)
}
