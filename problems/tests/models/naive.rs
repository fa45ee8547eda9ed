//! Plain searches that measure what the generators claim.

use std::collections::{HashMap, VecDeque};

use tumble_solver::dicey_maze::Maze;
use tumble_solver::moving_dice::Pose;
use tumble_solver::{Board, Direction};

pub fn start(maze: &Maze) -> Pose {
    Pose {
        square: maze.start(),
        die: maze.die(),
    }
}

pub fn rolls(board: Board, from: Pose) -> impl Iterator<Item = Pose> {
    Direction::ALL.into_iter().filter_map(move |direction| {
        let square = board.step(from.square, direction)?;
        Some(Pose {
            square,
            die: from.die.roll(direction),
        })
    })
}

/// The route that avoids the move `forbidden`, and how many states the search met.
pub fn search(maze: &Maze, forbidden: Option<&[Pose]>) -> (Option<Vec<Pose>>, usize) {
    let mut parents = HashMap::new();
    let mut queue = VecDeque::from([start(maze)]);
    while let Some(from) = queue.pop_front() {
        for to in rolls(maze.board(), from) {
            if !maze.tile(to.square).admits(from.die) || forbidden == Some(&[from, to]) {
                continue;
            }
            if to.square == maze.start() {
                let mut route = vec![to];
                route.extend(std::iter::successors(Some(from), |at| {
                    parents.get(at).copied()
                }));
                route.reverse();
                return (Some(route), parents.len());
            }
            parents.entry(to).or_insert_with(|| {
                queue.push_back(to);
                from
            });
        }
    }
    (None, parents.len())
}

/// The definition: with any one move of the route forbidden, no route is left.
pub fn is_strictly_unique(maze: &Maze) -> bool {
    let route = search(maze, None).0.unwrap_or_default();
    route
        .windows(2)
        .all(|step| search(maze, Some(step)).0.is_none())
}

pub fn moves(maze: &Maze) -> Option<usize> {
    Some(maze.shortest_route()?.len() - 1)
}
