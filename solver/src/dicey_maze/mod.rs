//! A Dicey Problem: roll the die away from its square and back, only ever onto a square that is
//! wild or shows the die's top face.

mod maze;
mod search;
mod text;

pub use maze::{MAX_SIDE, Maze, Tile};
pub use text::{MAX_NAME_LENGTH, NamedMaze, SQUARES_PER_LINE, read, solve};
