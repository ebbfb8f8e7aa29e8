//! Many sources, each under a key.

use std::any::Any;

use super::Source;
use crate::Result;

/// What keeps a store's files.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StoreKind {
    /// A lone file, which is the store of one key.
    File,
    /// Inputs that were given one by one, and so in an order that means something.
    List,
    Folder,
    /// A folder below a URL. It has no keys, and only `get` can tell whether it has a file.
    Unlisted,
    Zip,
    Tar,
}

/// Files by key, such as the members of a zip. A key has `/` between its folders.
///
/// Whatever it takes to list the keys is read when the store is made, so only `prepare` and `get`
/// may read. Both belong within a step.
pub trait Store: Any {
    fn kind(&self) -> StoreKind;

    /// Every key, once, in the store's own order.
    fn keys(&self) -> Vec<&str>;

    fn has(&self, key: &str) -> bool;

    /// A file's bytes, or `None` if it is absent. One that is there but unreadable is an error.
    fn get(&self, key: &str) -> Result<Option<Source>>;

    /// Announces that the first `bytes` of some files will be read next, or all of them with
    /// `u64::MAX`. A slow store then fetches them side by side, in one request each.
    fn prepare(&self, keys: &[&str], bytes: u64) -> Result<()> {
        announce_each(keys, &|key| self.get(key), bytes)
    }

    /// Whether the store keeps this file compressed. `get` undoes that.
    fn is_compressed(&self, _key: &str) -> bool {
        false
    }

    /// A file that has to be there.
    fn required(&self, key: &str) -> Result<Source> {
        self.get(key)?.ok_or_else(|| {
            error!(NotFound, "The file \"{key}\" is missing. Copy or download the folder again.")
        })
    }
}

/// Announces the first `bytes` of each file that `get` finds.
pub fn announce_each(
    keys: &[&str],
    get: &dyn Fn(&str) -> Result<Option<Source>>,
    bytes: u64,
) -> Result<()> {
    let announce =
        |source: Source| source.announce(std::slice::from_ref(&(0..bytes.min(source.size()))));
    // All are tried before any fails, so that the host learns of them all at once.
    let outcomes = keys.iter().map(|key| get(key)?.map_or(Ok(()), announce));
    outcomes.reduce(Result::and).unwrap_or(Ok(()))
}

/// Whether a key names a place below its folder, and the same place on every system.
pub fn stays_inside(key: &str) -> bool {
    let has_drive = matches!(key.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    let is_name = |part: &str| !matches!(part, "" | "." | "..") && !part.contains(['\\', '\0']);
    !has_drive && key.split('/').all(is_name)
}
