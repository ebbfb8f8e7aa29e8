//! From bytes to a tree: through whatever wraps the content, to the reader of its format.

use std::rc::Rc;

use super::detect::{self, Detected, HEAD_BYTES};
use super::inflate::{self, Inflater};
use super::{Format, OpenOptions, Opened, foreign, tar, text, zip};
use crate::Result;
use crate::source::task::step;
use crate::source::{Source, Store, StoreKind};

/// A file may be compressed or zipped, and a server may have compressed it a second time.
const MOST_WRAPPINGS: usize = 2;

/// What a file turns out to hold.
pub enum Unwrapped {
    File(Opened),
    /// It is an archive, and its files are not together of one format.
    Folder(Rc<dyn Store>),
}

/// Tells the format from the content, and reads as much as it takes to know the tree's root.
///
/// Files that are given the same `inflater` share the memory in which they are inflated.
pub async fn unwrap(
    mut source: Source,
    options: &OpenOptions,
    mut inflater: Inflater,
) -> Result<Unwrapped> {
    for wrappings in 0..=MOST_WRAPPINGS {
        let detected = step(|| detect::file(&source)).await?;
        if let Some(opened) = Box::pin(first_rows(&source, detected, options)).await? {
            return Ok(Unwrapped::File(opened));
        }
        let archive: Rc<dyn Store> = match detected {
            Detected::Format(open) => return open(source, options).await.map(Unwrapped::File),
            Detected::Text => return text::OPEN(source, options).await.map(Unwrapped::File),
            Detected::Compressed(_) if wrappings == MOST_WRAPPINGS => break,
            Detected::Compressed(codec) => {
                source = inflate::unpack(source, codec, std::mem::take(&mut inflater)).await?;
                continue;
            }
            Detected::Zip => Rc::new(step(|| zip::Archive::open(&source)).await?),
            Detected::Tar => Rc::new(tar::Archive::open(source).await?),
        };
        // A zip of one npy is an npz, and a zip of one CSV only wraps it.
        if store_format(&*archive).is_some_and(|format| !format.spec().abilities.is_folder) {
            return open_files(archive, options).await.map(Unwrapped::File);
        }
        let keys = archive.keys();
        source = match keys[..] {
            [only] if store_format(&*archive).is_none() => step(|| archive.required(only)).await?,
            _ => match foreign::zip(&keys).filter(|_| archive.kind() == StoreKind::Zip) {
                Some(refusal) => return Err(refusal),
                None => return Ok(Unwrapped::Folder(archive.clone())),
            },
        };
    }
    bail!(Limit, "This file is compressed more than twice over. Unpack it first.")
}

/// The first rows of a long text, compressed or not, if only those are wanted.
async fn first_rows(
    source: &Source,
    found: Detected,
    options: &OpenOptions,
) -> Result<Option<Opened>> {
    let Some(rows) = options.first_rows else { return Ok(None) };
    let start = async |len| match found {
        Detected::Compressed(codec) => inflate::first_bytes(source, codec, len).await,
        _ => step(|| source.read_up_to(0, len)).await,
    };
    let is_text = match found {
        Detected::Compressed(_) => {
            matches!(detect::file(&Source::new(start(HEAD_BYTES).await?)), Ok(Detected::Text))
        }
        other => matches!(other, Detected::Text),
    };
    if is_text { text::open_first_rows(start, rows, options).await } else { Ok(None) }
}

/// The format that a store's files have together, if any.
pub fn store_format(store: &dyn Store) -> Option<Format> {
    detect::store(store).map(|(format, _)| format)
}

/// Opens files that together are of one format.
pub async fn open_files(store: Rc<dyn Store>, options: &OpenOptions) -> Result<Opened> {
    match detect::store(&*store) {
        Some((_, open)) => open(store, options).await,
        None => bail!(Format, "These files are not together of a format that deckle reads."),
    }
}
