//! Which split a file belongs to, by the words in its path.

use foldhash::HashMap;

use super::series::CountedName;
use crate::format::file_names::base_name;

/// The usual splits in their usual order, each with the words that `datasets` knows it by.
const SPLITS: [(&str, &[&str]); 3] = [
    ("train", &["train", "training"]),
    ("validation", &["validation", "valid", "val", "dev"]),
    ("test", &["test", "testing", "eval", "evaluation"]),
];

/// Where a key names its split.
pub struct Mention<'a> {
    pub split: &'a str,
    /// The folders before it, which tell one subset from another.
    pub before: &'a str,
}

/// The usual split that a name has a word for, unless it has words for several.
pub fn named_in(name: &str) -> Option<&'static str> {
    // `split=train` is a column.
    if name.contains('=') {
        return None;
    }
    // CIFAR-10 has these beside its `test_batch`.
    if name.starts_with("data_batch_") {
        return Some("train");
    }
    let mut named = SPLITS.iter().filter(|(_, words)| word_in(name, words).is_some());
    named.next().filter(|_| named.next().is_none()).map(|(split, _)| *split)
}

/// The first word of a name that is among `words`.
fn word_in(name: &str, words: &[&'static str]) -> Option<&'static str> {
    let known = |word: &str| words.iter().copied().find(|own| word.eq_ignore_ascii_case(own));
    name.split(|letter: char| !letter.is_alphabetic()).find_map(known)
}

/// Two keys that have different words for one split, if all the keys have a word for it.
pub fn named_differently<'a>(keys: &[&'a str]) -> Option<[&'a str; 2]> {
    SPLITS.iter().find_map(|(_, words)| {
        let own: Vec<_> = keys.iter().map(|key| word_in(key, words)).collect::<Option<_>>()?;
        Some([*keys.first()?, keys[own.iter().position(|word| *word != own[0])?]])
    })
}

/// The outermost mention of a split among the first `depth` segments of a key.
pub fn mention(key: &str, depth: usize) -> Option<Mention<'_>> {
    let mut start = 0;
    key.split('/').take(depth).find_map(|segment| {
        let before = &key[..start];
        start += segment.len() + 1;
        named_in(segment).map(|split| Mention { split, before })
    })
}

/// The splits of keys that are all named as the Hub names shards, where any word is a split:
/// `unsupervised-00000-of-00001`. `None` unless some are usual splits.
pub fn of_counted_names<'a>(keys: &[&'a str]) -> Option<Vec<Mention<'a>>> {
    let stem = |key: &&'a str| Some(CountedName::of(base_name(key))?.stem);
    let stems: Vec<&str> = keys.iter().map(stem).collect::<Option<_>>()?;
    // `validation_matched` and `validation_mismatched` keep their own names.
    let mut only_stem: HashMap<&str, Option<&str>> = HashMap::default();
    for &stem in &stems {
        let Some(split) = named_in(stem) else { continue };
        only_stem.entry(split).or_insert(Some(stem)).take_if(|earlier| *earlier != stem);
    }
    let mention = |(key, stem): (&&'a str, &'a str)| Mention {
        split: named_in(stem).filter(|split| only_stem[split].is_some()).unwrap_or(stem),
        before: &key[..key.len() - base_name(key).len()],
    };
    (!only_stem.is_empty()).then(|| keys.iter().zip(stems).map(mention).collect())
}

/// Where a split stands among others: the usual ones come first.
pub fn rank(split: &str) -> usize {
    let usual = named_in(split);
    SPLITS.iter().position(|(own, _)| Some(*own) == usual).unwrap_or(SPLITS.len())
}
