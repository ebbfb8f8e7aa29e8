//! Deflated bytes as just another [`Source`].
//!
//! Deflate can only be read forward. So a read goes on from the nearest place before it: a cursor
//! that an earlier read left, or a checkpoint that was copied on the way. The latest blocks are
//! kept too, which makes a repeated step cheap. All three are bounded for a whole file.

mod crc;
mod cursor;
mod stream;

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lru::LruCache;

use crate::source::task::{self, Stage, step};
use crate::source::{Backend, Source};
use crate::{Result, limits};
use cursor::{BLOCK_BYTES, Cursor, Member, block_at, start_of};
use stream::Wrapper;

const BLOCKS: NonZeroUsize = NonZeroUsize::new(64).unwrap();
/// Where steps are repeated, the blocks must cover all that one step crosses.
const BLOCKS_FOR_REPEATS: NonZeroUsize = NonZeroUsize::new(192).unwrap();
const CURSOR_BYTES: usize = 16 << 20;
const CHECKPOINTS: usize = 512;
/// The blocks between checkpoints, until there are too many of those.
const FIRST_SPACING: u64 = 8;
/// What a step inflates only to get past it.
const STEP_BLOCKS: u64 = (8 << 20) / BLOCK_BYTES;

/// What the deflated members of one file share.
#[derive(Clone)]
pub struct Inflater(Arc<Mutex<Kept>>);

impl Default for Inflater {
    fn default() -> Inflater {
        Inflater(Arc::new(Mutex::new(Kept {
            blocks: LruCache::new(BLOCKS),
            cursors: Vec::new(),
            checkpoints: Vec::new(),
            spacing: FIRST_SPACING,
        })))
    }
}

impl Inflater {
    /// The `size` bytes that a zip's member number `id` inflates to. Nothing is read yet.
    pub fn deflated(&self, id: u32, deflated: Source, size: u64, crc: u32) -> Result<Source> {
        check_size(size)?;
        if size / limits::DEFLATE_RATIO > deflated.size() {
            return Err(stream::damaged("it is too short for its stated size"));
        }
        let member = Member { id, deflated, wrapper: Wrapper::Raw(crc), size: Some(size) };
        Ok(Source::new(Inflated { member, inflater: self.clone() }))
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The content of a gzip file. It is inflated once, to check it and to learn its size.
pub async fn gunzip(source: Source) -> Result<Source> {
    let inflater = Inflater::default();
    let mut member = Member { id: 0, deflated: source, wrapper: Wrapper::Gzip, size: None };
    let mut cursor = Cursor::start(&member)?;
    let stage = Stage::begin();
    while member.size.is_none() {
        let stop = cursor.block + STEP_BLOCKS;
        let scan = || {
            while cursor.block < stop {
                let (number, block) = (cursor.block, cursor.next_block(&member)?);
                let end = start_of(number) + block.len() as u64;
                let mut kept = inflater.kept();
                kept.mark(&cursor)?;
                if number < BLOCKS.get() as u64 {
                    kept.blocks.put(key(&member, number), block);
                }
                if end < start_of(cursor.block) {
                    return Ok(Some(end));
                }
            }
            Ok(None)
        };
        member.size = step(scan).await?;
        check_size(start_of(cursor.block - 1))?;
        stage.report(cursor.consumed, member.deflated.size());
    }
    Ok(Source::new(Inflated { member, inflater }))
}

fn check_size(size: u64) -> Result<()> {
    ensure!(
        size <= limits::INFLATED_BYTES,
        Limit,
        "This inflates to more than the limit of {} GiB. Unpack it first.",
        limits::INFLATED_BYTES >> 30
    );
    Ok(())
}

struct Inflated {
    member: Member,
    inflater: Inflater,
}

impl Backend for Inflated {
    fn size(&self) -> u64 {
        self.member.size.unwrap_or(0)
    }

    fn read_at(&self, mut offset: u64, mut into: &mut [u8]) -> Result<()> {
        let mut kept = self.inflater.kept();
        while !into.is_empty() {
            let number = block_at(offset);
            let key = key(&self.member, number);
            let Some(block) = kept.blocks.get(&key) else {
                let block = kept.inflate(&self.member, number)?;
                kept.blocks.put(key, block);
                continue;
            };
            let available = &block[(offset - start_of(number)) as usize..];
            let (piece, rest) = into.split_at_mut(available.len().min(into.len()));
            piece.copy_from_slice(&available[..piece.len()]);
            offset += piece.len() as u64;
            into = rest;
        }
        Ok(())
    }
}

fn key(member: &Member, block: u64) -> u64 {
    u64::from(member.id) << 32 | block
}

struct Kept {
    blocks: LruCache<u64, Vec<u8>>,
    /// The latest used comes last.
    cursors: Vec<Cursor>,
    checkpoints: Vec<Cursor>,
    spacing: u64,
}

impl Kept {
    fn inflate(&mut self, member: &Member, block: u64) -> Result<Vec<u8>> {
        let mut cursor = self.nearest(member, block)?;
        let outcome = self.run(&mut cursor, member, block);
        let is_interrupted = outcome.is_err() && task::is_interrupted();
        if is_interrupted {
            self.blocks.resize(BLOCKS_FOR_REPEATS);
        }
        // A cursor that has read only a header is not worth its memory.
        let has_more = member.size.is_some_and(|size| start_of(cursor.block) < size);
        if is_interrupted || (outcome.is_ok() && block > 0 && has_more) {
            self.cursors.push(cursor);
            while self.cursors.iter().map(Cursor::memory).sum::<usize>() > CURSOR_BYTES {
                self.cursors.remove(0);
            }
        }
        outcome
    }

    fn nearest(&mut self, member: &Member, block: u64) -> Result<Cursor> {
        let latest = |places: &[Cursor]| {
            let numbered = places.iter().enumerate();
            let before = numbered.filter(|(_, at)| at.member == member.id && at.block <= block);
            before.map(|(position, at)| (at.block, position)).max()
        };
        match (latest(&self.cursors), latest(&self.checkpoints)) {
            (Some((own, position)), other) if other.is_none_or(|other| own >= other.0) => {
                Ok(self.cursors.remove(position))
            }
            (_, Some((_, position))) => self.checkpoints[position].copy(),
            _ => Cursor::start(member),
        }
    }

    fn run(&mut self, cursor: &mut Cursor, member: &Member, wanted: u64) -> Result<Vec<u8>> {
        let first = cursor.block;
        loop {
            let block = cursor.next_block(member)?;
            let is_new_ground = self.mark(cursor)?;
            if cursor.block > wanted {
                return Ok(block);
            }
            // Only a new checkpoint makes sure that the repeat gets further.
            if is_new_ground && cursor.block - first >= STEP_BLOCKS {
                return Err(task::pause());
            }
        }
    }

    /// Makes a checkpoint if one is due here, and tells whether it did.
    fn mark(&mut self, cursor: &Cursor) -> Result<bool> {
        let is_here = |other: &Cursor| (other.member, other.block) == (cursor.member, cursor.block);
        if !cursor.block.is_multiple_of(self.spacing) || self.checkpoints.iter().any(is_here) {
            return Ok(false);
        }
        self.checkpoints.push(cursor.copy()?);
        while self.checkpoints.len() > CHECKPOINTS {
            self.spacing *= 2;
            self.checkpoints.retain(|checkpoint| checkpoint.block.is_multiple_of(self.spacing));
        }
        Ok(true)
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
