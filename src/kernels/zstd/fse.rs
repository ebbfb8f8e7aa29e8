//! Finite state entropy: each state has a symbol, and tells how many bits lead to the next.

use super::bits::{Bits, little_endian};

const STATES: usize = 512;

/// A symbol stands for `base` plus the number in `extra_bits` further bits.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub struct State {
    pub base: u32,
    pub extra_bits: u8,
    bits: u8,
    next: u16,
}

/// What the symbols of one kind of table mean, and how large such a table may be.
pub struct Alphabet {
    pub most_accuracy: u8,
    /// Symbol 0 stands for this, and each of the others follows on from the one before.
    pub least: u32,
    pub extra_bits: &'static [u8],
}

pub struct FseTable {
    states: [State; STATES],
    /// The bits of a state's number, once the table is built.
    accuracy: Option<u8>,
}

impl Default for FseTable {
    fn default() -> FseTable {
        FseTable { states: [State::default(); STATES], accuracy: None }
    }
}

impl FseTable {
    #[inline(always)]
    pub fn first(&self, bits: &mut Bits) -> Option<&State> {
        Some(&self.states[bits.take(self.accuracy?) % STATES])
    }

    #[inline(always)]
    pub fn after(&self, state: &State, bits: &mut Bits) -> &State {
        &self.states[(usize::from(state.next) + bits.take(state.bits)) % STATES]
    }

    /// Takes a description of how many states each symbol has.
    pub fn read(&mut self, input: &mut &[u8], alphabet: &Alphabet) -> Option<()> {
        let peek = |at: usize, count: u32| {
            Some((little_endian(input.get(at / 8..)?) >> (at % 8)) as i32 & ((1 << count) - 1))
        };
        let accuracy = Some(peek(0, 4)? as u8 + 5).filter(|&own| own <= alphabet.most_accuracy)?;
        let (mut at, mut left, mut counts) = (4, 1i32 << accuracy, Vec::new());
        while left > 0 && counts.len() < alphabet.extra_bits.len() {
            // The numbers from 0 to `left + 1` are possible, and the lowest take one bit less.
            let short = (left + 1).ilog2();
            let spare = (2 << short) - (left + 2);
            let (low, whole) = (peek(at, short)?, peek(at, short + 1)?);
            let number = if low < spare || low == whole { low } else { whole - spare };
            at += short as usize + usize::from(low >= spare);
            counts.push(number as i16 - 1);
            left -= (number - 1).abs();
            let mut more_are_unused = number == 1;
            while more_are_unused {
                let unused = peek(at, 2)?;
                counts.resize(counts.len() + unused as usize, 0);
                (at, more_are_unused) = (at + 2, unused == 3);
            }
        }
        input.split_off(..at.div_ceil(8)).filter(|_| left == 0)?;
        self.build(&counts, accuracy, alphabet)
    }

    /// The counts add up to the number of states. One of -1 is a rare symbol, which has one.
    pub fn build(&mut self, counts: &[i16], accuracy: u8, alphabet: &Alphabet) -> Option<()> {
        let extra_bits = alphabet.extra_bits.get(..counts.len())?;
        let size = 1usize << accuracy;
        let (mut symbols, mut end, mut at) = ([0u8; STATES], size, 0);
        for (symbol, _) in (0..).zip(counts).filter(|(_, count)| **count < 0) {
            end -= 1;
            symbols[end] = symbol;
        }
        let stride = (size >> 1) + (size >> 3) + 3;
        for (symbol, &count) in (0..).zip(counts) {
            for _ in 0..count {
                symbols[at] = symbol;
                at = (at + stride) & (size - 1);
                while at >= end {
                    at = (at + stride) & (size - 1);
                }
            }
        }
        let (mut base, mut meanings) = (alphabet.least, Vec::with_capacity(counts.len()));
        for (&extra_bits, count) in extra_bits.iter().zip(counts) {
            meanings.push(State { base, extra_bits, bits: 0, next: count.unsigned_abs() });
            base = base.wrapping_add(1 << extra_bits);
        }
        for (state, &symbol) in self.states.iter_mut().zip(&symbols[..size]) {
            let own = &mut meanings[usize::from(symbol)];
            let bits = accuracy - own.next.ilog2() as u8;
            *state = State { bits, next: (own.next << bits) - size as u16, ..*own };
            own.next += 1;
        }
        self.accuracy = Some(accuracy);
        Some(())
    }
}
