use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::array::DType;
use crate::testing::{indexed, pick, seeded};

/// An item is an index, and the rows that it has in a nested column.
type Item = (u8, Vec<i16>);

fn group() -> impl Strategy<Value = Vec<Item>> {
    vec((any::<u8>(), vec(any::<i16>(), 0..3)), 0..4)
}

fn offsets<T>(groups: &[Vec<T>]) -> Offsets {
    Offsets::from_sizes(groups.iter().map(|group| group.len() as u64))
}

fn columns(items: Vec<Item>) -> Vec<Column> {
    let (indices, inner): (Vec<u8>, Vec<Vec<i16>>) = items.into_iter().unzip();
    let nested = CsrData::new(
        offsets(&inner),
        vec![Dense::from_numbers(&inner.concat()).into()],
        vec![false],
    );
    vec![Dense::from_numbers(&indices).into(), Column::Set(nested.unwrap())]
}

fn set(groups: &[Vec<Item>]) -> CsrData {
    CsrData::new(offsets(groups), columns(groups.concat()), vec![true, false]).unwrap()
}

fn first_column(set: &CsrData) -> Dense {
    let Column::Array(values) = &set.columns()[0] else { panic!("a nested column") };
    values.clone().into_dense().unwrap()
}

fn batch(members: &[Vec<Vec<Item>>]) -> CsrBatch {
    let sets: Vec<CsrData> = members.iter().map(|groups| set(groups)).collect();
    CsrBatch::from_list(&sets.iter().collect::<Vec<_>>()).unwrap()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn select_gives_the_chosen_groups((groups, index) in indexed(group())) {
        prop_assert_eq!(set(&groups).select(&index)?, set(&pick(&groups, &index)));
        let (pointers, items) = set(&groups).select_pointers(&index)?;
        let all = groups.concat();
        let items: Vec<Item> = items.positions().map(|item| all[item as usize].clone()).collect();
        prop_assert_eq!(CsrData::new(pointers, columns(items), vec![true, false])?, set(&pick(&groups, &index)));
    }

    #[test]
    fn a_batch_raises_each_members_indices(members in vec(vec(group(), 0..4), 1..5)) {
        let (mut expected, mut raise) = (Vec::new(), 0);
        for member in &members {
            let own: Vec<i64> = member.concat().iter().map(|item| item.0.into()).collect();
            expected.extend(own.iter().map(|index| index + raise));
            raise += own.iter().max().map_or(0, |highest| highest + 1);
        }
        let batch = batch(&members);
        let fits = expected.iter().all(|&index| index < 256);
        prop_assert_eq!(first_column(&batch).dtype(), if fits { DType::UInt8 } else { DType::Int64 });
        prop_assert_eq!(first_column(&batch).to_i64s()?, expected);
        prop_assert_eq!(batch.offsets(), &offsets(&members.concat()));
    }

    #[test]
    fn unbatching_gives_the_members_back(members in vec(vec(group(), 0..4), 1..5)) {
        let sets = batch(&members).to_list()?;
        prop_assert_eq!(sets.len(), members.len());
        prop_assert!(sets.iter().zip(&members).all(|(own, groups)| own.equals(&set(groups))));
    }

    #[test]
    fn reindexing_merges_groups_in_order(moves in vec((group(), 0..6u64), 0..6), least in 0..9u64) {
        let (groups, targets): (Vec<_>, Vec<_>) = moves.iter().cloned().unzip();
        let count = targets.iter().map(|target| target + 1).fold(least, u64::max);
        let mut expected = vec![Vec::new(); count as usize];
        moves.into_iter().for_each(|(group, target)| expected[target as usize].extend(group));
        prop_assert_eq!(set(&groups).reindex_groups(&targets, least)?, set(&expected));
    }

    #[test]
    fn from_dense_sorts_stably_or_refuses_a_gap(items in vec((0..4u64, any::<u8>()), 1..12)) {
        let (ids, items): (Vec<u64>, Vec<Item>) = items.into_iter().map(|(id, index)| (id, (index, vec![7]))).unzip();
        let mut groups = vec![Vec::new(); *ids.iter().max().unwrap() as usize + 1];
        ids.iter().zip(&items).for_each(|(&id, item)| groups[id as usize].push(item.clone()));
        let expected = groups.iter().all(|group| !group.is_empty()).then(|| set(&groups));
        prop_assert_eq!(CsrData::from_dense(&ids, columns(items), vec![true, false]).ok(), expected);
    }

    #[test]
    fn a_selected_cluster_keeps_each_childs_parent(parents in vec(0..4u64, 0..12), kept in vec(any::<bool>(), 4)) {
        let children: Vec<Vec<u64>> =
            (0..4).map(|parent| (0..parents.len() as u64).rev().filter(|&child| parents[child as usize] == parent).collect()).collect();
        let cluster = CsrData::new(offsets(&children), vec![Dense::from_numbers(&children.concat()).into()], vec![true])?;
        prop_assert_eq!(&cluster.to_super_index()?, &parents);

        let index = Index::Mask(kept);
        let (groups, selection) = (pick(&[0, 1, 2, 3], &index), cluster.cluster_select(&index)?);
        let survivors = (0..).zip(&parents).filter(|(_, parent)| groups.contains(parent));
        let (points, expected): (Vec<u64>, Vec<u64>) = survivors.unzip();
        let found = selection.cluster.to_super_index()?.into_iter().map(|at| groups[at as usize]);
        prop_assert_eq!((selection.kept_points, found.collect::<Vec<_>>()), (points, expected));
    }
}
