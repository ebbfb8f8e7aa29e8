//! A cache of what was decoded last, bounded in bytes.

use std::hash::Hash;
use std::rc::Rc;

use lru::LruCache;

/// What an entry costs however small its value.
const ENTRY_BYTES: usize = 128;

pub struct Recent<K: Hash + Eq, V> {
    entries: LruCache<K, (Rc<V>, usize)>,
    /// The last entry that would have pushed out all others. It is about to be used again.
    large: Option<(K, Rc<V>)>,
    held: usize,
    room: usize,
}

impl<K: Hash + Eq, V> Recent<K, V> {
    pub fn new(room: usize) -> Self {
        Recent { entries: LruCache::unbounded(), large: None, held: 0, room }
    }

    pub fn get(&mut self, key: &K) -> Option<Rc<V>> {
        match &self.large {
            Some((own, value)) if own == key => Some(value.clone()),
            _ => self.entries.get(key).map(|(value, _)| value.clone()),
        }
    }

    pub fn insert(&mut self, key: K, value: V, bytes: usize) -> Rc<V> {
        let (value, bytes) = (Rc::new(value), bytes + ENTRY_BYTES);
        if bytes > self.room {
            self.large = Some((key, value.clone()));
            return value;
        }
        self.large.take_if(|(own, _)| *own == key);
        self.held += bytes;
        self.held -= self.entries.put(key, (value.clone(), bytes)).map_or(0, |(_, bytes)| bytes);
        while self.held > self.room {
            self.held -= self.entries.pop_lru().map_or(0, |(_, (_, bytes))| bytes);
        }
        value
    }
}
