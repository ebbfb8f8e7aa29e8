//! Some of the files below one folder of a store, as a store of their own.

use std::rc::Rc;

use super::{Source, Store, StoreKind};
use crate::Result;

/// Its keys leave out the folder. Cloning is cheap.
#[derive(Clone)]
pub struct Subfolder {
    store: Rc<dyn Store>,
    /// Empty, or ending in `/`.
    prefix: String,
    /// With the prefix, so that the subfolders of this one share them.
    keys: Rc<[Rc<str>]>,
}

impl Subfolder {
    pub fn whole(store: Rc<dyn Store>) -> Subfolder {
        let keys = store.keys().into_iter().map(Rc::from).collect();
        Subfolder { store, prefix: String::new(), keys }
    }

    /// The files at some positions among the keys, all of which start with `folder`. That is empty,
    /// or ends in `/`.
    pub fn narrowed(&self, folder: &str, positions: &[usize]) -> Subfolder {
        let keys = positions.iter().map(|&position| self.keys[position].clone()).collect();
        Subfolder { store: self.store.clone(), prefix: self.whole_key(folder), keys }
    }

    /// The files below a folder of this one.
    pub fn below(&self, name: &str) -> Subfolder {
        let folder = format!("{name}/");
        let inside = self.listed().filter(|(_, key)| key.starts_with(&folder));
        self.narrowed(&folder, &inside.map(|(position, _)| position).collect::<Vec<_>>())
    }

    /// Each key, with its position.
    pub fn listed(&self) -> impl Iterator<Item = (usize, &str)> {
        self.keys.iter().map(|key| &key[self.prefix.len()..]).enumerate()
    }

    /// A file's key in the store that was opened.
    pub fn whole_key(&self, key: &str) -> String {
        [&self.prefix, key].concat()
    }
}

impl Store for Subfolder {
    /// The formats that are archives fill all of one, so a folder within it is just a folder.
    fn kind(&self) -> StoreKind {
        match self.store.kind() {
            StoreKind::Zip | StoreKind::Tar => StoreKind::Folder,
            kind => kind,
        }
    }

    fn keys(&self) -> Vec<&str> {
        self.listed().map(|(_, key)| key).collect()
    }

    fn has(&self, key: &str) -> bool {
        self.store.has(&self.whole_key(key))
    }

    fn get(&self, key: &str) -> Result<Option<Source>> {
        self.store.get(&self.whole_key(key))
    }

    fn prepare(&self, keys: &[&str], bytes: u64) -> Result<()> {
        let whole: Vec<String> = keys.iter().map(|key| self.whole_key(key)).collect();
        self.store.prepare(&whole.iter().map(String::as_str).collect::<Vec<_>>(), bytes)
    }

    fn is_compressed(&self, key: &str) -> bool {
        self.store.is_compressed(&self.whole_key(key))
    }

    fn required(&self, key: &str) -> Result<Source> {
        self.store.required(&self.whole_key(key))
    }
}
