//! Checks that a problem's example submissions get the verdicts that they should.

use tumble_base::error::Result;
use tumble_base::units;
use tumble_engine::executor::CLEARLY_TOO_SLOW;
use tumble_engine::problem::Expectation;
use tumble_engine::program::Program;
use tumble_engine::results::{Submission, TestResult, rounded};
use tumble_engine::run::examples::{judge_each, load, plan};
use tumble_engine::run::{self, Extent};
use tumble_engine::runner::ProblemRunner;
use tumble_engine::verdict::Verdict;

use super::expectation::{Compliance, compare};
use super::longer::judge_with_more_time;
use super::report::{CheckedExample, Verification};

pub fn check(
    runner: ProblemRunner,
    mut timed: Vec<Submission>,
    verification: &mut Verification,
) -> Result<()> {
    let (problem, mut pending, mut order) = (runner.problem, Vec::new(), Vec::new());
    for example in &problem.examples {
        let (program, expectation) = match load(runner, example)? {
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
                && submission.most_cpu() <= runner.rules.limits.cpu
                && compare(problem, submission, expectation).is_met()
        };
        match timed.iter().position(holds) {
            Some(at) => record(runner, timed.swap_remove(at), expectation, verification),
            None => pending.push((program, expectation)),
        }
    }
    judge_each(
        runner,
        &pending,
        |position, mut submission, known_results| {
            let (program, expectation) = &pending[position];
            if matches!(
                compare(problem, &submission, expectation),
                Compliance::NotYetMet(_)
            ) && submission.count(Verdict::Skipped) > 0
                && submission.verdict != Verdict::CompileError
            {
                submission = run::judge(runner, program, plan(Extent::All), known_results)?;
            }
            let (name, is_met) = (
                &program.name,
                compare(problem, &submission, expectation).is_met(),
            );
            // Like problemtools, this gives extra time to a legacy example that need not be fast.
            if !is_met
                && expectation.may_take_longer
                && submission.count(Verdict::TimeLimitExceeded) > 0
            {
                let (slower, limit) = with_margin(runner, (program, &submission))?;
                if compare(problem, &slower, expectation).is_met() {
                    verification.warnings.push(format!(
                        "{name} gets its verdict only with more time, {limit}"
                    ));
                    submission = slower;
                }
            } else if is_met
                && must_time_out(&submission, expectation)
                && problem.timing.margin > CLEARLY_TOO_SLOW
            {
                let (slower, limit) = with_margin(runner, (program, &submission))?;
                if slower.verdict == Verdict::Accepted {
                    verification.warnings.push(format!(
                        "{name} passes in {limit}, within the package's safety margin"
                    ));
                }
            }
            record(runner, submission, expectation, verification);
            Ok(())
        },
    )?;
    let examples = &mut verification.examples;
    examples.sort_by_cached_key(|example| {
        order
            .iter()
            .position(|name| *name == example.submission.name)
    });
    let faults: Vec<String> = examples
        .iter()
        .filter_map(|example| example.mismatch.clone())
        .collect();
    if !order.is_empty() {
        verification.add(
            "submissions",
            "each example gets the verdict and score that it should",
            faults,
        );
    }
    Ok(())
}

/// Whether the example is expected to time out, and did so while computing. One that only waits
/// would exceed any safety margin, so it is not worth running again.
fn must_time_out(submission: &Submission, expectation: &Expectation) -> bool {
    let has_computed =
        |test: &TestResult| test.verdict == Verdict::TimeLimitExceeded && test.cpu > test.wall / 4;
    expectation.expected() == [Verdict::TimeLimitExceeded]
        && submission.first_failure().is_some_and(has_computed)
}

/// Judges the program again with the time limit raised by the package's safety margin.
fn with_margin(
    runner: ProblemRunner,
    example: (&Program, &Submission),
) -> Result<(Submission, String)> {
    let limit = runner
        .rules
        .limits
        .cpu
        .mul_f64(runner.problem.timing.margin);
    let submission = judge_with_more_time(runner, example, limit, Extent::Needed)?;
    Ok((submission, units::time(limit)))
}

fn record(
    runner: ProblemRunner,
    submission: Submission,
    expectation: &Expectation,
    verification: &mut Verification,
) {
    let (name, score) = (&submission.name, &submission.score);
    let mismatch = match compare(runner.problem, &submission, expectation) {
        Compliance::Met => None,
        Compliance::MetWithWarning(warning) => {
            verification.warnings.push(warning);
            None
        }
        Compliance::Violated(mismatch) | Compliance::NotYetMet(mismatch) => Some(mismatch),
    };
    if mismatch.is_none() && expectation.is_of_right_solution() {
        let is_best = super::expectation::is_best(runner.problem, score);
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
    verification.examples.push(CheckedExample {
        submission,
        expectation: expectation.clone(),
        mismatch,
    });
}
