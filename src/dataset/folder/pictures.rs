//! The files that a column names, such as the pictures of a COCO file, where the folder has them.

use std::rc::Rc;

use foldhash::HashMap;

use crate::array::{DType, Dense, Runs, Strings, Values};
use crate::format::file_names::base_name;
use crate::source::{Source, Store, Subfolder};
use crate::tree::{Array, Form, Meaning};
use crate::{Result, limits};

/// The folder around a file, and that file's own key in it.
#[derive(Clone)]
pub struct Surroundings {
    pub folder: Subfolder,
    pub key: String,
}

struct Finder {
    names: Array,
    around: Surroundings,
    by_base_name: HashMap<String, Vec<String>>,
}

impl Surroundings {
    /// The bytes of the file that each of `names` names. They are missing where there is none.
    pub fn pictures(&self, names: Array) -> Array {
        let mut by_base_name: HashMap<String, Vec<String>> = HashMap::default();
        for (_, key) in self.folder.listed() {
            by_base_name.entry(base_name(key).to_owned()).or_default().push(key.to_owned());
        }
        let form = Form {
            meaning: Some(Meaning::Image(None)),
            ..Form::dense(DType::Bytes, vec![names.len()])
        };
        let finder = Rc::new(Finder { names, around: self.clone(), by_base_name });
        let weigher = finder.clone();
        let weigh = move |rows: &Runs, _| {
            Ok(weigher.sources(rows)?.iter().flatten().map(Source::size).sum())
        };
        Array::uneven(form, move |rows: &Runs| finder.read(rows), weigh)
    }
}

impl Finder {
    /// Of several files of one name, it is the one that lies beside the table's file, or else in a
    /// folder that this is named after, as `instances_val2017.json` is after `val2017`.
    fn key(&self, name: &str) -> Option<&str> {
        let own = &self.around.key;
        let folder_of = |key: &'_ String| {
            key.strip_suffix(name)
                .filter(|rest| rest.is_empty() || rest.ends_with('/'))
                .map(str::to_owned)
        };
        let fitting: Vec<(&String, String)> = self
            .by_base_name
            .get(base_name(name))?
            .iter()
            .filter_map(|key| Some((key, folder_of(key)?)))
            .collect();
        let only = |test: &dyn Fn(&str) -> bool| {
            let mut passing = fitting.iter().filter(|(_, folder)| test(folder));
            passing.next().filter(|_| passing.next().is_none()).map(|(key, _)| key.as_str())
        };
        only(&|_| true)
            .or_else(|| only(&|folder| own.strip_suffix(base_name(own)) == Some(folder)))
            .or_else(|| only(&|folder| own.contains(base_name(folder.trim_end_matches('/')))))
    }

    fn sources(&self, rows: &Runs) -> Result<Vec<Option<Source>>> {
        let names = self.names.read_dense(rows)?.to_text()?;
        let open =
            |name: &String| self.key(name).map(|key| self.around.folder.required(key)).transpose();
        // All are tried before any fails, so that a slow store opens them side by side.
        names.iter().map(open).collect::<Vec<_>>().into_iter().collect()
    }

    fn read(&self, rows: &Runs) -> Result<Values> {
        let sources = self.sources(rows)?;
        limits::allocation(sources.iter().flatten().map(Source::size).sum(), 1)?;
        let read = |source: &Option<Source>| {
            source.as_ref().map_or(Ok(Vec::new()), |own| own.read(0, own.size()))
        };
        let files = sources
            .iter()
            .map(read)
            .collect::<Vec<_>>()
            .into_iter()
            .collect::<Result<Strings>>()?;
        let valid = sources.iter().map(|source| source.is_some().into()).collect();
        Ok(Dense::from_binary(files).with_valid(Some(valid))?.into())
    }
}
