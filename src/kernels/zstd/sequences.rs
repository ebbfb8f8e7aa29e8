//! A block's sequences, each of which copies some literals and then a match.

use super::Failure::{self, Damaged, Overflow};
use super::bits::Bits;
use super::fse::{Alphabet, FseTable};
use super::literals::SLACK;
use super::number;

/// One of the three numbers of a sequence, with the table that the format defines for it.
struct Kind {
    alphabet: Alphabet,
    usual_accuracy: u8,
    usual_counts: &'static [i16],
}

#[rustfmt::skip]
const LITERAL_LENGTHS: Kind = Kind {
    alphabet: Alphabet { most_accuracy: 9, least: 0, extra_bits: &[
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16,
    ] },
    usual_accuracy: 6,
    usual_counts: &[
        4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1,
        2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1,
    ],
};

#[rustfmt::skip]
const OFFSETS: Kind = Kind {
    alphabet: Alphabet { most_accuracy: 8, least: 1, extra_bits: &[
        0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
        16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
    ] },
    usual_accuracy: 5,
    usual_counts: &[
        1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1,
        1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1,
    ],
};

#[rustfmt::skip]
const MATCH_LENGTHS: Kind = Kind {
    alphabet: Alphabet { most_accuracy: 9, least: 3, extra_bits: &[
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16,
    ] },
    usual_accuracy: 6,
    usual_counts: &[
        1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1,
        1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
        1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1,
    ],
};

/// What a frame's blocks hand on to each other.
pub struct Sequences {
    tables: [FseTable; 3],
    /// The offsets of the last matches, the latest first.
    recent: [usize; 3],
}

impl Default for Sequences {
    fn default() -> Sequences {
        Sequences { tables: Default::default(), recent: [1, 4, 8] }
    }
}

impl Sequences {
    /// Takes the count of sequences, and their tables.
    fn header(&mut self, block: &mut &[u8]) -> Option<u64> {
        const USUAL: u64 = 0;
        const ONE_SYMBOL: u64 = 1;
        const DESCRIBED: u64 = 2;
        let count = match number(block, 1)? {
            255 => number(block, 2)? + 0x7f00,
            high @ 128.. => (high - 128) << 8 | number(block, 1)?,
            count => count,
        };
        if count == 0 {
            return Some(0);
        }
        let modes = number(block, 1).filter(|modes| modes & 3 == 0)?;
        let kinds = [(&LITERAL_LENGTHS, 6), (&OFFSETS, 4), (&MATCH_LENGTHS, 2)];
        for (table, (kind, shift)) in self.tables.iter_mut().zip(kinds) {
            match modes >> shift & 3 {
                USUAL => table.build(kind.usual_counts, kind.usual_accuracy, &kind.alphabet)?,
                ONE_SYMBOL => {
                    let mut counts = vec![0; number(block, 1)? as usize];
                    counts.push(1);
                    table.build(&counts, 0, &kind.alphabet)?
                }
                DESCRIBED => table.read(block, &kind.alphabet)?,
                _ => {}
            }
        }
        Some(count)
    }

    /// Appends a block to the `written` bytes of its frame, and tells how many there are then.
    pub fn execute(
        &mut self,
        mut block: &[u8],
        mut literals: &[u8],
        output: &mut [u8],
        mut written: usize,
    ) -> Result<usize, Failure> {
        let count = self.header(&mut block).ok_or(Damaged)? as u32;
        if count > 0 {
            written = self.run(count, block, &mut literals, output, written)?;
        }
        let rest = &literals[..literals.len().checked_sub(SLACK).ok_or(Damaged)?];
        output.get_mut(written..written + rest.len()).ok_or(Overflow)?.copy_from_slice(rest);
        Ok(written + rest.len())
    }

    #[inline(never)]
    fn run(
        &mut self,
        mut count: u32,
        stored: &[u8],
        all_literals: &mut &[u8],
        output: &mut [u8],
        mut written: usize,
    ) -> Result<usize, Failure> {
        let [literal_lengths, offsets, match_lengths] = &self.tables;
        let (mut literals, mut recent) = (*all_literals, self.recent);
        let mut bits = Bits::new(stored).ok_or(Damaged)?;
        bits.refill();
        let mut literal = literal_lengths.first(&mut bits).ok_or(Damaged)?;
        let mut offset = offsets.first(&mut bits).ok_or(Damaged)?;
        let mut matched = match_lengths.first(&mut bits).ok_or(Damaged)?;
        loop {
            bits.refill();
            let offset_code = offset.base as usize + bits.take(offset.extra_bits);
            let match_len = matched.base as usize + bits.take(matched.extra_bits);
            // The three states take up to 26 bits more.
            if offset.extra_bits + matched.extra_bits + literal.extra_bits > 31 {
                bits.refill();
            }
            let literal_len = literal.base as usize + bits.take(literal.extra_bits);
            recent = with_offset(recent, offset_code, literal_len);

            copy_literals(literals, literal_len, output, written)?;
            (literals, written) = (&literals[literal_len..], written + literal_len);
            copy_match(recent[0], match_len, output, written)?;
            written += match_len;

            count -= 1;
            if count == 0 {
                break;
            }
            literal = literal_lengths.after(literal, &mut bits);
            matched = match_lengths.after(matched, &mut bits);
            offset = offsets.after(offset, &mut bits);
        }
        (*all_literals, self.recent) = (literals, recent);
        if bits.left == 0 { Ok(written) } else { Err(Damaged) }
    }
}

/// Codes up to 3 repeat a recent offset. Without literals, the latest would have been a longer match.
#[inline(always)]
fn with_offset([first, second, third]: [usize; 3], code: usize, literal_len: usize) -> [usize; 3] {
    if code > 3 {
        return [code - 3, first, second];
    }
    match code + usize::from(literal_len == 0) {
        1 => [first, second, third],
        2 => [second, first, third],
        3 => [third, first, second],
        _ => [first.wrapping_sub(1), first, second],
    }
}

/// Both copies may write past their end, where later ones write again.
#[inline(always)]
fn copy_literals(literals: &[u8], len: usize, output: &mut [u8], at: usize) -> Result<(), Failure> {
    match (literals.first_chunk::<SLACK>(), output[at..].first_chunk_mut()) {
        (Some(vector), Some(place)) if len <= SLACK => *place = *vector,
        _ => {
            let own = literals.get(..len).ok_or(Damaged)?;
            output.get_mut(at..at + len).ok_or(Overflow)?.copy_from_slice(own);
        }
    }
    Ok(())
}

#[inline(always)]
fn copy_match(offset: usize, len: usize, output: &mut [u8], at: usize) -> Result<(), Failure> {
    if offset.wrapping_sub(1) >= at {
        return Err(Damaged);
    }
    match output.get_mut(at - offset..at + SLACK) {
        Some(span) if len <= SLACK && len <= offset => span.copy_within(..SLACK, offset),
        _ => repeat(output.get_mut(at - offset..at + len).ok_or(Overflow)?, offset),
    }
    Ok(())
}

/// Fills a span with its first `period` bytes, again and again.
fn repeat(span: &mut [u8], period: usize) {
    const SHORT: usize = 128;
    let mut done = period;
    if span.len() - done <= SHORT {
        while period >= SLACK && done + SLACK <= span.len() {
            span.copy_within(done - period..done - period + SLACK, done);
            done += SLACK;
        }
        return (done..span.len()).for_each(|at| span[at] = span[at - period]);
    }
    while done < span.len() {
        let piece = done.min(span.len() - done);
        span.copy_within(..piece, done);
        done += piece;
    }
}
