//! An export of many files: real ones if the host has a directory for them, and otherwise a zip.

use std::collections::hash_map::Entry;
use std::io::Write;

use foldhash::{HashMap, HashSet};

use super::{Directory, Sink, zip};
use crate::source::pace::{HEAVY_ITEM, Pace};
use crate::source::stays_inside;
use crate::{Finding, Result};

/// Writes files one after another. A key is a file's path below the folder, with `/` between its parts.
///
/// ```text
/// let mut folder = FolderWriter::new(sink);
/// folder.put("state.json", &state)?;
/// folder.file("data/0.bin", async |out| write_values(out).await).await?;
/// folder.finish()
/// ```
pub struct FolderWriter<'a> {
    target: Target<'a>,
    paths: Paths,
    warnings: &'a mut Vec<Finding>,
    pace: Pace,
}

enum Target<'a> {
    Zip(zip::Writer<'a>),
    Directory(&'a dyn Directory, &'a mut (dyn Write + Send)),
}

impl<'a> FolderWriter<'a> {
    pub fn new(sink: &'a mut Sink<'_>) -> FolderWriter<'a> {
        let target = match sink.directory {
            Some(directory) => Target::Directory(directory, &mut *sink.out),
            None => Target::Zip(zip::Writer::new(&mut *sink.out)),
        };
        let warnings = &mut sink.warnings;
        FolderWriter { target, paths: Paths::default(), warnings, pace: Pace::default() }
    }

    /// Adds the file that `write` streams.
    pub async fn file<T>(
        &mut self,
        key: &str,
        write: impl AsyncFnOnce(&mut (dyn Write + Send)) -> Result<T>,
    ) -> Result<T> {
        let mut file = self.begin(key)?;
        let result = write(file.out()).await?;
        file.finish()?;
        self.pace.after(HEAVY_ITEM).await;
        Ok(result)
    }

    /// Adds a file whose bytes are at hand. A loop over many has to end steps of its own.
    pub fn put(&mut self, key: &str, bytes: &[u8]) -> Result<()> {
        let mut file = self.begin(key)?;
        file.out().write_all(bytes)?;
        file.finish()
    }

    /// The sink's warnings.
    pub fn warnings(&mut self) -> &mut Vec<Finding> {
        self.warnings
    }

    pub fn finish(self) -> Result<()> {
        let Target::Zip(zip) = self.target else { return Ok(()) };
        if let Some(path) = self.paths.first_twin {
            let message = format!(
                "Only case tells \"{path}\" from another name in the zip, so unzipping on macOS or Windows may make one of the two."
            );
            self.warnings.push(Finding::new("name-clash", &"/", message));
        }
        zip.finish()
    }

    fn begin(&mut self, key: &str) -> Result<File<'_, 'a>> {
        self.paths.add(key)?;
        Ok(match &mut self.target {
            // Not deflated, so that any range of a member can be read without unzipping it.
            Target::Zip(zip) => File::Member(Box::new(zip.stored(key)?)),
            Target::Directory(directory, out) => {
                directory.begin_file(key);
                File::Real(&mut **out)
            }
        })
    }
}

/// The file that is being written.
enum File<'w, 'a> {
    Member(Box<zip::MemberWriter<'w, 'a>>),
    Real(&'w mut (dyn Write + Send)),
}

impl File<'_, '_> {
    fn out(&mut self) -> &mut (dyn Write + Send) {
        match self {
            File::Member(member) => member,
            File::Real(out) => &mut **out,
        }
    }

    fn finish(self) -> Result<()> {
        match self {
            File::Member(member) => member.finish(),
            File::Real(_) => Ok(()),
        }
    }
}

/// The paths of the files so far, and of the folders around them.
#[derive(Default)]
struct Paths {
    is_file: HashMap<Box<str>, bool>,
    in_lower_case: HashSet<Box<str>>,
    /// The first path that differs from an earlier one only in case.
    first_twin: Option<String>,
}

impl Paths {
    /// Refuses a key that could lead out of the folder, or that would overwrite another.
    fn add(&mut self, key: &str) -> Result<()> {
        ensure!(
            stays_inside(key),
            Unsupported,
            "A file in a folder cannot be called \"{key}\". Export to another format."
        );
        let folders = key.match_indices('/').map(|(end, _)| (&key[..end], false));
        for (path, is_file) in folders.chain([(key, true)]) {
            match self.is_file.entry(path.into()) {
                Entry::Occupied(earlier) => {
                    ensure!(
                        !is_file && !earlier.get(),
                        Unsupported,
                        "Two parts of the export would both be called \"{path}\". Leave one out, or export to another format."
                    );
                }
                Entry::Vacant(new) => {
                    new.insert(is_file);
                    if !self.in_lower_case.insert(path.to_lowercase().into()) {
                        self.first_twin.get_or_insert_with(|| path.to_owned());
                    }
                }
            }
        }
        Ok(())
    }
}
