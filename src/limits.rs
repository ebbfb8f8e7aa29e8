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

/// The bytes of an npy header: enough for tens of thousands of fields.
pub const NPY_HEADER_BYTES: u64 = 1 << 20;

/// The memory of one pickle's objects. Long byte strings, and so most arrays, stay in the file.
pub const PICKLE_BYTES: u64 = 1 << 30;

/// The bytes of a pickled integer. Python itself prints none that long.
pub const INTEGER_BYTES: usize = 2048;

/// The bytes in the name of a pickled class, or of a tensor's storage.
pub const NAME_BYTES: usize = 1024;

/// The values that shared references may add to a pickled list, if it is to read as one array.
pub const REPEATED_VALUES: u64 = 1 << 23;

/// The entries that shared references may add to a tree that is written or loaded whole.
pub const REPEATED_NODES: u64 = 1 << 18;

/// The depth of groups, records, lists, types and filter expressions.
pub const DEPTH: usize = 100;

/// The bytes of a compiled regular expression.
pub const PATTERN_BYTES: usize = 10 << 20;

/// The characters that a regular expression's repeats may add when they are written out.
pub const PATTERN_REPEATS: usize = 10_000;

/// The rows of one array: JavaScript counts no further.
pub const ROWS: u64 = 1 << 53;

/// The columns of a text file.
pub const COLUMNS: usize = 1 << 20;

/// The bytes of one row of a text file.
pub const ROW_BYTES: u64 = 1 << 28;

/// The files of a folder or an archive. ImageNet has 1.3 million.
pub const FILES: usize = 2_000_000;

/// The folders around one file.
pub const FOLDER_DEPTH: usize = 64;

/// The columns of all the shards of one table, each of which takes about a kilobyte to describe.
pub const SHARD_COLUMNS: usize = 1_000_000;

/// Refuses more files than the limit.
pub fn files(count: usize) -> Result<()> {
    ensure!(
        count <= FILES,
        Limit,
        "This has more than the limit of {FILES} files. Open a part of it."
    );
    Ok(())
}

/// Refuses a table of more shards and columns than the limit.
pub fn shard_columns(shards: usize, columns: usize) -> Result<()> {
    ensure!(
        shards.saturating_mul(columns) <= SHARD_COLUMNS,
        Limit,
        "{shards} shards of {columns} columns are past the limit of {SHARD_COLUMNS} columns in all. Open some of the shards."
    );
    Ok(())
}

/// A product that stops at the greatest number. Wasm has no instruction for that, so the usual
/// factors are spared the call.
#[inline(always)]
pub fn product(one: u64, other: u64) -> u64 {
    if (one | other) >> 32 == 0 { one * other } else { one.saturating_mul(other) }
}

/// The size of a buffer for `count` things of `each` bytes, refused if it is past the limit.
pub fn allocation(count: u64, each: u64) -> Result<usize> {
    let bytes = product(count, each);
    ensure!(
        bytes <= RESULT_BYTES,
        Limit,
        "This needs {} MiB of memory at once, and the limit is {} MiB. Select fewer rows or columns.",
        bytes.div_ceil(1 << 20),
        RESULT_BYTES >> 20
    );
    Ok(bytes as usize)
}

/// Refuses more text than an expression may make of one block of rows.
pub fn text(bytes: usize) -> Result<()> {
    ensure!(
        bytes as u64 <= ROW_BYTES,
        Limit,
        "This makes more than the limit of {} MiB of text at once.",
        ROW_BYTES >> 20
    );
    Ok(())
}

/// Refuses more columns of text than the limit.
pub fn columns(count: usize) -> Result<()> {
    ensure!(
        count <= COLUMNS,
        Limit,
        "This has {count} columns, and the limit for text is {COLUMNS}."
    );
    Ok(())
}

/// Refuses nesting past the limit.
pub fn nesting(depth: usize) -> Result<()> {
    ensure!(depth <= DEPTH, Limit, "This is nested deeper than the limit of {DEPTH} levels.");
    Ok(())
}

/// Refuses to export far more values than their file can hold, since the rest are only its fill value.
pub fn filled_export(bytes: u64, file_bytes: u64) -> Result<()> {
    ensure!(
        bytes <= RESULT_BYTES.max(file_bytes.saturating_mul(DEFLATE_RATIO)),
        Limit,
        "Most of this dataset was never written, and an export would fill in {} MiB. The limit is {} MiB. Select fewer rows.",
        bytes >> 20,
        RESULT_BYTES >> 20
    );
    Ok(())
}
