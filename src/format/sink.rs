//! Where an export goes, and what its writer may know of where it came from.

use std::io::Write;

use crate::Finding;
use crate::array::Rows;
use crate::tree::{Array, Node};

/// The attribute of a root that tells what its columns stand for, as JSON with a feature for each.
pub const MEANINGS_KEY: &str = "deckle.meanings";

/// Where an export goes.
pub struct Sink<'a> {
    pub out: &'a mut (dyn Write + Send),
    /// Present if the host makes real files of a folder, which is otherwise written as a zip.
    pub directory: Option<&'a dyn Directory>,
    /// Whether delimited text guards cells that a spreadsheet would take for formulas.
    pub escape_formulas: bool,
    /// Whether to keep the source's spelling, if it is of the format that is written.
    pub as_source: bool,
    /// Whether Arrow is written as a stream, whatever the source was.
    pub as_stream: bool,
    /// Absent for values that come from no file.
    pub provenance: Option<Provenance>,
    /// Whatever the format could not hold.
    pub warnings: Vec<Finding>,
}

impl<'a> Sink<'a> {
    pub fn new(out: &'a mut (dyn Write + Send)) -> Sink<'a> {
        Sink {
            out,
            directory: None,
            escape_formulas: false,
            as_source: false,
            as_stream: false,
            provenance: None,
            warnings: Vec::new(),
        }
    }
}

/// The host's side of a folder of real files, whose bytes all pass through one sink.
pub trait Directory {
    /// What the sink is given from now on belongs to a new file.
    fn begin_file(&self, key: &str);
}

/// Where an exported table was read from.
pub struct Provenance {
    /// The table's node in the file that was opened.
    pub node: Node,
    /// If it is joined of several files, the root of each.
    pub shards: Vec<Node>,
    /// Which of that node's rows the table's are. Items and groups are none of them.
    pub rows: Option<Rows>,
    /// The names of the table's columns that are the node's own, unchanged.
    pub stored_columns: Vec<String>,
    /// Those that have its type still, but other values. Each has the node's own values for `rows`.
    pub edited_columns: Vec<(String, Array)>,
}

impl Provenance {
    /// What the rows of an edited column were before.
    pub fn before_edits(&self, column: &str) -> Option<&Array> {
        self.edited_columns.iter().find(|(name, _)| name == column).map(|(_, values)| values)
    }
}
