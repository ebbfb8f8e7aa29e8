//! Sorts text without holding all of it.
//!
//! A round keeps a window on each string, as wide as there is room for, and sorts by that. Rows
//! whose windows are full and equal are read again in the next round, for what follows. A window
//! starts where its string parts from the first one of its tie, so that neither a long shared start
//! nor a long repeated string takes more rounds.

use std::cmp::Ordering;
use std::ops::Range;

use deckle_kernels::bytes::append_run;

use crate::Result;
use crate::array::{Dense, FileOrder, Keyed, Runs, sort_keyed};
use crate::budget::Share;
use crate::source::pace::Pace;
use crate::tree::Array;

/// A window's first bytes tell how its string stands to the pivot.
const HEADER: usize = 4;
const NARROWEST: usize = 16;
/// The bytes of a window that one key holds. The eighth counts them.
const KEY_BYTES: usize = 7;
const SETTLED: u32 = u32::MAX;

/// Entries whose strings share their first `depth` bytes, and are not yet in order.
struct Tie {
    entries: Range<usize>,
    depth: usize,
    /// What follows in the first of them that is read, or the start of that.
    pivot: Option<Box<[u8]>>,
}

/// An entry for each string, in order. `flip` is all ones to descend.
pub async fn sort(keys: &Array, flip: u64) -> Result<Vec<Keyed>> {
    // Short strings need less, and leave the rest to decoded columns.
    let (most, whole) =
        (Share::Work.bytes() / 4 * 3, 2 * keys.len().saturating_mul(keys.row_bytes()));
    let lease = Share::Work.lease(whole.clamp(most / 4, most));
    let room = lease.bytes() as usize;
    let (texts, order) = keys.in_file_order().await?;
    let (len, pace) = (keys.len() as usize, &mut Pace::default());
    let mut entries: Vec<Keyed> =
        (0..len as u32).map(|at| Keyed { key: 0, position: at }).collect();
    let mut ties = vec![Tie { entries: 0..len, depth: 0, pivot: None }];
    while !ties.is_empty() {
        let mut round = Round::new(&order, &entries, &ties, flip, room, pace).await;
        round.read(&texts, &mut ties, pace).await?;
        let mut left = Vec::new();
        for tie in ties {
            round.refine(&mut entries, tie, &mut left, pace).await;
        }
        ties = left;
    }
    Ok(entries)
}

struct Round<'a> {
    order: &'a FileOrder,
    flip: u64,
    width: usize,
    pivot_width: usize,
    /// For each place, the number of its tie until it is read, and then that of its window.
    slots: Vec<u32>,
    windows: Vec<u8>,
    /// Where each window starts, and where the last one ends.
    borders: Vec<u32>,
}

