use std::collections::VecDeque;

use proptest::prelude::*;
use tumble_solver::moving_dice::{Pose, Trip, solve};
use tumble_solver::{Board, Die, Square};

use crate::naive::{self, Faces, Place};

/// Compares the answer for every target square and orientation with one breadth-first search.
fn check_every_target(board: Board, start: Pose) {
    let slot = |(row, column): Place, faces: Faces| {
        let square = usize::from(row - 1) * usize::from(board.columns) + usize::from(column - 1);
        square * 36 + usize::from(faces[0] - 1) * 6 + usize::from(faces[4] - 1)
    };
    let first = ((start.square.row, start.square.column), start.die.faces());
    let mut fewest = vec![None; board.area() as usize * 36];
    fewest[slot(first.0, first.1)] = Some(0);
    let mut queue = VecDeque::from([(first, 0)]);
    while let Some(((place, faces), rolls)) = queue.pop_front() {
        for (place, faces) in naive::rolls(place, faces) {
            let inside =
                (1..=board.rows).contains(&place.0) && (1..=board.columns).contains(&place.1);
            if inside && fewest[slot(place, faces)].is_none() {
                fewest[slot(place, faces)] = Some(rolls + 1);
                queue.push_back(((place, faces), rolls + 1));
            }
        }
    }
    for square in board.squares() {
        for die in Die::ALL {
            let target = Pose { square, die };
            let trip = Trip {
                board,
                start,
                target,
            };
            let searched = fewest[slot((square.row, square.column), die.faces())];
            assert_eq!(trip.fewest_rolls(), searched, "{trip:?}");
        }
    }
}

fn boards(rows: u8, columns: u8) -> impl Iterator<Item = Board> {
    Board::new(rows, columns)
        .squares()
        .map(|at| Board::new(at.row, at.column))
}

#[test]
fn every_case_up_to_6x6_matches_a_search() {
    for board in boards(6, 6) {
        for square in board.squares() {
            for die in Die::ALL {
                check_every_target(board, Pose { square, die });
            }
        }
    }
}

/// Thin boards are where detours are long, and these are longer than any in the table.
#[test]
fn every_start_and_target_up_to_12x12_and_on_thin_boards_matches_a_search() {
    let mut dice = Die::ALL.into_iter().cycle();
    for board in boards(12, 12).chain(boards(4, 24)).chain(boards(24, 4)) {
        for (square, die) in board.squares().zip(&mut dice) {
            check_every_target(board, Pose { square, die });
        }
    }
}

#[test]
fn every_target_on_the_largest_board_matches_a_search() {
    for (row, column) in [(1, 1), (100, 100), (1, 100), (50, 51), (98, 4)] {
        let square = Square::new(row, column);
        check_every_target(
            Board::new(100, 100),
            Pose {
                square,
                die: Die::ALL[13],
            },
        );
    }
}

fn starts() -> impl Strategy<Value = (Board, Pose)> {
    let side = || prop_oneof![1..=5u8, 1..=100u8, 1..=100u8];
    // Near an edge as often as not, since only there does the position matter.
    let line = |length: u8| prop_oneof![1..=length.min(4), length.max(4) - 3..=length, 1..=length];
    (side(), side()).prop_flat_map(move |(rows, columns)| {
        (line(rows), line(columns), 0..24usize).prop_map(move |(row, column, die)| {
            let square = Square::new(row, column);
            (
                Board::new(rows, columns),
                Pose {
                    square,
                    die: Die::ALL[die],
                },
            )
        })
    })
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn every_target_on_random_boards_matches_a_search((board, start) in starts()) {
        check_every_target(board, start);
    }
}

#[test]
fn a_square_off_the_board_is_unreachable() {
    let on = |row| Pose {
        square: Square::new(row, 1),
        die: Die::ALL[0],
    };
    for (start, target) in [(on(0), on(1)), (on(1), on(5))] {
        assert_eq!(
            Trip {
                board: Board::new(4, 4),
                start,
                target
            }
            .fewest_rolls(),
            None
        );
    }
}

#[test]
fn each_case_gets_a_line() {
    let input = "1 2\n1 1 1 6 4 3 2 5\n1 2 4 3 6 1 2 5\n1 2\n1 1 1 6 4 3 2 5\n1 2 1 6 4 3 2 5\n";
    assert_eq!(solve(input.as_bytes()).unwrap(), "1\n-1\n");
    assert_eq!(solve(b"").unwrap(), "");
}
