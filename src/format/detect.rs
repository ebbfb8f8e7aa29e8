//! Tells which reader a file or a store is for, by asking the table of formats.

use super::foreign::{self, has_magic};
use super::inflate::Codec;
use super::spec::{OpenFile, OpenStore};
use super::{Format, Opener, Signature, tar};
use crate::Result;
use crate::source::{Source, Store};

pub const HEAD_BYTES: u64 = 4096;

/// What a file's first bytes say.
#[derive(Clone, Copy)]
pub enum Detected {
    Format(OpenFile),
    /// They show no format at all.
    Text,
    Zip,
    Tar,
    Compressed(Codec),
}

const WRAPPINGS: [(&[u8], Detected); 4] = [
    (b"PK\x03\x04", Detected::Zip),
    (b"PK\x05\x06", Detected::Zip),
    (b"\x1f\x8b\x08", Detected::Compressed(Codec::Gzip)),
    (b"\x28\xb5\x2f\xfd", Detected::Compressed(Codec::Zstd)),
];

/// Tries each kind of [`Signature`] in turn. A file that shows none is taken for text.
pub fn file(source: &Source) -> Result<Detected> {
    ensure!(
        source.size() > 0,
        Empty,
        "The file is empty: it has no bytes. Copy or download it again."
    );
    let head = &source.read_up_to(0, HEAD_BYTES)?[..];
    // A tar starts with the name of its first file, which may spell any format's magic.
    if tar::is_tar(head) {
        return Ok(Detected::Tar);
    }
    let found = shown(&|signature| matches!(signature, Signature::Header(test) if test(head)))
        .or_else(|| magics().find(|(magic, _)| has_magic(head, 0, magic)).map(|(_, found)| found))
        .or_else(|| is_skippable_frame(head).then_some(Detected::Compressed(Codec::Zstd)))
        .or_else(|| {
            shown(&|signature| matches!(signature, Signature::Pattern(test) if test(head)))
        });
    if let Some(found) = found {
        return Ok(found);
    }
    for (signature, found) in signatures() {
        if let Signature::Elsewhere(test) = signature
            && test(source, head)?
        {
            return Ok(found);
        }
    }
    if let Some(refusal) = foreign::file(head) {
        return Err(refusal);
    }
    ensure!(
        head.is_ascii() || !magics().any(|(magic, _)| magic.starts_with(head)),
        Truncated,
        "The file is truncated: it ends within its signature. Copy or download it again."
    );
    let guessed = shown(&|signature| matches!(signature, Signature::Guess(test) if test(head)));
    Ok(guessed.unwrap_or(Detected::Text))
}

/// The format that a store's keys show, if any, with its reader.
pub fn store(store: &dyn Store) -> Option<(Format, OpenStore)> {
    Format::all().find_map(|format| match format.spec().opener {
        Opener::Store { recognise, open } => recognise(store).then_some((format, open)),
        _ => None,
    })
}

/// Every format's signatures, each with what it means.
fn signatures() -> impl Iterator<Item = (&'static Signature, Detected)> {
    let readers = Format::all().filter_map(|format| match format.spec().opener {
        Opener::File { signatures, open } => Some((signatures, Detected::Format(open))),
        _ => None,
    });
    readers
        .flat_map(|(signatures, found)| signatures.iter().map(move |signature| (signature, found)))
}

fn shown(is_shown: &dyn Fn(&Signature) -> bool) -> Option<Detected> {
    signatures().find(|(signature, _)| is_shown(signature)).map(|(_, found)| found)
}

fn magics() -> impl Iterator<Item = (&'static [u8], Detected)> {
    let of_formats = signatures().filter_map(|(signature, found)| match signature {
        Signature::Magic(magic) => Some((*magic, found)),
        _ => None,
    });
    of_formats.chain(WRAPPINGS)
}

/// pzstd puts one before each of its own frames.
fn is_skippable_frame(head: &[u8]) -> bool {
    matches!(head, [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..])
}
