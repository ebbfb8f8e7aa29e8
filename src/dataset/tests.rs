//! An export writes the table's own columns, in every layout.

use super::{Dataset, ExportOptions, View};
use crate::Finding;
use crate::array::{Dense, Index, Labels, Object, Values};
use crate::format::{self, Format, Sink};
use crate::layout::{Declaration, LabelSource};
use crate::source::Source;
use crate::source::task::block_on;
use crate::tree::Node;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn ints(values: &[i64]) -> Node {
    Dense::from_numbers(values).into()
}

fn texts(values: &[&str]) -> Node {
    Dense::from_text(values).into()
}

fn group<const N: usize>(children: [(&str, Node); N]) -> Node {
    Node::group(children.map(|(name, node)| (name.to_owned(), node)).into())
}

fn written(format: Format, root: Node) -> Vec<u8> {
    let mut bytes = Vec::new();
    block_on(format::write(format, &root, &mut Sink::new(&mut bytes))).unwrap();
    bytes
}

/// Three groups with a `score` each, which a file calls `pointers` and `0` if it is a ragged set.
fn groups(pointers: &str, items: &str) -> Vec<u8> {
    let pairs = Dense::from_numbers(&[1i64, 2, 3, 4, 5, 6, 7, 8, 9, 10]).reshape(vec![5, 2]);
    let (items, score) = ((items, pairs.unwrap().into()), ("score", ints(&[10, 20, 30])));
    written(Format::Hdf5, group([(pointers, ints(&[0, 3, 3, 5])), items, score]))
}

fn opened(bytes: Vec<u8>, path: &str, declaration: &Declaration) -> View {
    let file = block_on(Dataset::open(Source::new(bytes), &Default::default())).unwrap();
    block_on(file.table(Some(&path.into()), declaration)).unwrap()
}

fn table(bytes: Vec<u8>, path: &str) -> View {
    opened(bytes, path, &Declaration::default())
}

fn values(view: &View, column: &str) -> Object {
    block_on(view.read(column, &[])).unwrap().0.to_list().unwrap()
}

fn exported(view: &View, options: ExportOptions) -> (Vec<u8>, Vec<Finding>) {
    let mut bytes = Vec::new();
    let warnings = block_on(view.export(&options, &mut bytes)).unwrap().warnings;
    (bytes, warnings)
}

/// Sets a column, and exports all rows and then some, with and without the source's spelling.
/// Each export has to hold the new values, and is shown to `check` with its warnings.
fn assert_written(
    view: &View,
    declaration: &Declaration,
    (column, expression): (&str, &str),
    check: impl Fn(&View, &View, &[Finding]),
) {
    let changed = view.table().with_column(column, expression).unwrap();
    for (index, as_source) in
        [(Index::ALL, false), (Index::List(vec![1, 0]), false), (Index::List(vec![1, 0]), true)]
    {
        let rows = view.with(changed.select(&index).unwrap());
        let options = ExportOptions { as_source: Some(as_source), ..Default::default() };
        let (bytes, warnings) = exported(&rows, options);
        let again = opened(bytes, &view.path().to_string(), declaration);
        assert_eq!(values(&again, column), values(&rows, column), "{column} = {expression}");
        check(&rows, &again, &warnings);
    }
}

/// The export keeps its layout and all other columns, with this one replaced.
fn assert_replaced_in(view: &View, declaration: &Declaration, column: &str, expression: &str) {
    let changed = view.with(view.table().with_column(column, expression).unwrap());
    assert_ne!(values(&changed, column), values(view, column));
    assert_written(view, declaration, (column, expression), |rows, again, _| {
        assert_eq!(again.layout(), view.layout().replace("10x", "anndata"));
        // A hierarchy numbers its nodes anew.
        for (name, _) in rows.columns().filter(|(name, _)| !["sub", "super_index"].contains(name)) {
            assert_eq!(values(again, name), values(rows, name), "{name}");
        }
    });
}

fn assert_replaced(view: &View, column: &str, expression: &str) {
    assert_replaced_in(view, &Declaration::default(), column, expression);
}

/// The layout has no place for the column, so the export is plain arrays, and says so.
fn assert_plain(view: &View, column: &str, expression: &str) {
    assert_written(view, &Declaration::default(), (column, expression), |_, again, warnings| {
        assert_eq!(again.layout(), "records");
        assert!(warnings.iter().any(|warning| warning.code == "layout"));
    });
}

#[test]
fn ragged() {
    let view = table(groups("pointers", "0"), "/");
    assert_eq!(view.layout(), "ragged");
    assert_replaced(&view, "score", "score + size");
    assert_replaced(&view, "score", "score / 4");
    assert_plain(&view, "0", "size");
    assert_written(&view, &Declaration::default(), ("added", "score + 1"), |_, again, warnings| {
        assert_eq!((again.layout(), warnings), ("ragged", &[][..]));
    });
}

#[test]
fn declared() {
    let declaration = Declaration { pointers: Some(vec!["starts".into()]), ..Default::default() };
    let view = opened(groups("starts", "pairs"), "/", &declaration);
    assert_replaced_in(&view, &declaration, "score", "score > 15");
    assert_plain(&view, "pairs", "size");
}

