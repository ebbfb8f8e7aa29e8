//! Follows all paths through an NFA at once, in Python's order of preference: a Pike VM.

use std::mem::swap;

use regex_automata::nfa::thompson::{NFA, State};
use regex_automata::util::look::Look;
use regex_automata::util::primitives::StateID;

use super::classes::is_word;
use crate::Result;

/// Stands for Python's `$`, which the library lacks: the end, or just before a last `\n`.
pub const DOLLAR: Look = Look::EndCRLF;
/// The place of a group that has not matched.
pub const UNSET: usize = usize::MAX;

/// The paths that have reached some place in the text, the preferred one first.
#[derive(Default)]
struct Threads {
    states: Vec<StateID>,
    /// The places of each one's groups, end to end.
    places: Vec<usize>,
    /// How many at the front are known never to match. They keep others from going the same way.
    doomed: usize,
}

enum Task {
    Visit(StateID),
    Restore { slot: usize, place: usize },
}

pub struct Simulation {
    nfa: NFA,
    /// Whether a match can start at each byte.
    starts: [bool; 256],
    current: Threads,
    next: Threads,
    /// The round in which each state was last reached. Only the first path to reach it goes on.
    reached: Vec<u64>,
    round: u64,
    tasks: Vec<Task>,
    /// The groups' places on the path that is being followed.
    places: Vec<usize>,
    /// Those of the best match so far.
    found: Vec<usize>,
    /// The paths that were preferred to it where it ended. The next search starts there, and would
    /// take quadratic time if it had to see them fail again.
    failed: Vec<StateID>,
}

impl Simulation {
    /// Without `groups`, a search stops at the first match that it meets.
    pub fn new(nfa: NFA, groups: usize) -> Simulation {
        let mut simulation = Simulation {
            starts: [false; 256],
            current: Threads::default(),
            next: Threads::default(),
            reached: vec![0; nfa.states().len()],
            round: 1,
            tasks: Vec::new(),
            places: vec![UNSET; 2 * groups],
            found: vec![UNSET; 2 * groups],
            failed: Vec::new(),
            nfa,
        };
        simulation.follow(simulation.nfa.start_anchored(), None, 0);
        for state in simulation.next.states.iter().map(|&state| simulation.nfa.state(state)) {
            for byte in 0..=u8::MAX {
                let is_taken = matches!(state, State::Match { .. }) || after(state, byte).is_some();
                simulation.starts[usize::from(byte)] |= is_taken && !is_within_character(byte);
            }
        }
        simulation
    }

    pub fn is_in(&mut self, text: &[u8]) -> bool {
        self.failed.clear();
        self.search(text, 0, false)
    }

    /// Visits the places of each match's groups. After an empty match comes no other at its place.
    pub fn each_match(
        &mut self,
        text: &[u8],
        visit: &mut dyn FnMut(&[usize]) -> Result<()>,
    ) -> Result<()> {
        self.failed.clear();
        let (mut from, mut must_advance) = (0, false);
        while self.search(text, from, must_advance) {
            visit(&self.found)?;
            (from, must_advance) = (self.found[1], self.found[0] == self.found[1]);
        }
        Ok(())
    }

    fn search(&mut self, text: &[u8], from: usize, must_advance: bool) -> bool {
        let can_start =
            |starts: &[bool; 256], at| text.get(at).is_none_or(|&b: &u8| starts[b as usize]);
        self.begin_round();
        self.next.states.append(&mut self.failed);
        self.next.doomed = self.next.states.len();
        self.next.places.resize(self.next.doomed * self.places.len(), UNSET);
        self.next.states.iter().for_each(|state| self.reached[state.as_usize()] = self.round);

        let (mut at, mut is_found) = (from, false);
        while at <= text.len() {
            if self.next.states.len() == self.next.doomed
                && (is_found || at > 0 && self.nfa.is_always_start_anchored())
            {
                break;
            }
            if self.next.states.is_empty() {
                at = (at..).find(|&at| can_start(&self.starts, at)).unwrap_or(at);
                self.round += 1;
            }
            if !is_found && can_start(&self.starts, at) {
                self.places.fill(UNSET);
                self.follow(self.nfa.start_anchored(), Some(text), at);
            }
            is_found |= self.step(text, at, !must_advance || at > from);
            if is_found && self.places.is_empty() {
                break;
            }
            at += 1;
        }
        is_found
    }

