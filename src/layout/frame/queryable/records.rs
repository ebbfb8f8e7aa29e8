//! The fields of a stored table as pandas' columns.

use super::INDEX;
use crate::Result;
use crate::array::{DType, Dense, Object};
use crate::format::python::pandas::Series;
use crate::layout::frame::hdf_store::{attribute, column_of, decoded, text, typed};
use crate::layout::nodes::find_below;
use crate::tree::{Array, Attributes, Node};

/// The records, and what the attributes say of their fields.
pub struct Records {
    pub group: Node,
    pub table: Node,
    pub attributes: Attributes,
    /// The fields that hold one column each, by which rows can be queried.
    pub data_columns: Vec<Object>,
    info: Object,
    /// The text that stands for a missing string.
    pub missing: String,
}

impl Records {
    pub fn open(group: &Node) -> Result<Records> {
        let table = group.child("table")?;
        Ok(Records {
            attributes: table.attributes()?,
            data_columns: attribute(group, "data_columns")?.into_list(),
            info: attribute(group, "info")?,
            missing: attribute(group, "nan_rep")?.as_text().unwrap_or("nan").to_owned(),
            group: group.clone(),
            table,
        })
    }

    pub fn described(&self, field: &str, what: &str) -> Result<Object> {
        let name = format!("{field}_{what}");
        let stored = self.attributes.iter().find(|(own, _)| *own == name);
        decoded(&name, stored.map(|(_, value)| value.clone()))
    }

    pub fn info(&self, field: &str, key: &str) -> Object {
        self.info.get(field).and_then(|info| info.get(key)).cloned().unwrap_or(Object::None)
    }

    pub fn index(&self) -> Result<Series> {
        let kind = text(&self.table, "index_kind")?;
        let is_period = kind == "integer" && self.info(INDEX, "freq") != Object::None;
        let kind = if is_period { "period" } else { &kind };
        typed(self.table.child(INDEX)?.array()?, kind, &self.info(INDEX, "tz"))
    }

    pub fn column(&self, field: &str, position: u64) -> Result<Series> {
        let stored = column_of(&self.table.child(field)?.array()?, position)?;
        if self.described(field, "meta")?.as_text() == Some("category") {
            let is_ordered = self.info(field, "ordered") == Object::Bool(true);
            return Series::categorical(stored, self.categories(field)?, is_ordered);
        }
        if stored.form().dtype().is_some_and(DType::is_string) {
            return Ok(Series::plain(without(&stored, self.missing.clone())));
        }
        let kind = self.described(field, "dtype")?;
        typed(stored, kind.as_text().unwrap_or_default(), &self.info(field, "tz"))
    }

    /// They are a series of their own, unless there are none.
    fn categories(&self, field: &str) -> Result<Series> {
        match find_below(&self.group, &format!("meta/{field}/meta"))? {
            Some(series) => Records::open(&series)?.column("values", 0),
            None => Ok(Series::plain(Dense::zeros(DType::Str, vec![0])?.into())),
        }
    }
}

/// Strings, of which those that spell a word are missing.
fn without(strings: &Array, word: String) -> Array {
    strings.map(strings.form().clone(), move |values| {
        let values = values.into_dense()?;
        let valid = values
            .strings()
            .map(|all| all.iter().map(|one| u8::from(one != word.as_bytes())).collect());
        Ok(values.with_valid(valid)?.into())
    })
}
