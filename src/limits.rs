//! Limits on what a file may ask of us. `docs/limits.md` lists them for users.

use crate::Result;

/// The bytes of one result, or of anything else that must be in memory whole.
pub const RESULT_BYTES: u64 = 1 << 30;

/// The bytes of a format's own header or directory.
pub const HEADER_BYTES: u64 = 100 << 20;

/// The inflated bytes of one chunk or page.
pub const CHUNK_BYTES: u64 = 1 << 29;

/// The inflated bytes of a gzip file or of a zip's member, which are never in memory whole.
pub const INFLATED_BYTES: u64 = 256 << 30;

/// The most that deflate can make of one byte. A member that claims more is damaged.
pub const DEFLATE_RATIO: u64 = 1032;

/// The depth of groups, records, lists, types and filter expressions.
pub const DEPTH: usize = 100;

/// The rows of one array: JavaScript counts no further.
pub const ROWS: u64 = 1 << 53;

/// The size of a buffer for `count` things of `each` bytes, refused if it is past the limit.
pub fn allocation(count: u64, each: u64) -> Result<usize> {
    let bytes = count.saturating_mul(each);
    ensure!(
        bytes <= RESULT_BYTES,
        Limit,
        "This needs {} MiB of memory at once, and the limit is {} MiB. Select fewer rows or columns.",
        bytes.div_ceil(1 << 20),
        RESULT_BYTES >> 20
    );
    Ok(bytes as usize)
}

/// Refuses nesting past the limit.
pub fn nesting(depth: usize) -> Result<()> {
    ensure!(depth <= DEPTH, Limit, "This is nested deeper than the limit of {DEPTH} levels.");
    Ok(())
}
