use proptest::collection::{btree_map, vec};
use proptest::prelude::*;

use super::pickle::looks_like_pickle;
use super::strided::strided;
use crate::array::{Axis, DType, Dense, Object, Record, Runs, TimeUnit, Values, volume};
use crate::format::packed::Packed;
use crate::format::testing::{root_of, serve};
use crate::format::{self, Format, Sink};
use crate::source::Source;
use crate::source::task::block_on;
use crate::tree::{Array, Container, Node, Origin};
use crate::{Code, Finding, Result};

fn open(file: &[u8]) -> Result<Node> {
    block_on(root_of(Source::new(file.to_vec())))
}

fn load(file: &[u8]) -> Result<Object> {
    block_on(open(file)?.to_object())
}

/// Loads a file whose bytes arrive only when they have been asked for, as a URL's do.
fn load_deferred(file: &[u8]) -> Result<Object> {
    serve(file, async |source| root_of(source).await?.to_object().await)
}

fn write_with_warnings(format: Format, root: &Node) -> Result<(Vec<u8>, Vec<Finding>)> {
    let mut file = Vec::new();
    let mut sink = Sink::new(&mut file);
    block_on(format::write(format, root, &mut sink))?;
    let warnings = sink.warnings;
    Ok((file, warnings))
}

fn write(format: Format, root: &Node) -> Vec<u8> {
    write_with_warnings(format, root).unwrap().0
}

fn dict<const COUNT: usize>(entries: [(&str, Object); COUNT]) -> Object {
    Object::Dict(entries.map(|(name, value)| (name.to_owned(), value)).into())
}

fn ints(ints: &[i128]) -> Object {
    Object::List(ints.iter().copied().map(Object::Int).collect())
}

fn numbers(shape: Vec<usize>, dtypes: &[DType]) -> impl Strategy<Value = Values> + use<> {
    let count: usize = shape.iter().product();
    (proptest::sample::select(dtypes.to_vec()), vec(any::<u8>(), 16 * count)).prop_map(
        move |(dtype, bytes)| {
            Dense::from_bytes(dtype, shape.clone(), bytes[..count * dtype.size()].to_vec())
                .unwrap()
                .into()
        },
    )
}

const COMMON: [DType; 8] = {
    use DType::*;
    [Bool, Int8, UInt16, Int64, UInt64, Float16, Float64, Complex64]
};

fn shapes() -> impl Strategy<Value = Vec<usize>> {
    vec(0..4usize, 0..3)
}

/// Anything that NumPy has an element type for.
fn arrays(shape: Vec<usize>, depth: usize) -> BoxedStrategy<Values> {
    let others =
        [DType::Complex128, DType::Datetime(TimeUnit::Nano), DType::Timedelta(TimeUnit::Day)];
    let (count, own) = (shape.iter().product::<usize>(), shape.clone());
    let text = vec("\\PC{0,4}", count)
        .prop_map(move |text| Dense::from_text(&text).reshape(own.clone()).unwrap().into());
    let leaves = prop_oneof![numbers(shape.clone(), &[&COMMON[..], &others].concat()), text];
    if depth == 0 {
        return leaves.boxed();
    }
    let outer = shape.clone();
    let field = vec(1..3usize, 0..2)
        .prop_flat_map(move |inner| arrays([&outer[..], &inner].concat(), depth - 1));
    let records = btree_map("[a-c'é\\\\ ]{1,3}", field, 1..3).prop_map(move |fields| {
        Record::new(shape.clone(), fields.into_iter().collect()).unwrap().into()
    });
    prop_oneof![3 => leaves, 1 => records].boxed()
}

