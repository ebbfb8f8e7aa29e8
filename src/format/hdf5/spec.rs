//! HDF5's row in the table of formats.

use super::object::open;
use super::write::write;
use crate::Result;
use crate::format::{
    Abilities, AttributeRole, Format, FormatSpec, Opened, Opener, Signature, Structure,
};
use crate::source::Source;
use crate::source::task::step;

const MAGIC: &[u8] = b"\x89HDF\r\n\x1a\n";

pub const HDF5: FormatSpec = FormatSpec {
    name: "hdf5",
    title: "HDF5",
    suffixes: &["h5", "h5ad"],
    opener: Opener::File {
        signatures: &[Signature::Magic(MAGIC), Signature::Elsewhere(follows_user_block)],
        open: |source, _| Box::pin(step(move || Ok(Opened::new(Format::Hdf5, open(&source)?)))),
    },
    write: |_, root, sink| Box::pin(write(root, sink)),
    abilities: Abilities {
        structure: Structure::Groups,
        suits_any_table: true,
        attributes: AttributeRole::Authored,
        kept_suffixes: &["h5", "hdf5", "nc"],
        ..Abilities::PLAIN
    },
};

fn follows_user_block(source: &Source, head: &[u8]) -> Result<bool> {
    // A user block is padded with zeros, which text has none of. That spares text the far reads.
    let reach = if head.contains(&0) { source.size() } else { source.size().min(32 << 10) };
    let offsets = (9..40).map(|power| 1u64 << power).filter(|offset| offset + 8 <= reach);
    let places: Vec<_> = offsets.map(|offset| offset..offset + 8).collect();
    Ok(source.read_ranges(&places)?.chunks(8).any(|bytes| bytes == MAGIC))
}
