//! A setter's check of a whole problem: its tests, then its example submissions.

mod answers;
mod bounds;
mod checker;
mod examples;
mod expectation;
mod inputs;
mod probes;
mod report;
mod timing;

use tumble_base::error::Result;
use tumble_engine::results::Submission;
use tumble_engine::runner::ProblemRunner;

pub use self::report::{Check, CheckedExample, TimeLimitSuggestion, Verification};

/// `timed` holds the results of the examples that were already run to infer the time limit.
pub fn verify(runner: ProblemRunner, timed: Vec<Submission>) -> Result<Verification> {
    let problem = runner.problem;
    problem.require_tests()?;
    let mut verification = Verification {
        not_checked: problem.report.unchecked.clone(),
        warnings: problem.report.warnings.clone(),
        ..Verification::default()
    };
    let all_made = inputs::check_tests(runner, &mut verification)?;
    probes::check(runner, &mut verification)?;
    match problem
        .report
        .obstacle
        .as_deref()
        .or((!all_made).then_some("some test cannot be made"))
    {
        Some(reason) => {
            let count = tumble_base::units::count(problem.examples.len(), "example submission");
            verification.not_checked.push(format!("{count}: {reason}"));
        }
        None => {
            checker::check(runner, &mut verification)?;
            examples::check(runner, timed, &mut verification)?;
            match problem.is_subset {
                true => verification.not_checked.push(
                    "the tests that --test leaves out, and so the scores, the time limit and that wrong examples fail".into(),
                ),
                false => timing::check(runner, &mut verification)?,
            }
        }
    }
    Ok(verification)
}
