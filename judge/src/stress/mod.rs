//! Hunts for an input that a program fails, and makes it small.

mod reduce;
mod save;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tumble_problems::{MAX_SIZE, Model, Random, Request};

pub use reduce::{Finding, Shrinking};
pub use save::save;

use self::reduce::Reducer;
use crate::error::{Context, Error, Result};
use crate::evaluate::Outcome;
use crate::event::Submission;
use crate::executor::{Pace, Turn};
use crate::problem::generate;
use crate::program::{Built, Program};
use crate::run::{Bench, rejected};
use crate::text::escape;
use crate::units::count;

/// The first inputs grow steadily to the limit, so that the first failure is near the smallest.
const GROWING_INPUTS: u64 = 24;
/// Of later inputs, one in so many is of full size.
const FULL_SIZE_EVERY: u64 = 8;
/// How often an input that the user says fails is tried before it is taken to pass.
const TRIES_OF_KNOWN_FAILURE: u64 = 3;

pub struct Search {
    pub seed: u64,
    /// Taken in turn. If there is none, each input mixes all.
    pub kinds: Vec<usize>,
    pub largest_size: u32,
    pub length: Option<u32>,
    pub time: Option<Duration>,
    pub runs: Option<u64>,
}

#[derive(Default)]
pub struct Hunt {
    /// Up to and including the first that failed.
    pub runs: u64,
    pub cases: u64,
    pub elapsed: Duration,
    pub was_interrupted: bool,
    pub finding: Option<Finding>,
    /// The program, if it did not compile.
    pub rejected: Option<Submission>,
}

impl Search {
    /// Depends on nothing but the search's settings and `index`.
    fn request(&self, index: u64) -> Request {
        let kinds = self.kinds.len().max(1) as u64;
        let (round, largest) = (index / kinds, u64::from(self.largest_size));
        let scale = u64::from(MAX_SIZE);
        let per_cent = match round {
            ..GROWING_INPUTS => scale * (round + 1).pow(2) / GROWING_INPUTS.pow(2),
            _ if round.is_multiple_of(FULL_SIZE_EVERY) => scale,
            // Mostly small, since small boards are quick and show most faults.
            _ => (1 + Random::new(self.seed, !index).below(scale)).pow(3) / scale.pow(2),
        };
        Request {
            kind: self.kinds.get((index % kinds) as usize).copied(),
            seed: self.seed,
            index,
            size: (per_cent * largest / scale).max(1) as u32,
            length: self.length,
        }
    }
}

pub fn stress(
    bench: Bench,
    program: &Program,
    search: &Search,
    shrink_time: Option<Duration>,
) -> Result<Hunt> {
    let model = bench.problem.model("be stress-tested")?;
    let inputs = Inputs {
        count: search.runs.unwrap_or(u64::MAX),
        time: search.time,
        make: &|index| Ok(generate(model, &search.request(index))?.into_bytes()),
    };
    hunt(bench, model, program, inputs, shrink_time)
}

/// `input` must be legal.
pub fn shrink(
    bench: Bench,
    program: &Program,
    input: &[u8],
    shrink_time: Option<Duration>,
) -> Result<Hunt> {
    let inputs = Inputs {
        count: TRIES_OF_KNOWN_FAILURE,
        time: None,
        make: &|_| Ok(input.to_vec()),
    };
    hunt(
        bench,
        bench.problem.model("shrink an input")?,
        program,
        inputs,
        shrink_time,
    )
}

struct Inputs<'a> {
    count: u64,
    /// After this, no more are started.
    time: Option<Duration>,
    make: &'a (dyn Fn(u64) -> Result<Vec<u8>> + Sync),
}

fn hunt(
    bench: Bench,
    model: &dyn Model,
    program: &Program,
    inputs: Inputs,
    shrink_time: Option<Duration>,
) -> Result<Hunt> {
    let mut hunt = Hunt::default();
    let runnable = match bench.build(program)? {
        Built::Ready(runnable) => runnable,
        Built::Rejected(said) => {
            hunt.rejected = Some(rejected(bench.problem, program, &said));
            return Ok(hunt);
        }
    };
    let reducer = Reducer {
        bench,
        model,
        program: &runnable,
    };
    let (started, pace) = (Instant::now(), Pace::default());
    let work = |turn: &Turn| {
        if turn.index > 0 && inputs.time.is_some_and(|time| started.elapsed() > time) {
            return Ok(ControlFlow::Break(None));
        }
        let input = (inputs.make)(turn.index)?;
        let cases = model.count_cases(&input) as u64;
        let job = reducer
            .job(input)
            .or_judge(|| "the reference refuses a generated input")?;
        let outcome = bench
            .executor
            .judge(&job, &pace, turn.index, &|| turn.is_cancelled())?;
        Ok(match outcome.verdict.is_failure() {
            true => ControlFlow::Break(Some((cases, Some(outcome)))),
            false => ControlFlow::Continue(Some((cases, None))),
        })
    };
    let mut failed: Option<Outcome> = None;
    let ending = bench.executor.in_order(inputs.count, work, |result| {
        if let Some((cases, failure)) = result {
            (hunt.runs, hunt.cases, failed) = (hunt.runs + 1, hunt.cases + cases, failure);
            bench.progress(&|| {
                let (runs, boards) = (count(hunt.runs, "run"), count(hunt.cases, "board"));
                format!("{}: {runs}, {boards}", escape(&program.name))
            });
        }
    });
    match ending {
        Err(Error::Stopped) => hunt.was_interrupted = true,
        ending => ending?,
    }
    hunt.finding = failed
        .map(|outcome| reducer.reduce(outcome, shrink_time))
        .transpose()?;
    hunt.elapsed = started.elapsed();
    Ok(hunt)
}
