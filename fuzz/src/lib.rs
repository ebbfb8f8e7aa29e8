//! What every target does with its bytes. Any error is fine; a panic or a hang is not.

use deckle::array::{Index, Slice};
use deckle::{Dataset, EntryKind};
use deckle::OpenOptions;
use deckle::Source;
use deckle::block_on;
use deckle::Path;

/// A file's groups may hold themselves.
const MOST_NODES: usize = 64;

/// Opens a file, lists its groups, and reads the attributes and some rows of each node.
pub fn explore(bytes: Vec<u8>, options: &OpenOptions) {
    let Ok(file) = block_on(Dataset::open(Source::new(bytes), options)) else { return };
    let rows = |start, stop, step| Index::Slice(Slice { start, stop, step });
    let selections = [
        vec![],
        vec![rows(Some(-3), None, None)],
        vec![rows(Some(40), None, Some(-3)), Index::At(-1)],
    ];
    let mut paths = vec![Path::default()];
    for position in 0..MOST_NODES {
        let Some(path) = paths.get(position).cloned() else { break };
        _ = block_on(file.attributes(&path));
        for indices in &selections {
            _ = block_on(file.read(&path, indices));
        }
        let entries = block_on(file.list(&path)).unwrap_or_default().into_iter();
        let readable = entries.filter(|entry| !matches!(entry.kind, EntryKind::Unreadable(_)));
        paths.extend(readable.map(|entry| entry.path));
    }
}
