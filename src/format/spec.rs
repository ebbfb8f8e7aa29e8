//! A row of the table of formats: all that the rest of deckle knows of one.

use std::rc::Rc;

use super::{Format, Note, OpenOptions, Sink};
use crate::Result;
use crate::source::task::Pending;
use crate::source::{Source, Store};
use crate::tree::Node;

/// A format's names, its reader and writer, and what its files are like.
pub struct FormatSpec {
    /// As JavaScript sees it.
    pub name: &'static str,
    /// As people see it.
    pub title: &'static str,
    /// Without the dot, and the usual one first. An export accepts each in place of the name.
    /// A folder may have none.
    pub suffixes: &'static [&'static str],
    pub opener: Opener,
    pub write: WriteTree,
    pub abilities: Abilities,
}

/// How a format is recognised, and opened as far as it takes to know the root of its tree.
pub enum Opener {
    /// One file, which shows any of these signatures.
    File { signatures: &'static [Signature], open: OpenFile },
    /// Several files, such as a zip's, which are recognised by their keys.
    Store { recognise: fn(&dyn Store) -> bool, open: OpenStore },
    /// A folder of files that each have a format of their own. `dataset::folder` opens it.
    Folder,
}

pub type WriteTree = for<'a> fn(Format, &'a Node, &'a mut Sink<'_>) -> Pending<'a, ()>;
pub type OpenFile = for<'a> fn(Source, &'a OpenOptions) -> Pending<'a, Opened>;
pub type OpenStore = for<'a> fn(Rc<dyn Store>, &'a OpenOptions) -> Pending<'a, Opened>;

/// What gives a file's format away, the surest kind first. A test is given the file's first bytes.
pub enum Signature {
    /// A header that is unmistakable, although it may happen to start with another format's magic.
    Header(fn(&[u8]) -> bool),
    /// The bytes that every file starts with.
    Magic(&'static [u8]),
    /// A start that varies.
    Pattern(fn(&[u8]) -> bool),
    /// Something that it takes further reads to find.
    Elsewhere(fn(&Source, &[u8]) -> Result<bool>),
    /// A likeness, which counts only if the file is of no other known kind.
    Guess(fn(&[u8]) -> bool),
}

/// A file as its format reads it.
pub struct Opened {
    /// A reader that serves several formats tells them apart itself.
    pub format: Format,
    pub root: Node,
    /// What was guessed on the way.
    pub notes: Vec<Note>,
}

impl Opened {
    /// A file about which nothing was guessed.
    pub fn new(format: Format, root: Node) -> Opened {
        Opened { format, root, notes: Vec::new() }
    }
}

/// What exports, checks and the page have to know of a format's files.
pub struct Abilities {
    pub structure: Structure,
    /// Whether every table offers to export to it.
    pub suits_any_table: bool,
    /// Whether it is many files, which its writer gives to a [`FolderWriter`](super::FolderWriter).
    pub is_folder: bool,
    pub medium: Medium,
    pub attributes: AttributeRole,
    /// Whether its reader calls byte strings text, until it meets one that is not UTF-8.
    pub takes_bytes_for_text: bool,
    /// Whether reading an array to its end verifies a checksum.
    pub has_checksums: bool,
    /// The suffixes that an export keeps from its source's name, if it keeps the source's spelling.
    pub kept_suffixes: &'static [&'static str],
}

impl Abilities {
    /// Named arrays in binary, and no more. A format states only how it differs from this.
    pub const PLAIN: Abilities = Abilities {
        structure: Structure::Arrays,
        suits_any_table: false,
        is_folder: false,
        medium: Medium::Binary,
        attributes: AttributeRole::Incidental,
        takes_bytes_for_text: true,
        has_checksums: false,
        kept_suffixes: &[],
    };
}

/// The tree that a format's writer is given for a table's columns.
#[derive(Clone, Copy, PartialEq)]
pub enum Structure {
    /// One record array.
    Records,
    /// A lone column as it is, and several as one record array.
    OneArray,
    /// One group of rectangular arrays, without attributes.
    Arrays,
    /// Groups of rectangular arrays to any depth, with attributes.
    Groups,
}

/// What a format's bytes are.
#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    Binary,
    Text,
    /// Text whose cells have separators between them, which a spreadsheet opens.
    Delimited,
}

/// What the attributes that a format's reader gives are about.
#[derive(Clone, Copy, PartialEq)]
pub enum AttributeRole {
    /// How the file was read. An export loses nothing with them.
    Incidental,
    /// The data, in its author's words. An export warns of those that it leaves out.
    Authored,
    /// The table's columns, whose types the file states before any value. They carry over to
    /// another format of this kind.
    Schema,
}
