//! Explains what is wrong with a program's answer to one maze.

use tumble_inputs::wording::{counted, quoted};
use tumble_solver::Square;
use tumble_solver::dicey_maze::{Maze, NamedMaze, SQUARES_PER_LINE, Tile};

use crate::figure::WrongMove;
use crate::symmetry::heading;

const NO_SOLUTION: &str = "No Solution Possible";

/// This is more lines than any route needs. The rest are ignored, so endless output costs nothing.
const MOST_LINES: usize = 2000;

/// A row and a column as printed, which need not be on any board.
type Printed = (i64, i64);

pub fn explain(NamedMaze { name, maze }: &NamedMaze, output: &str) -> Option<String> {
    let lines: Vec<&str> = output.lines().take(MOST_LINES).map(str::trim_end).collect();
    if lines.iter().all(|line| line.is_empty()) {
        return Some(format!("the output ends before maze {}", quoted(name)));
    }
    name_fault(name, lines[0]).or_else(|| body_fault(maze, &lines[1..]))
}

/// Finds the first illegal move of the printed route, or else the first that leaves the right one.
pub fn wrong_move(maze: &Maze, output: &str) -> Option<WrongMove> {
    let lines = Vec::from_iter(output.lines().skip(1).take(MOST_LINES).map(str::trim_end));
    let lines = lines.get(..route_lines(&lines))?;
    let printed = Vec::from_iter(lines.iter().flat_map(|line| squares_in(line)));
    let right = Vec::from_iter(maze.shortest_route().into_iter().flatten().map(as_printed));
    if printed.first() != Some(&as_printed(maze.start()))
        || !right.is_empty() && notation_fault(&right, &printed).is_some()
    {
        return None;
    }
    let number = (walk_fault(maze, &printed).and_then(|fault| fault.0))
        .or_else(|| printed.iter().zip(&right).position(|(a, b)| a != b))?;
    let (row, column) = printed[number - 1];
    Some(WrongMove {
        number,
        from: Square::new(row.try_into().ok()?, column.try_into().ok()?),
        to: printed[number],
    })
}

fn name_fault(name: &str, line: &str) -> Option<String> {
    let wanted = quoted(name);
    Some(match line {
        _ if line == name => return None,
        "" => format!(
            "an empty line comes before the name {wanted}; print no empty lines between mazes"
        ),
        _ if line.trim_start() == name => format!("the name {wanted} must not be indented"),
        _ if name.starts_with(line) => {
            format!("the name {wanted} is cut short to {}", quoted(line))
        }
        _ if line.split_whitespace().next() == Some(name) => {
            format!("the name {wanted} must stand alone on its line")
        }
        _ => format!(
            "the answer must open with the name {wanted}, not {}",
            quoted(line)
        ),
    })
}

fn body_fault(maze: &Maze, lines: &[&str]) -> Option<String> {
    let route = maze.shortest_route();
    let wanted = if route.is_some() {
        "the route"
    } else {
        "\"No Solution Possible\""
    };
    let Some(first) = lines.first().filter(|line| !line.is_empty()) else {
        return Some(format!("{wanted} must follow on the line after the name"));
    };
    if first
        .trim_start()
        .get(..2)
        .is_some_and(|word| word.eq_ignore_ascii_case("no"))
    {
        return match route {
            Some(route) => Some(format!(
                "says that there is no solution, but there is a route of {}{}",
                counted(route.len() - 1, "move"),
                route_hint(&route)
            )),
            None if first.trim_start() != NO_SOLUTION => Some(format!(
                "there is no route, but the words must be exactly {wanted}, not {}",
                quoted(first.trim_start())
            )),
            None => indent_fault(first),
        };
    }
    let lines = &lines[..route_lines(lines)];
    let printed: Vec<Printed> = lines.iter().flat_map(|line| squares_in(line)).collect();
    if printed.is_empty() {
        return Some(format!(
            "{wanted} must follow the name, not {}",
            quoted(first)
        ));
    }
    let Some(route) = route else {
        return walk_fault(maze, &printed)
            .map(|(_, fault)| format!("{fault}; this maze has no route"));
    };
    let right: Vec<Printed> = route.iter().map(|&square| as_printed(square)).collect();
    if printed == right {
        return layout_fault(&route, lines);
    }
    notation_fault(&right, &printed)
        .or_else(|| Some(walk_fault(maze, &printed)?.1))
        .or_else(|| {
            Some(match printed.len() - 1 {
                moves if moves >= route.len() => format!(
                    "the route is legal but takes {moves} moves where {} are enough",
                    route.len() - 1
                ),
                _ => "the route is legal too: this maze has several, so it is not a fair test"
                    .to_owned(),
            })
        })
}

/// Describes the feature of `route` that a search which misses it has probably overlooked.
fn route_hint(route: &[Square]) -> String {
    let inner = &route[1..];
    let visits = |square: &&Square| inner.iter().filter(|other| other == square).count();
    match inner.iter().rev().max_by_key(visits) {
        Some(square) if visits(&square) > 1 => {
            let times = match visits(&square) {
                2 => "twice".to_owned(),
                more => format!("{more} times"),
            };
            format!(", which crosses {square} {times} with the die in different orientations")
        }
        _ if route.len() == 3 => format!(": to {} and straight back", route[1]),
        _ => format!(", which sets out to {}", route[1]),
    }
}

