//! Walks a tar's headers, of the ustar, GNU or pax kind.

use std::mem::take;

use ::tar::Header;

use super::{BLOCK_BYTES, Body, Member, SAMPLE_MODE, SAMPLE_OWNER, is_tar};
use crate::budget::Share;
use crate::source::Source;
use crate::source::task::{Stage, step};
use crate::{Error, Result, limits};

/// What is read after a large member: enough for a header with a long name before it.
const SHORTEST_WINDOW: u64 = 8 * BLOCK_BYTES;
/// However cheap a read is, members up to this size are read through rather than stepped over.
const SMALL_MEMBER_BYTES: u64 = 32 << 10;
/// The bytes of a long name, or of one member's pax records.
const EXTENSION_BYTES: u64 = 1 << 20;

/// The members, and whether the first one is marked as part of a sample. Reports progress.
pub async fn list(source: &Source) -> Result<(Vec<Member>, bool)> {
    let (mut walk, stage) = (Walk { size: source.size(), ..Walk::default() }, Stage::begin());
    let worth_reading = (4 * source.gap()).max(SMALL_MEMBER_BYTES);
    let mut window = SHORTEST_WINDOW;
    while walk.at + BLOCK_BYTES <= walk.size {
        let start = walk.at;
        let bytes = step(|| source.read_up_to(start, window)).await?;
        let lacking = walk.through(&bytes)?;
        // The window grows for as long as the next header is near its end.
        let is_near = walk.at <= start + window + worth_reading;
        window = if is_near { (4 * window).min(Share::Block.bytes()) } else { 0 };
        window = window.max(SHORTEST_WINDOW).max(lacking);
        stage.report(walk.at.min(walk.size), walk.size);
    }
    if walk.end.is_none() {
        return Err(truncated("it lacks the zeros that end a tar"));
    }
    Ok((walk.members, walk.is_of_samples))
}

#[derive(Default)]
struct Walk {
    size: u64,
    /// Where the next header is.
    at: u64,
    /// Where the first block of zeros is, once it has been met.
    end: Option<u64>,
    next: Extension,
    members: Vec<Member>,
    name_bytes: u64,
    is_of_samples: bool,
}

/// What earlier headers have said of the next member, since its own has no room for that.
#[derive(Default)]
struct Extension {
    name: Option<Box<str>>,
    target: Option<Box<str>>,
    size: Option<u64>,
}

impl Walk {
    /// Takes in the headers among some bytes, which start with one. Gives the bytes that the next
    /// window needs at the least.
    fn through(&mut self, window: &[u8]) -> Result<u64> {
        let start = self.at;
        while self.at + BLOCK_BYTES <= start + window.len() as u64 {
            let (block, rest) = window[(self.at - start) as usize..].split_at(BLOCK_BYTES as usize);
            if self.end.is_some() || block.iter().all(|&byte| byte == 0) {
                self.pass_padding(block)?;
                continue;
            }
            let header = Header::from_byte_slice(block);
            let (kind, size) = (header.entry_type().as_byte(), self.size_of(header)?);
            match kind {
                b'L' | b'K' | b'x' | b'X' => {
                    ensure!(size <= EXTENSION_BYTES, Limit, "A header of the tar is past 1 MiB.");
                    let Some(content) = rest.get(..size as usize) else {
                        return Ok(BLOCK_BYTES + size);
                    };
                    self.extend(kind, content)?;
                }
                b'S' | b'M' => return Err(not_whole()),
                // Records for all members, such as the commit of `git archive`.
                b'g' => {}
                _ => self.add(header, size)?,
            }
            self.at += BLOCK_BYTES + size.next_multiple_of(BLOCK_BYTES);
        }
        Ok(0)
    }

    /// Old writers leave anything after the two blocks of zeros. But a header there, or a lone
    /// block of zeros, means that members would be lost.
    fn pass_padding(&mut self, block: &[u8]) -> Result<()> {
        let end = *self.end.get_or_insert(self.at);
        let is_sound = match self.at == end + BLOCK_BYTES {
            true => block.iter().all(|&byte| byte == 0),
            false => !is_tar(block),
        };
        ensure!(
            is_sound,
            Corrupt,
            "The tar goes on after the zeros that end it, at byte {end}. It is damaged, or is several tars that were joined with `cat`."
        );
        self.at += BLOCK_BYTES;
        Ok(())
    }

