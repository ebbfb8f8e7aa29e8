//! Python's regular expressions, in time that is linear in the text.
//!
//! ```text
//! text --parse--> Hir --regex-automata--> NFA --> lazy DFA: whether it matches, where it can tell
//!                                             \-> Simulation: the rest, and the groups
//! ```
//!
//! The library's own syntax, word boundaries, `$` and rule for empty matches all differ from
//! Python's. So the pattern is parsed here, and `Simulation` gives the assertions Python's meaning.

mod classes;
mod escapes;
mod flags;
mod measure;
mod parse;
mod sets;
mod simulation;
mod template;

use std::cell::RefCell;

use memchr::{memchr, memchr2};
use regex_automata::Input;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, NFA};
use regex_automata::util::look::Look;

use crate::{Result, limits};
pub use classes::is_space;
use simulation::{DOLLAR, Simulation};
use template::Template;

/// A compiled pattern.
pub struct Pattern {
    nfa: NFA,
    quick: Option<(DFA, RefCell<Cache>)>,
    simulation: RefCell<Simulation>,
}

impl Pattern {
    pub fn new(source: &str, ignores_case: bool) -> Result<Pattern> {
        Pattern::compile(&parse::parse(source, ignores_case)?, 0)
    }

    /// It will tell the places of the first `groups` groups, of which the whole match is one.
    fn compile(parsed: &parse::Parsed, groups: usize) -> Result<Pattern> {
        let config = thompson::Config::new().nfa_size_limit(Some(limits::PATTERN_BYTES));
        let nfa = NFA::compiler().configure(config).build_from_hir(&parsed.hir);
        let nfa = nfa.map_err(|_| parse::too_large())?;
        // It gives up on a word boundary among non-ASCII text, and where its states do not repeat.
        let config = DFA::config()
            .unicode_word_boundary(true)
            .skip_cache_capacity_check(true)
            .minimum_cache_clear_count(Some(3))
            .minimum_bytes_per_state(Some(10));
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa.clone()).ok();
        // An ASCII `\B` would hold within a character.
        let dfa = dfa.filter(|_| !nfa.look_set_any().contains(Look::WordAsciiNegate));
        let quick = dfa.map(|dfa| {
            let cache = dfa.create_cache();
            (dfa, cache.into())
        });
        Ok(Pattern { simulation: Simulation::new(nfa.clone(), groups).into(), nfa, quick })
    }

    /// As `re.search`.
    pub fn is_in(&self, text: &[u8]) -> bool {
        self.quick_answer(text).unwrap_or_else(|| self.simulation.borrow_mut().is_in(text))
    }

    fn quick_answer(&self, text: &[u8]) -> Option<bool> {
        let (dfa, cache) = self.quick.as_ref()?;
        let found = dfa.try_search_fwd(&mut cache.borrow_mut(), &Input::new(text).earliest(true));
        let is_found = found.ok()?.is_some();
        // To the DFA, `$` holds before any line break, but not between `\r` and `\n`.
        let doubt = || if is_found { memchr2(b'\r', b'\n', text) } else { memchr(b'\r', text) };
        (!self.nfa.look_set_any().contains(DOLLAR) || doubt().is_none()).then_some(is_found)
    }
}

/// A pattern, and what its matches are to become.
pub struct Substitution {
    pattern: Pattern,
    template: Template,
}

impl Substitution {
    pub fn new(source: &str, template: &str, ignores_case: bool) -> Result<Substitution> {
        let parsed = parse::parse(source, ignores_case)?;
        ensure!(
            !parsed.repeats_empty,
            Unsupported,
            "The pattern repeats something that may be empty, as (a*)* does, so what Python \
             would replace depends on its backtracking. Make the inner part take a character."
        );
        let template = Template::parse(template, &parsed.group_names)?;
        Ok(Substitution { pattern: Pattern::compile(&parsed, template.groups())?, template })
    }

    /// Of plain text by plain text, in any letter case.
    pub fn caseless(old: &str, new: &str) -> Result<Substitution> {
        Substitution::new(&regex_syntax::escape(old), &new.replace('\\', r"\\"), true)
    }

    /// Appends what `re.sub` gives.
    pub fn apply(&self, text: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let mut done = 0;
        if self.pattern.quick_answer(text) != Some(false) {
            self.pattern.simulation.borrow_mut().each_match(text, &mut |places| {
                out.extend_from_slice(&text[done..places[0]]);
                done = places[1];
                self.template.expand(text, places, out)
            })?;
        }
        out.extend_from_slice(&text[done..]);
        Ok(())
    }
}
