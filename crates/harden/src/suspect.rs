//! A program that may be wrong, and the way to try it on one input.

use std::sync::Arc;
use std::time::Duration;

use tumble_base::blob::Blob;
use tumble_base::error::Result;
use tumble_engine::evaluate::{Job, is_checkers_failure};
use tumble_engine::executor::RerunHistory;
use tumble_engine::problem::Extras;
use tumble_engine::program::Runnable;
use tumble_engine::runner::{Cancelled, ProblemRunner};
use tumble_hunt::LARGEST_ENTRY;
use tumble_mutants::Slip;

/// On a small input, a mutant is taken to loop for ever once it has run for this long plus ten
/// times as long as the program that it was made from.
const PATIENCE: Duration = Duration::from_millis(150);

#[derive(Clone)]
pub struct Suspect {
    /// The path of the program, or of the one that it was made from.
    pub name: String,
    pub program: Arc<Runnable>,
    /// This picks one mutant from a build that holds many.
    pub environment: Vec<String>,
    pub role: Role,
}

#[derive(Clone)]
pub enum Role {
    Accepted,
    WrongExample { is_slow: bool },
    Mutant(Change),
}

#[derive(Clone)]
pub struct Change {
    /// The position of the solution that was changed.
    pub solution: usize,
    pub slip: Slip,
    pub line: usize,
    pub before: String,
    pub after: String,
}

pub struct Trial<'a> {
    pub files: (Blob, Option<Blob>),
    pub extras: &'a Extras,
    /// How long a mutant's original takes on this input.
    pub usual_time: Duration,
}

impl Suspect {
    pub fn change(&self) -> Option<&Change> {
        match &self.role {
            Role::Mutant(change) => Some(change),
            _ => None,
        }
    }

    pub fn time_limit(&self, runner: ProblemRunner, trial: &Trial) -> Duration {
        let limit = Job::new(&self.program, runner.rules, Default::default()).time_limit();
        match self.role {
            Role::Mutant(_) if trial.files.0.len() <= LARGEST_ENTRY => {
                (PATIENCE + 10 * trial.usual_time).min(limit.max(3 * trial.usual_time))
            }
            // A build with many mutants is slower than its original, and must not fail for that.
            Role::Mutant(_) => limit.max(3 * trial.usual_time),
            _ => limit,
        }
    }

    pub fn fails(
        &self,
        runner: ProblemRunner,
        trial: &Trial,
        cancelled: Cancelled,
    ) -> Result<bool> {
        let mut job = Job {
            extras: trial.extras,
            environment: &self.environment,
            ..Job::new(&self.program, runner.rules, trial.files.clone())
        };
        // Below a multiplier of 1, the judge does not repeat a TLE to be sure of it.
        let scale = self
            .time_limit(runner, trial)
            .div_duration_f64(job.time_limit());
        let longer = runner
            .rules
            .with_time_limit(runner.rules.limits.cpu.mul_f64(2.0 * scale));
        if self.change().is_some() {
            (job.rules, job.time_multiplier) = (&longer, 0.5);
        }
        match (runner.executor).judge(&job, &RerunHistory::default(), 0, cancelled) {
            // A checker that fails on a program's output has not accepted it.
            Err(error) if is_checkers_failure(&error) => Ok(true),
            outcome => Ok(outcome?.verdict.is_failure()),
        }
    }
}