#[test]
fn superpoint() {
    let view = table(fixture("samples/nag_v3.h5"), "/level_1");
    assert_replaced(&view, "log_size", "size * 2");
    // Other parents would contradict the level above.
    let changed = view.with(view.table().with_column("super_index", "super_index * 0").unwrap());
    let again = table(exported(&changed, Default::default()).0, "/");
    assert_eq!(again.layout(), "records");
    assert_eq!(values(&again, "super_index"), values(&changed, "super_index"));
}

#[test]
fn humandata() {
    let view = table(fixture("awkward/pose_records.npz"), "/");
    assert_replaced(&view, "meta/height", "`meta/height` * 100");
    let npz = table(fixture("samples/human_multi.npz"), "/");
    let as_pickle = ExportOptions { format: Some("pickle".into()), ..Default::default() };
    let pickle = table(exported(&npz, as_pickle).0, "/");
    assert_replaced(&npz, "image_path", "size * 3");
    assert_replaced(&pickle, "image_path", "size * 3");
}

#[test]
fn anndata() {
    let view = table(fixture("awkward/nullable_index.h5ad"), "/");
    assert_replaced(&view, "obs/reads", "X[0] + 1000");
    assert_replaced(&view, "obs/kind", "X[1] > 0");
    let old = table(fixture("faults/legacy_raw.h5ad"), "/");
    assert_replaced(&old, "obs/tissue", "depth * 2");
}

#[test]
fn anndata_annotations() {
    let obs = table(fixture("awkward/nullable_index.h5ad"), "/obs");
    assert_written(&obs, &Declaration::default(), ("kind", "reads > 0"), |rows, again, _| {
        let cells = block_on(again.dataset.table(None, &Default::default())).unwrap();
        assert_eq!(values(&cells, "obs/kind"), values(rows, "kind"));
    });
}

#[test]
fn ten_x() {
    let matrix = group([
        ("barcodes", texts(&["a", "b", "c"])),
        ("filtered_barcodes", ints(&[1, 0, 1])),
        ("genes", texts(&["g", "h"])),
        ("shape", ints(&[2, 3])),
        ("indptr", ints(&[0, 1, 2, 3])),
        ("indices", ints(&[0, 1, 0])),
        ("data", ints(&[5, 6, 7])),
    ]);
    let view = table(written(Format::Hdf5, matrix), "/");
    assert_eq!(view.layout(), "10x");
    assert_replaced(&view, "obs/filtered_barcodes", "X[0] + 2");
}

#[test]
fn sparse() {
    let matrix = group([
        ("format", Dense::from_text(&["csr"]).reshape(Vec::new()).unwrap().into()),
        ("shape", ints(&[3, 2])),
        ("indptr", ints(&[0, 1, 2, 3])),
        ("indices", ints(&[0, 1, 0])),
        ("data", ints(&[5, 6, 7])),
    ]);
    assert_plain(&table(written(Format::Npz, matrix), "/"), "X", "X[0] + 1");
}

#[test]
fn label_tensor() {
    assert_plain(&table(fixture("samples/label_tensor.pt"), "/"), "values", "values[0] * 2");
}

#[test]
fn array() {
    assert_replaced(&table(written(Format::Npy, ints(&[1, 2, 3])), "/"), "values", "values / 2");
}

#[test]
fn records() {
    let levels = table(fixture("faults/ordered_levels.parquet"), "/");
    assert_replaced(&levels, "fit", "id * 2");
    let source = table(b"id;fit\n1;a\n2;b\n3;c\n".to_vec(), "/");
    assert_replaced(&source, "id", "id + 7");
    // Some formats hold no text.
    let ids = source.with(source.table().with_column("fit", "id * 2").unwrap());
    // These hold only cells, pictures or other formats' files.
    let special = [Format::Mtx, Format::Classes, Format::Folder];
    for format in Format::all().filter(|format| !special.contains(format)) {
        let options = ExportOptions { format: Some(format.name().into()), ..Default::default() };
        let view = table(exported(&ids, options).0, "/");
        assert_replaced(&view, "id", "id + 7");
        if format != Format::WebDataset {
            assert_replaced(&view, "id", "id / 4");
            continue;
        }
        // The library reads a file with the suffix `id` as an integer, so fractions need another.
        let quarters = view.with(view.table().with_column("id", "id / 4").unwrap());
        let (bytes, warnings) = exported(&quarters, Default::default());
        assert_eq!(values(&table(bytes, "/"), "id.json"), values(&quarters, "id"));
        assert!(warnings.iter().any(|warning| warning.code == "renamed"));
    }
}

#[test]
fn declared_labels_are_exported() {
    let names = Labels::from_iter(["x", "y"]);
    let declaration =
        Declaration { labels: vec![(None, LabelSource::Listed(names))], ..Default::default() };
    let view = opened(groups("pointers", "0"), "/", &declaration);
    let again = table(exported(&view, Default::default()).0, "/");
    let attributes = block_on(again.dataset.attributes(&"/0".into())).unwrap();
    let labels = Values::from_object(&attributes[0].1).unwrap().to_list().unwrap();
    assert_eq!((again.layout(), &*attributes[0].0), ("ragged", "labels"));
    assert_eq!(labels, Object::List(vec!["x".into(), "y".into()]));
}
