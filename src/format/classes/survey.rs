//! Whether a store's files are pictures or sounds in class folders, to go by their names alone.

use foldhash::HashSet;

use super::media::{AUDIO, IMAGE, column_for};
use crate::format::file_names::{base_name, is_hidden, is_picture_or_sound, is_skipped, suffix};
use crate::source::{Store, StoreKind};

/// What `datasets` reads further columns from.
const METADATA: &[&str] = &["metadata.csv", "metadata.jsonl", "metadata.parquet"];
/// The suffixes of what may stand beside the classes. Anything else may be a dataset of its own.
const DOCUMENTS: &[&str] =
    &["", "txt", "md", "pdf", "html", "py", "ipynb", "sh", "yaml", "yml", "log", "db", "ini"];

pub struct ClassSurvey<'a> {
    /// The name of the files' column.
    pub column: &'static str,
    /// The pictures, or the sounds.
    pub media: Vec<&'a str>,
    pub metadata: Vec<&'a str>,
    pub strays: Vec<&'a str>,
    /// The folders that all the media lie in. It is empty, or ends in `/`.
    wrapping: &'a str,
}

impl<'a> ClassSurvey<'a> {
    pub fn of(store: &'a dyn Store) -> Option<ClassSurvey<'a>> {
        // A file that the caller gave may well lie in a hidden folder, such as a cache.
        let is_given = store.kind() == StoreKind::List;
        let mut files = store.keys();
        let count = |column| files.iter().filter(|key| column_for(key) == Some(column)).count();
        let column = match (count(IMAGE), count(AUDIO)) {
            (0, 0) => return None,
            (pictures, sounds) if pictures >= sounds => IMAGE,
            _ => AUDIO,
        };
        let own = |key: &'a str| if is_given { base_name(key) } else { key };
        files.iter().find(|key| is_picture_or_sound(key) && !is_skipped(own(key)))?;
        // Beside other classes, `_unknown` is a class too, as it is to torchvision.
        files.retain(|key| match is_picture_or_sound(key) {
            true => !is_hidden(own(key)),
            false => !is_skipped(own(key)),
        });
        let (media, others): (Vec<&str>, Vec<&str>) =
            files.into_iter().partition(|key| column_for(key) == Some(column));
        let (metadata, strays) = others.iter().partition(|key| METADATA.contains(&base_name(key)));
        let wrapping = media.iter().map(|key| folder_of(key)).reduce(shared_folder)?;
        let survey = ClassSurvey { column, media, metadata, strays, wrapping };
        survey.has_only_strays_beside().then_some(survey)
    }

    /// The class of a file: the outermost folder that not all the media share.
    pub fn class_of(&self, key: &'a str) -> Option<&'a str> {
        Some(key.strip_prefix(self.wrapping)?.split_once('/')?.0)
    }

    /// The folders between a picture's class and its name.
    pub fn folders_within_class(&self, key: &'a str) -> &'a str {
        let inner = key[self.wrapping.len()..].split_once('/');
        inner.map_or("", |(_, inner)| folder_of(inner))
    }

    /// Whether the other files are few, and none of them may be a table of labels.
    fn has_only_strays_beside(&self) -> bool {
        let classes: HashSet<&str> =
            self.media.iter().filter_map(|key| self.class_of(key)).collect();
        let is_harmless = |key: &&'a str| {
            self.class_of(key).is_some_and(|class| classes.contains(class))
                || column_for(key).is_some()
                || DOCUMENTS.contains(&suffix(key).as_str())
        };
        2 * self.strays.len() <= self.media.len() && self.strays.iter().all(is_harmless)
    }
}

/// All of a key before its last segment.
pub fn folder_of(key: &str) -> &str {
    &key[..key.len() - base_name(key).len()]
}

fn shared_folder<'a>(mut one: &'a str, other: &'a str) -> &'a str {
    while !other.starts_with(one) {
        one = folder_of(&one[..one.len() - 1]);
    }
    one
}
