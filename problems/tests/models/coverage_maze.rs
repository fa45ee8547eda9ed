//! What the bundled tests of A Dicey Problem hold.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use tumble_solver::Square;
use tumble_solver::dicey_maze::{Maze, NamedMaze, Tile};
use tumble_solver::moving_dice::Pose;

use crate::naive::{moves, search};

static FILES: LazyLock<Vec<Vec<NamedMaze>>> = LazyLock::new(|| {
    crate::bundled::inputs("dicey-maze")
        .iter()
        .map(|input| crate::mazes(input))
        .collect()
});

static ROUTES: LazyLock<Vec<Vec<Pose>>> =
    LazyLock::new(|| mazes().filter_map(|maze| search(maze, None).0).collect());

fn mazes() -> impl Iterator<Item = &'static Maze> {
    FILES.iter().flatten().map(|named| &named.maze)
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> usize {
    items.collect::<BTreeSet<T>>().len()
}

#[test]
fn every_even_length_up_to_282() {
    let lengths: BTreeSet<usize> = mazes().filter_map(moves).collect();
    assert_eq!(lengths, (2..=282).step_by(2).collect());
}

#[test]
fn every_shape_with_and_without_a_route() {
    let shapes = |solvable| {
        distinct(
            mazes()
                .filter(|maze| moves(maze).is_some() == solvable)
                .map(Maze::board),
        )
    };
    // Only 1×1 can have no route.
    assert_eq!((shapes(true), shapes(false)), (99, 100));
}

#[test]
fn every_start_square_and_orientation() {
    assert_eq!(distinct(ROUTES.iter().map(|route| route[0].square)), 100);
    assert_eq!(distinct(ROUTES.iter().map(|route| route[0].die)), 24);
}

#[test]
fn all_96_rolls_open_a_route_close_one_and_come_in_between() {
    let roll = |step: &[Pose]| (step[0].die, step[1].die);
    assert_eq!(distinct(ROUTES.iter().map(|route| roll(route))), 96);
    assert_eq!(
        distinct(ROUTES.iter().map(|route| roll(&route[route.len() - 2..]))),
        96
    );
    assert_eq!(
        distinct(
            ROUTES
                .iter()
                .flat_map(|route| route[1..route.len() - 1].windows(2).map(roll))
        ),
        96
    );
}

#[test]
fn routes_cross_a_square_many_times_and_with_the_same_top() {
    let most_visits = |route: &Vec<Pose>| {
        let visits = |square| route.iter().filter(|pose| pose.square == square).count();
        route.iter().map(|pose| visits(pose.square)).max()
    };
    assert!(ROUTES.iter().filter_map(most_visits).max() >= Some(8));
    let repeats_a_top = |route: &&Vec<Pose>| {
        distinct(route[1..].iter().map(|pose| (pose.square, pose.die.top()))) < route.len() - 1
    };
    assert!(ROUTES.iter().filter(repeats_a_top).count() > 100);
}

#[test]
fn long_routes_return_in_each_possible_way() {
    let turn = |route: &Vec<Pose>| {
        let (first, last) = (route[0].die.faces(), route[route.len() - 1].die.faces());
        last.map(|face| first.iter().position(|&other| other == face))
    };
    assert_eq!(
        distinct(ROUTES.iter().filter(|route| route.len() > 3).map(turn)),
        12
    );
}

#[test]
fn the_largest_searches_with_and_without_a_route() {
    let searches: Vec<_> = mazes().map(|maze| search(maze, None)).collect();
    let most = |solvable| {
        searches
            .iter()
            .filter(|found| found.0.is_some() == solvable)
            .map(|found| found.1)
            .max()
    };
    // All 12 ways to lie on each square but the start.
    assert_eq!(most(false), Some(99 * 12));
    assert!(most(true) > Some(1000));
}

#[test]
fn near_misses_that_one_square_would_solve() {
    let is_near = |maze: &&Maze| {
        maze.board().squares().any(|square| {
            let mut mended = (*maze).clone();
            mended.set_tile(square, Tile::Wild);
            moves(&mended) >= Some(10)
        })
    };
    assert!(
        mazes()
            .filter(|maze| moves(maze).is_none())
            .filter(is_near)
            .count()
            > 100
    );
}

#[test]
fn every_sort_of_start_tile_and_uniform_board() {
    let starts = |solvable| {
        let mazes = mazes().filter(|maze| moves(maze).is_some() == solvable);
        distinct(mazes.map(|maze| maze.tile(maze.start())))
    };
    assert_eq!((starts(true), starts(false)), (7, 8));
    let is_all = |maze: &Maze, tile| {
        maze.board()
            .squares()
            .all(|square| maze.tile(square) == tile)
    };
    for (tile, area) in [
        (Tile::Wild, 1),
        (Tile::Wild, 10),
        (Tile::Empty, 1),
        (Tile::Empty, 100),
    ] {
        assert!(
            mazes().any(|maze| maze.board().area() == area && is_all(maze, tile)),
            "{tile:?} on {area}"
        );
    }
    assert!(
        ROUTES
            .iter()
            .any(|route| route[0].square == Square::new(10, 10))
    );
}

#[test]
fn awkward_names() {
    let names: BTreeSet<&str> = FILES
        .iter()
        .flatten()
        .map(|named| named.name.as_str())
        .collect();
    for name in [
        "END1", "end", "ENDING", "EN", "THEEND", "0", "-1", "007", "%s", "(1,1),",
    ] {
        assert!(names.contains(name), "{name}");
    }
    assert_eq!(
        names.iter().map(|name| name.len()).collect::<BTreeSet<_>>(),
        (1..=20).collect()
    );
    assert_eq!(distinct(names.iter().flat_map(|name| name.bytes())), 94);
    assert!(
        FILES
            .iter()
            .any(|file| distinct(file.iter().map(|named| &named.name)) < file.len())
    );
}

#[test]
fn files_of_one_maze_and_of_200_and_with_big_and_small_in_turn() {
    let counts: BTreeSet<usize> = FILES.iter().map(Vec::len).collect();
    assert_eq!((counts.first(), counts.last()), (Some(&1), Some(&200)));
    let drops = |file: &Vec<NamedMaze>| {
        let is_drop = |pair: &&[NamedMaze]| {
            pair[0].maze.board().area() == 100 && pair[1].maze.board().area() <= 25
        };
        file.windows(2).filter(is_drop).count()
    };
    assert!(FILES.iter().map(drops).max() >= Some(15));
}

#[test]
fn the_same_name_and_the_same_maze_twice_in_a_row() {
    let pairs = FILES.iter().flat_map(|file| file.windows(2));
    let sameness = pairs.map(|pair| (pair[0].name == pair[1].name, pair[0].maze == pair[1].maze));
    assert_eq!(distinct(sameness), 4);
}
