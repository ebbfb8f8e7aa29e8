//! Writes one gzip stream, a piece at a time.

use std::io::Write;

use zlib_rs::{Deflate, DeflateFlush, Status};

use crate::Result;

/// zlib's window, and what is added to it for a gzip header.
const WINDOW_BITS: u8 = 15 + 16;
const LEVEL: i32 = 2;

pub struct Gzip(Deflate);

impl Gzip {
    pub fn new() -> Gzip {
        Gzip(Deflate::new(LEVEL, true, WINDOW_BITS))
    }

    pub fn put(&mut self, mut text: &[u8], is_last: bool, out: &mut dyn Write) -> Result<()> {
        let flush = if is_last { DeflateFlush::Finish } else { DeflateFlush::NoFlush };
        let (mut packed, mut has_ended) = (vec![0; 64 << 10], false);
        while !text.is_empty() || is_last && !has_ended {
            let (taken, given) = (self.0.total_in(), self.0.total_out());
            let status = self.0.compress(text, &mut packed, flush);
            has_ended =
                status.map_err(|fault| error!(Io, "{}", fault.as_str()))? == Status::StreamEnd;
            text = &text[(self.0.total_in() - taken) as usize..];
            out.write_all(&packed[..(self.0.total_out() - given) as usize])?;
        }
        Ok(())
    }
}
