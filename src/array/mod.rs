//! Values in memory, and the one way to choose among them.

mod atoms;
mod cast;
mod categorical;
mod compact;
mod dense;
mod dictionary;
mod dtype;
mod duration;
mod file_order;
mod flagged;
mod flaws;
mod float8;
mod index;
mod infer;
mod join;
mod keyed;
mod labels;
mod near;
mod object;
mod offsets;
mod order;
mod ragged;
mod record;
mod row_set;
mod rows;
mod runs;
mod segments;
mod sparse;
mod strided;
mod strings;
mod time;
mod values;
mod weight;
mod zone;

pub(crate) use atoms::empty_list;
pub use cast::{Element, Number};
pub use categorical::Categorical;
pub(crate) use compact::{Compact, Narrow};
pub use dense::Dense;
pub(crate) use dictionary::Dictionary;
pub use dtype::{DType, TimeUnit};
pub(crate) use duration::parse_duration;
pub(crate) use file_order::FileOrder;
pub(crate) use flagged::Flagged;
pub(crate) use flaws::Flaw;
pub use float8::Float8;
pub use index::{Index, Slice};
pub(crate) use keyed::{Keyed, sort_keyed, sorted_keys};
pub use labels::{Axis, Label, LabelRange, Labels};
pub(crate) use near::unknown_name;
pub use object::Object;
pub use offsets::Offsets;
pub(crate) use order::{sort_by, sort_by_key};
pub use ragged::Ragged;
pub use record::Record;
pub use rows::Rows;
pub use runs::Runs;
pub(crate) use segments::{by_segment, segment_of};
pub(crate) use sparse::ColumnChoice;
pub use sparse::Sparse;
pub(crate) use strings::Strings;
pub(crate) use time::{format_time, parse_time, parse_time_in};
pub use values::Values;

/// The number of elements in a shape. It saturates, so that a file's claim meets a limit.
pub(crate) fn volume(shape: &[u64]) -> u64 {
    shape.iter().fold(1, |product, &len| product.saturating_mul(len))
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
