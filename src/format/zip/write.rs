//! Writes a zip. A member is deflated in pieces, which other workers can do side by side.

use std::io::{self, Write};

use rawzip::extra_fields::ExtraFieldId;
use rawzip::path::{EntryPath, ZipFilePath};
use rawzip::{CompressionMethod, DataDescriptorOutput, Header, ZipArchiveWriter, ZipEntryWriter};
use zlib_rs::{Deflate, DeflateFlush};

use crate::Result;
use crate::source::errands::{Chore, Line, Order};

/// The fastest level that still fits its codes to the data.
const LEVEL: i32 = 2;
/// What a stored member starts at a multiple of, so that it can be mapped into memory.
const ALIGNMENT: u64 = 64;
const PIECE_BYTES: usize = 512 << 10;
/// How far back deflate looks. Each piece is given that much of the one before.
const WINDOW_BYTES: usize = 32 << 10;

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
        Ok(MemberWriter { file: file.start()?.0, deflating: None, crc: 0, size: 0 })
    }

    pub fn deflated(&mut self, name: &str) -> Result<MemberWriter<'_, 'a>> {
        let file = self.0.new_file(exactly(name)?).compression_method(CompressionMethod::DEFLATE);
        let deflating = Some(Deflating::default());
        Ok(MemberWriter { file: file.start()?.0, deflating, crc: 0, size: 0 })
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
    deflating: Option<Deflating>,
    crc: u32,
    size: u64,
}

#[derive(Default)]
struct Deflating {
    /// The end of the last piece, and then the bytes of the next.
    piece: Vec<u8>,
    window: usize,
    line: Line,
}

impl Deflating {
    fn end_piece(&mut self, is_last: bool) {
        let order = Order { chore: &DEFLATE, settings: vec![self.window as u32, is_last.into()] };
        let end = self.piece[self.piece.len().saturating_sub(WINDOW_BYTES)..].to_vec();
        self.window = end.len();
        self.line.push(order, std::mem::replace(&mut self.piece, end));
    }

    fn write_ready(&mut self, out: &mut dyn Write) -> Result<()> {
        while let Some(deflated) = self.line.ready() {
            out.write_all(&deflated?)?;
        }
        Ok(())
    }
}

/// Its settings are the bytes of the window that the input starts with, and whether it is the last.
/// Every other piece ends on a whole byte, so that they are one stream when put end to end.
pub const DEFLATE: Chore = Chore {
    name: "zip-deflate",
    run: |settings, input| {
        let ((window, piece), is_last) = (input.split_at(settings[0] as usize), settings[1] != 0);
        let flush = if is_last { DeflateFlush::Finish } else { DeflateFlush::SyncFlush };
        let mut deflate = Deflate::new(LEVEL, false, 15);
        let mut deflated = vec![0; zlib_rs::compress_bound(piece.len()) + 16];
        let primed = if window.is_empty() { Ok(0) } else { deflate.set_dictionary(window) };
        let is_done = primed.is_ok() && deflate.compress(piece, &mut deflated, flush).is_ok();
        ensure!(is_done, Io, "A member of the zip cannot be compressed.");
        deflated.truncate(deflate.total_out() as usize);
        Ok(deflated)
    },
};

impl MemberWriter<'_, '_> {
    /// Ends a member that is stored.
    pub fn finish(self) -> Result<()> {
        debug_assert!(self.deflating.is_none());
        self.file.finish(DataDescriptorOutput::new(self.crc, self.size))?;
        Ok(())
    }

    /// Ends any member, once its last pieces have been deflated.
    pub async fn settle(mut self) -> Result<()> {
        if let Some(mut deflating) = self.deflating.take() {
            deflating.end_piece(true);
            deflating.line.settle().await?;
            deflating.write_ready(&mut self.file)?;
        }
        self.finish()
    }
}

impl Write for MemberWriter<'_, '_> {
    fn write(&mut self, mut bytes: &[u8]) -> io::Result<usize> {
        if let Some(deflating) = &mut self.deflating {
            let room = PIECE_BYTES - (deflating.piece.len() - deflating.window);
            bytes = &bytes[..bytes.len().min(room)];
            deflating.piece.extend_from_slice(bytes);
            if bytes.len() == room {
                deflating.end_piece(false);
                deflating.write_ready(&mut self.file)?;
            }
        } else {
            self.file.write_all(bytes)?;
        }
        self.crc = deckle_kernels::crc32(self.crc, bytes);
        self.size += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
