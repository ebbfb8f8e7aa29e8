//! Bytes compressed with deflate or zstd, as just another [`Source`].
//!
//! They can only be read forward. So a read goes on from the nearest place before it: a cursor
//! that an earlier read left, or a checkpoint that was copied on the way. The latest blocks are
//! kept too, which makes a repeated step cheap. All three are bounded for a whole file.

mod checked;
mod cursor;
mod input;
mod stream;
mod zstd;

use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::budget::{Cache, Lease, Share, Shelf, scaled};
use crate::source::task::{self, Stage, step};
use crate::source::{Backend, Source};
use crate::{Result, limits};
pub use checked::checked;
pub use cursor::Codec;
use cursor::{BLOCK_BYTES, Cursor, Member, block_at, start_of};
use stream::Stream;

/// How many blocks from the start are kept of the pass that checks a file.
const FIRST_BLOCKS: u64 = 64;
/// At the usual budget.
const CURSOR_BYTES: u64 = 16 << 20;
/// The most checkpoints at the usual budget, and those that a file has though none is left.
const CHECKPOINTS: u64 = 512;
const FEWEST_CHECKPOINTS: usize = 4;
/// The blocks between checkpoints, until there are too many of those.
const FIRST_SPACING: u64 = 8;
/// What a step inflates only to get past it.
const STEP_BLOCKS: u64 = (8 << 20) / BLOCK_BYTES;

/// What the deflated members of one file share, or the compressed shards of one table.
#[derive(Clone)]
pub struct Inflater(Arc<Mutex<InflaterState>>);