/// How many of `lines` belong to the route. The next maze's name may look like a square too.
fn route_lines(lines: &[&str]) -> usize {
    let goes_on = |pair: &&[&str]| {
        let (indented, text) = (pair[1].starts_with([' ', '\t']), pair[1].trim_start());
        text.starts_with(['(', ',']) && (indented || pair[0].ends_with(','))
    };
    1 + lines.windows(2).take_while(goes_on).count()
}

fn squares_in(line: &str) -> impl Iterator<Item = Printed> {
    line.split('(')
        .skip(1)
        .take(MOST_LINES)
        .filter_map(|piece| {
            let (row, column) = piece.split_once(')')?.0.split_once(',')?;
            Some((row.trim().parse().ok()?, column.trim().parse().ok()?))
        })
}

fn as_printed(square: Square) -> Printed {
    (square.row.into(), square.column.into())
}

/// Recognises the right route in a wrong notation, such as backwards or counted from 0.
fn notation_fault(right: &[Printed], printed: &[Printed]) -> Option<String> {
    let is_each = |change: fn(Printed) -> Printed| {
        right
            .iter()
            .map(|&square| change(square))
            .eq(printed.iter().copied())
    };
    let fault = if right.iter().rev().eq(printed) {
        "the route is printed backwards"
    } else if is_each(|(row, column)| (column, row)) {
        "the route is printed as (column,row); it must be (row,column)"
    } else if is_each(|(row, column)| (row - 1, column - 1)) {
        "the route counts rows and columns from 0; they count from 1"
    } else if printed == &right[1..] {
        "the route must open with the start square"
    } else if printed == &right[..right.len() - 1] {
        "the route must close with the start square"
    } else {
        return None;
    };
    Some(fault.to_owned())
}

/// Describes the first rule that the die breaks along `printed`, with the number of the move if
/// one move is at fault.
fn walk_fault(maze: &Maze, printed: &[Printed]) -> Option<(Option<usize>, String)> {
    let (board, start) = (maze.board(), maze.start());
    if printed[0] != as_printed(start) {
        let (row, column) = printed[0];
        return Some((
            None,
            format!("the route opens with ({row},{column}), but the die starts on {start}"),
        ));
    }
    let (mut here, mut die) = (start, maze.die());
    for (&(row, column), number) in printed[1..].iter().zip(1..) {
        if here == start && number > 1 {
            let done = number - 1;
            return Some((
                Some(number),
                format!("the route goes on after move {done} has returned to the start"),
            ));
        }
        let next = u8::try_from(row).ok().zip(u8::try_from(column).ok());
        let next = next.map(|(row, column)| Square::new(row, column));
        let Some(next) = next.filter(|&next| board.contains(next)) else {
            return Some((
                Some(number),
                format!("move {number} goes to ({row},{column}), off the {board} board"),
            ));
        };
        let fault = match maze.tile(next) {
            _ if next == here => format!("stays on {here}"),
            _ if here.distance(next) > 1 => format!("jumps from {here} to {next}, not a neighbour"),
            Tile::Empty => format!("goes onto an empty square, {next}"),
            Tile::Number(shown) if shown != die.top() => format!(
                "goes onto a {shown} while the die shows {}, from {here} to {next}",
                die.top()
            ),
            _ => {
                (here, die) = (next, die.roll(heading(here, next)));
                continue;
            }
        };
        return Some((Some(number), format!("move {number} {fault}")));
    }
    match printed.len() - 1 {
        0 => Some((None, "the route never leaves the start".to_owned())),
        _ if here == start => None,
        moves => Some((
            None,
            format!(
                "the route stops on {here} after {} and does not return to {start}",
                counted(moves, "move")
            ),
        )),
    }
}

fn indent_fault(line: &str) -> Option<String> {
    let indent = &line[..line.len() - line.trim_start().len()];
    let found = match indent {
        "  " => return None,
        _ if indent.bytes().all(|byte| byte == b' ') => indent.len().to_string(),
        _ => quoted(indent),
    };
    Some(format!(
        "lines after the name must be indented by 2 spaces, not {found}"
    ))
}

/// Describes what is wrong with the formatting of `lines`, which hold the right squares of `route`.
fn layout_fault(route: &[Square], lines: &[&str]) -> Option<String> {
    let chunks = route.chunks(SQUARES_PER_LINE);
    let last = chunks.len();
    let fault = chunks
        .zip(lines)
        .zip(1..)
        .find_map(|((squares, line), number)| {
            let held = squares_in(line).count();
            let wanted: Vec<String> = squares.iter().map(Square::to_string).collect();
            let text = line.trim_start();
            if held != squares.len() {
                Some(format!(
                    "its line {number} holds {}; lines wrap after {SQUARES_PER_LINE}",
                    counted(held, "square")
                ))
            } else if number < last && !text.ends_with(',') {
                Some(format!(
                    "its line {number} wraps and so must end in a comma"
                ))
            } else if number == last && text.ends_with(',') {
                Some("no comma may follow its last square".to_owned())
            } else if text.strip_suffix(',').unwrap_or(text) != wanted.join(",") {
                Some("squares must be written as in (1,2),(1,3), with no spaces".to_owned())
            } else {
                indent_fault(line)
            }
        })?;
    Some(format!("the route is right, but {fault}"))
}
