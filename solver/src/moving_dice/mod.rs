//! Moving Dice: the fewest rolls that take the die from one square and orientation to another.

mod lookup;
mod span;
mod text;

pub use lookup::{Pose, Trip};
pub use text::{MAX_SIDE, read, solve};
