//! HDF5. `hdf5-reader` walks the file's B-trees and heaps; types and values are decoded here.

mod attributes;
mod chunk_index;
mod chunk_tree;
mod chunks;
mod dataset;
mod datatype;
mod file;
mod filters;
mod header;
mod heap;
mod links;
mod write;

use crate::Result;
use crate::source::Source;
use crate::tree::Node;
pub use write::write;

/// The root group.
pub fn open(source: &Source) -> Result<Node> {
    let file = file::File::open(source)?;
    let root = links::node(&file, file.root)?;
    root.names()?;
    Ok(root)
}