impl Default for Inflater {
    fn default() -> Inflater {
        Inflater(Arc::new(Mutex::new(InflaterState {
            blocks: Cache::new(Shelf::Inflated),
            cursors: Vec::new(),
            checkpoints: Vec::new(),
            leases: Vec::new(),
            spacing: FIRST_SPACING,
            awaited: None,
            unpacked: 0,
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
        let member =
            Member { id, compressed: deflated, codec: Codec::Deflate(crc), size: Some(size) };
        Ok(Source::new(Inflated { member, inflater: self.clone() }))
    }

    fn kept(&self) -> MutexGuard<'_, InflaterState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The content of a gzip or zstd file. It is inflated once, to check it and to learn its size.
///
/// `source` must not itself be read through `inflater`.
pub async fn unpack(source: Source, codec: Codec, inflater: Inflater) -> Result<Source> {
    let id = inflater.kept().unpacked;
    inflater.kept().unpacked += 1;
    let mut member = Member { id, compressed: source, codec, size: None };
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
                if number < scaled(FIRST_BLOCKS) {
                    kept.keep(&member, number, block);
                }
                if end < start_of(cursor.block) {
                    return Ok(Some(end));
                }
            }
            Ok(None)
        };
        member.size = step(scan).await?;
        check_size(start_of(cursor.block - 1))?;
        stage.report(cursor.input.position, member.compressed.size());
    }
    Ok(Source::new(Inflated { member, inflater }))
}

/// The first `len` bytes of the content of a gzip or zstd file, or all if there are fewer.
pub async fn first_bytes(source: &Source, codec: Codec, len: u64) -> Result<Vec<u8>> {
    let member = Member { id: 0, compressed: source.clone(), codec, size: None };
    let (mut cursor, mut bytes) = (Cursor::start(&member)?, Vec::new());
    while bytes.len() as u64 == start_of(cursor.block) && (bytes.len() as u64) < len {
        bytes.append(&mut step(|| cursor.next_block(&member)).await?);
    }
    bytes.truncate(len as usize);
    Ok(bytes)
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
            let block = match kept.blocks.get((u64::from(self.member.id), number)) {
                Some(block) => block,
                None => {
                    let block = kept.inflate(&self.member, number)?;
                    kept.keep(&self.member, number, block)
                }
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

struct InflaterState {
    blocks: Cache<Vec<u8>>,
    /// The latest used comes last.
    cursors: Vec<Cursor>,
    checkpoints: Vec<Cursor>,
    /// One for each checkpoint but the fewest.
    leases: Vec<Lease>,
    spacing: u64,
    awaited: Option<Awaited>,
    /// How many files it was given to [`unpack`], which numbers them.
    unpacked: u32,
}

/// The block for which a step was paused without a checkpoint.
#[derive(Clone, Copy)]
struct Awaited {
    block: u64,
    /// Whether the repeat had to inflate an earlier block again, and so may have lost its ground.
    is_set_back: bool,
}

impl InflaterState {
    fn keep(&self, member: &Member, number: u64, block: Vec<u8>) -> Rc<Vec<u8>> {
        let bytes = block.capacity();
        self.blocks.insert((u64::from(member.id), number), block, bytes)
    }

    fn inflate(&mut self, member: &Member, block: u64) -> Result<Vec<u8>> {
        let mut cursor = self.nearest(member, block)?;
        let outcome = self.run(&mut cursor, member, block);
        let is_interrupted = outcome.is_err() && task::is_interrupted();
        // A cursor that has read only a header is not worth its memory.
        let has_more = member.size.is_some_and(|size| start_of(cursor.block) < size);
        if is_interrupted || (outcome.is_ok() && block > 0 && has_more) {
            self.cursors.push(cursor);
            // The latest stays however large it is, or a scan would start again for each block.
            while self.cursors.len() > 1
                && self.cursors.iter().map(Cursor::memory).sum::<usize>() as u64
                    > scaled(CURSOR_BYTES)
            {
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
        let copy = match (latest(&self.cursors), latest(&self.checkpoints)) {
            (Some((own, position)), other) if other.is_none_or(|other| own >= other.0) => {
                return Ok(self.cursors.remove(position));
            }
            (_, Some((_, position))) => self.checkpoints[position].copy()?,
            _ => None,
        };
        copy.map_or_else(|| Cursor::start(member), Ok)
    }

    fn run(&mut self, cursor: &mut Cursor, member: &Member, wanted: u64) -> Result<Vec<u8>> {
        let first = cursor.block;
        if let Some(awaited) = &mut self.awaited {
            awaited.is_set_back |= wanted < awaited.block;
        }
        loop {
            let block = cursor.next_block(member)?;
            let is_new_ground = self.mark(cursor)?;
            if cursor.block > wanted {
                self.awaited.take_if(|awaited| awaited.block <= wanted);
                return Ok(block);
            }
            if cursor.block - first >= STEP_BLOCKS && (is_new_ground || self.wait(member, wanted)) {
                return Err(task::pause());
            }
        }
    }

    /// Whether a step may pause without a new checkpoint to make sure that its repeat gets further.
    ///
    /// Within a long zstd frame there are none, so the cursor is relied on until that has failed.
    fn wait(&mut self, member: &Member, block: u64) -> bool {
        let is_set_back = self.awaited.is_some_and(|awaited| awaited.is_set_back);
        let may_pause = member.codec == Codec::Zstd && !is_set_back;
        if may_pause {
            self.awaited = Some(Awaited { block, is_set_back });
        }
        may_pause
    }

    /// Makes a checkpoint if one is due here, and tells whether it did.
    fn mark(&mut self, cursor: &Cursor) -> Result<bool> {
        let is_here = |other: &Cursor| (other.member, other.block) == (cursor.member, cursor.block);
        if !cursor.block.is_multiple_of(self.spacing) || self.checkpoints.iter().any(is_here) {
            return Ok(false);
        }
        let Some(checkpoint) = cursor.copy()? else { return Ok(false) };
        self.checkpoints.push(checkpoint);
        let lease = Share::Kept.lease(Stream::BYTES as u64);
        let is_due = FEWEST_CHECKPOINTS + self.leases.len() < self.checkpoints.len();
        if is_due
            && lease.bytes() == Stream::BYTES as u64
            && (self.leases.len() as u64) < scaled(CHECKPOINTS)
        {
            self.leases.push(lease);
        }
        while self.checkpoints.len() > FEWEST_CHECKPOINTS + self.leases.len() {
            self.spacing *= 2;
            self.checkpoints.retain(|checkpoint| checkpoint.block.is_multiple_of(self.spacing));
        }
        Ok(true)
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
