use proptest::prelude::*;

use super::*;
use crate::array::{Categorical, DType, Dense, Ragged, TimeUnit};

fn atoms(values: impl Into<Values>) -> Vec<Atom> {
    values.into().atoms().unwrap()
}

fn lists(sizes: impl IntoIterator<Item = u64>, items: impl Into<Values>) -> Ragged {
    Ragged::new(Offsets::from_sizes(sizes), items.into()).unwrap()
}

fn times(counts: &[i64], unit: TimeUnit) -> Dense {
    Dense::from_numbers(counts).cast(DType::Datetime(unit)).unwrap()
}

#[test]
fn numbers_are_equal_exactly_where_their_values_are() {
    let edge = 1i64 << 53;
    let integers = atoms(Dense::from_numbers(&[0, 5, edge, edge + 1, -edge - 1, i64::MAX]));
    let floats = [-0.0, 5.0, edge as f64, edge as f64, -edge as f64, i64::MAX as f64];
    let equal = integers.iter().zip(atoms(Dense::from_numbers(&floats))).map(|(a, b)| *a == b);
    assert_eq!(equal.collect::<Vec<_>>(), [true, true, true, false, false, false]);
    assert_eq!(atoms(Dense::from_numbers(&[i64::MAX as u64]))[0], integers[5]);
    assert_ne!(atoms(Dense::from_numbers(&[u64::MAX - 2])), atoms(Dense::from_numbers(&[-3i64])));
}

#[test]
fn every_kind_of_missing_value_is_one() {
    let masked = Dense::from_text(&["a"]).with_valid(Some(vec![0])).unwrap();
    let code = Categorical::new(&Dense::from_numbers(&[-1]), masked.clone().into()).unwrap();
    let list = lists([1], Dense::from_numbers(&[1])).with_valid(Some(vec![0])).unwrap();
    let nan = Dense::from_numbers(&[-f32::NAN]);
    let never = times(&[i64::MIN], TimeUnit::Day);
    let all = [atoms(masked), atoms(code), atoms(list), atoms(nan), atoms(never)];
    assert_eq!(all.concat(), [MISSING; 5]);
    assert_eq!(atoms(lists([0], Dense::from_numbers::<u8>(&[]))), [empty_list()]);
}

#[test]
fn times_are_equal_by_their_instant() {
    assert_eq!(atoms(times(&[-1, 12], TimeUnit::Month)), atoms(times(&[-31, 365], TimeUnit::Day)));
    assert_eq!(atoms(times(&[2], TimeUnit::Second)), atoms(times(&[2000], TimeUnit::Milli)));
    assert_ne!(atoms(times(&[2], TimeUnit::Nano)), atoms(Dense::from_numbers(&[2])));
}

#[test]
fn the_same_elements_in_other_lists_differ() {
    let six = Dense::from_numbers(&[1u8, 2, 3, 4, 5, 6]);
    let shaped = |shape: &[usize]| atoms(six.clone().reshape(shape.to_vec()).unwrap());
    let nested = |sizes: [u64; 2]| atoms(lists([2], lists(sizes, six.clone())));
    assert_eq!(nested([3, 3]), shaped(&[1, 2, 3]));
    let mut all =
        [shaped(&[1, 6]), shaped(&[1, 2, 3]), shaped(&[1, 3, 2]), nested([2, 4]), nested([4, 2])];
    all.sort();
    assert!(all.windows(2).all(|pair| pair[0] != pair[1]));
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    /// The widths and the shares of zeros lie on both sides of what is spelled by its entries.
    #[test]
    fn a_matrix_has_the_same_atoms_however_it_is_stored(
        width in prop::sample::select(vec![1, 3, 255, 256, 300]),
        entries in prop::collection::vec((0..1200usize, prop::sample::select(vec![1, 255, 256, -2])), 0..250),
    ) {
        let mut cells = vec![0i32; 4 * width];
        entries.iter().for_each(|&(at, value)| cells[at % (4 * width)] = value);
        let flat = Dense::from_numbers(&cells);
        let matrix = flat.clone().reshape(vec![4, width]).unwrap();
        let expected = atoms(matrix.clone());
        let sparse = Sparse::from_dense(&matrix).unwrap();
        prop_assert_eq!(&atoms(matrix.cast(DType::Float32).unwrap()), &expected);
        prop_assert_eq!(&atoms(matrix.cast(DType::Complex64).unwrap()), &expected);
        prop_assert_eq!(&atoms(sparse.clone()), &expected);
        prop_assert_eq!(&atoms(lists([width as u64; 4], flat)), &expected);
        prop_assert_eq!(atoms(lists([1, 3], sparse)), atoms(lists([1, 3], matrix.clone())));

        let bytes = atoms(matrix.cast(DType::UInt8).unwrap());
        let rows: Vec<&[i32]> = cells.chunks(width).collect();
        for (at, row) in rows.iter().enumerate() {
            prop_assert_eq!(bytes[at] == expected[at], row.iter().all(|cell| (0..256).contains(cell)));
            prop_assert_eq!(expected[at] == expected[0], *row == rows[0]);
        }
    }

    #[test]
    fn strings_are_equal_where_their_bytes_are(texts in prop::collection::vec("a{0,17}\0?", 1..20)) {
        let together = atoms(Dense::from_text(&texts));
        for (text, atom) in texts.iter().zip(&together) {
            prop_assert_eq!(atoms(Dense::from_text(&[text]))[0], *atom);
            prop_assert_eq!(*atom == together[0], *text == texts[0]);
        }
    }
}
