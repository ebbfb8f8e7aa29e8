//! Tar archives, which are stores of their members.

use super::foreign::has_magic;
use crate::Result;
use crate::source::{Source, Store, StoreKind};

pub fn is_tar(head: &[u8]) -> bool {
    has_magic(head, 257, b"ustar\x0000") || has_magic(head, 257, b"ustar  \0")
}

pub struct Archive;

impl Archive {
    pub async fn open(_source: Source) -> Result<Archive> {
        bail!(Unsupported, "This is a tar archive. Unpack it, and open what it holds.")
    }
}

impl Store for Archive {
    fn kind(&self) -> StoreKind {
        StoreKind::Tar
    }

    fn keys(&self) -> Vec<&str> {
        Vec::new()
    }

    fn has(&self, _key: &str) -> bool {
        false
    }

    fn get(&self, _key: &str) -> Result<Option<Source>> {
        Ok(None)
    }
}