    /// Checks a header, and gives the bytes that belong to it.
    fn size_of(&self, header: &Header) -> Result<u64> {
        let mut summed = header.clone();
        summed.set_cksum();
        if header.cksum().ok() != summed.cksum().ok() {
            return Err(self.damaged());
        }
        let size = match (header.entry_type().as_byte(), self.next.size) {
            // Links, devices and folders have no bytes, whatever they state.
            (b'1'..=b'6', _) => 0,
            (b'0' | b'7' | 0, Some(size)) => size,
            _ => header.entry_size().map_err(|_| self.damaged())?,
        };
        if size > self.size - self.at - BLOCK_BYTES {
            let name = self.next.name.clone().unwrap_or_else(|| text(&header.path_bytes()));
            return Err(truncated(&format!("it ends within \"{name}\"")));
        }
        Ok(size)
    }

    fn extend(&mut self, kind: u8, mut content: &[u8]) -> Result<()> {
        match kind {
            b'L' => self.next.name = Some(text(content)),
            b'K' => self.next.target = Some(text(content)),
            _ => {
                while content.first().is_some_and(|&byte| byte != 0) {
                    match pax_record(&mut content).ok_or_else(|| self.damaged())? {
                        (b"path", name) => self.next.name = Some(text(name)),
                        (b"linkpath", target) => self.next.target = Some(text(target)),
                        (b"size", size) => {
                            self.next.size = Some(decimal(size).ok_or_else(|| self.damaged())?)
                        }
                        (key, _) if key.starts_with(b"GNU.sparse.") => return Err(not_whole()),
                        _ => {}
                    }
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, header: &Header, size: u64) -> Result<()> {
        let Extension { name, target, .. } = take(&mut self.next);
        let name = name.unwrap_or_else(|| text(&header.path_bytes()));
        let target = target.unwrap_or_else(|| text(&header.link_name_bytes().unwrap_or_default()));
        self.name_bytes += (name.len() + target.len()) as u64;
        let start = self.at + BLOCK_BYTES;
        let body = match header.entry_type().as_byte() {
            b'0' | b'7' | 0 if !name.ends_with('/') => Body::Bytes(start..start + size),
            b'1' => Body::HardLink(target),
            b'2' => Body::SymbolicLink(target),
            _ => return Ok(()),
        };
        if self.members.is_empty() {
            self.is_of_samples = header.username_bytes() == Some(SAMPLE_OWNER.as_bytes())
                && header.mode().is_ok_and(|mode| mode == SAMPLE_MODE);
        }
        self.members.push(Member { name, body });
        // A name is held as the member's, as a key, and by the folder around it.
        limits::allocation(self.name_bytes, 3)?;
        limits::files(self.members.len())
    }

    fn damaged(&self) -> Error {
        let at = self.at;
        error!(Corrupt, "The tar's header at byte {at} is damaged. Copy or download it again.")
    }
}

/// Takes the key and the value of the first record, which is `LENGTH KEY=VALUE\n`.
fn pax_record<'a>(records: &mut &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    let space = memchr::memchr(b' ', records)?;
    let record = records.split_off(..usize::try_from(decimal(&records[..space])?).ok()?)?;
    let pair = record.get(space + 1..)?.strip_suffix(b"\n")?;
    let equals = memchr::memchr(b'=', pair)?;
    Some((&pair[..equals], &pair[equals + 1..]))
}

fn decimal(digits: &[u8]) -> Option<u64> {
    str::from_utf8(digits).ok()?.parse().ok()
}

/// A name up to its NUL. One that is not UTF-8 is read as Latin-1, which keeps names apart.
fn text(bytes: &[u8]) -> Box<str> {
    let bytes = &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())];
    str::from_utf8(bytes).map_or_else(|_| encoding_rs::mem::decode_latin1(bytes).into(), Box::from)
}

fn truncated(sign: &str) -> Error {
    error!(Truncated, "The file is truncated: {sign}. Copy or download it again.")
}

fn not_whole() -> Error {
    error!(Unsupported, "This tar has sparse files, or is one of several volumes. Unpack it first.")
}
