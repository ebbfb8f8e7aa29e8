use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::array::{DType, Dense, Offsets, Ragged, Sparse};
use crate::testing::{indexed, pick, seeded};

const WIDTH: usize = 3;

fn matrix(rows: &[Vec<u8>], width: usize, dtype: DType) -> Dense {
    let flat = Dense::from_numbers(&rows.concat()).cast(dtype).unwrap();
    flat.reshape(vec![rows.len(), width]).unwrap()
}

/// One float64 matrix as each kind of leaf that can hold it.
fn leaves(rows: &[Vec<u8>]) -> Result<Vec<Nest>> {
    let dense = matrix(rows, WIDTH, DType::Float64);
    // A cell of `n` is `n` entries of 1, last row first, so that they must be sorted and summed.
    let cells = rows.concat().into_iter().enumerate().rev();
    let places: Vec<_> = cells
        .flat_map(|(at, n)| vec![[(at / WIDTH) as u64, (at % WIDTH) as u64]; n.into()])
        .collect();
    let ones = Dense::from_numbers(&vec![1.0; places.len()]);
    let entries = Coordinates::new(vec![rows.len() as u64, WIDTH as u64], places.concat(), ones)?;
    let column = |at: u64| {
        Ok((None, dense.take_axis(1, &(at..at + 1).into())?.reshape(vec![rows.len()])?.into()))
    };
    let frame = Frame::new(None, (0..WIDTH as u64).map(column).collect::<Result<_>>()?)?;
    let leaves = [
        Leaf::Array(Sparse::from_dense(&dense)?.into()),
        Leaf::Array(dense.into()),
        Leaf::Coo(entries.clone()),
        Leaf::SparseNd(entries),
        Leaf::Frame(frame),
    ];
    Ok(leaves.map(Nest::Leaf).into())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_kind_of_leaf_gives_the_same_rows((rows, index) in indexed(vec(0..3u8, WIDTH))) {
        let expected = Nest::from(matrix(&pick(&rows, &index), WIDTH, DType::Float32));
        for leaf in leaves(&rows)? {
            prop_assert_eq!(&leaf.take_dense(&index)?, &expected);
            prop_assert_eq!(leaf.take(&index)?, leaf.normalise()?.take(&index)?);
        }
    }

    #[test]
    fn ragged_rows_are_padded_to_the_longest_chosen((rows, index) in indexed(vec(1..9u8, 0..4))) {
        let offsets = Offsets::from_sizes(rows.iter().map(|row| row.len() as u64));
        let ragged = Ragged::new(offsets, Dense::from_numbers(&rows.concat()).into())?;
        let mut expected = pick(&rows, &index);
        let longest = expected.iter().map(Vec::len).max().unwrap_or(0);
        expected.iter_mut().for_each(|row| row.resize(longest, 0));
        let padded = Nest::Leaf(Leaf::Array(ragged.into())).take_dense(&index)?;
        prop_assert_eq!(padded, matrix(&expected, longest, DType::UInt8).into());
    }

    #[test]
    fn a_split_cuts_every_leaf_at_one_row(rows in vec(vec(0..3u8, WIDTH), 5..12), validation in 0.05..0.75) {
        let (before, after) = rows.split_at(split_point(rows.len() as u64, validation)? as usize);
        let (train, held_out) = Nest::List(leaves(&rows)?).split(validation)?;
        for (part, rows) in [(train, before), (held_out, after)] {
            let expected = vec![matrix(rows, WIDTH, DType::Float32).into(); 5];
            prop_assert_eq!(part.take_dense(&Index::ALL)?, Nest::List(expected));
        }
    }
}