impl<'a> Round<'a> {
    async fn new(
        order: &'a FileOrder,
        entries: &[Keyed],
        ties: &[Tie],
        flip: u64,
        room: usize,
        pace: &mut Pace,
    ) -> Round<'a> {
        let (mut slots, mut tied) = (vec![SETTLED; order.rows.count() as usize], 0);
        for (tie, number) in ties.iter().zip(0..) {
            let mut mark = |piece: Range<usize>| {
                for entry in &entries[piece] {
                    slots[order.place(entry.position as usize)] = number;
                }
            };
            pace.over(tie.entries.clone(), &mut mark).await;
            tied += tie.entries.len();
        }
        let (width, pivot_width) = (room / 2 / tied.max(1), room / 4 / ties.len());
        let width = width.max(NARROWEST);
        Round { order, flip, width, pivot_width, slots, windows: Vec::new(), borders: vec![0] }
    }

    async fn read(&mut self, texts: &Array, ties: &mut [Tie], pace: &mut Pace) -> Result<()> {
        let mut wanted = Runs::default();
        let mut collect = |piece: Range<usize>| {
            let tied = piece.filter(|&place| self.slots[place] != SETTLED);
            tied.for_each(|place| wanted.push(place as u64..place as u64 + 1));
        };
        pace.over(0..self.slots.len(), &mut collect).await;
        let (mut unread, mut place) = (wanted.count() as usize, 0);
        self.borders.reserve_exact(unread);
        let mut parts = texts.take(&wanted.into()).parts();
        while let Some(strings) = parts.next_dense().await? {
            self.make_room(&strings, unread);
            unread -= strings.count();
            for (text, at) in strings.strings().iter().flat_map(|all| all.iter()).zip(0..) {
                while self.slots[place] == SETTLED {
                    place += 1;
                }
                let tie = &mut ties[self.slots[place] as usize];
                self.slots[place] = self.borders.len() as u32 - 1;
                self.push_window(strings.is_valid(at).then_some(text), tie);
                place += 1;
            }
        }
        Ok(())
    }

    /// Reserves for all `unread` rows as if they were like these, since doubling would overshoot.
    fn make_room(&mut self, strings: &Dense, unread: usize) {
        let mean = strings.bytes().len().div_ceil(strings.count().max(1));
        let each = |text: usize| HEADER + text.min(self.width);
        if self.windows.capacity() - self.windows.len() < strings.count() * each(mean) {
            self.windows.reserve_exact(unread * each(mean + mean / 4));
        }
    }

    fn push_window(&mut self, text: Option<&[u8]>, tie: &mut Tie) {
        match text.map(|text| text.get(tie.depth..).unwrap_or_default()) {
            // Missing values come last, whichever way the rest go.
            None => self.windows.extend((!self.flip as u32).to_be_bytes()),
            Some(rest) => {
                let pivot = tie
                    .pivot
                    .get_or_insert_with(|| rest[..rest.len().min(self.pivot_width)].into());
                let shared = shared_len(rest, pivot);
                let standing = Standing { side: rest.get(shared).cmp(&pivot.get(shared)), shared };
                self.windows.extend(standing.header());
                append_run(&mut self.windows, rest, shared..rest.len().min(shared + self.width));
            }
        }
        self.borders.push(self.windows.len() as u32);
    }

    #[inline(always)]
    fn window(&self, entry: &Keyed) -> &[u8] {
        let slot = self.slots[self.order.place(entry.position as usize)] as usize;
        &self.windows[self.borders[slot] as usize..self.borders[slot + 1] as usize]
    }

    /// Sorts a tie by its windows, a few bytes at a time, and adds what stays tied to `left`.
    async fn refine(&self, entries: &mut [Keyed], tie: Tie, left: &mut Vec<Tie>, pace: &mut Pace) {
        let mut unsorted = vec![(tie.entries, 0)];
        while let Some((range, offset)) = unsorted.pop() {
            let mut fill = |piece: Range<usize>| {
                for entry in &mut entries[piece] {
                    entry.key = key_of(&self.window(entry)[offset..]) ^ self.flip;
                }
            };
            pace.over(range.clone(), &mut fill).await;
            sort_keyed(&mut entries[range.clone()], pace).await;

            let mut start = range.start;
            let mut divide = |ends: Range<usize>| {
                for end in ends {
                    if end < range.end && { entries[end].key } == { entries[start].key } {
                        continue;
                    }
                    let equal = std::mem::replace(&mut start, end)..end;
                    if equal.len() == 1 {
                        continue;
                    }
                    let window = self.window(&entries[equal.start]);
                    if window.len() >= offset + KEY_BYTES {
                        unsorted.push((equal, offset + KEY_BYTES));
                    } else if window.len() == HEADER + self.width {
                        let depth = tie.depth + Standing::shared(window) + self.width;
                        left.push(Tie { entries: equal, depth, pivot: None });
                    }
                }
            };
            pace.over(range.start + 1..range.end + 1, &mut divide).await;
        }
    }
}

/// How a string stands to a pivot, with which it shares some first bytes.
struct Standing {
    side: Ordering,
    shared: usize,
}

impl Standing {
    /// Sorts as the strings do: those that share more are nearer to the pivot, in the middle.
    /// The least and the greatest header are left for missing values.
    fn header(&self) -> [u8; HEADER] {
        let from_edge = 1 + self.shared as u32;
        match self.side {
            Ordering::Less => from_edge,
            Ordering::Equal => u32::MAX / 2,
            Ordering::Greater => !from_edge,
        }
        .to_be_bytes()
    }

    /// What the string of a window shares with a pivot that it does not equal.
    fn shared(window: &[u8]) -> usize {
        let header = u32::from_be_bytes(std::array::from_fn(|at| window[at]));
        header.min(!header) as usize - 1
    }
}

fn shared_len(left: &[u8], right: &[u8]) -> usize {
    let words = left.as_chunks().0.iter().zip(right.as_chunks().0);
    let same = |(left, right): &(&[u8; 8], &[u8; 8])| {
        u64::from_le_bytes(**left) == u64::from_le_bytes(**right)
    };
    let whole = 8 * words.take_while(same).count();
    whole + left[whole..].iter().zip(&right[whole..]).take_while(|(a, b)| a == b).count()
}

/// An integer that sorts as the first bytes do, with a shorter start before a longer one.
#[inline(always)]
fn key_of(bytes: &[u8]) -> u64 {
    if let Some(word) = bytes.first_chunk() {
        return u64::from_be_bytes(*word) & !0xff | KEY_BYTES as u64;
    }
    let len = bytes.len();
    let start = bytes[..len].iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    start << (8 * (KEY_BYTES - len)) << 8 | len as u64
}
