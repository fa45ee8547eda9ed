//! Describes the picture of one case, in a form that both problems and both renderers share.

mod svg;
mod terminal;

use tumble_inputs::Highlight;
use tumble_solver::{Board, Die, Direction, Square};

use crate::symmetry::{heading, moves_of};

pub use svg::document;

/// Larger boards are condensed to about this many rows and columns.
const MOST_LINES: usize = 10;

pub struct Figure {
    /// The title must fit on a line, and hold only visible characters.
    pub title: String,
    pub board: Board,
    /// The character shown on each square that is not empty.
    pub labels: Vec<(Square, char)>,
    pub start: Square,
    pub target: Option<Square>,
    /// The route's squares in order. It is empty if there is no route.
    pub route: Vec<Square>,
    pub dice: Vec<(&'static str, Highlight, Die)>,
    pub legend: &'static str,
}

/// The first move of a program's route that is wrong.
#[derive(Clone, Copy)]
pub struct WrongMove {
    /// Moves count from 1.
    pub number: usize,
    pub from: Square,
    /// The row and column as printed, which need not be on the board.
    pub to: (i64, i64),
}

/// The rows and columns that are drawn, in rising order.
struct View {
    rows: Vec<u8>,
    columns: Vec<u8>,
}

impl Figure {
    /// Keeps each row and column in which the route starts, turns or ends, so that only straight
    /// stretches are left out.
    fn view(&self) -> View {
        let turns = self.route.windows(3).filter_map(|squares| {
            let turns = heading(squares[0], squares[1]) != heading(squares[1], squares[2]);
            turns.then_some(squares[1])
        });
        let landmarks: Vec<Square> = turns.chain([self.start]).chain(self.target).collect();
        View {
            rows: shown_lines(self.board.rows, landmarks.iter().map(|at| at.row)),
            columns: shown_lines(self.board.columns, landmarks.iter().map(|at| at.column)),
        }
    }

    /// Returns the route's steps between squares of `view`, without duplicates.
    fn steps(&self, view: &View) -> Vec<(Square, Square)> {
        let is_shown =
            |at: &&Square| view.rows.contains(&at.row) && view.columns.contains(&at.column);
        let shown: Vec<Square> = self.route.iter().filter(is_shown).copied().collect();
        let mut steps: Vec<_> = shown.windows(2).map(|pair| (pair[0], pair[1])).collect();
        steps.sort_unstable();
        steps.dedup();
        steps
    }

    fn label(&self, square: Square) -> Option<char> {
        let labelled = self.labels.iter().find(|(at, _)| *at == square);
        labelled.map(|&(_, label)| label)
    }

    fn highlight(&self, square: Square) -> Highlight {
        if square == self.start {
            Highlight::Start
        } else if Some(square) == self.target {
            Highlight::Target
        } else if self.route.contains(&square) {
            Highlight::Route
        } else if self.label(square).is_some() {
            Highlight::Plain
        } else {
            Highlight::Faint
        }
    }

    /// Lists the moves in order, since arrows on the board cannot show it where a route crosses
    /// itself.
    fn move_list(&self, width: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for run in moves_of(&self.route).chunk_by(|a, b| a == b) {
            let arrow = arrow(run[0]).to_string();
            let word = match run.len() {
                short @ ..4 => arrow.repeat(short),
                long => format!(" {arrow}×{long} "),
            };
            match lines.last_mut() {
                Some(line) if line.chars().count() + word.chars().count() <= width => {
                    *line += &word
                }
                _ => lines.push(word),
            }
        }
        let tidy = |line: &String| line.trim().replace("  ", " ");
        lines.iter().map(tidy).collect()
    }
}

fn arrow(direction: Direction) -> char {
    ['↑', '→', '↓', '←'][direction as usize]
}

/// Picks the rows or columns to draw: the landmarks, both edges, and then those nearest to a
/// landmark.
fn shown_lines(length: u8, landmarks: impl Iterator<Item = u8> + Clone) -> Vec<u8> {
    let remoteness = |line: u8| {
        let nearest = landmarks.clone().map(|at| at.abs_diff(line)).min();
        nearest.filter(|_| line != 1 && line != length).unwrap_or(0)
    };
    let mut lines: Vec<u8> = (1..=length).collect();
    lines.sort_by_cached_key(|&line| remoteness(line));
    let needed = lines.partition_point(|&line| remoteness(line) == 0);
    lines.truncate(needed.max(MOST_LINES));
    lines.sort_unstable();
    lines
}
