//! The one cache of a dataset, in which all its formats and sources keep what they read last.

use std::any::Any;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use lru::LruCache;

use super::Budget;
use crate::Result;

/// What an entry costs however small its value.
const ENTRY_BYTES: u64 = 128;

/// A kind of entry. Each may fill only part of the cache, so that a scan pushes out no other kind.
#[derive(Clone, Copy)]
pub enum Shelf {
    /// A source's own bytes, around its small reads.
    Headers,
    /// What was parsed to find values: links, indexes, categories.
    Directories,
    /// The content of a gzip file, a zstd file or a zip's member.
    Inflated,
    /// Decoded chunks of an array, and the heaps that they refer to.
    Chunks,
    /// Decoded pages and buffers of columns, of which a scan needs one for each column at once.
    Pages,
    /// Rows that the next column is likely to ask for again.
    Rows,
}

impl Shelf {
    const COUNT: usize = Shelf::Rows as usize + 1;

    /// The most that it holds at the usual budget.
    fn usual_bytes(self) -> u64 {
        match self {
            Shelf::Headers => 8 << 20,
            Shelf::Directories => 16 << 20,
            Shelf::Inflated | Shelf::Chunks | Shelf::Rows => 24 << 20,
            Shelf::Pages => 64 << 20,
        }
    }

    /// The most that it can hold now. Only one entry at a time may be larger.
    pub fn room(self) -> u64 {
        Budget::current().room(self)
    }
}

/// One owner's entries in the running call's cache. It holds nothing itself, and so costs nothing.
pub struct Cache<V> {
    owner: u64,
    shelf: Shelf,
    values: PhantomData<fn() -> V>,
}

/// One number or two, which tell an entry from its owner's others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u64, u64);

impl From<u64> for Key {
    fn from(number: u64) -> Key {
        Key(number, 0)
    }
}

impl From<(u64, u64)> for Key {
    fn from((first, second): (u64, u64)) -> Key {
        Key(first, second)
    }
}

impl<V: 'static> Cache<V> {
    pub fn new(shelf: Shelf) -> Cache<V> {
        static OWNERS: AtomicU64 = AtomicU64::new(0);
        Cache { owner: OWNERS.fetch_add(1, Relaxed), shelf, values: PhantomData }
    }

    /// A number that no other cache has.
    pub fn owner(&self) -> u64 {
        self.owner
    }

    pub fn get(&self, key: impl Into<Key>) -> Option<Rc<V>> {
        Budget::current().cached(self.shelf, (self.owner, key.into()))?.downcast().ok()
    }

    /// Keeps a value that holds `bytes`, for as long as there is room.
    pub fn insert(&self, key: impl Into<Key>, value: V, bytes: usize) -> Rc<V> {
        let value = Rc::new(value);
        Budget::current().keep(self.shelf, (self.owner, key.into()), value.clone(), bytes as u64);
        value
    }

    pub fn remove(&self, key: impl Into<Key>) {
        Budget::current().forget(self.shelf, (self.owner, key.into()));
    }

    /// `read` also tells the bytes that its value holds.
    pub fn get_or(
        &self,
        key: impl Into<Key>,
        read: impl FnOnce() -> Result<(V, usize)>,
    ) -> Result<Rc<V>> {
        let key = key.into();
        match self.get(key) {
            Some(known) => Ok(known),
            None => read().map(|(value, bytes)| self.insert(key, value, bytes)),
        }
    }
}

/// An owner, and its key.
type Name = (u64, Key);

impl Budget {
    fn room(&self, shelf: Shelf) -> u64 {
        self.scaled(shelf.usual_bytes()).min(self.cache_bytes())
    }

    fn cached(&self, shelf: Shelf, name: Name) -> Option<Rc<dyn Any>> {
        let mut shelves = self.0.shelves.borrow_mut();
        let now = shelves.tick();
        let Entries { recent, large, .. } = &mut shelves.all[shelf as usize];
        if let Some((_, value)) = large.as_ref().filter(|(own, _)| *own == name) {
            return Some(value.clone());
        }
        let entry = recent.get_mut(&name)?;
        entry.used = now;
        Some(entry.value.clone())
    }

    fn forget(&self, shelf: Shelf, name: Name) {
        let entries = &mut self.0.shelves.borrow_mut().all[shelf as usize];
        entries.bytes -= entries.recent.pop(&name).map_or(0, |entry| entry.bytes);
    }

    fn keep(&self, shelf: Shelf, name: Name, value: Rc<dyn Any>, bytes: u64) {
        let (bytes, whole) = (bytes + ENTRY_BYTES, self.cache_bytes());
        let room = self.room(shelf);
        let mut shelves = self.0.shelves.borrow_mut();
        let used = shelves.tick();
        let entries = &mut shelves.all[shelf as usize];
        if bytes > room {
            entries.large = Some((name, value));
            return;
        }
        entries.large.take_if(|(own, _)| *own == name);
        let replaced = entries.recent.put(name, Entry { value, bytes, used });
        entries.bytes = entries.bytes + bytes - replaced.map_or(0, |entry| entry.bytes);
        while entries.bytes > room {
            entries.drop_oldest();
        }
        shelves.shrink_to(whole);
    }
}

#[derive(Default)]
pub(super) struct Shelves {
    all: [Entries; Shelf::COUNT],
    clock: u64,
}

impl Shelves {
    fn tick(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }

    /// Drops what was used longest ago, whichever shelf it is on.
    pub fn shrink_to(&mut self, room: u64) {
        while self.all.iter().map(|entries| entries.bytes).sum::<u64>() > room {
            let last_used = |entries: &&mut Entries| {
                entries.recent.peek_lru().map_or(u64::MAX, |(_, entry)| entry.used)
            };
            if let Some(entries) = self.all.iter_mut().min_by_key(last_used) {
                entries.drop_oldest();
            }
        }
    }
}

struct Entries {
    recent: LruCache<Name, Entry>,
    bytes: u64,
    /// The last entry that would have pushed out all others. It is about to be used again.
    large: Option<(Name, Rc<dyn Any>)>,
}

struct Entry {
    value: Rc<dyn Any>,
    bytes: u64,
    used: u64,
}

impl Default for Entries {
    fn default() -> Entries {
        Entries { recent: LruCache::unbounded(), bytes: 0, large: None }
    }
}

impl Entries {
    fn drop_oldest(&mut self) {
        self.bytes -= self.recent.pop_lru().map_or(0, |(_, entry)| entry.bytes);
    }
}
