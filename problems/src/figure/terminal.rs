//! Draws a figure as text.

use tumble_inputs::{Highlight, Picture, PictureSpan};
use tumble_solver::{Board, Die, Square};

use super::{Figure, View, WrongMove, arrow};
use crate::symmetry::heading;

/// Room for the row numbers.
const MARGIN: &str = "    ";

const WRONG: char = '✗';

struct Steps {
    right: Vec<(Square, Square)>,
    wrong: Option<WrongMove>,
}

impl Steps {
    fn is_wrong(&self, from: Square, to: Square) -> bool {
        let to = (to.row.into(), to.column.into());
        self.wrong
            .is_some_and(|wrong| wrong.from == from && wrong.to == to)
    }

    /// A move that does not reach a neighbour is marked on the square that it leaves.
    fn leaves_wrongly(&self, from: Square, board: Board) -> bool {
        let mut neighbours = board.squares().filter(|to| from.distance(*to) == 1);
        self.wrong.is_some_and(|wrong| wrong.from == from)
            && !neighbours.any(|to| self.is_wrong(from, to))
    }
}

#[derive(Default)]
struct Line(Vec<PictureSpan>);

impl Line {
    fn with(mut self, highlight: Highlight, text: impl AsRef<str>) -> Self {
        match self.0.last_mut() {
            Some(last) if last.highlight == highlight => last.text += text.as_ref(),
            _ => self.0.push(PictureSpan {
                text: text.as_ref().to_owned(),
                highlight,
            }),
        }
        self
    }

    fn width(&self) -> usize {
        self.0.iter().map(|span| span.text.chars().count()).sum()
    }
}

fn line(highlight: Highlight, text: impl AsRef<str>) -> Line {
    Line::default().with(highlight, text)
}

impl Figure {
    pub fn picture(&self) -> Picture {
        self.picture_with("moves: ", None)
    }

    pub fn picture_of_failure(&self, wrong: Option<WrongMove>) -> Picture {
        self.picture_with("right route: ", wrong)
    }

    fn picture_with(&self, route_label: &str, wrong: Option<WrongMove>) -> Picture {
        let board = self.board_lines(&self.view(), wrong);
        let dice = self
            .dice
            .iter()
            .flat_map(|&(name, highlight, die)| die_lines(name, highlight, die));
        let mut lines = vec![line(Highlight::Plain, &self.title)];
        lines.extend(side_by_side(board, dice.collect()));
        for (at, moves) in self.move_list(64).iter().enumerate() {
            let heading = match at {
                0 => route_label.to_owned(),
                _ => " ".repeat(route_label.len()),
            };
            lines.push(line(Highlight::Plain, heading).with(Highlight::Route, moves));
        }
        lines.extend(wrong.map(|WrongMove { number, from, to }| {
            let (row, column) = (to.0.clamp(-999, 999), to.1.clamp(-999, 999));
            line(
                Highlight::Mistake,
                format!("{WRONG} wrong move {number}: from {from} to ({row},{column})"),
            )
        }));
        lines.push(line(Highlight::Faint, self.legend));
        Picture {
            lines: lines.into_iter().map(|line| line.0).collect(),
        }
    }

    fn board_lines(&self, view: &View, wrong: Option<WrongMove>) -> Vec<Line> {
        let steps = Steps {
            right: self.steps(view),
            wrong,
        };
        let numbers: Vec<String> = view.columns.iter().map(|at| format!("{at:^3}")).collect();
        let mut edge = String::from("───");
        for pair in view.columns.windows(2) {
            edge += if pair[1] - pair[0] > 1 {
                "┄───"
            } else {
                "────"
            };
        }
        let mut lines = vec![
            line(
                Highlight::Faint,
                format!("{MARGIN} {}", numbers.join(" ").trim_end()),
            ),
            line(Highlight::Faint, format!("{MARGIN}┌{edge}┐")),
        ];
        for (at, &row) in view.rows.iter().enumerate() {
            lines.push(self.square_line(view, &steps, row));
            if let Some(&next) = view.rows.get(at + 1) {
                lines.push(link_line(view, &steps, row, next));
            }
        }
        lines.push(line(Highlight::Faint, format!("{MARGIN}└{edge}┘")));
        lines
    }

