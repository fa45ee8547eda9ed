//! Runs a problem's example submissions.

use tumble_base::error::{Error, Result};

use super::program_judge::ProgramJudge;
use super::{BUILT_AT_ONCE, Diagnosis, Extent, InMemoryCache, RunPlan};
use crate::executor::CLEARLY_TOO_SLOW;
use crate::problem::{Example, Expectation, Scoring};
use crate::program::{Built, Program};
use crate::results::Submission;
use crate::runner::ProblemRunner;

/// Loads the example as a program. The inner error says why it cannot be checked here.
pub fn load<'a>(
    runner: ProblemRunner,
    example: &'a Example,
) -> Result<Result<(Program, &'a Expectation), String>> {
    let (executor, bundle) = (runner.executor, &example.bundle);
    let has_pypy = bundle.prefers_pypy && executor.has_language("pypy")?;
    // A package's example must work alone, as it does on the package's own judge.
    let options =
        Some(&runner.problem.own.build).filter(|_| !runner.problem.conventions.is_read_only);
    let program = Program::of_bundle(bundle, &executor.builder.languages, has_pypy, options);
    match program.and_then(|program| executor.require_toolchain(&program).map(|()| program)) {
        Ok(program) => Ok(example
            .expectation
            .as_ref()
            .map(|expectation| (program, expectation))
            .map_err(String::clone)),
        Err(Error::Cancelled) => Err(Error::Cancelled),
        Err(cause) => Ok(Err(cause.to_string())),
    }
}

/// Judges each example on the tests that its expectation needs, and passes its index and results to
/// `take`.
pub fn judge_each(
    runner: ProblemRunner,
    examples: &[(Program, &Expectation)],
    mut take: impl FnMut(usize, Submission, &InMemoryCache) -> Result<()>,
) -> Result<()> {
    for (batch, start) in examples
        .chunks(BUILT_AT_ONCE)
        .zip((0..).step_by(BUILT_AT_ONCE))
    {
        let builds: Vec<Result<Built>> = runner
            .executor
            .map(batch, |(program, _)| Ok(runner.build(program)))?;
        for (position, ((program, expectation), built)) in (start..).zip(batch.iter().zip(builds)) {
            let extent = match runner.problem.scoring {
                _ if expectation.is_thorough => Extent::All,
                Scoring::Graded(_) => Extent::Needed,
                _ => Extent::Quick,
            };
            let known_results = InMemoryCache::default();
            let judge = ProgramJudge::new(runner, program, plan(extent))
                .built(built)
                .keeping_tests(true);
            take(
                position,
                judge.remembering(&known_results).judge_to_the_end()?,
                &known_results,
            )?;
        }
    }
    Ok(())
}

pub fn plan(extent: Extent) -> RunPlan {
    RunPlan {
        extent,
        time_multiplier: CLEARLY_TOO_SLOW,
        diagnosis: Diagnosis::None,
    }
}
