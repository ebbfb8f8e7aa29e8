//! Zip archives, which are stores of their members.

use std::io::{self, Write};

use rawzip::extra_fields::ExtraFieldId;
use rawzip::path::{EntryPath, ZipFilePath};
use rawzip::{
    CompressionMethod, DataDescriptorOutput, ErrorKind, Header, ZipArchive,
    ZipArchiveEntryWayfinder, ZipArchiveWriter, ZipEntryWriter, ZipLocator,
};
use zlib_rs::{Deflate, DeflateFlush, Status};

use super::inflate::{Inflater, checked};
use crate::source::{Source, Store, StoreKind};
use crate::{Error, Result, limits};

/// The end record and the longest comment that can follow it, with room for padding.
const TAIL_BYTES: u64 = 128 << 10;
/// The fastest level that still fits its codes to the data.
const LEVEL: i32 = 2;
/// What a stored member starts at a multiple of, so that it can be mapped into memory.
const ALIGNMENT: u64 = 64;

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

type Out<'a> = &'a mut (dyn Write + Send);

/// Writes an archive front to back. It holds no dates, so equal content gives equal bytes.
pub struct Writer<'a>(ZipArchiveWriter<Out<'a>>);

impl<'a> Writer<'a> {
    pub fn new(out: Out<'a>) -> Writer<'a> {
        Writer(ZipArchiveWriter::new(out))
    }

    pub fn stored(&mut self, name: &str) -> Result<MemberWriter<'_, 'a>> {
        let header_end = self.0.stream_offset() + 30 + name.len() as u64 + 4;
        let padding = vec![0; (header_end.next_multiple_of(ALIGNMENT) - header_end) as usize];
        let file = self.0.new_file(exactly(name)?);
        let file = file.extra_field(ExtraFieldId::new(0x4246), &padding, Header::LOCAL)?;
        Ok(MemberWriter { file: file.start()?.0, deflate: None, crc: 0, size: 0 })
    }

    pub fn deflated(&mut self, name: &str) -> Result<MemberWriter<'_, 'a>> {
        let file = self.0.new_file(exactly(name)?).compression_method(CompressionMethod::DEFLATE);
        let deflate = Some(Deflate::new(LEVEL, false, 15));
        Ok(MemberWriter { file: file.start()?.0, deflate, crc: 0, size: 0 })
    }

    pub fn finish(self) -> Result<()> {
        self.0.finish()?;
        Ok(())
    }
}

/// A name that will read back the same, and that cannot lead out of a folder it is unzipped in.
fn exactly(name: &str) -> Result<EntryPath<'_>> {
    let is_safe = !name.contains('\0') && name.split(['/', '\\']).all(|segment| segment != "..");
    ensure!(
        is_safe && (name.is_ascii() || ZipFilePath::from_str(name).as_str() == name),
        Unsupported,
        "A file in a zip cannot be called \"{name}\". Export to another format."
    );
    Ok(if name.is_ascii() { EntryPath::verbatim(name.as_bytes()) } else { name.into() })
}

/// The member that is being written.
pub struct MemberWriter<'w, 'a> {
    file: ZipEntryWriter<'w, Out<'a>>,
    deflate: Option<Deflate>,
    crc: u32,
    size: u64,
}

impl MemberWriter<'_, '_> {
    pub fn finish(mut self) -> Result<()> {
        self.put(&[], DeflateFlush::Finish)?;
        self.file.finish(DataDescriptorOutput::new(self.crc, self.size))?;
        Ok(())
    }

    fn put(&mut self, mut bytes: &[u8], flush: DeflateFlush) -> io::Result<()> {
        let Some(deflate) = &mut self.deflate else { return self.file.write_all(bytes) };
        let mut buffer = vec![0; 64 << 10];
        loop {
            let (read, written) = (deflate.total_in(), deflate.total_out());
            let status = deflate.compress(bytes, &mut buffer, flush);
            let status = status.map_err(|error| io::Error::other(error.as_str()))?;
            bytes = &bytes[(deflate.total_in() - read) as usize..];
            self.file.write_all(&buffer[..(deflate.total_out() - written) as usize])?;
            if status == Status::StreamEnd || (bytes.is_empty() && flush != DeflateFlush::Finish) {
                return Ok(());
            }
        }
    }
}

impl Write for MemberWriter<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.crc = zlib_rs::crc32::crc32(self.crc, bytes);
        self.size += bytes.len() as u64;
        self.put(bytes, DeflateFlush::NoFlush).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
