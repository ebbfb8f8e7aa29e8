use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::array::LabelRange;
use crate::testing::{counting, index, pick, seeded};

/// Each cell is `width * row + column`. Rows are labelled 10, 8, 6, ... and columns `c0`, `c1`, ...
fn table(rows: usize, width: usize) -> LabelTensor {
    let range = LabelRange::new(10, 10 - 2 * rows as i64, -2).unwrap();
    let columns = (0..width).map(|column| Label::Text(format!("c{column}"))).collect();
    let tensor = LabelTensor::new(counting(&[rows, width])).unwrap();
    tensor.with_labels(0, range.into()).unwrap().with_labels(1, columns).unwrap()
}

/// Each number beside the labels of its row and its column.
fn cells(table: &LabelTensor) -> Vec<(Label, Label, i64)> {
    let [rows, columns] = table.axes() else { panic!("not a table") };
    let places = rows
        .labels
        .iter()
        .flat_map(|row| columns.labels.iter().map(move |column| (row.clone(), column)));
    places
        .zip(table.array().to_i64s().unwrap())
        .map(|((row, column), cell)| (row, column, cell))
        .collect()
}

#[test]
fn an_unknown_label_names_a_near_one() {
    let error = table(2, 3).extract(&["C1"].into_iter().collect()).unwrap_err();
    assert_eq!(error.message(), "There is no label \"C1\". Did you mean \"c1\"?");
}

#[test]
fn a_long_tensor_prints_its_ends() {
    let text = table(20, 2).with_name(0, "time").unwrap().to_string();
    let lines: Vec<&str> = text.lines().collect();
    assert_eq!(lines[..3], ["LabelTensor int64 [time: 20, 2]", "      c0   c1", " 10    0    1"]);
    assert_eq!((lines.len(), lines[6], lines[10]), (11, "...  ...  ...", "-28   38   39"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn labels_travel_with_the_data(rows in index(5), columns in index(4)) {
        let all = cells(&table(5, 4));
        let chosen = pick(&all.chunks(4).collect::<Vec<_>>(), &rows);
        let expected: Vec<_> = chosen.into_iter().flat_map(|row| pick(row, &columns)).collect();
        let selected = table(5, 4).select(std::slice::from_ref(&rows), &[columns])?;
        prop_assert_eq!(cells(&selected), expected);
        let is_implicit = selected.axes()[0].labels.range().is_some();
        prop_assert_eq!(is_implicit, matches!(rows, Index::Slice(_)));
    }

    #[test]
    fn extracting_a_selections_labels_repeats_it(rows in index(5), columns in index(4)) {
        let selected = table(5, 4).select(&[rows, columns], &[])?;
        let by_row = table(5, 4).extract_on(&Label::Int(0), &selected.axes()[0].labels)?;
        prop_assert_eq!(by_row.extract(&selected.axes()[1].labels)?, selected);
    }

    #[test]
    fn cat_joins_what_was_selected(parts in vec(index(4), 1..4)) {
        let whole = table(3, 4);
        let tensors = parts.iter().map(|part| whole.select(&[], std::slice::from_ref(part))).collect::<Result<Vec<_>>>()?;
        let columns = parts.iter().flat_map(|part| pick(&[0, 1, 2, 3], part)).collect();
        prop_assert_eq!(LabelTensor::cat(&tensors, -1)?, whole.select(&[], &[Index::List(columns)])?);
    }

    #[test]
    fn sorting_and_permuting_keep_every_cell(rows in index(5)) {
        let selected = table(5, 3).select(&[rows], &[])?;
        let mut expected = cells(&selected);
        expected.sort_by_key(|cell| cell.0.clone());
        let sorted = selected.permute(&[1, 0])?.sort_labels(-1)?.permute(&[-1, 0])?;
        prop_assert_eq!(cells(&sorted), expected);
    }

    #[test]
    fn a_cross_has_every_pair_of_rows(left in 0..4i64, right in 0..4i64) {
        let crossed = table(left as usize, 1).cross(&table(right as usize, 1))?;
        let expected: Vec<i64> = (0..right).flat_map(|j| (0..left).flat_map(move |i| [i, j])).collect();
        prop_assert_eq!(crossed.array().to_i64s()?, expected);
    }
}
