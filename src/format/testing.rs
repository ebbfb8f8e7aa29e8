//! What the formats' tests share.

use super::{OpenOptions, Unwrapped, unwrap};
use crate::Result;
use crate::source::{Deferred, Source};
use crate::testing::host;
use crate::tree::Node;

/// The root of a source that is one file, not an archive of others.
pub async fn root_of(source: Source) -> Result<Node> {
    match unwrap(source, &OpenOptions::default(), Default::default()).await? {
        Unwrapped::File(opened) => Ok(opened.root),
        Unwrapped::Folder(_) => bail!(Format, "This is a zip of other files."),
    }
}

/// Runs `work` as a host would for a URL.
pub fn serve<T, F: Future<Output = Result<T>>>(
    file: &[u8],
    work: impl FnOnce(Source) -> F,
) -> Result<T> {
    host(&[file], work(Source::new(Deferred { id: 0, size: file.len() as u64, gap: 8 }))).0
}
