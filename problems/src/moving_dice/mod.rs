//! Implements [`Model`] for `moving-dice`.

mod builder;
mod draw;
mod explain;
mod generate;
mod shrink;
mod text;
mod trips;

use std::sync::LazyLock;

use tumble_inputs::{InputCase, InputError, Inputs, Kind, Model, Picture, Request};
use tumble_solver::moving_dice::{self as solver, Trip};

use crate::{case_list, figure};

use text::write;

pub struct MovingDice;

impl Inputs for MovingDice {
    fn version(&self) -> u32 {
        1
    }

    fn kinds(&self) -> &[Kind] {
        static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(generate::kinds);
        &KINDS
    }

    fn generate(&self, request: &Request) -> Result<String, String> {
        Ok(write(&match request.length {
            Some(moves) => generate::trips_with_length(request, moves)?,
            None => generate::trips(request),
        }))
    }

    fn validate(&self, input: &[u8]) -> Result<(), InputError> {
        text::validate(input)
    }

    fn count_cases(&self, input: &[u8]) -> usize {
        solver::read(input).map_or(0, |trips| trips.len())
    }

    fn summary(&self, input: &[u8]) -> String {
        let Ok(trips) = solver::read(input) else {
            return String::new();
        };
        match &trips[..] {
            [only] => format!("one board of {}", only.value.board),
            [first, second] => {
                format!(
                    "two boards of {} and {}",
                    first.value.board, second.value.board
                )
            }
            _ => format!("{} boards", trips.len()),
        }
    }

    fn complexity(&self, input: &[u8]) -> Vec<u64> {
        case_list::total_weight(&trips(input), shrink::weight)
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
        let candidates = case_list::simpler(trips(input), pass, shrink::PASSES, shrink::weight);
        Box::new(candidates.map(|trips| write(&trips)))
    }
}

impl Model for MovingDice {
    fn solve(&self, input: &[u8]) -> Result<String, InputError> {
        solver::solve(input).map_err(crate::strict::input_error)
    }

    fn cases(&self, input: &[u8]) -> Vec<InputCase> {
        let trips = solver::read(input).unwrap_or_default().into_iter();
        trips
            .enumerate()
            .map(|(position, located)| InputCase {
                alone: write(&[located.value]),
                input_lines: located.lines,
                answer_lines: position..position + 1,
            })
            .collect()
    }

    fn draw(&self, input: &[u8]) -> Vec<Picture> {
        trips(input)
            .iter()
            .map(|trip| draw::figure(trip).picture())
            .collect()
    }

    fn draw_failure(&self, case: &[u8], _: &str) -> Option<Picture> {
        Some(draw::figure(trips(case).first()?).picture_of_failure(None))
    }

    fn draw_svg(&self, input: &[u8]) -> String {
        figure::document(&trips(input).iter().map(draw::figure).collect::<Vec<_>>())
    }

    fn explain(&self, case: &[u8], output: &str) -> Option<String> {
        explain::explain(trips(case).first()?, output)
    }
}

/// Returns no trips if the solver refuses the input.
fn trips(input: &[u8]) -> Vec<Trip> {
    let located = solver::read(input).unwrap_or_default();
    located.into_iter().map(|located| located.value).collect()
}
