//! Copying many short runs of bytes.

use std::ops::Range;

/// Appends a run of `from`.
///
/// In wasm, a copy of fixed size is one instruction, and any other is a call to the host. So a short
/// run is copied with the bytes that follow it, which the next run overwrites.
#[inline(always)]
pub fn append_run(into: &mut Vec<u8>, from: &[u8], run: Range<usize>) {
    let (held, len) = (into.len(), run.len());
    match (into.spare_capacity_mut().first_chunk_mut::<16>(), from[run.start..].first_chunk()) {
        (Some(slot), Some(&wide)) if len <= 16 => {
            // SAFETY: the slot is 16 bytes of spare capacity, which this initialises.
            unsafe {
                slot.as_mut_ptr().cast::<[u8; 16]>().write(wide);
                into.set_len(held + len);
            }
        }
        _ => into.extend_from_slice(&from[run]),
    }
}
