//! Clusters: sets whose one column lists each child once.

use super::{Column, CsrData};
use crate::Result;
use crate::array::{Dense, Index, Values};

/// What is left of a cluster after a selection.
#[derive(Clone, Debug, PartialEq)]
pub struct ClusterSelection {
    /// The chosen groups, with their children renumbered by rank.
    pub cluster: CsrData,
    /// The former number of each child that is left, ascending.
    pub kept_points: Vec<u64>,
}

impl CsrData {
    /// The group of each child. Fails unless the one column holds each of `0..items` once.
    pub fn to_super_index(&self) -> Result<Vec<u64>> {
        const UNSEEN: u64 = u64::MAX;
        let children = self.children()?;
        let count = children.len();
        let mut parents = vec![UNSEEN; count];
        for (child, group) in children.into_iter().zip(self.offsets.owners()) {
            ensure!(
                child < count as u64,
                Argument,
                "A cluster of {count} children cannot hold child {child}: they count from 0."
            );
            ensure!(parents[child as usize] == UNSEEN, Argument, "Child {child} is listed twice.");
            parents[child as usize] = group;
        }
        Ok(parents)
    }

    /// Selects groups of a cluster, each at most once, and renumbers their children.
    pub fn cluster_select(&self, index: &Index) -> Result<ClusterSelection> {
        let chosen = self.select(index)?;
        let children = chosen.children()?;
        let mut kept_points = children.clone();
        kept_points.sort_unstable();
        if let Some(&[child, _]) = kept_points.windows(2).find(|pair| pair[0] == pair[1]) {
            bail!(Argument, "Child {child} would be listed twice. Choose each group only once.");
        }
        let rank = |child: &u64| kept_points.partition_point(|other| other < child) as i64;
        let ranks = Dense::from_numbers(&children.iter().map(rank).collect::<Vec<_>>());
        Ok(ClusterSelection {
            cluster: CsrData { columns: vec![ranks.into()], ..chosen },
            kept_points,
        })
    }

    fn children(&self) -> Result<Vec<u64>> {
        match &self.columns[..] {
            [Column::Array(Values::Dense(only))] if only.shape().len() == 1 => only.to_u64s(),
            _ => bail!(Argument, "A cluster has just one column, of child numbers."),
        }
    }
}
