//! The three files as the groups and arrays of Cell Ranger's HDF5 file.

use std::rc::Rc;

use super::entries::{Entries, EntryPart};
use super::files::{FileNames, prefixes, text_of};
use super::scan::{self, Scan};
use super::{BANNER, lists};
use crate::array::{DType, Dense, Object, Offsets};
use crate::format::file_names::{base_name, is_skipped, listed};
use crate::format::{Format, Inflater, Note, OpenOptions, Opened, text};
use crate::source::Store;
use crate::tree::{Array, Node, Stored};
use crate::{Error, Result};

/// What a feature's line holds. Peaks have their place in the genome after that.
const FEATURE_COLUMNS: [&str; 3] = ["id", "name", "feature_type"];
/// How the names of such further columns start. They end in their position, from 1.
pub const FURTHER_COLUMN: &str = "column_";

/// One matrix is at `/matrix`. Several, as GEO packs a study's samples, are under their prefixes.
pub async fn open(store: Rc<dyn Store>, options: &OpenOptions) -> Result<Opened> {
    let (store, prefixes) = (&*store, prefixes(&*store));
    let (mut names, mut matrices, mut used) = (Vec::new(), Vec::new(), Vec::new());
    let (inflater, mut notes) = (Inflater::default(), Vec::new());
    for prefix in &prefixes {
        let files = FileNames::find(store, prefix)?;
        let keys =
            [&files.matrix, &files.features, &files.barcodes].map(|own| [*prefix, own].concat());
        let reader = Reader { store, options, inflater: &inflater, stored: Stored::new(files) };
        matrices.push(reader.matrix(&keys, &mut notes).await?);
        used.extend(keys);
        let name = base_name(prefix.trim_end_matches(['_', '-', '.', '/']));
        names.push(if prefixes.len() > 1 && !name.is_empty() { name } else { "matrix" }.to_owned());
    }
    let mut others = store.keys();
    others.retain(|key| !is_skipped(key) && used.iter().all(|own| own != key));
    if !others.is_empty() {
        let message = format!("These files are not part of the table: {}.", listed(&others));
        notes.push(Note::new("skipped-files", &"/", message));
    }
    let root = Node::group(text::distinct(names).into_iter().zip(matrices).collect());
    Ok(Opened { format: Format::Mtx, root, notes })
}

struct Reader<'a> {
    store: &'a dyn Store,
    options: &'a OpenOptions,
    inflater: &'a Inflater,
    stored: Stored,
}

impl Reader<'_> {
    async fn matrix(&self, keys: &[String; 3], notes: &mut Vec<Note>) -> Result<Node> {
        let [key, features_key, barcodes_key] = keys;
        let (features, mut barcodes) =
            (self.list(features_key, notes).await?, self.list(barcodes_key, notes).await?);
        let in_matrix = |error: Error| error.in_named(key);
        let text = text_of(self.store, key, self.inflater).await.map_err(in_matrix)?;
        let header = scan::header(&text).await.map_err(in_matrix)?;
        let (shape, lens) = ([header.genes, header.cells], [features[0].len(), barcodes[0].len()]);
        check_lengths(keys, shape.map(u64::from), lens)?;
        if barcodes.len() > 1 {
            let message = format!("Only the first column of \"{barcodes_key}\" is read.");
            notes.push(Note::new("skipped-columns", &"/", message));
        }

        let attributes = vec![(BANNER.to_owned(), Object::Text(header.banner.clone()))];
        let mut scan = Scan::run(&text, header).await.map_err(in_matrix)?;
        let (counts, entries) = (scan.counts.take(), Entries::new(text, scan));
        // Entries in any other order than by cell have the names of SciPy's COO matrices.
        let places = match counts {
            Some(mut counts) => {
                counts.resize(shape[1] as usize, 0);
                let pointers = Dense::from_numbers(Offsets::from_sizes(counts).pointers());
                [
                    ("indices", entries.array(EntryPart::Gene)),
                    ("indptr", pointers.cast(DType::Int64)?.into()),
                ]
            }
            None => {
                [("row", entries.array(EntryPart::Cell)), ("col", entries.array(EntryPart::Gene))]
            }
        };
        let arrays =
            [("barcodes", barcodes.swap_remove(0)), ("data", entries.array(EntryPart::Value))];
        let shape = ("shape", Dense::from_numbers(&shape).cast(DType::Int32)?.into());
        let arrays = arrays.into_iter().chain(places).chain([shape]);
        let mut children: Vec<_> =
            arrays.map(|(name, own)| (name.to_owned(), own.into())).collect();
        children.push(("features".into(), self.features(features)));
        Ok(self.group(children).with_attributes(attributes))
    }

    async fn list(&self, key: &str, notes: &mut Vec<Note>) -> Result<Vec<Array>> {
        let read = async {
            let list = text_of(self.store, key, self.inflater).await?;
            let columns = lists::columns(list, self.options).await?;
            notes.extend(lists::separator_note(key, &columns, self.options).await?);
            Ok(columns)
        };
        read.await.map_err(|error: Error| error.in_named(key))
    }

    fn features(&self, mut columns: Vec<Array>) -> Node {
        // A lone column both identifies and names the genes.
        columns.resize(columns.len().max(2), columns[0].clone());
        let named = |(position, column): (usize, Array)| match FEATURE_COLUMNS.get(position) {
            Some(&name) => (name.to_owned(), column.into()),
            None => (format!("{FURTHER_COLUMN}{}", position + 1), column.into()),
        };
        self.group(columns.into_iter().enumerate().map(named).collect())
    }

    fn group(&self, children: Vec<(String, Node)>) -> Node {
        let mut group = Node::group(children);
        group.stored = self.stored.clone();
        group
    }
}

/// Fails unless the lists have a line for each row and for each column of the matrix.
fn check_lengths(keys: &[String; 3], shape: [u64; 2], lens: [u64; 2]) -> Result<()> {
    let Some(axis) = (0..2).find(|&axis| shape[axis] != lens[axis]) else { return Ok(()) };
    let advice = match lens[axis].checked_sub(shape[axis]) {
        _ if shape == [lens[1], lens[0]] => "Transpose the matrix, so that its rows are the genes.",
        Some(1) => "If both lists start with a header, set the option `header`.",
        _ => "Check that the three files belong together.",
    };
    bail!(
        Corrupt,
        "\"{}\" has {} lines, but \"{}\" has {} {}. {advice}",
        keys[axis + 1],
        lens[axis],
        keys[0],
        shape[axis],
        ["rows", "columns"][axis]
    )
}
