//! A store's groups and arrays, as nodes.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::array::{self, DIMENSIONS};
use super::files::ChunkFiles;
use super::json::{self, ARRAY, ATTRIBUTES, CONSOLIDATED, GROUP, JsonField, NODE, Version, key_in};
use super::metadata::Metadata;
use crate::array::{Object, sort_by};
use crate::source::task::step;
use crate::source::{Store, StoreKind, stays_inside};
use crate::tree::{Array, Attributes, Group, Item, Node, Stored};
use crate::{Code, Result, limits};

/// A store's root has one of these, and the host looks for them in this order.
pub const ROOTS: [&str; 4] = [NODE, CONSOLIDATED, ARRAY, GROUP];

/// Documents by their keys.
pub type Documents = HashMap<String, Rc<Object>>;

pub struct Hierarchy {
    pub store: Rc<dyn Store>,
    pub version: Version,
    /// Stands in for the nodes' own documents, but only where those cannot be listed.
    pub consolidated: Option<Documents>,
    /// The names in each group, by its path. Where nothing lists them, those that were opened.
    members: RefCell<HashMap<String, Vec<String>>>,
    opened: RefCell<HashMap<String, Rc<Opened>>>,
}

/// Nodes are kept, since an array's cached chunks go with it.
struct Opened {
    array: Option<Array>,
    attributes: Result<Attributes>,
}

impl Hierarchy {
    pub async fn open(store: Rc<dyn Store>) -> Result<Rc<Hierarchy>> {
        let find = || {
            let mut keys = ROOTS.into_iter();
            let root = keys.find_map(|key| store.get(key).transpose().map(|own| own.and(Ok(key))));
            root.unwrap_or_else(|| bail!(Format, "This is not a Zarr store: it has no {NODE}."))
        };
        let root = step(find).await?;
        let version = if root == NODE { Version::Three } else { Version::Two };
        let has_own = [NODE, ARRAY, GROUP].iter().any(|key| store.has(key));
        let consolidated = match root {
            NODE | CONSOLIDATED if !has_own => step(|| consolidated(&*store, version)).await?,
            _ => None,
        };
        let members = match &consolidated {
            Some(documents) => members(&mut documents.keys().map(String::as_str))?,
            None => members(&mut store.keys().into_iter())?,
        };
        let (members, opened) = (RefCell::new(members), RefCell::default());
        Ok(Rc::new(Hierarchy { store, version, consolidated, members, opened }))
    }

    pub fn root(self: &Rc<Self>) -> Result<Node> {
        let missing = || error!(Corrupt, "The metadata is damaged: it describes no root.");
        self.node("")?.ok_or_else(missing)
    }

    pub fn can_list(&self) -> bool {
        self.consolidated.is_some() || self.store.kind() != StoreKind::Unlisted
    }

    fn node(self: &Rc<Self>, path: &str) -> Result<Option<Node>> {
        let known = self.opened.borrow().get(path).cloned();
        let opened = match known {
            Some(known) => known,
            None => {
                let Some(opened) = self.read(path)?.map(Rc::new) else { return Ok(None) };
                self.opened.borrow_mut().insert(path.to_owned(), opened.clone());
                if !self.can_list() && !path.is_empty() {
                    let (group, name) = split(path);
                    self.members.borrow_mut().entry(group.into()).or_default().push(name.into());
                }
                opened
            }
        };
        let mut node = Node::new(match &opened.array {
            Some(array) => Item::Array(array.clone()),
            None => Item::Group(Rc::new(Place { hierarchy: self.clone(), path: path.to_owned() })),
        });
        node.stored = Stored::new(self.version);
        Ok(Some(node.with_lazy_attributes(move || opened.attributes.clone())))
    }

    fn document(&self, path: &str, name: &str) -> Result<Option<Rc<Object>>> {
        let key = key_in(path, name);
        match &self.consolidated {
            Some(documents) => Ok(documents.get(&key).cloned()),
            None => Ok(json::read(&*self.store, &key)?.map(Rc::new)),
        }
    }