/// Python's objects, except the lists of mixed numbers that read as one dtype.
fn objects() -> impl Strategy<Value = Object> {
    let text = || "\\PC{0,4}".prop_map(Object::Text);
    let list_of_ints =
        || vec(any::<i64>().prop_map(|int| Object::Int(int.into())), 0..3).prop_map(Object::List);
    let leaves = prop_oneof![
        Just(Object::None),
        any::<bool>().prop_map(Object::Bool),
        (any::<i128>(), 0..128).prop_map(|(int, shift)| Object::Int(int >> shift)),
        (-1e300..1e300).prop_map(Object::Float),
        text(),
        vec(any::<u8>(), 0..4).prop_map(Object::Bytes),
        shapes().prop_flat_map(|shape| numbers(shape, &COMMON)).prop_map(Object::Array),
        vec(prop_oneof![text(), Just(Object::None)], 0..4).prop_map(Object::List),
        vec(prop_oneof![list_of_ints(), Just(Object::None)], 0..4).prop_map(Object::List),
        vec(
            (1..4usize)
                .prop_flat_map(|len| numbers(vec![len, 2], &[DType::Int8]))
                .prop_map(Object::Array),
            0..4
        )
        .prop_map(Object::List),
    ];
    leaves.prop_recursive(3, 12, 4, move |inner| {
        let dicts = btree_map("[a-c/é]{0,2}", inner, 0..4)
            .prop_map(|all| Object::Dict(all.into_iter().collect()));
        prop_oneof![
            dicts.clone(),
            (dicts, text()).prop_map(|(dict, text)| Object::List(vec![dict, text]))
        ]
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn arrays_survive_numpys_formats(values in shapes().prop_flat_map(|shape| arrays(shape, 2))) {
        let array = Object::Array(values);
        let nested = dict([("km/h", array.clone()), ("inner", dict([("é", array.clone())]))]);
        for (format, object) in [(Format::Npy, &array), (Format::Pickle, &array), (Format::Npy, &nested), (Format::Npz, &nested)] {
            let file = write(format, &Node::from_object(object)?);
            prop_assert_eq!(&load(&file)?, object);
            prop_assert_eq!(&load_deferred(&file)?, object);
        }
    }

    #[test]
    fn tensors_survive_torch_and_safetensors(
        tensors in btree_map("[a-c.\"é]{1,3}", shapes().prop_flat_map(|shape| numbers(shape, &[&COMMON[..], &[DType::BFloat16]].concat())), 0..4),
    ) {
        let object = Object::Dict(tensors.into_iter().map(|(name, tensor)| (name, Object::Array(tensor))).collect());
        for format in [Format::Torch, Format::Safetensors] {
            let (file, warnings) = write_with_warnings(format, &Node::from_object(&object)?)?;
            prop_assert_eq!(&load_deferred(&file)?, &object);
            prop_assert_eq!(warnings, []);
        }
    }

    #[test]
    fn objects_survive_pickling_and_are_written_back_the_same(object in objects()) {
        for format in [Format::Pickle, Format::Torch] {
            let file = write(format, &Node::from_object(&object)?);
            prop_assert_eq!(&load_deferred(&file)?, &object);
            prop_assert_eq!(write(format, &open(&file)?), file);
        }
    }

    #[test]
    fn strides_agree_with_arithmetic(
        axes in vec((1..5u64, 0..14u64), 1..4),
        rows in vec(any::<u64>(), 1..6),
        column in any::<u64>(),
    ) {
        let (shape, strides): (Vec<u64>, Vec<u64>) = axes.into_iter().unzip();
        let storage = Dense::from_numbers(&(0..200u16).collect::<Vec<_>>());
        let packed = Packed::Number { dtype: DType::UInt16, big_endian: false };
        let view = strided(Source::new(storage.bytes().to_vec()), packed, shape.clone(), strides.clone())?;
        let place = |position: u64| -> u16 {
            let along = |axis: usize| position / volume(&shape[axis + 1..]) % shape[axis] * strides[axis];
            (0..shape.len()).map(along).sum::<u64>() as u16
        };
        let expected = Dense::from_numbers(&(0..volume(&shape)).map(place).collect::<Vec<_>>());
        let expected = Values::from(expected.reshape(shape.iter().map(|&len| len as usize).collect())?);
        let rows: Runs = rows.iter().map(|row| row % shape[0]).collect();
        prop_assert_eq!(view.read(&rows)?, expected.take(&rows)?);
        if let Some(width) = shape.get(1) {
            let columns = column % width..*width;
            let chosen = view.take_axis(1, &columns.clone().into())?;
            prop_assert_eq!(chosen.read(&rows)?, expected.take(&rows)?.take_axis(1, &columns.into())?);
        }
    }
}

#[test]
fn long_payloads_stay_in_the_file_and_long_pickles_take_several_steps() {
    let block = |fill: u8| Object::Array(Dense::from_numbers(&vec![fill; 1_500_000]).into());
    let object = dict([(
        "inner",
        dict([("rows", Object::List((1..=4).map(block).collect())), ("last", "x".into())]),
    )]);
    let root = Node::from_object(&object).unwrap();
    for format in [Format::Pickle, Format::Npz] {
        assert!(load_deferred(&write(format, &root)).unwrap() == object);
    }
}

#[test]
fn a_selection_keeps_its_python_type() {
    let object = dict([("ids", ints(&[5, 6, 7]))]);
    let ids = open(&write(Format::Pickle, &Node::from_object(&object).unwrap())).unwrap();
    let ids = ids.child("ids").unwrap();
    let cut = ids.replaced(ids.array().unwrap().take(&vec![2, 0].into()));
    assert_eq!(load(&write(Format::Pickle, &cut)).unwrap(), ints(&[7, 5]));
    // As `numpy.save` does, an npy makes an array of it.
    assert_eq!(
        load(&write(Format::Npy, &cut)).unwrap(),
        Object::Array(Dense::from_numbers(&[7i64, 5]).into())
    );
}

#[test]
fn a_label_tensor_keeps_its_axes() {
    let labels = |labels: [crate::array::Label; 2]| Some(labels.into_iter().collect());
    let axes = vec![
        Axis { name: Some("sample".into()), labels: None },
        Axis { name: None, labels: labels(["x".into(), crate::array::Label::Int(-3)]) },
    ];
    let array = Array::from(Dense::zeros(DType::Float32, vec![3, 2]).unwrap());
    let class = vec![("class".to_owned(), super::pickle::LABEL_TENSOR.into())];
    let node = Node::from(array.with_axes(axes.clone()).unwrap()).with_attributes(class.clone());
    let read = open(&write(Format::Torch, &node)).unwrap();
    assert_eq!((&read.array().unwrap().form().axes, read.attributes().unwrap()), (&axes, class));

    let warnings = write_with_warnings(Format::Npy, &node).unwrap().1;
    assert_eq!(
        Vec::from_iter(warnings.iter().map(|warning| warning.code)),
        ["dropped", "labels-dropped"]
    );
}

#[test]
fn a_range_of_labels_stays_one_until_rows_are_listed() {
    let view =
        open(include_bytes!("../../../tests/fixtures/samples/label_tensor_view.pt")).unwrap();
    let range_after = |rows: crate::array::Rows| {
        let cut = view.replaced(view.array().unwrap().take(&rows));
        let read = open(&write(Format::Torch, &cut)).unwrap();
        assert_eq!(read.array().unwrap().form(), cut.array().unwrap().form());
        read.array().unwrap().form().labels(0).unwrap().range().map(|range| range.bounds())
    };
    assert_eq!(range_after((0..11).into()), Some([4, 25, 2]));
    assert_eq!(range_after(vec![0, 1, 3].into()), None);
}

#[test]
fn what_a_format_cannot_hold_is_refused_by_path() {
    let refusal = |format, values: Values| {
        let root = Node::group(vec![("odd".to_owned(), Array::from(values).into())]);
        let error = write_with_warnings(format, &root).unwrap_err();
        assert_eq!((error.code(), error.path()), (Code::Unsupported, Some("/odd")));
    };
    let spelt = |rows: Vec<Object>| Values::from_object(&Object::List(rows)).unwrap();
    for format in [Format::Npz, Format::Pickle, Format::Torch, Format::Safetensors] {
        refusal(format, spelt(vec![ints(&[1]), ints(&[])]));
        refusal(format, spelt(vec![Object::Int(1), Object::None]));
    }
    refusal(Format::Safetensors, spelt(vec!["text".into()]));
    refusal(Format::Npz, spelt(vec!["ends in\0".into()]));

    let climber = Node::group(vec![("../up".to_owned(), Dense::from_numbers(&[1u8]).into())]);
    assert_eq!(write_with_warnings(Format::Npz, &climber).unwrap_err().code(), Code::Unsupported);
}

#[test]
fn an_unknown_class_is_inert_and_is_never_written_back() {
    let root = open(b"(dp0\nVrun\ncos\nsystem\n(Vecho\ntRsVsafe\nI1\ns.").unwrap();
    let run = root.child("run").unwrap();
    assert_eq!(run.attribute("class").unwrap(), Some("os.system".into()));
    assert_eq!(
        run.child("args").unwrap().origin,
        Origin::Sequence(Container::Tuple, Origin::Scalar.into())
    );
    let (file, warnings) = write_with_warnings(Format::Pickle, &root).unwrap();
    let arguments = dict([("args", Object::List(vec!["echo".into()]))]);
    assert_eq!(load(&file).unwrap(), dict([("run", arguments), ("safe", Object::Int(1))]));
    assert_eq!(warnings[0].path, "/run");
}

#[test]
fn text_is_not_taken_for_a_pickle() {
    let texts = [
        "col1,col2\n1,2\n3,4\n",
        "city\nNice\nNantes\n",
        "city\nParis\n",
        "(a),b\n1,2.",
        "Value\nVolvo\nV.W.",
        "I1\nI2\n",
        "]\n",
        "(l",
    ];
    for text in texts {
        assert!(!looks_like_pickle(text.as_bytes()), "{text:?}");
    }
    for pickle in
        ["I5\n.", "(lp0\nI1\na.", "(dp0\nS'cut sho", "}q\0.", "].", "(lp0\r\nI1\r\na.\r\n"]
    {
        assert!(looks_like_pickle(pickle.as_bytes()), "{pickle:?}");
    }
}

#[test]
fn cycles_and_depth_end_at_the_limit() {
    let deep = [&b"\x80\x02"[..], &[b']'; 100_000], &[b'a'; 99_999], b"."].concat();
    for file in [&b"\x80\x02]q\0h\0a."[..], b"\x80\x02}q\0U\x04selfh\0s.", &deep] {
        assert!(open(file).unwrap().is_group());
        assert_eq!(load(file).unwrap_err().code(), Code::Limit);
    }
}

#[test]
fn a_shared_row_makes_an_array_and_a_list_that_doubles_itself_does_not() {
    let row = [&b"]q\0("[..], &b"K\0".repeat(400), b"e"].concat();
    let shared = [&b"\x80\x02]("[..], &row, &b"h\0".repeat(499), b"e."].concat();
    assert_eq!(open(&shared).unwrap().array().unwrap().form().shape, [500, 400]);
    assert!(open(b"\x80\x02]q\0(h\0h\0e.").unwrap().is_group());
}

#[test]
fn claims_are_refused_before_anything_is_allocated() {
    let npy = |header: &str| {
        let file = [
            b"\x93NUMPY\x01\0",
            &(header.len() as u16).to_le_bytes()[..],
            header.as_bytes(),
            &[0; 8],
        ];
        load(&file.concat()).unwrap_err().code()
    };
    let header = |descr: &str, shape: &str| {
        format!("{{'descr': {descr}, 'fortran_order': True, 'shape': {shape}}}")
    };
    assert_eq!(npy(&header("'<f8'", "(1000000, 1000000)")), Code::Truncated);
    assert_eq!(npy(&header("'<f8'", "(4294967296, 4294967296, 0)")), Code::Limit);
    assert_eq!(npy(&header("'|S0'", "(1000000000000,)")), Code::Limit);
    assert_eq!(npy(&header(&"[('a', ".repeat(5000), "()")), Code::Corrupt);

    assert_eq!(
        load(b"\x80\x04\x8e\xff\xff\xff\xff\xff\xff\xff\xff.").unwrap_err().code(),
        Code::Truncated
    );
    // An object array of shape (2^40, 0), whose dtype has field names, is an empty group.
    let hollow = b"\x80\x02cnumpy.core.multiarray\n_reconstruct\n)R((L1099511627776L\nK\0t\
        cnumpy\ndtype\n)R(NNN(Va\nttb\x89]tb.";
    assert_eq!(load(hollow).unwrap(), Object::List(Vec::new()));
    assert_eq!(load(b"\x80\x02Nr\xff\xff\xff\x7f.").unwrap_err().code(), Code::Corrupt);
    assert_eq!(load(b"\xff\xff\xff\x7f\0\0\0\0{}").unwrap_err().code(), Code::Limit);
}
