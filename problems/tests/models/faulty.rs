//! Solvers with one slip each, for the shrinking passes to work against.

use std::collections::{HashSet, VecDeque};

use tumble_solver::dicey_maze::{Maze, NamedMaze, Tile};
use tumble_solver::moving_dice::{Pose, Trip};
use tumble_solver::{Die, Direction};

use crate::naive::{moves, rolls, start};

/// Whether a route exists, for a search that tells states apart by `key` and moves by `admits`.
fn finds_route<K: std::hash::Hash + Eq>(
    maze: &Maze,
    key: fn(Pose) -> K,
    admits: fn(Tile, Pose, Pose) -> bool,
) -> bool {
    let mut seen = HashSet::new();
    let mut queue = VecDeque::from([start(maze)]);
    while let Some(from) = queue.pop_front() {
        for to in rolls(maze.board(), from).filter(|&to| admits(maze.tile(to.square), from, to)) {
            if to.square == maze.start() {
                return true;
            }
            if seen.insert(key(to)) {
                queue.push_back(to);
            }
        }
    }
    false
}

fn misjudges<K: std::hash::Hash + Eq>(
    mazes: &[NamedMaze],
    key: fn(Pose) -> K,
    admits: fn(Tile, Pose, Pose) -> bool,
) -> bool {
    mazes
        .iter()
        .any(|named| finds_route(&named.maze, key, admits) != moves(&named.maze).is_some())
}

pub fn square_visited_once(mazes: &[NamedMaze]) -> bool {
    misjudges(
        mazes,
        |pose| pose.square,
        |tile, from, _| tile.admits(from.die),
    )
}

pub fn state_without_front(mazes: &[NamedMaze]) -> bool {
    misjudges(
        mazes,
        |pose| (pose.square, pose.die.top()),
        |tile, from, _| tile.admits(from.die),
    )
}

pub fn top_after_roll(mazes: &[NamedMaze]) -> bool {
    misjudges(mazes, |pose| pose, |tile, _, to| tile.admits(to.die))
}

pub fn empty_is_wild(mazes: &[NamedMaze]) -> bool {
    misjudges(
        mazes,
        |pose| pose,
        |tile, from, _| tile == Tile::Empty || tile.admits(from.die),
    )
}

pub fn one_roll_missing(mazes: &[NamedMaze]) -> bool {
    misjudges(
        mazes,
        |pose| pose,
        |tile, from, to| {
            tile.admits(from.die)
                && (from.die, to.die) != (Die::ALL[17], Die::ALL[17].roll(Direction::Left))
        },
    )
}

pub fn fails_from<const MOVES: usize>(mazes: &[NamedMaze]) -> bool {
    mazes.iter().any(|named| moves(&named.maze) >= Some(MOVES))
}

pub fn end_as_prefix(mazes: &[NamedMaze]) -> bool {
    mazes.iter().any(|named| named.name.starts_with("END"))
}

pub fn one_digit_coordinates(mazes: &[NamedMaze]) -> bool {
    let mut squares = mazes
        .iter()
        .filter_map(|named| named.maze.shortest_route())
        .flatten();
    squares.any(|square| square.row == 10 || square.column == 10)
}

/// Never resets its flag that a route was found.
pub fn stale_flag(mazes: &[NamedMaze]) -> bool {
    let mut after_a_route = mazes
        .iter()
        .skip_while(|named| moves(&named.maze).is_none());
    after_a_route.any(|named| moves(&named.maze).is_none())
}

pub fn detour_below<const ROLLS: u32>(trips: &[Trip]) -> bool {
    trips.iter().any(|trip| {
        trip.fewest_rolls() >= Some(trip.start.square.distance(trip.target.square) + ROLLS)
    })
}

pub fn rolls_in_a_byte(trips: &[Trip]) -> bool {
    trips.iter().any(|trip| trip.fewest_rolls() > Some(127))
}

pub fn array_of_100(trips: &[Trip]) -> bool {
    trips.iter().any(|trip| trip.board.rows == 100)
}

pub fn same_square_is_zero(trips: &[Trip]) -> bool {
    trips
        .iter()
        .any(|trip| trip.start.square == trip.target.square && trip.fewest_rolls() != Some(0))
}

/// Keeps the answer of the case before when the target is unreachable.
pub fn stale_answer(trips: &[Trip]) -> bool {
    trips
        .windows(2)
        .any(|pair| pair[0].fewest_rolls().is_some() && pair[1].fewest_rolls().is_none())
}
