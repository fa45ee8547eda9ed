//! Implements [`Model`] for `dicey-maze`, the problem called A Dicey Problem.

mod builder;
mod draw;
mod explain;
mod fair;
mod generate;
mod layout;
mod names;
mod plant;
mod shrink;
mod stored;
mod text;

use std::sync::LazyLock;

use tumble_inputs::{InputCase, InputError, Inputs, Kind, Model, Picture, Request};
use tumble_solver::dicey_maze::{self as solver, SQUARES_PER_LINE};

use crate::{case_list, figure};

pub use fair::FairMaze;
pub use layout::skeleton;
pub use text::{MAX_MAZES, write};

use text::mazes;

pub struct DiceyMaze;

impl Inputs for DiceyMaze {
    fn version(&self) -> u32 {
        1
    }

    fn kinds(&self) -> &[Kind] {
        static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(generate::kinds);
        &KINDS
    }

    fn generate(&self, request: &Request) -> Result<String, String> {
        Ok(write(&match request.length {
            Some(moves) => generate::mazes_with_length(request, moves)?,
            None => generate::mazes(request),
        }))
    }

    fn validate(&self, input: &[u8]) -> Result<(), InputError> {
        text::validate(input)
    }

    fn count_cases(&self, input: &[u8]) -> usize {
        solver::read(input).map_or(0, |mazes| mazes.len())
    }

    fn summary(&self, input: &[u8]) -> String {
        let Ok(mazes) = solver::read(input) else {
            return String::new();
        };
        let boards: Vec<_> = mazes.iter().map(|read| read.value.maze.board()).collect();
        match boards[..] {
            [only] => format!("one maze of {only}"),
            [first, second] => format!("two mazes of {first} and {second}"),
            _ => format!("{} mazes", boards.len()),
        }
    }

    fn complexity(&self, input: &[u8]) -> Vec<u64> {
        case_list::total_weight(&mazes(input), shrink::weight)
    }

    fn shrink_passes(&self) -> &[&'static str] {
        static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| case_list::pass_names(shrink::PASSES));
        &NAMES
    }

    fn simpler<'a>(
        &'a self,
        input: &'a [u8],
        pass: usize,
    ) -> Box<dyn Iterator<Item = String> + 'a> {
        let candidates = case_list::simpler(mazes(input), pass, shrink::PASSES, shrink::weight);
        Box::new(candidates.map(|mazes| write(&mazes)))
    }
}

impl Model for DiceyMaze {
    fn solve(&self, input: &[u8]) -> Result<String, InputError> {
        solver::solve(input).map_err(crate::strict::input_error)
    }

    fn cases(&self, input: &[u8]) -> Vec<InputCase> {
        let mut answer_end = 0;
        let mazes = solver::read(input).unwrap_or_default().into_iter();
        mazes
            .map(|located| {
                let route = located.value.maze.shortest_route();
                let answer_start = answer_end;
                answer_end += 1 + route.map_or(1, |route| route.len().div_ceil(SQUARES_PER_LINE));
                InputCase {
                    alone: write(&[located.value]),
                    input_lines: located.lines,
                    answer_lines: answer_start..answer_end,
                }
            })
            .collect()
    }

    fn draw(&self, input: &[u8]) -> Vec<Picture> {
        mazes(input)
            .iter()
            .map(|maze| draw::figure(maze).picture())
            .collect()
    }

    fn draw_failure(&self, case: &[u8], output: &str) -> Option<Picture> {
        let named = mazes(case).into_iter().next()?;
        let wrong = explain::wrong_move(&named.maze, output);
        Some(draw::figure(&named).picture_of_failure(wrong))
    }

    fn draw_svg(&self, input: &[u8]) -> String {
        figure::document(&mazes(input).iter().map(draw::figure).collect::<Vec<_>>())
    }

    fn explain(&self, case: &[u8], output: &str) -> Option<String> {
        explain::explain(mazes(case).first()?, output)
    }
}
