//! What `re.sub` puts in a match's place: text, and groups such as `\1` or `\g<name>`.

use super::escapes::{Reader, unknown_escape};
use super::simulation::UNSET;
use crate::{Result, limits};

/// Every thread of a search carries the places of all groups up to the last that is used.
const LAST_GROUP: usize = 99;

pub struct Template {
    /// Each group, after the text that comes before it.
    groups: Vec<(String, usize)>,
    ending: String,
}

impl Template {
    pub fn parse(source: &str, group_names: &[String]) -> Result<Template> {
        let (mut input, mut groups, mut text) = (Reader(source), Vec::new(), String::new());
        while let Some(char) = input.next() {
            if char != '\\' || input.accept("\\") {
                text.push(char);
            } else if input.accept("g<") {
                groups.push((std::mem::take(&mut text), group(input.until('>')?, group_names)?));
            } else if input.is_at_group() {
                groups.push((std::mem::take(&mut text), group(input.digits(10, 2), group_names)?));
            } else if let Some(code) = input.control()? {
                text.extend(char::from_u32(code));
            } else {
                match input.escaped()? {
                    letter if letter.is_ascii_alphabetic() => return Err(unknown_escape(letter)),
                    other => text.extend(['\\', other]),
                }
            }
        }
        Ok(Template { groups, ending: text })
    }

    /// How many groups' places it needs, with the whole match as the first.
    pub fn groups(&self) -> usize {
        1 + self.groups.iter().map(|(_, group)| *group).max().unwrap_or(0)
    }

    /// `places` are each group's start and end. One that took no part in the match is empty.
    pub fn expand(&self, text: &[u8], places: &[usize], out: &mut Vec<u8>) -> Result<()> {
        for (before, group) in &self.groups {
            out.extend_from_slice(before.as_bytes());
            if places[2 * group] != UNSET {
                out.extend_from_slice(&text[places[2 * group]..places[2 * group + 1]]);
            }
            limits::text(out.len())?;
        }
        out.extend_from_slice(self.ending.as_bytes());
        limits::text(out.len())
    }
}

fn group(name: &str, names: &[String]) -> Result<usize> {
    let named = || Some(1 + names.iter().position(|own| own == name && !own.is_empty())?);
    let Some(number) = name.parse().ok().or_else(named).filter(|&at| at <= names.len()) else {
        bail!(Argument, "The replacement uses the group \"{name}\", which the pattern lacks.");
    };
    ensure!(number <= LAST_GROUP, Limit, "A replacement can use the first {LAST_GROUP} groups.");
    Ok(number)
}
