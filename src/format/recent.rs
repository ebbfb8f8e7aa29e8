//! A cache of what was decoded last, bounded in bytes.

use std::hash::Hash;
use std::rc::Rc;

use lru::LruCache;

/// What an entry costs however small its value.
const ENTRY_BYTES: usize = 128;

pub struct Recent<K: Hash + Eq, V> {
    entries: LruCache<K, (Rc<V>, usize)>,
    held: usize,
    room: usize,
}

impl<K: Hash + Eq, V> Recent<K, V> {
    pub fn new(room: usize) -> Self {
        Recent { entries: LruCache::unbounded(), held: 0, room }
    }

    pub fn get(&mut self, key: &K) -> Option<Rc<V>> {
        self.entries.get(key).map(|(value, _)| value.clone())
    }

    /// The newest entry stays even if it is too large, since it is about to be used again.
    pub fn insert(&mut self, key: K, value: V, bytes: usize) -> Rc<V> {
        let (value, bytes) = (Rc::new(value), bytes + ENTRY_BYTES);
        self.held += bytes;
        self.held -= self.entries.put(key, (value.clone(), bytes)).map_or(0, |(_, bytes)| bytes);
        while self.held > self.room && self.entries.len() > 1 {
            self.held -= self.entries.pop_lru().map_or(0, |(_, (_, bytes))| bytes);
        }
        value
    }
}
