//! How a folder's files are to be opened.

use std::rc::Rc;

use crate::Error;
use crate::source::Subfolder;

/// Cloning is cheap.
#[derive(Clone)]
pub enum Plan {
    /// Still to be planned.
    Folder(Subfolder, FolderLevel),
    /// They are together of one format.
    Whole(Subfolder),
    /// The one file, whatever it holds.
    File(Subfolder),
    /// In their order.
    Shards(Subfolder, Evidence),
    /// A split that `save_to_disk` wrote.
    Saved(Subfolder),
    /// The shards of a model, with the key of their index.
    Checkpoint(Subfolder, String),
    Parts(Rc<[PlannedPart]>),
    Broken(Error),
}

/// What a folder is known to be, and so what may still lie within it.
#[derive(Clone, Copy, PartialEq)]
pub enum FolderLevel {
    /// Its card may declare subsets.
    Dataset,
    /// Its names may tell of splits.
    Subset,
    Split,
}

/// Why some files are taken for shards.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    /// `state.json` or a card says which they are.
    Declared,
    /// The caller gave them one by one.
    Given,
    /// Their names are a series, their folders are partitions, or a card's pattern matches them.
    Named,
    /// They only have the same suffix.
    Alike,
}

#[derive(Clone)]
pub struct PlannedPart {
    pub name: String,
    pub plan: Plan,
    pub role: Role,
}

/// What a part is to its folder, which tells when it is opened.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A split, or the main subset. It is opened with the folder.
    Split,
    /// Another file or folder. It is opened with the folder only if that costs little.
    Other,
    /// A file that is no dataset, to go by its suffix.
    Document,
}

impl Plan {
    /// Shows `visit` all the files that the plan would open.
    pub fn for_each_folder(&self, visit: &mut dyn FnMut(&Subfolder)) {
        use Plan::*;
        match self {
            Folder(files, _)
            | Whole(files)
            | File(files)
            | Shards(files, _)
            | Saved(files)
            | Checkpoint(files, _) => visit(files),
            Parts(parts) => parts.iter().for_each(|part| part.plan.for_each_folder(visit)),
            Broken(_) => {}
        }
    }
}
