//! The names of an export's files and folders. They come from a table, and never lead outside.

use foldhash::HashMap;

use super::media::suffix_for;
use crate::format::file_names::{base_name, is_hidden, is_picture_or_sound};
use crate::source::stays_inside;
use crate::{Finding, Result};

/// The longest name, in bytes, that every file system takes with a number added.
const NAME_BYTES: usize = 240;

/// A file's own name if it can keep that, and otherwise its row's number.
pub fn name_for(own: Option<String>, bytes: &[u8], row: u64) -> Result<String> {
    let own = own.as_deref().map(base_name).filter(|name| is_picture_or_sound(name));
    if let Some(name) = own.filter(|name| can_stay(name)) {
        return Ok(name.to_owned());
    }
    match own.and_then(|name| name.rsplit('.').next()).or_else(|| suffix_for(bytes)) {
        Some(suffix) => Ok(format!("{row:06}.{suffix}")),
        None => bail!(Unsupported, "The bytes of row {row} are no known kind of picture or sound."),
    }
}

/// Whether text is the name of one file or folder, which is found again when the export is opened.
fn can_stay(name: &str) -> bool {
    stays_inside(name)
        && !name.contains(|letter: char| letter == '/' || letter.is_control())
        && name.len() <= NAME_BYTES
        && !is_hidden(name)
}

/// Gives each file a key of its own, even where the file system ignores case.
#[derive(Default)]
pub struct Namer {
    folders: HashMap<String, String>,
    /// By a path in lower case, how often it has been asked for.
    counts: HashMap<String, u64>,
    pub warning: Option<Finding>,
}

impl Namer {
    pub fn key(&mut self, label: Option<String>, name: String) -> String {
        let folder = label.map(|label| self.folder(label) + "/").unwrap_or_default();
        let (stem, suffix) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        self.unused(&[&folder, stem].concat(), suffix)
    }

    fn folder(&mut self, label: String) -> String {
        if let Some(known) = self.folders.get(&label) {
            return known.clone();
        }
        let plain = |letter: char| if letter.is_alphanumeric() { letter } else { '_' };
        let wanted = match can_stay(&label) {
            true => label.clone(),
            false => {
                "class-".chars().chain(label.chars().take(NAME_BYTES / 5).map(plain)).collect()
            }
        };
        let folder = self.unused(&wanted, "");
        if folder != label && self.warning.is_none() {
            let message = format!(
                "Some labels cannot name a folder of their own. The first is \"{label}\", which is now \"{folder}\"."
            );
            self.warning = Some(Finding::new("renamed", &"/label", message));
        }
        self.folders.insert(label, folder.clone());
        folder
    }

    /// The path itself, or with a number before its suffix.
    fn unused(&mut self, stem: &str, suffix: &str) -> String {
        let wanted = [stem, suffix].concat();
        let mut path = wanted.clone();
        while self.counts.contains_key(&path.to_lowercase()) {
            let count = self.counts.entry(wanted.to_lowercase()).or_default();
            *count += 1;
            path = format!("{stem}-{count}{suffix}");
        }
        self.counts.insert(path.to_lowercase(), 1);
        path
    }
}
