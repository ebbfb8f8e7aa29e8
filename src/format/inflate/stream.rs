//! zlib's inflate state, which can be copied. zlib-rs offers that only through its C interface.

use std::ffi::c_int;

use libz_rs_sys as zlib;

use crate::{Error, Result};

/// What one call to [`Stream::inflate`] did.
pub struct Advance {
    pub read: usize,
    pub ended: bool,
}

pub struct Stream(zlib::z_stream);

// SAFETY: a stream owns its state, and follows its buffer pointers only within `inflate`.
unsafe impl Send for Stream {}

impl Stream {
    /// Roughly what a stream holds: its window and its tables.
    pub const BYTES: usize = 48 << 10;

    pub fn new(is_gzip: bool) -> Result<Stream> {
        let window_bits = if is_gzip { 16 + 15 } else { -15 };
        let mut stream = zlib::z_stream::default();
        let size = size_of::<zlib::z_stream>() as c_int;
        // SAFETY: a default stream has a valid allocator, and the version is the library's own.
        check(unsafe { zlib::inflateInit2_(&mut stream, window_bits, zlib::zlibVersion(), size) })?;
        Ok(Stream(stream))
    }

    /// A stream that goes on from the same place. This one must have inflated something.
    pub fn copy(&self) -> Result<Stream> {
        let mut copy = zlib::z_stream::default();
        // SAFETY: `self.0` is initialised, and `copy` has no state to leak.
        check(unsafe { zlib::inflateCopy(&mut copy, &self.0) })?;
        Ok(Stream(copy))
    }

    /// Spares it the CRC of a gzip stream that is known to be sound.
    pub fn trust(&mut self) {
        // SAFETY: the stream is initialised.
        unsafe { zlib::inflateValidate(&mut self.0, 0) };
    }

    /// Appends to `output` until it has `len` bytes, the input runs out or the stream ends.
    pub fn inflate(&mut self, input: &[u8], output: &mut Vec<u8>, len: usize) -> Result<Advance> {
        let room = len - output.len();
        output.reserve_exact(room);
        let stream = &mut self.0;
        (stream.next_in, stream.avail_in) = (input.as_ptr(), input.len() as _);
        (stream.next_out, stream.avail_out) =
            (output.spare_capacity_mut().as_mut_ptr().cast(), room as _);
        // SAFETY: both buffers outlive the call, and it writes all that it takes off `avail_out`.
        let status = unsafe {
            let status = zlib::inflate(stream, zlib::Z_NO_FLUSH);
            output.set_len(len - stream.avail_out as usize);
            status
        };
        if status == zlib::Z_DATA_ERROR && !stream.msg.is_null() {
            // SAFETY: zlib's messages are static C strings.
            let reason = unsafe { std::ffi::CStr::from_ptr(stream.msg) }.to_str().unwrap_or("");
            return Err(damaged(if reason == "incorrect data check" { BAD_CRC } else { reason }));
        }
        check(status)?;
        let read = input.len() - stream.avail_in as usize;
        Ok(Advance { read, ended: status == zlib::Z_STREAM_END })
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // SAFETY: the stream is initialised, and is not used again.
        unsafe { zlib::inflateEnd(&mut self.0) };
    }
}

fn check(status: c_int) -> Result<()> {
    match status {
        zlib::Z_OK | zlib::Z_STREAM_END | zlib::Z_BUF_ERROR => Ok(()),
        zlib::Z_MEM_ERROR => bail!(Limit, "There is no memory left to inflate in."),
        _ => Err(damaged("it is not deflate")),
    }
}

pub const BAD_CRC: &str = "its CRC does not match";

pub fn truncated() -> Error {
    error!(
        Truncated,
        "The file is truncated: its compressed data stops short. Copy or download it again."
    )
}

pub fn damaged(reason: &str) -> Error {
    error!(Corrupt, "The compressed data is damaged: {reason}. Copy or download the file again.")
}
