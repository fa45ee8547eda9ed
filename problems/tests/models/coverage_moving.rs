//! What the bundled tests of Moving Dice hold.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use tumble_solver::moving_dice::{Pose, Trip};
use tumble_solver::{Board, Square};

static FILES: LazyLock<Vec<Vec<Trip>>> = LazyLock::new(|| {
    crate::bundled::inputs("moving-dice")
        .iter()
        .map(|input| crate::trips(input))
        .collect()
});

fn trips() -> impl Iterator<Item = &'static Trip> {
    FILES.iter().flatten()
}

fn set<T: Ord>(items: impl Iterator<Item = T>) -> BTreeSet<T> {
    items.collect()
}

fn detour(trip: &Trip) -> Option<u32> {
    Some(trip.fewest_rolls()? - trip.start.square.distance(trip.target.square))
}

/// The answer when the die may stray `room` squares beyond the start and the target, and, unless
/// `edges` stop it, off the board.
fn within(trip: &Trip, room: u8, edges: bool) -> Option<u32> {
    let axis = |length: u8, from: u8, to: u8| {
        let clipped = |squares: u8| if edges { room.min(squares) } else { room };
        let (before, after) = (clipped(from.min(to) - 1), clipped(length - from.max(to)));
        let shifted = |at: u8| at - from.min(to) + before + 1;
        (
            before + from.abs_diff(to) + after + 1,
            shifted(from),
            shifted(to),
        )
    };
    let (from, to) = (trip.start.square, trip.target.square);
    let rows = axis(trip.board.rows, from.row, to.row);
    let columns = axis(trip.board.columns, from.column, to.column);
    Trip {
        board: Board::new(rows.0, columns.0),
        start: Pose {
            square: Square::new(rows.1, columns.1),
            ..trip.start
        },
        target: Pose {
            square: Square::new(rows.2, columns.2),
            ..trip.target
        },
    }
    .fewest_rolls()
}

#[test]
fn every_detour_and_the_least_and_greatest_answers() {
    assert_eq!(set(trips().filter_map(detour)), set((0..=12).step_by(2)));
    let answers = set(trips().filter_map(Trip::fewest_rolls));
    assert!(answers.is_superset(&set(0..=100)));
    assert_eq!(answers.last(), Some(&198));
    assert!(trips().any(|trip| detour(trip) >= Some(4) && trip.fewest_rolls() > Some(90)));
}

#[test]
fn detours_on_the_largest_board_both_near_and_far() {
    let largest = || trips().filter(|trip| trip.board == Board::new(100, 100));
    assert!(largest().any(|trip| detour(trip) >= Some(6)));
    assert!(largest().any(|trip| detour(trip) >= Some(2) && trip.fewest_rolls() > Some(90)));
}

#[test]
fn each_reason_for_minus_one() {
    let (by_parity, by_board): (Vec<&Trip>, Vec<&Trip>) = trips()
        .filter(|trip| trip.fewest_rolls().is_none())
        .partition(|trip| within(trip, 10, false).is_none());
    assert!(
        by_parity
            .iter()
            .any(|trip| trip.board == Board::new(100, 100))
    );
    let boards = set(by_board
        .iter()
        .map(|trip| (trip.board.rows, trip.board.columns)));
    assert!(boards.is_superset(&BTreeSet::from([
        (1, 1),
        (1, 2),
        (2, 1),
        (2, 2),
        (1, 100),
        (100, 1)
    ])));
    assert!(
        boards
            .iter()
            .all(|&(rows, columns)| rows == 1 || columns == 1 || (rows, columns) == (2, 2))
    );
}

#[test]
fn every_small_shape_and_the_longest_narrow_ones() {
    let boards = set(trips()
        .filter(|trip| trip.fewest_rolls().is_some())
        .map(|trip| trip.board));
    let small = Board::new(10, 10).squares().map(|at| (at.row, at.column));
    for (rows, columns) in small.chain((1..=3).flat_map(|width| [(width, 100), (100, width)])) {
        assert!(
            boards.contains(&Board::new(rows, columns)),
            "{rows}×{columns}"
        );
    }
}

#[test]
fn routes_that_need_three_squares_of_room_on_each_side() {
    let roomy = trips().filter(|trip| within(trip, 2, true) != trip.fewest_rolls());
    let sides = roomy.map(|trip| match trip.board.rows {
        2 => (0, trip.start.square.column == 1),
        _ => (1, trip.start.square.row == 1),
    });
    assert_eq!(set(sides).len(), 4);
}

#[test]
fn every_pair_of_orientations_and_every_small_offset() {
    let reachable = || trips().filter(|trip| trip.fewest_rolls().is_some());
    assert_eq!(
        set(reachable().map(|trip| (trip.start.die, trip.target.die))).len(),
        24 * 24
    );
    let offsets = set(reachable().map(|trip| {
        let (from, to) = (trip.start.square, trip.target.square);
        (
            i32::from(to.row) - i32::from(from.row),
            i32::from(to.column) - i32::from(from.column),
        )
    }));
    assert!((-4..=4).all(|down| (-4..=4).all(|across| offsets.contains(&(down, across)))));
    assert!((-12..=12).all(|along| offsets.contains(&(0, along)) && offsets.contains(&(along, 0))));
    let straight = offsets.iter().filter(|(down, across)| down * across == 0);
    assert_eq!(
        set(straight.map(|(down, across)| (down + across).abs())),
        set(0..100)
    );
}

#[test]
fn every_answer_on_the_start_square() {
    let staying = trips().filter(|trip| trip.start.square == trip.target.square);
    let answers = [None, Some(0), Some(4), Some(6), Some(8), Some(10), Some(12)];
    assert_eq!(
        set(staying.map(Trip::fewest_rolls)),
        BTreeSet::from(answers)
    );
}

#[test]
fn each_corner_of_the_largest_board_as_start_and_as_target() {
    let largest = || trips().filter(|trip| trip.board == Board::new(100, 100));
    let corners = set([(1, 1), (1, 100), (100, 1), (100, 100)]
        .into_iter()
        .map(|(row, column)| Square::new(row, column)));
    assert!(set(largest().map(|trip| trip.start.square)).is_superset(&corners));
    assert!(set(largest().map(|trip| trip.target.square)).is_superset(&corners));
}

#[test]
fn files_of_one_case_and_at_exactly_the_caps() {
    let sizes = set(FILES.iter().map(|file| {
        (
            file.len(),
            file.iter().map(|trip| trip.board.area()).sum::<u32>(),
        )
    }));
    assert!(sizes.contains(&(1000, 100_000)) && sizes.contains(&(10, 100_000)));
    assert_eq!(sizes.first().map(|size| size.0), Some(1));
}