    fn square_line(&self, view: &View, steps: &Steps, row: u8) -> Line {
        let mut text = line(Highlight::Faint, format!("{row:>3} │"));
        for (at, &column) in view.columns.iter().enumerate() {
            let square = Square::new(row, column);
            let label = self.label(square).unwrap_or('·');
            text = match self.highlight(square) {
                highlight if steps.leaves_wrongly(square, self.board) => {
                    let opening = if highlight == Highlight::Start {
                        '['
                    } else {
                        ' '
                    };
                    text.with(highlight, format!("{opening}{label}"))
                        .with(Highlight::Mistake, WRONG.to_string())
                }
                highlight @ (Highlight::Start | Highlight::Target) => {
                    text.with(highlight, format!("[{label}]"))
                }
                highlight => text.with(highlight, format!(" {label} ")),
            };
            if let Some(&next) = view.columns.get(at + 1) {
                let (highlight, link) = link(steps, square, Square::new(row, next));
                text = text.with(highlight, link.to_string());
            }
        }
        text.with(Highlight::Faint, "│")
    }
}

fn link_line(view: &View, steps: &Steps, above: u8, below: u8) -> Line {
    let edge = if below - above > 1 { "┆" } else { "│" };
    let mut text = line(Highlight::Faint, format!("{MARGIN}{edge}"));
    for (at, &column) in view.columns.iter().enumerate() {
        let (highlight, link) = link(
            steps,
            Square::new(above, column),
            Square::new(below, column),
        );
        let gap = if at == 0 { "" } else { " " };
        text = text.with(highlight, format!("{gap} {link} "));
    }
    text.with(Highlight::Faint, edge)
}

/// Returns the arrow or gap mark between two squares that are drawn next to each other.
fn link(steps: &Steps, first: Square, second: Square) -> (Highlight, char) {
    let level = first.row == second.row;
    match (
        steps.right.contains(&(first, second)),
        steps.right.contains(&(second, first)),
    ) {
        _ if steps.is_wrong(first, second) || steps.is_wrong(second, first) => {
            (Highlight::Mistake, WRONG)
        }
        (true, true) => (Highlight::Route, if level { '↔' } else { '↕' }),
        (true, false) => (Highlight::Route, arrow(heading(first, second))),
        (false, true) => (Highlight::Route, arrow(heading(second, first))),
        _ if first.distance(second) > 1 => (Highlight::Faint, if level { '┄' } else { '┆' }),
        _ => (Highlight::Faint, ' '),
    }
}

/// Draws the die from above, with the number of each side face beside it.
fn die_lines(name: &str, highlight: Highlight, die: Die) -> [Line; 6] {
    let [top, _, left, right, front, back] = die.faces();
    [
        line(highlight, name),
        line(Highlight::Plain, format!("    {back}")),
        line(Highlight::Faint, "  ┌───┐"),
        line(Highlight::Plain, format!("{left} "))
            .with(Highlight::Faint, "│")
            .with(highlight, format!(" {top} "))
            .with(Highlight::Faint, "│")
            .with(Highlight::Plain, format!(" {right}")),
        line(Highlight::Faint, "  └───┘"),
        line(Highlight::Plain, format!("    {front}")).with(Highlight::Faint, " front"),
    ]
}

fn side_by_side(mut left: Vec<Line>, right: Vec<Line>) -> Vec<Line> {
    let column = left.iter().map(Line::width).max().unwrap_or(0) + 3;
    left.resize_with(left.len().max(right.len()), Line::default);
    for (left, right) in left.iter_mut().zip(right) {
        let gap = " ".repeat(column - left.width());
        left.0.extend(line(Highlight::Plain, gap).0);
        left.0.extend(right.0);
    }
    left
}
