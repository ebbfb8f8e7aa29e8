//! A frame's index and columns under names of text, whatever pandas labels them with.

use foldhash::HashMap;

use crate::array::Object;
use crate::format::Note;
use crate::format::python::pandas::{Axis, Holder, Labels, Series};
use crate::layout::nodes::{FreeNames, printed_values};
use crate::table::Table;
use crate::tree::Path;
use crate::{Error, Result, limits};

/// The column of a `Series` without a name.
const UNNAMED: &str = "values";

pub struct Named {
    pub table: Table,
    /// Where each of the table's columns is among the frame's. The index is none of those.
    pub positions: HashMap<String, u64>,
    /// The number of each level of the index that is a column.
    pub levels: HashMap<String, usize>,
    pub faults: Vec<Error>,
    pub notes: Vec<Note>,
}

impl Named {
    pub fn new(path: &Path, index: &Axis, columns: Vec<(String, Result<Series>)>) -> Named {
        // A column keeps its name, and the index gives way.
        let mut free = FreeNames::default();
        let columns: Vec<_> =
            columns.into_iter().map(|(name, own)| (free.take(&name), own)).collect();
        let positions = columns.iter().map(|(name, _)| name.clone()).zip(0..).collect();
        let (mut levels, mut numbers) = (Vec::new(), HashMap::default());
        for (position, level) in index.levels.iter().enumerate() {
            let name = match (&level.name, &level.series) {
                (Object::None, Ok(Series { holder: Holder::Counting, .. })) => continue,
                (Object::None, _) if index.levels.len() == 1 => "index".to_owned(),
                (Object::None, _) => format!("level_{position}"),
                (name, _) => name_of(name),
            };
            let name = free.take(&name);
            numbers.insert(name.clone(), position);
            levels.push((name, level.series.clone()));
        }
        let (mut arrays, mut faults, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for (name, series) in levels.into_iter().chain(columns) {
            let path = path.join(&name);
            match series.and_then(|series| of_length(series, index.len)) {
                Ok(series) => {
                    notes.extend(series.is_mixed().then(|| mixed(&path)));
                    arrays.push((name, series.array.at(&path)));
                }
                Err(fault) => faults.push(fault.at(&path)),
            }
        }
        Named { table: Table::new(index.len, arrays), positions, levels: numbers, faults, notes }
    }

    pub fn index_columns(&self) -> Vec<String> {
        let names = self.table.columns().iter().map(|column| column.name.clone());
        names.filter(|name| !self.positions.contains_key(name)).collect()
    }
}

fn of_length(series: Series, len: u64) -> Result<Series> {
    let own = series.array.len();
    ensure!(own == len, Corrupt, "This column has {own} rows, but the index has {len}.");
    Ok(series)
}

fn mixed(path: &Path) -> Note {
    let message = "This column holds values of unlike types, such as numbers and text, so all of \
                   them are read as text.";
    Note::new("mixed-values", path, message.to_owned())
}

pub fn names(labels: &Labels) -> Result<Vec<String>> {
    match labels {
        Labels::Columns(axis) => names_on(axis),
        Labels::Name(Object::None) => Ok(vec![UNNAMED.to_owned()]),
        Labels::Name(name) => Ok(vec![name_of(name)]),
    }
}

pub fn names_on(axis: &Axis) -> Result<Vec<String>> {
    limits::allocation(axis.len, 64)?;
    let mut parts = vec![Vec::new(); axis.len as usize];
    for level in &axis.levels {
        let own = printed_values(&level.series.clone()?.array.read_all()?)?;
        parts.iter_mut().zip(own).for_each(|(parts, own)| parts.push(own));
    }
    Ok(parts.into_iter().map(joined).collect())
}

pub fn name_of(label: &Object) -> String {
    match label {
        Object::List(parts) => joined(parts.iter().map(name_of).collect()),
        other => other.printed(),
    }
}

/// The label `("price", "mean")` is `price/mean`, and `("id", "")` is `id`.
fn joined(mut parts: Vec<String>) -> String {
    parts.retain(|part| !part.is_empty());
    parts.join("/")
}
