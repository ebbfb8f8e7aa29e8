//! Each operation over a block, by the kernel that suits its cells. Only making text can fail.

mod arithmetic;
mod choose;
mod compare;
mod math;
mod reduce;
mod set;
mod text;

pub use arithmetic::{abs, compute, round_to};
pub use choose::choose;
pub use compare::compare;
pub use math::{Math, math};
pub use reduce::{count_items, reduce};
pub use set::Set;
pub use text::{TextChange, join};
