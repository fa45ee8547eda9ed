//! Runs a problem's example submissions.

use super::promise::{Finding, compare};
use super::{Checked, Verification};
use crate::bench::Bench;
use crate::error::{Error, Result};
use crate::event::{Submission, TestResult};
use crate::executor::CLEARLY_TOO_SLOW;
use crate::problem::{Example, Promise, Scoring};
use crate::program::{Built, Program};
use crate::run::{self, BUILT_AT_ONCE, Diagnosis, Extent, Notebook, Plan, Trial};
use crate::score::rounded;
use crate::units;
use crate::verdict::Verdict;

/// The example as a program, or else why it cannot be checked here.
pub fn load<'a>(
    bench: Bench,
    example: &'a Example,
) -> Result<Result<(Program, &'a Promise), String>> {
    let (executor, bundle) = (bench.executor, &example.bundle);
    let has_pypy = bundle.prefers_pypy && executor.has_language("pypy")?;
    let program = Program::of_bundle(bundle, &executor.builder.languages, has_pypy);
    match program.and_then(|program| executor.require_toolchain(&program).map(|()| program)) {
        Ok(program) => Ok(example
            .promise
            .as_ref()
            .map(|promise| (program, promise))
            .map_err(String::clone)),
        Err(Error::Stopped) => Err(Error::Stopped),
        Err(cause) => Ok(Err(cause.to_string())),
    }
}

/// Judges each as far as its promise needs, and hands it over with its position.
pub fn judge_each(
    bench: Bench,
    examples: &[(Program, &Promise)],
    mut take: impl FnMut(usize, Submission, &Notebook) -> Result<()>,
) -> Result<()> {
    for (batch, start) in examples
        .chunks(BUILT_AT_ONCE)
        .zip((0..).step_by(BUILT_AT_ONCE))
    {
        let builds: Vec<Result<Built>> = bench
            .executor
            .map(batch, |(program, _)| Ok(bench.build(program)))?;
        for (position, ((program, promise), built)) in (start..).zip(batch.iter().zip(builds)) {
            let extent = match bench.problem.scoring {
                _ if promise.is_thorough => Extent::All,
                Scoring::Graded(_) => Extent::Needed,
                _ => Extent::Quick,
            };
            let notebook = Notebook::default();
            let trial = Trial::new(bench, program, plan(extent))
                .built(built)
                .keeping_tests(true);
            take(position, trial.remembering(&notebook).judge()?, &notebook)?;
        }
    }
    Ok(())
}

fn plan(extent: Extent) -> Plan {
    Plan {
        extent,
        patience: CLEARLY_TOO_SLOW,
        diagnosis: Diagnosis::None,
    }
}

pub fn check(
    bench: Bench,
    mut timed: Vec<Submission>,
    verification: &mut Verification,
) -> Result<()> {
    let (problem, mut pending, mut order) = (bench.problem, Vec::new(), Vec::new());
    for example in &problem.examples {
        let (program, promise) = match load(bench, example)? {
            Ok(loaded) => loaded,
            Err(reason) => {
                verification
                    .not_checked
                    .push(format!("{}: {reason}", example.bundle.path.display()));
                continue;
            }
        };
        order.push(program.name.clone());
        let holds = |submission: &Submission| {
            submission.name == program.name
                && submission.most_cpu() <= bench.rules.limits.cpu
                && compare(problem, submission, promise).is_kept()
        };
        match timed.iter().position(holds) {
            Some(at) => record(bench, timed.swap_remove(at), promise, verification),
            None => pending.push((program, promise)),
        }
    }
    judge_each(bench, &pending, |position, mut submission, notebook| {
        let (program, promise) = &pending[position];
        if matches!(compare(problem, &submission, promise), Finding::Unmet(_))
            && submission.count(Verdict::Skipped) > 0
            && submission.verdict != Verdict::CompileError
        {
            submission = run::judge(bench, program, plan(Extent::All), notebook)?;
        }
        let (name, is_kept) = (
            &program.name,
            compare(problem, &submission, promise).is_kept(),
        );
        // As problemtools allows a legacy submission that is not there to be fast.
        if !is_kept && promise.may_take_longer && submission.count(Verdict::TimeLimitExceeded) > 0 {
            let (slower, limit) = with_margin(bench, program)?;
            if compare(problem, &slower, promise).is_kept() {
                verification.warnings.push(format!(
                    "{name} gets its verdict only with more time, {limit}"
                ));
                submission = slower;
            }
        } else if is_kept
            && must_time_out(&submission, promise)
            && problem.timing.margin > CLEARLY_TOO_SLOW
        {
            let (slower, limit) = with_margin(bench, program)?;
            if slower.verdict == Verdict::Accepted {
                verification.warnings.push(format!(
                    "{name} passes in {limit}, within the package's safety margin"
                ));
            }
        }
        record(bench, submission, promise, verification);
        Ok(())
    })?;
    let examples = &mut verification.examples;
    examples.sort_by_cached_key(|example| {
        order
            .iter()
            .position(|name| *name == example.submission.name)
    });
    let faults: Vec<String> = examples
        .iter()
        .filter_map(|example| example.breach.clone())
        .collect();
    if !examples
        .iter()
        .any(|example| example.promise.is_of_right_solution())
    {
        verification
            .warnings
            .push("no accepted solution was run; put one in submissions/accepted".into());
    }
    if !order.is_empty() {
        verification.add(
            "submissions",
            "each example gets the verdict and score that it should",
            faults,
        );
    }
    Ok(())
}

/// One that waits for ever is beyond any margin.
fn must_time_out(submission: &Submission, promise: &Promise) -> bool {
    let has_computed =
        |test: &TestResult| test.verdict == Verdict::TimeLimitExceeded && test.cpu > test.wall / 4;
    promise.expected() == [Verdict::TimeLimitExceeded]
        && submission.first_failure().is_some_and(has_computed)
}

/// Judges it again with the time limit raised by the package's safety margin.
fn with_margin(bench: Bench, program: &Program) -> Result<(Submission, String)> {
    let limit = bench.rules.limits.cpu.mul_f64(bench.problem.timing.margin);
    let (rules, plan) = (
        &bench.rules.with_time_limit(limit),
        Plan {
            patience: 1.0,
            ..plan(Extent::Needed)
        },
    );
    let submission = run::judge(
        Bench { rules, ..bench },
        program,
        plan,
        &Notebook::default(),
    )?;
    Ok((submission, units::time(limit)))
}

fn record(
    bench: Bench,
    submission: Submission,
    promise: &Promise,
    verification: &mut Verification,
) {
    let (name, score) = (&submission.name, &submission.score);
    let breach = match compare(bench.problem, &submission, promise) {
        Finding::Kept => None,
        Finding::Doubtful(doubt) => {
            verification.warnings.push(doubt);
            None
        }
        Finding::Broken(breach) | Finding::Unmet(breach) => Some(breach),
    };
    if breach.is_none() && promise.is_of_right_solution() {
        let is_best = super::promise::is_best(bench.problem, score);
        if let Some(test) = submission.first_failure() {
            verification.warnings.push(format!(
                "{name} gets {} on {}, which its score ignores",
                test.verdict, test.name
            ));
        } else if let Some(earned) = score.earned.filter(|_| !is_best && score.most.is_finite()) {
            verification.warnings.push(format!(
                "{name} scores {}, which is not the best possible",
                rounded(earned)
            ));
        }
    }
    verification.examples.push(Checked {
        submission,
        promise: promise.clone(),
        breach,
    });
}
