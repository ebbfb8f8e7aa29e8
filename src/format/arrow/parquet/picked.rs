//! Chosen values, copied out of their pages and dictionaries.

use std::ops::Range;

use super::super::damaged;
use super::page::Stored;
use crate::array::{Offsets, append_run};
use crate::{Result, limits};

/// Values that have been picked from pages, end to end.
#[derive(Default)]
pub struct Picked {
    pub bytes: Vec<u8>,
    /// Only for values whose size varies.
    pub offsets: Offsets,
    pub count: usize,
}

impl Picked {
    /// Appends some of a page's values, which must be there.
    pub fn extend(
        &mut self,
        stored: &Stored,
        positions: Range<usize>,
        dictionary: Option<&Stored>,
    ) -> Result<()> {
        self.count += positions.len();
        match stored {
            Stored::Fixed { bytes, start, size, .. } => {
                let run = start + positions.start * size..start + positions.end * size;
                append_run(&mut self.bytes, bytes, run);
            }
            Stored::Strings { bytes, spans } => {
                spans[positions].iter().for_each(|span| self.string(bytes, span))
            }
            Stored::Indices(indices) => self.look_up(&indices[positions], dictionary)?,
        }
        limits::allocation(self.bytes.len() as u64 + 8 * self.offsets.groups() as u64, 1).map(drop)
    }

    fn look_up(&mut self, indices: &[u32], dictionary: Option<&Stored>) -> Result<()> {
        let stray = || damaged("an index is past the end of its dictionary");
        match dictionary.ok_or_else(stray)? {
            &Stored::Fixed { ref bytes, start, size, count } => {
                let (entries, before) = (&bytes[start..start + count * size], self.bytes.len());
                self.bytes
                    .resize(before + limits::allocation(indices.len() as u64, size as u64)?, 0);
                let into = &mut self.bytes[before..];
                match size {
                    4 => gather::<4>(entries, indices, into),
                    8 => gather::<8>(entries, indices, into),
                    _ => indices.iter().zip(into.chunks_mut(size.max(1))).try_for_each(
                        |(&index, slot)| {
                            entries
                                .chunks(size)
                                .nth(index as usize)
                                .map(|entry| slot.copy_from_slice(entry))
                        },
                    ),
                }
                .ok_or_else(stray)
            }
            Stored::Strings { bytes, spans } => {
                let mut total = self.bytes.len() as u64;
                for &index in indices {
                    total += spans.get(index as usize).ok_or_else(stray)?.len() as u64;
                }
                self.bytes.reserve(limits::allocation(total, 1)? - self.bytes.len());
                indices.iter().for_each(|&index| self.string(bytes, &spans[index as usize]));
                Ok(())
            }
            Stored::Indices(_) => Err(stray()),
        }
    }

    #[inline(always)]
    fn string(&mut self, bytes: &[u8], span: &Range<u32>) {
        append_run(&mut self.bytes, bytes, span.start as usize..span.end as usize);
        self.offsets.push((span.end - span.start).into());
    }
}

/// With the size known, each copy is one instruction.
fn gather<const SIZE: usize>(entries: &[u8], indices: &[u32], into: &mut [u8]) -> Option<()> {
    let entries = entries.as_chunks::<SIZE>().0;
    for (slot, &index) in into.as_chunks_mut().0.iter_mut().zip(indices) {
        *slot = *entries.get(index as usize)?;
    }
    Some(())
}
