//! Reference solutions for two problems about rolling a die across a board.
//!
//! Each problem's module has a `solve` that turns a whole input into its answer, a `read` that
//! only parses, and a type for one case. Both share one [`Die`].
//!
//! ```
//! let answer = tumble_solver::dicey_maze::solve(b"M\n1 2 1 1 1 2\n-1 1\nEND\n")?;
//! assert_eq!(answer, "M\n  (1,1),(1,2),(1,1)\n");
//! # Ok::<(), tumble_solver::InputError>(())
//! ```

#![warn(missing_docs)]

mod board;
pub mod dicey_maze;
mod die;
mod encoding;
pub mod moving_dice;
mod tokens;

pub use board::{Board, Direction, Square};
pub use die::Die;
pub use tokens::{InputError, Located};
