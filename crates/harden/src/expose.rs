//! Tries the pool's inputs on a program that has passed everything so far.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use tumble_base::error::Result;
use tumble_base::mutex::lock;
use tumble_coverage::{Ending, ForkServer};
use tumble_engine::runner::{Cancelled, ProblemRunner};
use tumble_hunt::{InputFilter, start_server};

use crate::examples::Solution;
use crate::pool::{Candidate, Pool};
use crate::suspect::{Suspect, Trial};

/// Starting a fork server pays off for this many inputs.
const WORTH_A_SERVER: usize = 12;

pub struct Pursuit {
    pub suspect: Suspect,
    /// The positions of the candidates that it has been run on.
    pub tried: HashSet<usize>,
    /// The confirmed candidate that it fails.
    pub exposed_by: Option<usize>,
}

pub struct Round<'a> {
    pub runner: ProblemRunner<'a>,
    pub filter: &'a InputFilter<'a>,
    pub solutions: &'a [Solution],
    pub pool: &'a Pool,
    /// The candidates to try, the likeliest first.
    pub order: &'a [usize],
    /// The candidates that some program has failed in this round. They are the likeliest of all.
    pub killers: Mutex<Vec<usize>>,
}

impl Round<'_> {
    /// Returns the candidates that were tried, and whether the program failed the last of them.
    pub fn run(&self, pursuit: &Pursuit, time: Duration) -> Result<(Vec<usize>, bool)> {
        let (runner, suspect, started) = (self.runner, &pursuit.suspect, Instant::now());
        let cancelled = &runner.cancelled();
        let mut order = lock(&self.killers).clone();
        let others = self.order.iter().filter(|at| !order.contains(at));
        order.extend(others.copied().collect::<Vec<_>>());
        order.retain(|at| !pursuit.tried.contains(at) && self.pool.candidates[*at].is_usable());
        let has_server =
            order.len() >= WORTH_A_SERVER && !ForkServer::needs_compiling(&suspect.program);
        let server = has_server
            .then(|| {
                start_server(
                    runner,
                    &suspect.program,
                    &runner.rules.usual_extras.arguments,
                )
            })
            .transpose()?
            .flatten();
        let mut tried = Vec::new();
        for at in order {
            let candidate = &self.pool.candidates[at];
            tried.push(at);
            if self.fails(suspect, server.as_ref(), candidate, cancelled)? {
                lock(&self.killers).push(at);
                return Ok((tried, true));
            } else if started.elapsed() > time {
                break;
            }
        }
        Ok((tried, false))
    }

    fn fails(
        &self,
        suspect: &Suspect,
        server: Option<&ForkServer>,
        candidate: &Candidate,
        cancelled: Cancelled,
    ) -> Result<bool> {
        let trial = trial(self.runner, self.solutions, suspect, candidate);
        if let (Some(server), Some(answer)) = (server, &trial.files.1) {
            let trace = server.run(
                &candidate.input,
                suspect.time_limit(self.runner, &trial),
                false,
                cancelled,
            )?;
            let (own, right) = (trace.output.bytes()?, answer.bytes()?);
            if trace.ending == Ending::Exited(0) && own.trim_ascii_end() == right.trim_ascii_end() {
                return Ok(false);
            }
        }
        if !suspect.fails(self.runner, &trial, cancelled)? {
            return Ok(false);
        }
        if candidate.is_legal.get().is_none() {
            let is_legal = self
                .filter
                .made_legal(&candidate.input, cancelled)?
                .is_some();
            candidate.is_legal.get_or_init(|| is_legal);
        }
        Ok(candidate.is_usable())
    }
}

/// Until a candidate is confirmed, the time of a mutant's original is an estimate.
pub fn trial<'a>(
    runner: ProblemRunner<'a>,
    solutions: &[Solution],
    suspect: &Suspect,
    candidate: &Candidate,
) -> Trial<'a> {
    let original = suspect.change().map_or(0, |change| change.solution);
    let to_start = solutions[original]
        .times
        .iter()
        .copied()
        .min()
        .unwrap_or_default();
    let (answer, usual_time) = match candidate.confirmed() {
        Some(confirmed) => (Some(confirmed.answer.clone()), confirmed.times[original]),
        None => (candidate.answer.clone(), candidate.time + to_start),
    };
    Trial {
        files: (candidate.input.clone(), answer),
        extras: &runner.rules.usual_extras,
        usual_time,
    }
}
