//! Rows and cells, as a message shows them.

use crate::Result;
use crate::array::{DType, Object, format_time};
use crate::table::Table;

/// A value is shown up to this many characters.
const SHOWN: usize = 80;

impl Table {
    /// The number in the source of the row at a position.
    pub(super) async fn row_number(&self, position: u64) -> Result<u64> {
        Ok(self.take(&(position..position + 1).into()).numbers().await?.get(0))
    }

    /// A class goes by its name, and text is quoted as an expression would have it.
    pub(crate) async fn describe_cell(&self, column: &str, position: u64) -> Result<String> {
        let array = self.take(&(position..position + 1).into()).array(column)?;
        let value = array.load().await?.to_list()?.into_list().remove(0);
        let class = |number: i128| {
            let name = array.form().classes()?.get(usize::try_from(number).ok()?)?;
            (!name.is_empty()).then(|| quoted(name))
        };
        let shown = match (&value, array.form().dtype()) {
            (Object::None, _) => Some("no value".into()),
            (Object::Text(text), _) => Some(quoted(text)),
            (&Object::Int(count), Some(DType::Datetime(unit))) => format_time(count as i64, unit),
            (&Object::Int(number), _) => class(number),
            _ => None,
        };
        Ok(format!("{:.SHOWN$}", shown.unwrap_or_else(|| value.printed())))
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
