//! Python's sets of characters: `\w`, `\d`, `\s`, and the letters that differ only in case.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// The planes after this hold no letters, numbers or spaces.
const LAST_ORDINARY: char = '\u{3FFFF}';
/// The planes after this hold nothing that has a case.
const LAST_CASED: char = '\u{1FFFF}';

/// Unlike Unicode's own definition, it leaves out combining marks and takes in `²` and `½`.
pub fn is_word(char: char) -> bool {
    use GeneralCategoryGroup::{Letter, Number};
    match char.is_ascii() {
        true => char.is_ascii_alphanumeric() || char == '_',
        false => matches!(char.general_category_group(), Letter | Number),
    }
}

/// As `str.isspace`, which counts four ASCII separators too.
pub fn is_space(char: char) -> bool {
    char.is_whitespace() || ('\x1c'..='\x1f').contains(&char)
}

fn is_digit(char: char) -> bool {
    char.is_numeric() && char.general_category() == GeneralCategory::DecimalNumber
}

/// The code points from `first` to `last`, but for surrogates, which no text holds.
pub fn between(first: u32, last: u32) -> ClassUnicode {
    let first = char::from_u32(first).unwrap_or('\u{E000}');
    let last = char::from_u32(last).unwrap_or('\u{D7FF}');
    ClassUnicode::new((first <= last).then(|| ClassUnicodeRange::new(first, last)))
}

fn all_that(holds: fn(char) -> bool) -> ClassUnicode {
    let mut ranges: Vec<ClassUnicodeRange> = Vec::new();
    for char in ('\0'..=LAST_ORDINARY).filter(|&char| holds(char)) {
        let before = ranges.pop_if(|range| range.end() as u32 + 1 == char as u32);
        ranges.push(ClassUnicodeRange::new(before.map_or(char, |range| range.start()), char));
    }
    ClassUnicode::new(ranges)
}

/// What a backslash and this letter stand for, if that is a set.
pub fn named(letter: char, is_ascii: bool) -> Option<ClassUnicode> {
    static WORD: LazyLock<ClassUnicode> = LazyLock::new(|| all_that(is_word));
    static DIGIT: LazyLock<ClassUnicode> = LazyLock::new(|| all_that(is_digit));
    static SPACE: LazyLock<ClassUnicode> = LazyLock::new(|| all_that(is_space));
    let mut class = match letter.to_ascii_lowercase() {
        'w' => WORD.clone(),
        'd' => DIGIT.clone(),
        's' => SPACE.clone(),
        _ => return None,
    };
    if is_ascii {
        class.intersect(&between(0, 0x7f));
        class.difference(&between(0x1c, 0x1f));
    }
    if letter.is_ascii_uppercase() {
        class.negate();
    }
    Some(class)
}

/// To `re`, two letters are alike if their lower cases have the same upper case: `s`, `S` and `ſ`.
#[derive(Default)]
struct Cases {
    /// Each letter in order, with its position in `alike`.
    letters: Vec<(char, usize)>,
    alike: Vec<Vec<char>>,
}

static CASES: LazyLock<Cases> = LazyLock::new(|| {
    let (mut cases, mut positions) = (Cases::default(), HashMap::<String, usize>::default());
    for letter in '\0'..=LAST_CASED {
        let lower = letter.to_lowercase().next().unwrap_or(letter);
        if lower == letter && !letter.is_lowercase() {
            continue;
        }
        let next = positions.len();
        let position = *positions.entry(lower.to_uppercase().to_string()).or_insert(next);
        cases.alike.resize(positions.len(), Vec::new());
        cases.alike[position].push(letter);
        cases.letters.push((letter, position));
    }
    cases
});

/// A class with the other cases of its letters.
pub fn in_any_case(class: &ClassUnicode, is_ascii: bool) -> ClassUnicode {
    let mut ranges = class.ranges().to_vec();
    for range in class.ranges() {
        let first = CASES.letters.partition_point(|&(letter, _)| letter < range.start());
        let within = CASES.letters[first..].iter().take_while(|(letter, _)| *letter <= range.end());
        for &(letter, position) in within {
            let counts = |other: &&char| !is_ascii || letter.is_ascii() && other.is_ascii();
            let others = CASES.alike[position].iter().filter(counts);
            ranges.extend(others.map(|&other| ClassUnicodeRange::new(other, other)));
        }
    }
    ClassUnicode::new(ranges)
}
