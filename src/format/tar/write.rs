//! Writes a tar of samples, front to back. It holds no dates, so equal content gives equal bytes.

use std::io::Write;

use ::tar::{EntryType, Header};

use super::{BLOCK_BYTES, SAMPLE_MODE, SAMPLE_OWNER};
use crate::Result;

/// What a header has room for.
const NAME_BYTES: usize = 100;
const ZEROS: [u8; 2 * BLOCK_BYTES as usize] = [0; _];

pub struct Writer<'a>(pub &'a mut (dyn Write + Send));

impl Writer<'_> {
    pub fn put(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        if name.len() > NAME_BYTES || !name.is_ascii() {
            self.entry(EntryType::XHeader, b"PaxHeader", path_record(name).as_bytes())?;
        }
        self.entry(EntryType::Regular, &name.as_bytes()[..name.len().min(NAME_BYTES)], bytes)
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.0.write_all(&ZEROS)?)
    }

    fn entry(&mut self, kind: EntryType, name: &[u8], bytes: &[u8]) -> Result<()> {
        let mut header = Header::new_ustar();
        header.as_old_mut().name[..name.len()].copy_from_slice(name);
        header.set_entry_type(kind);
        header.set_size(bytes.len() as u64);
        header.set_mode(SAMPLE_MODE);
        header.set_uid(0);
        header.set_gid(0);
        header.set_username(SAMPLE_OWNER)?;
        header.set_cksum();
        let padding = bytes.len().next_multiple_of(BLOCK_BYTES as usize) - bytes.len();
        for piece in [header.as_bytes(), bytes, &ZEROS[..padding]] {
            self.0.write_all(piece)?;
        }
        Ok(())
    }
}

/// A pax record starts with its own length, in which those digits count.
fn path_record(name: &str) -> String {
    let rest = format!(" path={name}\n");
    let with_digits = |len: usize| rest.len() + len.ilog10() as usize + 1;
    format!("{}{rest}", with_digits(with_digits(rest.len())))
}
