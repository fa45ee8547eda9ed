use std::collections::{BTreeSet, VecDeque};

use proptest::prelude::*;
use tumble_solver::dicey_maze::{Maze, Tile, solve};
use tumble_solver::{Board, Die, Square};

use crate::naive::{self, Faces, Place};

/// Breadth-first search that carries each whole path along.
fn naive_route(squares: &[Vec<i8>], start: Place, faces: Faces) -> Option<Vec<Place>> {
    let mut seen = BTreeSet::new();
    let mut queue = VecDeque::from([(vec![start], faces)]);
    while let Some((path, faces)) = queue.pop_front() {
        let here = path[path.len() - 1];
        if here == start && path.len() > 1 {
            return Some(path);
        }
        if !seen.insert((here, faces)) {
            continue;
        }
        for ((row, column), rolled) in naive::rolls(here, faces) {
            let line = squares.get(usize::from(row).wrapping_sub(1));
            let square = line.and_then(|line| line.get(usize::from(column).wrapping_sub(1)));
            if square.is_some_and(|&square| square == -1 || square == faces[0] as i8) {
                queue.push_back(([&path[..], &[(row, column)]].concat(), rolled));
            }
        }
    }
    None
}

fn naive_answer(route: Option<Vec<Place>>) -> String {
    let Some(route) = route else {
        return "M\n  No Solution Possible\n".to_owned();
    };
    let mut text = "M\n  ".to_owned();
    for (at, (row, column)) in route.iter().enumerate() {
        let before = match at {
            0 => "",
            _ if at % 9 == 0 => ",\n  ",
            _ => ",",
        };
        text += &format!("{before}({row},{column})");
    }
    text + "\n"
}

/// Many wild squares make for ties; a start that bars the way straight back, for longer routes.
fn mazes() -> impl Strategy<Value = (Vec<Vec<i8>>, Place, Faces)> {
    (1..=10u8, 1..=10u8, 0..12u32).prop_flat_map(|(rows, columns, wildness)| {
        let square = prop_oneof![wildness + 1 => Just(-1i8), 7 => 0..=6i8];
        let squares = vec![vec![square; columns.into()]; rows.into()];
        let faces = prop::sample::select(naive::orientations());
        (squares, (1..=rows, 1..=columns), faces, any::<bool>()).prop_map(
            |(mut squares, start, faces, barred)| {
                if barred {
                    squares[usize::from(start.0) - 1][usize::from(start.1) - 1] = faces[0] as i8;
                }
                (squares, start, faces)
            },
        )
    })
}

proptest! {
    #![proptest_config(crate::seeded(4000))]

    #[test]
    fn answers_match_a_naive_search_ties_included((squares, start, faces) in mazes()) {
        let (rows, columns) = (squares.len(), squares[0].len());
        let mut input = format!("M\n{rows} {columns} {} {} {} {}\n", start.0, start.1, faces[0], faces[4]);
        for square in squares.iter().flatten() {
            input += &format!("{square} ");
        }
        input += "END";
        prop_assert_eq!(solve(input.as_bytes()), Ok(naive_answer(naive_route(&squares, start, faces))));
    }
}

#[test]
fn a_route_wraps_after_nine_squares() {
    let answer = solve(b"M\n2 4 2 1 1 2\n1 2 4 6\n3 -1 -1 5\nEND\n").unwrap();
    let lines = [
        "M",
        "  (2,1),(1,1),(1,2),(2,2),(2,3),(2,4),(1,4),(1,3),(2,3),",
        "  (2,2),(2,1)",
    ];
    assert_eq!(answer, lines.join("\n") + "\n");
}

#[test]
fn the_largest_search_fits_the_queue() {
    let board = Board::new(10, 10);
    for start in board.squares() {
        let mut maze = Maze::new(board, start, Die::ALL[7]).unwrap();
        for square in board.squares().filter(|&square| square != start) {
            maze.set_tile(square, Tile::Wild);
        }
        assert_eq!(maze.shortest_route(), None);
    }
}

#[test]
fn a_maze_must_fit_and_hold_its_start() {
    for (rows, columns, row, column) in [
        (11, 1, 1, 1),
        (1, 11, 1, 1),
        (0, 1, 1, 1),
        (2, 2, 0, 1),
        (2, 2, 1, 3),
    ] {
        assert_eq!(
            Maze::new(
                Board::new(rows, columns),
                Square::new(row, column),
                Die::ALL[0]
            ),
            None
        );
    }
}
