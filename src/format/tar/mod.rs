//! Tar archives, which are stores of their members.

mod listing;
mod write;

use std::ops::Range;

use foldhash::HashMap;

use super::foreign::has_magic;
use crate::Result;
use crate::array::sort_by_key;
use crate::source::pace::Pace;
use crate::source::{Source, Store, StoreKind};
pub use write::Writer;

/// A header fills one block, and a member's bytes are padded to whole blocks.
const BLOCK_BYTES: u64 = 512;
/// As on Linux, a longer chain of symbolic links is taken for a loop.
const MOST_LINKS: usize = 40;
/// The `webdataset` library gives each member this owner and mode, and so does our writer.
const SAMPLE_OWNER: &str = "bigdata";
const SAMPLE_MODE: u32 = 0o444;

pub fn is_tar(head: &[u8]) -> bool {
    has_magic(head, 257, b"ustar\x0000") || has_magic(head, 257, b"ustar  \0")
}

pub struct Archive {
    pub source: Source,
    /// All but the folders and devices, in the archive's order. A name may occur several times.
    pub members: Vec<Member>,
    /// Whether the first member's header shows that it was written as part of a sample.
    pub is_of_samples: bool,
    /// For each key, the position of its last member, which is the one that unpacking would leave.
    positions: HashMap<Box<str>, usize>,
}

pub struct Member {
    /// As the archive spells it.
    pub name: Box<str>,
    pub body: Body,
}

#[derive(Clone)]
pub enum Body {
    Bytes(Range<u64>),
    /// With the name of an earlier member.
    HardLink(Box<str>),
    /// With a path from the link's own folder.
    SymbolicLink(Box<str>),
}

impl Archive {
    /// Reads every header, since a tar has no directory.
    pub async fn open(source: Source) -> Result<Archive> {
        let (members, is_of_samples) = listing::list(&source).await?;
        let mut archive = Archive { source, members, is_of_samples, positions: HashMap::default() };
        let mut pace = Pace::default();
        for position in 0..archive.members.len() {
            // A hard link keeps the bytes that its target had when it was made.
            if let Body::HardLink(target) = &archive.members[position].body
                && let Some(&earlier) = archive.positions.get(key_of(target))
            {
                archive.members[position].body = archive.members[earlier].body.clone();
            }
            let key = key_of(&archive.members[position].name);
            if !key.starts_with("__MACOSX/") {
                archive.positions.insert(key.into(), position);
            }
            pace.after(4).await;
        }
        Ok(archive)
    }

    /// Where a file's bytes are. Links are followed among the members, and never to anything else.
    fn locate(&self, key: &str) -> Result<Option<Range<u64>>> {
        let Some(&first) = self.positions.get(key) else { return Ok(None) };
        let mut member = &self.members[first];
        for _ in 0..MOST_LINKS {
            let target = match &member.body {
                Body::Bytes(range) => return Ok(Some(range.clone())),
                Body::HardLink(_) => None,
                Body::SymbolicLink(path) => followed(key_of(&member.name), path),
            };
            match target.and_then(|target| self.positions.get(&*target)) {
                Some(&position) => member = &self.members[position],
                None => break,
            }
        }
        bail!(
            NotFound,
            "\"{key}\" is a link that leads to no file of this tar. Pack it again with `tar --dereference`."
        )
    }
}

/// A member's name without the `./` or `/` that it may start with.
fn key_of(mut name: &str) -> &str {
    while let Some(rest) = name.strip_prefix("./").or(name.strip_prefix('/')) {
        name = rest;
    }
    name
}

/// The key that a link's path leads to, unless it leaves the archive.
fn followed(link: &str, path: &str) -> Option<String> {
    let mut segments: Vec<&str> = link.split('/').collect();
    segments.pop();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop()?,
            name => segments.push(name),
        }
    }
    (!path.starts_with('/')).then(|| segments.join("/"))
}

impl Store for Archive {
    fn kind(&self) -> StoreKind {
        StoreKind::Tar
    }

    fn keys(&self) -> Vec<&str> {
        let keys = self.members.iter().map(|member| key_of(&member.name)).enumerate();
        let last = keys.filter(|(position, key)| self.positions.get(*key) == Some(position));
        last.map(|(_, key)| key).collect()
    }

    fn has(&self, key: &str) -> bool {
        self.positions.contains_key(key)
    }

    fn get(&self, key: &str) -> Result<Option<Source>> {
        let slice = |range: Range<u64>| self.source.slice(range.start, range.end - range.start);
        self.locate(key)?.map(slice).transpose()
    }

    /// Neighbours share one request.
    fn prepare(&self, keys: &[&str], bytes: u64) -> Result<()> {
        let mut ranges = Vec::new();
        for key in keys {
            let head = |own: Range<u64>| own.start..own.end.min(own.start.saturating_add(bytes));
            ranges.extend(self.locate(key)?.map(head));
        }
        sort_by_key(&mut ranges, |range| range.start);
        self.source.announce(&ranges)
    }
}
