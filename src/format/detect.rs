//! Tells a file's kind from its first bytes, and names the usual impostors.

use super::python::pickle::looks_like_pickle;
use crate::Result;
use crate::source::Source;

const HEAD_BYTES: u64 = 4096;
const HDF5: &[u8] = b"\x89HDF\r\n\x1a\n";

/// What the first bytes say. A container's own reader looks further.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signature {
    Hdf5,
    Npy,
    Zip,
    Gzip,
    Pickle,
    Safetensors,
    Parquet,
    Arrow,
    /// Anything else: text, or a foreign file.
    Unknown,
}

const SIGNATURES: [(&[u8], Signature); 8] = [
    (HDF5, Signature::Hdf5),
    (b"\x93NUMPY", Signature::Npy),
    (b"PK\x03\x04", Signature::Zip),
    (b"PK\x05\x06", Signature::Zip),
    (b"\x1f\x8b\x08", Signature::Gzip),
    (b"PAR1", Signature::Parquet),
    (b"ARROW1", Signature::Arrow),
    (b"\xff\xff\xff\xff", Signature::Arrow),
];

const FOREIGN: [(&[u8], &str); 12] = [
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"GIF8", "a GIF image"),
    (b"%PDF-", "a PDF document"),
    (b"\x7fELF", "a program"),
    (b"SQLite format 3\0", "a SQLite database"),
    (b"\xd0\xcf\x11\xe0", "an Office document; save it as CSV"),
    (b"CDF\x01", "classic netCDF; only netCDF-4 is HDF5"),
    (b"MATLAB 5.0", "an old MAT file; save it with -v7.3"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it first"),
    (b"\xfd7zXZ\0", "compressed with xz; unpack it first"),
    (b"BZh91AY", "compressed with bzip2; unpack it first"),
];

pub fn signature(source: &Source) -> Result<Signature> {
    ensure!(
        source.size() > 0,
        Empty,
        "The file is empty: it has no bytes. Copy or download it again."
    );
    let head = source.read_up_to(0, HEAD_BYTES)?;
    if is_safetensors(&head) {
        return Ok(Signature::Safetensors);
    }
    if let Some((_, signature)) = SIGNATURES.iter().find(|(magic, _)| head.starts_with(magic)) {
        return Ok(*signature);
    }
    if matches!(head[..], [0x80, 2..=5, ..]) {
        return Ok(Signature::Pickle);
    }
    if has_hdf5_after_user_block(source, &head)? {
        return Ok(Signature::Hdf5);
    }
    refuse_impostors(&head)?;
    Ok(if looks_like_pickle(&head) { Signature::Pickle } else { Signature::Unknown })
}

/// It has no magic, only the length of a JSON header, which may look like any other format's.
fn is_safetensors(head: &[u8]) -> bool {
    matches!(head, [_, _, _, _, 0, 0, 0, 0, b'{', b'"' | b'}' | b' ' | b'\n', ..])
}

fn has_hdf5_after_user_block(source: &Source, head: &[u8]) -> Result<bool> {
    // A user block is padded with zeros, which text has none of. That spares text the far reads.
    let reach = if head.contains(&0) { source.size() } else { source.size().min(32 << 10) };
    let offsets = (9..40).map(|power| 1u64 << power).filter(|offset| offset + 8 <= reach);
    let places: Vec<_> = offsets.map(|offset| offset..offset + 8).collect();
    Ok(source.read_ranges(&places)?.chunks(8).any(|bytes| bytes == HDF5))
}

fn refuse_impostors(head: &[u8]) -> Result<()> {
    let text = head
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(head)
        .trim_ascii_start()
        .to_ascii_lowercase();
    ensure!(
        !text.starts_with(b"version https://git-lfs."),
        Format,
        "This is a Git LFS pointer, not the data. Run `git lfs pull`, or download the file itself."
    );
    ensure!(
        ![&b"<!doctype html"[..], b"<html", b"<head", b"<?xml", b"<!--"]
            .iter()
            .any(|tag| text.starts_with(tag)),
        Format,
        "This is an HTML or XML page, not the data. The link probably led to a login, preview or error page."
    );
    ensure!(
        !SIGNATURES.iter().any(|(magic, _)| magic.starts_with(head) && !head.is_ascii()),
        Truncated,
        "The file is truncated: it ends within its signature. Copy or download it again."
    );
    match FOREIGN.iter().find(|(magic, _)| head.starts_with(magic)) {
        Some((_, what)) => {
            Err(error!(Format, "This is not a dataset format that deckle reads: it is {what}."))
        }
        None => Ok(()),
    }
}
