//! One open shard, and what a table knows of all of them.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::{Opening, partitions};
use crate::array::Dense;
use crate::dataset::Dataset;
use crate::dataset::contents::Contents;
use crate::format::file_names::suffix;
use crate::format::{self, Inflater, OpenOptions};
use crate::layout::{Found, LayoutSpec};
use crate::source::Subfolder;
use crate::source::task::Pending;
use crate::table::{Column, Table};
use crate::tree::{Array, Form, Path, Shards};
use crate::{Code, Result};

/// Spark writes a text of no bytes for a partition without rows.
const TEXTS: &[&str] = &["csv", "tsv", "json", "jsonl", "ndjson", "txt"];

/// An open file, with its main table.
pub struct Shard {
    /// Its key in all that the caller opened.
    pub name: String,
    /// Its key among its fellows.
    key: String,
    pub options: Rc<OpenOptions>,
    pub contents: Contents,
    pub table: Option<Table>,
    pub columns: Vec<ShardColumn>,
}

pub struct ShardColumn {
    pub name: String,
    /// What its own file calls it, which differs if that has no header.
    pub own_name: String,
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

/// Opens the shards of one table.
pub struct ShardReader<'a> {
    pub opening: &'a Opening,
    files: &'a Subfolder,
    options: Rc<OpenOptions>,
    inflater: Inflater,
}

impl<'a> ShardReader<'a> {
    pub fn new(opening: &'a Opening, files: &'a Subfolder, names: &[String]) -> ShardReader<'a> {
        let mut options = OpenOptions::clone(&opening.options);
        if let Some(dtypes) = &mut options.dtypes {
            partitions::of(names).iter().for_each(|partition| _ = dtypes.remove(&partition.name));
        }
        options.dtypes.take_if(|dtypes| dtypes.is_empty());
        ShardReader { opening, files, options: options.into(), inflater: Inflater::default() }
    }

    /// `None` for a text without bytes.
    pub fn open(&self, key: &'a str) -> Pending<'_, Option<Shard>> {
        Box::pin(async move {
            match self.read(key, self.options.clone()).await {
                Err(error)
                    if error.code() == Code::Empty && TEXTS.contains(&suffix(key).as_str()) =>
                {
                    Ok(None)
                }
                shard => shard.map(Some),
            }
        })
    }

    /// A shard as it reads with other options.
    pub async fn again(&self, shard: &Shard, change: &dyn Fn(&mut OpenOptions)) -> Result<Shard> {
        let mut options = OpenOptions::clone(&shard.options);
        change(&mut options);
        self.read(&shard.key, options.into()).await
    }

    fn read<'k>(&'k self, key: &'k str, options: Rc<OpenOptions>) -> Pending<'k, Shard> {
        Box::pin(async move {
            let opening = Opening { options: options.clone(), ..self.opening.clone() };
            let contents = opening.file(self.files, key, self.inflater.clone()).await?;
            let name = self.files.whole_key(key);
            let table = main_table(&contents).await.map_err(|error| error.in_named(&name))?;
            let columns =
                table.as_ref().map(|table| columns_of(table, &contents)).unwrap_or_default();
            Ok(Shard { name, key: key.to_owned(), options, contents, table, columns })
        })
    }
}

async fn main_table(contents: &Contents) -> Result<Option<Table>> {
    if let Some((_, fault)) = contents.discovery.broken.first() {
        return Err(fault.clone());
    }
    let Some(found) = contents.discovery.tables.first() else { return Ok(None) };
    found.layout.table().await.map(Some)
}

fn columns_of(table: &Table, contents: &Contents) -> Vec<ShardColumn> {
    let mut stated: HashMap<String, Form> =
        format::stated_forms(&contents.root).into_iter().flatten().collect();
    let column = |Column { name, array, .. }: &Column| ShardColumn {
        name: name.clone(),
        own_name: name.clone(),
        array: array.take(table.rows()),
        value: stated.remove(name).unwrap_or_else(|| array.form().inside(1)),
    };
    table.columns().iter().map(column).collect()
}

impl Shard {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.columns.iter().map(|column| &column.name)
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
        let table = table.with_unlisted("file", self.shards.constant(names));
        Ok(self.main_column.iter().fold(table, |table, name| table.with_main(name)))
    }
}
