//! Judges programs on a problem's tests.

mod collector;
mod edits;
pub mod examples;
pub mod keys;
mod plan;
mod program_judge;
mod result_cache;
mod trials;
mod unjudged;

pub use plan::{Diagnosis, Extent, RunPlan};
pub use result_cache::{InMemoryCache, ResultCache};
pub use unjudged::{rejected, unjudged};

use tumble_base::error::{Error, Result};

use self::program_judge::ProgramJudge;
use crate::event::Event;
use crate::problem::Problem;
use crate::program::Program;
use crate::results::{Failure, Submission};
use crate::runner::ProblemRunner;

/// Programs are built in batches, since each holds a file descriptor until it has been judged.
const BUILT_AT_ONCE: usize = 64;

pub fn run(runner: ProblemRunner, programs: &[Program], plan: RunPlan) -> Result<Vec<Submission>> {
    require_judgeable(runner.problem)?;
    warn_of_stale_tests(runner)?;
    let mut submissions = Vec::new();
    for batch in programs.chunks(BUILT_AT_ONCE) {
        let builds = runner
            .executor
            .map(batch, |program| Ok(runner.build(program)))?;
        for (program, build) in batch.iter().zip(builds) {
            let judge = ProgramJudge::new(runner, program, plan)
                .built(build)
                .keeping_tests(programs.len() > 1);
            let mut submission = judge.judge_to_the_end()?;
            judge.add_trials(&mut submission)?;
            submission.assumed_encoding = runner.assumed_encoding(program);
            (runner.events)(Event::Judged(&submission));
            // Evidence holds a whole test, and has been shown by now.
            submission.failure = None;
            submissions.push(submission);
        }
    }
    Ok(submissions)
}

/// Runs only the tests that `result_cache` does not have, and compiles only if there are any.
pub fn judge(
    runner: ProblemRunner,
    program: &Program,
    plan: RunPlan,
    result_cache: &InMemoryCache,
) -> Result<Submission> {
    judge_or_pause(runner, program, plan, result_cache)?.ok_or(Error::Cancelled)
}

/// Like [`judge`], but returns `None` if the cache asked for a pause.
pub fn judge_or_pause(
    runner: ProblemRunner,
    program: &Program,
    plan: RunPlan,
    result_cache: &dyn ResultCache,
) -> Result<Option<Submission>> {
    require_judgeable(runner.problem)?;
    ProgramJudge::new(runner, program, plan)
        .remembering(result_cache)
        .keeping_tests(true)
        .judge()
}

/// Runs one test again for its evidence. Returns `None` if the program now passes it.
pub fn explain(runner: ProblemRunner, program: &Program, test: usize) -> Result<Option<Failure>> {
    let plan = RunPlan {
        extent: Extent::Needed,
        time_multiplier: 1.0,
        diagnosis: Diagnosis::Brief,
    };
    let built = Ok(runner.build(program)?);
    ProgramJudge::new(runner, program, plan)
        .built(built)
        .keeping_tests(true)
        .explain(test)
}

fn require_judgeable(problem: &Problem) -> Result<()> {
    problem.require_no_obstacle()?;
    problem.require_tests()
}

fn warn_of_stale_tests(runner: ProblemRunner) -> Result<()> {
    for test in &runner.problem.tests {
        if runner.is_stale(test)? {
            (runner.events)(Event::Warning(
                "the written tests are out of date, so they are made afresh; `judge gen` updates them",
            ));
            break;
        }
    }
    Ok(())
}
