//! The kind, the shape and the dtype of the column that an expression gives.

use crate::array::{DType, Dense, Index, Object, Offsets, Ragged, Sparse, Values};
use crate::source::task::block_on;
use crate::table::Table;
use crate::table::expression::Formula;
use crate::tree::{Array, Form, Spans};

fn table() -> Table {
    let spans = Spans::known(Offsets::from_sizes([2, 0, 1]));
    let per_item = |items: [i32; 3]| Array::ragged(&spans, Dense::from_numbers(&items).into());
    let matrix = |cells: [f32; 6]| Dense::from_numbers(&cells).reshape(vec![3, 2]).unwrap();
    let sparse = |cells| Values::from(Sparse::from_dense(&matrix(cells)).unwrap()).into();
    let gappy = Ragged::new(Offsets::from_sizes([2, 0, 1]), Dense::from_numbers(&[1u8; 3]).into());
    let score = Dense::from_numbers(&[1.0, f64::NAN, 0.0]).with_valid(Some(vec![1, 1, 0]));
    let columns: [(&str, Array); 8] = [
        ("a", per_item([1, 2, 3]).unwrap()),
        ("b", per_item([10, 20, 30]).unwrap()),
        ("gappy", Values::from(gappy.unwrap().with_valid(Some(vec![1, 0, 1])).unwrap()).into()),
        ("grid", matrix([1.0, 2.0, 3.0, 4.0, 5.0, 6.0]).into()),
        ("X", sparse([0.0, 2.0, 0.0, 0.0, 1.0, 3.0])),
        ("Y", sparse([5.0, 0.0, 0.0, 0.0, 0.0, 1.0])),
        ("score", score.unwrap().into()),
        ("pose", Array::record(3, vec![("yaw".into(), Dense::from_numbers(&[7u8; 3]).into())])),
    ];
    Table::new(3, columns.map(|(name, array)| (name.into(), array)).into())
}

fn column(table: &Table, text: &str) -> Array {
    block_on(Formula::new(table, text)).unwrap().into_array().unwrap()
}

fn spelled(object: &Object) -> String {
    match object {
        Object::List(items) => {
            format!("[{}]", items.iter().map(spelled).collect::<Vec<_>>().join(" "))
        }
        Object::Int(int) => int.to_string(),
        Object::Float(float) => float.to_string(),
        other => format!("{other:?}"),
    }
}

#[test]
fn a_result_is_laid_out_as_its_inputs_are() {
    let cases = [
        ("a + b", "list of int64", "[[11 22] [] [33]]"),
        ("a / max(a)", "list of float64", "[[0.5 1] [] [1]]"),
        ("a + gappy", "list of int64", "[[2 3] None [4]]"),
        ("grid / 2", "float32[2]", "[[0.5 1] [1.5 2] [2.5 3]]"),
        ("X * 2", "sparse float32[2]", "[[0 4] [0 0] [2 6]]"),
        ("X / sum(X)", "sparse float64[2]", "[[0 1] [NaN NaN] [0.25 0.75]]"),
        ("X + 1", "float32[2]", "[[1 3] [1 1] [2 4]]"),
        ("X + Y * grid", "float32[2]", "[[5 2] [0 0] [1 9]]"),
        ("sum(X - Y)", "float64", "[-3 0 3]"),
        ("score * 2", "float64", "[2 NaN None]"),
        ("pose.yaw", "uint8", "[7 7 7]"),
        ("None", "float64", "[None None None]"),
    ];
    for (text, type_name, expected) in cases {
        let column = column(&table().select(&Index::At(0)).unwrap(), text);
        let values = block_on(column.load()).unwrap();
        assert_eq!(column.form().inside(1).type_name(), type_name, "{text}");
        assert_eq!(Form::of(&values).inside(1).type_name(), type_name, "{text}");
        let values =
            if values.kind() == "sparse" { values.into_dense().unwrap().into() } else { values };
        assert_eq!(spelled(&values.to_list().unwrap()), expected, "{text}");
    }
}

#[test]
fn a_bare_name_is_its_column() {
    let table = table();
    for whole in table.columns() {
        assert!(column(&table, &whole.name).is(&whole.array), "{}", whole.name);
    }
}

#[test]
fn a_ragged_result_has_the_items_of_its_input() {
    for (text, expected) in [("a + b", [33, 11, 22]), ("b + len(a)", [31, 12, 22])] {
        let table = table().with_column("new", text).unwrap();
        let items = block_on(table.select(&Index::List(vec![2, 0])).unwrap().items(None)).unwrap();
        let values = block_on(items.array("new").unwrap().load_dense()).unwrap();
        assert_eq!((values.dtype(), values.to_i64s().unwrap()), (DType::Int64, expected.into()));
    }
}
