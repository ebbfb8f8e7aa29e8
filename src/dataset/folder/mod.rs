//! Many files as one dataset.
//!
//! A [`Plan`](plan::Plan) is made from the files' names, and opened into a dataset. Shards
//! become one table. Splits, subsets and unlike files become [`Part`]s, each a dataset of its own.

mod by_card;
mod by_names;
mod card;
mod checkpoint;
mod columns;
mod files;
mod join;
mod likeness;
mod open;
mod partitions;
mod parts;
mod pictures;
mod plan;
mod planner;
mod save;
mod saved;
mod series;
mod shard;
mod shards;
mod splits;
mod texts;
mod tree;

pub(super) use open::Opening;
pub(super) use parts::Part;
pub(super) use pictures::Surroundings;
pub(super) use shard::Sharding;
pub(super) use splits::{named_in as split_named_in, rank as split_rank};
