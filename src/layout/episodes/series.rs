//! Tells a group of episodes from names, and from a look into a few of them.

use foldhash::HashMap;

use super::contents::Contents;
use super::{ENVIRONMENT, EPISODES};
use crate::Result;
use crate::array::sort_by;
use crate::format::common_storage;
use crate::layout::LAYOUTS;
use crate::layout::encoding::{is_column, text_attribute};
use crate::layout::nodes::{BATCH, rows_of, set_aside, sifted};
use crate::layout::splits::SPLITS;
use crate::tree::{Form, Node, Origin, unify};

/// How many episodes are compared.
const SAMPLED: usize = 8;
/// Fewer groups than this are episodes only if they are numbered.
const LEAST_UNNUMBERED: usize = 4;

pub struct Series {
    /// In natural order.
    pub names: Vec<String>,
    /// The group's other children, such as `metadata`.
    pub others: Vec<Node>,
}

impl Series {
    pub fn of(root: &Node, group: &Node) -> Result<Option<Series>> {
        if !group.is_group() || group.origin != Origin::Plain {
            return Ok(None);
        }
        let (names, others) = divide(group.names()?);
        let least = match names.first() {
            Some(_) if is_robomimic(group) => 1,
            Some(first) if is_numbered(first) => 2,
            _ => LEAST_UNNUMBERED,
        };
        let is_split = |name: &String| SPLITS.iter().any(|split| split.word == name);
        if names.len() < least || others.len() > BATCH || names.iter().any(is_split) {
            return Ok(None);
        }
        // What is damaged is passed over here, and reported by the table.
        let open = |names: &mut dyn Iterator<Item = &String>| {
            sifted(names.map(|name| group.child(name)), &mut Vec::new())
        };
        let sample = open(&mut names.iter().step_by(names.len().div_ceil(SAMPLED)))?;
        if sample.len() < least
            || !sample.iter().all(Node::is_group)
            || !are_alike(root, &sample, is_robomimic(group))?
        {
            return Ok(None);
        }
        // A group with arrays of its own is a table of those.
        let others = open(&mut others.iter())?;
        let unnumbered = open(&mut names.iter().take(BATCH).filter(|name| !is_numbered(name)))?;
        if others.iter().chain(&unnumbered).any(|node| rows_of(node).is_some()) {
            return Ok(None);
        }
        let mut keyed: Vec<_> = names.into_iter().map(|name| (padded(&name), name)).collect();
        sort_by(&mut keyed, Ord::cmp);
        Ok(Some(Series { names: keyed.into_iter().map(|(_, name)| name).collect(), others }))
    }
}

pub fn is_robomimic(group: &Node) -> bool {
    text_attribute(group, ENVIRONMENT).is_some()
}

pub fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit()
}

fn is_numbered(name: &str) -> bool {
    name.contains(is_digit)
}

/// The names that differ only in their numbers, and the rest. Unless the first are at least half of
/// all, names tell nothing, and any may be an episode's.
fn divide(names: Vec<String>) -> (Vec<String>, Vec<String>) {
    let stem = |name: &str| is_numbered(name).then(|| name.replace(is_digit, ""));
    let mut counts: HashMap<String, usize> = HashMap::default();
    for stem in names.iter().filter_map(|name| stem(name)) {
        *counts.entry(stem).or_default() += 1;
    }
    let usual = counts.into_iter().max_by(|one, other| (one.1, &one.0).cmp(&(other.1, &other.0)));
    match usual.filter(|(_, count)| 2 * count >= names.len()) {
        Some((usual, _)) => names.into_iter().partition(|name| stem(name).as_ref() == Some(&usual)),
        None if names.len() >= LEAST_UNNUMBERED => (names, Vec::new()),
        None => (Vec::new(), names),
    }
}

/// A name in which all numbers are equally wide, so that `2` sorts before `10`.
fn padded(name: &str) -> Vec<u8> {
    let mut padded = Vec::new();
    for piece in name.as_bytes().chunk_by(|one, next| one.is_ascii_digit() && next.is_ascii_digit())
    {
        let width = if piece[0].is_ascii_digit() { 20usize } else { 0 };
        padded.resize(padded.len() + width.saturating_sub(piece.len()), b'0');
        padded.extend_from_slice(piece);
    }
    padded
}

/// Whether some groups hold no convention of their own, and most of their arrays are in all of
/// them. Arrays of one name must have items that can be joined, unless they `may_clash`.
fn are_alike(root: &Node, groups: &[Node], may_clash: bool) -> Result<bool> {
    let (mut by_name, mut most) = (HashMap::<String, Vec<Form>>::default(), 0);
    for group in groups {
        if is_column(group) || has_own_layout(root, group)? {
            return Ok(false);
        }
        let Some(contents) = set_aside(Contents::of(group, &|_| true), &mut Vec::new())? else {
            return Ok(false);
        };
        for (_, member) in contents.copy.children()?.iter().filter(|member| member.1.is_group()) {
            if has_own_layout(root, member)? {
                return Ok(false);
            }
        }
        let mut arrays = contents.arrays;
        arrays.retain(|(_, array)| !array.form().shape.is_empty());
        most = most.max(arrays.len());
        for (name, array) in arrays {
            by_name.entry(name).or_default().push(array.form().clone());
        }
    }
    let shared = by_name.values().filter(|forms| forms.len() == groups.len());
    Ok(2 * shared.count() > most && (may_clash || by_name.values().all(|forms| can_join(forms))))
}

/// An empty array's type is often only a default, and tells nothing.
fn can_join(arrays: &[Form]) -> bool {
    let mut items = arrays.iter().filter(|form| form.rows() > 0).map(|form| form.inside(1));
    let join = |common: Form, item: Form| unify(&common, Some(&item), common_storage);
    items.next().and_then(|first| items.try_fold(first, join)).is_some()
}

fn has_own_layout(root: &Node, group: &Node) -> Result<bool> {
    let others = LAYOUTS.iter().filter(|spec| spec.name != EPISODES.name);
    for recognise in others.filter_map(|spec| spec.recognise) {
        // A broken convention is still one.
        if !matches!(set_aside(recognise(root, group), &mut Vec::new())?, Some(None)) {
            return Ok(true);
        }
    }
    Ok(false)
}