    fn read(&self, path: &str) -> Result<Option<Opened>> {
        let version = match [NODE, ARRAY, GROUP].map(|name| self.store.has(&key_in(path, name))) {
            [true, ..] => Version::Three,
            [_, true, _] | [.., true] => Version::Two,
            _ => self.version,
        };
        let document = match version {
            Version::Three => self.document(path, NODE)?,
            Version::Two => match self.document(path, ARRAY)? {
                None => self.document(path, GROUP)?,
                array => array,
            },
        };
        let Some(document) = document else {
            // A folder without a document is a group, if there are nodes below it.
            let is_implied = self.members.borrow().contains_key(path);
            return Ok(is_implied.then(|| Opened { array: None, attributes: Ok(Vec::new()) }));
        };
        let root = JsonField::new(&document, "metadata");
        if root.get("zarr_format").integer() != Some(version as i128) {
            return Err(root.get("zarr_format").invalid());
        }
        let (is_array, attributes) = match (version, root.get("node_type")) {
            (Version::Two, _) => (self.is_version_2_array(path)?, self.own_attributes(path)?),
            (_, kind) if kind.is("array") || kind.is("group") => {
                (kind.is("array"), root.get("attributes").entries().map(<[_]>::to_vec))
            }
            (_, kind) => return Err(kind.invalid()),
        };
        if !is_array {
            return Ok(Some(Opened { array: None, attributes }));
        }
        let xarrays = attributes.iter().flatten().find(|(name, _)| name == DIMENSIONS);
        let names = match (root.get("dimension_names"), xarrays) {
            (own, Some((_, names))) if own.is_null() => JsonField::new(names, DIMENSIONS),
            (own, _) => own,
        };
        let metadata = Metadata::parse(version, Object::clone(&document))?;
        let array = array::open(ChunkFiles::new(self.store.clone(), path, metadata), names)?;
        Ok(Some(Opened { array: Some(array), attributes }))
    }

    fn is_version_2_array(&self, path: &str) -> Result<bool> {
        let key = key_in(path, ARRAY);
        match &self.consolidated {
            Some(documents) => Ok(documents.contains_key(&key)),
            None => Ok(self.store.get(&key)?.is_some()),
        }
    }

    /// Those of version 2. If they are damaged, the node still opens.
    fn own_attributes(&self, path: &str) -> Result<Result<Attributes>> {
        match self.document(path, ATTRIBUTES) {
            Err(error) if error.code() == Code::Io => Err(error),
            read => Ok(read.and_then(|document| {
                let document = document.unwrap_or_else(|| Object::None.into());
                JsonField::new(&document, ATTRIBUTES).entries().map(<[_]>::to_vec)
            })),
        }
    }
}

/// The documents that the root holds copies of, with its own.
pub fn consolidated(store: &dyn Store, version: Version) -> Result<Option<Documents>> {
    let key = if version == Version::Three { NODE } else { CONSOLIDATED };
    let Some(root) = json::read(store, key)? else { return Ok(None) };
    let holder = match version {
        Version::Three => JsonField::new(&root, NODE).get("consolidated_metadata"),
        Version::Two => JsonField::new(&root, CONSOLIDATED),
    };
    if holder.is_null() {
        return Ok(None);
    }
    if holder.get("metadata").is_null() {
        return Err(holder.get("metadata").invalid());
    }
    let mut documents = Documents::default();
    for (name, document) in holder.get("metadata").entries()? {
        let key = if version == Version::Three { key_in(name, NODE) } else { name.clone() };
        ensure!(stays_inside(&key), Corrupt, "The name \"{name}\" leads out of the store.");
        documents.insert(key, document.clone().into());
    }
    if version == Version::Three {
        documents.insert(NODE.to_owned(), root.into());
    }
    Ok(Some(documents))
}

/// The path of the group that something is in, and its name there.
pub fn split(key: &str) -> (&str, &str) {
    key.rsplit_once('/').unwrap_or(("", key))
}

/// The sorted names in each group, to go by the keys of the documents.
fn members(keys: &mut dyn Iterator<Item = &str>) -> Result<HashMap<String, Vec<String>>> {
    let mut members = HashMap::<String, Vec<String>>::default();
    for (mut path, _) in keys.map(split).filter(|(_, name)| [NODE, ARRAY, GROUP].contains(name)) {
        limits::nesting(path.matches('/').count())?;
        while !path.is_empty() {
            let (group, name) = split(path);
            let names = members.entry(group.to_owned()).or_default();
            names.push(name.to_owned());
            path = if names.len() == 1 { group } else { "" };
        }
    }
    for names in members.values_mut() {
        sort_by(names, String::cmp);
        names.dedup();
    }
    Ok(members)
}

struct Place {
    hierarchy: Rc<Hierarchy>,
    path: String,
}

impl Group for Place {
    fn names(&self) -> Result<Vec<String>> {
        let names = self.hierarchy.members.borrow().get(&self.path).cloned();
        ensure!(
            names.is_some() || self.hierarchy.can_list() || self.path.is_empty(),
            Unsupported,
            "This group cannot be listed over HTTP, since its store has no consolidated metadata."
        );
        Ok(names.unwrap_or_default())
    }

    fn child(&self, name: &str) -> Result<Option<Node>> {
        let path = key_in(&self.path, name);
        if name.is_empty() || name.contains('/') || !stays_inside(&path) {
            return Ok(None);
        }
        self.hierarchy.node(&path)
    }
}
