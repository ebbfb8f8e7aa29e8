//! Zip archives, which are stores of their members.

mod write;

use std::io;

use rawzip::{CompressionMethod, ErrorKind, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

use super::inflate::{Inflater, checked};
use crate::source::{Source, Store, StoreKind};
use crate::{Error, Result, limits};
pub use write::{DEFLATE, MemberWriter, Writer};

/// The end record and the longest comment that can follow it, with room for padding.
const TAIL_BYTES: u64 = 128 << 10;

/// An archive's directory.
pub struct Archive {
    zip: ZipArchive<Source>,
    inflater: Inflater,
    members: Vec<Member>,
    positions: foldhash::HashMap<String, usize>,
}

struct Member {
    name: String,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_encrypted: bool,
    crc: u32,
}

impl Archive {
    pub fn open(source: &Source) -> Result<Archive> {
        let zip = locate(source)?;
        let directory_bytes = zip.eocd_offset().saturating_sub(zip.directory_offset());
        ensure!(
            directory_bytes <= limits::HEADER_BYTES,
            Limit,
            "The zip's directory is past the limit of {} MiB.",
            limits::HEADER_BYTES >> 20
        );
        let mut buffer = vec![0; directory_bytes as usize + 64];
        let mut entries = zip.entries(&mut buffer);
        let (mut members, mut positions) = (Vec::new(), foldhash::HashMap::default());
        while let Some(entry) = entries.next_entry()? {
            limits::files(members.len())?;
            let name = String::from_utf8_lossy(entry.file_path().as_bytes()).into_owned();
            if entry.is_dir() || name.starts_with("__MACOSX/") {
                continue;
            }
            // As in Python, the last of a name counts.
            let position = *positions.entry(name.clone()).or_insert(members.len());
            let member = Member {
                name,
                place: entry.wayfinder(),
                method: entry.compression_method(),
                is_encrypted: entry.flags().is_encrypted(),
                crc: entry.crc32(),
            };
            match members.get_mut(position) {
                Some(earlier) => *earlier = member,
                None => members.push(member),
            }
        }
        Ok(Archive { zip, inflater: Inflater::default(), members, positions })
    }
}

impl Store for Archive {
    fn kind(&self) -> StoreKind {
        StoreKind::Zip
    }

    fn keys(&self) -> Vec<&str> {
        self.members.iter().map(|member| member.name.as_str()).collect()
    }

    fn has(&self, key: &str) -> bool {
        self.positions.contains_key(key)
    }

    fn is_compressed(&self, key: &str) -> bool {
        self.positions
            .get(key)
            .is_some_and(|&at| self.members[at].method != CompressionMethod::STORE)
    }

    /// Nothing is inflated yet.
    fn get(&self, key: &str) -> Result<Option<Source>> {
        let Some(&position) = self.positions.get(key) else { return Ok(None) };
        let Member { place, method, is_encrypted, crc, .. } = self.members[position];
        ensure!(!is_encrypted, Unsupported, "This is encrypted. Unzip it with its password first.");
        let (start, end) = self.zip.get_entry(place)?.compressed_data_range();
        let stored = self.zip.get_ref().slice(start, end - start)?;
        let size = place.uncompressed_size_hint();
        Ok(Some(match method {
            // Torch can be told to leave its CRCs at 0.
            CompressionMethod::STORE if crc == 0 => stored,
            CompressionMethod::STORE => checked(stored, crc),
            CompressionMethod::DEFLATE => {
                self.inflater.deflated(position as u32, stored, size, crc)?
            }
            other => bail!(
                Unsupported,
                "This is zipped with the method {other}, and only deflate is read. Unzip it first."
            ),
        }))
    }
}

fn locate(source: &Source) -> Result<ZipArchive<Source>> {
    let locator = ZipLocator::new().max_search_space(TAIL_BYTES);
    let located = locator.locate_in_reader(source.clone(), &mut [0; 4096], source.size());
    located.map_err(|(_, error)| error.into())
}

impl rawzip::ReaderAt for Source {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let len = self.size().saturating_sub(offset).min(buffer.len() as u64) as usize;
        if len > 0 {
            self.read_into(offset, &mut buffer[..len])?;
        }
        Ok(len)
    }
}

impl From<rawzip::Error> for Error {
    fn from(error: rawzip::Error) -> Error {
        match error.into_kind() {
            ErrorKind::IO(error) if error.kind() != io::ErrorKind::UnexpectedEof => error.into(),
            ErrorKind::InvalidInput { msg } => {
                error!(Unsupported, "A zip cannot hold this: {msg}.")
            }
            ErrorKind::MissingEndOfCentralDirectory | ErrorKind::Eof | ErrorKind::IO(_) => error!(
                Truncated,
                "The file is truncated: it is a zip without the directory that ends one. Copy or download it again."
            ),
            _ => {
                error!(Corrupt, "The zip's directory is damaged. Copy or download the file again.")
            }
        }
    }
}