    fn begin_round(&mut self) {
        self.round += 1;
        self.next.states.clear();
        self.next.places.clear();
        self.next.doomed = 0;
    }

    /// Takes each thread past one byte, up to the first that has matched. Tells whether one has.
    fn step(&mut self, text: &[u8], at: usize, may_end: bool) -> bool {
        swap(&mut self.current, &mut self.next);
        self.begin_round();
        let width = self.places.len();
        for thread in 0..self.current.states.len() {
            let state = self.nfa.state(self.current.states[thread]);
            let places = &self.current.places[thread * width..][..width];
            if may_end && matches!(state, State::Match { .. }) {
                self.found.copy_from_slice(places);
                self.failed.clear();
                self.failed.extend_from_slice(&self.current.states[..thread]);
                return true;
            }
            if let Some(state) = text.get(at).and_then(|&byte| after(state, byte)) {
                self.places.copy_from_slice(places);
                self.follow(state, Some(text), at + 1);
            }
            if thread < self.current.doomed {
                self.next.doomed = self.next.states.len();
            }
        }
        false
    }

    /// Adds a thread for each state that a path leads to without a byte. Without a text, every
    /// assertion holds.
    fn follow(&mut self, state: StateID, text: Option<&[u8]>, at: usize) {
        self.tasks.push(Task::Visit(state));
        while let Some(task) = self.tasks.pop() {
            let state = match task {
                Task::Visit(state) if self.reached[state.as_usize()] == self.round => continue,
                Task::Visit(state) => state,
                Task::Restore { slot, place } => {
                    self.places[slot] = place;
                    continue;
                }
            };
            self.reached[state.as_usize()] = self.round;
            match self.nfa.state(state) {
                State::Union { alternates } => {
                    self.tasks.extend(alternates.iter().rev().copied().map(Task::Visit));
                }
                State::BinaryUnion { alt1, alt2 } => {
                    self.tasks.extend([Task::Visit(*alt2), Task::Visit(*alt1)]);
                }
                &State::Look { look, next } => {
                    if text.is_none_or(|text| holds(&self.nfa, look, text, at)) {
                        self.tasks.push(Task::Visit(next));
                    }
                }
                &State::Capture { slot, next, .. } => {
                    if let Some(place) = self.places.get_mut(slot.as_usize()) {
                        self.tasks.push(Task::Restore { slot: slot.as_usize(), place: *place });
                        *place = at;
                    }
                    self.tasks.push(Task::Visit(next));
                }
                _ => {
                    self.next.states.push(state);
                    self.next.places.extend_from_slice(&self.places);
                }
            }
        }
    }
}

fn after(state: &State, byte: u8) -> Option<StateID> {
    match state {
        State::ByteRange { trans } => trans.matches_byte(byte).then_some(trans.next),
        State::Sparse(transitions) => transitions.matches_byte(byte),
        State::Dense(transitions) => transitions.matches_byte(byte),
        _ => None,
    }
}

fn is_within_character(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

fn holds(nfa: &NFA, look: Look, text: &[u8], at: usize) -> bool {
    let is_word_at = |start: usize| {
        let bytes = &text[start..text.len().min(start + 4)];
        let first = bytes.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        first.is_some_and(is_word)
    };
    let is_boundary = || {
        let before = (at.saturating_sub(4)..at).rfind(|&start| !is_within_character(text[start]));
        before.is_some_and(is_word_at) != is_word_at(at)
    };
    match look {
        DOLLAR => matches!(text[at..], [] | [b'\n']),
        Look::WordUnicode => is_boundary(),
        Look::WordUnicodeNegate => !is_boundary(),
        _ => nfa.look_matcher().matches(look, text, at),
    }
}
