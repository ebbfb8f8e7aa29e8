//! NumPy's `.npz`: a zip with an `.npy` for each name.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::npy::{self, NpyBody};
use super::pickle::{Machine, Pickle, Wrapping};
use super::torch;
use crate::Result;
use crate::source::task::{self, Stage};
use crate::source::{Store, StoreKind};
use crate::tree::{Group, Item, Node, Stored};

/// What the reader leaves on the root: the names of the members that were not compressed.
pub struct Uncompressed(pub HashSet<String>);

/// NumPy writes an empty zip for no arrays. Torch's may have an npy among its extra files.
pub fn recognise(store: &dyn Store) -> bool {
    let keys = store.keys();
    // Names such as `data-00000-of-00002.npy` are those of shards.
    let is_shard = |key: &&str| {
        key.split_once("-of-0")
            .is_some_and(|(start, _)| start.ends_with(|last: char| last.is_ascii_digit()))
    };
    store.kind() == StoreKind::Zip
        && !keys.first().is_some_and(is_shard)
        && (keys.is_empty() || keys.iter().any(|key| key.ends_with(".npy")))
        && !torch::recognise(store)
}

pub fn open(store: Rc<dyn Store>) -> Node {
    let uncompressed = store.keys().into_iter().filter(|key| !store.is_compressed(key));
    let stored = Stored::new(Uncompressed(uncompressed.map(str::to_owned).collect()));
    let mut root = Node::new(Item::Group(Rc::new(Npz { store, members: RefCell::default() })));
    root.stored = stored;
    root
}

struct Npz {
    store: Rc<dyn Store>,
    members: RefCell<HashMap<String, Member>>,
}

/// How far a member has been opened. A long pickle takes several repeats of a step.
enum Member {
    Scanning(Box<Machine>),
    Scanned(Rc<Pickle>),
    Open(Node),
}

impl Npz {
    fn start(&self, name: &str) -> Result<Option<Member>> {
        let usual = format!("{name}.npy");
        let is_usual = self.store.has(&usual);
        let Some(source) = self.store.get(if is_usual { &usual } else { name })? else {
            return Ok(None);
        };
        if source.read_up_to(0, npy::MAGIC.len() as u64)? != npy::MAGIC {
            ensure!(
                !is_usual,
                Corrupt,
                "This member is damaged: it does not start as an npy file does."
            );
            return Ok(Some(Member::Open(Node::new(Item::Other(format!(
                "a file of {} bytes",
                source.size()
            ))))));
        }
        Ok(Some(match npy::body(&source)? {
            NpyBody::Array(node, 0) => Member::Open(node),
            NpyBody::Array(_, left) => bail!(
                Corrupt,
                "This member is damaged: it has {left} more bytes than its header describes."
            ),
            NpyBody::Pickle(source) => Member::Scanning(Box::new(Machine::new(source))),
        }))
    }
}

impl Member {
    fn open(&mut self) -> Result<Node> {
        loop {
            *self = match self {
                Member::Scanning(machine) => {
                    if !machine.advance()? {
                        Stage::begin().report(machine.input.position, machine.input.source.size());
                        return Err(task::pause());
                    }
                    let fresh = Machine::new(machine.input.source.clone());
                    Member::Scanned(Pickle::new(std::mem::replace(machine, fresh), None)?)
                }
                Member::Scanned(pickle) => Member::Open(pickle.root(Wrapping::ByFile)?),
                Member::Open(node) => return Ok(node.clone()),
            }
        }
    }
}

impl Group for Npz {
    fn names(&self) -> Result<Vec<String>> {
        let key = |name: &str| name.strip_suffix(".npy").unwrap_or(name).to_owned();
        let is_hidden =
            |name: &str| !name.ends_with(".npy") && self.store.has(&format!("{name}.npy"));
        Ok(self.store.keys().into_iter().filter(|name| !is_hidden(name)).map(key).collect())
    }

    fn child(&self, name: &str) -> Result<Option<Node>> {
        let mut members = self.members.borrow_mut();
        if !members.contains_key(name) {
            members.extend(self.start(name)?.map(|member| (name.to_owned(), member)));
        }
        let opened = members.get_mut(name).map(Member::open).transpose();
        if opened.is_err() && !task::is_interrupted() {
            members.remove(name);
        }
        opened
    }
}
