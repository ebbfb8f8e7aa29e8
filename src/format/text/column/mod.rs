//! From the text of cells to the type and the values of their column.

mod dates;
mod disguise;
mod notation;
mod reading;
mod scalar;
mod tally;

pub use dates::{DateOrder, Obstacle};
pub use disguise::{GROUP_MARKS, disguise};
pub use notation::Notation;
pub use reading::Reading;
pub use scalar::Seen;
pub use tally::{Example, Place, Tally, is_placeholder};
