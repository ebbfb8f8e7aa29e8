//! One open shard, and what a table knows of all of them.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::partitions;
use crate::Result;
use crate::array::Dense;
use crate::dataset::Dataset;
use crate::dataset::contents::Contents;
use crate::format;
use crate::layout::{Found, LayoutSpec};
use crate::table::{Column, Table};
use crate::tree::{Array, Form, Path, Shards};

/// An open file, with its main table.
pub struct Shard {
    pub name: String,
    pub contents: Contents,
    pub table: Option<Table>,
    pub columns: Vec<ShardColumn>,
}

pub struct ShardColumn {
    pub name: String,
    pub array: Array,
    /// The form of one of its values.
    pub value: Form,
}

/// What a table knows of the files that it is made of.
pub struct Sharding {
    pub shards: Rc<Shards>,
    /// Where the table is.
    pub path: Path,
    /// The files themselves, unless the dataset is the one file.
    pub members: Vec<Dataset>,
    /// The columns that the first shard lacks or has in another type, so that what it says of them does not hold.
    pub changed: HashSet<String>,
    /// The layout that each shard has, if that is more than its columns.
    pub lost_layout: Option<&'static LayoutSpec>,
    /// The content of `dataset_info.json`, if `save_to_disk` wrote the shards.
    pub saved_info: Value,
    /// The ragged column that `size` refers to in the first shard.
    pub main_column: Option<String>,
}

impl Shard {
    pub async fn of(name: String, contents: Contents) -> Result<Shard> {
        if let Some((_, fault)) = contents.discovery.broken.first() {
            return Err(fault.clone());
        }
        let Some(found) = contents.discovery.tables.first() else {
            return Ok(Shard { name, contents, table: None, columns: Vec::new() });
        };
        let table = found.layout.table().await?;
        let mut stated: HashMap<String, Form> =
            format::stated_forms(&contents.root).into_iter().flatten().collect();
        let column = |own: &Column| {
            let value = stated.remove(&own.name).unwrap_or_else(|| own.array.form().inside(1));
            ShardColumn { name: own.name.clone(), array: own.array.take(table.rows()), value }
        };
        let columns = table.columns().iter().map(column).collect();
        Ok(Shard { name, contents, table: Some(table), columns })
    }

    /// Whether it is more than one bare array.
    pub fn has_named_columns(&self) -> bool {
        self.contents.root.as_array().is_none_or(|array| !array.form().fields().is_empty())
    }

    pub fn len(&self) -> u64 {
        self.table.as_ref().map_or(0, Table::count)
    }

    pub fn found(&self) -> Option<&Found> {
        self.contents.discovery.tables.first()
    }
}

impl Sharding {
    pub fn new(shards: Rc<Shards>, path: Path) -> Sharding {
        let (members, changed, saved_info) = Default::default();
        Sharding {
            shards,
            path,
            members,
            changed,
            lost_layout: None,
            saved_info,
            main_column: None,
        }
    }

    /// The only shard of its table, which keeps its layout and its tree.
    pub fn alone(shard: Shard) -> Result<Contents> {
        let (len, path) = (shard.len(), shard.found().map(|found| found.path.clone()));
        let mut contents = shard.contents;
        if let Some(path) = path.filter(|_| contents.sharding.is_none()) {
            let shards = Shards::new(vec![shard.name], [len].into_iter())?;
            contents.sharding = Some(Sharding::new(shards.into(), path));
        }
        Ok(contents)
    }

    /// Lets the table's rows tell their `file`.
    pub fn complete(&self, table: Table) -> Result<Table> {
        let names = partitions::categories(Dense::from_text(self.shards.names()))?;
        let table = table.with_files(self.shards.constant(names));
        Ok(self.main_column.iter().fold(table, |table, name| table.with_main(name)))
    }
}
